//! Rules that hold on a part of the domain.
//!
//! A group that no piece covers yet is the seed of the next: a rule is fitted to inputs close around it, and
//! then the region of that rule is surveyed.

use std::collections::HashSet;

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::condition::{Condition, all_hold};
use super::expr::{Arithmetic, Expr};
use super::fit::{Table, is_round};
use super::region::Surveyor;
use super::rule::{Comparison, Rule, SOURCE};
use super::sample::key;
use super::separate::Example;
use super::subject::{Input, Precision, SlotKind, Stopped};
use super::templates;
use super::trial::{Group, Reader, Trial};

/// How many seeds may come to nothing. Each piece that is found allows one more.
const PATIENCE: usize = 6;
/// A piece must cover this many groups that no other does.
const FEWEST_NEW: usize = 3;
/// The highest probability with which a rule may hold throughout a piece by chance.
const COINCIDENCE: f64 = 1e-8;

pub(super) struct Piece {
    pub rule: Rule,
    pub when: Vec<Condition>,
}

pub(super) struct Splitter<'a, 'b> {
    pub trial: &'a mut Trial<'b>,
    pub reader: &'a Reader<'a>,
    pub groups: &'a [Group],
    pub rng: &'a mut SmallRng,
}

impl Splitter<'_, '_> {
    /// Up to `most` pieces with equalities. Without `arithmetic`, the only rule is that nothing changes.
    pub fn equalities(&mut self, arithmetic: bool, most: usize) -> Result<Vec<Piece>, Stopped> {
        let (mut pieces, mut failures): (Vec<Piece>, _) = (Vec::new(), 0);
        let mut covered: Vec<bool> = self.groups.iter().map(|group| !group.changed).collect();
        let mut shapeless: Vec<Rule> = Vec::new();
        for (index, seed) in self.groups.iter().enumerate() {
            if pieces.len() == most || failures >= PATIENCE + pieces.len() {
                break;
            }
            // A rule whose region has twice proved to have no simple shape must not use up every attempt.
            let explains = |rule: &&Rule| self.reader.judge(rule, seed) == Some(true);
            if covered[index] || shapeless.iter().filter(explains).count() >= 2 {
                continue;
            }
            let rule = if arithmetic {
                self.local_rule(seed)?
            } else {
                let same = Rule::plain(Comparison::Equal);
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
                shapeless.push(rule);
                failures += 1;
                continue;
            };
            let inside = self.coverage(&when);
            let new = inside.iter().zip(&covered).filter(|(inside, covered)| **inside && !**covered).count();
            covered.iter_mut().zip(&inside).for_each(|(covered, inside)| *covered |= inside);
            if new >= FEWEST_NEW {
                let is_within =
                    |old: &Piece| self.coverage(&old.when).iter().zip(&inside).all(|(old, new)| old <= new);
                pieces.retain(|old| old.rule != rule || !is_within(old));
                pieces.push(Piece { rule, when });
            } else {
                failures += 1;
            }
        }
        Ok(pieces)
    }

    /// The piece of an inequality, if it is large and simple.
    pub fn inequality(&mut self, comparison: Comparison) -> Result<Option<Piece>, Stopped> {
        let rule = Rule::plain(comparison);
        let strict = Rule::plain(match comparison {
            Comparison::AtLeast => Comparison::Greater,
            Comparison::AtMost => Comparison::Less,
            _ => comparison,
        });
        let seed = self.groups.iter().find(|group| self.reader.judge(&strict, group) == Some(true));
        let Some(seed) = seed else { return Ok(None) };
        let is_worthwhile = |splitter: &Self, when: &Vec<Condition>| {
            let covered = splitter.coverage(when).into_iter().filter(|inside| *inside).count();
            !when.is_empty() && 5 * covered >= splitter.groups.len()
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
            let groups = self.trial.run(&inputs)?;
            let mut table = self.reader.table(groups.iter().flatten());
            // A line passes through any two points, so two steps of a staircase show nothing together.
            let own = self.reader.row(seed)[SOURCE];
            let other = table.rows.iter().map(|row| row[SOURCE]).find(|it| *it != own);
            if table.rows.iter().all(|row| row[SOURCE] == own || Some(row[SOURCE]) == other) {
                table.rows.retain(|row| row[SOURCE] == own);
            }
            // One row from across an edge can be fitted with a further term, but it is in only one half.
            let (front, back) = table.rows.split_at(table.rows.len() / 2);
            let parts = [&table.rows, front, back].map(|rows| Table { rows: rows.to_vec(), ..table });
            let rules = parts.iter().filter_map(|part| Some(templates::mapping_rule(part, degree)?.rule()));
            let fitting = rules.filter(|rule| {
                self.reader.judge(rule, seed) == Some(true)
                    && table.bears_out(rule)
                    && !is_blend(rule, &self.reader.row(seed))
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
        let Self { trial, reader, groups, rng } = self;
        let example =
            |group: &Group| Some(Example { holds: reader.judge(rule, group)?, input: group.input.clone() });
        let mut judge = |inputs: &[Input]| {
            let groups = trial.run(inputs)?;
            Ok(groups.iter().map(|group| reader.judge(rule, group.as_ref()?)).collect())
        };
        let (slots, constants) = (&reader.slots[..], reader.constants);
        let examples = groups.iter().filter_map(example).collect();
        let cases = slots.iter().filter(|slot| !slot.is_quantity()).count();
        let most_conditions = if rule.comparison == Comparison::Equal { 4 + cases } else { 2 };
        let mut surveyor =
            Surveyor { slots, constants, judge: &mut judge, examples, lenient: false, most_conditions, rng };
        let Some(when) = surveyor.survey(&seed.input)? else { return Ok(None) };
        let telling: HashSet<_> = surveyor.inside(&when).take(200).map(|it| key(&it.input)).collect();
        let chance = reader.chance(rule, groups).clamp(0.02, 0.6);
        Ok((chance.powi(telling.len() as i32) <= COINCIDENCE).then_some(when))
    }
}

/// Whether `f` has an odd factor beside other terms. Such a rule has been bent to fit two pieces at once.
fn is_blend(rule: &Rule, row: &[f64]) -> bool {
    let mut raised = row.to_vec();
    raised[SOURCE] += row[SOURCE].abs() + 1.0;
    let factor = (rule.right.value(&raised) - rule.right.value(row)) / (row[SOURCE].abs() + 1.0);
    matches!(rule.right, Expr::Binary(Arithmetic::Add | Arithmetic::Subtract, ..)) && !is_round(factor.abs())
}
