//! `cargo mr report`, as far as it can be checked without a browser.

use serde_json::{Value, json};

use crate::harness::{Fixture, Run};

pub const SHOP: &str = include_str!("../data/shop.rs");
pub const MARKUP: &str = include_str!("../data/markup.rs");

fn relation<'a>(document: &'a Value, test: &str) -> &'a Value {
    let functions = document["functions"].as_array().unwrap();
    let mut relations = functions.iter().flat_map(|function| function["relations"].as_array().unwrap());
    relations.find(|relation| relation["test"] == test).unwrap_or_else(|| panic!("no {test} in {document:#}"))
}

#[test]
fn a_violation_is_reported_with_a_replay_that_works() {
    let fixture = Fixture::new("report_shop", SHOP);
    let document = fixture.mr(&["report", "--json", "--out", "new/folder/r.html"]).expect(1).json();
    assert_eq!((&document["held"], &document["failed"]), (&json!(7), &json!(1)));
    let (held, failed) =
        (relation(&document, "mr_baggage_fee::dearer"), relation(&document, "mr_baggage_fee::heavier"));
    assert_eq!((&held["verdict"], &held["checked"]), (&json!("held"), &json!(10_000)));
    assert_eq!(failed["verdict"], "violated");

    let replay = failed["replay"].as_str().unwrap();
    let words: Vec<&str> = replay.split(' ').collect();
    let token = words[0].strip_prefix("MR_REPLAY=").unwrap();
    let mut cargo = fixture.command(env!("CARGO"));
    let source = failed["message"].as_str().unwrap().lines().find(|line| line.contains("source ")).unwrap();
    Run::of(cargo.env("MR_REPLAY", token).args(&words[2..])).expect(101).says(source);

    let page = fixture.read("new/folder/r.html");
    for text in
        ["f(Inc_Double(a), b) = 2*f(a, b) + 2*b", "rel = &#34;eq(2*f + 2*b)&#34;", "class=\"region\"", replay]
    {
        assert!(page.contains(text), "{text}");
    }
    let pages = ["1", "1", "2"].map(|seed| {
        fixture.mr(&["report", "area", "--cases=20", "--out=r.html", "--seed", seed]).expect(0);
        fixture.read("r.html").replace("seed 2", "seed 1")
    });
    assert!(pages[0] == pages[1] && pages[0] != pages[2], "the seed alone decides what is drawn");

    let mut command = fixture.mr_command();
    let document = Run::of(command.args(["report", "area", "--json"]).env("MR_CASES", "7")).expect(0).json();
    assert_eq!(document["checked"], 14);
    assert!(document["file"].as_str().unwrap().replace('\\', "/").ends_with("target/mr/report.html"));
    fixture.mr(&["report", "--out", "src"]).expect(2).complains("is a folder");
    Run::of(fixture.mr_command().arg("report").env("MR_CASES", "many"))
        .expect(2)
        .complains("MR_CASES is `many`");
}

#[test]
fn the_score_covers_the_functions_that_hold() {
    let fixture = Fixture::new("report_score", SHOP);
    let arguments = ["report", "fee", "--score", "--cases=200", "--json", "--out=r.html"];
    let document = fixture.mr(&arguments).expect(1).complains("scored only if").json();
    let scored = document["score"]["functions"].as_array().unwrap();
    assert_eq!((scored.len(), &scored[0]["name"]), (1, &json!("parking_fee")));

    let page = fixture.read("r.html");
    let kills =
        scored[0]["relations"].as_array().unwrap().iter().map(|it| it["kills"].as_array().unwrap().len());
    assert_eq!(page.matches(">●</td>").count() + page.matches(">✕</td>").count(), kills.sum::<usize>());
    let uncovered = page.split("<tr class=\"uncovered\">").nth(1).unwrap();
    assert!(uncovered.split("</tr>").next().unwrap().contains("return 150.0;"));
    assert!(page.contains("class=\"survivors\""));
}

#[test]
fn whatever_a_function_does_the_others_go_on() {
    let library = r#"
        use mr_runtime::metamorphic;
        #[metamorphic(name = r, domain(n = 0..50), dmo = "Inc(n)", rel = "ge(f)")]
        fn hangs(n: u32) -> u32 { while n == 40 { std::thread::park() } n }
        #[metamorphic(name = r, domain(n = 0..50), dmo = "Inc(n)", rel = "ge(f)")]
        fn aborts(n: u32) -> u32 { if n == 40 { std::process::abort() } n }
        #[metamorphic(name = r, dmo = "Inc(n)", rel = "ge(f)")]
        fn panics(n: u32) -> u32 { assert!(n < 500); n }
        #[metamorphic(name = r, when = "n > n", dmo = "Inc(n)", rel = "ge(f)")]
        fn never(n: u32) -> u32 { n }
        #[metamorphic(name = r, cases = 300, dmo = "Inc(n)", rel = "ge(f)")]
        fn prints(n: u32) -> u32 { print!("{n}"); n }
        #[metamorphic(name = r, vars(k: u8 = 1..9), dmo = "Append(xs, k)", rel = "after2(xs) == after(xs)")]
        fn sorts(xs: &mut Vec<u8>) -> usize { xs.sort(); xs.len() }
        #[metamorphic]
        fn bare(n: u32) -> u32 { n }
    "#;
    let fixture = Fixture::new("report_unruly", library);
    let document = fixture.mr(&["report", "--timeout=2", "--json", "--out=r.html"]).expect(1).json();
    let verdicts = ["hangs", "aborts", "panics", "never", "prints"]
        .map(|name| relation(&document, &format!("mr_{name}::r"))["verdict"].as_str().unwrap().to_owned());
    assert_eq!(verdicts, ["hung", "crashed", "panicked", "unchecked", "held"]);
    assert_eq!(relation(&document, "mr_prints::r")["checked"], 300);

    let page = fixture.read("r.html");
    for section in page.split("class=\"function card\"").skip(1).take(2) {
        assert!(section.contains("<td>39</td>") || section.contains("<td>40</td>"), "{section}");
    }
    for text in ["xs after</th>", "with <code>k = 1</code>", "cargo mr discover bare"] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn markup_in_a_value_stays_text() {
    let fixture = Fixture::new("report_markup", MARKUP);
    fixture.mr(&["report", "--cases=100", "--out=r.html"]).expect(1).says("2 of 3 relations failed");
    let page = fixture.read("r.html");
    assert!(page.contains("&#60;/script&#62;&#60;/style&#62;"));
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (1, 1));
    assert!(!page.contains("<b id"));
}
