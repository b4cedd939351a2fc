//! Trying to break a relation beyond the usual draws: with tiny inputs, long strings and lists, and large numbers.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mr_runtime::value::{Path, Precision, ShapeKind, Value};
use mr_runtime::wire::{Calls, Choice, Group, Request, Resize, Scope, Style, Tape, Verdict};

use crate::driver::{Batch, Launch, Session};
use crate::inputs::Part;
use crate::workspace::Test;

/// A rule on several fields may differ only where most of them are equal.
const TINY_DRAWS: usize = 4000;
const WIDE_DRAWS: usize = 800;
const LONG_DRAWS: usize = 100;
/// Half of the long inputs have about one of these lengths.
const LENGTHS: [f64; 3] = [64.0, 256.0, 600.0];
/// Beyond these sizes a float has too few digits left for a step of 1, and a function may rightly give up.
const FLOAT_SIZES: std::ops::RangeInclusive<f64> = 1e-6..=1e7;

/// A function may take far longer on large inputs. So they run from small to large, a few at a time, for this long.
const TIME: Duration = Duration::from_millis(600);
const BATCH: usize = 8;
const TIMEOUT: Duration = Duration::from_secs(2);
const MEMORY: u64 = 1 << 30;

/// No bound is put lower than the end of the default window.
const LEAST_BOUND: f64 = 1000.0;

/// How a relation fails beyond the usual draws.
pub struct Breach {
    /// The smallest violation, with its text.
    pub group: Group,
    /// A `when` that keeps well clear of every violation, if bounds on single numbers can.
    pub bounds: Option<String>,
}

/// A number with no `domain`, which a `when` can name.
struct OpenNumber {
    path: Path,
    is_signed: bool,
}

/// Only a violation counts. A panic, a hang or an overflow out there says that the function has limits, and not
/// that the relation is false.
pub fn breach(test: &Test, seed: u64) -> Option<Breach> {
    let mut session =
        Session::new(test, Launch { memory_limit: Some(MEMORY), ..Launch::with_timeout(TIMEOUT) });
    let inputs = session.shapes(Style::Mixed, Scope::Source).ok()?;
    let parts =
        inputs.iter().flat_map(|it| Part { path: it.name.to_string(), shape: &it.shape }.with_inner());
    let (mut has_number, mut has_length) = (false, false);
    for part in parts {
        match &part.shape.kind {
            ShapeKind::Number(_, window) => has_number |= !window.bounded,
            ShapeKind::Collection { lengths, .. } => has_length |= !lengths.bounded,
            _ => {}
        }
    }
    let mut numbers = Vec::new();
    for (path, shape) in inputs.iter().flat_map(|it| it.shape.leaves(Path::root(it.name.clone()))) {
        if let ShapeKind::Number(precision, window) = &shape.kind
            && !window.bounded
        {
            numbers
                .push(OpenNumber { path, is_signed: window.low < 0.0 || *precision != Precision::Integer });
        }
    }
    let mut search = |resize, count, nameable: &[OpenNumber]| {
        let violations = violations(&mut session, seed, resize, count);
        let request = Request { text: true, paths: true, ..Request::default() };
        let groups = session.run(&violations, &request).ok()?;
        Some(Breach { bounds: bounds(&groups, nameable), group: groups.into_iter().next()? })
    };
    search(Resize::Tiny, TINY_DRAWS, &[])
        .or_else(|| has_length.then(|| search(Resize::Long, LONG_DRAWS, &[]))?)
        .or_else(|| has_number.then(|| search(Resize::Large, WIDE_DRAWS, &numbers))?)
}

/// The violating inputs among `count` resized ones, smallest first.
fn violations(session: &mut Session, seed: u64, resize: Resize, count: usize) -> Vec<Tape> {
    let constants = if resize == Resize::Long { LENGTHS.to_vec() } else { Vec::new() };
    let request = Request { resize, constants, calls: Calls::None, ..Request::default() };
    let drawn = session.draw(seed, count, &request).unwrap_or_default();
    let mut tapes: Vec<Tape> =
        drawn.into_iter().filter(|it| it.verdict != Verdict::Skipped).map(|it| it.tape).collect();
    if resize != Resize::Large {
        tapes.sort_by_key(|tape| tape.0.len());
    } else {
        let is_extreme = |choice: &Choice| matches!(*choice, Choice::Float(it) if it != 0.0 && !FLOAT_SIZES.contains(&it.abs()));
        tapes.retain(|tape| !tape.0.iter().any(is_extreme));
        let size = |tape: &Tape| tape.0.iter().map(|choice| choice.float().abs()).fold(0.0, f64::max);
        tapes.sort_by(|a, b| size(a).total_cmp(&size(b)));
    }

    let (start, mut found) = (Instant::now(), Vec::new());
    let request = Request { outputs_only: true, ..Request::default() };
    for batch in tapes.chunks(if resize == Resize::Tiny { count } else { BATCH }) {
        let mut groups = Vec::new();
        let outcome = session.stream(Batch::Tapes(batch), &request, |group| groups.push(group));
        let violating = batch.iter().zip(&groups).filter(|(_, group)| is_violation(group));
        found.extend(violating.map(|(tape, _)| tape.clone()));
        if outcome.is_err() || start.elapsed() > TIME {
            break;
        }
    }
    found
}

fn is_violation(group: &Group) -> bool {
    let mut outputs = group.calls.iter().filter_map(|call| call.output.as_deref());
    group.verdict == Verdict::Violated && outputs.all(|output| Value::parse(output).is_finite())
}

/// Bounds the largest number of each violation, by a power of ten that is a tenth of the least of them or lower.
fn bounds(violations: &[Group], numbers: &[OpenNumber]) -> Option<String> {
    let (mut culprits, mut least) = (BTreeSet::new(), f64::INFINITY);
    for group in violations {
        let sizes = group.paths.iter().zip(&group.tape.0).filter_map(|(path, choice)| {
            Some((numbers.iter().position(|number| number.path == *path)?, choice.float().abs()))
        });
        let (culprit, size) = sizes.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > LEAST_BOUND)?;
        culprits.insert(culprit);
        least = least.min(size);
    }
    let bound = 10f64.powf(least.log10().floor() - 1.0).max(LEAST_BOUND);
    let bound = crate::text::thousands(format!("{bound:.0}")).replace(',', "_");
    let condition = |OpenNumber { path, is_signed }: &OpenNumber| match is_signed {
        true => format!("{path} >= -{bound} && {path} <= {bound}"),
        false => format!("{path} <= {bound}"),
    };
    culprits
        .into_iter()
        .map(|culprit| condition(&numbers[culprit]))
        .reduce(|all, next| format!("{all} && {next}"))
}
