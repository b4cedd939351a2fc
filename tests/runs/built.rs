//! What a failure says of fixtures, histories and shared state.

use crate::program::{Printed, Specimens, seeded};

/// The lines of the row `history`.
fn history(printed: &Printed) -> Vec<&str> {
    let lines = printed.text.lines().skip_while(|line| !line.starts_with("  history"));
    let steps = lines.skip(1).take_while(|line| line.starts_with("    ")).map(str::trim);
    [printed.row("history")].into_iter().chain(steps).collect()
}

#[test]
fn a_fixture_is_shown_as_its_expression() {
    let printed = seeded("built::mr_repo_upsert", 1);
    assert_eq!(printed.has(0, 1).row("source"), "Repo::upsert(self = Repo::default(), ids = [0]) = ()");
    assert_eq!(printed.row("keep"), "example(ids = vec![0])");
}

#[test]
fn a_panic_in_a_fixture_is_not_the_functions() {
    seeded("built::mr_repo_count", 1).has(0, 1).says(&["a `fixture`", "no server", "port = 9"]);
}

#[test]
fn shared_state_hides_no_fault() {
    let printed = seeded("built::mr_load::hidden", 1);
    printed.has(0, 1).says(&["relation violated", "more than f = 1"]);
    let replayed = Specimens::new().run("built::mr_load::hidden", &[("MR_REPLAY", printed.token())]);
    assert_eq!(replayed.has(0, 1).row("follow-up"), printed.row("follow-up"));
}

#[test]
fn shared_state_that_cannot_be_built_again_is_refused() {
    seeded("built::mr_load::listed", 1).has(0, 1).says(&["cannot run", "`one_of`", "`fixture(store = ..)`"]);
}

#[test]
fn a_history_shrinks_prints_as_rust_and_replays() {
    for seed in 1..=5 {
        let printed = seeded("built::mr_ring_size", seed);
        let mut lines = history(printed.has(0, 1));
        assert_eq!(lines.remove(0), "let ring = &mut Ring::default();");
        assert!(lines.len() <= 6 && lines.iter().all(|it| ["ring.push(0);", "ring.pop();"].contains(it)));
        printed.says(&["Ring::size(self = ring) = ", "Ring::size(self = ring after the dmo) = "]);
        let replayed = Specimens::new().run("built::mr_ring_size", &[("MR_REPLAY", printed.token())]);
        assert_eq!(history(&replayed), history(&printed));
    }
}

#[test]
fn the_values_of_a_history_repeat_and_equal_the_other_arguments() {
    for seed in 1..=3 {
        let printed = seeded("built::mr_ledger_knows", seed);
        let lines = history(printed.has(0, 1));
        assert!(lines.len() == 4 && lines[1] == lines[2] && lines[2] == lines[3], "{}", printed.text);
    }
}

#[test]
fn a_history_can_be_long() {
    assert_eq!(history(&seeded("built::mr_long", 1)).len(), 1 + 71);
}

#[test]
fn a_panic_in_a_step_is_shown_as_the_steps() {
    let printed = seeded("built::mr_length", 1);
    printed.has(0, 1).says(&["a step of `history` panicked", "removal index"]);
    assert_eq!(history(&printed), ["let xs = &mut vec![1];", "xs.remove(0);", "xs.remove(0);"]);
}

#[test]
fn a_method_that_changes_nothing_checks_nothing() {
    seeded("built::mr_tally_read", 1).has(0, 1).says(&["no mutation changed any input"]);
}
