//! The groups that passed their preconditions: one for each trait that any has had.

use super::traits;
use crate::search::mutate::Dice;
use crate::tape::script::Script;
use crate::tape::{Tape, hash};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A tape with more choices is kept only if it is the smallest, since its offspring are costly.
const MOST_CHOICES: usize = 120;

#[derive(Default)]
pub(super) struct Stock {
    by_size: Shelf,
    by_chain: Shelf,
    /// A hash of each group that has passed.
    seen: BTreeSet<u64>,
    smallest: Option<usize>,
}

#[derive(Default)]
struct Shelf {
    entries: Vec<Entry>,
    /// The place in `entries` of each trait.
    places: BTreeMap<u64, usize>,
}

struct Entry {
    tape: Rc<Tape>,
    /// How many groups have had the trait, and how often it was picked.
    wear: u32,
}

impl Stock {
    /// Says whether the group has a trait that is new.
    pub(super) fn offer(&mut self, tape: &Rc<Tape>, dice: &mut Dice) -> bool {
        let size = tape.choices.len();
        let smallest = *self.smallest.insert(self.smallest.unwrap_or(size).min(size));
        self.seen.insert(hash(tape.choices.iter().copied()))
            && size <= smallest + MOST_CHOICES
            && (self.by_size.offer(traits::sizes(tape), tape, dice)
                | self.by_chain.offer(traits::chains(tape), tape, dice))
    }

    pub(super) fn pick(&mut self, dice: &mut Dice) -> Option<Rc<Tape>> {
        let is_by_size = self.by_chain.entries.is_empty() || dice.one_in(4);
        if is_by_size { self.by_size.pick(dice) } else { self.by_chain.pick(dice) }
    }

    /// Whether the script gives a group that has been checked. Running it again would only swell the count.
    pub(super) fn has_seen(&self, script: &Script) -> bool {
        script.sequel.is_none()
            && script.choices.iter().all(Option::is_some)
            && self.seen.contains(&hash(script.choices.iter().flatten().copied()))
    }
}

impl Shelf {
    fn offer(&mut self, traits: impl IntoIterator<Item = u64>, tape: &Rc<Tape>, dice: &mut Dice) -> bool {
        let known = self.entries.len();
        for one in traits {
            let at = *self.places.entry(one).or_insert(self.entries.len());
            let Some(entry) = self.entries.get_mut(at) else {
                self.entries.push(Entry { tape: Rc::clone(tape), wear: 0 });
                continue;
            };
            entry.wear += 1;
            // A small tape is the likeliest to be changed where its trait is. The others keep the stock moving.
            if tape.choices.len() <= entry.tape.choices.len() || dice.one_in(16) {
                entry.tape = Rc::clone(tape);
            }
        }
        self.entries.len() > known
    }

    /// The least worn of a few.
    fn pick(&mut self, dice: &mut Dice) -> Option<Rc<Tape>> {
        let count = self.entries.len();
        let at = (0..3.min(count)).map(|_| dice.below(count)).min_by_key(|&at| self.entries[at].wear)?;
        self.entries[at].wear += 1;
        Some(Rc::clone(&self.entries[at].tape))
    }
}
