//! Finds the inputs on both sides of a step in the output.
//!
//! `(secs + 1) / 86_400` differs from `secs / 86_400` on one input in 86,400, and no constant need be near it.

use std::iter::zip;

use anyhow::Result;
use mr_runtime::wire::{Choice, Tape};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::sample::{CallResult, Sample};
use crate::driver::Session;
use crate::score::switch::Switch;

/// Two values of one choice of an input. The output changes somewhere between them.
struct Search<'s> {
    tape: &'s Tape,
    result: &'s CallResult,
    at: usize,
    /// The value that gives `result`, and one that does not, or has not been tried yet.
    same: Choice,
    other: Choice,
    is_confirmed: bool,
}

impl Search<'_> {
    fn with(&self, choice: Choice) -> Tape {
        let mut tape = self.tape.clone();
        tape.0[self.at] = choice;
        tape
    }

    /// `None` once the two values are adjacent.
    fn next_value(&self) -> Option<Choice> {
        let middle = match (self.same, self.other) {
            _ if !self.is_confirmed => return Some(self.other),
            (Choice::Int(same), Choice::Int(other)) => Choice::Int(same.midpoint(other)),
            (same, other) => Choice::Float(same.float().midpoint(other.float())),
        };
        (middle != self.same && middle != self.other).then_some(middle)
    }
}

/// Bisects between `count` of the sample's inputs and a value from another, all at once.
pub fn at_steps<'a>(sample: &Sample<'a>, count: usize, original: &Switch, seed: u64) -> Result<Sample<'a>> {
    const MOST_HALVINGS: usize = 66;
    let mut rng = SmallRng::seed_from_u64(seed);
    let start = |_| {
        let [own, other] = [(); 2].map(|()| rng.random_range(0..sample.tapes.len().max(1)));
        let tape = sample.tapes.get(own)?;
        let at = rng.random_range(0..tape.0.len().max(1));
        let (same, other) = (*tape.0.get(at)?, *sample.tapes[other].0.get(at)?);
        Some(Search { tape, result: &sample.results[own], at, same, other, is_confirmed: false })
    };
    let mut open: Vec<Search> = (0..count).filter_map(start).collect();
    let (mut session, mut found) = (Session::new(sample.test, original.launch()), Vec::new());
    for _ in 0..MOST_HALVINGS {
        let ended = open.extract_if(.., |search| search.next_value().is_none());
        found.extend(ended.flat_map(|search| [search.with(search.same), search.with(search.other)]));
        let values: Vec<Choice> = open.iter().filter_map(Search::next_value).collect();
        let tapes: Vec<Tape> = zip(&open, &values).map(|(search, &value)| search.with(value)).collect();
        let results = if tapes.is_empty() { Vec::new() } else { sample.results_of(&mut session, &tapes) };
        if results.len() < tapes.len().max(1) {
            break;
        }
        let mut tried = zip(values, results);
        open.retain_mut(|search| match tried.next() {
            Some((value, Some(result @ CallResult::Returned { .. }))) => {
                let is_same = search.result.matches(&result);
                *(if is_same { &mut search.same } else { &mut search.other }) = value;
                search.is_confirmed |= !is_same;
                search.is_confirmed
            }
            _ => false,
        });
    }
    found.extend(open.iter().flat_map(|search| [search.with(search.same), search.with(search.other)]));
    Sample::new(sample.test, sample.scope).given(found, original)
}
