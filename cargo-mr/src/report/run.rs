//! Running one test, and keeping some of its groups to show.

use std::time::{Duration, Instant};

use mr_runtime::wire::{Group, Purpose, Request, RunResult, RunVerdict, TestRun, Variables, Verdict};
use serde::Serialize;

use super::groups::GroupLog;
use super::status::{GroupStatus, TestStatus};
use crate::driver::{Batch, Failure, GroupFailure, Launch, Session};
use crate::workspace::Test;

const TIME_FOR_CASES: Duration = Duration::from_secs(10);
/// This many draws tell how slow the function is.
const FIRST_DRAWS: u64 = 16;
const MOST_SAMPLES: u64 = 500;
const TIME_FOR_SAMPLES: Duration = Duration::from_secs(5);

/// How to run the tests of a report.
pub struct Settings {
    /// The user's, which wins over a test's own.
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    /// The longest that one group may take.
    pub timeout: Duration,
}

/// What running one test gave.
#[derive(Default)]
pub struct Run {
    pub verdict: TestStatus,
    pub checked: u64,
    pub excused: u64,
    pub skipped: Vec<(String, u64)>,
    pub message: Option<String>,
    pub replay: Option<String>,
    pub keep: Option<String>,
    pub failing: Option<Group>,
    /// The first groups of the seed that were not skipped.
    pub samples: Vec<Group>,
    /// What the relation made of each `example`, as far as they could be run.
    pub examples: Vec<ExampleOutcome>,
    pub notes: Vec<String>,
}

/// How a relation fared with one `example` as its source.
#[derive(Clone, Serialize)]
pub struct ExampleOutcome {
    pub verdict: GroupStatus,
    /// Why it was skipped.
    pub cause: Option<String>,
}

/// Whatever the function does, this gives a verdict. `own_seed` is that of the test's attribute.
///
/// `log` is left with the groups of the run that gave the verdict.
pub fn check(test: &Test, own_seed: Option<u64>, settings: &Settings, log: Option<&mut GroupLog>) -> Run {
    // Cargo's `[env]` may set a variable, so they are read as the test program would see them.
    let lookup = |name: &str| test.program.variable(name);
    let variables = Variables(&lookup);
    let as_under_cargo_test = || Ok(variables.seeding()?.fixed_seed(own_seed, test.identity));
    let seed = settings.seed.map_or_else(as_under_cargo_test, |seed| Ok(Some(seed)));
    let cases = settings.cases.map_or_else(|| variables.cases(), |cases| Ok(Some(cases)));
    match (seed, cases) {
        (Ok(seed), Ok(cases)) => check_with(test, seed.unwrap_or(0), &Settings { cases, ..*settings }, log),
        (Err(message), _) | (_, Err(message)) => Run { message: Some(message), ..Run::default() },
    }
}

fn check_with(test: &Test, seed: u64, settings: &Settings, log: Option<&mut GroupLog>) -> Run {
    let mut session = Session::new(test, Launch::with_timeout(settings.timeout));
    session.unbuffered = true;
    let mut checker = Checker { test, seed, settings, session, log, latest: None, run: Run::default() };
    if let Err(failure) = checker.check() {
        checker.run.verdict = match failure {
            Failure::Hung(_) => TestStatus::Hung,
            Failure::Crashed { .. } => TestStatus::Crashed,
            Failure::Refused(_) | Failure::Broken(_) => TestStatus::Error,
        };
        let advice = if checker.run.verdict == TestStatus::Hung {
            "; if it needs longer, raise --timeout"
        } else {
            ""
        };
        checker.run.message = Some(format!("{failure}{advice}"));
    }
    checker.run_examples();
    if let (Some(log), Some(group)) = (checker.log, &checker.run.failing) {
        log.add_reported(group, checker.run.verdict);
    }
    checker.run
}

/// Fills in a [`Run`], which keeps what was learnt before any failure.
struct Checker<'a> {
    test: &'a Test,
    seed: u64,
    settings: &'a Settings,
    session: Session,
    log: Option<&'a mut GroupLog>,
    /// The number of groups in the latest run of a relation, and the time that it was allowed.
    latest: Option<(u64, Duration)>,
    run: Run,
}

impl Checker<'_> {
    fn check(&mut self) -> Result<(), Failure> {
        if self.test.purpose == Purpose::Special {
            return self.ask(TestRun::new(self.seed, 1)).map(|result| self.record(result));
        }
        let given = self.settings.cases.or(self.test.cases);
        // Starting the process is no part of a group's time.
        self.session.constants()?;
        let start = Instant::now();
        self.sample(given.unwrap_or(FIRST_DRAWS).min(FIRST_DRAWS))?;
        let mut each = start.elapsed().as_secs_f64() / self.run.samples.len().max(1) as f64;

        let mut cases = given.unwrap_or(Test::FEWEST_CASES);
        let result = loop {
            let start = Instant::now();
            let result = self.test(cases, each)?;
            if result.verdict != RunVerdict::Held {
                break result;
            }
            each = start.elapsed().as_secs_f64() / cases as f64;
            if given.is_some() || cases == Test::MOST_CASES {
                break result;
            }
            // Each run is timed afresh, since a short one may have been slow only by chance.
            match (TIME_FOR_CASES.as_secs_f64() / each) as u64 {
                fit if fit >= (2 * cases).min(Test::MOST_CASES) => cases = fit.min(Test::MOST_CASES),
                _ => {
                    let note = "The clock cut this run short; set `cases` to fix its length.";
                    self.run.notes.push(note.to_owned());
                    break result;
                }
            }
        };
        self.record(result);
        let affordable = ((TIME_FOR_SAMPLES.as_secs_f64() / each) as u64).clamp(FIRST_DRAWS, MOST_SAMPLES);
        let sampled = self.sample(affordable.min(cases));
        if self.run.verdict != TestStatus::Held {
            // A draw past the first failure must not hide it.
            return Ok(());
        }
        let failed =
            self.run.samples.iter().find_map(|it| Some((GroupStatus::from(it.verdict).failure()?, it)));
        if let Some((verdict, group)) = failed {
            self.run.verdict = verdict;
            let cause = "the run held, but this group failed when the samples were drawn; is the function deterministic?";
            (self.run.message, self.run.failing) = (Some(cause.to_owned()), Some(group.clone()));
        }
        sampled
    }

    /// `each` is the time that a group is expected to take, in seconds.
    fn test(&mut self, cases: u64, each: f64) -> Result<RunResult, Failure> {
        let expected = Duration::from_secs_f64(each * cases as f64);
        self.session.launch.timeout = self.settings.timeout + expected * 2;
        self.latest = Some((cases, self.session.launch.timeout));
        let mut result = self.ask(TestRun::with_evidence(self.seed, cases));
        let limit = std::mem::replace(&mut self.session.launch.timeout, self.settings.timeout);
        if let Err(Failure::Hung(_) | Failure::Crashed { .. }) = result {
            // Group by group, to name the input and to tell a hang from a slow run.
            let start = Instant::now();
            self.sample(cases.min(10 * Test::MOST_CASES))?;
            self.session.launch.timeout = limit + start.elapsed() * 2;
            result = self.ask(TestRun { shrink: false, ..TestRun::new(self.seed, cases) });
            self.session.launch.timeout = self.settings.timeout;
        }
        result
    }

    fn ask(&mut self, run: TestRun) -> Result<RunResult, Failure> {
        let Some(log) = &mut self.log else { return self.session.test(&run) };
        log.clear();
        self.session.trace(&TestRun { trace: true, ..run }, |stage, group| log.add(stage, &group))
    }

    /// A run ends at the first example that fails, so they are run again, to give each one a verdict.
    fn run_examples(&mut self) {
        let Some((cases, timeout)) = self.latest.filter(|_| !self.test.examples.is_empty()) else { return };
        self.session.launch.timeout = timeout;
        let outcomes = &mut self.run.examples;
        let ending = self.session.examples(self.seed, cases, |group| {
            let cause = Some(group.cause).filter(|cause| !cause.is_empty());
            outcomes.push(ExampleOutcome { verdict: group.verdict.into(), cause });
        });
        match ending {
            Err(Failure::Hung(_)) => {
                outcomes.push(ExampleOutcome { verdict: GroupStatus::Hung, cause: None })
            }
            Err(Failure::Crashed { .. }) => {
                outcomes.push(ExampleOutcome { verdict: GroupStatus::Crashed, cause: None })
            }
            // The run has reported a bad example already.
            Ok(()) | Err(Failure::Refused(_) | Failure::Broken(_)) => {}
        }
        let mut verdicts = outcomes.iter().map(|outcome| outcome.verdict.failure()).zip(&self.test.examples);
        let failed = verdicts.find_map(|(failure, example)| Some((failure?, example)));
        if let Some((verdict, example)) = failed.filter(|_| self.run.verdict == TestStatus::Held) {
            let cause = format!(
                "the run held, but `{example}` failed when it was run again; is the function deterministic?"
            );
            (self.run.verdict, self.run.message) = (verdict, Some(cause));
        }
    }

    /// Draws `count` groups. If one hangs or crashes, it is kept as the failing one.
    fn sample(&mut self, count: u64) -> Result<(), Failure> {
        let (mut checked, mut samples) = (0, Vec::new());
        let batch = Batch::Drawn { seed: self.seed, count: count as usize };
        let outcome = self.session.stream(batch, &Request { text: true, ..Request::default() }, |group| {
            checked += u64::from(group.verdict != Verdict::Skipped);
            if group.verdict != Verdict::Skipped && samples.len() < MOST_SAMPLES as usize {
                samples.push(group);
            }
        });
        self.run.samples = samples;
        outcome.map_err(|GroupFailure { failure, culprit }| {
            if self.run.failing.is_none() {
                (self.run.checked, self.run.failing) = (checked, culprit.map(|group| *group));
            }
            failure
        })
    }

    fn record(&mut self, result: RunResult) {
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        let run = &mut self.run;
        run.verdict = match result.verdict {
            RunVerdict::Held => TestStatus::Held,
            RunVerdict::Violated => TestStatus::Violated,
            RunVerdict::Panicked => TestStatus::Panicked,
            RunVerdict::Unchecked => TestStatus::Unchecked,
            RunVerdict::Error => TestStatus::Error,
        };
        (run.checked, run.excused, run.skipped) = (result.checked, result.excused, result.skipped);
        run.message = given(result.report).filter(|_| run.verdict != TestStatus::Held);
        (run.replay, run.keep, run.failing) = (given(result.replay), given(result.keep), result.group);
    }
}
