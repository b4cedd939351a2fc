//! The report of a group that failed.

use super::{Invocation, Report, brief, comparison, panic, plural, replay};
use crate::exec::{Call, CallLog, Log, Outcome, Phase, Purpose, Test};
use crate::search::{Failure, Origin, Variation};
use std::fmt::Write;

const MOST_CALLS: usize = 12;
const MOST_COMPARISONS: usize = 4;
const LONGEST_KEEP: usize = 4000;

pub(crate) fn failure(test: &Test, failure: &Failure, invocation: Option<&Invocation>) -> String {
    let Failure { outcome, case, log, origin, variation, remarks } = failure;
    let mut report = Report::new(test, headline(test, outcome));
    add_inputs(&mut report, test, log);
    add_calls(&mut report, test, &log.calls);
    match outcome {
        Outcome::Panicked(_, it) => panic::add_rows(&mut report, it),
        Outcome::TimedOut(limit) => report.row("timeout", &format!("the group took more than {limit} ms")),
        _ => {
            for failed in log.comparisons.iter().take(MOST_COMPARISONS) {
                comparison::add_rows(&mut report, failed);
            }
        }
    }
    if let Some(variation) = variation {
        report.row("note", &variation_note(variation));
    }
    for remark in remarks {
        report.row("note", remark);
    }
    match origin {
        _ if case.example > 0 => report.row("found with", &brief(test.examples[case.example - 1])),
        Origin::Search { checked, skipped, seed } => {
            report.row(
                "found after",
                &format!("{}, {skipped} skipped (seed {seed})", plural(checked + 1, "group")),
            );
        }
        Origin::LastFailure => report.row("found with", "the group that failed last time"),
        Origin::Token => report.row("found with", "MR_REPLAY"),
        Origin::Unknown => {}
    }
    replay::add_row(&mut report, test, case, invocation);
    if let Some(keep) = keep(log).filter(|_| test.purpose == Purpose::Relation) {
        report.row("keep", &keep);
    }
    report.0
}

/// The `example(..)` that gives a group's inputs, if they can be written as Rust.
pub(crate) fn keep(log: &Log) -> Option<String> {
    let values = log.inputs.iter().map(|input| Some(format!("{} = {}", input.name, input.code.as_ref()?)));
    let values: Vec<String> = values.collect::<Option<_>>()?;
    let keep = format!("example({})", values.join(", "));
    (!values.is_empty() && keep.len() <= LONGEST_KEEP).then_some(keep)
}

fn headline(test: &Test, outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Panicked(Phase::Call, _) => "the function panicked in a metamorphic test",
        Outcome::Panicked(Phase::Drawing, _) => "a domain, `example` or `Draw` panicked, not the function",
        Outcome::Panicked(Phase::Domain, _) => "a domain panicked, not the function",
        Outcome::Panicked(Phase::Building, _) => {
            "a `fixture` or the start of a `history` panicked, not the function"
        }
        Outcome::Panicked(Phase::Step, _) => "a step of `history` panicked",
        Outcome::Panicked(Phase::Precondition, _) => "`when` or `valid` panicked, not the function",
        Outcome::Panicked(Phase::Mutation, _) => "`dmo` panicked, not the function",
        Outcome::Panicked(Phase::Relation, _) => "`rel` panicked, not the function",
        Outcome::TimedOut(_) => "the function ran out of time in a metamorphic test",
        _ if test.purpose == Purpose::Special => "special value violated",
        _ => "metamorphic relation violated",
    }
}

/// The inputs that no call shows: `vars`, or all of them if no call was made, and then each history.
pub(super) fn add_inputs(report: &mut Report, test: &Test, log: &Log) {
    // A parameter may be a pattern that binds several names.
    let is_parameter = |name: &str| {
        let patterns = test.function.parameters.iter().map(|(pattern, _)| pattern);
        patterns
            .flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '#'))
            .any(|it| it == name)
    };
    let (histories, others): (Vec<_>, Vec<_>) =
        log.inputs.iter().partition(|input| test.attribute.histories.contains(&input.name));
    let unshown = others.iter().filter(|input| log.calls.is_empty() || !is_parameter(input.name));
    let unshown: Vec<String> =
        unshown.map(|input| format!("{} = {}", input.name, brief(&input.text))).collect();
    if !unshown.is_empty() {
        report.row(if log.calls.is_empty() { "inputs" } else { "vars" }, &unshown.join(", "));
    }
    for history in &histories {
        let heading = (histories.len() > 1).then(|| format!("// {}", history.name));
        let lines: Vec<String> = heading.into_iter().chain(history.text.lines().map(brief)).collect();
        report.row("history", &lines.join("\n"));
    }
}

fn add_calls(report: &mut Report, test: &Test, calls: &[CallLog]) {
    let Some((last, earlier)) = calls.split_last() else { return };
    for call in earlier.iter().take(MOST_CALLS - 1) {
        add_call(report, test, call);
    }
    if calls.len() > MOST_CALLS {
        report.row("", &format!("and {} more", calls.len() - MOST_CALLS));
    }
    add_call(report, test, last);
}

fn add_call(report: &mut Report, test: &Test, call: &CallLog) {
    let named = test.function.parameters.iter().zip(&call.arguments);
    let arguments: Vec<String> =
        named.map(|((name, _), value)| format!("{name} = {}", brief(value))).collect();
    let mut text = format!("{}({})", test.function.name, arguments.join(", "));
    if let Some(output) = &call.output {
        _ = write!(text, " = {}", brief(output));
    }
    for (name, state) in &call.states {
        _ = write!(text, "\nleaving {name} = {}", brief(state));
    }
    match call.role {
        Call::Source => report.row(if test.has_one_call() { "call" } else { "source" }, &text),
        Call::FollowUp => report.row("follow-up", &text),
        Call::Written(written) => report.row("follow-up", &format!("{text}, from {written}")),
    }
}

fn variation_note(variation: &Variation) -> String {
    let evidence = match variation {
        Variation::Outputs(one, other) => {
            format!("the same call gave {} and then {}", brief(one), brief(other))
        }
        Variation::Verdict => "this group held when it was run again".into(),
        Variation::Vanished(runs) => format!("this group failed once and then held {runs} times, as shown"),
    };
    format!(
        "{evidence}: the function depends on more than its inputs\n\
         look for the order of a `HashMap` or `HashSet`, a clock, random numbers, threads or a static"
    )
}
