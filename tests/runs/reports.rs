//! What a failure prints.

use crate::program::{Specimens, seeded};

#[test]
fn a_violation_shows_both_calls_and_how_to_see_it_again() {
    let printed = seeded("reports::mr_area", 7);
    let expected = format!(
        "metamorphic relation violated: Inc_Double(a) => eq(2*f + 2*b)
 --> tests/specimens/reports.rs:5:1
  source      area(a = 25.0, b = 1.0) = 25.0
  follow-up   area(a = 52.0, b = 1.0) = 53.0
  expected    2*f + 2*b = 52.0
  difference  1.0 (allowed 5.3e-8)
  found after {}
  replay      MR_REPLAY={} (with the same command)
  keep        example(a = 25.0, b = 1.0)
",
        printed.row("found after"),
        printed.token()
    );
    printed.says(&[&expected.replace('/', std::path::MAIN_SEPARATOR_STR), "0 skipped (seed 7)"]);
}

#[test]
fn each_kind_of_failure_names_its_cause() {
    for (test, wanted) in [
        ("written", &["vars        k = 1", "written(n = 1) = 1, from f(n + k)", "f(n + k) - f = 1"][..]),
        ("root", &["root(x = -1.0) = NaN", "a NaN never satisfies", "`domain`"]),
        ("stamp", &["Err(\"unlucky\")", "at least f = Ok(2)"]),
        ("limited", &["the function panicked", "limited(n = 15)\n", "15 is too many (at tests"]),
        ("blameless::in_dmo", &["`dmo` panicked, not the function", "n = 1"]),
        ("blameless::in_rel", &["`rel` panicked, not the function"]),
        ("blameless::in_when", &["`when` or `valid` panicked, not the function"]),
        ("product", &["special value violated", "product(a = 2, b = 3) = 5", "expected    6"]),
        ("hangs", &["ran out of time", "hangs(n = ", "more than 50 ms"]),
        ("exact_total", &["differs     at .0: "]),
        ("deposit", &["leaving total = 0", "after(total) + 1 = 1"]),
    ] {
        seeded(&format!("reports::mr_{test}"), 1).has(0, 1).says(wanted);
    }
}

#[test]
fn a_large_value_shows_where_it_first_differs() {
    for (test, wanted) in [("ledger", "at .rows[321].1: 1.0 against 0.0"), ("essay", "word  chapter 1 end")] {
        let printed = seeded(&format!("reports::mr_{test}"), 1);
        assert!(printed.says(&[wanted]).text.len() < 2000, "{}", printed.text);
    }
}

#[test]
fn a_failure_that_does_not_repeat_is_still_a_failure() {
    seeded("mr_flaky", 1).has(0, 1).says(&["depends on more than its inputs"]);
}

#[test]
fn a_panic_is_printed_once_and_hides_no_other() {
    for capture in ["", "--nocapture"] {
        let printed =
            seeded(&format!("mr_limited mr_blameless ordinary_panic --test-threads=5 {capture}"), 1);
        printed.has(0, 5);
        for once in ["15 is too many", "an ordinary test fails", "panicked at"] {
            assert_eq!(printed.text.matches(once).count(), 1, "{once}: {}", printed.text);
        }
    }
}

#[test]
fn a_passing_test_sums_up_its_groups_on_request() {
    let variables = [("SPECIMEN", "mended"), ("MR_CASES", "400"), ("MR_SEED", "1")];
    let printed = Specimens::new().run("--exact stateful::mr_editable::steps --nocapture", &variables);
    printed.has(1, 0).says(&[
        "400 groups checked",
        ": `when` was false",
        "0 excused as rounding (seed 1); n in 0..=998",
    ]);
}
