//! Chooses the next groups to run.

use super::Trial;
use super::budget::Budget;
use super::corpus::Corpus;
use crate::exec::Test;
use crate::search::mutate::{Dice, Material, mend, mutate};
use crate::tape::Tape;
use crate::tape::script::{Reach, Script};

/// A batch ends at this many groups, or at this many choices.
const BATCH: (usize, usize) = (32, 4096);
/// How often each `example` is completed.
const COMPLETIONS: usize = 16;
/// Every second group is fresh until this many have been, which is the whole sweep of special values. Then every eighth is.
const FIRST_DRAWS: u64 = 1200;
const MOST_PASSING: usize = 64;

pub(super) struct Proposer {
    /// How many completions of examples are still to be run.
    completions: usize,
    draws: u64,
    /// Some recent groups that were checked and showed nothing new. Mutating these again and again crosses the stretches
    /// in which coverage gives no direction.
    passing: Vec<Tape>,
    /// Some mutants of the last batch that were skipped, and get a second chance.
    skipped: Vec<Tape>,
}

impl Proposer {
    pub(super) fn new(test: &Test) -> Proposer {
        let completions = COMPLETIONS * test.examples.len();
        Proposer { completions, draws: 0, passing: Vec::new(), skipped: Vec::new() }
    }

    pub(super) fn batch(
        &mut self,
        corpus: &mut Corpus,
        budget: &mut Budget,
        limit: Reach,
        dice: &mut Dice,
    ) -> Vec<Trial> {
        let reach = budget.next_reach();
        let (mut batch, mut choices) = (Vec::with_capacity(BATCH.0), 0);
        while batch.len() < BATCH.0 && choices < BATCH.1 {
            let example = self.completions.div_ceil(COMPLETIONS);
            self.completions = self.completions.saturating_sub(1);
            let is_fresh = example > 0 || dice.one_in(if self.draws < FIRST_DRAWS { 2 } else { 8 });
            let script = if is_fresh { None } else { self.mutant(corpus, budget, [reach, limit], dice) };
            choices += script.as_ref().map_or(0, |script| script.choices.len());
            let draw = if script.is_some() { u64::MAX } else { self.draws };
            self.draws += u64::from(script.is_none());
            batch.push(Trial { seed: dice.bits(), draw, example, script });
        }
        batch
    }

    /// Values may go as far as `reach`, or as the parent's do, and never beyond `limit`.
    fn mutant(
        &mut self,
        corpus: &mut Corpus,
        budget: &Budget,
        [reach, limit]: [Reach; 2],
        dice: &mut Dice,
    ) -> Option<Script> {
        let beside = |own: Reach| reach.joined(own).within(limit);
        if let Some(tape) = &self.skipped.pop() {
            return Some(mend(
                Material { tape, donor: corpus.donor(dice)?, clues: &[], reach: beside(tape.reach()) },
                dice,
            ));
        }
        if let Some(tape) = dice.pick(&self.passing).filter(|_| dice.one_in(3)) {
            let donor = if dice.one_in(2) { dice.pick(&self.passing) } else { corpus.donor(dice) }?;
            return Some(mutate(Material { tape, donor, clues: &[], reach: beside(tape.reach()) }, dice));
        }
        let is_allowed = |reach: Reach, cost| reach.within(limit) == reach && budget.allows(reach, cost);
        let number = corpus.choose(dice, |entry| is_allowed(entry.reach, entry.cost))?;
        let (entry, donor) = (corpus.get(number), corpus.donor(dice)?);
        Some(mutate(
            Material { tape: &entry.tape, donor, clues: &entry.clues, reach: beside(entry.reach) },
            dice,
        ))
    }

    /// Is shown a cheap group that the corpus had no use for.
    pub(super) fn observe(&mut self, tape: Tape, was_checked: bool, is_fresh: bool, dice: &mut Dice) {
        if !was_checked {
            self.skipped.extend((!is_fresh && dice.one_in(2)).then_some(tape));
        } else if self.passing.len() < MOST_PASSING {
            self.passing.push(tape);
        } else {
            // A precondition is easiest to meet with a small value, so the larger is favoured.
            let old = &mut self.passing[dice.below(MOST_PASSING)];
            if dice.one_in(if tape.choices.len() >= old.choices.len() { 2 } else { 8 }) {
                *old = tape;
            }
        }
    }
}
