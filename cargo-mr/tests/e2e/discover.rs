//! `cargo mr discover`

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::harness::{Fixture, Run};

const AREA: &str = "#[mr_runtime::metamorphic(valid = \"a > 0 && b > 0\")]\n\
                    pub fn area(a: f64, b: f64) -> f64 { a * b }\n";

fn function<'a>(document: &'a Value, name: &str) -> &'a Value {
    document["functions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// Each entry of `relations` or `near_misses` on one line.
fn lines(entries: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let when = it["when"].as_str().map_or(String::new(), |when| format!(" when {when}"));
        format!("{} => {}{when}", it["dmo"].as_str().unwrap(), it["rel"].as_str().unwrap())
    };
    entries.as_array().unwrap().iter().map(|it| line(it).replace("core::f64::consts::", "")).collect()
}

#[track_caller]
fn assert_has(document: &Value, name: &str, wanted: &[&str]) {
    let found = lines(&function(document, name)["relations"]);
    let missing: Vec<_> = wanted.iter().filter(|line| !found.iter().any(|it| it == *line)).collect();
    assert!(missing.is_empty(), "missing {missing:#?} in {found:#?}\n{}", function(document, name)["notes"]);
}

#[test]
fn the_rectangle_has_the_equalities_of_table_3() {
    let fixture = Fixture::new("discover_table", AREA);
    let document = fixture.mr(&["discover", "--all", "--json", "--cases=2000"]).expect(0).json();
    let wanted = [
        "Swap(a, b) => eq(f)",
        "Inc(a) => eq(f + b)",
        "Dec(a) => eq(f - b)",
        "Double(a) => eq(2*f)",
        "Half(a) => eq(0.5*f)",
        "Inc_Double(a) => eq(2*f + 2*b)",
        "Double_Inc(a) => eq(2*f + b)",
        "Dec_Half(a) => eq(0.5*f - 0.5*b)",
        "Half_Dec(a) => eq(0.5*f - b)",
        "Inc_Half(a) => eq(0.5*f + 0.5*b)",
        "Half_Inc(a) => eq(0.5*f + b)",
        "Dec_Double(a) => eq(2*f - 2*b)",
        "Double_Dec(a) => eq(2*f - b)",
        "Inc(a) => gt(f)",
        "Half_Inc(a) => lt(f) when a > 2",
    ];
    assert_has(&document, "area", &wanted);
    let area = function(&document, "area");
    assert_eq!(area["near_misses"], serde_json::json!([]));
    let first = &area["relations"][0];
    assert_eq!((&first["name"], &first["complexity"]), (&"swap_a_b".into(), &1.into()));
    assert_eq!(fixture.read("src/lib.rs"), AREA);
}

#[test]
fn written_relations_pass_then_catch_a_fault_and_are_written_once() {
    let head = "\u{feff}// größe\r\npub mod shapes {\r\n\t#[cfg_attr(test, mr_runtime::metamorphic(domain(n = 0..100)))]\r\n";
    let tail = "\tpub fn price(n: u32) -> u32 { if n > 20 { 7 * n } else { 9 * n } }\r\n}\r\n";
    let fixture = Fixture::new("discover_write", &format!("{head}{tail}"));
    fixture
        .mr(&["discover", "--write", "--cases=2000"])
        .expect(0)
        .says("A person must confirm")
        .says("mutants killed")
        .says("Wrote ");

    let written = fixture.read("src/lib.rs");
    let added = written.strip_prefix(head).unwrap().strip_suffix(tail).unwrap();
    assert!(added.contains(r#"when = "n >= 21""#) && added.lines().count() <= 4, "{added}");
    for line in added.split_inclusive('\n') {
        assert!(
            line.starts_with("\t#[cfg_attr(test, mr_runtime::metamorphic(name = ")
                && line.ends_with("))]\r\n")
        );
    }
    fixture.cargo(&["test", "--lib"]).expect(0);
    fixture.mr(&["discover", "--write", "--cases=2000"]).expect(0).says("Nothing was written");
    assert_eq!(fixture.read("src/lib.rs"), written);

    fixture.write("src/lib.rs", written.replace("if n > 20", "if n >= 20"));
    fixture.cargo(&["test", "--lib"]).expect(101).says("metamorphic relation violated");
}

#[test]
fn only_confirmed_relations_are_written() {
    let fixture = Fixture::new("discover_interactive", AREA);
    let mut command = fixture.mr_command();
    command
        .args(["discover", "--interactive", "--no-mutants", "--cases=500"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"n\nwhat\ny\n").unwrap();
    assert!(child.wait().unwrap().success());
    let added = "#[mr_runtime::metamorphic(name = associativity, rel = \"f(f, c) == f(a, f(b, c))\", vars(c = like(b)))]\n";
    assert_eq!(fixture.read("src/lib.rs"), AREA.replace("pub fn", &format!("{added}pub fn")));
}

#[test]
fn given_patterns_relate_several_calls() {
    let source = "#[mr_runtime::metamorphic] pub fn sin(x: f64) -> f64 { x.sin() }";
    let fixture = Fixture::new("discover_given", source);
    let discover =
        |arguments: &[&str]| Run::of(fixture.mr_command().args(["discover", "--cases=2000"]).args(arguments));

    let several = ["--vars", "y = like(x)", "--dmo", "x = x - y", "--dmo", "x = x + y", "--no-gep", "--json"];
    assert_has(&discover(&several).expect(0).json(), "sin", &["x = x + y => f(y)*f(y) + f(x - y)*f2 == f*f"]);
    discover(&["--dmo", "Scale(x, 3)", "--no-templates"]).expect(0).says("Scale(x, 3) => eq(3*f - 4*f*f*f)");
    discover(&["--dmo", "x = PI - x"]).expect(0).says("x = PI - x => eq(f)");
    discover(&["--dmo", "x = x"]).expect(0).says("changes no input");
    discover(&["--dmo", "Inc(y)"]).expect(2).complains("does not compile for `sin`");
    discover(&["--dmo", "Inc(x"]).expect(2).complains("cannot read --dmo");
    discover(&["--functions", "sine"]).expect(2).complains("the functions are sqrt");
}

#[test]
fn sequences_structs_enums_and_results_are_understood() {
    let fixture = Fixture::new("discover_shapes", include_str!("../data/discover_shapes.rs"));
    let document = fixture.mr(&["discover", "--all", "--json", "--cases=300"]).expect(0).json();
    let wanted = ["Shuffle(xs) => eq(f)", "Repeat(xs, 2) => eq(2*f)", "Append(xs, item) => eq(f + item)"];
    assert_has(&document, "total", &wanted);
    assert_has(&document, "cost", &["Inc(count) => eq(f + price)"]);
    let wanted = [
        "Inc(self.kg) => eq(f + 2) when matches!(self.zone, Zone::Home)",
        "Inc(self.kg) => eq(f + 4.5) when matches!(self.zone, Zone::Abroad) && !member",
    ];
    assert_has(&document, "Parcel::postage", &wanted);
    assert_has(&document, "split", &["Double(amount) => f2?.tip == 2*f?.tip"]);
}

#[test]
fn a_fault_shows_as_a_near_miss_with_its_counterexample() {
    let faulty = AREA.replace("a * b", "if b == 640.0 { 0.0 } else { a * b }");
    let run = Fixture::new("discover_near_miss", &faulty)
        .mr(&["discover", "--no-mutants", "--cases=5000"])
        .expect(0);
    run.says("near miss: Swap(a, b) => eq(f)").says("b = 640.0) = 0.0");
}

#[test]
fn a_function_that_misbehaves_is_explained_and_the_rest_go_on() {
    let fixture = Fixture::new("discover_trouble", include_str!("../data/discover_trouble.rs"));
    let document =
        fixture.mr(&["discover", "--no-mutants", "--json", "--timeout=2", "--cases=1000"]).expect(1).json();
    for (name, kind, words) in [
        ("panics", "panics", "panics(n = 101)"),
        ("hangs", "hangs", "hangs(n = "),
        ("aborts", "crashes", "aborted"),
        ("counts", "not-deterministic", "and then"),
    ] {
        let problem = &function(&document, name)["problem"];
        assert!(problem["kind"] == kind && problem["message"].as_str().unwrap().contains(words), "{problem}");
    }
    for (name, words) in [("prints", "it prints"), ("root", "NaN"), ("constant", "same output")] {
        assert!(
            function(&document, name)["notes"].to_string().contains(words),
            "{}",
            function(&document, name)
        );
    }
    assert_has(&document, "prints", &["Inc(n) => eq(f + 3)"]);
    assert_has(&document, "root", &["Double(x) => eq(SQRT_2*f)"]);
    assert_eq!(lines(&function(&document, "noise")["relations"]), [""; 0]);

    fixture.write("src/lib.rs", "fn broken() -> u8 { \"\" }");
    fixture.mr(&["discover"]).expect(2).complains("mismatched types");
}

#[test]
fn what_holds_only_for_the_usual_draws_is_bounded_or_dropped() {
    let fixture = Fixture::new("discover_false", include_str!("../data/discover_false.rs"));
    let document = fixture.mr(&["discover", "--no-mutants", "--json", "--cases=500"]).expect(0).json();
    let found = |name| lines(&function(&document, name)["relations"]);
    let has = |name, start| found(name).iter().any(|line| line.starts_with(start));
    assert!(has("wrapped", "Inc(n) => eq(f + 1) when n <= 1"), "{:#?}", found("wrapped"));
    assert!(
        !has("shown", "Repeat(text, 2) => eq(2*f)") && !found("shown").is_empty(),
        "{:#?}",
        found("shown")
    );
    assert!(
        !has("elapsed", "Inc(nanos) => eq(f)") && has("elapsed", "Inc(seconds)"),
        "{:#?}",
        found("elapsed")
    );
    assert!(!found("accepts").contains(&"Inc(patch) => le(f)".to_owned()), "{:#?}", found("accepts"));
    assert_has(&document, "bill", &["Inc(minutes) => eq(f + 3) when minutes >= 50"]);
    for name in ["wrapped", "shown", "elapsed", "accepts", "bill"] {
        assert!(found(name).len() <= 6, "{:#?}", found(name));
        assert_eq!(lines(&function(&document, name)["near_misses"]), [""; 0]);
    }
}

#[test]
fn a_function_that_fails_confined_is_ranked_without_mutants() {
    let outside = tempfile::tempdir().unwrap();
    let source = format!(
        "#[mr_runtime::metamorphic(domain(n = 0..100))]\n\
         pub fn logged(n: u32) -> u32 {{\n\
             static LOG: std::sync::Once = std::sync::Once::new();\n\
             LOG.call_once(|| std::fs::write({:?}, \"\").unwrap());\n\
             3 * n + 1\n\
         }}",
        outside.path().join("log")
    );
    let run = Fixture::new("discover_unconfinable", &source).mr(&["discover", "--cases=300"]).expect(0);
    run.says("ranked without mutants: it fails when confined").says("Inc(n) => eq(f + 3)");
}
