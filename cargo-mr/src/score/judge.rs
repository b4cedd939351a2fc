//! Tries every mutant of one test program against the tests of each function that reaches it.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::Settings;
use super::compare::{Comparison, Reference};
use super::model::{Mutant, Status};
use super::prepare::Subject;
use super::sample::Witness;
use super::schemata::Unit;
use super::switch::{Arm, Switch};
use super::trial::{Baseline, Killed, Round};
use crate::protocol::Role;
use crate::workspace::{Function, Test};
use crate::{jobs, ui};

/// A mutant that compiled.
pub struct Planted {
    pub mutant: Mutant,
    pub unit: usize,
    pub arm: Arm,
    pub thresholds: Vec<f64>,
}

/// A function whose tests pass on the original.
pub struct Bench<'a> {
    pub baselines: Vec<Baseline<'a>>,
    /// `None` if it has no test, or is not instrumented.
    pub reference: Option<Reference<'a>>,
    /// The units that count as its own: those that it surely calls, and those that it was seen to.
    pub units: BTreeSet<usize>,
}

pub struct Judged<'a> {
    pub planted: &'a Planted,
    pub status: Status,
    /// One for each of the bench's baselines.
    pub kills: Vec<Option<Killed>>,
    pub witness: Option<Witness>,
}

/// `functions` are from the instrumented build, and match `subjects`.
pub fn benches<'a>(
    functions: &'a [Function],
    subjects: &[Subject],
    units: &[Unit],
    settings: &'a Settings,
) -> Result<Vec<Bench<'a>>> {
    let _spinner = ui::spinner("running the original");
    let entry = |subject: &Subject| subject.unit.map_or(0, |unit| units[unit].first_point);
    let tests_of = |function: &'a Function| function.tests.iter().filter(|test| test.role != Role::Discover);
    let tests: Vec<(&Test, usize)> = (functions.iter().zip(subjects))
        .flat_map(|(function, subject)| tests_of(function).map(move |test| (test, entry(subject))))
        .collect();
    let mut measured =
        jobs::map(&tests, |&(test, entry)| Baseline::measure(test, entry, settings)).into_iter();
    let mut baselines: Vec<Vec<Baseline>> = Vec::new();
    for function in functions {
        baselines.push(measured.by_ref().take(tests_of(function).count()).collect::<Result<_>>()?);
    }

    let pairs: Vec<_> = baselines.iter().zip(subjects).collect();
    let references = jobs::map(&pairs, |&(baselines, subject)| reference(baselines, subject, settings));
    let mut benches = Vec::new();
    for ((baselines, reference), subject) in baselines.into_iter().zip(references).zip(subjects) {
        let reference = reference?;
        let entered = |point| {
            baselines.iter().any(|baseline| baseline.reached.contains_key(&point))
                || reference.as_ref().is_some_and(|reference| reference.reaches(point))
        };
        let own =
            subject.reaches.iter().filter(|&(&unit, &certain)| certain || entered(units[unit].first_point));
        benches.push(Bench { units: own.map(|(&unit, _)| unit).collect(), baselines, reference });
    }
    Ok(benches)
}

fn reference<'a>(
    baselines: &[Baseline<'a>],
    subject: &Subject,
    settings: &Settings,
) -> Result<Option<Reference<'a>>> {
    let widest = baselines.iter().map(|baseline| baseline.switch).max_by_key(|switch| switch.step_limit);
    let (Some(widest), Some(_)) = (widest, subject.unit) else { return Ok(None) };
    let timeout =
        baselines.iter().map(|baseline| baseline.switch.timeout).fold(Duration::ZERO, Duration::max);
    let mut tests: Vec<&Test> = baselines.iter().map(|baseline| baseline.test).collect();
    // The test of a special value draws nothing, unless it is all that there is.
    if tests.iter().any(|test| test.role == Role::Relation) {
        tests.retain(|test| test.role == Role::Relation);
    }
    Reference::new(
        &tests,
        &subject.numbers,
        Switch { budget: u64::MAX, timeout, ..widest },
        settings.seeds[0],
    )
    .map(Some)
}

/// For each bench, what became of the mutants of its units.
pub fn judge_all<'a>(benches: &[Bench], mutants: &'a [Planted]) -> Result<Vec<Vec<Judged<'a>>>> {
    let own =
        |bench: &'_ Bench| mutants.iter().filter(|it| bench.units.contains(&it.unit)).collect::<Vec<_>>();
    let work: Vec<(usize, &Planted)> = (benches.iter().enumerate())
        .flat_map(|(number, bench)| own(bench).into_iter().map(move |planted| (number, planted)))
        .collect();
    let bar = ui::progress("mutants", work.len());
    let done = jobs::map(&work, |&(number, planted)| benches[number].judge(planted).inspect(|_| bar.inc(1)));
    let mut judged: Vec<Vec<Judged>> = benches.iter().map(|_| Vec::new()).collect();
    for ((number, _), outcome) in work.into_iter().zip(done) {
        judged[number].push(outcome?);
    }
    Ok(judged)
}

impl Bench<'_> {
    fn judge<'a>(&self, planted: &'a Planted) -> Result<Judged<'a>> {
        let attack = |baseline: &Baseline| baseline.attack(planted.arm, Round::Short);
        let mut kills = self.baselines.iter().map(attack).collect::<Result<Vec<_>>>()?;
        let killed = |kills: &[Option<Killed>]| kills.iter().flatten().any(Killed::counts);
        let comparison = match &self.reference {
            Some(reference) if !killed(&kills) => reference.compare(planted.arm, &planted.thresholds)?,
            _ => Comparison::Undecided,
        };
        if !killed(&kills) && !matches!(comparison, Comparison::LikelyEquivalent) {
            for (baseline, kill) in self.baselines.iter().zip(&mut kills) {
                if baseline.has_full_round() {
                    *kill = baseline.attack(planted.arm, Round::Full)?;
                }
            }
        }
        let is_run = |baseline: &Baseline| baseline.runs(planted.arm.point);
        let alive = if self.baselines.iter().any(is_run) { Status::Survived } else { Status::Unreached };
        let (status, witness) = match comparison {
            _ if killed(&kills) => (Status::Killed, None),
            // A kill under a later seed shows that it differs.
            Comparison::LikelyEquivalent if kills.iter().all(Option::is_none) => (Status::Equivalent, None),
            Comparison::Differs(witness) => (alive, Some(witness)),
            _ => (alive, None),
        };
        Ok(Judged { planted, status, kills, witness })
    }
}
