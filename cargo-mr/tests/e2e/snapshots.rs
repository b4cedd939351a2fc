//! All that each command prints on a fixed seed. After an intended change, run these with `INSTA_UPDATE=always`
//! and read the diff.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use insta::assert_snapshot;
use serde_json::Value;

use crate::harness::Fixture;

const VARIED: &str = include_str!("../data/varied.rs");

/// One crate serves most tests, so that it is built once. They take turns, as they share its scratch copy.
fn varied() -> MutexGuard<'static, Fixture> {
    static FIXTURE: LazyLock<Mutex<Fixture>> = LazyLock::new(|| Mutex::new(Fixture::new("varied", VARIED)));
    FIXTURE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `cargo mr`, and gives the command, its exit status and its standard output.
pub fn transcript(fixture: &Fixture, arguments: &str) -> String {
    let run = fixture.mr(&arguments.split(' ').collect::<Vec<_>>());
    assert!(matches!(run.status, Some(0 | 1)), "{}{}", run.stdout, run.stderr);
    let printed = if arguments.contains("--json") {
        let mut document: Value = serde_json::from_str(&run.stdout).unwrap();
        hide_times(&mut document);
        layout(&document, "")
    } else {
        run.stdout
    };
    format!("$ cargo mr {arguments}\nstatus {}\n{}\n", run.status.unwrap(), printed.trim_end())
}

fn hide_times(value: &mut Value) {
    if let Some(time) = value.get_mut("seconds_per_group") {
        *time = "[time]".into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(hide_times),
        Value::Object(fields) => fields.values_mut().for_each(hide_times),
        _ => {}
    }
}

/// JSON with each small array or object on one line.
fn layout(value: &Value, indent: &str) -> String {
    let (line, inner) = (value.to_string(), format!("{indent}  "));
    let (open, lines, close): (_, Vec<_>, _) = match value {
        _ if line.len() <= 360 => return line,
        Value::Array(items) => ('[', items.iter().map(|item| layout(item, &inner)).collect(), ']'),
        Value::Object(fields) => (
            '{',
            fields.iter().map(|(name, field)| format!("{name:?}: {}", layout(field, &inner))).collect(),
            '}',
        ),
        _ => return line,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!(",\n{inner}")))
}

#[test]
fn list() {
    let fixture = varied();
    assert_snapshot!("list_json", transcript(&fixture, "list --json"));
    assert_snapshot!("list_text", transcript(&fixture, "list"));
}

#[test]
fn score() {
    // Only relations that hold can be scored.
    let mended = VARIED
        .replace("kg <= 23.0", "kg <= 20.0")
        .replace("eq(f + k)", "le(f + k)")
        .replace("price > 70", "price < 10")
        .replace(r#""Inc(price)""#, r#""Inc(price)", when = "price > 9""#)
        .replace("4.5 * self.kg", "2.0 * self.kg");
    let fixture = Fixture::new("snapshot_score", &mended);
    assert_snapshot!("score_json", transcript(&fixture, "score --cases=100 --json"));
    assert_snapshot!("score_text", transcript(&fixture, "score --cases=100 --show-equivalent"));
}

#[test]
fn discover() {
    let fixture = varied();
    assert_snapshot!(
        "discover_json",
        transcript(&fixture, "discover --no-mutants --cases=500 --time-limit=3600 --json")
    );
    assert_snapshot!(
        "discover_text",
        transcript(&fixture, "discover discounted --cases=500 --time-limit=3600")
    );
}

#[test]
fn regions() {
    let fixture = varied();
    assert_snapshot!("regions_json", transcript(&fixture, "regions --samples=1000 --json"));
    let maps = ["fee --relation=heavier --save=saved.json", "capped --relation=step", "postage", "spaces"];
    let maps = maps.map(|which| transcript(&fixture, &format!("regions {which} --samples=1000")));
    assert_snapshot!("regions_text", maps.join("\n"));
    assert_snapshot!("regions_file", layout(&serde_json::from_str(&fixture.read("saved.json")).unwrap(), ""));
}

#[test]
fn report() {
    let fixture = varied();
    assert_snapshot!("report_json", transcript(&fixture, "report --cases=200 --out=report.html --json"));
    assert_snapshot!("report_text", transcript(&fixture, "report fee --cases=200 --out=report.html"));
}

#[test]
fn simulate() {
    let folder = Fixture::empty("snapshot_simulate");
    let runs = ["--shape=block --dims=2", "--shape=strip --dims=3", "--shape=point --dims=1 --seed=1"];
    let runs =
        runs.map(|region| transcript(&folder, &format!("simulate {region} --rate=0.05 --trials=100 --json")));
    assert_snapshot!("simulate_json", runs.join("\n"));

    // The last column of the table is a time.
    let text = transcript(&folder, "simulate --rate=0.05 --trials=100");
    let lines = text.lines().map(|line| {
        line.rsplit_once("%  ")
            .filter(|_| line.ends_with('s'))
            .map_or(line.to_owned(), |(row, _)| format!("{row}%  [time]"))
    });
    assert_snapshot!("simulate_text", lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn mrdl() {
    let fixture = Fixture::new("snapshot_mrdl", include_str!("../released/54960a6/relations.rs"));
    fixture.write("transfer.xml", include_str!("../data/transfer.xml"));
    let commands = [
        "mrdl export --out=all.xml --json",
        "mrdl import all.xml --json",
        "mrdl import transfer.xml --json",
        "mrdl import transfer.xml",
        "mrdl export norm --out=norm.xml",
    ];
    assert_snapshot!("mrdl", commands.map(|command| transcript(&fixture, command)).join("\n"));
    assert_snapshot!("mrdl_file", fixture.read("norm.xml"));
    assert_snapshot!("mrdl_left_out", transcript(&varied(), "mrdl export --out=all.xml --json"));
}

/// Only each error's first line and place, as the compiler's notes name items that users never see.
#[test]
fn type_errors() {
    let fixture = Fixture::new("snapshot_type_errors", "mod domains;\nmod types;\n");
    fixture.write("src/domains.rs", include_str!("../data/type_errors.rs"));
    fixture.write("src/types.rs", include_str!("../../../tests/ui/types.rs"));
    let run = fixture.cargo(&["test", "--lib", "--no-run", "--message-format=json"]).expect(101);
    let mut errors = BTreeSet::new();
    for line in run.stdout.lines() {
        let message = serde_json::from_str::<Value>(line).unwrap()["message"].take();
        let place = message["spans"].as_array().into_iter().flatten().find(|span| span["is_primary"] == true);
        if let Some(place) = place.filter(|_| message["level"] == "error") {
            let file = place["file_name"].as_str().unwrap().replace('\\', "/");
            let (line, column) = (&place["line_start"], &place["column_start"]);
            errors.insert(format!("{file}:{line}:{column}: {}\n", message["message"].as_str().unwrap()));
        }
    }
    assert_snapshot!(String::from_iter(errors));
}

/// What `discover --json` finds in this module of examples/study, with one relation on a line.
fn discovered_in_the_study(module: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/study/src/{module}.rs"));
    let source = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let without_tests = source.split("#[cfg(test)]\nmod tests").next().unwrap();
    let fixture = Fixture::new(&format!("study_{module}"), without_tests);
    let document = fixture
        .mr(&["discover", "--no-mutants", "--json", "--cases=1000", "--time-limit=3600"])
        .expect(0)
        .json();
    let mut lines = Vec::new();
    for function in document["functions"].as_array().unwrap() {
        lines.push(format!("{}, notes {}", function["name"], function["notes"]));
        for list in ["relations", "near_misses"] {
            for relation in function[list].as_array().unwrap() {
                let fields = relation.as_object().unwrap().values().filter(|field| !field.is_null());
                let fields: Vec<_> = fields
                    .map(|field| field.as_str().map_or_else(|| field.to_string(), str::to_owned))
                    .collect();
                lines.push(format!("  {}", fields.join(" | ")));
            }
        }
    }
    lines.join("\n")
}

#[test]
#[ignore = "slow"]
fn study_atm() {
    assert_snapshot!(discovered_in_the_study("atm"));
}

#[test]
fn study_bagg_bill() {
    assert_snapshot!(discovered_in_the_study("bagg_bill"));
}

#[test]
#[ignore = "slow"]
fn study_bill_cal() {
    assert_snapshot!(discovered_in_the_study("bill_cal"));
}

#[test]
#[ignore = "slow"]
fn study_matrix() {
    assert_snapshot!(discovered_in_the_study("matrix"));
}

#[test]
#[ignore = "slow"]
fn study_number_util() {
    assert_snapshot!(discovered_in_the_study("number_util"));
}

#[test]
#[ignore = "slow"]
fn study_parking_fee() {
    assert_snapshot!(discovered_in_the_study("parking_fee"));
}

#[test]
#[ignore = "slow"]
fn study_tax_bill() {
    assert_snapshot!(discovered_in_the_study("tax_bill"));
}
