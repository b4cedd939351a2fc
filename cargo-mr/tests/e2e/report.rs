//! `cargo mr report`, as far as it can be checked without a browser.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::harness::{Fixture, Run};

pub const SHOP: &str = include_str!("../data/shop.rs");
pub const MARKUP: &str = include_str!("../data/markup.rs");
pub const FORMS: &str = include_str!("../data/report_forms.rs");

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn relation<'a>(document: &'a Value, test: &str) -> &'a Value {
    let functions = document["functions"].as_array().unwrap();
    let mut relations = functions.iter().flat_map(|function| function["relations"].as_array().unwrap());
    relations.find(|relation| relation["test"] == test).unwrap_or_else(|| panic!("no {test} in {document:#}"))
}

/// What follows the first `start`, up to the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}"));
    rest.split_once(end).unwrap_or_else(|| panic!("no {end} in {rest}")).0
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
    let message = failed["message"].as_str().unwrap();
    assert!(message.contains(&format!("\n  replay      {replay}\n")), "{message}");

    let page = fixture.read("new/folder/r.html");
    let shown = between(between(&page, "<b>Replay.</b>", "<button"), "<code>", "</code>");
    assert_eq!(shown, replay);
    let words: Vec<&str> = shown.split(' ').collect();
    let token = words[0].strip_prefix("MR_REPLAY=").unwrap();
    assert_eq!(words[1..3], ["cargo", "test"]);
    let source = message.lines().find(|line| line.contains("source ")).unwrap();
    let mut cargo = fixture.command(env!("CARGO"));
    Run::of(cargo.env("MR_REPLAY", token).args(&words[2..])).expect(101).says(source).says("with  MR_REPLAY");

    for text in ["f(Inc_Double(a), b) = 2*f(a, b) + 2*b", "rel = &#34;eq(2*f + 2*b)&#34;", "class=\"plot\""] {
        assert!(page.contains(text), "{text}");
    }
    assert!(between(&page, "Inputs were skipped", "</p>").contains("<code>when</code> was false"));
    assert!(!page.contains("with the same command"));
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
    assert!(between(&page, "<tr class=\"uncovered\">", "</tr>").contains("return 150.0;"));
    let survivors = between(&page, "<ul class=\"survivors\">", "</ul>");
    assert!(survivors.contains("23:16</span> <code>return <mark>150.0</mark>;</code>"), "{survivors}");
    assert!(between(&page, "<table class=\"matrix\">", "</td>").ends_with(">survived"));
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
    let document =
        fixture.mr(&["report", "--timeout=2", "--json", "--out=r.html", "--groups=g.jsonl"]).expect(1).json();
    let verdicts = ["hangs", "aborts", "panics", "never", "prints"]
        .map(|name| relation(&document, &format!("mr_{name}::r"))["verdict"].as_str().unwrap().to_owned());
    assert_eq!(verdicts, ["hung", "crashed", "panicked", "unchecked", "held"]);
    assert_eq!(relation(&document, "mr_prints::r")["checked"], 300);

    let page = fixture.read("r.html");
    for section in page.split("class=\"function card\"").skip(1).take(2) {
        assert!(section.contains(">39</td>") || section.contains(">40</td>"), "{section}");
    }
    for text in ["xs after</th>", "with <code>k = 1</code>", "cargo mr discover bare", "What to do."] {
        assert!(page.contains(text), "{text}");
    }
    let groups = json_lines(&fixture.read("g.jsonl"));
    for (function, verdict) in [("hangs", "hung"), ("aborts", "crashed"), ("panics", "panicked")] {
        assert_eq!(groups.iter().rfind(|it| it["function"] == function).unwrap()["verdict"], verdict);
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

#[test]
fn every_group_of_the_run_is_written() {
    let fixture = Fixture::new("report_groups", FORMS);
    let run =
        |flags: &[&str]| fixture.mr(&[&["report", "--cases=60", "--json", "--out=r.html"], flags].concat());
    let document = run(&["--groups=new/g.jsonl"]).expect(1).json();
    assert_eq!(document["groups_file"], "new/g.jsonl");
    let groups = json_lines(&fixture.read("new/g.jsonl"));
    let of = |test: &str| Vec::from_iter(groups.iter().filter(|group| group["test"] == test));
    let tests =
        document["functions"].as_array().unwrap().iter().flat_map(|it| it["relations"].as_array().unwrap());
    for test in tests.filter(|test| test["role"] == "relation") {
        let rows = of(test["test"].as_str().unwrap());
        let held = rows.iter().filter(|it| it["origin"] == "search" && it["verdict"] == "held");
        assert_eq!(test["checked"], held.count(), "{test}");
        assert_eq!(rows.last().unwrap()["verdict"], test["verdict"], "{test}");
    }
    for group in of("mr_capped::grows") {
        let number = |text: &Value| text.as_str().unwrap().parse::<u32>().unwrap();
        let (n, calls) = (number(&group["inputs"]["n"]), group["calls"].as_array().unwrap());
        let calls =
            Vec::from_iter(calls.iter().map(|it| (number(&it["arguments"]["n"]), number(&it["output"]))));
        assert_eq!(calls, [(n, n.min(150)), (n + 1, (n + 1).min(150))]);
    }
    assert_eq!(of("mr_capped::grows")[0]["origin"], "example");
    assert!(of("mr_print::twice").iter().any(|group| group["origin"] == "long"));
    let shrunk = *of("mr_show::round_trip").last().unwrap();
    assert_eq!(
        shrunk["calls"],
        json!([{"role": "source", "arguments": {"n": "901"}, "output": "\"901 \"", "state": {}}])
    );

    let plain = run(&["capped"]).expect(1).json();
    assert_eq!(plain["functions"][0], document["functions"][0], "--groups changes no draw");
    let table = &plain["functions"][0]["special_values"];
    let row = |row: &Value| {
        let cells = row["relations"].as_array().unwrap().iter().map(|cell| &cell["outcome"]["verdict"]);
        json!([row["example"], row["known_output"], Vec::from_iter(cells)])
    };
    let expected = json!([
        ["example(n = 0, f = 0)", "held", ["skipped", "held"]],
        ["example(n = 160, f = 150)", "held", ["violated", "held"]],
        ["example(n = 20, f = 21)", "violated", ["held", "held"]],
        ["example(n = 7)", null, [null, "held"]],
    ]);
    assert_eq!(Value::from_iter(table.as_array().unwrap().iter().map(row)), expected);

    run(&["print", "--groups=g.csv"]).expect(1);
    let mut file = csv::Reader::from_path(fixture.root.join("g.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = file.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), groups.iter().filter(|group| group["function"] == "print").count());
    let cells =
        ["verdict", "inputs", "source_state", "follow_up_state"].map(|name| &rows[rows.len() - 1][name]);
    assert_eq!(cells, ["violated", "numbers = [0, 1], step = 1", "out = [48, 49]", "out = [49, 48]"]);
    run(&["--groups=g.txt"]).expect(2).complains("end its name in .csv");
}
