//! Running one test, and keeping some of its groups to show.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::driver::{Batch, Failure, GroupFailure, Launch, Session};
use crate::protocol::{self, Group, Request, Role, RunResult, RunVerdict, TestRun};
use crate::workspace::Test;

/// As under `cargo test` with a fixed seed.
const FEWEST_CASES: u64 = 256;
const MOST_CASES: u64 = 10_000;
const TIME_FOR_CASES: Duration = Duration::from_secs(10);
/// This many draws tell how slow the function is.
const FIRST_DRAWS: u64 = 16;
const MOST_SAMPLES: u64 = 500;
const TIME_FOR_SAMPLES: Duration = Duration::from_secs(5);

pub struct Settings {
    /// The user's, which wins over a test's own.
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    /// The longest that one group may take.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Held,
    Violated,
    Panicked,
    Hung,
    Crashed,
    Unchecked,
    #[default]
    Error,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Held => "held",
            Verdict::Violated => "violated",
            Verdict::Panicked => "panicked",
            Verdict::Hung => "hung",
            Verdict::Crashed => "crashed",
            Verdict::Unchecked => "unchecked",
            Verdict::Error => "error",
        }
    }
}

#[derive(Default)]
pub struct Run {
    pub verdict: Verdict,
    pub checked: u64,
    pub excused: u64,
    pub skipped: Vec<(String, u64)>,
    pub message: Option<String>,
    pub replay: Option<String>,
    pub keep: Option<String>,
    pub failing: Option<Group>,
    /// The first groups of the seed that were not skipped.
    pub samples: Vec<Group>,
    pub notes: Vec<String>,
}

/// Whatever the function does, this gives a verdict.
pub fn check(test: &Test, seed: u64, settings: &Settings) -> Run {
    let mut session = Session::new(test, Launch::with_timeout(settings.timeout));
    session.unbuffered = true;
    let mut runner = Runner { test, seed, settings, session, run: Run::default() };
    if let Err(failure) = runner.check() {
        runner.run.verdict = match failure {
            Failure::Hung(_) => Verdict::Hung,
            Failure::Crashed { .. } => Verdict::Crashed,
            Failure::Refused(_) | Failure::Broken(_) => Verdict::Error,
        };
        let advice =
            if runner.run.verdict == Verdict::Hung { "; if it needs longer, raise --timeout" } else { "" };
        runner.run.message = Some(format!("{failure}{advice}"));
    }
    runner.run
}

struct Runner<'a> {
    test: &'a Test,
    seed: u64,
    settings: &'a Settings,
    session: Session,
    run: Run,
}

impl Runner<'_> {
    fn check(&mut self) -> Result<(), Failure> {
        if self.test.role == Role::Special {
            return self.session.test(&TestRun::new(self.seed, 1)).map(|result| self.record(result));
        }
        let given = self.settings.cases.or(self.test.cases);
        // Starting the process is no part of a group's time.
        self.session.constants()?;
        let start = Instant::now();
        self.sample(given.unwrap_or(FIRST_DRAWS).min(FIRST_DRAWS))?;
        let mut each = start.elapsed().as_secs_f64() / self.run.samples.len().max(1) as f64;

        let mut cases = given.unwrap_or(FEWEST_CASES);
        let result = loop {
            let start = Instant::now();
            let result = self.test(cases, each)?;
            if result.verdict != RunVerdict::Held {
                break result;
            }
            each = start.elapsed().as_secs_f64() / cases as f64;
            if given.is_some() || cases == MOST_CASES {
                break result;
            }
            // Each run is timed afresh, since a short one may have been slow only by chance.
            match (TIME_FOR_CASES.as_secs_f64() / each) as u64 {
                fit if fit >= (2 * cases).min(MOST_CASES) => cases = fit.min(MOST_CASES),
                _ => {
                    self.run
                        .notes
                        .push("The clock cut this run short; set `cases` to fix its length.".to_owned());
                    break result;
                }
            }
        };
        self.record(result);
        let affordable = ((TIME_FOR_SAMPLES.as_secs_f64() / each) as u64).clamp(FIRST_DRAWS, MOST_SAMPLES);
        let sampled = self.sample(affordable.min(cases));
        if self.run.verdict != Verdict::Held {
            // A draw past the first failure must not hide it.
            return Ok(());
        }
        let fails = |group: &Group| {
            matches!(group.verdict, protocol::Verdict::Violated | protocol::Verdict::Panicked)
        };
        if let Some(group) = self.run.samples.iter().find(|group| fails(group)) {
            let panicked = group.verdict == protocol::Verdict::Panicked;
            self.run.verdict = if panicked { Verdict::Panicked } else { Verdict::Violated };
            let cause = "the run held, but this group failed when the samples were drawn; is the function deterministic?";
            (self.run.message, self.run.failing) = (Some(cause.to_owned()), Some(group.clone()));
        }
        sampled
    }

    /// `each` is the time that a group is expected to take, in seconds.
    fn test(&mut self, cases: u64, each: f64) -> Result<RunResult, Failure> {
        let expected = Duration::from_secs_f64(each * cases as f64);
        self.session.launch.timeout = self.settings.timeout + expected * 2;
        let mut result = self.session.test(&TestRun::new(self.seed, cases));
        let limit = std::mem::replace(&mut self.session.launch.timeout, self.settings.timeout);
        if let Err(Failure::Hung(_) | Failure::Crashed { .. }) = result {
            // Group by group, to name the input and to tell a hang from a slow run.
            let start = Instant::now();
            self.sample(cases.min(10 * MOST_CASES))?;
            self.session.launch.timeout = limit + start.elapsed() * 2;
            result = self.session.test(&TestRun { shrink: false, ..TestRun::new(self.seed, cases) });
            self.session.launch.timeout = self.settings.timeout;
        }
        result
    }

    /// Draws `count` groups. If one hangs or crashes, it is kept as the failing one.
    fn sample(&mut self, count: u64) -> Result<(), Failure> {
        let (mut checked, mut samples) = (0, Vec::new());
        let batch = Batch::Drawn { seed: self.seed, count: count as usize };
        let outcome = self.session.stream(batch, &Request { text: true, ..Request::default() }, |group| {
            checked += u64::from(group.verdict != protocol::Verdict::Skipped);
            if group.verdict != protocol::Verdict::Skipped && samples.len() < MOST_SAMPLES as usize {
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
            RunVerdict::Held => Verdict::Held,
            RunVerdict::Violated => Verdict::Violated,
            RunVerdict::Panicked => Verdict::Panicked,
            RunVerdict::Unchecked => Verdict::Unchecked,
            RunVerdict::Error => Verdict::Error,
        };
        (run.checked, run.excused, run.skipped) = (result.checked, result.excused, result.skipped);
        run.message = given(result.report).filter(|_| run.verdict != Verdict::Held);
        (run.replay, run.keep, run.failing) = (given(result.replay), given(result.keep), result.group);
    }
}
