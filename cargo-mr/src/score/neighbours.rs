//! Makes inputs that differ from given ones in a single choice.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::protocol::{Choice, Tape};
use crate::value::Value;

/// Wide enough to get from a digit to a letter.
const LONGEST_STEP: i128 = 64;

/// Many of them may be no valid input, which the test program finds out.
pub fn neighbours(parents: &[Tape], thresholds: &[f64], count: usize, seed: u64) -> Vec<Tape> {
    let parents = parents.iter().map(|tape| tape.choices().collect::<Vec<_>>());
    let parents: Vec<_> = parents.filter(|choices| !choices.is_empty()).collect();
    if parents.is_empty() {
        return Vec::new();
    }
    let mut rng = SmallRng::seed_from_u64(seed);
    let neighbour = |_| {
        let mut choices = parents[rng.random_range(0..parents.len())].clone();
        let at = rng.random_range(0..choices.len());
        let near = rng.random_range(-1..=1);
        let (from, step) = match rng.random_range(0..4) {
            0 if !thresholds.is_empty() => {
                (Choice::Float(thresholds[rng.random_range(0..thresholds.len())]), near)
            }
            1 => (choices[rng.random_range(0..choices.len())], near),
            2 => (choices[at], near),
            _ => (choices[at], rng.random_range(-LONGEST_STEP..=LONGEST_STEP)),
        };
        choices[at] = match (choices[at], from) {
            (Choice::Int(_), Choice::Int(from)) => Choice::Int(from.saturating_add(step)),
            (Choice::Int(_), Choice::Float(from)) => Choice::Int((from as i128).saturating_add(step)),
            (Choice::Float(_), from) => Choice::Float(from.as_f64() + step as f64),
        };
        choices.into_iter().collect()
    };
    (0..count).map(neighbour).collect()
}

/// The tape that gives these values from their types' own domains, if they are numbers, text and lists of those.
pub fn plain_tape(values: &[(String, String)]) -> Option<Tape> {
    let mut choices = Vec::new();
    values.iter().try_for_each(|(_, text)| encode(&Value::parse(text), &mut choices))?;
    Some(choices.into_iter().collect())
}

fn encode(value: &Value, choices: &mut Vec<Choice>) -> Option<()> {
    match value {
        Value::Int(number) => choices.push(Choice::Int(*number)),
        Value::Float(number) => choices.push(Choice::Float(*number)),
        Value::Bool(flag) => choices.push(Choice::Int((*flag).into())),
        Value::Char(letter) => {
            let surrogates = if *letter > '\u{d7ff}' { 2048 } else { 0 };
            choices.push(Choice::Int((u32::from(*letter) - surrogates).into()));
        }
        Value::Str(text) => encode(&Value::List(text.chars().map(Value::Char).collect()), choices)?,
        Value::List(items) => {
            choices.push(Choice::Int(items.len() as i128));
            items.iter().try_for_each(|item| encode(item, choices))?;
        }
        _ => return None,
    }
    Some(())
}

#[test]
fn a_neighbour_keeps_the_shape_and_changes_at_most_one_choice() {
    let parent = plain_tape(&["\"a\"", "2.5"].map(|text| (String::new(), text.to_owned()))).unwrap();
    assert_eq!(parent.as_str(), "i1 i97 f2.5");
    let found = neighbours(std::slice::from_ref(&parent), &[700.0], 500, 1);
    for tape in &found {
        assert!(tape.choices().zip(parent.choices()).filter(|(a, b)| a != b).count() <= 1);
        assert!(matches!(
            tape.choices().collect::<Vec<_>>()[..],
            [Choice::Int(_), Choice::Int(_), Choice::Float(_)]
        ));
    }
    assert!(found.iter().any(|tape| tape.as_str() == "i1 i701 f2.5"));
}
