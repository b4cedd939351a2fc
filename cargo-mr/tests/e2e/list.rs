//! `cargo mr list`, and through it the flags that all subcommands share.

use std::process::Stdio;

use serde_json::json;

use crate::harness::{Fixture, Run, manifest};

/// A function called `name`, with one relation.
fn function(name: &str) -> String {
    format!(
        "#[mr_runtime::metamorphic(dmo = \"Inc(n)\", rel = \"gt(f)\")]\npub fn {name}(n: u8) -> u8 {{ n }}\n"
    )
}

#[test]
fn each_relation_is_listed_with_its_class() {
    let library = r#"use mr_runtime::metamorphic;
        #[metamorphic(name = step, when = "x > 0", dmo = "Inc(x)", rel = "eq(f + 2)")]
        #[metamorphic(name = middle, rel = "f(x - 1) + f(x + 1) == 2*f")]
        #[metamorphic(name = sum, vars(y = like(x)), rel = "f(x + y) == f(x) + f(y)")]
        #[metamorphic(name = random, vars(k: i32 = 1..9), dmo = "Add(x, k)", rel = "gt(f)")]
        #[metamorphic(example(x = 2, f = 4))]
        fn double(x: i32) -> i32 { 2 * x }
        mod inner {
            #[mr_runtime::metamorphic(name = order, dmo = "Shuffle(xs)", rel = "eq(f)")]
            fn count(xs: &[u8]) -> usize { xs.len() }
            #[mr_runtime::metamorphic]
            fn double_again(x: i32) -> i32 { 4 * x }
        }"#;
    let fixture = Fixture::new("list_classes", library);
    let run = fixture.mr(&["list"]).expect(0).says("double(x: i32) -> i32  src/lib.rs:7");
    let run = run.says("Inc(x) => eq(f + 2), when x > 0").says("known output");
    run.says("try `cargo mr discover double_again`").says("3 functions, 5 relations");

    let document = fixture.mr(&["list", "--json"]).expect(0).json();
    let relations =
        document["functions"].as_array().unwrap().iter().flat_map(|it| it["relations"].as_array().unwrap());
    let found: Vec<_> = relations.map(|it| json!([it["test"], it["class"], it["deterministic"]])).collect();
    let expected = json!([
        ["mr_double::step", "1-1", true],
        ["mr_double::middle", "1-N", true],
        ["mr_double::sum", "M-1", true],
        ["mr_double::random", "1-1", false],
        ["inner::mr_count::order", "1-1", false],
    ]);
    assert_eq!(json!(found), expected);

    fixture.mr(&["list", "double"]).expect(0).says("1 function, 4 relations");
    fixture.mr(&["list", "inner"]).expect(0).says("2 functions, 1 relation");
    fixture.mr(&["list", "cuont"]).expect(2).complains("the nearest are `count`");

    let has_colour = |no_color: &str, flags: &[&str]| {
        let mut command = fixture.mr_command();
        command.arg("list").args(flags).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        Run::of(&mut command).expect(0).stdout.contains('\u{1b}')
    };
    assert!(has_colour("", &[]) && has_colour("1", &["--color=always"]));
    assert!(!has_colour("1", &[]) && !has_colour("", &["--color=never"]));

    // As under `| head`, the reader leaves early.
    let mut child =
        fixture.mr_command().arg("list").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn cargos_flags_choose_packages_features_and_targets() {
    let fixture = Fixture::empty("list_workspace");
    let workspace =
        "[workspace]\nresolver = \"3\"\nmembers = [\"one\", \"two\"]\ndefault-members = [\"one\"]\n";
    fixture
        .write("Cargo.toml", workspace)
        .write("one/Cargo.toml", manifest("list_one") + "[features]\nextra = []\n")
        .write("one/src/lib.rs", function("in_lib") + "#[cfg(feature = \"extra\")]\n" + &function("extra"))
        .write("one/tests/outer.rs", function("in_test"))
        .write("one/examples/demo.rs", function("in_example") + "fn main() {}")
        .write("two/Cargo.toml", manifest("list_two"))
        .write("two/src/main.rs", function("in_bin") + "fn main() {}");
    let cases: [(&[&str], &[&str]); 8] = [
        (&[], &["in_lib", "in_test"]),
        (&["--workspace"], &["in_lib", "in_test", "in_bin"]),
        (&["--workspace", "--exclude", "list_one"], &["in_bin"]),
        (&["-p", "list_two"], &["in_bin"]),
        (&["--manifest-path", "two/Cargo.toml"], &["in_bin"]),
        (&["--test", "outer"], &["in_test"]),
        (&["--examples"], &["in_example"]),
        (&["--lib", "--features", "extra"], &["in_lib", "extra"]),
    ];
    for (flags, expected) in cases {
        let document = fixture.mr(&[&["--json", "list"], flags].concat()).expect(0).json();
        let names: Vec<_> = document["functions"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        assert_eq!(names, expected, "{flags:?}");
    }
    fixture.mr(&["list", "-p", "three"]).expect(2).complains("three");
    fixture.mr(&["list", "--features", "none"]).expect(2).complains("none");
    fixture.mr(&["list", "--frobnicate"]).expect(2).complains("--frobnicate");
}

#[test]
fn a_crate_without_attributes_says_what_to_do() {
    let fixture = Fixture::new("list_empty", "pub fn one() -> u8 { 1 }");
    fixture.mr(&["list"]).expect(0).says("0 functions").complains("put `#[mr_runtime::metamorphic]`");
    fixture.mr(&["report"]).expect(2).complains("no function carries #[metamorphic]");
}
