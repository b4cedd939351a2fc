//! What is printed of a run in which no group failed.

use super::{Report, plural};
use crate::base::skip::Skip;
use crate::exec::Test;
use crate::search::{DRAWS_PER_GROUP, Findings, Tally, Unchecked};
use std::fmt::Write;

fn skip_counts(tally: &Tally) -> Vec<String> {
    tally.skips().iter().map(|(skip, count)| format!("{count}: {}", skip.cause())).collect()
}

/// The report of a run that showed nothing.
pub(crate) fn unchecked(test: &Test, why: Unchecked, tally: &Tally, seed: u64) -> String {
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

/// The line that a passing test prints.
pub(crate) fn summary(test: &Test, Findings { tally, ranges, .. }: &Findings, seed: u64) -> String {
    let mut line =
        format!("{}: {} checked, {} skipped", test.path(), plural(tally.checked, "group"), tally.skipped());
    if tally.skipped() > 0 {
        _ = write!(line, " ({})", skip_counts(tally).join(", "));
    }
    _ = write!(line, ", {} excused as rounding (seed {seed})", tally.excused());
    if let Some(ranges) = ranges.as_ref().map(ToString::to_string).filter(|ranges| !ranges.is_empty()) {
        _ = write!(line, "; {ranges}");
    }
    line
}
