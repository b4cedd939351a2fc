//! The forms of equality that are tried by least squares, simplest first.

use std::ops::Range;

use mr_syntax::formula::Formula;

use super::fit::{Equation, Table, Term, equation};
use super::rule::{Rule, SOURCE};

/// A form with more terms than this is not tried.
const MAX_TERMS: usize = 130;

/// `f2 == k*f + g(inputs)`, where `g` is a polynomial of at most this degree.
pub(super) fn mapping_rule(table: &Table, degree: usize) -> Option<Equation> {
    let inputs = variables(table.outputs..table.variables());
    // With many inputs there may be too few rows for any but the last.
    (1..=degree).chain([0]).find_map(|degree| {
        let mut factors = monomials(&inputs, degree)?;
        factors.splice(1..1, variables(SOURCE..table.outputs));
        relation(table, &with_follow_up(factors))
    })
}

/// A polynomial in the outputs, or a quotient of polynomials.
pub(super) fn rational(table: &Table) -> Option<Equation> {
    let (outputs, all) = (variables(SOURCE..table.outputs), variables(SOURCE..table.variables()));
    let polynomial = |degree| relation(table, &with_follow_up(monomials(&outputs, degree)?));
    let quotient = |atoms, degree| relation(table, &powers(atoms, 1, degree)?);
    (2..=if outputs.len() == 1 { 7 } else { 3 })
        .find_map(polynomial)
        .or_else(|| (2..=4).find_map(|degree| quotient(&outputs, degree)))
        .or_else(|| (2..=3).find_map(|degree| quotient(&all, degree)))
}

/// An equation that is quadratic in the follow-up's output.
pub(super) fn implicit(table: &Table) -> Option<Equation> {
    let (outputs, all) = (variables(SOURCE..table.outputs), variables(SOURCE..table.variables()));
    let quadratic = |atoms, degree| relation(table, &powers(atoms, 2, degree)?);
    (2..=6).find_map(|degree| quadratic(&outputs, degree)).or_else(|| quadratic(&all, 2))
}

/// A quadratic as `eq(..) || eq(..)`, if each of its roots is a mapping rule.
pub(super) fn either(table: &Table, quadratic: &Equation) -> Option<Rule> {
    let root = |sign: f64| {
        let mut branch = table.clone();
        branch.rows.retain(|row| sign * quadratic.slope(row) > 0.0);
        mapping_rule(&branch, 1)?.explicit()
    };
    let mut roots = [root(1.0)?, root(-1.0)?];
    roots.sort_by_key(Rule::complexity);
    let [first, second] = roots;
    Some(Rule { otherwise: Some(second.right), ..first })
}

/// The equation of the lowest degree between the follow-up's output, to at most `power`, and `atoms`.
pub(super) fn lowest(table: &Table, atoms: &[Formula], power: usize) -> Option<Equation> {
    (1..=6).find_map(|degree| equation(table, &powers(atoms, power, degree)?))
}

/// A formula for the follow-up's output alone is no relation between calls.
fn relation(table: &Table, terms: &[Term]) -> Option<Equation> {
    equation(table, terms).filter(|found| found.implicit().mentions(|index| table.is_other_output(index)))
}

fn variables(indices: Range<usize>) -> Vec<Formula> {
    indices.map(Formula::Variable).collect()
}

fn with_follow_up(factors: Vec<Formula>) -> Vec<Term> {
    let terms = factors.into_iter().map(|factor| Term { power: 0, factor });
    terms.chain([Term { power: 1, factor: Formula::ONE }]).collect()
}

/// The monomials in `atoms` and the follow-up's output, by rising power of the output.
fn powers(atoms: &[Formula], max_power: usize, degree: usize) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    for power in 0..=max_power.min(degree) {
        terms.extend(monomials(atoms, degree - power)?.into_iter().map(|factor| Term { power, factor }));
    }
    (terms.len() <= MAX_TERMS).then_some(terms)
}

/// By rising degree, from 1 on. `None` if there are too many.
fn monomials(atoms: &[Formula], degree: usize) -> Option<Vec<Formula>> {
    // Each with its last atom, as only that or a later one may be joined to it.
    let mut found = vec![(Formula::ONE, 0)];
    let mut start = 0;
    for _ in 0..degree {
        let end = found.len();
        for shorter in start..end {
            for (index, atom) in atoms.iter().enumerate().skip(found[shorter].1) {
                found.push((found[shorter].0.clone() * atom.clone(), index));
            }
            if found.len() > MAX_TERMS {
                return None;
            }
        }
        start = end;
    }
    Some(found.into_iter().map(|(monomial, _)| monomial).collect())
}
