//! The groups that are kept to be mutated. Each stays for as long as it is the best at some feature.

use super::features::Features;
use crate::search::mutate::{Clue, Dice};
use crate::tape::constants::Constants;
use crate::tape::script::Reach;
use crate::tape::{Choice, Tape};

/// A choice takes about 100 bytes with its slot. Past this many, no more long tapes are kept.
const MOST_CHOICES: usize = 2_000_000;
const LONG_TAPE: usize = 1000;
const MOST_CLUES: usize = 128;

pub(super) struct Entry {
    pub(super) tape: Tape,
    pub(super) clues: Vec<Clue>,
    pub(super) reach: Reach,
    pub(super) cost: u64,
    was_checked: bool,
    records: usize,
    /// What its mutants have cost, taking each to cost what it does.
    spent: u64,
    is_news: bool,
}

pub(super) struct Corpus {
    /// By their numbers. One that has lost all its records is gone.
    entries: Vec<Option<Box<Entry>>>,
    /// The numbers of those that are left, from the oldest.
    living: Vec<usize>,
    /// Groups that were skipped lead the way into a precondition, but must not take the records of those that were not.
    of_skipped: Features,
    of_checked: Features,
    /// The texts that the function names.
    texts: Vec<Clue>,
    choices: usize,
}

impl Corpus {
    pub(super) fn new(constants: &Constants) -> Corpus {
        let texts = constants.texts.iter().map(|text| Clue::Bytes([Vec::new(), text.clone().into_bytes()]));
        Corpus {
            entries: Vec::new(),
            living: Vec::new(),
            of_skipped: Features::default(),
            of_checked: Features::default(),
            texts: texts.collect(),
            choices: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.living.len()
    }

    pub(super) fn edges(&self) -> usize {
        self.of_checked.edges()
    }

    /// Keeps the group that has just run if it showed something new, and else gives its tape back.
    pub(super) fn offer(
        &mut self,
        tape: Tape,
        was_checked: bool,
        cost: u64,
        is_news: bool,
        dice: &mut Dice,
    ) -> Option<Tape> {
        let size = tape.choices.len();
        // A skipped group is of use only near a checked one, so a long one never is.
        if size > LONG_TAPE && (!was_checked || self.choices > MOST_CHOICES) {
            return Some(tape);
        }
        let features = if was_checked { &mut self.of_checked } else { &mut self.of_skipped };
        let gains = features.contest(self.entries.len(), size);
        if gains.records == 0 {
            return Some(tape);
        }
        let (clues, reach) = (self.clues(&gains.nearest_at, dice), tape.reach());
        let entry =
            Entry { tape, clues, reach, cost, was_checked, records: gains.records, spent: 0, is_news };
        // The newest get the most attention, which a shorter tape for the same features has not earned.
        let at = if gains.is_progress { self.living.len() } else { self.living.len() / 2 };
        self.living.insert(at, self.entries.len());
        self.entries.push(Some(Box::new(entry)));
        self.choices += size;
        gains.losers.into_iter().for_each(|loser| self.take_record_from(loser));
        None
    }

    fn take_record_from(&mut self, number: usize) {
        let emptied = self.entries[number].take_if(|entry| {
            entry.records -= 1;
            entry.records == 0
        });
        if let Some(entry) = emptied {
            self.choices -= entry.tape.choices.len();
            self.living.retain(|&other| other != number);
        }
    }

    /// A sample of what the group compared, with more weight on the comparisons that it is kept for.
    fn clues(&self, nearest_at: &[usize], dice: &mut Dice) -> Vec<Clue> {
        let mut clues = Vec::new();
        for comparison in mr_coverage::comparisons().filter(|it| it.distance != u64::MAX) {
            // Every loop ends one short of its bound.
            let weight = match comparison.distance {
                _ if nearest_at.contains(&comparison.site) => 4,
                1 => usize::from(dice.one_in(4)),
                _ => 1,
            };
            clues.extend(std::iter::repeat_n(Clue::Numbers(comparison.operands, comparison.bits), weight));
        }
        for pair in mr_coverage::unequal_bytes() {
            clues.extend(std::iter::repeat_n(Clue::Bytes(pair.map(Iterator::collect)), 4));
        }
        let texts = self.texts.len().min(1 + clues.len() / 2);
        clues.extend((0..texts).filter_map(|_| dice.pick(&self.texts).cloned()));
        while clues.len() > MOST_CLUES {
            clues.swap_remove(dice.below(clues.len()));
        }
        clues
    }

    pub(super) fn get(&self, number: usize) -> &Entry {
        self.entries[number].as_ref().expect("only a living entry is asked for")
    }

    /// The number of an entry to mutate: one that takes a rare edge, or else the one with least spent on it of a few,
    /// which are often among the newest.
    pub(super) fn choose(&mut self, dice: &mut Dice, is_allowed: impl Fn(&Entry) -> bool) -> Option<usize> {
        if dice.one_in(2)
            && let Some(number) = self.of_checked.rare_holder(dice).filter(|&it| is_allowed(self.get(it)))
        {
            return Some(number);
        }
        let count = self.living.len();
        let among_newest = dice.one_in(2);
        let places = [(); 3]
            .map(|()| if among_newest { count.wrapping_sub(dice.size(count)) } else { dice.below(count) });
        let numbers = places.into_iter().filter_map(|at| self.living.get(at).copied());
        let number = numbers.filter(|&number| is_allowed(self.get(number))).min_by_key(|&number| {
            let entry = self.get(number);
            entry.spent * if entry.was_checked { 1 } else { 8 }
        })?;
        let entry = self.entries[number].as_mut()?;
        entry.spent += entry.cost;
        Some(number)
    }

    /// A tape to take parts from. That of a checked group is likelier to have parts that suit.
    pub(super) fn donor(&self, dice: &mut Dice) -> Option<&Tape> {
        let [one, other] = [(); 2].map(|()| dice.pick(&self.living).map(|&number| self.get(number)));
        one.filter(|entry| entry.was_checked).or(other).map(|entry| &entry.tape)
    }

    pub(super) fn take_news(&mut self) -> Vec<Vec<Choice>> {
        let entries = self.entries.iter_mut().flatten();
        entries.filter_map(|it| std::mem::take(&mut it.is_news).then(|| it.tape.choices.clone())).collect()
    }
}
