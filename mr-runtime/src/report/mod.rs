//! What a test prints.

use crate::base::comparator::Op;
use crate::base::lists::{characters, joined, mapped, pieces, replaced, spelt};
use crate::compare::trace::FailedComparison;
use crate::exec::describe::{Purpose, Test};
use crate::exec::group::{Call, CallLog, Log, Phase};
use crate::exec::judge::Outcome;
use crate::exec::panics::Panic;
use crate::exec::token::Token;
use crate::harness::environment::{DEFAULT_GROUPS, TIME_LIMIT_OF_FIXED_SEED};
use crate::search::{DRAWS_PER_GROUP, Failure, Tally, Unchecked};
use std::fmt::Write as _;
use std::io::Write as _;

/// A longer value is cut in the middle.
const WIDEST_VALUE: usize = 160;
const LONGEST_KEEP: usize = 4000;

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Search(&'a Tally, u64),
    Cache,
    Token,
    Unknown,
}

struct Report(String);

impl Report {
    fn new(test: &Test, headline: &str) -> Report {
        Report(format!(
            "{headline}: {}\n --> {}:{}:{}",
            test.title, test.function.file, test.line, test.column
        ))
    }

    fn row(&mut self, label: &str, text: &str) {
        _ = write!(self.0, "\n  {label:<11} {}", replaced(text, |c| c == '\n', "\n              "));
    }
}

fn brief(value: &str) -> String {
    let all = characters(value);
    let length = all.len();
    if length <= WIDEST_VALUE {
        return value.into();
    }
    let (head, tail) = (WIDEST_VALUE * 5 / 8, WIDEST_VALUE / 8);
    format!("{} … {} ({length} characters)", spelt(&all[..head]), spelt(&all[length - tail..]))
}

/// The two texts around the first character in which they differ.
fn around_first_difference(left: &str, right: &str) -> (String, String) {
    let (left, right, mut common) = (characters(left), characters(right), 0);
    while common < left.len() && left.get(common) == right.get(common) {
        common += 1;
    }
    let start = common.saturating_sub(24);
    let window = |text: &[char]| {
        let (end, lead) = (text.len().min(start + 64), if start > 0 { "…" } else { "" });
        format!("{lead}{}{}", spelt(&text[start..end]), if end < text.len() { "…" } else { "" })
    };
    (window(&left), window(&right))
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn panic_text(panic: &Panic) -> String {
    match &panic.location {
        Some(location) => format!("{} (at {location})", panic.message),
        None => panic.message.clone(),
    }
}

pub(crate) fn error(test: &Test, cause: &str) -> String {
    let mut report = Report::new(test, "metamorphic test cannot run");
    report.row("cause", cause);
    report.0
}

fn call_row(report: &mut Report, test: &Test, call: &CallLog) {
    let mut text = test.call(&mapped(&call.arguments, |argument| brief(argument)));
    if let Some(output) = &call.output {
        _ = write!(text, " = {}", brief(output));
    }
    for (name, state) in &call.states {
        _ = write!(text, "\nleaving {name} = {}", brief(state));
    }
    match call.role {
        Call::Source => report.row(if test.purpose == Purpose::Special { "call" } else { "source" }, &text),
        Call::FollowUp => report.row("follow-up", &text),
        Call::Written(written) => report.row("follow-up", &format!("{text}, from {written}")),
    }
}

fn input_rows(report: &mut Report, test: &Test, log: &Log) {
    const MOST_CALLS: usize = 12;
    let is_parameter = |name: &str| {
        test.function.parameters.iter().any(|(parameter, _)| {
            pieces(parameter, |c| !c.is_alphanumeric() && c != '_' && c != '#').contains(&name)
        })
    };
    let mut others = Vec::new();
    for input in &log.inputs {
        if log.calls.is_empty() || !is_parameter(input.name) {
            others.push(format!("{} = {}", input.name, brief(&input.text)));
        }
    }
    if !others.is_empty() {
        report.row(if log.calls.is_empty() { "inputs" } else { "vars" }, &joined(&others, ", "));
    }
    for (at, call) in log.calls.iter().enumerate() {
        if at + 1 < MOST_CALLS || at + 1 == log.calls.len() {
            call_row(report, test, call);
        } else if at + 1 == MOST_CALLS {
            report.row("", &format!("and {} more", log.calls.len() - MOST_CALLS));
        }
    }
}

fn comparison_rows(report: &mut Report, failed: &FailedComparison) {
    let FailedComparison { site, left, right, .. } = failed;
    let valued = |written: &str, value: &str| {
        if written == value { brief(value) } else { format!("{written} = {}", brief(value)) }
    };
    if site.left.is_empty() {
        let wanted =
            ["", "anything but ", "less than ", "at most ", "more than ", "at least "][site.op as usize];
        report.row("expected", &format!("{wanted}{}", valued(site.right, right)));
    } else {
        report.row("expected", &format!("{} {} {}", site.left, site.op.symbol(), site.right));
        report.row("left", &valued(site.left, left));
        report.row("right", &valued(site.right, right));
    }
    let difference = failed.difference.as_ref().filter(|_| site.op != Op::Ne);
    let path = difference.map_or("", |difference| &difference.path);
    let (left_part, right_part) = match difference.and_then(|difference| difference.parts.as_ref()) {
        Some((left, right)) => (left, right),
        None => (left, right),
    };
    let is_long = left_part.len().max(right_part.len()) > 64;
    if site.op == Op::Eq && (is_long || !path.is_empty()) {
        let (left, right) = if is_long {
            around_first_difference(left_part, right_part)
        } else {
            (left_part.clone(), right_part.clone())
        };
        let place = if path.is_empty() { String::new() } else { format!("at {path}: ") };
        let shown = if is_long {
            let [first, second] =
                if site.left.is_empty() { ["got   ", "wanted"] } else { ["left  ", "right "] };
            format!("{place}first here\n{first} {left}\n{second} {right}")
        } else {
            format!("{place}{left} against {right}")
        };
        report.row("differs", &shown);
    }
    if let Some(gap) = difference.and_then(|difference| difference.gap.as_ref()) {
        report.row("difference", gap);
    }
    for remark in &failed.remarks {
        report.row("note", remark);
    }
}

pub(crate) fn keep(log: &Log) -> Option<String> {
    let mut values = Vec::new();
    for input in &log.inputs {
        values.push(format!("{} = {}", input.name, input.code.as_ref()?));
    }
    let keep = format!("example({})", joined(&values, ", "));
    (!values.is_empty() && keep.len() <= LONGEST_KEEP).then_some(keep)
}

fn replay_command(test: &Test, token: &Token) -> String {
    let package = test.function.package.map(|package| format!(" -p {package}")).unwrap_or_default();
    // `cargo test` runs an example's tests only on request.
    let program = std::env::current_exe().unwrap_or_default();
    let is_example = program.parent().is_some_and(|folder| folder.ends_with("examples"));
    format!(
        "MR_REPLAY={token} cargo test{package}{} {}",
        if is_example { " --examples" } else { "" },
        test.path()
    )
}

pub(crate) fn failure(test: &Test, failure: &Failure, origin: Origin) -> String {
    let Failure { outcome, case, account, remarks } = failure;
    let headline = match outcome {
        Outcome::Panicked(Phase::Call, _) => "the function panicked in a metamorphic test",
        Outcome::Panicked(Phase::Drawing, _) => "a domain, `example` or `Draw` panicked, not the function",
        Outcome::Panicked(Phase::Precondition, _) => "`when` or `valid` panicked, not the function",
        Outcome::Panicked(Phase::Mutation, _) => "`dmo` panicked, not the function",
        Outcome::Panicked(Phase::Relation, _) => "`rel` panicked, not the function",
        Outcome::TimedOut(_) => "the function ran out of time in a metamorphic test",
        _ if test.purpose == Purpose::Special => "special value violated",
        _ => "metamorphic relation violated",
    };
    let mut report = Report::new(test, headline);
    input_rows(&mut report, test, &account.log);
    match outcome {
        Outcome::Panicked(_, panic) => report.row("panic", &panic_text(panic)),
        Outcome::TimedOut(limit) => report.row("timeout", &format!("the group took more than {limit} ms")),
        _ => {
            for failed in &account.comparisons[..account.comparisons.len().min(4)] {
                comparison_rows(&mut report, failed);
            }
        }
    }
    for remark in remarks {
        report.row("note", remark);
    }
    match origin {
        _ if case.example > 0 => report.row("found with", &brief(test.examples[case.example - 1])),
        Origin::Search(tally, seed) => {
            let skipped: u64 = tally.skipped.iter().sum();
            report.row(
                "found after",
                &format!("{}, {skipped} skipped (seed {seed})", plural(tally.checked + 1, "group")),
            );
        }
        Origin::Cache => report.row("found with", "the group that failed last time"),
        Origin::Token => report.row("found with", "MR_REPLAY"),
        Origin::Unknown => {}
    }
    report.row("replay", &replay_command(test, &Token::new(test, case.clone())));
    if let Some(keep) = keep(&account.log).filter(|_| test.purpose == Purpose::Relation) {
        report.row("keep", &keep);
    }
    report.0
}

pub(crate) fn unchecked(test: &Test, why: Unchecked, tally: &Tally, seed: u64) -> String {
    let mut report = Report::new(test, "metamorphic test checked too little");
    let (groups, skips) = (plural(tally.checked, "group"), tally.skips());
    let (found, mend) = match why {
        Unchecked::TooFewGroups => (
            format!(
                "{groups} in {} (seed {seed}); it takes 1 in {DRAWS_PER_GROUP}",
                plural(tally.draws(), "draw")
            ),
            skips.first().map_or("", |(skip, _)| skip.mend()),
        ),
        Unchecked::NothingChanged => (
            format!("{groups} (seed {seed}), and no mutation changed any input"),
            "choose a mutation that changes the input, or a `source(..)` on which this one does",
        ),
        Unchecked::AllExcused => (
            format!("{groups} (seed {seed}), and rounding had to excuse a wide gap in every one"),
            "draw inputs on which the outputs keep their digits, or say what is allowed with `tol`",
        ),
    };
    report.row("checked", &found);
    if skips.is_empty() {
        report.row("skipped", "0");
    }
    for (skip, count) in &skips {
        report.row("skipped", &format!("{count}: {}", skip.cause()));
    }
    report.row("try this", mend);
    report.0
}

pub(crate) fn summary(test: &Test, tally: &Tally, seed: u64, ranges: &str) -> String {
    let causes = mapped(&tally.skips(), |(skip, count)| format!("{count}: {}", skip.cause()));
    let causes = if causes.is_empty() { String::new() } else { format!(" ({})", joined(&causes, ", ")) };
    let (groups, skipped, excused) =
        (plural(tally.checked, "group"), tally.skipped.iter().sum::<u64>(), tally.excused());
    let ranges = if ranges.is_empty() { String::new() } else { format!("; {ranges}") };
    format!(
        "{}: {groups} checked, {skipped} skipped{causes}, {excused} excused as rounding (seed {seed}){ranges}",
        test.path()
    )
}

/// Goes past the harness's capture, since the test passes and the user should still know.
pub(crate) fn note_time_limit(test: &Test, tally: &Tally) {
    let note = format!(
        "note: {} stopped at its limit of {} s, after {} of {DEFAULT_GROUPS} groups; set `cases` so that a fixed seed checks the same groups on every machine\n",
        test.path(),
        TIME_LIMIT_OF_FIXED_SEED.as_secs(),
        tally.checked,
    );
    _ = std::io::stderr().write_all(note.as_bytes());
}
