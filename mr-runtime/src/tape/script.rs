//! Groups that are drawn partly from given choices and partly by chance, which is how a changed tape is run.

use super::source::Source;
use super::{Choice, ChoiceKind, Tape};

/// How far beyond their windows the values of a group go, or may go. A domain's own bounds hold whatever this says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The bits of the largest number.
    pub bits: usize,
    /// The items of the longest collection, or the parts of the largest recursive value.
    pub length: usize,
}

impl Reach {
    /// What draws keep to by default.
    pub const WINDOW: Reach = Reach { bits: 0, length: 16 };
    pub const WIDEST: Reach = Reach { bits: 128, length: 100_000 };

    pub fn joined(self, other: Reach) -> Reach {
        Reach { bits: self.bits.max(other.bits), length: self.length.max(other.length) }
    }

    #[cfg(feature = "fuzz")]
    pub fn within(self, limit: Reach) -> Reach {
        Reach { bits: self.bits.min(limit.bits), length: self.length.min(limit.length) }
    }

    /// What it takes to give a choice a value outside its window.
    fn of(kind: ChoiceKind, value: i128) -> Reach {
        match kind {
            ChoiceKind::Length => Reach { length: value.try_into().unwrap_or(usize::MAX), bits: 0 },
            _ => Reach { bits: (value.unsigned_abs() | 1).ilog2() as usize + 1, length: 0 },
        }
    }

    pub(crate) fn admits(self, kind: ChoiceKind, value: i128) -> bool {
        self.joined(Reach::of(kind, value)) == self
    }
}

#[cfg(any(test, feature = "fuzz"))]
impl Tape {
    /// How far its values go. Characters do not count, since ordinary draws come from all of Unicode.
    pub(crate) fn reach(&self) -> Reach {
        let mut reach = Reach::WINDOW;
        for (&choice, slot) in self.choices.iter().zip(&self.slots) {
            if !matches!(slot.kind, ChoiceKind::Char | ChoiceKind::Opaque) && !slot.covers(choice.float()) {
                reach = reach.joined(Reach::of(slot.kind, choice.int().unwrap_or(choice.float() as i128)));
            }
        }
        for (at, node) in self.nodes.iter().enumerate() {
            let inside =
                self.nodes[..at].iter().rev().take_while(|it| it.choices.start >= node.choices.start);
            reach.length = reach.length.max(inside.filter(|it| it.of_type == node.of_type).count());
        }
        reach
    }
}

/// Choices for the generators to make. One that is `None` or does not suit is drawn afresh, as is all that follows the
/// last, so every script gives a group inside the domains.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script {
    pub(crate) choices: Vec<Option<Choice>>,
    pub(crate) sequel: Option<Sequel>,
    pub(crate) reach: Reach,
}

/// The rest of a script, after a value whose choices are left to chance, however many they turn out to be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sequel {
    /// That value is the innermost list or node that starts at this place.
    pub(crate) after: usize,
    pub(crate) choices: Vec<Option<Choice>>,
}

impl Script {
    pub(crate) fn of(choices: &[Choice], reach: Reach) -> Script {
        Script { choices: choices.iter().copied().map(Some).collect(), sequel: None, reach }
    }
}

impl Source {
    /// Has the group that has just started follow a script.
    pub(crate) fn follow(&mut self, script: &Script) {
        self.script.extend(&script.choices);
        (self.sequel, self.reach) = (script.sequel.clone(), Some(script.reach));
    }

    /// What the running group has recorded.
    pub(crate) fn tape(&self) -> &Tape {
        &self.tape
    }

    /// Notes the end of the list or node that started at this place.
    pub(super) fn resume_after(&mut self, start: usize) {
        let is_empty = start == self.position();
        if let Some(sequel) = self.sequel.take_if(|sequel| sequel.after == start && !is_empty) {
            self.script = sequel.choices.into();
        }
    }

    /// The longest collection that this group's choices may be meant for.
    pub(crate) fn longest_meant(&self) -> usize {
        let asked = self.reach.map(|reach| reach.length).or(self.open_lists.length());
        self.replayed.as_ref().map_or(asked.unwrap_or(0), |rest| rest.len())
    }
}
