//! What a failure in a linked or built domain shrinks to, and that it replays.

use crate::program::{Specimens, seeded};

/// Each specimen ends at this `example(..)` on any seed, and its token gives the same again.
fn assert_shrinks(module: &str, cases: &[(&str, &str)]) {
    for (name, simplest) in cases {
        let test = format!("{module}::mr_{name}::");
        for seed in 1..=3 {
            let printed = seeded(&test, seed);
            assert_eq!(printed.has(0, 1).row("keep"), format!("example({simplest})"), "{}", printed.text);
            let replayed = Specimens::new().run(&test, &[("MR_REPLAY", printed.token())]);
            assert_eq!(replayed.has(0, 1).row("keep"), printed.row("keep"));
        }
    }
}

#[test]
fn linked_inputs_shrink_together() {
    assert_shrinks(
        "domains",
        &[
            ("index", "rows = vec![500], at = 0"),
            ("paired", "n = 1, xs = vec![90], ys = vec![80]"),
            ("square", "n = 1, rows = vec![vec![98]]"),
            ("fence", "n = 2, posts = vec![0, 0, 0], last = 70"),
        ],
    );
}

#[test]
fn a_built_value_shrinks_inside_its_domain() {
    assert_shrinks(
        "domains",
        &[("selected", "n = 598"), ("arranged", "ids = vec![0, 1, 49]"), ("from_rand", "pair = (40, 0)")],
    );
}

#[test]
fn a_domain_that_gives_nothing_fails_the_test_and_says_why() {
    for (name, wanted) in [
        ("always_empty", "a domain that reads another input came out empty"),
        ("nothing_kept", "a filter let no value through"),
        ("panics_for_the_follow_up", "a domain panicked, not the function"),
    ] {
        seeded(&format!("domains::mr_{name}"), 1).has(0, 1).says(&[wanted]);
    }
}
