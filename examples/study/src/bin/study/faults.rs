//! Given faults, each planted in a copy of its program: NumberUtil's real ones, and the matrix mutants.

use anyhow::{Result, ensure};

use crate::lab::{Lab, Test};
use crate::table::Table;

struct Fault {
    label: &'static str,
    right: &'static str,
    wrong: &'static str,
}

/// Faults of Apache Commons Lang, by their numbers in Defects4J, written anew for our program.
const NUMBER_UTIL: [Fault; 4] = [
    Fault {
        label: "1: `0x80000000` is refused",
        right: "return Ok(narrowest(sign * magnitude(digits, 16)?, long));",
        wrong: "let value = sign * magnitude(digits, 16)?;
            return match digits.len() {
                ..=8 if !long => value.try_into().map(Number::Int).or(Err(Refusal::TooLarge)),
                ..=16 => value.try_into().map(Number::Long).or(Err(Refusal::TooLarge)),
                _ => Ok(Number::Big(value)),
            };",
    },
    Fault { label: "16: `0Xfade` is refused", right: r##"["0x", "0X", "#"]"##, wrong: r##"["0x", "#"]"## },
    Fault {
        label: "24: `1.1L` is called a number",
        right: "unsigned.strip_suffix(['f', 'F', 'd', 'D'])",
        wrong: "unsigned.strip_suffix(['f', 'F', 'd', 'D', 'l', 'L'])",
    },
    Fault {
        label: "58: `1l` is refused",
        right: "Some(body) => (body, true),",
        wrong: "Some(body) if sign == 1 && body.len() == 1 => return Err(Refusal::Malformed),
            Some(body) => (body, true),",
    },
];

const STEP: &str = "*cell += a[i][k] * b[k][j]";
const MATRIX: [Fault; 4] = [
    Fault { label: "1: `+` for `*`", right: STEP, wrong: "*cell += a[i][k] + b[k][j]" },
    Fault { label: "2: `-` for `*`", right: STEP, wrong: "*cell += a[i][k] - b[k][j]" },
    Fault { label: "3: `*` for `+`", right: STEP, wrong: "*cell *= a[i][k] * b[k][j]" },
    Fault { label: "4: `c = c * a`", right: STEP, wrong: "*cell *= a[i][k]" },
];

const GROUPS: u32 = 1000;

/// For each fault, the tests that ran on it.
fn plant(experiment: &str, source: &str, faults: &[Fault]) -> Result<Vec<Vec<Test>>> {
    let module = |number| format!("fault_{number}");
    let mut modules = Vec::new();
    for (number, Fault { right, wrong, .. }) in faults.iter().enumerate() {
        ensure!(source.matches(right).count() == 1, "`{right}` should be in the program exactly once");
        modules.push((module(number), source.replace(right, wrong)));
    }
    let mut tests = Lab::new(experiment, &modules)?.test(GROUPS)?;
    Ok((0..faults.len())
        .map(|number| tests.extract_if(.., |it| it.module == module(number)).collect())
        .collect())
}

fn failures(tests: &[Test]) -> Vec<&str> {
    tests.iter().filter(|test| !test.passed).map(|test| &*test.name).collect()
}

fn number_util_tests() -> Result<Vec<Vec<Test>>> {
    plant("faults", include_str!("../../number_util.rs"), &NUMBER_UTIL)
}

fn matrix_tests() -> Result<Vec<Vec<Test>>> {
    plant("matrix", include_str!("../../matrix.rs"), &MATRIX)
}

pub fn number_util() -> Result<Table> {
    let title = format!("The real faults of NumberUtil, at {GROUPS} groups");
    let mut table = Table::new(title, ["fault", "relations violated", "such as"]);
    for (fault, tests) in NUMBER_UTIL.iter().zip(number_util_tests()?) {
        let failures = failures(&tests);
        let count = format!("{} of {}", failures.len(), tests.len());
        table.row(fault.label, [count, failures.first().unwrap_or(&"none").to_string()]);
    }
    Ok(table)
}

pub fn matrix() -> Result<Table> {
    let mutants = matrix_tests()?;
    let headings = ["test"].into_iter().chain(MATRIX.iter().map(|fault| fault.label));
    let mut table = Table::new("The matrix mutants, against relations and special values", headings);
    let mut names: Vec<&str> = mutants[0].iter().map(|test| &*test.name).collect();
    names.sort_by_key(|name| name.starts_with("known_"));
    for name in names {
        let label =
            name.strip_prefix("known_").map_or(format!("relation {name}"), |it| format!("special {it}"));
        let verdict = |tests: &Vec<Test>| if failures(tests).contains(&name) { "killed" } else { "lives" };
        table.row(label, mutants.iter().map(|tests| verdict(tests).to_owned()));
    }
    Ok(table)
}

#[test]
fn relations_catch_each_real_fault() {
    for (fault, tests) in NUMBER_UTIL.iter().zip(number_util_tests().unwrap()) {
        assert!(!failures(&tests).is_empty(), "{} is missed", fault.label);
    }
}

#[test]
fn only_the_identity_exposes_a_product_that_is_always_zero() {
    let mutants = matrix_tests().unwrap();
    let by_identity = ["add_identity", "known_a_by_identity", "known_identity_by_identity"];
    assert!(mutants.iter().all(|tests| by_identity.iter().all(|name| failures(tests).contains(name))));
    assert_eq!([failures(&mutants[2]), failures(&mutants[3])], [by_identity; 2]);
}
