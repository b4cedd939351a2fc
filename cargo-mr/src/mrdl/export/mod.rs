//! From a test to an MRDL relation.

pub(super) mod lower;

use anyhow::{Result, ensure};
use mr_runtime::wire::{Description, FunctionInfo, Purpose};
use mr_syntax::relation::Comparison;

use super::expression;
use super::model::{Alternatives, Clause, Rule, Tolerance};
use super::{Relation, Surroundings};
use crate::workspace::Test;
use lower::Lowering;

/// Keys that say how a relation is run rather than what it claims, and that a file has no place for.
const RUN_KEYS: [&str; 6] = ["example", "cases", "seed", "timeout_ms", "types", "block_on"];

/// The test as a relation, or why MRDL cannot express it.
pub fn relation(test: &Description, surroundings: &Surroundings) -> Result<Relation> {
    ensure!(test.purpose == Purpose::Relation, "MRDL has no known outputs");
    ensure!(test.compose.is_empty(), "MRDL has no `compose`");
    ensure!(test.class() != "1-0", "MRDL has no relations of one call");
    ensure!(test.fixtures.is_empty(), "MRDL has no `fixture`");
    ensure!(test.histories.is_empty(), "MRDL has no `history`");
    let parameters = parameter_names(&test.function)?;
    if let Some(var) = test.vars.iter().find(|var| is_used(&var.name, test)) {
        anyhow::bail!("MRDL has no `vars`, and it draws `{}`", var.name);
    }

    let lowering = Lowering::new(&parameters, &test.output, surroundings);
    if !test.dmo.is_empty() {
        lowering.dmo(&test.dmo.parse()?)?;
    }
    let output = lowering.rel(&syn::parse_str(&test.rel)?)?;
    let changes = lowering.follow_up();
    ensure!(!changes.is_empty(), "its follow-up is the same as its source");
    let changed = |root: &str| changes.iter().any(|(path, _)| path.split('.').next() == Some(root));
    let unchanged =
        parameters.iter().filter(|name| !changed(name)).map(|name| (name.clone(), expression::source(name)));
    let definitions = changes.iter().cloned().chain(unchanged);
    let mut input = Alternatives::all(
        definitions.map(|(path, value)| Clause::compare(expression::follow_up(&path), Comparison::Eq, value)),
    );

    for constraint in constraints(&lowering, &test.domain, &test.valid)? {
        input = input.and(&constraint)?;
        // A choice among values that do not change would only square the number of alternatives.
        let mut vars = constraint.clauses().flat_map(Clause::vars);
        if constraint.0.len() == 1 || vars.any(|var| changed(var.root())) {
            input = input.and(&constraint.map(Clause::on_follow_up))?;
        }
    }
    for constraint in constraints(&lowering, &test.source, &test.when)? {
        input = input.and(&constraint)?;
    }
    let tolerance = (!test.tol.is_empty()).then(|| Tolerance::parse(&test.tol)).transpose();
    let tolerance = tolerance.map_err(|_| {
        anyhow::anyhow!("MRDL holds only a `tol` of plain numbers, and not `tol({})`", test.tol)
    })?;
    let mixes_and_with_or = input.mixes_and_with_or() || output.mixes_and_with_or();
    let rule = Ok(Rule { input, output, tolerance });
    Ok(Relation { name: Some(test.name.clone()), line: 0, mixes_and_with_or, rule })
}

/// The keys of an exported test that the file does not keep.
pub fn keys_not_kept(test: &Test, surroundings: &Surroundings) -> Vec<&'static str> {
    RUN_KEYS.into_iter().filter(|key| surroundings.has(test, key)).collect()
}

/// Whether the test has a `tol`, which only `cargo mr` reads from the file.
pub fn has_tolerance(relation: &Relation) -> bool {
    relation.rule.as_ref().is_ok_and(|rule| rule.tolerance.is_some())
}

/// The names as MRDL spells them.
pub(super) fn parameter_names(function: &FunctionInfo) -> Result<Vec<String>> {
    let names = function.parameters.iter().flat_map(crate::source::syntax::bindings);
    let names: Vec<String> = names.map(|name| name.trim_start_matches("r#").to_owned()).collect();
    for name in &names {
        ensure!(
            !names.contains(&format!("{name}_")),
            "MRDL cannot tell `{name}_` from the follow-up of `{name}`"
        );
    }
    Ok(names)
}

/// A shared `vars` entry is no obstacle to a relation that never names it.
fn is_used(name: &str, test: &Description) -> bool {
    let texts = [&test.dmo, &test.rel].into_iter().chain(&test.when).chain(&test.valid);
    texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).any(|word| word == name)
}

fn constraints(
    lowering: &Lowering,
    domains: &[(String, String)],
    conditions: &[String],
) -> Result<Vec<Alternatives>> {
    let domains = domains.iter().map(|(target, domain)| {
        lowering.membership(&lowering.target(&syn::parse_str(target)?)?, &syn::parse_str(domain)?)
    });
    domains.chain(conditions.iter().map(|text| lowering.condition(&syn::parse_str(text)?))).collect()
}
