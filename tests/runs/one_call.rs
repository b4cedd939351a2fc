//! What a relation with no follow-up prints.

use crate::program::seeded;

#[test]
fn a_broken_round_trip_shows_the_call_and_both_sides() {
    for test in ["wrapped", "bare"] {
        let printed = seeded(&format!("one_call::mr_grouped::{test}"), 1);
        assert_eq!(printed.has(0, 1).row("call"), r#"grouped(n = 1000) = "1,000""#);
        assert!(printed.row("left").starts_with("f.parse::<u32>() = Err("));
        assert!(printed.row("right").contains("1000"));
    }
}

#[test]
fn an_output_that_is_always_absent_checks_nothing() {
    seeded("one_call::mr_never", 1).has(0, 1).says(&["checked too little"]);
}
