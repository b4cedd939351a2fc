//! What a fault inside an output, or an absent output, is reported as.

use crate::program::{Specimens, seeded};

const VIOLATIONS: [(&str, &[&str]); 9] = [
    ("cent_off", &["at .lines[0].1: 1234.57 against 1234.56"]),
    ("masked", &["`==` says that they differ", "does not show"]),
    ("listing", &["at .total: 1 against 0", "example(ids = vec![0, 0])"]),
    ("digit::plain_value", &["n = 10", "does not equal a plain value"]),
    (
        "digit::one_output",
        &["anything but f(n.to_string()) = Err(\"`10` is no digit\")", "`?` needs a value"],
    ),
    ("digit::first_of_two", &["`10` is no digit", "= Ok(0)"]),
    ("checked", &["at [0]: Large against Zero"]),
    ("without_neighbours", &["paired in any order"]),
    ("floored", &["(allowed "]),
];

#[test]
fn each_violation_names_its_cause_and_replays() {
    for (test, wanted) in VIOLATIONS {
        let test = format!("outputs::mr_{test}");
        let printed = seeded(&test, 1);
        printed.has(0, 1).says(&["relation violated"]).says(wanted);
        assert!(!printed.text.contains("derive"), "{}", printed.text);
        Specimens::new().run(&test, &[("MR_REPLAY", printed.token())]).has(0, 1).says(wanted);
    }
}

#[test]
fn what_cannot_be_compared_is_an_error_that_says_so() {
    for (test, wanted) in [
        ("handle", &["cannot run", "hides fields: `Handle { is_open: true, .. }`"]),
        ("never", &["checked too little", "`None` or `Err`"]),
        ("countdown", &["countdown(step = 0)", "did not end within 1000000 items"]),
        ("printed", &["cannot run", "`tol(abs = 0.1)` cannot apply"]),
    ] {
        seeded(&format!("outputs::mr_{test}"), 1).has(0, 1).says(wanted);
    }
}
