//! Inputs with the original's outputs, against which a mutant can be run.

use std::collections::{BTreeSet, HashSet};
use std::iter::{successors, zip};
use std::ops::Range;

use anyhow::Result;
use mr_runtime::value::Value;
use mr_runtime::wire::{Calls, Group, OUT_OF_STEPS, Request, Resize, Scope, Tape};

use crate::driver::{Batch, Failure, Session};
use crate::score::model::KillCause;
use crate::score::switch::{Switch, cause_of};
use crate::workspace::Test;

/// Drawing is given up after this many rounds, or when the original has hung or crashed this often.
const MOST_ROUNDS: u64 = 200;
const MOST_FAILURES: usize = 20;

/// How a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum CallResult {
    /// `states` has what the call left in its `&mut` parameters.
    Returned {
        output: String,
        states: Vec<String>,
    },
    Failed(KillCause),
}

/// An input on which the two versions differ.
pub struct DifferingInput {
    pub inputs: Vec<(String, String)>,
    pub original: CallResult,
    pub mutant: CallResult,
}

/// What to draw for a [`Sample`].
pub struct Draws<'n> {
    pub count: usize,
    pub resize: Resize,
    /// To draw around, besides the function's own constants.
    pub numbers: &'n [f64],
    pub seed: u64,
}

/// Inputs from one test's domain or source, with the original's result on each.
pub struct Sample<'a> {
    /// The test and scope that give the tapes their meaning.
    pub test: &'a Test,
    pub scope: Scope,
    /// Each is here once, however often it was drawn.
    pub tapes: Vec<Tape>,
    pub results: Vec<CallResult>,
    /// How many inputs ran to an end, and how many were to.
    pub drawn: usize,
    wanted: usize,
    /// How often the original hung or crashed.
    failures: usize,
    pub reached: BTreeSet<usize>,
}

impl<'a> Sample<'a> {
    pub fn new(test: &'a Test, scope: Scope) -> Self {
        let (tapes, results, reached) = Default::default();
        Self { test, scope, tapes, results, drawn: 0, wanted: 0, failures: 0, reached }
    }

    pub fn draw(mut self, draws: &Draws, original: &Switch) -> Result<Self> {
        let request = Request { resize: draws.resize, constants: draws.numbers.to_vec(), ..self.request() };
        let (launch, tracer) = original.traced(self.test)?;
        let (mut session, mut seen) = (Session::new(self.test, launch), HashSet::new());
        self.wanted = draws.count;
        for round in 0..MOST_ROUNDS {
            if self.drawn >= self.wanted || self.failures >= MOST_FAILURES {
                break;
            }
            // Small at first, in case the original hangs on most of them.
            let count = (32 << round.min(5)).min((self.wanted - self.drawn).max(self.wanted.min(128)));
            let batch = Batch::Drawn { seed: draws.seed.wrapping_add(round << 32), count };
            for (tape, result) in self.run_original(&mut session, batch, &request)? {
                self.add(seen.insert(tape.clone()).then_some(tape), result);
            }
        }
        self.reached = tracer.finish()?.reached.into_keys().collect();
        Ok(self)
    }

    /// Takes those of `tapes` that are valid inputs.
    pub fn given(mut self, mut tapes: Vec<Tape>, original: &Switch) -> Result<Self> {
        let (launch, tracer) = original.traced(self.test)?;
        let (mut session, mut seen) = (Session::new(self.test, launch), HashSet::new());
        tapes.retain(|tape| seen.insert(tape.clone()));
        for batch in batches(tapes.len(), 32).map(|range| &tapes[range]) {
            let results = self.run_original(&mut session, Batch::Tapes(batch), &self.request())?;
            zip(batch, results).for_each(|(tape, (_, result))| self.add(Some(tape.clone()), result));
            if self.failures >= MOST_FAILURES {
                break;
            }
        }
        self.reached = tracer.finish()?.reached.into_keys().collect();
        Ok(self)
    }

    /// Why it shows too little of its domain, if it does.
    pub fn shortfall(&self) -> Option<String> {
        let Self { drawn, wanted, .. } = self;
        if self.failures > 0 && (drawn < wanted || *wanted == 0) {
            return Some(
                "it hangs or crashes on some of its domain; bound its inputs with `domain`".to_owned(),
            );
        }
        (drawn < wanted)
            .then(|| format!("only {drawn} of the {wanted} inputs needed could be drawn from its domain"))
    }

    /// The inputs on which the original reaches `point`.
    pub fn reaching(&self, point: usize, original: &Switch) -> Result<Vec<Tape>> {
        let visits = self.visits(&Switch { watched: point, ..*original })?;
        Ok(visits.into_iter().filter_map(|(call, _)| self.tapes.get(call as usize)).cloned().collect())
    }

    /// The inputs on which the switch's watched point is visited, and how often.
    pub fn visits(&self, switch: &Switch) -> Result<Vec<(u64, u64)>> {
        let (launch, tracer) = switch.traced(self.test)?;
        Session::new(self.test, launch).run(&self.tapes, &self.request())?;
        Ok(tracer.finish()?.visits)
    }

    /// Runs up to `most` inputs under `switch`, until some differ, and gives the plainest of those.
    pub fn difference(&self, switch: &Switch, most: usize) -> Result<Option<DifferingInput>> {
        let mut session = Session::new(self.test, switch.launch());
        for batch in batches(most.min(self.tapes.len()), 100) {
            let (groups, outcome) =
                session.collect(Batch::Tapes(&self.tapes[batch.clone()]), &self.request());
            let mut results: Vec<Option<CallResult>> = groups.into_iter().map(result_of).collect();
            if let Err(error) = outcome {
                results.push(cause_of(error.failure)?.map(CallResult::Failed));
            }
            let called = zip(batch, results).filter_map(|(at, result)| Some((at, result?)));
            let differing = called.filter(|(at, result)| !self.results[*at].matches(result));
            let plainest = differing.min_by_key(|&(at, _)| {
                let length: usize = self.tapes[at].0.iter().map(|choice| choice.to_string().len()).sum();
                (matches!(self.results[at], CallResult::Failed(_)), length)
            });
            if let Some((at, mutant)) = plainest {
                let inputs = self.inputs(at, switch)?;
                return Ok(Some(DifferingInput { inputs, original: self.results[at].clone(), mutant }));
            }
        }
        Ok(None)
    }

    /// The name and text of each argument. The original draws them, since a `source` may call mutated code.
    fn inputs(&self, at: usize, switch: &Switch) -> Result<Vec<(String, String)>> {
        let request = Request { calls: Calls::None, scope: self.scope, text: true, ..Request::default() };
        let original = Switch { arm: Default::default(), ..*switch };
        let groups = Session::new(self.test, original.launch()).run(&self.tapes[at..=at], &request)?;
        let inputs = groups.into_iter().flat_map(|group| group.inputs);
        // A fixture may be built from the `vars`.
        let is_needed = |name: &String| {
            !self.test.fixtures.is_empty() || self.test.vars.iter().all(|var| var.name != *name)
        };
        Ok(inputs.filter(|(name, _)| is_needed(name)).collect())
    }

    /// What the original makes of each of `tapes`, up to one that takes its process down.
    pub fn results_of(&self, session: &mut Session, tapes: &[Tape]) -> Vec<Option<CallResult>> {
        session.collect(Batch::Tapes(tapes), &self.request()).0.into_iter().map(result_of).collect()
    }

    fn request(&self) -> Request {
        Request { calls: Calls::Source, scope: self.scope, outputs_only: true, ..Request::default() }
    }

    /// The groups of a batch, up to one that takes the process down.
    fn run_original(
        &mut self,
        session: &mut Session,
        batch: Batch,
        request: &Request,
    ) -> Result<Vec<(Tape, Option<CallResult>)>> {
        let (groups, outcome) = session.collect(batch, request);
        match outcome.map_err(|error| error.failure) {
            Ok(()) => {}
            // Each of these takes long to find.
            Err(Failure::Hung(_)) => self.failures += MOST_FAILURES,
            Err(failure) => self.failures += usize::from(cause_of(failure)?.is_some()),
        }
        Ok(groups.into_iter().map(|mut group| (std::mem::take(&mut group.tape), result_of(group))).collect())
    }

    /// `tape` is `None` for an input that is known already.
    fn add(&mut self, tape: Option<Tape>, result: Option<CallResult>) {
        match result {
            Some(result @ (CallResult::Returned { .. } | CallResult::Failed(KillCause::Panic))) => {
                self.drawn += 1;
                if let Some(tape) = tape {
                    self.tapes.push(tape);
                    self.results.push(result);
                }
            }
            Some(_) => self.failures += 1,
            None => {}
        }
    }
}

/// Splits `0..count` into ranges that start at the size `first`, and grow.
fn batches(count: usize, first: usize) -> impl Iterator<Item = Range<usize>> {
    let next = |last: &Range<usize>| Some(last.end..last.end + (last.len() * 2).min(1_000));
    let ranges = successors(Some(0..first), next).take_while(move |range| range.start < count);
    ranges.map(move |range| range.start..range.end.min(count))
}

/// `None` if no call was made.
fn result_of(group: Group) -> Option<CallResult> {
    let call = group.calls.into_iter().next()?;
    Some(match call.output {
        Some(output) => {
            let read = || call.states.into_iter().map(|(_, state)| state).collect();
            CallResult::Returned { output, states: call.all_states.map_or_else(read, |all| vec![all]) }
        }
        None if group.message.contains(OUT_OF_STEPS) => CallResult::Failed(KillCause::Hang),
        None => CallResult::Failed(KillCause::Panic),
    })
}

impl CallResult {
    pub fn matches(&self, other: &CallResult) -> bool {
        self == other || self.fingerprints().is_some_and(|own| Some(own) == other.fingerprints())
    }

    fn fingerprints(&self) -> Option<Vec<u64>> {
        let CallResult::Returned { output, states } = self else { return None };
        let texts = states.iter().chain([output]);
        Some(texts.map(|text| Value::parse(text).fingerprint()).collect())
    }

    /// The output, or what happened instead.
    pub fn text(&self) -> String {
        match self {
            CallResult::Returned { output, states } => {
                [std::slice::from_ref(output), states].concat().join(", leaving ")
            }
            CallResult::Failed(cause) => format!("({cause})"),
        }
    }
}
