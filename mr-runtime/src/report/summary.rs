//! What is printed of a run in which no group failed.

use super::{Report, brief, plural};
use crate::base::skip::Skip;
use crate::exec::{Function, Test};
use crate::search::{
    DRAWS_PER_GROUP, Doubt, FEWEST_GROUPS, Findings, LONGEST, PATIENCE, Plan, Tally, Unchecked,
};
use crate::tape::constants::Constants;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

fn skip_counts(tally: &Tally) -> Vec<String> {
    tally.skips().iter().map(|(skip, count)| format!("{count}: {}", skip.cause())).collect()
}

/// The report of a run that showed nothing.
pub(crate) fn unchecked(test: &Test, why: &Unchecked, tally: &Tally, seed: u64) -> String {
    let groups = plural(tally.checked, "group");
    let (found, mend) = match why {
        Unchecked::TooFewGroups => (
            format!(
                "{groups} in {} (seed {seed}); it takes 1 in {DRAWS_PER_GROUP}",
                plural(tally.draws(), "draw")
            ),
            tally.skips().first().map_or("", |(skip, _)| skip.mend()),
        ),
        Unchecked::NothingChanged => {
            (format!("{groups} (seed {seed}), and no mutation changed any input"), Skip::Unchanged.mend())
        }
        Unchecked::OutOfTime => (
            format!(
                "{groups} in {} s (seed {seed}){}",
                LONGEST.as_secs(),
                if tally.checked > 0 { ", and no mutation changed any input" } else { "" }
            ),
            tally
                .skips()
                .first()
                .map_or("draw smaller inputs, or set `cases` to allow more time", |(skip, _)| skip.mend()),
        ),
        Unchecked::Doubted(doubt) => {
            let (found, mend) = doubted(doubt, tally);
            (format!("{groups} (seed {seed}), and {found}"), mend)
        }
        Unchecked::StepLost => (
            format!(
                "{groups} (seed {seed}), and in nearly all a term of the relation was too small to tell from rounding"
            ),
            "draw inputs with smaller outputs, take a larger step, or say what is allowed with `tol`",
        ),
        Unchecked::AllExcused => (
            format!("{groups} (seed {seed}), and rounding had to excuse a wide gap in every one"),
            "draw inputs on which the outputs keep their digits, or say what is allowed with `tol`",
        ),
    };
    let mut report = Report::new(test, "metamorphic test checked too little");
    report.row("checked", &found);
    if tally.skipped() == 0 {
        report.row("skipped", "0");
    }
    for count in skip_counts(tally) {
        report.row("skipped", &count);
    }
    report.row("try this", mend);
    report.0
}

/// What was found, and the mend.
fn doubted(doubt: &Doubt, tally: &Tally) -> (String, &'static str) {
    match doubt {
        Doubt::BlankOutputs(sample) => (
            format!("every output was infinite or absent, such as {}", brief(sample)),
            "the function may be at fault; if not, draw inputs that have an answer with `source(..)`, or name the \
             value in `rel`, as `eq(f64::INFINITY)` and `f2.is_none()` do",
        ),
        Doubt::OneOutput(only) => (
            format!("every call returned {}", brief(only)),
            "the function may be at fault; if not, draw inputs that give other outputs with `source(..)`, or name \
             the one output in `rel`",
        ),
        Doubt::Pinned { part, sample } => {
            let sample = sample.as_ref().map(|sample| format!(": {}", brief(sample))).unwrap_or_default();
            let loss = tally.skips().into_iter().map(|(skip, _)| skip).find(|skip| skip.loses_follow_up());
            (format!("`{part}` had the same value in all of them{sample}"), loss.map_or("", Skip::mend))
        }
    }
}

/// The note on a passing test that the clock stopped, if its user would not expect that.
pub(crate) fn cut_short(
    test: &Test,
    findings: &Findings,
    plan: &Plan,
    has_fixed_seed: bool,
) -> Option<String> {
    let checked = findings.tally.checked;
    let advice = match has_fixed_seed {
        _ if !findings.out_of_time || checked >= plan.groups => return None,
        true => "set `cases` so that a fixed seed checks the same groups on every machine",
        false if checked < FEWEST_GROUPS => "draw smaller inputs, or set `cases` to allow more time",
        false => return None,
    };
    let (path, limit, groups) = (test.path(), LONGEST.as_secs(), plan.groups);
    Some(format!(
        "note: {path} stopped at its limit of {limit} s, after {checked} of {groups} groups; {advice}"
    ))
}

/// The note on a passing test of which a long group did not end.
pub(crate) fn left_behind(test: &Test, findings: &Findings) -> Option<String> {
    let (path, length, limit) = (test.path(), findings.long.left_behind?, PATIENCE.as_secs());
    Some(format!(
        "note: {path} left a group with {length} items running after {limit} s, and tried no longer input; if the \
         function is meant to be that slow, bound the length, as in `source(xs = vec(D, 0..=16))`"
    ))
}

/// The note on a passing test whose function has constants that the draws did not aim at. One test of each prints it.
pub(crate) fn too_many_constants(test: &Test, constants: &Constants) -> Option<String> {
    static PRINTED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let Function { name, file, .. } = test.function;
    let note = constants.is_cut_short.then(|| {
        format!(
            "note: `{name}` in {file} has more constants than draws aim at; name those that matter in an \
             `example(..)`, or run `cargo mr fuzz`"
        )
    });
    let mut printed = PRINTED.lock().unwrap_or_else(PoisonError::into_inner);
    note.filter(|note| !printed.contains(note)).inspect(|note| printed.push(note.clone()))
}

fn skipped(tally: &Tally) -> String {
    let causes =
        if tally.skipped() > 0 { format!(" ({})", skip_counts(tally).join(", ")) } else { String::new() };
    format!("{} skipped{causes}", tally.skipped())
}

/// The line that a passing test prints.
pub(crate) fn summary(test: &Test, Findings { tally, long, ranges, .. }: &Findings, seed: u64) -> String {
    let (groups, excused) = (plural(tally.checked, "group"), tally.excused + long.tally.excused);
    let mut line = format!("{}: {groups} checked, {}", test.path(), skipped(tally));
    _ = write!(line, ", {excused} excused as rounding (seed {seed})");
    if long.tally.draws() > 0 {
        let groups = plural(long.tally.checked, "long group");
        let items =
            if long.longest > 0 { format!(" of up to {} items", long.longest) } else { String::new() };
        _ = write!(line, "; {groups}{items}, {}", skipped(&long.tally));
    }
    if let Some(ranges) = ranges.as_ref().map(ToString::to_string).filter(|ranges| !ranges.is_empty()) {
        _ = write!(line, "; {ranges}");
    }
    line
}
