//! What `cargo mr score` sets apart as equivalent, and which inputs the commands may use.

use serde_json::Value;

use crate::harness::Fixture;
use crate::score::{items, mutant, named};

fn equivalents(function: &Value) -> Vec<String> {
    let outcomes = items(&function["outcomes"]).iter().filter(|it| it["status"] == "equivalent");
    outcomes.map(|it| format!("{} -> {}", it["original"], it["replacement"]).replace('"', "")).collect()
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "{text} lacks {words:?}");
}

#[test]
fn a_mutant_is_set_apart_only_on_inputs_that_could_tell_it_apart() {
    let source = r#"use mr_runtime::{Draw, metamorphic};

        #[metamorphic(dmo = "Inc(bytes)", rel = "ge(f)")]
        pub fn gibibytes(bytes: u64) -> u64 { let mebi = bytes / 1024 / 1024; mebi / 1024 }

        #[metamorphic(dmo = "Neg(metres)", rel = "eq(f)")]
        pub fn light_years(metres: f64) -> u64 { (metres.abs() / 3e8 / 3e7) as u64 }

        #[metamorphic(dmo = "Reverse(text)", rel = "eq(f)")]
        pub fn shown(text: &str) -> usize { text.chars().take(280).count() }

        #[metamorphic(dmo = "Reverse(text)", rel = "eq(f)")]
        pub fn is_huge(text: &str) -> bool { text.len() > 9_000_000 }

        #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
        pub fn rare(a: u16, b: u16) -> u8 {
            let wanted = 715_827_881_u32;
            if u32::from(a).wrapping_mul(b.into()).eq(&wanted) { 1 } else { 0 }
        }

        #[derive(Clone, Debug, Draw)]
        pub struct Crate { #[draw(1..50)] kg: u32 }
        #[metamorphic(dmo = "Inc(load.kg)", rel = "ge(f)")]
        pub fn capped(load: Crate) -> u32 { load.kg.min(500) }

        #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
        pub fn larger(a: i64, b: i64) -> i64 { if a > b { a } else { b } }

        #[metamorphic(domain(month = 1..=12), dmo = "Inc(month)", rel = "ge(f)")]
        pub fn clamped(month: u8) -> u8 { if month > 20 { 0 } else { month } }"#;
    let document = Fixture::new("score_wide", source).mr(&["score", "--json", "--cases=30"]).expect(0).json();
    let function = |name| named(&document["functions"], name);

    for name in ["gibibytes", "shown", "is_huge", "rare", "capped"] {
        assert_eq!(equivalents(function(name)), [""; 0], "{name}");
    }
    for (name, original, replacement) in
        [("gibibytes", "mebi / 1024", "mebi * 1024"), ("light_years", "3e7", "0.0"), ("shown", "280", "281")]
    {
        assert!(mutant(function(name), original, replacement)["difference"].is_object(), "{name}");
    }
    assert_says(
        &mutant(function("is_huge"), "9_000_000", "9000001")["doubt"],
        "the same outcome on every input",
    );
    assert_says(
        &mutant(function("rare"), "715_827_881_u32", "715827882u32")["doubt"],
        "no input runs src/lib.rs:18",
    );
    assert_says(&function("capped")["notes"][0], "`load.kg` may have values");

    // A tie was seen to turn the comparison. And a small domain is run in full.
    assert_eq!(equivalents(function("larger")), ["a > b -> a >= b"]);
    assert!(equivalents(function("clamped")).contains(&"20 -> 21".to_owned()));
}

#[test]
fn nothing_is_set_apart_if_the_outputs_text_may_hide_a_difference() {
    let source = r#"use mr_runtime::metamorphic;
        use std::{cell::Cell, fmt};

        #[derive(PartialEq, PartialOrd)]
        pub struct Clock(u8, u8);
        impl fmt::Debug for Clock {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result { write!(out, "Clock({})", self.0) }
        }
        #[derive(Debug, PartialEq, PartialOrd)]
        pub struct Alarm(Clock);

        #[metamorphic(dmo = "Inc(minutes)", rel = "ne(f)")]
        pub fn alarm(minutes: u8) -> Option<Alarm> { Some(Alarm(Clock(minutes / 60, minutes % 60))) }

        thread_local!(static CALLS: Cell<u8> = const { Cell::new(0) });
        #[metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
        pub fn counted(n: u8) -> u8 { CALLS.set(n); n }"#;
    let document =
        Fixture::new("score_hidden", source).mr(&["score", "--json", "--cases=30"]).expect(0).json();
    assert_eq!(document["equivalent"], 0);
    assert_says(&named(&document["functions"], "alarm")["notes"][0], "the `Debug` text of `Clock`");
    assert_says(&named(&document["functions"], "counted")["notes"][0], "it may change `CALLS`");
}

#[test]
fn no_command_calls_a_function_with_text_or_a_listed_value_outside_its_source() {
    let source = r#"use mr_runtime::{Draw, metamorphic};

        // A command could pass over a panic.
        macro_rules! assert_or_abort { ($holds:expr) => { if !$holds { std::process::abort() } } }

        #[derive(Clone, Debug, Draw)]
        pub struct Job { name: String, #[draw(text('x'..='z', 1..3))] tag: String }

        #[metamorphic(source(folder = one_of(["in", "out"]), port = one_of([81, 82]), keep = 0..9))]
        #[metamorphic(
            source(file = text('a'..='c', 1..4).map(|name: String| format!("tmp/{name}")), job.name = "nightly"),
            dmo = "Inc(keep)",
            rel = "ge(f)"
        )]
        pub fn sweep(folder: &str, file: &str, port: u16, job: &Job, keep: u16) -> u32 {
            assert_or_abort!(matches!(folder, "in" | "out") && matches!(port, 81 | 82));
            assert_or_abort!(file.strip_prefix("tmp/").is_some_and(|it| it.len() < 4 && it.trim_matches(['a', 'b', 'c']).is_empty()));
            assert_or_abort!(job.name == "nightly" && job.tag.len() < 3 && job.tag.trim_matches(['x', 'y', 'z']).is_empty());
            u32::from(keep.min(900)) + u32::from(folder.len() > 5)
        }"#;
    let fixture = Fixture::new("keeps_to_source", source);

    let document = fixture.mr(&["score", "--json", "--cases=30"]).expect(0).json();
    let sweep = &document["functions"][0];
    assert_eq!((&sweep["equivalent"], &sweep["causes"]["other"]), (&0.into(), &0.into()));
    assert_says(&sweep["notes"][0], "`folder` is drawn only from its `source`");
    // Numbers range over the domain.
    assert_says(&mutant(sweep, "900", "901")["difference"]["example"], "file = \"tmp/");

    fixture.mr(&["report", "--cases=300"]).expect(0);
    fixture.mr(&["regions", "--samples=500"]).expect(0);
    let found = fixture.mr(&["discover", "--no-mutants", "--json", "--cases=300"]).expect(0).json();
    let sweep = &found["functions"][0];
    assert_eq!(sweep["problem"], Value::Null);
    assert!(!items(&sweep["relations"]).is_empty());
    for relation in items(&sweep["relations"]) {
        let dmo = relation["dmo"].as_str().unwrap();
        assert!(dmo.is_empty() || dmo.ends_with("(keep)"), "{dmo}");
        assert_says(&relation["inherited"], "job.name = \"nightly\"");
    }
}
