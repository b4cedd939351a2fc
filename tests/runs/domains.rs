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

#[test]
fn aimed_draws_find_the_faults_of_money_dates_and_data() {
    let nil = r#""00000000-0000-0000-0000-000000000000".parse::<uuid::Uuid>().unwrap()"#;
    assert_shrinks(
        "other_crates",
        &[
            ("half_cent", r#"amount = "0.005".parse::<rust_decimal::Decimal>().unwrap()"#),
            ("one_price", r#"amount = "499.98".parse::<rust_decimal::Decimal>().unwrap()"#),
            ("leap_day", r#"day = "2000-02-29".parse::<chrono::NaiveDate>().unwrap()"#),
            (
                "last_second",
                r#"at = "2000-12-31T23:59:59+00:00".parse::<chrono::DateTime<chrono::FixedOffset>>().unwrap()"#,
            ),
            ("month_end", "day = jiff::civil::date(2000, 1, 31)"),
            ("repeats", &format!("ids = vec![{nil}, {nil}]")),
            (
                "nested_key",
                r#"request = "{\"user\":{\"role\":\"admin\"}}".parse::<serde_json::Value>().unwrap()"#,
            ),
            // A lone slash would be simpler, and would leave the folder.
            ("in_a_folder", r#"path = std::path::PathBuf::from("a/")"#),
        ],
    );
    seeded("other_crates::mr_clock", 1)
        .has(0, 1)
        .says(&["std::time::UNIX_EPOCH + std::time::Duration::new(21"]);
}

#[test]
fn the_example_that_is_printed_for_another_crates_types_gives_the_same_inputs() {
    let [found, pasted] =
        ["found", "pasted"].map(|name| seeded(&format!("other_crates::mr_written::{name}"), 1));
    assert!(pasted.has(0, 1).row("found with").starts_with("example("));
    assert_eq!(pasted.row("call"), found.row("call"));
    assert_eq!(pasted.row("keep"), found.row("keep"));
}
