//! Inputs with the original's outputs, against which a mutant can be run.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use mr_runtime::value::Value;
use mr_runtime::wire::{Calls, Group, Request, Scope, Tape, Verdict};

use super::model::KillCause;
use super::switch::{Arm, OUT_OF_STEPS, Switch, cause_of};
use crate::driver::{Batch, Session};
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

/// One input, and the original's result on it.
pub struct Input {
    pub tape: Tape,
    pub values: Vec<(String, String)>,
    result: CallResult,
}

/// An input's values and how its call ended, or `None` if no call was made.
type Observed = Option<(Vec<(String, String)>, CallResult)>;

/// Inputs from one test's domain or source, with the original's result on each.
pub struct Sample<'a> {
    /// The test and scope that give the tapes their meaning.
    pub test: &'a Test,
    pub scope: Scope,
    /// Each is here once, however often it was drawn.
    inputs: Vec<Input>,
    pub drawn: usize,
    pub reached: BTreeSet<usize>,
}

impl<'a> Sample<'a> {
    pub fn new(test: &'a Test, scope: Scope) -> Self {
        Self { test, scope, inputs: Vec::new(), drawn: 0, reached: BTreeSet::new() }
    }

    /// Draws about `wanted` inputs, around `numbers` too.
    pub fn draw(self, wanted: usize, numbers: &[f64], original: &Switch, seed: u64) -> Result<Self> {
        let request = Request {
            calls: Calls::None,
            scope: self.scope,
            constants: numbers.to_vec(),
            ..Request::default()
        };
        self.fill(wanted, original, |session, round, count| {
            let groups = session.draw(seed.wrapping_add(round << 32), count, &request).ok()?;
            Some(groups.into_iter().filter(|it| it.verdict != Verdict::Skipped).map(|it| it.tape).collect())
        })
    }

    /// Takes those of `tapes` that are valid inputs.
    pub fn given(self, tapes: Vec<Tape>, original: &Switch) -> Result<Self> {
        let mut tapes = tapes.into_iter();
        self.fill(usize::MAX, original, |_, _, count| {
            Some(tapes.by_ref().take(count).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
        })
    }

    /// `next` is given the round and a count, and makes up to that many tapes.
    fn fill(
        mut self,
        wanted: usize,
        original: &Switch,
        mut next: impl FnMut(&mut Session, u64, usize) -> Option<Vec<Tape>>,
    ) -> Result<Self> {
        let (launch, mut tracer) = original.traced(self.test)?;
        let mut session = Session::new(self.test, launch);
        let (mut usable, mut seen, mut failures) = (HashSet::new(), HashSet::new(), 0);
        for round in 0..MOST_ROUNDS {
            if self.drawn >= wanted || failures >= MOST_FAILURES {
                break;
            }
            // Small at first, in case the original hangs on most of them.
            let Some(tapes) = next(&mut session, round, 32 << round.min(5)) else { break };
            let fresh: Vec<Tape> = tapes.iter().filter(|&tape| seen.insert(tape.clone())).cloned().collect();
            for (tape, observed) in fresh.iter().zip(self.run(&mut session, &fresh)?) {
                match observed {
                    Some((
                        values,
                        result @ (CallResult::Returned { .. } | CallResult::Failed(KillCause::Panic)),
                    )) => {
                        usable.insert(tape.clone());
                        self.inputs.push(Input { tape: tape.clone(), values, result });
                    }
                    Some(_) => failures += 1,
                    None => {}
                }
            }
            self.drawn += tapes.iter().filter(|&tape| usable.contains(tape)).count();
        }
        self.reached = tracer.take()?.reached.into_keys().collect();
        Ok(self)
    }

    /// The inputs on which the original reaches `point`.
    pub fn reaching(&self, point: usize, original: &Switch) -> Result<Vec<&Input>> {
        let (launch, mut tracer) = Switch { arm: Arm { point, number: 0 }, ..*original }.traced(self.test)?;
        let tapes: Vec<Tape> = self.inputs.iter().map(|input| input.tape.clone()).collect();
        Session::new(self.test, launch).run(&tapes, &Request { text: false, ..self.request() })?;
        let calls = tracer.take()?.reached.remove(&point).unwrap_or_default();
        Ok(calls.into_iter().filter_map(|call| self.inputs.get(call as usize)).collect())
    }

    /// Runs up to `most` inputs under `switch`, until some differ, and gives the plainest of those.
    pub fn difference(&self, switch: &Switch, most: usize) -> Result<Option<DifferingInput>> {
        let mut session = Session::new(self.test, switch.launch());
        let (mut rest, mut size) = (&self.inputs[..most.min(self.inputs.len())], 100);
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(size.min(rest.len()));
            size = (size * 2).min(1_000);
            let tapes: Vec<Tape> = batch.iter().map(|input| input.tape.clone()).collect();
            let results = batch
                .iter()
                .zip(self.run(&mut session, &tapes)?)
                .filter_map(|(input, observed)| Some((input, observed?.1)));
            let plainest =
                results.filter(|(input, result)| !input.result.matches(result)).min_by_key(|(input, _)| {
                    let length: usize = input.values.iter().map(|(_, value)| value.len()).sum();
                    (matches!(input.result, CallResult::Failed(_)), length)
                });
            if let Some((input, mutant)) = plainest {
                let is_parameter =
                    |(name, _): &&(String, String)| self.test.vars.iter().all(|var| var.name != *name);
                return Ok(Some(DifferingInput {
                    inputs: input.values.iter().filter(is_parameter).cloned().collect(),
                    original: input.result.clone(),
                    mutant,
                }));
            }
        }
        Ok(None)
    }

    fn request(&self) -> Request {
        Request { calls: Calls::Source, scope: self.scope, text: true, ..Request::default() }
    }

    /// Makes the source call of each tape. If one takes the process down, it is the last that is given.
    fn run(&self, session: &mut Session, tapes: &[Tape]) -> Result<Vec<Observed>> {
        let (groups, outcome) = session.collect(Batch::Tapes(tapes), &self.request());
        let mut results: Vec<Observed> = groups.into_iter().map(observed).collect();
        if let Err(error) = outcome {
            results.push(cause_of(error.failure)?.map(|cause| (Vec::new(), CallResult::Failed(cause))));
        }
        Ok(results)
    }
}

fn observed(group: Group) -> Observed {
    let call = group.calls.into_iter().next()?;
    let result = match call.output {
        Some(output) => {
            let read = || call.states.into_iter().map(|(_, state)| state).collect();
            CallResult::Returned { output, states: call.all_states.map_or_else(read, |all| vec![all]) }
        }
        None if group.message.contains(OUT_OF_STEPS) => CallResult::Failed(KillCause::Hang),
        None => CallResult::Failed(KillCause::Panic),
    };
    Some((group.inputs, result))
}

impl CallResult {
    fn matches(&self, other: &CallResult) -> bool {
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
