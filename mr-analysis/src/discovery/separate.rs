//! Choosing conditions that separate the inputs where something holds from those where it fails.

use super::condition::{Condition, Feature, all_hold};
use super::constant::Constant;
use super::rule::Comparison;
use super::subject::{Datum, Input, Slot, SlotKind};

pub(super) struct Example {
    pub input: Input,
    pub holds: bool,
}

pub(super) struct Separator<'a> {
    pub slots: &'a [Slot],
    pub examples: &'a [Example],
    /// An input that the conditions must let through.
    pub seed: &'a Input,
    /// Whether single values may be left out, as in `x != 0`.
    pub holes: bool,
    pub most_conditions: usize,
}

/// How many examples hold, and how many fail.
#[derive(Clone, Copy, Default)]
struct Tally(f64, f64);

impl Tally {
    fn of<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Self {
        examples.into_iter().fold(Self::default(), |tally, example| tally.with(example.holds))
    }

    fn with(self, holds: bool) -> Self {
        if holds { Self(self.0 + 1.0, self.1) } else { Self(self.0, self.1 + 1.0) }
    }

    /// The information gain of FOIL (Quinlan 1990), from `before` to this.
    fn gain(self, before: Tally) -> f64 {
        let purity = |Tally(good, bad)| (good / (good + bad)).ln();
        if self.0 == 0.0 || self.1 == before.1 {
            f64::NEG_INFINITY
        } else {
            self.0 * (purity(self) - purity(before))
        }
    }
}

impl Separator<'_> {
    /// Conditions that shut out every failure, and as little else as they can. Each bound is strict, and lies
    /// on the nearest failure.
    pub fn separate(&self) -> Option<Vec<Condition>> {
        // A greedy choice goes astray, so it is made both with a taste for conditions on two slots and against.
        let has_pairs = Feature::all(self.slots).iter().any(|feature| feature.slots().len() > 1);
        let found = [0.8, 2.0].into_iter().take(1 + usize::from(has_pairs)).filter_map(|it| self.greedy(it));
        found.min_by_key(|conditions| {
            let inside =
                self.examples.iter().filter(|it| all_hold(conditions, self.slots, &it.input)).count();
            (conditions.len(), std::cmp::Reverse(inside))
        })
    }

    /// The gain of a condition on two slots is multiplied by `taste`.
    fn greedy(&self, taste: f64) -> Option<Vec<Condition>> {
        let mut inside: Vec<&Example> = self.examples.iter().collect();
        let mut conditions: Vec<Condition> = Vec::new();
        while inside.iter().any(|example| !example.holds) {
            if conditions.len() == 2 * self.most_conditions {
                return None;
            }
            let condition = self.best_cut(&inside, taste)?;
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
        conditions.sort_by_key(|condition| (condition.slots().len() > 1) == (taste > 1.0));
        let mut index = 0;
        while index < conditions.len() {
            let condition = conditions.remove(index);
            if let Some(widened) = self.widen(condition, &conditions) {
                conditions.insert(index, widened);
                index += 1;
            }
        }
        (conditions.len() <= self.most_conditions).then_some(conditions)
    }

    fn best_cut(&self, inside: &[&Example], taste: f64) -> Option<Condition> {
        let before = Tally::of(inside.iter().copied());
        let mut cuts = Vec::new();
        for feature in Feature::all(self.slots) {
            let weight = if feature.slots().len() > 1 { taste } else { 1.0 };
            let found = self.bounds(feature, inside, before);
            cuts.extend(found.into_iter().map(|(gain, cut)| (gain * weight, cut)));
        }
        cuts.extend((0..self.slots.len()).filter_map(|slot| self.cases(slot, inside, before)));
        let possible = cuts.into_iter().filter(|(gain, _)| gain.is_finite());
        possible.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, cut)| cut)
    }

    /// The best upper bound, lower bound and hole, each with its gain.
    fn bounds(&self, feature: Feature, inside: &[&Example], before: Tally) -> Vec<(f64, Condition)> {
        let seed = feature.value(self.slots, self.seed);
        let mut values: Vec<(f64, bool)> =
            inside.iter().map(|it| (feature.value(self.slots, &it.input), it.holds)).collect();
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = [Comparison::Less, Comparison::Greater, Comparison::Unequal]
            .map(|it| (f64::NEG_INFINITY, it, 0.0));
        let mut below = Tally::default();
        for run in values.chunk_by(|a, b| a.0 == b.0) {
            let (value, here) = (run[0].0, run.iter().fold(Tally::default(), |tally, it| tally.with(it.1)));
            let through = Tally(below.0 + here.0, below.1 + here.1);
            let options = [
                (seed < value, below),
                (seed > value, Tally(before.0 - through.0, before.1 - through.1)),
                (
                    self.holes && here.0 == 0.0 && (here.1 > 2.0 || value == 0.0),
                    Tally(before.0, before.1 - here.1),
                ),
            ];
            for (best, (allowed, kept)) in best.iter_mut().zip(options) {
                if allowed && here.1 > 0.0 && kept.gain(before) > best.0 {
                    (best.0, best.2) = (kept.gain(before), value);
                }
            }
            below = through;
        }
        best.map(|(gain, side, value)| (gain, Condition::Bound(feature, side, Constant::decimal(value))))
            .into()
    }

    fn cases(&self, slot: usize, inside: &[&Example], before: Tally) -> Option<(f64, Condition)> {
        let (SlotKind::Category(cases), Datum::Case(seed, _)) = (&self.slots[slot].kind, &self.seed[slot])
        else {
            return None;
        };
        let mut tallies = vec![Tally::default(); cases.len()];
        for example in inside {
            if let Datum::Case(index, _) = example.input[slot] {
                *tallies.get_mut(index)? = tallies.get(index)?.with(example.holds);
            }
        }
        let purity = |&index: &usize| match tallies[index] {
            _ if index == *seed => 2.0,
            Tally(good, bad) => good / (good + bad).max(1.0),
        };
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.sort_by(|a, b| purity(b).total_cmp(&purity(a)));
        let cuts = (1..cases.len()).map(|count| {
            let kept = order[..count].iter().map(|&index| tallies[index]);
            let gain = kept.fold(Tally::default(), |sum, it| Tally(sum.0 + it.0, sum.1 + it.1)).gain(before);
            (
                gain,
                Condition::Among(
                    slot,
                    (0..cases.len()).map(|index| order[..count].contains(&index)).collect(),
                ),
            )
        });
        cuts.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The widest form of `condition` that, with `others`, shuts out every failure. `None` if they do so alone.
    fn widen(&self, condition: Condition, others: &[Condition]) -> Option<Condition> {
        let failures = self.examples.iter().filter(|it| !it.holds && all_hold(others, self.slots, &it.input));
        let mut failures = failures.map(|example| &example.input).peekable();
        failures.peek()?;
        Some(match condition {
            Condition::Bound(_, Comparison::Unequal, _) => condition,
            Condition::Bound(feature, side, _) => {
                let values = failures.map(|input| feature.value(self.slots, input));
                let nearest = values.reduce(if side == Comparison::Less { f64::min } else { f64::max })?;
                Condition::Bound(feature, side, Constant::decimal(nearest))
            }
            Condition::Among(slot, mut allowed) => {
                allowed.fill(true);
                for input in failures {
                    if let Datum::Case(index, _) = input[slot] {
                        allowed[index] = false;
                    }
                }
                Condition::Among(slot, allowed)
            }
        })
    }
}
