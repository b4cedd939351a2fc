//! What long inputs and the constants of called functions find, and what a run says of them.

use crate::program::{Specimens, seeded};

#[test]
fn each_fault_is_found_and_shrunk_to_its_threshold() {
    for seed in 1..=2 {
        let printed = seeded("lengths::missed::", seed);
        printed.has(0, 9).says(&[
            "xs = vec![0; 255]",
            "rows = vec![0; 699]",
            "charge(grams = 29999)",
            "url = \"https://\"",
        ]);
        assert_eq!(printed.text.matches("metamorphic relation violated").count(), 9, "{}", printed.text);
    }
}

#[test]
fn a_panic_on_a_long_input_fails_and_is_replayed() {
    let (specimens, test) = (Specimens::new(), "lengths::mr_buffered");
    let first = specimens.run(test, &[]);
    first.has(0, 1).says(&["the function panicked", "range end index 49"]);
    specimens.run(test, &[]).says(&["the group that failed last time"]);
    specimens.run(test, &[("MR_REPLAY", first.token())]).has(0, 1).says(&["range end index 49"]);
}

#[test]
fn an_overflow_on_a_long_input_is_skipped_and_counted() {
    let printed = seeded("lengths::mr_overflowing --nocapture", 1);
    printed.has(1, 0).says(&["1000 groups checked, 0 skipped", "of up to 300 items", "a number overflowed"]);
}

#[test]
fn the_outputs_of_lengths_are_evidence() {
    seeded("lengths::mr_parts", 1).has(1, 0);
}

#[test]
fn a_long_group_that_does_not_end_is_left_behind() {
    seeded("lengths::mr_sudden", 1).has(1, 0).says(&["left a group with 24 items running"]);
}

#[test]
fn a_limit_on_constants_is_told_once() {
    let printed = seeded("lengths::mr_bracket", 1);
    assert_eq!(
        printed.has(2, 0).text.matches("`bracket` in tests/specimens/lengths.rs has more constants").count(),
        1
    );
}
