//! The range of each number that was checked, for the line that a passing test prints.

use crate::base::float::tidy;
use crate::tape::{Choice, ChoiceKind, Tape};
use std::fmt;

/// The least and the most of each number that was drawn.
#[derive(Default)]
pub(crate) struct Ranges {
    /// Each number's name, least and most.
    ranges: Vec<(String, Choice, Choice)>,
    /// Whether every tape is just the numbers in `ranges`, in that order. Labels cost more than a cheap group does.
    is_flat: bool,
}

impl Ranges {
    pub(crate) fn needs_paths(&self) -> bool {
        !self.is_flat
    }

    pub(crate) fn add(&mut self, tape: &Tape) {
        const MOST_NUMBERS: usize = 12;
        for (at, &choice) in tape.choices.iter().enumerate() {
            if self.is_flat {
                self.widen(at, choice);
            } else if matches!(tape.slots[at].kind, ChoiceKind::Number | ChoiceKind::Length) {
                let path = tape.paths[at].without_indices().to_string();
                match self.ranges.iter().position(|(name, ..)| *name == path) {
                    Some(known) => self.widen(known, choice),
                    None if self.ranges.len() < MOST_NUMBERS => self.ranges.push((path, choice, choice)),
                    None => {}
                }
            }
        }
        self.is_flat = self.is_flat
            || (tape.lists.is_empty()
                && tape.nodes.is_empty()
                && self.ranges.len() == tape.choices.len()
                && tape.slots.iter().all(|slot| slot.kind == ChoiceKind::Number));
    }

    fn widen(&mut self, at: usize, choice: Choice) {
        let (_, least, most) = &mut self.ranges[at];
        if choice.float() < least.float() {
            *least = choice;
        } else if choice.float() > most.float() {
            *most = choice;
        }
    }
}

/// `a in 1..=99, xs.len() in 0..=16`
impl fmt::Display for Ranges {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let short = |choice: &Choice| match choice {
            Choice::Int(int) => int.to_string(),
            Choice::Float(float) => format!("{:?}", tidy(*float, 6)),
        };
        let ranges = self
            .ranges
            .iter()
            .map(|(name, least, most)| format!("{name} in {}..={}", short(least), short(most)));
        out.write_str(&ranges.collect::<Vec<_>>().join(", "))
    }
}
