//! Finds out whether a failing group gives other outputs each time it is run. If it does, the fault is probably not in
//! the difference between its calls.

use crate::exec::{CallLog, Case, Executor, Log, Mode, Outcome, Start};
use crate::value::Value;
use std::time::{Duration, Instant};

const RUNS: usize = 20;
/// A slow group is run fewer times.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The evidence that a function depends on more than its inputs.
pub(crate) enum Variation {
    /// The same call gave both of these.
    Outputs(String, String),
    /// The group that failed held in another run.
    Verdict,
    /// The group failed once, and then held this many times.
    Vanished(usize),
}

/// Runs a group again that has failed with this log.
pub(super) fn find(executor: &mut Executor, case: &Case, failed: &Log) -> Option<Variation> {
    let (start, started) = (Start::Replay(case.clone()), Instant::now());
    for _ in (0..RUNS).take_while(|_| started.elapsed() < TIME_LIMIT) {
        let again = executor.run(&start, Mode::logged());
        let outputs =
            failed.calls.iter().zip(&again.log.calls).find_map(|(one, other)| differing(one, other));
        if outputs.is_some() || matches!(again.outcome, Outcome::Held) {
            return outputs.or(Some(Variation::Verdict));
        }
    }
    None
}

fn differing(one: &CallLog, other: &CallLog) -> Option<Variation> {
    let same = |one: &String, other: &String| one == other || alike(&Value::parse(one), &Value::parse(other));
    if !one.arguments.iter().zip(&other.arguments).all(|(one, other)| same(one, other)) {
        return None;
    }
    let states = one.states.iter().zip(&other.states).map(|((_, one), (_, other))| (one, other));
    let mut results = one.output.iter().zip(&other.output).chain(states);
    results
        .find(|(one, other)| !same(one, other))
        .map(|(one, other)| Variation::Outputs(one.clone(), other.clone()))
}

/// Equal values can print differently: in the order of a set or a map, in an address, and in a float's last digits.
fn alike(one: &Value, other: &Value) -> bool {
    fn in_order<T>(one: &[T], other: &[T], alike: impl Fn(&T, &T) -> bool) -> bool {
        one.len() == other.len() && one.iter().zip(other).all(|(one, other)| alike(one, other))
    }
    fn in_any_order<T>(one: &[T], other: &[T], alike: impl Fn(&T, &T) -> bool) -> bool {
        one.len() == other.len() && one.iter().all(|one| other.iter().any(|other| alike(one, other)))
    }
    match (one, other) {
        (Value::Float(one), Value::Float(other)) => {
            one.total_cmp(other).is_eq() || (one - other).abs() <= 1e-4 * one.abs().min(other.abs()).max(1e-5)
        }
        (Value::List(one), Value::List(other)) | (Value::Tuple(one), Value::Tuple(other)) => {
            in_order(one, other, alike)
        }
        (Value::Variant(name, one), Value::Variant(other_name, other)) => {
            name == other_name && in_order(one, other, alike)
        }
        (Value::Struct { name, fields: one, .. }, Value::Struct { name: other_name, fields: other, .. }) => {
            name == other_name && in_order(one, other, |one, other| alike(&one.1, &other.1))
        }
        (Value::Set(one), Value::Set(other)) => in_any_order(one, other, alike),
        (Value::Map(one), Value::Map(other)) => {
            in_any_order(one, other, |one, other| alike(&one.0, &other.0) && alike(&one.1, &other.1))
        }
        // Text in a form of its own may hold any of those.
        (Value::Other(_), Value::Other(_)) => true,
        _ => one == other,
    }
}
