//! The command's end of the run-time switch in `switch.rs.in`: choosing a mutant, and reading what a run reached.
//!
//! A *point* is a numbered place at which instrumented code calls the switch: a function's entry, a statement, a
//! site, or one outcome of a comparison. Work is counted in *steps*, which are visits to points, so that limits mean the same on any machine.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result};
use mr_runtime::wire::OUT_OF_STEPS;
use tempfile::NamedTempFile;

use super::model::KillCause;
use crate::driver::{CrashCause, Failure, Launch};
use crate::workspace::Test;

/// What a process prints before it exits because all its calls together are over the budget.
const OUT_OF_BUDGET: &str = "cargo mr: out of budget";
/// About what drawing and judging cost for each call, in steps.
const CALL_COST: u64 = 200;
/// A trace has its totals after each of the first so many calls, and then after every so many.
const PERIOD: u64 = 128;

/// The text to append to a crate's root, for a switch with this many points.
pub fn module(points: usize) -> String {
    format!(
        "\n#[doc(hidden)] pub mod __mr_score {{\n\
         const POINTS: usize = {points};\nconst CALL_COST: usize = {CALL_COST};\n\
         const OUT_OF_STEPS: &str = {OUT_OF_STEPS:?};\nconst OUT_OF_BUDGET: &str = {OUT_OF_BUDGET:?};\n{}}}\n",
        include_str!("switch.rs.in")
    )
}

/// The text to append to the root of a crate that shares the switch of its package's library.
pub fn import(library: &str) -> String {
    format!("\nextern crate {library} as __mr_library;\nuse self::__mr_library::__mr_score;\n")
}

/// Picks one mutant: a site's point, and an arm counted from 1. Arm 0 is the original.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arm {
    pub point: usize,
    pub number: usize,
}

/// How one process of the instrumented program is set.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// The entry point of the function under test.
    pub function: usize,
    pub arm: Arm,
    /// A point whose visits are traced in every call, or 0.
    pub watched: usize,
    /// Whether a trace must count every call, which is slower.
    pub counts_every_call: bool,
    /// Steps for one call.
    pub step_limit: u64,
    /// Steps for all calls, each with its [`CALL_COST`].
    pub budget: u64,
    pub timeout: Duration,
    pub memory_limit: u64,
}

impl Switch {
    pub fn launch(&self) -> Launch {
        let Self { function, arm: Arm { point, number }, watched, step_limit, budget, .. } = self;
        let period = if self.counts_every_call { 1 } else { PERIOD };
        let settings = format!("{step_limit} {budget} {function} {point} {number} {watched} {period}");
        let env = vec![("MR_SCORE".to_owned(), settings)];
        Launch { timeout: self.timeout, env, memory_limit: Some(self.memory_limit) }
    }

    /// The trace is kept beside the copy, where the next run clears what an interrupted one leaves.
    pub fn traced(&self, test: &Test) -> Result<(Launch, Tracer)> {
        let file = NamedTempFile::new_in(test.program.shared_folder())
            .context("cannot make a file for the trace")?;
        let mut launch = self.launch();
        launch.env.push(("MR_SCORE_TRACE".to_owned(), file.path().to_string_lossy().into_owned()));
        Ok((launch, Tracer { file, trace: Trace::default() }))
    }
}

/// How a mutant ended its process, or `None` if it only ran out of budget. A fault of ours is an error.
pub fn cause_of(failure: Failure) -> Result<Option<KillCause>> {
    Ok(Some(match failure {
        Failure::Hung(_) => KillCause::Hang,
        Failure::Crashed { stderr, .. } if stderr.ends_with(OUT_OF_BUDGET) => return Ok(None),
        Failure::Crashed { cause: CrashCause::StackOverflow, .. } => KillCause::StackOverflow,
        Failure::Crashed { cause: CrashCause::OutOfMemory, .. } => KillCause::Memory,
        Failure::Crashed { .. } => KillCause::Abort,
        // The domains are built on request, and may call mutated code.
        Failure::Refused(_) => KillCause::Panic,
        Failure::Broken(_) => return Err(failure.into()),
    }))
}

/// Reads the file in which a process records the points that it visits.
pub struct Tracer {
    file: NamedTempFile,
    trace: Trace,
}

/// What a process has done since it started.
#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    /// Calls of the function under test, not counting those that it makes itself. The last few are left out, unless
    /// the switch [counts every call](Switch::counts_every_call).
    pub calls: u64,
    /// What those took of a [`Switch::budget`].
    pub cost: u64,
    pub most_steps: u64,
    /// For each point that it reached, how many calls had ended by then.
    pub reached: BTreeMap<usize, u64>,
    /// Each call that visited the [watched](Switch::watched) point, from 0, and how often it did.
    pub visits: Vec<(u64, u64)>,
}

impl Tracer {
    pub fn read(&mut self) -> Result<&Trace> {
        let mut text = String::new();
        self.file.read_to_string(&mut text).context("cannot read the trace")?;
        self.trace.add(&text).context("the trace is damaged")?;
        Ok(&self.trace)
    }

    pub fn finish(mut self) -> Result<Trace> {
        self.read()?;
        Ok(self.trace)
    }
}

impl Trace {
    fn add(&mut self, text: &str) -> Option<()> {
        for line in text.lines() {
            let (kind, numbers) = line.split_at_checked(1)?;
            let (calls, value) = numbers.split_once(' ')?;
            let (calls, value): (u64, u64) = (calls.parse().ok()?, value.parse().ok()?);
            match kind {
                "r" => _ = self.reached.entry(value as usize).or_insert(calls),
                "w" => self.visits.push((calls, value)),
                "m" => self.most_steps = self.most_steps.max(value),
                "c" => (self.calls, self.cost) = (calls, value),
                _ => return None,
            }
        }
        Some(())
    }
}

#[test]
fn a_trace_tells_in_which_call_a_point_was_first_reached() {
    let mut trace = Trace::default();
    trace.add("r0 1\nm0 4\nc1 204\nr1 7\nw1 3\nm1 9\nc2 413\n").unwrap();
    let (reached, visits) = ([(1, 0), (7, 1)].into(), vec![(1, 3)]);
    assert_eq!(trace, Trace { calls: 2, cost: 413, most_steps: 9, reached, visits });
    assert_eq!(trace.add("r1 2\nx"), None);
}
