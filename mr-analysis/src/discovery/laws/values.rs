//! Comparing and changing whole values.

use std::collections::BTreeMap;

use mr_runtime::value::{Step, Value};

/// Tells whether two values are equal but for rounding. The attribute's own rule has the last word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Likeness {
    /// The share of their size by which two floats may differ.
    share: f64,
    /// The size of a typical output, for sums that cancel.
    typical: f64,
}

impl Likeness {
    pub fn of<'a>(outputs: impl Iterator<Item = &'a Value>, has_singles: bool) -> Self {
        let numbers = outputs.flat_map(Value::numbers).filter_map(|(_, number)| number.as_f64());
        let mut sizes: Vec<f64> = numbers.map(f64::abs).filter(|size| size.is_normal()).collect();
        sizes.sort_by(f64::total_cmp);
        let typical = sizes.get(sizes.len() / 2).copied().unwrap_or_default();
        Self { share: if has_singles { 1e-4 } else { 1e-9 }, typical }
    }

    pub fn same(self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
                left.as_f64().zip(right.as_f64()).is_some_and(|(left, right)| {
                    (left - right).abs() <= self.share * left.abs().max(right.abs()).max(self.typical)
                })
            }
            _ => {
                let (lefts, rights) = (parts(left), parts(right));
                if lefts.is_empty() {
                    return left == right;
                }
                left.name() == right.name()
                    && std::mem::discriminant(left) == std::mem::discriminant(right)
                    && lefts.len() == rights.len()
                    && lefts.into_iter().zip(rights).all(|(left, right)| self.same(left, right))
            }
        }
    }

    /// Whether both have the same items, as often each.
    pub fn same_items(self, left: &Value, right: &Value) -> bool {
        let (Some(lefts), Some(mut rights)) = (left.items(), right.items().map(|it| it.into_owned())) else {
            return false;
        };
        lefts.len() == rights.len()
            && lefts.iter().all(|item| {
                let partner = rights.iter().position(|it| it == item);
                let partner = partner.or_else(|| rights.iter().position(|it| self.same(it, item)));
                partner.map(|at| rights.swap_remove(at)).is_some()
            })
    }
}

fn parts(value: &Value) -> Vec<&Value> {
    match value {
        Value::List(parts) | Value::Set(parts) | Value::Tuple(parts) | Value::Variant(_, parts) => {
            parts.iter().collect()
        }
        Value::Struct { fields, .. } => fields.iter().map(|(_, part)| part).collect(),
        _ => Vec::new(),
    }
}

fn parts_mut(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::List(parts) | Value::Set(parts) | Value::Tuple(parts) | Value::Variant(_, parts) => {
            parts.iter_mut().collect()
        }
        Value::Struct { fields, .. } => fields.iter_mut().map(|(_, part)| part).collect(),
        _ => Vec::new(),
    }
}

/// Gives sets one order, and makes a map a set of pairs, as a drawn one is.
pub(super) fn normalize(value: &mut Value) {
    if let Value::Map(entries) = value {
        *value = Value::Set(entries.drain(..).map(|(key, item)| Value::Tuple(vec![key, item])).collect());
    }
    parts_mut(value).into_iter().for_each(normalize);
    if let Value::Set(items) = value {
        items.sort_by_cached_key(Value::to_string);
        items.dedup();
    }
}

/// The parts of `value` that `steps` lead to, which are several after a [`Step::Each`].
pub(super) fn reach<'a>(value: &'a mut Value, steps: &[Step]) -> Vec<&'a mut Value> {
    let Some((step, rest)) = steps.split_first() else { return vec![value] };
    let wanted = match (step, &*value) {
        (Step::Field(name), Value::Struct { fields, .. }) => fields.iter().position(|(it, _)| it == name),
        (Step::Field(index), _) => index.parse().ok(),
        (Step::Index(index), _) => Some(*index),
        _ => None,
    };
    let parts = parts_mut(value).into_iter().enumerate();
    let chosen = parts.filter(|(at, _)| *step == Step::Each || wanted == Some(*at));
    chosen.flat_map(|(_, part)| reach(part, rest)).collect()
}

/// Changes every number inside. An integer stays one if it can.
pub(super) fn change_numbers(value: &mut Value, change: &mut dyn FnMut(f64) -> f64) {
    match value.as_f64().map(&mut *change) {
        Some(new) if matches!(value, Value::Int(_)) && new.fract() == 0.0 => *value = Value::Int(new as i128),
        Some(new) => *value = Value::Float(new),
        None => parts_mut(value).into_iter().for_each(|part| change_numbers(part, change)),
    }
}

/// The sum of two values of one form, number by number.
pub(super) fn sum(left: &Value, right: &Value) -> Value {
    let mut addends = right.numbers().into_iter().filter_map(|(_, number)| number.as_f64());
    let mut sum = left.clone();
    change_numbers(&mut sum, &mut |number| number + addends.next().unwrap_or(f64::NAN));
    sum
}

/// Whether the attribute's arithmetic works on it: a number, or lists and tuples of numbers.
pub(super) fn is_numbers(value: &Value) -> bool {
    match value {
        Value::List(parts) | Value::Tuple(parts) => parts.iter().all(is_numbers),
        _ => value.as_f64().is_some(),
    }
}

/// The value that comes most often.
pub fn usual<'a>(values: impl Iterator<Item = &'a Value>) -> Option<&'a Value> {
    let mut counts: BTreeMap<u64, (usize, &Value)> = BTreeMap::new();
    values.for_each(|value| counts.entry(value.fingerprint()).or_insert((0, value)).0 += 1);
    counts.into_values().max_by_key(|(count, _)| *count).map(|(_, value)| value)
}

/// The items of a list, set or string, and none of anything else.
pub(super) fn items(value: &Value) -> Vec<Value> {
    value.items().map(|items| items.into_owned()).unwrap_or_default()
}

pub(super) fn reversed(value: &Value) -> Option<Value> {
    value.with_items(value.items()?.iter().rev().cloned().collect())
}

pub(super) fn joined(first: &Value, second: &Value) -> Option<Value> {
    let mut joined = first.with_items([first.items()?, second.items()?].concat())?;
    normalize(&mut joined);
    Some(joined)
}

pub(super) fn is_subset(part: &Value, whole: &Value) -> bool {
    let whole = items(whole);
    items(part).iter().all(|item| whole.contains(item))
}

pub(super) fn has_text(whole: &Value, part: &Value) -> bool {
    matches!((whole, part), (Value::Str(whole), Value::Str(part)) if whole.contains(part))
}
