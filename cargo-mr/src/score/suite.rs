//! The tests of one function, and what they make of a mutant.

use std::collections::BTreeSet;
use std::iter::{repeat, zip};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use mr_runtime::wire::Purpose;

use super::Settings;
use super::baseline::Baseline;
use super::equivalence::{Branches, DifferingInput, Equivalence, EquivalenceCheck};
use super::model::{Kill, MutantStatus};
use super::numbering::BuiltMutant;
use super::prepare::{Instrumentation, Reachable};
use super::switch::Switch;
use super::trial::Trial;
use crate::source::reach::Certainty;
use crate::workspace::{Function, Test};
use crate::{jobs, ui};

/// The most groups for each test in each round. Only a mutant that lives through a round meets the next.
const ROUNDS: [u64; 3] = [Test::FEWEST_CASES, 2_000, u64::MAX];

/// One annotated function's tests, which pass on the original.
pub struct Suite<'a> {
    pub function: &'a Function,
    pub baselines: Vec<Baseline<'a>>,
    /// The units that count as its own: those that it surely calls, and those that it was seen to.
    /// There are none if a macro writes the function.
    pub units: BTreeSet<usize>,
    reachable: &'a Reachable,
    branches: Branches,
    settings: &'a Settings,
    /// Made when first needed, since strong relations leave no mutant to compare.
    check: OnceLock<Result<Option<EquivalenceCheck<'a>>>>,
}

/// What one [`Suite`] made of one mutant.
pub struct MutantRun<'a> {
    pub built: &'a BuiltMutant,
    pub status: MutantStatus,
    /// One for each of the suite's baselines.
    pub kills: Vec<Option<Kill>>,
    pub difference: Option<DifferingInput>,
    pub doubt: Option<String>,
}

/// Runs the tests of each function on the original. `functions` are from the build of `source`, in its order.
pub fn suites<'a>(
    functions: &'a [Function],
    source: &'a Instrumentation,
    settings: &'a Settings,
) -> Result<Vec<Suite<'a>>> {
    let Instrumentation { reachable, units, .. } = source;
    let _spinner = ui::spinner("running the original");
    let entry = |reachable: &Reachable| reachable.unit.map_or(0, |unit| units[unit].first_point);
    let tests =
        functions.iter().zip(reachable).map(|(it, code)| it.checks().zip(repeat(entry(code))).collect());
    let measure = |&(test, entry): &(&'a Test, usize)| Baseline::measure(test, entry, settings);
    let measured = jobs::map_lists(&Vec::from_iter(tests), measure);

    let mut suites = Vec::new();
    for (baselines, (function, reachable)) in zip(measured, zip(functions, reachable)) {
        let mut baselines: Vec<Baseline> = Result::from_iter(baselines)?;
        Baseline::share_step_limit(&mut baselines);
        let (own, branches, check) = Default::default();
        let mut suite = Suite { function, baselines, units: own, reachable, branches, settings, check };
        for (&unit, &certainty) in &reachable.units {
            if certainty == Certainty::Certain || suite.enters(units[unit].first_point)? {
                suite.units.insert(unit);
            }
        }
        suite.branches = Branches::new(source, &suite.units, &reachable.calls);
        suites.push(suite);
    }
    Ok(suites)
}

impl<'a> Suite<'a> {
    pub fn run<'m>(&self, built: &'m BuiltMutant) -> Result<MutantRun<'m>> {
        let kills = self.kills(built)?;
        let is_run = self.baselines.iter().any(|baseline| baseline.runs(built.arm.point));
        let status = if is_run { MutantStatus::Survived } else { MutantStatus::Unreached };
        let mut run = MutantRun { built, status, kills, difference: None, doubt: None };
        if run.kills.iter().flatten().any(Kill::counts) {
            run.status = MutantStatus::Killed;
        } else if let Some(check) = self.check()? {
            match check.compare(built, &self.branches)? {
                Equivalence::Differs(difference) => run.difference = Some(difference),
                // A kill under a later seed shows that it differs.
                _ if run.kills.iter().any(Option::is_some) => {}
                Equivalence::Likely => run.status = MutantStatus::Equivalent,
                Equivalence::InDoubt(doubt) => run.doubt = Some(doubt),
            }
        }
        Ok(run)
    }

    /// Why no mutant can be set apart as equivalent, if one has needed that to be known.
    pub fn doubt(&self) -> Option<&str> {
        self.check.get()?.as_ref().ok()?.as_ref()?.doubt.as_deref()
    }

    fn kills(&self, built: &BuiltMutant) -> Result<Vec<Option<Kill>>> {
        let (mut kills, mut done) = (vec![None; self.baselines.len()], 0);
        let rounds = if self.settings.cases.is_some() { &[u64::MAX][..] } else { &ROUNDS };
        for &groups in rounds {
            let mut trial = Trial::new(built, &self.settings.seeds, groups);
            // What one test leaves in a static could make the next one fail.
            if !self.reachable.keeps_state {
                trial.share(&self.baselines);
            }
            for (baseline, kill) in zip(&self.baselines, &mut kills).filter(|(it, _)| it.cases > done) {
                *kill = trial.run(baseline)?;
            }
            if kills.iter().flatten().any(Kill::counts) {
                break;
            }
            done = groups;
        }
        Ok(kills)
    }

    /// Whether a test, or else some input of the function's domain, reaches this point.
    fn enters(&self, point: usize) -> Result<bool> {
        Ok(self.baselines.iter().any(|baseline| baseline.reached.contains_key(&point))
            || self.check()?.is_some_and(|check| check.reaches(point)))
    }

    /// `None` if the function has no test, or is not instrumented.
    fn check(&self) -> Result<Option<&EquivalenceCheck<'a>>> {
        let check = self.check.get_or_init(|| {
            let (Some(first), Some(_)) = (self.baselines.first(), self.reachable.unit) else {
                return Ok(None);
            };
            let timeout =
                self.baselines.iter().map(|it| it.switch.timeout).fold(Duration::ZERO, Duration::max);
            let mut tests: Vec<&Test> = self.baselines.iter().map(|baseline| baseline.test).collect();
            // The test of a known output draws nothing, unless it is all that there is.
            if tests.iter().any(|test| test.purpose == Purpose::Relation) {
                tests.retain(|test| test.purpose == Purpose::Relation);
            }
            let switch = Switch { budget: u64::MAX, timeout, ..first.switch };
            let cases = self.baselines.iter().map(|baseline| baseline.cases).fold(0, u64::max);
            EquivalenceCheck::new(&tests, cases, self.reachable, switch, self.settings.seeds[0]).map(Some)
        });
        check.as_ref().map(Option::as_ref).map_err(|error| anyhow!("{error:#}"))
    }
}
