//! All that tests print on a fixed seed. After an intended change, run these with `INSTA_UPDATE=always` and read
//! the diff.

use crate::program::{Printed, Specimens, seeded};
use insta::assert_snapshot;
use std::path::MAIN_SEPARATOR;

/// What each test printed, under its name and in the order of the names, without the harness's own lines.
fn sections(printed: &Printed) -> Vec<String> {
    let text =
        printed.text.replace(&format!("tests{MAIN_SEPARATOR}specimens{MAIN_SEPARATOR}"), "tests/specimens/");
    let mut sections = Vec::new();
    for section in text.split("\n---- ").skip(1) {
        let (name, rest) = section.split_once(" stdout ----\n").unwrap();
        let lines = rest.lines().take_while(|line| !matches!(*line, "successes:" | "failures:"));
        let lines = lines.filter(|line| !line.starts_with("(what the failing group prints"));
        sections.push(format!("---- {name}\n{}\n", lines.collect::<Vec<_>>().join("\n").trim_end()));
    }
    sections.sort();
    sections
}

/// How soon a failure is found changes with every change to the draws, so that is hidden.
fn reports(tests: &str, seed: u64) -> String {
    let text = sections(&seeded(tests, seed)).join("\n");
    let hidden =
        |line| if str::starts_with(line, "  found after") { "  found after [some groups]" } else { line };
    text.lines().map(hidden).collect::<Vec<_>>().join("\n")
}

/// Hides the number that follows each `label`.
fn hide_number_after(label: &str, text: &str) -> String {
    let mut parts = text.split(label);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |hidden, part| match part.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() < part.len() => format!("{hidden}{label}[n]{rest}"),
        _ => format!("{hidden}{label}{part}"),
    })
}

#[test]
fn each_kind_of_failure() {
    // On a busy machine any group of `hangs` may be the first to take too long.
    assert_snapshot!(reports("reports:: --skip mr_hangs", 1));
}

#[test]
fn planted_faults() {
    assert_snapshot!("planted_faults_seed_1", reports("faults::", 1));
    assert_snapshot!("planted_faults_seed_2", reports("faults::", 2));
}

#[test]
fn false_relations_of_the_papers() {
    assert_snapshot!(reports("papers::", 1));
}

#[test]
fn numbers_behind_aliases() {
    assert_snapshot!(reports("aliases::", 1));
}

#[test]
fn shrunk_failures() {
    // Shrinking the long lists may reach the time limit on a busy machine.
    assert_snapshot!(reports("shrinking:: --skip long_list", 1));
}

#[test]
fn simplest_inputs_of_each_type() {
    assert_snapshot!(reports("tokens::", 1));
}

#[test]
fn functions_with_state() {
    assert_snapshot!(reports("mr_editable mr_flaky mr_crowd_0", 1));
}

#[test]
fn tests_that_check_too_little_or_cannot_run() {
    // A run gives up at the end of a batch of draws, and the clock sets the size of a batch.
    let text = reports("unchecked::", 1).replace(" group in ", " groups in ");
    let labels = ["checked     ", " groups in ", "skipped     "];
    let text = labels.iter().fold(text, |text, label| hide_number_after(label, &text));
    assert_snapshot!(text);
}

#[test]
fn replays_and_malformed_variables() {
    const STEPS: &str = "--exact stateful::mr_editable::steps --show-output";
    const TOKEN: (&str, &str) = ("MR_REPLAY", "1-2v58c00mz0m11");
    let specimens = Specimens::new();
    let runs = [
        &[TOKEN][..],
        &[TOKEN, ("SPECIMEN", "mended"), ("MR_SEED", "1"), ("MR_CASES", "50")],
        &[TOKEN, ("SPECIMEN", "narrowed")],
        &[("MR_REPLAY", "hello")],
        &[("MR_REPLAY", "1-q9f3k2")],
        &[("MR_REPLAY", "2-q9f3k2")],
        &[("MR_SEED", "seven")],
        &[("MR_CASES", "0")],
        &[("CI", "true")],
    ];
    let printed = runs
        .map(|variables| format!("{variables:?}\n{}", sections(&specimens.run(STEPS, variables)).concat()));
    assert_snapshot!(printed.join("\n"));
}

/// The counts and ranges in these lines change if anything is drawn differently, so one module stands for all.
#[test]
fn summaries_of_passing_tests() {
    let printed = Specimens::holds().run("inputs:: --show-output", &[("MR_SEED", "1"), ("MR_CASES", "300")]);
    assert_eq!(printed.failed, 0, "{}", printed.text);
    let mut summaries: Vec<_> = printed.text.lines().filter(|line| line.contains(" checked, ")).collect();
    summaries.sort();
    assert_snapshot!(summaries.join("\n"));
}
