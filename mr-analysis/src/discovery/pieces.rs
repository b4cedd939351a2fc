//! Rules that hold on a part of the domain.
//!
//! A group that no piece covers yet is the seed of the next: a rule is fitted to inputs close around it, and
//! then the region in which that rule holds is found.

use std::collections::HashSet;

use mr_runtime::value::Precision;
use mr_syntax::formula::Formula;
use mr_syntax::operator::Arithmetic;
use mr_syntax::relation::Comparison;
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::condition::{Condition, all_hold};
use super::fit::{Table, is_round};
use super::groups::{Group, GroupRunner, ViewReader};
use super::region::RegionFinder;
use super::rule::{Rule, SOURCE};
use super::sample::key;
use super::separate::LabelledInput;
use super::sliver::is_sliver;
use super::slot::SlotKind;
use super::subject::{Input, Stopped};
use super::templates;

/// How many seeds may give no piece. Each piece that is found allows one more.
const MAX_FAILED_SEEDS: usize = 6;
/// A piece must cover this many groups that no other does.
const MIN_NEW_GROUPS: usize = 3;
/// The highest probability with which a rule may hold throughout a piece by chance.
const MAX_CHANCE: f64 = 1e-8;

/// A rule, and the conditions under which it holds.
pub(super) struct Piece {
    pub rule: Rule,
    pub when: Vec<Condition>,
}

/// Finds the pieces of a rule that differs from one part of the domain to another.
pub(super) struct PieceFinder<'a, 'b> {
    pub runner: &'a mut GroupRunner<'b>,
    pub reader: &'a ViewReader<'a>,
    pub groups: &'a [Group],
    pub rng: &'a mut SmallRng,
}

impl PieceFinder<'_, '_> {
    /// Up to `most` pieces with equalities. Without `arithmetic`, the only rule is that nothing changes.
    pub fn equalities(&mut self, arithmetic: bool, most: usize) -> Result<Vec<Piece>, Stopped> {
        let (mut pieces, mut failures): (Vec<Piece>, _) = (Vec::new(), 0);
        let mut covered: Vec<bool> = self.groups.iter().map(|group| !group.changed).collect();
        let mut without_region: Vec<Rule> = Vec::new();
        // Seeds come from the strata in turn, as the thin pieces near zero matter as much as the wide ones.
        let third = self.groups.len().div_ceil(3);
        let mut seeds: Vec<(usize, &Group)> = self.groups.iter().enumerate().collect();
        seeds.sort_by_key(|(index, _)| index % third);
        for (index, seed) in seeds {
            if pieces.len() == most || failures >= MAX_FAILED_SEEDS + pieces.len() {
                break;
            }
            // A rule whose region has twice proved to have no simple shape must not use up every attempt.
            let explains = |rule: &&Rule| self.reader.judge(rule, seed) == Some(true);
            if covered[index] || without_region.iter().filter(explains).count() >= 2 {
                continue;
            }
            let rule = if arithmetic {
                self.local_rule(seed)?
            } else {
                let same = Rule::plain(Comparison::Eq);
                if !explains(&&same) {
                    continue;
                }
                Some(same)
            };
            let Some(rule) = rule else {
                failures += 1;
                continue;
            };
            let Some(when) = self.region(&rule, seed)? else {
                without_region.push(rule);
                failures += 1;
                continue;
            };
            let inside = self.coverage(&when);
            let new = inside.iter().zip(&covered).filter(|(inside, covered)| **inside && !**covered).count();
            covered.iter_mut().zip(&inside).for_each(|(covered, inside)| *covered |= inside);
            if new >= MIN_NEW_GROUPS {
                let is_within =
                    |old: &Piece| self.coverage(&old.when).iter().zip(&inside).all(|(old, new)| old <= new);
                pieces.retain(|old| old.rule != rule || !is_within(old));
                pieces.push(Piece { rule, when });
            } else {
                failures += 1;
            }
        }
        pieces.retain(|piece| !is_sliver(&piece.when, &self.reader.slots));
        Ok(pieces)
    }

    /// The piece of an inequality, if it is large and simple.
    pub fn inequality(&mut self, comparison: Comparison) -> Result<Option<Piece>, Stopped> {
        let rule = Rule::plain(comparison);
        let strict = Rule::plain(match comparison {
            Comparison::Ge => Comparison::Gt,
            Comparison::Le => Comparison::Lt,
            _ => comparison,
        });
        let seed = self.groups.iter().find(|group| self.reader.judge(&strict, group) == Some(true));
        let Some(seed) = seed else { return Ok(None) };
        let is_worthwhile = |piece_finder: &Self, when: &Vec<Condition>| {
            let covered = piece_finder.coverage(when).into_iter().filter(|inside| *inside).count();
            !when.is_empty()
                && 5 * covered >= piece_finder.groups.len()
                && !is_sliver(when, &piece_finder.reader.slots)
        };
        Ok(self
            .region(&rule, seed)?
            .filter(|when| is_worthwhile(self, when))
            .map(|when| Piece { rule, when }))
    }

    fn coverage(&self, when: &[Condition]) -> Vec<bool> {
        self.groups.iter().map(|group| all_hold(when, &self.reader.slots, &group.input)).collect()
    }

    /// An equality that holds at the seed and close around it.
    pub fn local_rule(&mut self, seed: &Group) -> Result<Option<Rule>, Stopped> {
        let numbers = self.reader.numeric.len();
        let degree = if numbers <= 3 { 3 } else { 2 };
        let count = (12 + 3 * numbers * numbers).min(80);
        for (reach, vary_listed) in [(0.3, true), (0.3, false), (0.03, false)] {
            let inputs = self.neighbours(&seed.input, reach, vary_listed, count);
            let groups = self.runner.run(&inputs)?;
            let mut table = self.reader.table(groups.iter().flatten());
            // Any two outputs lie on a line, so if there are only two, the rows with the seed's are fitted alone.
            let own = self.reader.row(seed)[SOURCE];
            let other = table.rows.iter().map(|row| row[SOURCE]).find(|it| *it != own);
            if table.rows.iter().all(|row| row[SOURCE] == own || Some(row[SOURCE]) == other) {
                table.rows.retain(|row| row[SOURCE] == own);
            }
            // A row from another piece would add a false term. One of the halves is free of it.
            let (front, back) = table.rows.split_at(table.rows.len() / 2);
            let parts = [&table.rows, front, back].map(|rows| Table { rows: rows.to_vec(), ..table });
            let rules = parts.iter().filter_map(|part| Some(templates::mapping_rule(part, degree)?.rule()));
            let fitting = rules.filter(|rule| {
                self.reader.judge(rule, seed) == Some(true)
                    && table.satisfies(rule)
                    && !spans_two_pieces(rule, &self.reader.row(seed))
            });
            if let Some(rule) = fitting.min_by_key(Rule::complexity) {
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }

    /// Inputs whose numbers are within a share `reach` of the seed's, mostly on one side of it, as it may lie
    /// at an edge. A number with few values often selects a case, so it changes only if `vary_listed`.
    fn neighbours(&mut self, seed: &Input, reach: f64, vary_listed: bool, count: usize) -> Vec<Input> {
        let mut inputs = vec![seed.clone(); count];
        for &index in &self.reader.numeric {
            let slot = &self.reader.slots[index];
            let centre = slot.number(&seed[index]).unwrap_or(0.0);
            let is_whole = slot.precision() == Precision::Integer;

            let width = (reach * centre.abs().max(1.0)).max(if is_whole { 8.0 } else { 0.0 });
            let start = centre - width * [0.0, 0.5, 1.0].choose(self.rng).expect("it is not empty");
            for input in &mut inputs {
                let other = &self.groups.choose(self.rng).expect("the seed is one").input[index];
                let near = start + width * self.rng.random::<f64>();
                match slot.kind {
                    SlotKind::Number(_) if slot.is_quantity() => {
                        input[index] = slot.with_number(other, near).unwrap_or(other.clone())
                    }
                    SlotKind::Sequence(_) if !vary_listed => {
                        input[index] = slot.with_number(other, centre).unwrap_or(other.clone());
                    }
                    _ if vary_listed => input[index] = other.clone(),
                    _ => {}
                }
            }
        }
        inputs
    }

    fn region(&mut self, rule: &Rule, seed: &Group) -> Result<Option<Vec<Condition>>, Stopped> {
        let Self { runner, reader, groups, rng } = self;
        let example = |group: &Group| {
            Some(LabelledInput { holds: reader.judge(rule, group)?, input: group.input.clone() })
        };
        let mut check = |inputs: &[Input]| {
            let groups = runner.run(inputs)?;
            Ok(groups.iter().map(|group| reader.judge(rule, group.as_ref()?)).collect())
        };
        let (slots, constants) = (&reader.slots[..], reader.constants);
        let examples = groups.iter().filter_map(example).collect();
        let cases = slots.iter().filter(|slot| !slot.is_quantity()).count();
        let max_conditions = if rule.comparison == Comparison::Eq { 4 + cases } else { 2 };
        let mut finder = RegionFinder {
            slots,
            constants,
            check: &mut check,
            examples,
            lenient: false,
            max_conditions,
            rng,
        };
        let Some(when) = finder.find(&seed.input)? else { return Ok(None) };
        let distinct: HashSet<_> = finder.inside(&when).take(200).map(|it| key(&it.input)).collect();
        let chance = reader.chance(rule, groups).clamp(0.02, 0.6);
        Ok((chance.powi(distinct.len() as i32) <= MAX_CHANCE).then_some(when))
    }
}

/// Whether `f` has an odd factor beside other terms. Such a rule has been bent to fit two pieces at once.
fn spans_two_pieces(rule: &Rule, row: &[f64]) -> bool {
    let mut raised = row.to_vec();
    raised[SOURCE] += row[SOURCE].abs() + 1.0;
    let factor = (rule.right.value(&raised) - rule.right.value(row)) / (row[SOURCE].abs() + 1.0);
    matches!(rule.right, Formula::Binary(_, Arithmetic::Add | Arithmetic::Sub, _)) && !is_round(factor.abs())
}
