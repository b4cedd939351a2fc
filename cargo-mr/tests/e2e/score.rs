//! `cargo mr score`

use std::collections::BTreeSet;

use cargo_mr::driver::{Launch, Session};
use mr_runtime::wire::{RunVerdict, TestRun};
use serde_json::{Value, json};

use crate::harness::{Fixture, manifest};

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

#[track_caller]
pub fn mutant<'a>(function: &'a Value, original: &str, replacement: &str) -> &'a Value {
    let outcomes = &function["outcomes"];
    let found =
        items(outcomes).iter().find(|it| it["original"] == original && it["replacement"] == replacement);
    found.unwrap_or_else(|| panic!("no mutant {original} -> {replacement} in {outcomes:#}"))
}

const FEE: &str = r#"use mr_runtime::metamorphic;

#[metamorphic(domain(kg = 0..=100_000))]
#[metamorphic(name = step, when = "kg > 20 && kg < 5000", dmo = "Inc(kg)", rel = "eq(f + 3)")]
#[metamorphic(name = grows, when = "kg < 5000", dmo = "Inc(kg)", rel = "ge(f)")]
pub fn fee(kg: i64) -> i64 {
    if kg <= 20 {
        return 0;
    }
    if kg > 90_000 {
        return kg * 4;
    }
    at_least_zero(kg * 3 + 7)
}

fn at_least_zero(amount: i64) -> i64 {
    if amount < 0 { 0 } else { amount }
}

pub fn unrelated(x: i64) -> i64 {
    x + 1
}
"#;

#[test]
fn each_mutant_is_killed_survives_or_is_unreached() {
    let fixture = Fixture::new("score_fee", FEE);
    let document = fixture.mr(&["score", "--json", "--cases=300"]).expect(0).json();
    assert_eq!(fixture.read("src/lib.rs"), FEE);
    let fee = named(&document["functions"], "fee");

    let killed = mutant(fee, "3", "4");
    assert_eq!((&killed["cause"], &killed["killed_by"]), (&json!("violation"), &json!(["step"])));
    let edge = mutant(fee, "kg <= 20", "kg < 20");
    assert_eq!((&edge["status"], &edge["line"]), (&json!("survived"), &json!(7)));
    assert_eq!(edge["difference"], json!({"example": "example(kg = 20)", "original": "0", "mutant": "67"}));
    // Outside `when`, and at a threshold that only the mutant has.
    assert_eq!(mutant(fee, "90_000", "90001")["difference"]["example"], "example(kg = 90001)");
    assert_eq!(mutant(fee, "4", "5")["status"], "unreached");
    assert_eq!(mutant(fee, "amount < 0", "amount <= 0")["doubt"], "no input runs src/lib.rs:17");
    // No input at all reaches the second `0` of that line, so nothing is known of it.
    let dead = items(&fee["outcomes"]).iter().find(|it| it["line"] == 17 && it["column"] == 21).unwrap();
    assert_eq!((&dead["status"], &dead["difference"]), (&json!("unreached"), &Value::Null));
    assert!(items(&fee["outcomes"]).iter().all(|it| it["function"] != "unrelated"));

    let count =
        |status: &str| items(&fee["outcomes"]).iter().filter(|it| it["status"] == status).count() as f64;
    let all = items(&fee["outcomes"]).len() as f64;
    assert_eq!(fee["score"], count("killed") / (all - count("equivalent")));
    assert_eq!(fee["raw_score"], count("killed") / all);
    assert_eq!(fee["coverage"], 6.0 / 8.0);
    assert_eq!(named(&fee["relations"], "step")["covered_lines"], json!({"src/lib.rs": [7, 10, 13, 17]}));

    let mut joined = Vec::new();
    for shard in ["--shard=1/2", "--shard=2/2"] {
        let part = fixture.mr(&["score", "--json", "--cases=300", shard]).expect(0).json();
        joined.extend_from_slice(items(&part["functions"][0]["outcomes"]));
    }
    joined.sort_by_key(|outcome| outcome["id"].as_u64());
    assert_eq!(joined, items(&fee["outcomes"]));

    fixture
        .mr(&["score", "--cases=300", "--min-score=99"])
        .expect(1)
        .says("src/lib.rs:7:8  `kg <= 20` -> `kg < 20`")
        .says("example(kg = 20)  gives 67, not 0")
        .says("never run: src/lib.rs:11, 17")
        .complains("is below --min-score 99");
}

#[test]
fn a_mutant_meets_the_groups_that_the_same_fault_would() {
    let source = r#"
        #[mr_runtime::metamorphic(domain(a = 0..5000, b = 0..5000), dmo = "Swap(a, b)", rel = "eq(f)")]
        pub fn sum(a: i32, b: i32) -> i32 {
            if a == 1234 && b > 4000 {
                return a + b;
            }
            b + a
        }"#;
    let fixture = Fixture::new("score_draws", source);
    let document = fixture.mr(&["score", "--json", "--cases=3000", "--seed=5", "--seeds=3"]).expect(0).json();
    let (sum, relation) = (&document["functions"][0], &document["functions"][0]["relations"][0]);
    let id = &mutant(sum, "a + b", "a - b")["id"];
    let kill = items(&relation["kills"]).iter().find(|kill| kill["mutant"] == *id).unwrap();

    fixture.write("src/lib.rs", source.replace("a + b", "a - b"));
    let faulty = fixture.workspace().build_quietly().unwrap().functions().unwrap();
    let mut session = Session::new(&faulty[0].tests[0], Launch::default());
    let groups = [5, 6, 7].map(|seed| {
        let result = session.test(&TestRun::new(seed, 3000)).unwrap();
        (result.verdict == RunVerdict::Violated).then_some(result.checked + 1)
    });
    assert_eq!(kill["groups"], json!(groups));
    // The fault shows as soon as its statement runs.
    let reach = items(&relation["reaches"]).iter().find(|reach| reach["statement"] == 1).unwrap();
    assert_eq!(reach["groups"], json!(groups));
}

#[test]
#[cfg(target_os = "linux")]
fn a_mutant_that_never_returns_is_killed_by_cause() {
    let source = r#"use mr_runtime::metamorphic;
        macro_rules! hoard { () => { let mut all = Vec::new(); loop { all.push([7_u8; 9999]) } } }

        #[metamorphic(domain(n = 0..20), dmo = "Inc(n)", rel = "ge(f)")]
        pub fn count(n: u32) -> u32 {
            let mut done = 0;
            while done < n { done += 1; }
            done
        }

        #[metamorphic(domain(n = 0..20), dmo = "Inc(n)", rel = "ge(f)")]
        pub fn depth(n: u32) -> u32 {
            if n == 0 { 0 } else { depth(n - 1) }
        }

        #[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
        pub fn wild(n: i32) -> bool {
            if false { hoard!(); }
            if false { std::process::abort(); }
            if false { std::thread::park(); }
            true
        }

        #[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
        pub fn refuses(n: i32) -> Option<i32> {
            if false { None } else { Some(n.abs()) }
        }"#;
    let fixture = Fixture::new("score_wild", source);
    let arguments = ["score", "--json", "--cases=50", "--memory-limit=100", "--timeout=5"];
    let document = fixture.mr(&arguments).expect(0).json();
    let function = |name| named(&document["functions"], name);

    assert_eq!(mutant(function("count"), "done += 1", "done *= 1")["cause"], "hang");
    assert_eq!(mutant(function("depth"), "n - 1", "n * 1")["cause"], "stack_overflow");
    assert_eq!(mutant(function("depth"), "n == 0", "n < 0")["cause"], "panic");
    let switched_on = items(&function("wild")["outcomes"]).iter().filter(|it| it["original"] == "false");
    assert_eq!(switched_on.map(|it| &it["cause"]).collect::<Vec<_>>(), ["memory", "abort", "hang"]);
    // Every group is skipped, so the test fails without having checked anything.
    assert_eq!(mutant(function("refuses"), "false", "true")["status"], "survived");
}

#[test]
fn a_failing_relation_stops_the_run_and_no_mutant_fails_the_gate() {
    let source = r#"
        #[mr_runtime::metamorphic(name = wrong, dmo = "Inc(x)", rel = "eq(f)")]
        pub fn double(x: i32) -> i32 { x * 2 }

        #[mr_runtime::metamorphic(dmo = "Reverse(text)", rel = "eq(f)")]
        pub fn length(text: &str) -> usize { text.len() }"#;
    let fixture = Fixture::new("score_stops", source);
    fixture.mr(&["score"]).expect(2).complains("`mr_double::wrong` already fails").complains("follow-up");
    fixture.mr(&["score", "length", "--min-score=0"]).expect(1).complains("there is none");
    fixture.mr(&["score", "--min-score=0.9"]).expect(2).complains("write 90");
    fixture.mr(&["score", "--shard=3/2"]).expect(2).complains("K from 1 to N");
}

#[test]
fn a_workspace_is_scored_and_what_cannot_be_mutated_is_listed() {
    let library = r#"#![deny(warnings)]
        pub mod shapes;
        use mr_runtime::metamorphic;

        const fn limit(n: usize) -> usize { n * 2 }
        const fn room() -> usize { limit(2) }
        pub const TABLE: [u8; room()] = [0; 4];
        pub const fn intercept() -> i32 { line(0) }
        macro_rules! twice { ($x:expr) => { $x * 2 } }

        #[metamorphic(dmo = "Inc(x)", rel = "eq(f + 2)")]
        pub const fn line(x: i32) -> i32 { twice!(x + 5) + limit(1) as i32 }

        #[metamorphic(types(T = i32), dmo = "Reverse(xs)", rel = "eq(f)")]
        pub fn largest<T: PartialOrd + Copy>(xs: &[T]) -> Option<T> {
            xs.iter().copied().reduce(|best, x| if x > best { x } else { best })
        }

        macro_rules! make { ($name:ident) => {
            #[metamorphic(dmo = "Neg(x)", rel = "eq(f)")]
            pub fn $name(x: i32) -> i32 { x * x }
        } }
        make!(square);

        pub fn triple(x: i32) -> i32 {
            let cell = std::cell::RefCell::new(x);
            let mut held = cell.borrow_mut();
            *held = x * 3;
            drop(held);
            cell.into_inner()
        }"#;
    let shapes = r#"
        mod sides;
        #[derive(Clone, Debug, mr_runtime::Draw)]
        pub struct Panel { #[draw(1..50)] width: i32, #[draw(1..50)] height: i32 }

        #[mr_runtime::metamorphic]
        impl Panel {
            #[metamorphic(dmo = "Swap(self.width, self.height)", rel = "eq(f)")]
            pub fn outline(&self) -> i32 { score_units::scale(sides::both(self.width + self.height)) }
        }"#;
    let outside = r#"
        #[mr_runtime::metamorphic(dmo = "Inc(x)", rel = "eq(f + 3)")]
        fn wrapper(x: i32) -> i32 { score_app::triple(x) }"#;
    let fixture = Fixture::empty("score_workspace");
    fixture
        .write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"app\", \"units\"]\n")
        .write("units/Cargo.toml", manifest("score_units"))
        .write("units/src/lib.rs", "pub fn scale(x: i32) -> i32 { x * 10 }")
        .write("app/Cargo.toml", manifest("score_app") + "score_units = { path = \"../units\" }\n")
        .write("app/src/lib.rs", library)
        .write("app/src/shapes.rs", format!("\u{feff}{}", shapes.replace('\n', "\r\n")))
        .write("app/src/shapes/sides.rs", "pub fn both(half: i32) -> i32 { half * 2 }")
        .write("app/tests/outside.rs", outside);
    let document = fixture.mr(&["score", "--json", "--cases=100", "-p", "score_app"]).expect(0).json();
    let function = |name| named(&document["functions"], name);

    assert_eq!(mutant(function("line"), "x + 5", "x * 5")["status"], "killed");
    assert_eq!(mutant(function("largest"), "x > best", "x != best")["status"], "killed");
    assert_eq!(mutant(function("largest"), "x > best", "x >= best")["status"], "equivalent");
    assert_eq!(mutant(function("wrapper"), "x * 3", "x + 3")["status"], "killed");
    let files: BTreeSet<_> = items(&function("Panel::outline")["outcomes"])
        .iter()
        .map(|it| it["file"].as_str().unwrap())
        .collect();
    assert_eq!(Vec::from_iter(files), ["app/src/shapes.rs", "app/src/shapes/sides.rs"]);
    let listed: Vec<_> = items(&document["not_mutated"]).iter().map(|it| &it["what"]).collect();
    assert_eq!(listed, ["`limit`", "the body of `twice!`", "`square`"]);
}

#[test]
fn nothing_is_set_apart_without_enough_evidence() {
    let source = r#"use mr_runtime::metamorphic;

        #[metamorphic(source(n = 0..8), dmo = "Inc(n)", rel = "ge(f)")]
        #[metamorphic(example(n = 7, f = 13))]
        pub fn fib(n: u32) -> u32 { if n <= 1 { n * 1 } else { fib(n - 1) + fib(n - 2) } }

        #[metamorphic(dmo = "Neg(x)", rel = "f.0 == f2.0")]
        pub fn stamped(x: i32) -> (i32, u32) {
            (x * x * 1, std::process::id())
        }

        #[metamorphic]
        pub fn bare(x: i32) -> i32 { x + 1 }"#;
    let fixture = Fixture::new("score_doubts", source);
    let document = fixture.mr(&["score", "--json", "--cases=20"]).expect(0).json();
    let function = |name| named(&document["functions"], name);
    assert_eq!(document["equivalent"], 0);
    assert!(function("fib")["notes"][0].as_str().unwrap().contains("hangs or crashes"));
    assert!(function("fib")["score"].as_f64() > function("fib")["relation_score"].as_f64());
    assert!(function("stamped")["notes"][0].as_str().unwrap().contains("different outputs"));
    assert_eq!(mutant(function("stamped"), "x * x * 1", "x * x / 1")["difference"], Value::Null);
    assert_eq!(mutant(function("bare"), "x + 1", "x - 1")["status"], "unreached");
}

#[test]
fn a_survivors_example_works_as_pasted() {
    let source = r#"
        use std::collections::BTreeMap;
        mod kinds {
            #[derive(Clone, Debug, mr_runtime::Draw)]
            pub enum Kind { Plain, Named(String), Sized { by: u8 } }
        }
        #[derive(Clone, Debug, mr_runtime::Draw)]
        pub struct Order { kind: kinds::Kind, note: Option<String> }

        #[mr_runtime::metamorphic(dmo = "Reverse(text)", rel = "eq(f)")]
        /*here*/
        fn weigh(order: &Order, text: &str, xs: &mut Vec<f32>, pair: (char, [u8; 2]), map: BTreeMap<u8, String>) -> u8 {
            let full = order.note.is_some() && !text.is_empty() && !xs.is_empty() && !map.is_empty();
            match &order.kind {
                kinds::Kind::Named(_) if full => 1,
                kinds::Kind::Sized { .. } if full => 2,
                _ => u8::from(pair.0.is_ascii()),
            }
        }

        #[mr_runtime::metamorphic(domain(n = one_of([0, 10])), dmo = "Add(n, 10)", rel = "eq(f)")]
        fn bump(n: &mut u8, (by, _): (bool, bool)) -> bool {
            *n += 2 * u8::from(by);
            true
        }"#;
    let fixture = Fixture::new("score_paste", source);
    let document = fixture.mr(&["score", "--json", "--cases=100"]).expect(0).json();
    // What a function does to a `&mut` parameter is output too.
    let difference = json!({"example": "example(n = 0, by = true)", "original": "true, leaving 2", "mutant": "true, leaving 3"});
    assert_eq!(mutant(named(&document["functions"], "bump"), "2", "3")["difference"], difference);

    let outcomes = items(&named(&document["functions"], "weigh")["outcomes"]);
    let examples: BTreeSet<_> =
        outcomes.iter().filter_map(|it| it["difference"]["example"].as_str()).collect();
    let examples = Vec::from_iter(examples).join(", ");
    assert!(examples.contains("Kind::Named(") && examples.contains("Kind::Sized {"), "{examples}");
    fixture
        .write("src/lib.rs", source.replace("/*here*/", &format!("#[mr_runtime::metamorphic({examples})]")));
    fixture.cargo(&["test", "--lib"]).expect(0).says("2 passed");
}
