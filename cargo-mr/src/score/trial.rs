//! Runs the tests of one function on one mutant.

use anyhow::Result;
use mr_runtime::wire::{LongInputs, OUT_OF_STEPS, RunResult, RunVerdict, TestRun};

use super::baseline::{Baseline, least_such_that};
use super::model::{Kill, KillCause};
use super::numbering::BuiltMutant;
use super::switch::{Switch, cause_of};
use crate::driver::{Failure, Session};

/// One round of one mutant.
///
/// Starting a process costs more than most tests do, so the tests share one, as they do under `cargo test`. Once it
/// has died, each has its own, so that none is blamed for what another did.
pub struct Trial<'a> {
    built: &'a BuiltMutant,
    seeds: &'a [u64],
    /// The most groups for each test.
    groups: u64,
    shared: Option<Session>,
    /// How many runs gave up, since the mutant had nearly all of their groups skipped.
    pub unchecked: usize,
}

impl<'a> Trial<'a> {
    pub fn new(built: &'a BuiltMutant, seeds: &'a [u64], groups: u64) -> Self {
        Self { built, seeds, groups, shared: None, unchecked: 0 }
    }

    /// Has these tests share a process.
    pub fn share(&mut self, baselines: &[Baseline]) {
        let reaching = || baselines.iter().filter(|it| it.reached.contains_key(&self.built.arm.point));
        if let (Some(slowest), 2..) = (reaching().max_by_key(|it| it.switch.timeout), reaching().count()) {
            let budget =
                reaching().map(|it| it.budget(self.groups.min(it.cases))).fold(0, u64::saturating_add);
            let switch = Switch { arm: self.built.arm, budget, ..slowest.switch };
            self.shared = Some(Session::new(slowest.test, switch.launch()));
        }
    }

    /// `None` if the mutant lives under every seed.
    pub fn run(&mut self, baseline: &Baseline) -> Result<Option<Kill>> {
        let arm = self.built.arm;
        let Some(reached) = baseline.reached.get(&arm.point) else { return Ok(None) };
        let cases = self.groups.min(baseline.cases);
        let switch = Switch { arm, budget: baseline.budget(cases), ..baseline.switch };
        let (mut own, mut kills) = (Session::new(baseline.test, switch.launch()), Vec::new());
        for (&seed, reached) in self.seeds.iter().zip(reached) {
            let run = TestRun {
                sibling: Some(baseline.test.name.clone()),
                shrink: false,
                long_inputs: if cases == baseline.cases { baseline.long_inputs } else { LongInputs::None },
                ..TestRun::new(seed, cases)
            };
            let is_in_reach = reached.is_some_and(|group| group <= cases);
            kills.push(if is_in_reach { self.kill(&mut own, &run)? } else { None });
        }
        let groups = kills.iter().map(|kill| kill.map(|(_, group)| group)).collect();
        let mutant = self.built.mutant.id;
        Ok(kills.into_iter().flatten().next().map(|(cause, _)| Kill { mutant, cause, groups }))
    }

    /// The cause, and the number of groups that it took.
    fn kill(&mut self, own: &mut Session, run: &TestRun) -> Result<Option<(KillCause, u64)>> {
        let shared = self.shared.as_mut().map(|session| session.test(run));
        if shared.as_ref().is_some_and(Result::is_err) {
            self.shared = None;
        }
        let outcome = match shared {
            // A second try would mean waiting again.
            Some(outcome @ (Ok(_) | Err(Failure::Hung(_)))) => outcome,
            _ => own.test(run),
        };
        let failure = match outcome {
            Ok(result) => {
                self.unchecked += usize::from(result.verdict == RunVerdict::Unchecked);
                return Ok(
                    cause_of_verdict(&result).map(|cause| (cause, (result.checked + 1).min(run.cases)))
                );
            }
            Err(failure) => failure,
        };
        Ok(match cause_of(failure)? {
            None => None,
            Some(KillCause::Hang) => Some((KillCause::Hang, run.cases)),
            Some(cause) => {
                let fails = |cases| Ok(own.test(&TestRun { cases, ..run.clone() }).is_err());
                Some((cause, least_such_that(run.cases, fails)?))
            }
        })
    }
}

fn cause_of_verdict(result: &RunResult) -> Option<KillCause> {
    match result.verdict {
        RunVerdict::Held | RunVerdict::Unchecked => None,
        _ if result.report.contains(OUT_OF_STEPS) => Some(KillCause::Hang),
        RunVerdict::Violated => Some(KillCause::Violation),
        RunVerdict::Panicked | RunVerdict::Error => Some(KillCause::Panic),
    }
}
