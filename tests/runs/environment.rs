//! Seeds, replay and the cache.

use crate::program::{Specimens, seeded};
use std::fs;
use std::process::Stdio;

const STEPS: &str = "--exact stateful::mr_editable::steps";

#[test]
fn a_malformed_variable_is_named() {
    for (name, value, cause) in [
        ("MR_SEED", "seven", "MR_SEED is `seven`"),
        ("MR_CASES", "0", "MR_CASES is `0`"),
        ("MR_CASES", "-5", "MR_CASES is `-5`"),
        ("MR_REPLAY", "hello", "MR_REPLAY is no replay token"),
        ("MR_REPLAY", "1-q9f3k2", "cut short or damaged"),
        ("MR_REPLAY", "2-q9f3k2", "it has version 2"),
    ] {
        Specimens::new().run(STEPS, &[(name, value), ("SPECIMEN", "mended")]).has(0, 1).says(&[cause]);
    }
}

#[test]
fn a_fixed_seed_draws_the_same_groups_and_keeps_no_cache() {
    let specimens = Specimens::new();
    for fixed in [("CI", "true"), ("MR_SEED", "12")] {
        let found = ["", "", "--nocapture"].map(|flag| {
            specimens.run(&format!("block_of_one {flag}"), &[fixed]).row("found after").to_owned()
        });
        assert!(found.iter().all(|again| *again == found[0]), "{found:?}");
    }
    assert!(!specimens.target().join("mr").exists());
}

#[test]
fn a_token_replays_its_group_until_it_no_longer_fits() {
    let (specimens, found) = (Specimens::new(), seeded(STEPS, 1));
    let replay = |tests, edit| specimens.run(tests, &[("MR_REPLAY", found.token()), ("SPECIMEN", edit)]);
    replay(STEPS, "").has(0, 1).says(&["editable(n = 500) = 500", "found with  MR_REPLAY"]);
    replay(STEPS, "mended").has(1, 0);
    replay(STEPS, "narrowed").has(0, 1).says(&["MR_REPLAY no longer fits", "outside the domain"]);
    // The printed filter also selects a test whose name only starts the same way.
    replay("stateful::mr_editable::steps", "").has(1, 1);
    replay("stateful::mr_editable::steps_stay_positive", "").has(0, 1).says(&["the token of another test"]);
}

/// Tokens end up in bug reports, so this one must work in every later release.
#[test]
fn a_token_of_version_1_still_replays() {
    Specimens::new()
        .run(STEPS, &[("MR_REPLAY", "1-2v58c00mz0m11")])
        .has(0, 1)
        .says(&["editable(n = 500) = 500"]);
}

#[test]
fn the_last_failure_is_tried_first_and_forgotten_once_it_holds() {
    let specimens = Specimens::new();
    let cached = || {
        fs::read_dir(specimens.target().join("mr/failures"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect::<Vec<_>>()
    };
    specimens.run(STEPS, &[]).says(&["found after"]);
    specimens.run(STEPS, &[]).says(&["the group that failed last time"]);
    fs::write(&cached()[0], b"\xff damaged").unwrap();
    specimens.run(STEPS, &[]).says(&["found after"]);
    specimens.run(STEPS, &[("SPECIMEN", "narrowed")]).has(1, 0);
    assert!(cached().is_empty());
}

#[test]
fn a_cache_that_cannot_be_written_is_passed_over() {
    let specimens = Specimens::new();
    fs::write(specimens.target().join("mr"), "a file where the folder should be").unwrap();
    specimens.run(STEPS, &[]).has(0, 1).says(&["relation violated"]);
}

#[test]
fn fifty_processes_that_fail_at_once_each_keep_their_failure() {
    let specimens = Specimens::new();
    let tests = (0..10).flat_map(|crowd| {
        "abcde".chars().map(move |name| format!("--exact stateful::mr_crowd_{crowd}::{name}"))
    });
    let running: Vec<_> =
        tests.map(|test| specimens.command(&test, &[]).stdout(Stdio::null()).spawn().unwrap()).collect();
    for mut process in running {
        assert!(!process.wait().unwrap().success());
    }
    assert_eq!(specimens.run("crowd", &[]).text.matches("the group that failed last time").count(), 50);
}
