//! The range of each number that was checked, for the line that a passing test prints.

use crate::draw::tape::{Choice, Role, Tape};

#[derive(Default)]
pub(super) struct Spread(Vec<(String, Choice, Choice)>);

/// `xs[3].price` becomes `xs[..].price`.
fn without_indices(path: &str) -> String {
    let mut pieces = path.split('[');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |path, piece| path + "[.." + piece.trim_start_matches(|c: char| c.is_ascii_digit()))
}

impl Spread {
    pub(super) fn add(&mut self, tape: &Tape) {
        const MOST_NUMBERS: usize = 12;
        for ((&choice, slot), label) in tape.choices.iter().zip(&tape.slots).zip(&tape.labels) {
            if !matches!(slot.role, Role::Number | Role::Length) {
                continue;
            }
            let path = without_indices(&label.path);
            let known = self.0.len();
            match self.0.iter_mut().find(|(name, ..)| *name == path) {
                Some((_, least, _)) if choice.float() < least.float() => *least = choice,
                Some((_, _, most)) if choice.float() > most.float() => *most = choice,
                None if known < MOST_NUMBERS => self.0.push((path, choice, choice)),
                _ => {}
            }
        }
    }

    pub(super) fn text(&self) -> String {
        let short = |choice: &Choice| match choice {
            Choice::Int(int) => int.to_string(),
            Choice::Float(float) => format!("{:?}", crate::draw::floats::tidy(*float, 6)),
        };
        let ranges =
            self.0.iter().map(|(name, least, most)| format!("{name} in {}..={}", short(least), short(most)));
        ranges.collect::<Vec<_>>().join(", ")
    }
}
