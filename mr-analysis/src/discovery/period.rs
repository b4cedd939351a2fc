//! Searching for the period of one number.
//!
//! From one input, the number is moved ever further. Each distance at which the output comes back to its first
//! value may be the period, and is tried on other inputs.

use std::f64::consts::TAU;

use mr_runtime::value::Precision;
use mr_syntax::relation::Comparison;

use super::constant::{Constant, Constants};
use super::groups::share;
use super::linear::typical;
use super::rule::{Rule, Tolerance};
use super::sample::Sample;
use super::subject::{Input, Observation, Role, Signature, Stopped, Subject};
use super::view::Outcome;

/// How many inputs a likely period is first tried on.
const WITNESSES: usize = 24;
const MAX_CROSSINGS: usize = 12;
const MAX_TRIED: usize = 40;

/// The search for a period of the number in `slot`.
pub(super) struct PeriodSearch<'a> {
    pub subject: &'a mut dyn Subject,
    pub signature: &'a Signature,
    pub sample: &'a Sample,
    pub constants: &'a Constants,
    pub slot: usize,
}

impl PeriodSearch<'_> {
    /// The shortest period found.
    pub fn find(&mut self) -> Result<Option<Constant>, Stopped> {
        let slot = &self.signature.slots[self.slot];
        let number = |source: &Observation| slot.number(&source.input[self.slot]).unwrap_or(f64::NAN);
        let witnesses: Vec<&Observation> = self.sample.usable().take(WITNESSES).collect();
        // Starting from the lowest number leaves the most room to move inside the domain.
        let Some(start) = witnesses.iter().min_by(|a, b| number(a).total_cmp(&number(b))) else {
            return Ok(None);
        };
        let is_whole = slot.precision() == Precision::Integer;

        let literals = self.constants.literals.iter().map(|it| it.abs()).filter(|it| *it > 0.0).take(24);
        let products = literals.clone().flat_map(|a| literals.clone().map(move |b| a * b));
        let mut distances: Vec<f64> =
            (2..=400).map(f64::from).chain(literals.clone()).chain(products).collect();
        if !is_whole {
            distances.extend(literals.clone().map(|literal| TAU / literal));
            distances.extend(self.crossings(start)?);
        }
        distances.retain(|distance| {
            distance.is_normal() && *distance != 1.0 && (!is_whole || distance.fract() == 0.0)
        });
        distances.sort_by(f64::total_cmp);
        distances.dedup();

        let moves: Vec<_> = distances.iter().map(|&distance| (*start, distance)).collect();
        let returns =
            distances.iter().zip(self.repeats(&moves)?).filter(|(_, repeats)| *repeats == Some(true));
        let all_sources: Vec<&Observation> = self.sample.usable().collect();
        let mut near_period = None;
        for (tried, (&distance, _)) in returns.enumerate() {
            if near_period
                .as_ref()
                .map_or(tried >= MAX_TRIED, |near: &Constant| distance % near.value() != 0.0)
            {
                continue;
            }
            let period =
                if is_whole { Some(Constant::decimal(distance)) } else { self.constants.snap(distance) };
            let Some(period) = period else { continue };
            if self.share_repeating(&witnesses, period.value())? < 0.95 {
                continue;
            }
            if near_period.is_none() {
                // A flat function repeats at any distance, and one with a period of 1 is covered by `Inc`.
                let part = if is_whole { (distance * 0.382).ceil() } else { distance * 0.382 };
                let varies = self.share_repeating(&witnesses, part)? < 0.8
                    && self.share_repeating(&witnesses, 1.0)? < 1.0;
                if !(varies || is_whole && self.is_rare_event(start, distance)?) {
                    break;
                }
            }
            // Leap years nearly repeat after 4, but truly after 400. Floats fail now and then by rounding.
            if !is_whole || self.share_repeating(&all_sources[..all_sources.len().min(300)], distance)? == 1.0
            {
                return Ok(Some(period));
            }
            near_period = near_period.or(Some(period));
        }
        Ok(near_period)
    }

    /// Whether the output changes somewhere within one period, as for a test of divisibility.
    fn is_rare_event(&mut self, start: &Observation, period: f64) -> Result<bool, Stopped> {
        let moves: Vec<_> =
            (1..period.min(400.0) as u32).map(|distance| (start, f64::from(distance))).collect();
        Ok(self.repeats(&moves)?.contains(&Some(false)))
    }

    /// The first distances at which the output passes through its value at `start`.
    fn crossings(&mut self, start: &Observation) -> Result<Vec<f64>, Stopped> {
        let level = last_number(&start.outcomes[0]);
        let mut above = |distances: &[f64]| -> Result<Vec<Option<bool>>, Stopped> {
            let moves: Vec<_> = distances.iter().map(|&distance| (start, distance)).collect();
            Ok(self
                .moved(&moves)?
                .iter()
                .map(|outcome| Some(last_number(outcome.as_ref()?) > level))
                .collect())
        };
        let grid: Vec<f64> = (0..400).map(|step| 1e-3 * 1.04_f64.powi(step)).collect();
        let sides = above(&grid)?;
        let changes =
            (1..grid.len()).filter(|&index| sides[index].zip(sides[index - 1]).is_some_and(|(a, b)| a != b));
        let mut brackets: Vec<_> =
            changes.take(MAX_CROSSINGS).map(|it| (grid[it - 1], grid[it], sides[it])).collect();
        for _ in 0..42 {
            let middles: Vec<f64> = brackets.iter().map(|(near, far, _)| near.midpoint(*far)).collect();
            for ((near, far, far_side), (side, middle)) in
                brackets.iter_mut().zip(above(&middles)?.into_iter().zip(middles))
            {
                *(if side == *far_side { far } else { near }) = middle;
            }
        }
        Ok(brackets.into_iter().map(|(near, ..)| near).collect())
    }

    fn share_repeating(&mut self, witnesses: &[&Observation], distance: f64) -> Result<f64, Stopped> {
        let moves: Vec<_> = witnesses.iter().map(|&witness| (witness, distance)).collect();
        let verdicts: Vec<bool> = self.repeats(&moves)?.into_iter().flatten().collect();
        Ok(if verdicts.len() < WITNESSES / 3 { 0.0 } else { share(verdicts.into_iter()) })
    }

    /// Whether each move leaves the output as it was, or `None` if it leaves the domain.
    fn repeats(&mut self, moves: &[(&Observation, f64)]) -> Result<Vec<Option<bool>>, Stopped> {
        let precision = self.signature.views.last().map_or(Precision::Double, |view| view.precision());
        let usual = typical(self.sample.usable().map(|source| last_number(&source.outcomes[0])));
        let (same, tolerance) = (Rule::plain(Comparison::Eq), Tolerance::new(precision, usual));
        let repeats = |(outcome, (source, _)): (Option<Outcome>, &(&Observation, f64))| {
            Some(same.holds(&[last_number(&outcome?), last_number(&source.outcomes[0])], tolerance))
        };
        Ok(self.moved(moves)?.into_iter().zip(moves).map(repeats).collect())
    }

    fn moved(&mut self, moves: &[(&Observation, f64)]) -> Result<Vec<Option<Outcome>>, Stopped> {
        let slot = &self.signature.slots[self.slot];
        let input = |(source, distance): &(&Observation, f64)| {
            let (mut input, datum) = (source.input.clone(), &source.input[self.slot]);
            let moved = slot.number(datum).and_then(|number| slot.with_number(datum, number + distance));
            input[self.slot] = moved.unwrap_or_else(|| datum.clone());
            input
        };
        let inputs: Vec<Input> = moves.iter().map(input).collect();
        let outcomes = self.signature.run(self.subject, &inputs, Role::FollowUp)?;
        Ok(outcomes.into_iter().map(|it| it.into_iter().next().filter(Outcome::is_finite)).collect())
    }
}

/// The output's last view, which is numeric if any of its views is.
fn last_number(outcome: &Outcome) -> f64 {
    if let Outcome::Returned(numbers) = outcome {
        numbers.last().copied().unwrap_or(f64::NAN)
    } else {
        f64::NAN
    }
}
