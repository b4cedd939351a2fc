//! Compares a mutant's outputs with the original's, to find an input that tells them apart.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::model::Cause;
use super::switch::{Arm, OUT_OF_STEPS, Switch, cause_of};
use crate::project::Test;
use crate::protocol::{Calls, Group, Request, Scope, Session, Tape, Verdict};
use crate::value::Value;

/// A mutant is likely equivalent only if it matches on this many inputs from the whole domain.
pub const ENOUGH: usize = 5_000;
/// Further inputs from each `source`, which may hold what a whole domain seldom gives, such as well-formed text.
const FROM_A_SOURCE: usize = 1_000;
/// Further inputs around the numbers of the mutated expression.
const AT_THRESHOLDS: usize = 1_000;
/// Drawing is given up after this many rounds, or when the original has hung or crashed this often.
const MOST_DRAWS: u64 = 200;
const MOST_FAILURES: usize = 20;
/// The original runs these many inputs twice, to see that it repeats itself.
const REPEATED: usize = 200;

/// How a call ended.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// `states` has the name and new value of each `&mut` parameter.
    Returned {
        output: String,
        states: Vec<(String, String)>,
    },
    Failed(Cause),
}

/// An input on which the two versions differ.
pub struct Witness {
    pub inputs: Vec<(String, String)>,
    pub original: End,
    pub mutant: End,
}

pub enum Comparison {
    Differs(Witness),
    LikelyEquivalent,
    /// No difference was seen, but on too few inputs, or on none that reach the mutant.
    Undecided,
}

struct Input {
    tape: Tape,
    values: Vec<(String, String)>,
    end: End,
}

/// Inputs that one test drew, with what the original made of them.
struct Sample<'a> {
    test: &'a Test,
    scope: Scope,
    /// Each is here once, however often it was drawn.
    inputs: Vec<Input>,
    drawn: usize,
    reached: BTreeSet<usize>,
}

/// What one function's mutants are compared with.
pub struct Reference<'a> {
    samples: Vec<Sample<'a>>,
    switch: Switch,
    seed: u64,
    /// Why no mutant can be set apart as equivalent.
    pub doubt: Option<String>,
}

impl<'a> Reference<'a> {
    /// Draws from each distinct domain and source of `tests`, around `numbers` too.
    pub fn new(tests: &[&'a Test], numbers: &[f64], switch: Switch, seed: u64) -> Result<Self> {
        let mut reference = Self { samples: Vec::new(), switch, seed, doubt: None };
        let (mut domains, mut sources) = (HashSet::new(), HashSet::new());
        for test in tests {
            if domains.insert((&test.domain, &test.valid)) {
                reference.samples.push(Sample::draw(test, Scope::Domain, numbers, ENOUGH, &switch, seed)?);
            }
            let is_narrowed = !test.source.is_empty() || !test.when.is_empty();
            if is_narrowed && sources.insert((&test.domain, &test.valid, &test.source, &test.when)) {
                reference.samples.push(Sample::draw(
                    test,
                    Scope::Source,
                    numbers,
                    FROM_A_SOURCE,
                    &switch,
                    seed,
                )?);
            }
        }
        let whole = reference.samples.iter().filter(|sample| sample.scope == Scope::Domain);
        let drawn: usize = whole.map(|sample| sample.drawn).sum();
        if drawn < ENOUGH {
            reference.doubt = Some(format!(
                "only {drawn} of the {ENOUGH} inputs needed could be drawn from its whole domain and run to an end"
            ));
        }
        for sample in &reference.samples {
            if sample.witness(&switch, REPEATED)?.is_some() {
                reference.doubt = Some("it gives different outputs for the same input".to_owned());
                reference.samples.clear();
                break;
            }
        }
        Ok(reference)
    }

    pub fn reaches(&self, point: usize) -> bool {
        self.samples.iter().any(|sample| sample.reached.contains(&point))
    }

    pub fn compare(&self, arm: Arm, thresholds: &[f64]) -> Result<Comparison> {
        // An input that the original only just finished must not look like a hang.
        let mutant = Switch { arm, step_limit: self.switch.step_limit.saturating_mul(4), ..self.switch };
        let mut reached = false;
        let mut examine = |sample: &Sample| {
            let reaches = sample.reached.contains(&arm.point);
            reached |= reaches;
            if reaches { sample.witness(&mutant, usize::MAX) } else { Ok(None) }
        };
        for sample in &self.samples {
            if let Some(witness) = examine(sample)? {
                return Ok(Comparison::Differs(witness));
            }
        }
        let whole = self.samples.iter().filter(|sample| sample.scope == Scope::Domain);
        for sample in whole.filter(|_| !thresholds.is_empty()) {
            let near =
                Sample::draw(sample.test, sample.scope, thresholds, AT_THRESHOLDS, &self.switch, !self.seed)?;
            if let Some(witness) = examine(&near)? {
                return Ok(Comparison::Differs(witness));
            }
        }
        Ok(if reached && self.doubt.is_none() { Comparison::LikelyEquivalent } else { Comparison::Undecided })
    }
}

impl<'a> Sample<'a> {
    fn draw(
        test: &'a Test,
        scope: Scope,
        numbers: &[f64],
        wanted: usize,
        switch: &Switch,
        seed: u64,
    ) -> Result<Self> {
        let (launch, mut tracer) = switch.traced(test)?;
        let mut session = Session::new(test, launch);
        let request =
            Request { calls: Calls::None, scope, constants: numbers.to_vec(), ..Request::default() };
        let mut sample = Self { test, scope, inputs: Vec::new(), drawn: 0, reached: BTreeSet::new() };
        let (mut usable, mut seen, mut failures) = (HashSet::new(), HashSet::new(), 0);
        for round in 0..MOST_DRAWS {
            if sample.drawn >= wanted || failures >= MOST_FAILURES {
                break;
            }
            // Small at first, in case the original hangs on most of them.
            let count = 32 << round.min(5);
            let Ok(groups) = session.draw(seed.wrapping_add(round << 32), count, &request) else { break };
            let tapes: Vec<Tape> = groups
                .into_iter()
                .filter(|group| group.verdict != Verdict::Skipped)
                .map(|group| group.tape)
                .collect();
            let fresh: Vec<Tape> = tapes.iter().filter(|&tape| seen.insert(tape.clone())).cloned().collect();
            for (tape, ran) in fresh.iter().zip(run(&mut session, &fresh)?) {
                match ran {
                    Some((values, end @ (End::Returned { .. } | End::Failed(Cause::Panic)))) => {
                        usable.insert(tape.clone());
                        sample.inputs.push(Input { tape: tape.clone(), values, end });
                    }
                    Some(_) => failures += 1,
                    None => {}
                }
            }
            sample.drawn += tapes.iter().filter(|&tape| usable.contains(tape)).count();
        }
        sample.reached = tracer.take()?.reached.into_keys().collect();
        Ok(sample)
    }

    /// Runs up to `most` inputs under `switch`, until some differ, and gives the plainest of those.
    fn witness(&self, switch: &Switch, most: usize) -> Result<Option<Witness>> {
        let mut session = Session::new(self.test, switch.launch());
        let (mut rest, mut size) = (&self.inputs[..most.min(self.inputs.len())], 100);
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(size.min(rest.len()));
            size = (size * 2).min(1_000);
            let tapes: Vec<Tape> = batch.iter().map(|input| input.tape.clone()).collect();
            let ends =
                batch.iter().zip(run(&mut session, &tapes)?).filter_map(|(input, ran)| Some((input, ran?.1)));
            let plainest = ends.filter(|(input, end)| !input.end.matches(end)).min_by_key(|(input, _)| {
                let length: usize = input.values.iter().map(|(_, value)| value.len()).sum();
                (matches!(input.end, End::Failed(_)), length)
            });
            if let Some((input, mutant)) = plainest {
                return Ok(Some(Witness {
                    inputs: input.values.clone(),
                    original: input.end.clone(),
                    mutant,
                }));
            }
        }
        Ok(None)
    }
}

/// An input's values and how its call ended, or `None` if no call was made.
type Ran = Option<(Vec<(String, String)>, End)>;

/// Makes the source call of each tape. If one takes the process down, it is the last that is given.
fn run(session: &mut Session, tapes: &[Tape]) -> Result<Vec<Ran>> {
    let request = Request { calls: Calls::Source, scope: Scope::Domain, text: true, ..Request::default() };
    if let Ok(groups) = session.run(tapes, &request) {
        return Ok(groups.into_iter().map(ran).collect());
    }
    let mut ends = Vec::new();
    if let Err(failure) =
        session.run_each(tapes, &Request { flush: true, ..request }, |group| ends.push(ran(group)))
    {
        ends.push(cause_of(failure)?.map(|cause| (Vec::new(), End::Failed(cause))));
    }
    Ok(ends)
}

fn ran(group: Group) -> Ran {
    let call = group.calls.into_iter().next()?;
    let end = match call.output {
        Some(output) => End::Returned { output, states: call.states },
        None if group.message.contains(OUT_OF_STEPS) => End::Failed(Cause::Hang),
        None => End::Failed(Cause::Panic),
    };
    Some((group.inputs, end))
}

impl End {
    fn matches(&self, other: &End) -> bool {
        self == other || self.values().is_some_and(|values| Some(values) == other.values())
    }

    fn values(&self) -> Option<Vec<Value>> {
        let End::Returned { output, states } = self else { return None };
        let texts = states.iter().map(|(_, state)| state).chain([output]);
        Some(texts.map(|text| in_order(Value::parse(text))).collect())
    }

    /// The output, or what happened instead.
    pub fn text(&self) -> String {
        match self {
            End::Returned { output, states } => states
                .iter()
                .fold(output.clone(), |text, (name, state)| format!("{text} with {name} = {state}")),
            End::Failed(cause) => format!("({cause})"),
        }
    }
}

/// Sorts sets and maps, whose order differs from one process to the next.
fn in_order(value: Value) -> Value {
    let each = |items: Vec<Value>| items.into_iter().map(in_order).collect::<Vec<_>>();
    match value {
        Value::List(items) => Value::List(each(items)),
        Value::Tuple(items) => Value::Tuple(each(items)),
        Value::Variant(name, items) => Value::Variant(name, each(items)),
        Value::Struct(name, fields) => {
            Value::Struct(name, fields.into_iter().map(|(field, value)| (field, in_order(value))).collect())
        }
        Value::Map(entries) => in_order(Value::Set(
            entries.into_iter().map(|(key, value)| Value::Tuple(vec![key, value])).collect(),
        )),
        Value::Set(items) => {
            let mut items = each(items);
            items.sort_by_cached_key(Value::to_string);
            Value::Set(items)
        }
        other => other,
    }
}

#[test]
fn only_the_order_of_sets_and_maps_and_the_sign_of_zero_are_overlooked() {
    let end = |output: &str| End::Returned { output: output.into(), states: Vec::new() };
    let matches = |a, b| end(a).matches(&end(b));
    assert!(matches("Ok({1: {2, 3}, 4: {5}})", "Ok({4: {5}, 1: {3, 2}})"));
    assert!(matches("NaN", "NaN") && matches("0.0", "-0.0"));
    assert!(!matches("[1, 2]", "[2, 1]") && !matches("{1: 2, 3: 4}", "{1: 4, 3: 2}"));
    assert!(!matches("0.3", "0.30000000000000004"));
}
