//! Finding an exact equation among given terms.
//!
//! Terms are taken simplest first, and the first that earlier ones explain gives the equation. So a multiple
//! or a square of a simpler equation is never found.

use mr_runtime::value::Precision;
use mr_syntax::formula::Formula;
use mr_syntax::relation::Comparison;

use super::constant::{Constant, Constants, shortest_decimal};
use super::linear::{Basis, dot, typical};
use super::rule::{FOLLOW_UP, Rule, SOURCE, Tolerance};

/// An equation must hold on this many more rows than it had terms to choose from.
const SPARE_ROWS: usize = 4;
const MAX_TERMS: usize = 12;

/// Finite rows to fit, with variables numbered as in a [`Rule`].
#[derive(Clone)]
pub(super) struct Table<'a> {
    pub rows: Vec<Vec<f64>>,
    /// How many of the variables are outputs.
    pub outputs: usize,
    pub precision: Precision,
    pub tolerance: Tolerance,
    pub constants: &'a Constants,
}

impl Table<'_> {
    /// The share of a column that rounding alone may leave unexplained.
    pub fn noise(&self) -> f64 {
        match self.precision {
            Precision::Integer => 1e-12,
            Precision::Double => 2e-11,
            Precision::Single => 5e-6,
        }
    }

    pub fn variables(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// Whether a variable is the output of a call other than the follow-up.
    pub fn is_other_output(&self, index: usize) -> bool {
        (SOURCE..self.outputs).contains(&index)
    }

    /// Whether the rule holds on nearly all rows. A few may fail by rounding that the attribute would excuse.
    pub fn satisfies(&self, rule: &Rule) -> bool {
        let failures = self.rows.iter().filter(|row| !rule.holds(row, self.tolerance)).count();
        failures <= self.rows.len() / 16
    }
}

/// `factor` times a power of the follow-up's output.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub power: usize,
    pub factor: Formula,
}

impl Term {
    fn formula(&self) -> Formula {
        (0..self.power).fold(self.factor.clone(), |product, _| product * Formula::Variable(FOLLOW_UP))
    }
}

/// Terms that add up to zero.
#[derive(Clone, Debug)]
pub(super) struct Equation(Vec<(Constant, Term)>);

impl Equation {
    /// The equation solved for the follow-up's output, if it is linear in that.
    pub fn explicit(&self) -> Option<Rule> {
        if self.0.iter().any(|(_, term)| term.power > 1) {
            return None;
        }
        let side = |power, sign| {
            let terms = self.0.iter().filter(move |(_, term)| term.power == power);
            terms.map(move |(constant, term)| (constant.scaled(sign, 1.0), term.factor.clone()))
        };
        let mut above: Vec<_> = side(0, -1.0).collect();
        above.sort_by_key(|(_, factor)| *factor == Formula::ONE);
        let below: Vec<_> = side(1, 1.0).collect();
        let right = match &below[..] {
            // `f + f/x` reads better than `(f*x + f)/x`.
            [(_, divisor)] if *divisor != Formula::ONE => {
                let mut terms: Vec<_> =
                    above.into_iter().map(|(constant, factor)| (constant, factor.over(divisor))).collect();
                terms.reverse();
                sum(terms)
            }
            _ => sum(above) / sum(below),
        };
        Some(Rule { right, ..Rule::plain(Comparison::Eq) })
    }

    /// The equation with no division, and no minus.
    pub fn implicit(&self) -> Rule {
        let side = |negative: bool| {
            let terms = self.0.iter().filter(|(constant, _)| constant.is_negative() == negative);
            terms.fold(Formula::ZERO, |sum, (constant, term)| sum + constant.magnitude_times(term.formula()))
        };
        Rule { left: side(false), right: side(true), ..Rule::plain(Comparison::Eq) }
    }

    /// The derivative by the follow-up's output. Of a quadratic, its sign tells which root a row lies on.
    pub fn slope(&self, row: &[f64]) -> f64 {
        let part = |(constant, Term { power, factor }): &(Constant, Term)| {
            constant.value()
                * factor.value(row)
                * *power as f64
                * row[FOLLOW_UP].powi(power.saturating_sub(1) as i32)
        };
        self.0.iter().map(part).sum()
    }

    pub fn divides(&self) -> bool {
        self.0.iter().any(|(_, term)| term.power > 0 && term.factor != Formula::ONE)
    }

    /// Its most readable form.
    pub fn rule(&self) -> Rule {
        self.explicit().unwrap_or_else(|| self.implicit())
    }
}

/// Whether it is a small whole number, or the reciprocal of one.
pub(super) fn is_round(size: f64) -> bool {
    [size, size.recip()].iter().any(|it| (0.5..8.5).contains(it) && (it - it.round()).abs() < 1e-5)
}

/// Starts with a positive term, if there is one.
fn sum(mut terms: Vec<(Constant, Formula)>) -> Formula {
    if let Some(first) = terms.iter().position(|(constant, _)| !constant.is_negative()) {
        terms[..=first].rotate_right(1);
    }
    terms.into_iter().fold(Formula::ZERO, |sum, (constant, factor)| {
        let term = constant.magnitude_times(factor);
        if constant.is_negative() { sum - term } else { sum + term }
    })
}

/// The first equation among `terms` that involves the follow-up's output, if its constants are exact.
pub(super) fn equation(table: &Table, terms: &[Term]) -> Option<Equation> {
    let rows = &table.rows[..table.rows.len().min(terms.len() * 3 / 2 + 16)];
    let fit = Fit::new(table, terms, rows)?;
    let mut basis = Basis::default();
    basis.reset(rows.len());
    // An identity among the other terms, such as `f == a*b`, lets one form be traded for another.
    let (mut independent, mut identities) = (Vec::new(), Vec::new());
    for (index, column) in fit.columns.iter().enumerate() {
        if basis.rank() + SPARE_ROWS > rows.len() {
            break;
        }
        if basis.project(column) > table.noise() {
            basis.add();
            independent.push(index);
            continue;
        }
        let Some(weights) = fit.sparse(index, &independent, &basis.weights()) else { continue };
        if terms[index].power == 0 {
            identities.push(weights);
        } else {
            let equation = fit.exact(&fit.simplest_form(weights, &identities))?;
            return table.satisfies(&equation.implicit()).then_some(equation);
        }
    }
    None
}

/// The terms of one attempt, as the columns of a least-squares problem.
struct Fit<'a> {
    table: &'a Table<'a>,
    terms: &'a [Term],
    /// Each term's values, weighted by row, and then divided by its length in `lengths`.
    columns: Vec<Vec<f64>>,
    lengths: Vec<f64>,
}

impl<'a> Fit<'a> {
    fn new(table: &'a Table, terms: &'a [Term], rows: &[Vec<f64>]) -> Option<Self> {
        let values = |term: &Term| -> Vec<f64> {
            rows.iter().map(|row| term.factor.value(row) * row[FOLLOW_UP].powi(term.power as i32)).collect()
        };
        let mut columns: Vec<Vec<f64>> = terms.iter().map(values).collect();
        // Without weights, one row near a pole would drown out the rest.
        let mut extremes = vec![1.0_f64; rows.len()];
        for column in &columns {
            let usual = typical(column.iter().copied());
            extremes.iter_mut().zip(column).for_each(|(most, value)| *most = most.max(value.abs() / usual));
        }
        let mut lengths = Vec::new();
        for column in &mut columns {
            column.iter_mut().zip(&extremes).for_each(|(value, extreme)| *value /= extreme);
            let length = Some(dot(column, column).sqrt()).filter(|it| *it != 0.0).unwrap_or(1.0);
            column.iter_mut().for_each(|value| *value /= length);
            lengths.push(length);
        }
        (!rows.is_empty() && lengths.iter().all(|it| it.is_finite())).then_some(Self {
            table,
            terms,
            columns,
            lengths,
        })
    }

    /// A weight for each column, such that they add up to zero, with `target` at 1 and only `others` besides.
    fn solve(&self, target: usize, others: &[usize]) -> Option<Vec<f64>> {
        let mut basis = Basis::default();
        basis.reset(self.columns[target].len());
        for &other in others {
            (basis.project(&self.columns[other]) > 0.0).then(|| basis.add())?;
        }
        (basis.project(&self.columns[target]) <= 4.0 * self.table.noise()).then(|| {
            let mut weights = vec![0.0; self.terms.len()];
            others.iter().zip(basis.weights()).for_each(|(&other, weight)| weights[other] = -weight);
            weights[target] = 1.0;
            weights
        })
    }

    /// Solves again without the columns whose weights are only noise.
    fn sparse(&self, target: usize, others: &[usize], weights: &[f64]) -> Option<Vec<f64>> {
        [1e-2, 1e-4, 1e-6, 1e-8, 1e-10].into_iter().find_map(|least| {
            let kept = others.iter().zip(weights).filter(|(_, weight)| weight.abs() > least);
            let kept: Vec<usize> = kept.map(|(other, _)| *other).collect();
            (kept.len() < 2 * MAX_TERMS).then(|| self.solve(target, &kept))?
        })
    }

    /// The simplest term of the highest power, which gets the coefficient 1.
    fn pivot(&self, weights: &[f64]) -> usize {
        let used = (0..weights.len()).rev().filter(|&index| weights[index] != 0.0);
        used.max_by_key(|&index| self.terms[index].power).expect("an equation has a term")
    }

    fn coefficient(&self, weights: &[f64], index: usize, pivot: usize) -> f64 {
        weights[index] / self.lengths[index] / (weights[pivot] / self.lengths[pivot])
    }

    /// Adds multiples of the identities, for as long as that makes the equation simpler.
    fn simplest_form(&self, mut weights: Vec<f64>, identities: &[Vec<f64>]) -> Vec<f64> {
        let is_source = |term: &Term| term.power == 0 && term.factor == Formula::Variable(SOURCE);
        let source = self.terms.iter().position(is_source);
        loop {
            let pivot = self.pivot(&weights);
            let mut forms = Vec::new();
            for identity in identities {
                let shared = (0..weights.len()).filter(|&index| identity[index] * weights[index] != 0.0);
                let cancelling = shared.map(|index| -weights[index] / identity[index]);
                // The multiple that gives `f2 == f + ..`.
                let isolating_source = source.filter(|&index| identity[index] != 0.0).map(|index| {
                    (-weights[pivot] * self.lengths[index] / self.lengths[pivot] - weights[index])
                        / identity[index]
                });
                forms.extend(isolating_source.into_iter().chain(cancelling).map(|times| {
                    let add = |(weight, part): (&f64, &f64)| match weight + times * part {
                        sum if sum.abs() <= 1e3 * self.table.noise() * weight.abs() => 0.0,
                        sum => sum,
                    };
                    weights.iter().zip(identity).map(add).collect::<Vec<f64>>()
                }));
            }
            let costs = forms.into_iter().map(|form| (self.cost(&form), form));
            match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((cost, form)) if cost < self.cost(&weights) => weights = form,
                _ => return weights,
            }
        }
    }

    fn cost(&self, weights: &[f64]) -> f64 {
        let pivot = self.pivot(weights);
        let used = || (0..weights.len()).filter(|&index| weights[index] != 0.0);
        let is_output = |variable: &usize| self.table.is_other_output(*variable);
        let term_cost = |index: usize| {
            let (factor, size) = (&self.terms[index].factor, self.coefficient(weights, index, pivot).abs());
            let digits = shortest_decimal(size, 1e-5 * size).cost;
            let coefficient = if (size - 1.0).abs() < 1e-5 { 0.0 } else { 0.2 * digits };
            let input = if factor.mentions(|variable| !is_output(variable)) { 0.3 } else { 0.0 };
            // Where `f` takes few values, any multiple of it can stand in for a constant.
            let has_odd_factor = *factor == Formula::Variable(SOURCE) && !is_round(size);
            1.0 + factor.operations() as f64 + coefficient + input + if has_odd_factor { 3.0 } else { 0.0 }
        };
        let relates_calls = used().any(|index| self.terms[index].factor.mentions(is_output));
        used().map(term_cost).sum::<f64>() + if relates_calls { 0.0 } else { 1000.0 }
    }

    fn exact(&self, weights: &[f64]) -> Option<Equation> {
        let pivot = self.pivot(weights);
        let used: Vec<usize> = (0..weights.len()).filter(|&index| weights[index] != 0.0).collect();
        let snapped = |&index: &usize| {
            let constant = self.table.constants.snap(self.coefficient(weights, index, pivot))?;
            Some((constant, self.terms[index].clone()))
        };
        (used.len() <= MAX_TERMS).then(|| used.iter().map(snapped).collect::<Option<_>>().map(Equation))?
    }
}
