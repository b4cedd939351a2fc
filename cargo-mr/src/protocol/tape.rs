//! The choices from which an input is built.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A tape, kept as the text that the server reads and writes. Collect one from [`Choice`]s.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tape(String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Int(i128),
    Float(f64),
}

impl Choice {
    pub fn as_f64(self) -> f64 {
        match self {
            Choice::Int(number) => number as f64,
            Choice::Float(number) => number,
        }
    }

    fn parse(word: &str) -> Option<Self> {
        match word.split_at_checked(1)? {
            ("i", digits) => digits.parse().ok().map(Choice::Int),
            ("f", digits) => digits.parse().ok().map(Choice::Float),
            _ => None,
        }
    }
}

impl Tape {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.0.split_ascii_whitespace().map_while(Choice::parse)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Choice::Int(number) => write!(out, "i{number}"),
            Choice::Float(number) => write!(out, "f{number:?}"),
        }
    }
}

impl FromIterator<Choice> for Tape {
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        Tape(choices.into_iter().map(|choice| choice.to_string()).collect::<Vec<_>>().join(" "))
    }
}

#[test]
fn choices_survive_the_text_form() {
    let floats = [0.1, -2.5e-300, f64::MAX, f64::NEG_INFINITY].map(Choice::Float);
    let choices = [&floats[..], &[i128::MIN, 0, 7].map(Choice::Int)].concat();
    let tape: Tape = choices.iter().copied().collect();
    assert_eq!(tape.choices().collect::<Vec<_>>(), choices);
}
