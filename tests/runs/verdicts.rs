//! Faults are found, false relations are refuted, and nothing passes unchecked.

use crate::program::{Specimens, seeded};

#[test]
fn every_planted_fault_is_found_on_every_seed() {
    for seed in 1..=4 {
        let printed = seeded("faults::", seed);
        printed.has(0, 21);
        assert_eq!(printed.text.matches("metamorphic relation violated").count(), 21, "{}", printed.text);
    }
}

#[test]
fn inputs_that_pass_a_precondition_grow_large() {
    for seed in 1..=2 {
        let printed = seeded("bred::", seed);
        assert_eq!(
            printed.has(0, 3).text.matches("metamorphic relation violated").count(),
            3,
            "{}",
            printed.text
        );
    }
}

#[test]
fn rounding_excuses_no_fault() {
    for seed in 1..=3 {
        let printed = seeded("rounding::", seed);
        printed.has(0, 11).says(&["a term of the relation was too small to tell from rounding"]);
        assert_eq!(printed.text.matches("metamorphic relation violated").count(), 9, "{}", printed.text);
    }
}

#[test]
fn every_false_relation_in_the_papers_is_refuted() {
    let printed = seeded("papers::", 1);
    printed.has(0, 29);
    assert_eq!(printed.text.matches("metamorphic relation violated").count(), 29, "{}", printed.text);
}

#[test]
fn a_number_behind_an_alias_is_judged_as_the_primitive_is() {
    for seed in 1..=3 {
        let [spelt, named] = ["spelt", "named"].map(|module| {
            let printed = seeded(&format!("aliases::{module} --nocapture --test-threads 1"), seed);
            printed.has(4, 5);
            // A token holds a hash of its test's name.
            let lines = printed.text.lines().filter(|line| {
                !line.contains("MR_REPLAY") && !line.starts_with("test result") && !line.contains("-->")
            });
            lines.collect::<Vec<_>>().join("\n").replace(module, "")
        });
        assert_eq!(spelt, named);
    }
}

#[test]
fn a_test_that_checks_nothing_fails_and_says_why() {
    for (test, cause) in [
        ("same::impossible", "`when` was false"),
        ("same::too_rare", "it takes 1 in 1000"),
        ("same::only_its_example", "0 groups"),
        ("same::leaves_the_domain", "a follow-up left `domain`"),
        ("same::never_whole", "did not fit its type"),
        ("same::no_change", "no mutation changed any input"),
        ("same::no_change_in_a_call", "no mutation changed any input"),
        ("same::strict_and_no_change", "the mutation changed nothing"),
        ("same::vacuous", "before it looked at a follow-up"),
        ("same::divides_by_zero", "divided by zero"),
        ("always_none::inc_n_eq", "all `None` or `Err`"),
        ("endless::inc_n_eq", "no source could be drawn"),
    ] {
        seeded(&format!("--exact unchecked::mr_{test}"), 1).has(0, 1).says(&[
            "checked too little",
            cause,
            "skipped",
            "try this",
        ]);
    }
}

#[test]
fn a_setting_that_cannot_work_is_named() {
    for (test, cause) in [
        ("empty_range", "the range `0..NONE` is empty"),
        ("example_outside", "`example(n = 9)` lies outside `domain`"),
        ("example_invalid", "`example(n = 0)` breaks `valid`"),
        ("example_misfit", "`n = 0.5` does not fit the type `i32`"),
        ("no_cases", "`cases = 0` must be"),
        ("negative_tolerance", "`tol(abs = -1)` must be"),
    ] {
        seeded(&format!("--exact unchecked::mr_same::{test}"), 1).has(0, 1).says(&["cannot run", cause]);
    }
}

#[test]
fn failures_shrink_to_the_same_input_from_any_seed() {
    for seed in 1..=5 {
        seeded("shrinking:: --skip long_list", seed).has(0, 7).says(&[
            "example(n = 33)",
            "example(xs = vec![0, 1])",
            "recursive(tree = Leaf(100), limit = 100)",
            "from_proptest(n = 778)",
            "from_arbitrary(n = 40)",
        ]);
    }
}

#[test]
fn what_keep_prints_works_as_pasted() {
    let (found, pasted) = (seeded("mr_written_as_rust::found", 1), seeded("mr_written_as_rust::pasted", 1));
    assert_eq!(found.row("keep"), pasted.row("found with"));
    assert_eq!(found.row("source"), pasted.row("source"));
}

#[test]
fn ten_thousand_elements_shrink_within_the_budget() {
    let printed = Specimens::new().run("long_list", &[]);
    printed.has(0, 2).says(&["example(xs = vec![999])", "(30002 characters)"]);
    assert!(!printed.text.contains("budget"), "{}", printed.text);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_number_of_groups() {
    let peak_kb = |cases| -> u64 {
        let printed = Specimens::new()
            .run("mr_hungry peak_memory --test-threads=1", &[("MR_CASES", cases), ("MR_SEED", "1")]);
        printed.has(1, 1).row("VmHWM:").trim_end_matches(" kB").parse().unwrap()
    };
    let (few, many) = (peak_kb("5000"), peak_kb("25000"));
    assert!(many < few + 1024, "{few} kB grew to {many} kB");
}

#[test]
fn a_function_with_no_relation_has_one_ignored_test_that_points_to_discovery() {
    seeded("mr_no_relation", 1).has(0, 0).says(&["discover ... ignored", "cargo mr discover"]);
}
