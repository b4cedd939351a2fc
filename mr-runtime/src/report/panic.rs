//! The rows of a report that show a panic.

use super::Report;
use crate::exec::Panic;

pub(super) fn add_rows(report: &mut Report, panic: &Panic) {
    report.row("panic", &panic.to_string());
    if let Some(backtrace) = &panic.backtrace {
        let is_full = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value == "full");
        let text = backtrace.to_string();
        report.row("backtrace", &if is_full { text.trim_end().into() } else { users_frames(&text) });
    }
}

/// The frames between the panic machinery and the generated test, or all of them if those cannot be found.
fn users_frames(backtrace: &str) -> String {
    let lines: Vec<&str> = backtrace.lines().collect();
    let is_place = |line: &str| line.trim_start().starts_with("at ");
    let machinery = lines.iter().position(|line| line.contains("__rust_end_short_backtrace"));
    let after = &lines[machinery.map_or(0, |at| at + 1)..];
    let frames = after.iter().copied().skip_while(|line| is_place(line));
    frames.take_while(|line| !line.contains("::__mr_test_")).collect::<Vec<_>>().join("\n")
}
