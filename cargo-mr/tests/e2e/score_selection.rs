//! Which code `cargo mr score` mutates, and what it prints before it ends.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::Fixture;
use crate::score::{items, mutant};

/// The values of one field of all the outcomes.
fn all(document: &Value, field: &str) -> Value {
    let outcomes = items(&document["functions"]).iter().flat_map(|function| items(&function["outcomes"]));
    let values: BTreeSet<String> = outcomes.map(|it| it[field].to_string().replace('"', "")).collect();
    json!(values)
}

#[test]
fn a_diff_a_flag_and_an_attribute_choose_what_is_mutated() {
    let source = r#"#[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "eq(f + 6)")]
pub fn price(n: u8) -> u32 {
    let net = triple(n.into());
    double(net) + tax()
}
fn triple(n: u32) -> u32 { n * 3 }
fn double(n: u32) -> u32 { n * 2 }
#[cfg_attr(any(), mutants::skip)]
fn tax() -> u32 { 7 }

#[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
pub fn other(n: u8) -> u8 { n }
"#;
    let fixture = Fixture::new("score_chosen", source);
    let score = |flags: &[&str]| fixture.mr(&[&["score", "--cases=30"], flags].concat());

    let document = score(&["price", "--json", "--skip=double"]).expect(0).json();
    assert_eq!(all(&document, "function"), json!(["price", "triple"]));
    let listed: Vec<_> = items(&document["not_mutated"]).iter().map(|it| &it["what"]).collect();
    assert_eq!(listed, ["`double`", "`tax`"]);
    let complement = mutant(&document["functions"][0], "net", "!net");
    assert_eq!(
        (&complement["operator"], &complement["cause"]),
        (&json!("insert_complement"), &json!("panic"))
    );
    let count = |cause: &str| {
        items(&document["functions"][0]["outcomes"]).iter().filter(|it| it["cause"] == cause).count()
    };
    assert_eq!(
        document["causes"],
        json!({"violation": count("violation"), "panic": count("panic"), "other": 0})
    );
    score(&["--skip=dubble"]).expect(2).complains("no function of that name");

    let diff = "--- a/src/lib.rs\n+++ b/src/lib.rs\n@@ -7 +7 @@\n-old\n+fn double(n: u32) -> u32 { n * 2 }\n";
    fixture.write("change.diff", diff).write("stale.diff", diff.replace("* 2", "* 5")).write("none.diff", "");
    let document = score(&["--json", "--in-diff=change.diff"]).expect(0).json();
    assert_eq!((all(&document, "line"), items(&document["functions"]).len()), (json!(["7"]), 1));
    score(&["--in-diff=stale.diff"]).expect(2).complains("does not match b/src/lib.rs");
    score(&["--in-diff=none.diff", "--min-score=90"]).expect(0).complains("the diff has no mutant");
}

#[test]
fn a_method_that_never_runs_is_left_out_of_the_build() {
    let filler = "sum += x * 3;\n".repeat(800);
    let library = r#"mod idle;
        pub trait Shape { fn area(&self) -> u32; }
        pub struct Square(u8);
        impl Shape for Square { fn area(&self) -> u32 { u32::from(self.0).pow(2) } }

        #[mr_runtime::metamorphic(dmo = "Double(side)", rel = "eq(4*f)")]
        pub fn area(side: u8) -> u32 { <dyn Shape>::area(&Square(side)) }"#;
    let idle = format!(
        "pub struct Blob;\nimpl crate::Shape for Blob {{ fn area(&self) -> u32 {{ let (mut sum, x) = (0, 1);\n{filler} sum }} }}"
    );
    let fixture = Fixture::new("score_idle", library);
    let document = fixture.write("src/idle.rs", idle).mr(&["score", "--json", "--cases=30"]).expect(0).json();
    assert_eq!(all(&document, "function"), json!(["Square::area", "area"]));
    // Ids count what was compiled.
    let last = items(&document["functions"][0]["outcomes"]).last().unwrap();
    assert_eq!(last["id"].as_u64().unwrap() + 1, document["mutants"]);
}

#[test]
#[cfg(unix)]
fn a_function_is_printed_when_it_is_ready_and_kept_after_an_interrupt() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let source = r#"
        #[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
        pub fn quick(n: u8) -> u8 { n }

        #[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
        pub fn stuck(n: u8) -> u8 { if false { std::thread::park() } n }"#;
    let mut command = Fixture::new("score_interrupted", source).mr_command();
    command.args(["score", "--cases=30", "--timeout=600"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("quick"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let rest = Vec::from_iter(lines).join("\n");
    assert!(rest.contains("total until the interrupt: score 66.6% (2 of 3 killed)"), "{rest}");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
