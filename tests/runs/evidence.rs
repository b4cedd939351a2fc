//! A run that showed nothing fails, and the extreme values that a domain asks for are checked.

use crate::program::{Specimens, seeded};

#[test]
fn groups_that_hold_and_show_nothing_fail_with_the_cause_and_the_mend() {
    for (test, cause, mend) in [
        ("cheapest", "every output was infinite or absent, such as Some(-inf)", "name the value in `rel`"),
        ("quotients", "every output was infinite or absent, such as [None", "`source(..)`"),
        ("is_book", "every call returned false", "draw inputs that give other outputs"),
        ("minutes::whole", "`hour` had the same value in all of them: hour = 0", "`domain` binds every call"),
        ("minutes::by_valid", "`hour` had the same value", "`valid` binds every call"),
        ("reach", "`arrow.turns` had the same value", "`domain` binds every call"),
    ] {
        seeded(&format!("shows_nothing::mr_{test}"), 1).has(0, 1).says(&["checked too little", cause, mend]);
    }
}

#[test]
fn a_nan_that_a_domain_lists_reaches_both_calls() {
    let printed = seeded("extremes::mr_sign extremes::mr_votes", 1);
    printed.has(0, 3).says(&["follow-up   sign(x = NaN)", "follow-up   votes(xs = [NaN])"]);
}

#[test]
fn a_range_that_is_closed_at_an_infinity_draws_it_and_large_numbers() {
    let found = seeded("extremes::mr_level", 1);
    found.has(0, 1).says(&["no level for -inf"]);
    Specimens::new().run("extremes::mr_level", &[("MR_REPLAY", found.token())]).says(&["no level for -inf"]);
    seeded("extremes::mr_whole_part", 1).has(0, 1).says(&["relation violated"]);
}
