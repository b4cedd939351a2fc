//! The record of the choices behind a group. Choices hold the values themselves, so a tape gives the same inputs
//! after the function's constants, and with them the special values, have changed.

mod again;
pub(crate) mod constants;
mod echo;
mod lifecycle;
mod options;
mod recursion;
mod retry;
pub(crate) mod script;
pub(crate) mod source;
pub(crate) mod stretch;
pub(crate) mod style;

pub(crate) use lifecycle::{Fit, Recording};

use crate::base::random::scrambled;
use crate::value::{Path, Window};
use std::any::TypeId;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// One decision of a generator: a number, a length, the rank of a character or the index of an option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Int(i128),
    Float(f64),
}

impl Choice {
    pub(crate) fn int(self) -> Option<i128> {
        match self {
            Choice::Int(int) => Some(int),
            Choice::Float(_) => None,
        }
    }

    pub fn float(self) -> f64 {
        match self {
            Choice::Int(int) => int as f64,
            Choice::Float(float) => float,
        }
    }
}

pub(crate) fn hash(choices: impl IntoIterator<Item = Choice>) -> u64 {
    choices.into_iter().fold(0, |hash, choice| match choice {
        Choice::Int(int) => scrambled(scrambled(hash ^ (int >> 64) as u64) ^ int as u64),
        Choice::Float(float) => scrambled(hash ^ float.to_bits()),
    })
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Choice::Int(int) => write!(out, "i{int}"),
            Choice::Float(float) => write!(out, "f{float:?}"),
        }
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let choice = match text.split_at_checked(1) {
            Some(("i", digits)) => digits.parse().ok().map(Choice::Int),
            Some(("f", digits)) => digits.parse().ok().map(Choice::Float),
            _ => None,
        };
        choice.ok_or_else(|| format!("`{text}` is no choice"))
    }
}

/// What a choice stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChoiceKind {
    Number,
    Char,
    Length,
    Option,
    /// A number that stands for something else, such as a month or random bits. It shrinks, but is no input of its own.
    Encoded,
    /// A foreign generator's seed or walk, which means nothing as a number.
    Opaque,
}

/// What the generator that made a choice knows about it.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) kind: ChoiceKind,
    /// Where shrinking ends.
    pub(crate) simplest: Choice,
    pub(crate) window: Window,
}

impl Slot {
    pub(crate) fn covers(&self, value: f64) -> bool {
        (self.window.low..=self.window.high).contains(&value)
    }
}

/// A collection: its length is at `length_at`, and item `i` has the choices `edges[i]..edges[i + 1]`.
#[derive(Clone)]
pub(crate) struct List {
    pub(crate) length_at: usize,
    pub(crate) edges: Vec<usize>,
    pub(crate) shortest: usize,
}

impl List {
    pub(crate) fn len(&self) -> usize {
        self.edges.len() - 1
    }

    /// The place after its last item.
    pub(crate) fn end(&self) -> usize {
        self.edges[self.len()]
    }
}

/// A value of a user's type. One that lies inside another of its type can stand in for it.
#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) of_type: TypeId,
    pub(crate) choices: Range<usize>,
}

/// The steps by which a proptest value was shrunk. The choice at `count_at` is their number. `WALK_WORDS` words follow
/// it, with a bit for each step: 0 to simplify, 1 to complicate.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub(crate) count_at: usize,
    /// Whether the last step led nowhere.
    pub(crate) stuck: bool,
}

/// The choices behind a group, in the order in which they were made, and the structure of the values among them.
#[derive(Clone, Default)]
pub(crate) struct Tape {
    pub(crate) choices: Vec<Choice>,
    /// One for each choice.
    pub(crate) slots: Vec<Slot>,
    pub(crate) lists: Vec<List>,
    /// A node comes after those inside it.
    pub(crate) nodes: Vec<Node>,
    pub(crate) walks: Vec<Walk>,
    /// The part of the input that each choice belongs to, if paths were asked for.
    pub(crate) paths: Vec<Path>,
}

impl Tape {
    /// The nodes that hold another of their type.
    fn recursive_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().enumerate().filter_map(|(at, node)| {
            let mut inside =
                self.nodes[..at].iter().rev().take_while(|it| it.choices.start >= node.choices.start);
            inside.any(|inner| inner.of_type == node.of_type).then_some(node)
        })
    }

    pub(crate) fn is_recursive(&self) -> bool {
        self.recursive_nodes().next().is_some()
    }

    /// The choices of each list and each recursive value that lies in no other.
    pub(crate) fn structures(&self) -> Vec<Range<usize>> {
        let lists = self.lists.iter().map(|list| list.length_at..list.end());
        let mut spans: Vec<_> =
            lists.chain(self.recursive_nodes().map(|node| node.choices.clone())).collect();
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| inner.end <= outer.end);
        spans
    }
}

pub(crate) const WALK_WORDS: usize = 16;
pub(crate) const STEPS_PER_WORD: usize = 120;
