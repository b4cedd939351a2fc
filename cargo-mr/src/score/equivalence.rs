//! Compares a mutant's outputs with the original's, to find an input that tells them apart.

use std::collections::HashSet;

use anyhow::Result;
use mr_runtime::wire::{Scope, Style, Tape};

use super::neighbours::{neighbours, plain_tape};
use super::sample::{DifferingInput, Sample};
use super::switch::{Arm, Switch};
use crate::driver::Session;
use crate::workspace::Test;

/// A mutant is likely equivalent only if it matches on this many inputs from the whole domain.
const ENOUGH: usize = 5_000;
/// Further inputs from each `source`, which may hold what a whole domain seldom gives, such as well-formed text.
const FROM_A_SOURCE: usize = 1_000;
/// Further inputs around the numbers of the mutated expression.
const AT_THRESHOLDS: usize = 1_000;
/// Further inputs, each one change away from one that reaches the mutant.
const NEIGHBOURS: usize = 4_000;
/// The original runs these many inputs twice, to see that it repeats itself.
const REPEATED: usize = 200;

/// How a mutant's outputs compare with the original's.
pub enum Equivalence {
    Differs(DifferingInput),
    LikelyEquivalent,
    /// No difference was seen, but on too few inputs, or on none that reach the mutant.
    Undecided,
}

/// The original's outputs on many inputs, to compare one function's mutants with.
pub struct EquivalenceCheck<'a> {
    samples: Vec<Sample<'a>>,
    switch: Switch,
    seed: u64,
    /// Why no mutant can be set apart as equivalent.
    pub doubt: Option<String>,
}

impl<'a> EquivalenceCheck<'a> {
    /// Draws from each distinct domain and source of `tests`, around `numbers` too.
    pub fn new(tests: &[&'a Test], numbers: &[f64], switch: Switch, seed: u64) -> Result<Self> {
        let mut check = Self { samples: Vec::new(), switch, seed, doubt: None };
        let (mut domains, mut sources) = (HashSet::new(), HashSet::new());
        for test in tests {
            let draw = |scope, count| Sample::new(test, scope).draw(count, numbers, &switch, seed);
            if domains.insert((&test.domain, &test.valid)) {
                check.samples.push(draw(Scope::Domain, ENOUGH)?);
            }
            let is_narrowed = !test.source.is_empty() || !test.when.is_empty();
            if is_narrowed && sources.insert((&test.domain, &test.valid, &test.source, &test.when)) {
                check.samples.push(draw(Scope::Source, FROM_A_SOURCE)?);
            }
        }
        let whole = check.samples.iter().filter(|sample| sample.scope == Scope::Domain);
        let drawn: usize = whole.map(|sample| sample.drawn).sum();
        if drawn < ENOUGH {
            check.doubt = Some(format!(
                "only {drawn} of the {ENOUGH} inputs needed could be drawn from its whole domain and run to an end"
            ));
        }
        for sample in &check.samples {
            if sample.difference(&switch, REPEATED)?.is_some() {
                check.doubt = Some("it gives different outputs for the same input".to_owned());
                check.samples.clear();
                break;
            }
        }
        Ok(check)
    }

    pub fn reaches(&self, point: usize) -> bool {
        self.samples.iter().any(|sample| sample.reached.contains(&point))
    }

    pub fn compare(&self, arm: Arm, thresholds: &[f64]) -> Result<Equivalence> {
        // An input that the original only just finished must not look like a hang.
        let mutant = Switch { arm, step_limit: self.switch.step_limit.saturating_mul(4), ..self.switch };
        let mut reached = false;
        let mut examine = |sample: &Sample| {
            let reaches = sample.reached.contains(&arm.point);
            reached |= reaches;
            if reaches { sample.difference(&mutant, usize::MAX) } else { Ok(None) }
        };
        for sample in &self.samples {
            if let Some(difference) = examine(sample)? {
                return Ok(Equivalence::Differs(difference));
            }
        }
        let whole = self.samples.iter().filter(|sample| sample.scope == Scope::Domain);
        for sample in whole.filter(|_| !thresholds.is_empty()) {
            let empty = Sample::new(sample.test, sample.scope);
            let near = empty.draw(AT_THRESHOLDS, thresholds, &self.switch, !self.seed)?;
            if let Some(difference) = examine(&near)? {
                return Ok(Equivalence::Differs(difference));
            }
        }
        let reaching: Vec<&Sample> =
            self.samples.iter().filter(|it| it.reached.contains(&arm.point)).collect();
        for sample in &reaching {
            let near = self.near(sample, arm.point, thresholds, NEIGHBOURS / reaching.len())?;
            if let Some(difference) = examine(&near)? {
                return Ok(Equivalence::Differs(difference));
            }
        }
        Ok(if reached && self.doubt.is_none() {
            Equivalence::LikelyEquivalent
        } else {
            Equivalence::Undecided
        })
    }

    /// Inputs one change away from those that reach `point`. Random draws seldom get deep into a function and also
    /// hit an edge there.
    fn near(&self, sample: &Sample<'a>, point: usize, numbers: &[f64], count: usize) -> Result<Sample<'a>> {
        let parents = sample.reaching(point, &self.switch)?;
        // A `source` may draw a value by its place in a list, whose neighbours would only be the rest of that list.
        let mut plain: Option<Vec<Tape>> = None;
        if sample.scope == Scope::Source {
            let inputs =
                Session::new(sample.test, self.switch.launch()).shapes(Style::Mixed, Scope::Domain)?;
            plain = parents.iter().map(|input| plain_tape(&inputs, &input.values)).collect();
        }
        let (scope, tapes) = match plain {
            Some(tapes) => (Scope::Domain, tapes),
            None => (sample.scope, parents.iter().map(|input| input.tape.clone()).collect()),
        };
        Sample::new(sample.test, scope).given(neighbours(&tapes, numbers, count, self.seed), &self.switch)
    }
}
