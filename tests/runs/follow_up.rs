//! What helps to follow a failure up: hangs, aborts, backtraces, the function's own output, and tokens.

use crate::program::{Specimens, seeded};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

const VARIES: &str = "depends on more than its inputs";

#[test]
fn a_group_that_hangs_is_named_while_it_runs() {
    let specimens = Specimens::new();
    let mut command = specimens.command("follow_up::mr_stuck --test-threads=2", &[("MR_SEED", "1")]);
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
    let (sender, named) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        sender.send(lines.filter(|line| line.starts_with("  inputs")).take(2).collect::<Vec<_>>())
    });
    // The limit only keeps this test from hanging too.
    let inputs = named.recv_timeout(Duration::from_secs(120)).unwrap_or_default();
    process.kill().unwrap();
    process.wait().unwrap();
    for wanted in ["n = 700", r#"words = ["b", "a", "b"]"#] {
        assert!(inputs.iter().any(|line| line.ends_with(wanted)), "{inputs:?}");
    }
}

#[test]
fn an_abort_keeps_its_message_and_names_its_input() {
    for capture in ["", "--nocapture"] {
        let specimens = Specimens::new();
        let output = specimens.command(&format!("follow_up::mr_aborts {capture}"), &[]).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        for wanted in ["seven is out of order", "cannot unwind", "n = 7\n", "MR_REPLAY="] {
            assert!(errors.contains(wanted), "{errors}");
        }
    }
}

#[test]
fn a_backtrace_is_the_functions_own() {
    let with = |wish| Specimens::new().run("follow_up::mr_traced", &[("RUST_BACKTRACE", wish)]).text;
    let (none, short, full) = (with("0"), with("1"), with("full"));
    assert!(!none.contains("innermost"), "{none}");
    assert!(short.contains("follow_up::innermost") && !short.contains("mr_runtime::"), "{short}");
    assert!(full.contains("follow_up::innermost") && full.contains("mr_runtime::"), "{full}");
}

#[test]
fn only_the_failing_group_prints_after_the_mark() {
    seeded("follow_up::mr_chatty", 1)
        .says(&["starts here)\ncalled with 50\ncalled with 51\nmetamorphic relation violated"]);
}

#[test]
fn an_output_that_varies_by_itself_is_reported_as_that() {
    for seed in 1..=5 {
        seeded("follow_up::mr_in_hash_order", seed).has(0, 1).says(&[VARIES]);
    }
    seeded("follow_up::mr_ticket", 1).has(0, 1).says(&["the same call gave", VARIES]);
}

#[test]
fn the_order_of_a_map_and_rounding_are_no_variation() {
    let printed = seeded("follow_up::mr_steadily_wrong", 1);
    assert!(!printed.has(0, 1).text.contains(VARIES), "{}", printed.text);
}

#[test]
fn a_token_that_passes_hides_no_other_fault() {
    let found = seeded("follow_up::mr_moved_fault", 1);
    Specimens::new()
        .run("follow_up::mr_moved_fault", &[("MR_REPLAY", found.token()), ("SPECIMEN", "moved")])
        .has(0, 1)
        .says(&["the replayed group holds", "moved_fault(n = 8) = 0"]);
}

#[test]
fn under_nextest_a_token_leaves_other_tests_alone() {
    let found = seeded("follow_up::mr_moved_fault", 1);
    let variables = [("MR_REPLAY", found.token()), ("NEXTEST", "1")];
    Specimens::new().run("--exact stateful::mr_editable::steps_stay_positive", &variables).has(1, 0);
}

#[test]
fn a_token_too_long_for_a_variable_is_replayed_from_a_file() {
    let (specimens, test) = (Specimens::new(), "follow_up::mr_ends_on_many_floats");
    let rows = |variables: &[(&str, &str)]| {
        let errors = String::from_utf8(specimens.command(test, variables).output().unwrap().stderr).unwrap();
        ["  inputs", "  replay"]
            .map(|label| errors.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim().to_owned())
    };
    let [inputs, replay] = rows(&[("MR_SEED", "1")]);
    let file = replay
        .trim_start_matches("MR_REPLAY=")
        .trim_end_matches(" (with the same command)")
        .trim_matches('\'');
    assert!(file.starts_with("file:"), "{file}");
    assert_eq!(rows(&[("MR_REPLAY", file), ("MR_SEED", "2")])[0], inputs);
    specimens.run(test, &[("MR_REPLAY", "file:missing")]).has(0, 1).says(&["cannot be read"]);
}
