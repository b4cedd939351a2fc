//! The command's end of the run-time switch in `switch.rs.in`: choosing a mutant, and reading what a run reached.
//!
//! A *point* is a numbered place at which instrumented code calls the switch: a function's entry, a statement or a
//! site. Work is counted in *steps*, which are visits to points, so that limits mean the same on any machine.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::model::KillCause;
use crate::driver::{CrashCause, Failure, Launch};
use crate::workspace::Test;

/// The message of the panic that ends a call which is over its limit.
pub const OUT_OF_STEPS: &str = "cargo mr: out of steps";
/// What a process prints before it exits because all its calls together are over the budget.
const OUT_OF_BUDGET: &str = "cargo mr: out of budget";
/// About what drawing and judging cost for each call, in steps.
const CALL_COST: u64 = 200;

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
    /// Steps for one call.
    pub step_limit: u64,
    /// Steps for all calls, each with its [`CALL_COST`].
    pub budget: u64,
    pub timeout: Duration,
    pub memory_limit: u64,
}

impl Switch {
    pub fn launch(&self) -> Launch {
        let Self { function, arm: Arm { point, number }, step_limit, budget, .. } = self;
        let env = vec![("MR_SCORE".to_owned(), format!("{step_limit} {budget} {function} {point} {number}"))];
        Launch { timeout: self.timeout, env, memory_limit: Some(self.memory_limit) }
    }

    /// The trace is kept beside the copy, where the next run clears what an interrupted one leaves.
    pub fn traced(&self, test: &Test) -> Result<(Launch, Tracer)> {
        let file = NamedTempFile::new_in(test.program.shared_folder())
            .context("cannot make a file for the trace")?;
        let mut launch = self.launch();
        launch.env.push(("MR_SCORE_TRACE".to_owned(), file.path().to_string_lossy().into_owned()));
        Ok((launch, Tracer(file)))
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
pub struct Tracer(NamedTempFile);

/// What the original did.
#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    /// Calls of the function under test, not counting those that it makes itself.
    pub calls: u64,
    pub steps: u64,
    pub most_steps: u64,
    /// For each point that the process had not reached before, how many calls had ended by then. The point of
    /// the switch's [`Arm`] has an entry for every call that reaches it.
    pub reached: BTreeMap<usize, Vec<u64>>,
}

impl Tracer {
    /// What was done since the last time.
    pub fn take(&mut self) -> Result<Trace> {
        let mut text = String::new();
        self.0.read_to_string(&mut text).context("cannot read the trace")?;
        Trace::parse(&text).context("the trace is damaged")
    }
}

impl Trace {
    fn parse(text: &str) -> Option<Self> {
        let mut trace = Self::default();
        for line in text.lines() {
            match line.split_at_checked(1)? {
                ("r", point) => trace.reached.entry(point.parse().ok()?).or_default().push(trace.calls),
                ("c", steps) => {
                    let steps = steps.parse().ok()?;
                    trace.calls += 1;
                    trace.steps += steps;
                    trace.most_steps = trace.most_steps.max(steps);
                }
                _ => return None,
            }
        }
        Some(trace)
    }

    /// What it took of a [`Switch::budget`].
    pub fn cost(&self) -> u64 {
        self.steps + self.calls * CALL_COST
    }
}

#[test]
fn a_trace_tells_in_which_call_a_point_was_first_reached() {
    let trace = Trace::parse("r1\nc4\nc9\nr7\nr1\nc2\n").unwrap();
    assert_eq!(
        trace,
        Trace { calls: 3, steps: 15, most_steps: 9, reached: [(1, vec![0, 2]), (7, vec![2])].into() }
    );
    assert_eq!(Trace::parse("r1\nx"), None);
}
