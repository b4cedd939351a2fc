//! The report of a group that gives no verdict.

use super::failure::add_inputs;
use super::{Invocation, Report, replay};
use crate::exec::{Case, Log, Panic, Test};
use std::time::Duration;

/// Why a group gives no verdict.
#[derive(Clone, Copy)]
pub(crate) enum Stall<'a> {
    /// It has not ended in this time.
    Running(Duration),
    /// These panics, oldest first, are about to end the program.
    Aborting(&'a [Panic]),
}

/// `group` is `None` if it could not be drawn again.
pub(crate) fn stall(
    test: &Test,
    stall: Stall,
    group: Option<(Case, Log)>,
    invocation: Option<&Invocation>,
) -> String {
    let headline = match stall {
        Stall::Running(time) => format!("a metamorphic test has been on one group for {} s", time.as_secs()),
        Stall::Aborting(_) => "a panic that cannot unwind ends the program in a metamorphic test".into(),
    };
    let mut report = Report::new(test, &headline);
    report.row("test", &test.path());
    match &group {
        Some((_, log)) => add_inputs(&mut report, test, log),
        None => report
            .row("inputs", "unknown: it stopped before the first call, as in a domain, `when` or `Draw`"),
    }
    match stall {
        Stall::Running(_) => {
            report.row("note", "the test goes on; `timeout_ms` makes a slow group a failure")
        }
        Stall::Aborting(panics) => {
            for panic in panics {
                report.row("panic", &panic.to_string());
            }
        }
    }
    if let Some((case, _)) = &group {
        replay::add_row(&mut report, test, case, invocation);
    }
    report.0
}
