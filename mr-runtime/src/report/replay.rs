//! The row that says how to run a group again.

use super::Report;
use crate::exec::{Case, Test, Token};

/// A command that builds and runs this test program again.
pub(crate) struct Invocation {
    /// They end where a test's name may follow.
    pub(crate) words: Vec<String>,
    /// Whether it may also run other packages, which can have a test of the same name.
    pub(crate) may_span_packages: bool,
}

/// Without an invocation there is only the token, since a command that is guessed may run no test at all.
pub(super) fn add_row(report: &mut Report, test: &Test, case: &Case, invocation: Option<&Invocation>) {
    let token = Token::new(test, case.clone());
    let Some(Invocation { words, may_span_packages }) = invocation else {
        return report.row("replay", &format!("MR_REPLAY={token} (with the same command)"));
    };
    let package = test.function.package.filter(|_| *may_span_packages);
    let package = package.map(|package| format!("@{package}")).unwrap_or_default();
    let words: Vec<String> = words.iter().chain([&test.path()]).map(|word| for_shell(word)).collect();
    report.row("replay", &format!("MR_REPLAY={token}{package} {}", words.join(" ")));
}

fn for_shell(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_+=:,./@".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
