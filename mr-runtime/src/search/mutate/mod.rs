//! Makes a new group by changing the tape of an old one.
//!
//! The edits know the tape's structure and not the types. Their result is a [`Script`], which the generators read, so
//! the new group lies inside its domains whatever was done.

#[cfg_attr(not(feature = "fuzz"), allow(dead_code, reason = "only coverage gives clues"))]
mod clues;
mod dice;
mod growth;
mod lists;
mod numbers;
mod trees;

pub(crate) use clues::Clue;
pub(crate) use dice::Dice;
pub(crate) use growth::{grow, make_small, put_in_order, vary};

use crate::tape::script::{Reach, Script, Sequel};
use crate::tape::{Choice, Tape};
use std::ops::Range;

/// What a new group is made from.
#[derive(Clone, Copy)]
pub(crate) struct Material<'a> {
    pub(crate) tape: &'a Tape,
    /// Another tape of the same test, to take parts from.
    pub(crate) donor: &'a Tape,
    /// What the code compared when `tape` was run, and the texts that it names. There need be none.
    pub(crate) clues: &'a [Clue],
    /// How far the new group's values may go.
    pub(crate) reach: Reach,
}

/// A copy of a tape that is being changed. Each edit is a method, which gives `None` if the tape has nothing for it.
struct Mutation<'a> {
    tape: &'a Tape,
    donor: &'a Tape,
    clues: &'a [Clue],
    dice: &'a mut Dice,
    script: Script,
}

/// Changes a few values, or the structure, or both.
pub(crate) fn mutate(material: Material, dice: &mut Dice) -> Script {
    let mut mutation = Mutation::new(material, dice);
    if !material.tape.choices.is_empty() {
        // These leave every choice in its place. The edit after them may not, so there is only one of those.
        while mutation.dice.one_in(4) {
            mutation.change_value();
        }
        (0..8).find_map(|_| mutation.edit());
    }
    mutation.script
}

/// Changes a tape that a precondition refused. Order is what preconditions most often ask for, and what edits break.
#[cfg(feature = "fuzz")]
pub(crate) fn mend(material: Material, dice: &mut Dice) -> Script {
    let mut mutation = Mutation::new(material, dice);
    if mutation.dice.one_in(4) || mutation.put_in_order().is_none() {
        return mutate(material, dice);
    }
    mutation.script
}

impl<'a> Mutation<'a> {
    fn new(Material { tape, donor, clues, reach }: Material<'a>, dice: &'a mut Dice) -> Self {
        Mutation { tape, donor, clues, dice, script: Script::of(&tape.choices, reach) }
    }

    fn edit(&mut self) -> Option<()> {
        match self.dice.below(32) {
            0..8 => self.change_value(),
            8..12 => self.follow_clue(),
            12..20 => self.change_list(),
            20..29 => self.change_tree(),
            29 => self.put_in_order(),
            30 => self.change_equal_numbers(),
            _ => self.change_tail(),
        }
    }

    /// Takes the later inputs from the donor, or draws them afresh.
    fn change_tail(&mut self) -> Option<()> {
        let (at, length) = (self.place(), self.tape.choices.len());
        let from =
            if self.dice.one_in(2) { at } else { (self.donor.choices.len() + at).checked_sub(length)? };
        let tail = self.donor.choices.get(from..).filter(|_| self.dice.one_in(2)).unwrap_or_default();
        self.replace(at..length, scripted(tail));
        Some(())
    }

    /// A place on the tape. The ends are favoured, or a number beside a long list would hardly ever be chosen.
    fn place(&mut self) -> usize {
        let length = self.tape.choices.len();
        match self.dice.below(8) {
            0 => self.dice.below(length.min(4)),
            1 | 2 => length - 1 - self.dice.below(length.min(4)),
            _ => self.dice.below(length),
        }
    }

    fn replace(&mut self, span: Range<usize>, choices: impl IntoIterator<Item = Option<Choice>>) {
        self.script.choices.splice(span, choices);
    }

    /// Leaves to chance a span that runs to the end of the list or node that starts at `start`.
    fn draw_afresh(&mut self, start: usize, span: Range<usize>) {
        self.script.sequel = Some(Sequel { after: start, choices: self.script.choices.split_off(span.end) });
        self.script.choices.truncate(span.start);
    }
}

fn scripted(choices: &[Choice]) -> impl Iterator<Item = Option<Choice>> {
    choices.iter().copied().map(Some)
}

#[cfg(test)]
mod tests;
