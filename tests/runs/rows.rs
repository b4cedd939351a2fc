//! Failures of operators on items, and on several sequences together, shrink and replay.

use crate::program::{Specimens, seeded};

#[test]
fn each_operator_gives_a_small_failure_that_replays() {
    for (test, follow_up) in [
        ("capped", "capped(lines = [Line { cents: 1, qty: 14 }]) = 12"),
        ("drops_the_first", "drops_the_first(xs = [1, 0], weights = [1, 0]) = 0"),
        ("stops_at_an_inner_zero", "stops_at_an_inner_zero(xs = [1, 0, 1]) = 1"),
        ("overlooks_seven", "overlooks_seven(ids = {}) = 0"),
    ] {
        let test = format!("rows::mr_{test}");
        let found = seeded(&test, 1);
        assert_eq!(found.has(0, 1).row("follow-up"), follow_up);
        assert_eq!(Specimens::new().run(&test, &[("MR_REPLAY", found.token())]).row("follow-up"), follow_up);
    }
}

#[test]
fn a_like_often_has_the_length_of_its_model_and_not_always() {
    let printed = seeded("rows::mr_linear --nocapture", 1);
    let (_, rest) = printed.has(1, 0).text.split_once("400 groups checked, ").unwrap();
    let skipped: u32 = rest.split(' ').next().unwrap().parse().unwrap();
    assert!((100..600).contains(&skipped), "{}", printed.text);
}

#[test]
fn sequences_that_never_have_one_length_check_too_little() {
    seeded("rows::mr_never_one_length", 1).has(0, 1).says(&["had different lengths", "give them one length"]);
}
