//! Tries every mutant of one test program against the tests of each function that reaches it.

use std::collections::BTreeSet;
use std::iter::{repeat, zip};
use std::time::Duration;

use anyhow::Result;
use mr_runtime::wire::Purpose;

use super::Settings;
use super::baseline::{Baseline, Round};
use super::equivalence::{Equivalence, EquivalenceCheck};

use super::model::{Kill, MutantStatus};
use super::numbering::BuiltMutant;
use super::prepare::{Instrumentation, Reachable};
use super::sample::DifferingInput;
use super::switch::Switch;
use crate::source::reach::Certainty;
use crate::workspace::{Function, Test};
use crate::{jobs, ui};

/// One annotated function's tests, which pass on the original.
pub struct Suite<'a> {
    pub function: &'a Function,
    pub baselines: Vec<Baseline<'a>>,
    /// `None` if it has no test, or is not instrumented.
    pub check: Option<EquivalenceCheck<'a>>,
    /// The units that count as its own: those that it surely calls, and those that it was seen to.
    /// There are none if a macro writes the function.
    pub units: BTreeSet<usize>,
}

/// What one [`Suite`] made of one mutant.
pub struct MutantRun<'a> {
    pub built: &'a BuiltMutant,
    pub status: MutantStatus,
    /// One for each of the suite's baselines.
    pub kills: Vec<Option<Kill>>,
    pub difference: Option<DifferingInput>,
}

/// Runs the tests of each function on the original. `functions` are from the build of `source`, in its order.
pub fn suites<'a>(
    functions: &'a [Function],
    source: &Instrumentation,
    settings: &'a Settings,
) -> Result<Vec<Suite<'a>>> {
    let Instrumentation { reachable, units, .. } = source;
    let _spinner = ui::spinner("running the original");
    let entry = |reachable: &Reachable| reachable.unit.map_or(0, |unit| units[unit].first_point);
    let tests =
        functions.iter().zip(reachable).map(|(it, code)| it.checks().zip(repeat(entry(code))).collect());
    let measure = |&(test, entry): &(&'a Test, usize)| Baseline::measure(test, entry, settings);
    let baselines: Vec<Vec<Baseline>> = all_ok(jobs::map_lists(&Vec::from_iter(tests), measure))?;

    let pairs: Vec<_> = baselines.iter().zip(reachable).collect();
    let checks =
        jobs::map(&pairs, |&(baselines, reachable)| equivalence_check(baselines, reachable, settings));
    let mut suites = Vec::new();
    for ((baselines, check), (function, reachable)) in zip(zip(baselines, checks), zip(functions, reachable))
    {
        let check = check?;
        let entered = |point| {
            baselines.iter().any(|baseline| baseline.reached.contains_key(&point))
                || check.as_ref().is_some_and(|check| check.reaches(point))
        };
        let mut own = reachable.units.clone();
        own.retain(|&unit, certainty| *certainty == Certainty::Certain || entered(units[unit].first_point));
        suites.push(Suite { function, units: own.into_keys().collect(), baselines, check });
    }
    Ok(suites)
}

fn equivalence_check<'a>(
    baselines: &[Baseline<'a>],
    reachable: &Reachable,
    settings: &Settings,
) -> Result<Option<EquivalenceCheck<'a>>> {
    let widest = baselines.iter().map(|baseline| baseline.switch).max_by_key(|switch| switch.step_limit);
    let (Some(widest), Some(_)) = (widest, reachable.unit) else { return Ok(None) };
    let timeout =
        baselines.iter().map(|baseline| baseline.switch.timeout).fold(Duration::ZERO, Duration::max);
    let mut tests: Vec<&Test> = baselines.iter().map(|baseline| baseline.test).collect();
    // The test of a known output draws nothing, unless it is all that there is.
    if tests.iter().any(|test| test.purpose == Purpose::Relation) {
        tests.retain(|test| test.purpose == Purpose::Relation);
    }
    let switch = Switch { budget: u64::MAX, timeout, ..widest };
    EquivalenceCheck::new(&tests, &reachable.numbers, switch, settings.seeds[0]).map(Some)
}

/// For each suite, what became of the mutants of its units.
pub fn run_mutants<'a>(suites: &[Suite], mutants: &'a [BuiltMutant]) -> Result<Vec<Vec<MutantRun<'a>>>> {
    let own = |suite: &Suite| Vec::from_iter(mutants.iter().filter(|it| suite.units.contains(&it.unit)));
    let work: Vec<Vec<_>> = suites.iter().map(|suite| zip(repeat(suite), own(suite)).collect()).collect();
    let bar = ui::progress("mutants", work.iter().map(Vec::len).sum());
    all_ok(jobs::map_lists(&work, |&(suite, built)| suite.run(built).inspect(|_| bar.inc(1))))
}

fn all_ok<T>(lists: Vec<Vec<Result<T>>>) -> Result<Vec<Vec<T>>> {
    lists.into_iter().map(Result::from_iter).collect()
}

impl Suite<'_> {
    fn run<'a>(&self, built: &'a BuiltMutant) -> Result<MutantRun<'a>> {
        let try_mutant = |baseline: &Baseline| baseline.try_mutant(built, Round::Short);
        let mut kills = self.baselines.iter().map(try_mutant).collect::<Result<Vec<_>>>()?;
        let killed = |kills: &[Option<Kill>]| kills.iter().flatten().any(Kill::counts);
        let equivalence = match &self.check {
            Some(check) if !killed(&kills) => check.compare(built.arm, &built.thresholds)?,
            _ => Equivalence::Undecided,
        };
        if !killed(&kills) && !matches!(equivalence, Equivalence::LikelyEquivalent) {
            for (baseline, kill) in self.baselines.iter().zip(&mut kills) {
                if baseline.has_full_round() {
                    *kill = baseline.try_mutant(built, Round::Full)?;
                }
            }
        }
        let is_run = self.baselines.iter().any(|baseline| baseline.runs(built.arm.point));
        let alive = if is_run { MutantStatus::Survived } else { MutantStatus::Unreached };
        let (status, difference) = match equivalence {
            _ if killed(&kills) => (MutantStatus::Killed, None),
            // A kill under a later seed shows that it differs.
            Equivalence::LikelyEquivalent if kills.iter().all(Option::is_none) => {
                (MutantStatus::Equivalent, None)
            }
            Equivalence::Differs(difference) => (alive, Some(difference)),
            _ => (alive, None),
        };
        Ok(MutantRun { built, status, kills, difference })
    }
}
