//! Choosing conditions that separate the inputs where something holds from those where it fails.

use mr_syntax::relation::Comparison;

use super::condition::{Condition, Feature, all_hold};
use super::constant::Constant;
use super::slot::{Slot, SlotKind};
use super::subject::Input;

/// An input, and whether the claim held for it.
pub(super) struct LabelledInput {
    pub input: Input,
    pub holds: bool,
}

/// Learns conditions from labelled inputs, one greedy choice at a time.
pub(super) struct Separator<'a> {
    pub slots: &'a [Slot],
    pub examples: &'a [LabelledInput],
    /// An input that the conditions must let through.
    pub seed: &'a Input,
    /// Whether single values may be left out, as in `x != 0`.
    pub holes: bool,
    pub max_conditions: usize,
}

/// How many examples hold, and how many fail.
#[derive(Clone, Copy, Default)]
struct Tally {
    held: f64,
    failed: f64,
}

impl Tally {
    fn of<'a>(examples: impl IntoIterator<Item = &'a LabelledInput>) -> Self {
        examples.into_iter().fold(Self::default(), |tally, example| tally.with(example.holds))
    }

    fn with(self, holds: bool) -> Self {
        self.plus(Self { held: holds.into(), failed: (!holds).into() })
    }

    fn plus(self, other: Self) -> Self {
        Self { held: self.held + other.held, failed: self.failed + other.failed }
    }

    fn minus(self, other: Self) -> Self {
        Self { held: self.held - other.held, failed: self.failed - other.failed }
    }

    /// The share that hold.
    fn purity(self) -> f64 {
        self.held / (self.held + self.failed).max(1.0)
    }

    /// The information gain of FOIL (Quinlan 1990), from `before` to this.
    fn gain(self, before: Tally) -> f64 {
        if self.held == 0.0 || self.failed == before.failed {
            f64::NEG_INFINITY
        } else {
            self.held * (self.purity().ln() - before.purity().ln())
        }
    }
}

impl Separator<'_> {
    /// Conditions that shut out every failure, and as little else as they can. Each bound is strict, and lies
    /// on the nearest failure.
    pub fn separate(&self) -> Option<Vec<Condition>> {
        // A greedy choice can go wrong, so it is made twice: against conditions on two slots, and in their favour.
        let has_pairs = Feature::all(self.slots).iter().any(|feature| feature.slots().len() > 1);
        let found = [0.8, 2.0].into_iter().take(1 + usize::from(has_pairs)).filter_map(|it| self.greedy(it));
        found.min_by_key(|conditions| {
            let inside =
                self.examples.iter().filter(|it| all_hold(conditions, self.slots, &it.input)).count();
            (conditions.len(), std::cmp::Reverse(inside))
        })
    }

    /// The gain of a condition on two slots is multiplied by `pair_weight`.
    fn greedy(&self, pair_weight: f64) -> Option<Vec<Condition>> {
        let mut inside: Vec<&LabelledInput> = self.examples.iter().collect();
        let mut conditions: Vec<Condition> = Vec::new();
        while inside.iter().any(|example| !example.holds) {
            if conditions.len() == 2 * self.max_conditions {
                return None;
            }
            let condition = self.best_cut(&inside, pair_weight)?;
            inside.retain(|example| condition.holds(self.slots, &example.input));
            // A later choice of cases is made among those that are left.
            match (&condition, conditions.iter_mut().find(|it| it.slots() == condition.slots())) {
                (Condition::Among(_, new), Some(Condition::Among(_, old))) => {
                    old.iter_mut().zip(new).for_each(|(old, new)| *old &= new)
                }
                _ => conditions.push(condition),
            }
        }
        // Later cuts often make an earlier one needless, or too tight.
        conditions.sort_by_key(|condition| (condition.slots().len() > 1) == (pair_weight > 1.0));
        let mut index = 0;
        while index < conditions.len() {
            let condition = conditions.remove(index);
            if let Some(widened) = self.widen(condition, &conditions) {
                conditions.insert(index, widened);
                index += 1;
            }
        }
        (conditions.len() <= self.max_conditions).then_some(conditions)
    }

    fn best_cut(&self, inside: &[&LabelledInput], pair_weight: f64) -> Option<Condition> {
        let before = Tally::of(inside.iter().copied());
        let mut cuts = Vec::new();
        for feature in Feature::all(self.slots) {
            let weight = if feature.slots().len() > 1 { pair_weight } else { 1.0 };
            let found = self.bounds(feature, inside, before);
            cuts.extend(found.into_iter().map(|(gain, cut)| (gain * weight, cut)));
        }
        cuts.extend((0..self.slots.len()).filter_map(|slot| self.cases(slot, inside, before)));
        let possible = cuts.into_iter().filter(|(gain, _)| gain.is_finite());
        possible.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, cut)| cut)
    }

    /// The best upper bound, lower bound and hole, each with its gain.
    fn bounds(&self, feature: Feature, inside: &[&LabelledInput], before: Tally) -> Vec<(f64, Condition)> {
        let seed = feature.value(self.slots, self.seed);
        let mut values: Vec<(f64, bool)> =
            inside.iter().map(|it| (feature.value(self.slots, &it.input), it.holds)).collect();
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut best =
            [Comparison::Lt, Comparison::Gt, Comparison::Ne].map(|it| (f64::NEG_INFINITY, it, 0.0));
        let mut below = Tally::default();
        for run in values.chunk_by(|a, b| a.0 == b.0) {
            let (value, here) = (run[0].0, run.iter().fold(Tally::default(), |tally, it| tally.with(it.1)));
            let through = below.plus(here);
            let options = [
                (seed < value, below),
                (seed > value, before.minus(through)),
                (self.holes && here.held == 0.0 && (here.failed > 2.0 || value == 0.0), before.minus(here)),
            ];
            for (best, (allowed, kept)) in best.iter_mut().zip(options) {
                if allowed && here.failed > 0.0 && kept.gain(before) > best.0 {
                    (best.0, best.2) = (kept.gain(before), value);
                }
            }
            below = through;
        }
        best.map(|(gain, side, value)| (gain, Condition::Bound(feature, side, Constant::decimal(value))))
            .into()
    }

    fn cases(&self, slot: usize, inside: &[&LabelledInput], before: Tally) -> Option<(f64, Condition)> {
        let SlotKind::Category(cases) = &self.slots[slot].kind else { return None };
        let seed = self.slots[slot].case(&self.seed[slot])?;
        let mut tallies = vec![Tally::default(); cases.len()];
        for example in inside {
            if let Some(index) = self.slots[slot].case(&example.input[slot]) {
                *tallies.get_mut(index)? = tallies.get(index)?.with(example.holds);
            }
        }
        let purity = |&index: &usize| if index == seed { 2.0 } else { tallies[index].purity() };
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.sort_by(|a, b| purity(b).total_cmp(&purity(a)));
        let cuts = (1..cases.len()).map(|count| {
            let kept = order[..count].iter().map(|&index| tallies[index]);
            let gain = kept.fold(Tally::default(), Tally::plus).gain(before);
            let allowed = (0..cases.len()).map(|index| order[..count].contains(&index)).collect();
            (gain, Condition::Among(slot, allowed))
        });
        cuts.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The widest form of `condition` that, with `others`, shuts out every failure. `None` if they do so alone.
    fn widen(&self, condition: Condition, others: &[Condition]) -> Option<Condition> {
        let failures = self.examples.iter().filter(|it| !it.holds && all_hold(others, self.slots, &it.input));
        let mut failures = failures.map(|example| &example.input).peekable();
        failures.peek()?;
        Some(match condition {
            Condition::Bound(_, Comparison::Ne, _) => condition,
            Condition::Bound(feature, side, _) => {
                let values = failures.map(|input| feature.value(self.slots, input));
                let nearest = values.reduce(if side == Comparison::Lt { f64::min } else { f64::max })?;
                Condition::Bound(feature, side, Constant::decimal(nearest))
            }
            Condition::Among(slot, mut allowed) => {
                allowed.fill(true);
                for input in failures {
                    if let Some(index) = self.slots[slot].case(&input[slot]) {
                        allowed[index] = false;
                    }
                }
                Condition::Among(slot, allowed)
            }
        })
    }
}
