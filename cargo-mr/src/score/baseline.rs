//! Runs one test on the original, to learn what it reaches and costs.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use mr_runtime::wire::{LongInputs, Purpose, RunVerdict, TestRun};

use super::Settings;
use super::model::FirstGroups;
use super::switch::{Arm, Switch, Trace, Tracer};
use crate::driver::{Failure, Session};
use crate::workspace::Test;

/// `cargo test` checks as many groups as time allows. Here this many steps stand in for that time.
const STEPS_OF_A_RUN: u64 = 20_000_000;

/// A call hangs once it takes this many times the steps of the original's longest, and this many more.
const HANG_FACTOR: u64 = 100;
const HANG_STEPS: u64 = 1_000_000;
/// A mutant whose calls return is given up at this many times the original's cost. Its groups are slow or nearly
/// all skipped, and neither is a kill.
const BUDGET_FACTOR: u64 = 10;
/// The clock is for hangs in code without probes, so it allows for a busy machine.
const CLOCK_FACTOR: u32 = 50;
const CLOCK_MARGIN: Duration = Duration::from_secs(10);
const ORIGINAL_TIMEOUT: Duration = Duration::from_secs(300);

/// A test that passes on the original, with what it reaches and costs there.
pub struct Baseline<'a> {
    pub test: &'a Test,
    pub cases: u64,
    /// For each point that it reaches, the first group to do so.
    pub reached: BTreeMap<usize, FirstGroups>,
    /// With the limits for all of `cases`.
    pub switch: Switch,
    pub long_inputs: LongInputs,
    /// For the long groups, which follow all of `cases`.
    long_budget: u64,
}

impl<'a> Baseline<'a> {
    /// `function` is the entry point of the test's function.
    pub fn measure(test: &'a Test, function: usize, settings: &Settings) -> Result<Self> {
        let unlimited = Switch {
            function,
            arm: Arm::default(),
            watched: 0,
            counts_every_call: false,
            step_limit: u64::MAX,
            budget: u64::MAX,
            timeout: settings.timeout.unwrap_or(ORIGINAL_TIMEOUT),
            memory_limit: settings.memory_limit,
        };
        let cases = match settings.cases.or(test.cases) {
            _ if test.purpose == Purpose::Special => 1,
            Some(cases) => cases,
            None => {
                let sample = Original::new(test, &unlimited, settings.seeds[0])?
                    .pass(Test::FEWEST_CASES, LongInputs::None)?;
                let affordable = STEPS_OF_A_RUN * Test::FEWEST_CASES / sample.cost.max(1);
                affordable.clamp(Test::FEWEST_CASES, Test::MOST_CASES)
            }
        };

        let (mut cost, mut most_steps) = (0, 0);
        for &seed in settings.seeds.iter() {
            let trace = Original::new(test, &unlimited, seed)?.pass(cases, LongInputs::None)?;
            most_steps = most_steps.max(trace.most_steps);
            cost += trace.cost;
        }
        // Inputs grow longer until a call reaches this limit, in the original as in a mutant.
        let limited = Switch { step_limit: most_steps * HANG_FACTOR + HANG_STEPS, ..unlimited };

        let mut reached: BTreeMap<usize, FirstGroups> = BTreeMap::new();
        let (mut full_cost, mut time) = (0, Duration::ZERO);
        for (turn, &seed) in settings.seeds.iter().enumerate() {
            let start = Instant::now();
            let trace = Original::new(test, &limited, seed)?.pass(cases, settings.long_inputs)?;
            time += start.elapsed();
            full_cost += trace.cost;
            let mut counter = Original::new(test, &Switch { counts_every_call: true, ..unlimited }, seed)?;
            for (point, calls_before) in trace.reached {
                let group = least_such_that(cases, |groups| Ok(counter.calls_in(groups)? > calls_before))?;
                reached.entry(point).or_insert_with(|| vec![None; settings.seeds.len()])[turn] = Some(group);
            }
        }
        let switch = Switch {
            budget: cost * BUDGET_FACTOR,
            timeout: settings.timeout.unwrap_or(time * CLOCK_FACTOR + CLOCK_MARGIN),
            ..limited
        };
        Ok(Self {
            test,
            cases,
            reached,
            switch,
            long_inputs: settings.long_inputs,
            long_budget: full_cost.saturating_sub(cost) * BUDGET_FACTOR,
        })
    }

    /// Makes a call hang at the same limit under each test, whether or not they share a process.
    pub fn share_step_limit(baselines: &mut [Self]) {
        let step_limit = baselines.iter().map(|it| it.switch.step_limit).max().unwrap_or_default();
        baselines.iter_mut().for_each(|baseline| baseline.switch.step_limit = step_limit);
    }

    /// What the calls of one group cost on the original.
    pub fn steps_a_group(&self) -> u64 {
        self.switch.budget / BUDGET_FACTOR / self.cases
    }

    /// Whether it reaches the point under the first seed.
    pub fn runs(&self, point: usize) -> bool {
        self.reached.get(&point).is_some_and(|groups| groups[0].is_some())
    }

    /// The budget of a mutant that meets `cases` of the groups.
    pub fn budget(&self, cases: u64) -> u64 {
        // To judge a gap between floats, a run may draw a sample of its own.
        let ordinary = (self.switch.budget / self.cases).saturating_mul(cases + Test::FEWEST_CASES);
        ordinary + HANG_STEPS + if cases == self.cases { self.long_budget } else { 0 }
    }
}

/// The least number from 1 of which `holds` is true, or else `most`. Small ones are cheap, so they come first.
pub fn least_such_that(most: u64, mut holds: impl FnMut(u64) -> Result<bool>) -> Result<u64> {
    let (mut low, mut high) = (0, most);
    while high - low > 1 {
        let guess = (low * 2).max(1).min(low.midpoint(high));
        if holds(guess)? { high = guess } else { low = guess }
    }
    Ok(high)
}

/// A traced process of the original.
struct Original<'a> {
    test: &'a Test,
    seed: u64,
    session: Session,
    tracer: Tracer,
    calls: HashMap<u64, u64>,
}

impl<'a> Original<'a> {
    fn new(test: &'a Test, switch: &Switch, seed: u64) -> Result<Self> {
        let (launch, tracer) = switch.traced(test)?;
        Ok(Self { test, seed, session: Session::new(test, launch), tracer, calls: HashMap::new() })
    }

    fn pass(mut self, cases: u64, long_inputs: LongInputs) -> Result<Trace> {
        let why = match self.session.test(&TestRun { long_inputs, ..TestRun::new(self.seed, cases) }) {
            Ok(result) if result.verdict == RunVerdict::Held => return self.tracer.finish(),
            Ok(result) => result.report,
            Err(failure @ Failure::Hung(_)) => format!("{failure}; if it needs longer, raise --timeout"),
            Err(failure) => failure.to_string(),
        };
        bail!(
            "`{}` already fails without any mutant, so nothing was scored:\n\n{}{}",
            self.test.test,
            why.trim_end(),
            self.test.program.confinement_advice()
        )
    }

    /// How many calls the first `groups` groups make. The switch sees calls, and knows nothing of groups.
    fn calls_in(&mut self, groups: u64) -> Result<u64> {
        if !self.calls.contains_key(&groups) {
            let before = self.tracer.read()?.calls;
            self.session.test(&TestRun { shrink: false, ..TestRun::new(self.seed, groups) })?;
            self.calls.insert(groups, self.tracer.read()?.calls - before);
        }
        Ok(self.calls[&groups])
    }
}

#[test]
fn the_least_number_is_found_wherever_it_lies() {
    for most in 1..40 {
        for edge in 1..45 {
            assert_eq!(least_such_that(most, |number| Ok(number >= edge)).unwrap(), edge.min(most));
        }
    }
}
