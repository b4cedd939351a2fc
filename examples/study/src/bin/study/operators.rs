//! RQ3 to RQ5: what each operator and each kind of relation kills, all on the same part of the domain.

use std::cmp::Ordering;

use anyhow::Result;

use crate::attributes::{OPERATORS, Operator};
use crate::lab::Lab;
use crate::programs::{PROGRAMS, Program};
use crate::scores::{Scores, Trial};
use crate::table::{Table, percent};

const JFUZZ: [&str; 4] = ["inc_equality", "dec_equality", "to_zero", "to_a_million"];

pub fn tables(reference: &Scores) -> Result<Vec<Table>> {
    let lab = Lab::of_programs("operators", |program| {
        let rules =
            OPERATORS.iter().flat_map(|it| [it.equality(&program.line), it.inequality(&program.line)]);
        program.with_relations(&rules.chain(program.line.jumps()).collect::<Vec<_>>())
    })?;
    let scores: Scores = lab.cargo_mr(&["score", "--cases", "100"])?;
    scores.check_mutants(reference)?;

    let score = |program: &Program, tests: &[String]| {
        let killable = reference.main_function(program).killable();
        scores.main_function(program).score(&killable, Trial::WHOLE, |name| tests.iter().any(|it| it == name))
    };
    let row = |tests: &[String]| PROGRAMS.each_ref().map(|program| percent(score(program, tests)));
    let all = |kind| OPERATORS.each_ref().map(|operator| operator.test(kind));
    let table =
        |title, label| Table::new(title, [label].into_iter().chain(PROGRAMS.iter().map(|it| it.name)));

    let mut jfuzz = table("RQ3: against the operators of JFuzz, at 100 groups", "operators");
    jfuzz.row("JFuzz's 4", row(&JFUZZ.map(String::from)));
    jfuzz.row("μMT's 12", row(&all("equality")));

    let mut kinds = table("RQ4: equalities against inequalities, at 100 groups", "relations");
    kinds.row("12 equalities", row(&all("equality")));
    kinds.row("12 inequalities", row(&all("inequality")));

    let mut each = table("RQ5.1: each operator's equality (and inequality), at 100 groups", "operator");
    for operator in &OPERATORS {
        let [equal, unequal] = ["equality", "inequality"].map(|kind| row(&[operator.test(kind)]));
        each.row(
            operator.name,
            equal.iter().zip(unequal).map(|(equal, unequal)| format!("{equal} ({unequal})")),
        );
    }

    let mut composites = table("RQ5.2: the 8 composites, each against the better of its two parts", "scores");
    let against_parts = |program, composite: &Operator| {
        let alone = |operator: &Operator| score(program, &[operator.test("equality")]);
        let parts = OPERATORS.iter().filter(|it| composite.name.split('_').any(|part| part == it.name));
        alone(composite).total_cmp(&parts.map(alone).fold(0.0, f64::max))
    };
    for (label, order) in
        [("higher", Ordering::Greater), ("the same", Ordering::Equal), ("lower", Ordering::Less)]
    {
        let count = |program| {
            OPERATORS.iter().filter(|it| it.is_composite() && against_parts(program, it) == order).count()
        };
        composites.row(label, PROGRAMS.iter().map(|program| count(program).to_string()));
    }
    Ok(vec![jfuzz, kinds, each, composites])
}
