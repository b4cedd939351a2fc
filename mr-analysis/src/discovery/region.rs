//! Finding, by experiment, the part of the domain around one input where something holds.
//!
//! Conditions are chosen to fit the examples so far, each threshold is made exact by bisection, and the result
//! is tested at its edges and corners. Whatever fails is a further example for the next round.

use mr_runtime::value::Precision;
use mr_syntax::operator::{OPERATORS, Operator};
use mr_syntax::relation::Comparison;
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::condition::{Condition, Feature, all_hold};
use super::constant::{Constant, Constants, shortest_decimal};
use super::separate::{LabelledInput, Separator};
use super::slot::Slot;
use super::subject::{Input, Stopped};

const ROUNDS: usize = 8;
const REFUTATION_INPUTS: usize = 64;
const BISECTIONS: usize = 12;

/// Says for each input whether the claim holds, or `None` if the input shows nothing.
pub(super) type Check<'a> = dyn FnMut(&[Input]) -> Result<Vec<Option<bool>>, Stopped> + 'a;

/// Finds the conditions under which a claim holds, by testing further inputs.
pub(super) struct RegionFinder<'a> {
    pub slots: &'a [Slot],
    pub constants: &'a Constants,
    pub check: &'a mut Check<'a>,
    /// The inputs that have been tested. There is at least one.
    pub examples: Vec<LabelledInput>,
    /// For the region where the function is defined: it may have holes, and edges that are no round numbers.
    pub lenient: bool,
    pub max_conditions: usize,
    pub rng: &'a mut SmallRng,
}

/// A bound on a feature, with the values just inside and outside it, and an input that fails beyond it.
struct Threshold {
    condition: Condition,
    feature: Feature,
    inside: f64,
    outside: f64,
    witness: Input,
    is_exact: bool,
}

impl RegionFinder<'_> {
    /// The conditions, or `None` if the region has no simple shape.
    pub fn find(&mut self, seed: &Input) -> Result<Option<Vec<Condition>>, Stopped> {
        let drawn = self.examples.len();
        self.look_along_each_slot(seed)?;
        let mut inexact_rounds = 0;
        for _ in 0..ROUNDS {
            let separator = Separator {
                slots: self.slots,
                examples: &self.examples,
                seed,
                holes: self.lenient,
                max_conditions: self.max_conditions,
            };
            let Some(mut conditions) = separator.separate() else { break };
            let mut edges = Vec::new();
            for index in (0..conditions.len()).rev() {
                if let Condition::Bound(feature, side @ (Comparison::Lt | Comparison::Gt), _) =
                    conditions[index]
                {
                    match self.edge(&conditions, index, feature, side)? {
                        Some(edge) => {
                            conditions[index] = edge.condition.clone();
                            edges.push(edge);
                        }
                        None => drop(conditions.remove(index)),
                    }
                }
            }
            self.prune(&mut conditions);
            edges.retain(|edge| conditions.contains(&edge.condition));
            // If thresholds keep coming out as no round number, the edge is a curve, which no condition describes.
            inexact_rounds += usize::from(!self.lenient && edges.iter().any(|edge| !edge.is_exact));
            if inexact_rounds == 2 {
                break;
            }
            self.try_to_refute(&conditions, &edges, drawn)?;
            if self.inside(&conditions).all(|example| example.holds) {
                for edge in if self.lenient { &[][..] } else { &edges } {
                    if !(edge.is_exact && self.is_straight(edge, &conditions, drawn)?) {
                        return Ok(None);
                    }
                }
                return Ok(Some(self.with_seen_cases(conditions)));
            }
        }
        Ok(None)
    }

    pub fn inside<'s>(&'s self, conditions: &'s [Condition]) -> impl Iterator<Item = &'s LabelledInput> {
        self.examples.iter().filter(|example| all_hold(conditions, self.slots, &example.input))
    }

    fn test(&mut self, inputs: Vec<Input>) -> Result<Vec<Option<bool>>, Stopped> {
        let verdicts = (self.check)(&inputs)?;
        let judged = inputs.into_iter().zip(&verdicts);
        self.examples
            .extend(judged.filter_map(|(input, holds)| Some(LabelledInput { input, holds: (*holds)? })));
        Ok(verdicts)
    }

    /// Removes the conditions that exact bounds have made needless.
    fn prune(&self, conditions: &mut Vec<Condition>) {
        for index in (0..conditions.len()).rev() {
            let condition = conditions.remove(index);
            if self.inside(conditions).any(|example| !example.holds) {
                conditions.insert(index, condition);
            }
        }
    }

    /// Leaves out the cases that never occur inside, of which nothing is known.
    fn with_seen_cases(&self, conditions: Vec<Condition>) -> Vec<Condition> {
        let narrow = |condition: &Condition| {
            let Condition::Among(slot, allowed) = condition else { return condition.clone() };
            let is_seen = |case| {
                self.inside(&conditions).any(|it| self.slots[*slot].case(&it.input[*slot]) == Some(case))
            };
            Condition::Among(*slot, (0..allowed.len()).map(is_seen).collect())
        };
        conditions.iter().map(narrow).collect()
    }

    fn look_along_each_slot(&mut self, seed: &Input) -> Result<(), Stopped> {
        let mut inputs: Vec<Input> = Vec::new();
        for slot in 0..self.slots.len() {
            for _ in 0..16 {
                let mut input = seed.clone();
                input[slot] = self.examples.choose(self.rng).expect("there are examples").input[slot].clone();
                if !inputs.contains(&input) {
                    inputs.push(input);
                }
            }
        }
        self.test(inputs).map(drop)
    }

    /// New inputs that satisfy the conditions. Their parts come from the first `drawn` examples, as the later
    /// ones crowd around the edges.
    fn mixtures(&mut self, conditions: &[Condition], count: usize, drawn: usize) -> Vec<Input> {
        let inside: Vec<Input> = self.inside(conditions).map(|example| example.input.clone()).collect();
        let mut mixture = || {
            let mut input = inside.choose(self.rng)?.clone();
            for slot in (0..self.slots.len()).cycle().take(24 * self.slots.len()) {
                let mut datum = self.examples[..drawn].choose(self.rng)?.input[slot].clone();
                std::mem::swap(&mut input[slot], &mut datum);
                if !all_hold(conditions, self.slots, &input) {
                    input[slot] = datum;
                }
            }
            Some(input)
        };
        (0..count).filter_map(|_| mixture()).collect()
    }

    /// Tries new inputs inside, with some of their numbers pushed to the thresholds.
    fn try_to_refute(
        &mut self,
        conditions: &[Condition],
        edges: &[Threshold],
        drawn: usize,
    ) -> Result<(), Stopped> {
        let mut inputs = self.mixtures(conditions, REFUTATION_INPUTS, drawn);
        for input in &mut inputs {
            for edge in edges.iter().filter(|_| self.rng.random_bool(0.4)) {
                if let Some(moved) = edge.feature.moved(self.slots, input, edge.inside, conditions) {
                    *input = moved;
                }
            }
        }
        self.test(inputs).map(drop)
    }

    /// Whether other inputs too hold at the edge and fail just beyond. If not, it only cuts a corner off a curved region.
    fn is_straight(
        &mut self,
        edge: &Threshold,
        conditions: &[Condition],
        drawn: usize,
    ) -> Result<bool, Stopped> {
        let others: Vec<Condition> = conditions.iter().filter(|it| **it != edge.condition).cloned().collect();
        let (mut within, mut beyond) = (Vec::new(), Vec::new());
        for input in self.mixtures(conditions, 32, drawn) {
            let slots = self.slots.iter().zip(input.iter().zip(&edge.witness));
            // A threshold may matter in only some cases, such as the witness's.
            let pick = |(slot, (own, witness)): (&Slot, _)| if slot.is_quantity() { own } else { witness };
            let input: Input = slots.map(pick).cloned().collect();
            within.extend(edge.feature.moved(self.slots, &input, edge.inside, conditions));
            beyond.extend(edge.feature.moved(self.slots, &input, edge.outside, &others));
        }
        let verdicts: Vec<bool> = self.test(beyond)?.into_iter().flatten().collect();
        let failures = verdicts.iter().filter(|holds| !**holds).count();
        Ok(4 * failures >= verdicts.len().max(1) && !self.test(within)?.contains(&Some(false)))
    }

    /// Makes a bound exact, by moving the nearest failure towards the inside. `None` if it is not needed.
    fn edge(
        &mut self,
        conditions: &[Condition],
        index: usize,
        feature: Feature,
        side: Comparison,
    ) -> Result<Option<Threshold>, Stopped> {
        let others = [&conditions[..index], &conditions[index + 1..]].concat();
        // With this sign, the inside lies at higher values.
        let sign = if side == Comparison::Gt { 1.0 } else { -1.0 };
        let slots = self.slots;
        let height = |input: &Input| sign * feature.value(slots, input);
        let is_shut_out = |it: &&LabelledInput| !it.holds && !conditions[index].holds(slots, &it.input);
        let failures = self.inside(&others).filter(is_shut_out).map(|it| &it.input);
        let Some(witness) = failures.max_by(|a, b| height(a).total_cmp(&height(b))).cloned() else {
            return Ok(None);
        };
        // The nearest example that holds may do so by chance, or by another case's threshold.
        let mut heights_inside: Vec<f64> = self.inside(conditions).map(|it| height(&it.input)).collect();
        heights_inside.sort_by(f64::total_cmp);
        let Some(&start) = heights_inside.get(heights_inside.len() / 4) else { return Ok(None) };
        let (mut outside, mut inside) = (height(&witness), start);

        let precision = feature.precision(slots);
        let edge = |bound: Constant, closed: bool, inside: f64, outside: f64, is_exact: bool| {
            let side = match side {
                Comparison::Gt if closed => Comparison::Ge,
                Comparison::Lt if closed => Comparison::Le,
                _ => side,
            };
            let condition = Condition::Bound(feature, side, bound);
            let (inside, outside, witness) = (sign * inside, sign * outside, witness.clone());
            Some(Threshold { condition, feature, inside, outside, witness, is_exact })
        };
        for _ in 0..BISECTIONS {
            let guess = self.guess(sign * outside, sign * inside);
            let at = sign * guess.value();
            let step = match precision {
                Precision::Integer => 1.0,
                Precision::Double => 1e-5 * at.abs().max(0.1),
                Precision::Single => 1e-3 * at.abs().max(1.0),
            };
            let evenly = (1..8).map(|part| outside + (inside - outside) * f64::from(part) / 8.0);
            let points = [at - step, at, at + step].into_iter().chain(evenly);
            let moved = |point| {
                feature.moved(slots, &witness, sign * point, &others).unwrap_or_else(|| witness.clone())
            };
            let inputs: Vec<Input> = points.map(moved).collect();
            let heights: Vec<f64> = inputs.iter().map(height).collect();
            let verdicts = self.test(inputs)?;
            let having =
                |holds| heights.iter().zip(&verdicts).filter(move |it| *it.1 == Some(holds)).map(|it| *it.0);
            let before = (outside, inside);
            outside = having(false).filter(|it| *it < inside).fold(outside, f64::max);
            inside = having(true).filter(|it| *it > outside).fold(inside, f64::min);
            if precision == Precision::Integer {
                if inside - outside <= 1.0 || before == (outside, inside) {
                    // The witness cannot always be moved: an empty list has no item to repeat.
                    let inside = heights_inside
                        .iter()
                        .copied()
                        .find(|it| *it > outside)
                        .map_or(inside, |it| it.min(inside));
                    // Drawn lengths are so few that any cut-off corner of them has a straight edge.
                    let is_exact = !feature.has_a_length(slots)
                        || inside.abs() <= 1.0
                        || [inside, outside].iter().any(|it| self.constants.literals.contains(&it.abs()));
                    return Ok(edge(Constant::decimal(sign * inside), true, inside, outside, is_exact));
                }
            } else if verdicts[0].or(verdicts[1]) == Some(false)
                && verdicts[2] != Some(false)
                && outside < at + step
            {
                // Where two sides merely converge, the tolerance makes an edge. A true one is a simple number.
                let is_exact = guess.cost <= if guess.is_rational() { 4.5 } else { 3.0 }
                    || self.is_literal(guess.value());
                let closed = verdicts[1] == Some(true);
                return Ok(edge(guess, closed, if closed { at } else { at + step }, at - step, is_exact));
            }
        }
        let margin = 1e-3 * inside.abs();
        let bound = shortest_decimal(sign * (inside + margin), margin);
        Ok(edge(bound.clone(), true, sign * bound.value(), outside, false))
    }

    /// The likeliest threshold between two numbers: a literal of the body, else the simplest number.
    fn guess(&self, from: f64, to: f64) -> Constant {
        let (middle, reach) = (from.midpoint(to), (to - from).abs() / 2.0);
        let mut literals = self.constants.literals.iter().filter(|it| (*it - middle).abs() < reach);
        let literal = literals.next().map(|&literal| Constant::decimal(literal));
        let simplest = || self.constants.simplest(middle, reach * (1.0 + 1e-9));
        literal.or_else(simplest).unwrap_or_else(|| Constant::decimal(from))
    }

    /// Whether the number is a literal of the body, or one step of an operator takes it to one.
    fn is_literal(&self, number: f64) -> bool {
        let stepped = OPERATORS.iter().filter_map(Operator::as_step).map(|step| step.apply(number));
        let is_literal =
            |image: f64| self.constants.literals.iter().any(|it| (image - it).abs() <= 1e-12 * it.abs());
        stepped.chain([number]).any(is_literal)
    }
}
