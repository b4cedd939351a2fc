//! What a test prints.

mod comparison;
mod failure;
mod panic;
mod replay;
mod stall;
mod summary;

pub(crate) use failure::{failure, keep};
pub(crate) use replay::{Invocation, TOKEN_FILE};
pub(crate) use stall::{Stall, stall};
pub(crate) use summary::{cut_short, left_behind, summary, too_many_constants, unchecked};

use crate::exec::Test;
use std::fmt::Write;

/// A longer value is cut in the middle.
const WIDEST_VALUE: usize = 160;

/// A headline with the attribute's place, and then rows of a label and a text.
struct Report(String);

impl Report {
    fn new(test: &Test, headline: &str) -> Report {
        let Test { title, function, line, column, .. } = test;
        Report(format!("{headline}: {title}\n --> {}:{line}:{column}", function.file))
    }

    fn row(&mut self, label: &str, text: &str) {
        _ = write!(self.0, "\n  {label:<11} {}", text.replace('\n', "\n              "));
    }
}

/// The report of a test that cannot run, for a fault in its attribute or its environment.
pub(crate) fn error(test: &Test, cause: &str) -> String {
    let mut report = Report::new(test, "metamorphic test cannot run");
    report.row("cause", cause);
    report.0
}

fn brief(value: &str) -> String {
    let length = value.chars().count();
    if length <= WIDEST_VALUE {
        return value.into();
    }
    let head: String = value.chars().take(WIDEST_VALUE * 5 / 8).collect();
    let tail: String = value.chars().skip(length - WIDEST_VALUE / 8).collect();
    format!("{head} … {tail} ({length} characters)")
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
