//! Makes inputs that differ from given ones in a single choice.

use mr_runtime::wire::{Choice, Tape};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Wide enough to get from a digit to a letter.
const LONGEST_STEP: i128 = 64;

/// Many of them may be no valid input, which the test program finds out.
pub fn neighbours(parents: &[Tape], thresholds: &[f64], count: usize, seed: u64) -> Vec<Tape> {
    let parents: Vec<&Tape> = parents.iter().filter(|tape| !tape.0.is_empty()).collect();
    if parents.is_empty() {
        return Vec::new();
    }
    let mut rng = SmallRng::seed_from_u64(seed);
    let neighbour = |_| {
        let mut choices = parents[rng.random_range(0..parents.len())].0.clone();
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
            (Choice::Float(_), from) => Choice::Float(from.float() + step as f64),
        };
        Tape(choices)
    };
    (0..count).map(neighbour).collect()
}

#[test]
fn a_neighbour_keeps_the_shape_and_changes_at_most_one_choice() {
    let tape = |code| Tape(vec![Choice::Int(1), Choice::Int(code), Choice::Float(2.5)]);
    let found = neighbours(&[tape(97)], &[700.0], 500, 1);
    for Tape(choices) in &found {
        assert!(choices.iter().zip(&tape(97).0).filter(|(a, b)| a != b).count() <= 1);
        assert!(matches!(choices[..], [Choice::Int(_), Choice::Int(_), Choice::Float(_)]));
    }
    assert!(found.contains(&tape(701)));
}
