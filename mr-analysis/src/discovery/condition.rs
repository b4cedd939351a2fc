//! Conditions on an input, as `when` and `valid` state them.

use mr_runtime::value::Precision;
use mr_syntax::formula::number_text;
use mr_syntax::relation::Comparison;

use super::constant::Constant;
use super::slot::{Case, Slot, SlotKind};
use super::subject::Input;

/// A number made from the slots of these indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    Value(usize),
    Difference(usize, usize),
    Sum(usize, usize),
    Product(usize, usize),
}

/// One test of an input. A region is the inputs that pass several.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Condition {
    /// Such as `a - b < 10`.
    Bound(Feature, Comparison, Constant),
    /// Whether each case of the slot is allowed.
    Among(usize, Vec<bool>),
}

impl Feature {
    /// Each number or length, each pair of numbers, and each length less a whole number or another length. With more
    /// than five numbers, a pair would too often fit by chance.
    pub fn all(slots: &[Slot]) -> Vec<Feature> {
        let indices =
            |wanted: fn(&Slot) -> bool| (0..slots.len()).filter(move |&index| wanted(&slots[index]));
        let single = indices(|slot| !matches!(slot.kind, SlotKind::Category(_)));
        let mut features: Vec<Feature> = single.map(Feature::Value).collect();
        let numbers: Vec<usize> = indices(Slot::is_quantity).collect();
        for (position, &first) in numbers.iter().enumerate().filter(|_| numbers.len() <= 5) {
            for &second in &numbers[position + 1..] {
                features.extend(
                    [Feature::Difference, Feature::Sum, Feature::Product].map(|it| it(first, second)),
                );
            }
        }
        let counts: Vec<usize> =
            indices(|it| it.is_quantity() && it.precision() == Precision::Integer).collect();
        let lengths: Vec<usize> = indices(|it| matches!(it.kind, SlotKind::Sequence(_))).collect();
        for (position, &length) in lengths.iter().enumerate().filter(|_| counts.len() + lengths.len() <= 5) {
            let others = counts.iter().chain(&lengths[position + 1..]);
            features.extend(others.map(|&other| Feature::Difference(length, other)));
        }
        features
    }

    pub fn has_a_length(self, slots: &[Slot]) -> bool {
        self.slots().into_iter().any(|slot| matches!(slots[slot].kind, SlotKind::Sequence(_)))
    }

    pub fn slots(self) -> Vec<usize> {
        match self {
            Feature::Value(slot) => vec![slot],
            Feature::Difference(a, b) | Feature::Sum(a, b) | Feature::Product(a, b) => vec![a, b],
        }
    }

    pub fn precision(self, slots: &[Slot]) -> Precision {
        self.slots().into_iter().map(|slot| slots[slot].precision()).max().unwrap_or(Precision::Double)
    }

    pub fn value(self, slots: &[Slot], input: &Input) -> f64 {
        let number = |slot: usize| slots[slot].number(&input[slot]).unwrap_or(f64::NAN);
        match self {
            Feature::Value(slot) => number(slot),
            Feature::Difference(a, b) => number(a) - number(b),
            Feature::Sum(a, b) => number(a) + number(b),
            Feature::Product(a, b) => number(a) * number(b),
        }
    }

    /// `input` with one slot moved, so that the feature is as near to `value` as can be and `kept` still hold.
    pub fn moved(self, slots: &[Slot], input: &Input, value: f64, kept: &[Condition]) -> Option<Input> {
        let mut used = self.slots();
        used.sort_by_key(|&slot| slots[slot].precision() == Precision::Integer);
        used.iter().find_map(|&slot| {
            let other =
                used.iter().find(|&&it| it != slot).map_or(0.0, |&it| Feature::Value(it).value(slots, input));
            let number = match self {
                Feature::Value(_) | Feature::Sum(..) => value - other,
                Feature::Difference(first, _) if first == slot => other + value,
                Feature::Difference(..) => other - value,
                Feature::Product(..) => value / other,
            };
            let mut moved = input.clone();
            moved[slot] = slots[slot].with_number(&input[slot], number)?;
            all_hold(kept, slots, &moved).then_some(moved)
        })
    }
}

impl Condition {
    pub fn holds(&self, slots: &[Slot], input: &Input) -> bool {
        match self {
            Condition::Bound(feature, comparison, bound) => {
                comparison.holds(feature.value(slots, input), bound.value())
            }
            Condition::Among(slot, allowed) => {
                slots[*slot].case(&input[*slot]).is_some_and(|case| allowed[case])
            }
        }
    }

    pub fn slots(&self) -> Vec<usize> {
        match self {
            Condition::Bound(feature, ..) => feature.slots(),
            Condition::Among(slot, _) => vec![*slot],
        }
    }

    pub fn is_on_a_length(&self, slots: &[Slot]) -> bool {
        matches!(self, Condition::Bound(feature, ..) if feature.has_a_length(slots))
    }

    fn text(&self, slots: &[Slot]) -> String {
        let name = |slot: usize| slots[slot].number_text();
        let (feature, sign, bound) = match self {
            Condition::Among(slot, allowed) => return among(&slots[*slot], allowed),
            Condition::Bound(feature, comparison, bound) => (*feature, comparison.sign(), bound),
        };
        let left = match feature {
            Feature::Value(slot) => name(slot),
            Feature::Difference(a, b) if bound.value() == 0.0 => {
                return format!("{} {sign} {}", name(a), name(b));
            }
            Feature::Difference(a, b)
                if feature.precision(slots) == Precision::Integer
                    && matches!((sign, bound.value()), (">=", 1.0) | ("<=", -1.0)) =>
            {
                return format!("{} {} {}", name(a), &sign[..1], name(b));
            }
            Feature::Difference(a, b) => format!("{} - {}", name(a), name(b)),
            Feature::Sum(a, b) => format!("{} + {}", name(a), name(b)),
            Feature::Product(a, b) => format!("{}*{}", name(a), name(b)),
        };
        format!("{left} {sign} {}", bound.text())
    }
}

fn among(slot: &Slot, allowed: &[bool]) -> String {
    let (path, SlotKind::Category(cases)) = (&slot.path, &slot.kind) else {
        unreachable!("only a category has cases")
    };
    let having = |wanted: bool| cases.iter().zip(allowed).filter(move |it| *it.1 == wanted).map(|it| it.0);
    let negated = having(false).count() < having(true).count();
    let listed: Vec<&Case> = having(!negated).collect();
    let (not, sign, join) = if negated { ("!", "!=", " && ") } else { ("", "==", " || ") };
    let test = |case: &&Case| match case {
        Case::Bool(truth) => format!("{}{path}", if *truth == negated { "!" } else { "" }),
        Case::Number(number) => format!("{path} {sign} {}", number_text(number.as_f64().unwrap_or(f64::NAN))),
        Case::Debug(value) => format!("format!(\"{{:?}}\", {path}) {sign} {:?}", value.to_string()),
        other => other.pattern().unwrap_or_default(),
    };
    let tests: Vec<String> = listed.iter().map(test).collect();
    match listed[..] {
        [first, ..] if first.pattern().is_some() => format!("{not}matches!({path}, {})", tests.join(" | ")),
        [_, _, ..] if !negated => format!("({})", tests.join(join)),
        _ => tests.join(join),
    }
}

pub(super) fn all_hold(conditions: &[Condition], slots: &[Slot], input: &Input) -> bool {
    conditions.iter().all(|condition| condition.holds(slots, input))
}

/// Joins the conditions in the order of their slots. `None` if there are none.
pub(super) fn conjunction(conditions: &[Condition], slots: &[Slot]) -> Option<String> {
    use Comparison::{Eq, Ge, Le, Lt};
    let mut sorted: Vec<Condition> = Vec::new();
    for condition in conditions {
        match condition {
            Condition::Bound(feature, side @ (Ge | Le), bound) => {
                let other = side.mirrored();
                let is_opposite = |it: &Condition| matches!(it, Condition::Bound(a, b, c) if a == feature && *b == other && c.value() == bound.value());
                match sorted.iter_mut().find(|it| is_opposite(it)) {
                    Some(opposite) => *opposite = Condition::Bound(*feature, Eq, bound.clone()),
                    None => sorted.push(condition.clone()),
                }
            }
            _ => sorted.push(condition.clone()),
        }
    }
    sorted.sort_by_key(|it| (it.slots().len(), it.slots(), matches!(it, Condition::Bound(_, Lt | Le, _))));
    let texts: Vec<String> = sorted.iter().map(|condition| condition.text(slots)).collect();
    (!texts.is_empty()).then(|| texts.join(" && "))
}
