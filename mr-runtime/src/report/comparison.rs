//! The rows of a report that say how a comparison failed.

use super::{Report, brief};
use crate::base::comparator::Comparator;
use crate::compare::trace::FailedComparison;

/// Longer values are shown only around their first difference.
const WINDOW: usize = 64;

pub(super) fn add_rows(report: &mut Report, failed: &FailedComparison) {
    let FailedComparison { site, left, right, difference, remarks } = failed;
    let valued = |written: &str, value: &str| {
        if written == value { brief(value) } else { format!("{written} = {}", brief(value)) }
    };
    if site.left.is_empty() {
        report.row("expected", &format!("{}{}", in_words(site.op), valued(site.right, right)));
    } else {
        report.row("expected", &format!("{} {} {}", site.left, site.op.symbol(), site.right));
        report.row("left", &valued(site.left, left));
        report.row("right", &valued(site.right, right));
    }
    if let Some(place) = first_difference(failed).filter(|_| site.op == Comparator::Eq) {
        report.row("differs", &place);
    }
    if let Some(gap) =
        difference.as_ref().and_then(|it| it.gap.as_ref()).filter(|_| site.op != Comparator::Ne)
    {
        report.row("difference", gap);
    }
    for remark in remarks {
        report.row("note", remark);
    }
}

fn in_words(op: Comparator) -> &'static str {
    match op {
        Comparator::Eq => "",
        Comparator::Ne => "anything but ",
        Comparator::Lt => "less than ",
        Comparator::Le => "at most ",
        Comparator::Gt => "more than ",
        Comparator::Ge => "at least ",
    }
}

/// Where the sides differ, unless that is plain from the sides themselves.
fn first_difference(
    FailedComparison { site, left, right, difference, .. }: &FailedComparison,
) -> Option<String> {
    let path = difference.as_ref().map_or("", |difference| &difference.path);
    let parts = difference.as_ref().and_then(|difference| difference.parts.as_ref());
    let (left, right) = parts.map_or((left, right), |(left, right)| (left, right));
    let place = if path.is_empty() { String::new() } else { format!("at {path}: ") };
    if left.len().max(right.len()) <= WINDOW {
        return (!path.is_empty()).then(|| format!("{place}{left} against {right}"));
    }
    let common = left.chars().zip(right.chars()).take_while(|(left, right)| left == right).count();
    let start = common.saturating_sub(24);
    let [first, second] = if site.left.is_empty() { ["got   ", "wanted"] } else { ["left  ", "right "] };
    Some(format!("{place}first here\n{first} {}\n{second} {}", window(left, start), window(right, start)))
}

fn window(text: &str, start: usize) -> String {
    let mut rest = text.chars().skip(start);
    let shown: String = rest.by_ref().take(WINDOW).collect();
    format!("{}{shown}{}", if start > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}
