//! RQ1: finding relations by mapping rule, by guessing, and with `cargo mr discover`.

use anyhow::Result;
use serde::de::IgnoredAny;

use crate::attributes::{COMPARISONS, OPERATORS, Operator};
use crate::lab::Lab;
use crate::programs::PROGRAMS;
use crate::scores::{Scores, Trial};
use crate::table::{Table, percent};

const GUESSES: usize = OPERATORS.len() * COMPARISONS.len();

pub fn guessing() -> Result<Table> {
    let lab = Lab::of_programs("guessing", |program| {
        let line = &program.line;
        let guesses =
            OPERATORS.iter().flat_map(|it| COMPARISONS.map(|(kind, sign)| it.comparison(line, kind, sign)));
        program
            .with_relations(&guesses.chain(OPERATORS.iter().map(|it| it.equality(line))).collect::<Vec<_>>())
    })?;
    let tests = lab.test(1000)?;
    let mut table = Table::new(
        "RQ1: mapping rules against random guessing",
        [
            "program",
            "rules that hold",
            "guesses that hold",
            "equalities among them",
            "guesses for all 12 operators",
        ],
    );
    for program in &PROGRAMS {
        let holds = |operator: &Operator, kind| {
            tests.iter().any(|it| it.passed && it.module == program.module && it.name == operator.test(kind))
        };
        let holding = |kind| OPERATORS.iter().filter(|operator| holds(operator, kind)).count();
        let right =
            OPERATORS.each_ref().map(|it| COMPARISONS.iter().filter(|(kind, _)| holds(it, kind)).count());
        let cells = [
            format!("{} of {}", holding("equality"), OPERATORS.len()),
            format!("{} of {GUESSES}", right.iter().sum::<usize>()),
            holding("eq").to_string(),
            format!("{:.1}", expected_draws(&right, GUESSES)),
        ];
        table.row(program.name, cells);
    }
    Ok(table)
}

/// The mean number of draws, from `all` choices, until each of some disjoint sets of these sizes has been hit.
fn expected_draws(sizes: &[usize], all: usize) -> f64 {
    if sizes.contains(&0) {
        return f64::INFINITY;
    }
    // The last hit follows from the first hit of each union of sets, by inclusion and exclusion.
    let term = |union: u32| {
        let size: usize =
            (0..).zip(sizes).filter(|(bit, _)| union >> bit & 1 == 1).map(|(_, size)| size).sum();
        let sign = if union.count_ones() % 2 == 1 { 1.0 } else { -1.0 };
        sign * all as f64 / size as f64
    };
    (1..1 << sizes.len()).map(term).sum()
}

pub fn discovery() -> Result<Table> {
    // With a list of texts as its source, NumberUtil could be called with no other.
    let listed = "(source(text = one_of(spec::numerals())))";
    let lab = Lab::of_programs("discovery", |program| program.with_relations(&[]).replace(listed, ""))?;
    // A search that the clock cuts short would depend on the machine.
    let IgnoredAny = lab.cargo_mr(&["discover", "--write", "--cases", "20000", "--time-limit", "3600"])?;
    let scores: Scores = lab.cargo_mr(&["score"])?;
    let headings = ["program", "relations", "mutants", "likely equivalent", "killed", "score", "raw"];
    let mut table = Table::new("RQ1: the relations that `cargo mr discover` writes", headings);
    for program in &PROGRAMS {
        let subject = scores.main_function(program);
        let (mutants, killable) = (subject.mutants().len(), subject.killable());
        let killed = subject.kills(&killable, Trial::WHOLE, |_| true);
        let counts =
            [subject.relations(), mutants, mutants - killable.len(), killed].map(|it| it.to_string());
        let shares = [killable.len(), mutants].map(|all| percent(killed as f64 / all as f64));
        table.row(program.name, counts.into_iter().chain(shares));
    }
    Ok(table)
}

#[test]
fn a_die_shows_all_its_faces_after_14_7_throws() {
    assert!((expected_draws(&[1; 6], 6) - 14.7).abs() < 1e-9);
    assert_eq!(expected_draws(&[2], 6), 3.0);
    assert_eq!(expected_draws(&[2, 0], 6), f64::INFINITY);
}
