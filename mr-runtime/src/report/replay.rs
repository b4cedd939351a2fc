//! The row that says how to run a group again.

use super::Report;
use crate::exec::{Case, Test, Token};
use std::fs;

/// Starts an `MR_REPLAY` that names a file with the token.
pub(crate) const TOKEN_FILE: &str = "file:";
/// Windows holds no variable of much more than this length, and Linux none of five times as much.
const LONGEST_TOKEN: usize = 30_000;

/// A command that builds and runs this test program again.
pub(crate) struct Invocation {
    /// They end where a test's name may follow.
    pub(crate) words: Vec<String>,
    /// Whether it may also run other packages, which can have a test of the same name.
    pub(crate) may_span_packages: bool,
}

/// Without an invocation there is only the token, since a command that is guessed may run no test at all.
pub(super) fn add_row(report: &mut Report, test: &Test, case: &Case, invocation: Option<&Invocation>) {
    let mut token = Token::new(test, case.clone()).to_string();
    if let Some(package) = test.function.package.filter(|_| invocation.is_some_and(|it| it.may_span_packages))
    {
        token = format!("{token}@{package}");
    }
    if token.len() > LONGEST_TOKEN {
        token = in_a_file(test, &token).unwrap_or(token);
    }
    let Some(Invocation { words, .. }) = invocation else {
        return report.row("replay", &format!("MR_REPLAY={token} (with the same command)"));
    };
    let words: Vec<String> = words.iter().chain([&test.path()]).map(|word| for_shell(word)).collect();
    report.row("replay", &format!("MR_REPLAY={token} {}", words.join(" ")));
}

/// Writes a token down, and gives what stands for it in `MR_REPLAY`.
fn in_a_file(test: &Test, token: &str) -> Option<String> {
    let file = test.file_in("tokens")?;
    fs::create_dir_all(file.parent()?).and_then(|()| fs::write(&file, token)).ok()?;
    Some(for_shell(&format!("{TOKEN_FILE}{}", file.display())))
}

fn for_shell(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_+=:,./@".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
