//! Gene expression programming (Ferreira 2001), used to mine output relations as by Hong et al.

mod gene;
mod scaling;
mod simplify;

use mr_syntax::formula::{Formula, Function, Symbol};
use rand::RngExt;
use rand::rngs::SmallRng;

use super::fit::{Equation, Table, Term, equation};
use super::rule::{FOLLOW_UP, SOURCE};
use gene::{Alphabet, Chromosome, Column, ROWS};
use scaling::{Scaled, Scaler};

pub(super) const MIN_ROWS: usize = ROWS;
const POPULATION: usize = 100;
const ELITE: usize = 3;
const TOURNAMENT: usize = 3;
/// A population soon settles on a good approximation, so many short runs beat one long one.
const GENERATIONS: usize = 20;
/// What each expressed codon adds to the logarithm of the error.
const PARSIMONY: f64 = 0.04;
/// How often in one run a fit may look exact and prove not to be.
const MAX_FALSE_FITS: usize = 20;
const DEFAULT_FUNCTIONS: [&str; 3] = ["sqrt", "exp", "ln"];

/// Evolves up to `runs` populations, until one gives an exact equation.
pub(super) fn evolve(
    table: &Table,
    functions: &[Function],
    constants: &[Symbol],
    runs: usize,
    rng: &mut SmallRng,
) -> Option<Equation> {
    if table.rows.len() < MIN_ROWS {
        return None;
    }
    let defaults = DEFAULT_FUNCTIONS.map(|name| name.parse().expect("it is listed"));
    let with_values = |formula: Formula| {
        let values: Column = std::array::from_fn(|row| formula.value(&table.rows[row]));
        (formula, values)
    };
    let mut attempt = |run: usize| {
        // Arithmetic on outputs alone gives the best relations, so it comes first.
        let (with_functions, with_inputs) =
            [(false, false), (true, false), (false, true), (true, false), (true, true)][run % 5];
        let outputs = (0..3).flat_map(|_| SOURCE..table.outputs);
        let inputs = (table.outputs..table.variables()).filter(|_| with_inputs);
        let numbers = [Formula::ONE, Formula::ONE, Formula::Int(2)];
        let terminals = outputs.chain(inputs).map(Formula::Variable).chain(numbers);
        let functions = if functions.is_empty() { &defaults[..] } else { functions };
        let alphabet = Alphabet {
            terminals: terminals
                .chain(constants.iter().cloned().map(Formula::Symbol))
                .map(with_values)
                .collect(),
            functions: if with_functions { functions.to_vec() } else { Vec::new() },
        };
        let scaler = Scaler::new(with_values(Formula::Variable(FOLLOW_UP)).1, table.noise());
        Evolution { table, alphabet, scaler, false_fits: 0, best: None }.evolve(rng)
    };
    let (run, first) = (0..runs).find_map(|run| Some((run, attempt(run)?)))?;
    // Simplifying knows no identities of functions, but other runs may find a shorter form.
    let is_arithmetic = run % 5 == 0;
    let later = (run + 1..runs).take(if is_arithmetic { 0 } else { 15 }).filter_map(attempt);
    [first].into_iter().chain(later).min_by_key(|found| {
        let rule = found.rule();
        (rule.mentions(|index| index >= table.outputs), rule.complexity())
    })
}

/// One population, from its first generation to its last.
struct Evolution<'a> {
    table: &'a Table<'a>,
    alphabet: Alphabet,
    scaler: Scaler,
    false_fits: usize,
    best: Option<Equation>,
}

impl Evolution<'_> {
    fn evolve(mut self, rng: &mut SmallRng) -> Option<Equation> {
        let mut population: Vec<(f64, Chromosome)> = Vec::new();
        for _ in 0..GENERATIONS {
            population.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut next = population[..ELITE.min(population.len())].to_vec();
            while next.len() < POPULATION {
                let child = if population.is_empty() {
                    self.alphabet.random(rng)
                } else {
                    // The population is sorted, so the lowest index wins.
                    let mut winner = || {
                        (0..TOURNAMENT).fold(POPULATION, |best, _| rng.random_range(0..POPULATION).min(best))
                    };
                    let (parent, mate) = (winner(), winner());
                    self.alphabet.breed(&population[parent].1, &population[mate].1, rng)
                };
                next.push((self.cost(&child), child));
            }
            if self.best.is_some() || self.false_fits >= MAX_FALSE_FITS {
                break;
            }
            population = next;
        }
        self.best
    }

    fn cost(&mut self, chromosome: &Chromosome) -> f64 {
        let (scaled, useful) =
            self.scaler.scale(&chromosome.each_ref().map(|gene| self.alphabet.values(gene)));
        if let Scaled::Approximate(error) = scaled {
            let length: usize = chromosome.iter().map(|gene| self.alphabet.expressed(gene).len()).sum();
            return error.ln() + PARSIMONY * length as f64;
        }
        let genes = chromosome.iter().zip(useful).filter(|(_, useful)| *useful);
        match self.exact(genes.map(|(gene, _)| self.alphabet.formula(gene)).collect()) {
            Some(found) => {
                let complexity = |it: &Equation| it.rule().complexity();
                self.best = self.best.take().into_iter().chain([found]).min_by_key(complexity);
            }
            None => self.false_fits += 1,
        }
        f64::INFINITY
    }

    fn exact(&self, mut factors: Vec<Formula>) -> Option<Equation> {
        factors.sort_by_key(Formula::operations);
        factors.insert(0, Formula::ONE);
        let with_power = |power| factors.iter().map(move |factor| Term { power, factor: factor.clone() });
        let terms: Vec<Term> = with_power(0).chain(with_power(1)).chain(with_power(2).take(1)).collect();
        let found = simplify::simplify(self.table, equation(self.table, &terms)?);
        self.relates_calls(&found).then_some(found)
    }

    /// Whether the equation breaks when the other outputs are taken from the wrong row. One that only seems to
    /// use them, as in `x*f/f`, does not.
    fn relates_calls(&self, found: &Equation) -> bool {
        let mut mixed = self.table.clone();
        for (row, other) in mixed.rows.iter_mut().zip(&self.table.rows[1..]) {
            row[SOURCE..self.table.outputs].copy_from_slice(&other[SOURCE..self.table.outputs]);
        }
        let rule = found.rule();
        let wrong = |row: &&Vec<f64>| rule.right.value(row).is_finite() && !rule.holds(row, mixed.tolerance);
        mixed.rows.iter().filter(wrong).count() > mixed.rows.len() / 8
    }
}
