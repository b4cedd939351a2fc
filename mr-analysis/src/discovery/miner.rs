//! Mining the output relations of one input pattern, through one view of the output.

use mr_syntax::relation::Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne};
use rand::rngs::SmallRng;

use super::candidate::Engine;
use super::condition::Condition;
use super::fit::{Equation, Table};
use super::groups::{Group, GroupRunner, ViewReader};
use super::pieces::{Piece, PieceFinder};
use super::rule::Rule;
use super::sample::Stratum;
use super::search::Options;
use super::subject::Stopped;
use super::view::ViewKind;
use super::{gep, templates};

/// A rule with this much support may prove to hold, or to be a near miss. The attribute draws and compares in
/// its own way, so this is well below the 95% of a near miss.
const PROMISING: f64 = 0.88;

/// Which kinds of rule to look for, and how long.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The most pieces of a piecewise rule.
    pub pieces: usize,
    /// Powers and quotients of the outputs.
    pub nonlinear: bool,
    /// Equations that are not solved for the follow-up's output.
    pub implicit: bool,
    pub inequalities: bool,
    /// Inequalities that hold on a part of the domain.
    pub partial_inequalities: bool,
    pub gep_runs: usize,
}

/// A rule that held, or nearly, with the conditions under which it did.
pub(super) struct MinedRule {
    pub rule: Rule,
    pub fallback: Option<Rule>,
    pub when: Vec<Condition>,
    pub engine: Engine,
    /// Whether it held in every group.
    pub is_certain: bool,
}

/// Tries each kind of rule on the groups of one input pattern, simplest first.
pub(super) struct Miner<'a, 'b> {
    pub runner: &'a mut GroupRunner<'b>,
    pub reader: &'a ViewReader<'a>,
    pub groups: &'a [Group],
    pub options: &'a Options,
    pub rng: &'a mut SmallRng,
}

impl<'a, 'b> Miner<'a, 'b> {
    pub fn mine(mut self, view: ViewKind, effort: Effort) -> Result<Vec<MinedRule>, Stopped> {
        let is_number = matches!(view, ViewKind::Number(_));
        let (mut mined, mut is_piecewise) = (Vec::new(), false);
        if self.options.templates {
            let (mut best, mut has_pieces) = (self.linear(view), !is_number);
            if is_number && !best.as_ref().is_some_and(|it| it.is_certain) {
                let local = self.local_rules()?;
                (is_piecewise, has_pieces) = (local.len() >= 3, !local.is_empty());
                // A few groups can spoil the fit of a rule that holds almost everywhere.
                best =
                    best.or_else(|| local.into_iter().find_map(|it| self.whole(it, None, Engine::Templates)));
                // The rules of the pieces, multiplied together, would pass for one implicit equation.
                let nonlinear = (effort.nonlinear.then(|| self.fitted(templates::rational)).flatten())
                    .filter(|it| !is_piecewise || (it.is_certain && it.rule.is_explicit()))
                    .or_else(|| {
                        (effort.implicit && !is_piecewise).then(|| self.fitted(templates::implicit))?
                    });
                best = nonlinear.filter(|it| best.is_none() || it.is_certain).or(best);
            }
            let is_settled = best.as_ref().is_some_and(|it| it.is_certain);
            mined.extend(best);
            if !is_settled && has_pieces && effort.pieces > 0 && !matches!(view, ViewKind::Elements(_)) {
                let pieces = self.piece_finder().equalities(is_number, effort.pieces)?.into_iter();
                mined.extend(pieces.filter(|piece| !piece.when.is_empty()).map(|it| of_piece(it, None)));
            }
        }
        if mined.is_empty() && self.options.gep && is_number && !is_piecewise {
            mined.extend(self.evolved(effort.gep_runs));
        }
        let is_settled = mined.iter().any(|it| it.is_certain && it.when.is_empty() && it.rule.is_single());
        if self.options.templates && effort.inequalities && (self.options.all || !is_settled) {
            let partial = effort.partial_inequalities && is_number && (self.options.all || mined.is_empty());
            if is_number || view == ViewKind::Truth {
                mined.extend(self.inequalities(view, partial)?);
            }
        }
        Ok(mined)
    }

    fn piece_finder(&mut self) -> PieceFinder<'_, 'b> {
        PieceFinder { runner: self.runner, reader: self.reader, groups: self.groups, rng: self.rng }
    }

    /// The rule for the whole domain, if it is promising.
    fn whole(&self, rule: Rule, fallback: Option<Rule>, engine: Engine) -> Option<MinedRule> {
        let support = self.reader.support(&rule, self.groups);
        // An output that seldom changes nearly satisfies anything, and that is no sign of a bug.
        let is_promising =
            support >= PROMISING && 1.0 - support < (1.0 - self.reader.chance(&rule, self.groups)) / 4.0;
        is_promising.then_some(MinedRule {
            rule,
            fallback,
            when: Vec::new(),
            engine,
            is_certain: support == 1.0,
        })
    }

    fn of_equation(&self, equation: &Equation, table: &Table, engine: Engine) -> Option<MinedRule> {
        let implicit = equation.implicit();
        match equation.explicit() {
            Some(explicit) if !equation.divides() => self.whole(explicit, None, engine),
            // Where the divisor is often zero, the equation only says that one of two things is so.
            Some(explicit) if !table.satisfies(&explicit) => None,
            // With further calls a divisor is sometimes zero, so only a rule of two calls may divide.
            Some(explicit) if table.outputs == 2 => self
                .whole(explicit, Some(implicit.clone()), engine)
                .or_else(|| self.whole(implicit, None, engine)),
            Some(_) => self.whole(implicit, None, engine),
            None => self.whole(templates::either(table, equation).unwrap_or(implicit), None, engine),
        }
    }

    /// The tables to fit. Special values hinder a fit, so they are used only if there are too few other groups.
    fn tables(&self) -> Vec<Table<'a>> {
        let of = |stratum| self.reader.table(self.groups.iter().filter(|group| group.stratum == stratum));
        let mut tables = vec![of(Stratum::Small), of(Stratum::Uniform)];
        if tables.iter().all(|table| table.rows.len() < self.options.sample_size / 2) {
            tables.push(self.reader.table(self.groups));
        }
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    fn linear(&self, view: ViewKind) -> Option<MinedRule> {
        let same = self.whole(Rule::plain(Eq), None, Engine::Templates);
        let degree = match view {
            _ if same.as_ref().is_some_and(|it| it.is_certain) => return same,
            ViewKind::Truth | ViewKind::Identity => return same,
            ViewKind::Elements(_) => 1,
            ViewKind::Number(_) => 3,
        };
        self.fitted(|table| templates::mapping_rule(table, degree)).or(same)
    }

    /// The first fit that holds in every group, else the first that is promising.
    fn fitted(&self, fit: impl Fn(&Table) -> Option<Equation>) -> Option<MinedRule> {
        let mut promising = None;
        for table in self.tables() {
            match fit(&table).and_then(|it| self.of_equation(&it, &table, Engine::Templates)) {
                Some(mined) if mined.is_certain => return Some(mined),
                other => promising = promising.or(other),
            }
        }
        promising
    }

    /// The mapping rules that hold close around four of the groups.
    fn local_rules(&mut self) -> Result<Vec<Rule>, Stopped> {
        let changed = || self.groups.iter().filter(|group| group.changed);
        let small = changed().filter(|group| group.stratum == Stratum::Small).take(2);
        let mut rules = Vec::new();
        for seed in small.chain(changed()).take(4).collect::<Vec<_>>() {
            rules.extend(self.piece_finder().local_rule(seed)?);
        }
        Ok(rules)
    }

    fn evolved(&mut self, runs: usize) -> Option<MinedRule> {
        let Options { functions, constants, .. } = self.options;
        let mut tables = self.tables();
        tables.retain(|table| table.rows.len() >= gep::MIN_ROWS);
        // The first table is the likelier to show the function's shape.
        tables.iter().zip([runs, runs / 5]).find_map(|(table, runs)| {
            let equation = gep::evolve(table, functions, constants, runs, self.rng)?;
            self.of_equation(&equation, table, Engine::Gep)
        })
    }

    fn inequalities(&mut self, view: ViewKind, partial: bool) -> Result<Vec<MinedRule>, Stopped> {
        let support = |comparison| self.reader.support(&Rule::plain(comparison), self.groups);
        if view == ViewKind::Truth && support(Ne) == 1.0 {
            return Ok(self.whole(Rule::plain(Ne), None, Engine::Templates).into_iter().collect());
        }
        if support(Eq) == 1.0 {
            return Ok(Vec::new());
        }
        let mut mined = Vec::new();
        for (strict, weak) in [(Gt, Ge), (Lt, Le)] {
            let (rule, fallback) = (Rule::plain(strict), Rule::plain(weak));
            let certain =
                self.whole(rule, Some(fallback.clone()), Engine::Templates).filter(|it| it.is_certain);
            let whole = certain.or_else(|| self.whole(fallback.clone(), None, Engine::Templates));
            if whole.as_ref().is_some_and(|it| it.is_certain) {
                return Ok(whole.into_iter().collect());
            }
            // Groups with equal outputs support both directions, so only the others count.
            mined.extend(whole.filter(|_| 1.0 - support(weak) < (1.0 - PROMISING) * support(strict)));
        }
        for (strict, weak) in [(Gt, Ge), (Lt, Le)].into_iter().filter(|_| partial) {
            mined.extend(self.partial(strict, weak)?);
        }
        Ok(mined)
    }

    fn partial(&mut self, strict: Comparison, weak: Comparison) -> Result<Option<MinedRule>, Stopped> {
        Ok(match self.piece_finder().inequality(strict)? {
            Some(piece) => Some(of_piece(piece, Some(Rule::plain(weak)))),
            None => self.piece_finder().inequality(weak)?.map(|piece| of_piece(piece, None)),
        })
    }
}

fn of_piece(Piece { rule, when }: Piece, fallback: Option<Rule>) -> MinedRule {
    MinedRule { rule, fallback, when, engine: Engine::Templates, is_certain: true }
}
