//! Reading numbers from a function's outputs.

use std::hash::{DefaultHasher, Hash, Hasher};

use mr_analysis::discovery::{Outcome, Precision, View, ViewKind};

use crate::value::Value;

const MOST_FIELDS: usize = 8;

/// The views of one function's outputs.
pub struct Lenses {
    pub views: Vec<View>,
    lenses: Vec<Lens>,
}

enum Lens {
    Hash,
    Whole,
    /// By its path, as in [`Value::numbers`].
    Field(String),
    Elements,
    Length,
}

/// What `Some` and `Ok` hold. `None` for `None` and `Err`.
fn unwrapped(value: &Value) -> Option<&Value> {
    match value {
        Value::Variant(name, _) if name == "None" || name == "Err" => None,
        Value::Variant(name, held) if held.len() == 1 && (name == "Some" || name == "Ok") => {
            unwrapped(&held[0])
        }
        _ => Some(value),
    }
}

/// Equal for equal outputs, whatever order a set or map was printed in.
pub fn fingerprint(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    let all = |items: &[Value]| items.iter().map(fingerprint).collect::<Vec<_>>();
    let unordered = |parts: Vec<u64>| parts.into_iter().fold(0, u64::wrapping_add);
    match value {
        Value::Float(number) if number.is_nan() => {}
        Value::Float(number) => (number + 0.0).to_bits().hash(&mut hasher),
        Value::List(items) | Value::Tuple(items) => all(items).hash(&mut hasher),
        Value::Variant(name, items) => (name, all(items)).hash(&mut hasher),
        Value::Struct(name, fields) => {
            (name, fields.iter().map(|it| fingerprint(&it.1)).collect::<Vec<_>>()).hash(&mut hasher)
        }
        Value::Set(items) => unordered(all(items)).hash(&mut hasher),
        Value::Map(entries) => {
            let entry =
                |(key, item): &(Value, Value)| fingerprint(&Value::Tuple(vec![key.clone(), item.clone()]));
            unordered(entries.iter().map(entry).collect()).hash(&mut hasher);
        }
        leaf => leaf.to_string().hash(&mut hasher),
    }
    hasher.finish()
}

pub fn is_refusal(value: &Value) -> bool {
    unwrapped(value).is_none()
}

pub fn is_finite(value: &Value) -> bool {
    value.numbers("").iter().all(|(_, number)| number.is_finite())
}

/// An `f32` prints as the shortest decimal that it is nearest to, which gives it away behind any alias.
fn precision(numbers: impl Iterator<Item = f64> + Clone, is_whole: bool, ty: &str) -> Precision {
    let prints_as_single = |number: f64| (number as f32).to_string().parse() == Ok(number);
    // Any decimal of up to seven digits prints so, whatever its type.
    let is_long = |number: &f64| {
        number.fract() != 0.0 && number.to_string().replace('.', "").trim_matches(['0', '-']).len() >= 8
    };
    let mut finite = numbers.filter(|number| number.is_finite());
    match () {
        () if is_whole => Precision::Integer,
        () if ty.contains("f32") => Precision::Single,
        () if finite.clone().filter(is_long).count() > 20 && finite.all(prints_as_single) => {
            Precision::Single
        }
        () => Precision::Double,
    }
}

impl Lenses {
    /// `ty` is the function's return type.
    pub fn new(outputs: &[Value], ty: &str) -> Self {
        let values: Vec<&Value> = outputs.iter().filter_map(unwrapped).collect();
        let is_wrapped = outputs.iter().any(|output| unwrapped(output) != Some(output));
        let all = |test: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
        let mut found = Self { views: Vec::new(), lenses: Vec::new() };
        let mut add = |lens, part: &str, kind| {
            let is_direct = part.is_empty() || !is_wrapped;
            let access = if is_direct { part.to_owned() } else { format!(".as_ref().map(|it| it{part})") };
            found.views.push(View { access, kind });
            found.lenses.push(lens);
        };
        let numbers = values.iter().flat_map(|value| value.numbers("")).map(|(_, number)| number);
        let is_whole = values.iter().all(|value| !has_float(value));
        let precision = precision(numbers, is_whole, ty);

        if all(|value| value.as_f64().is_some()) {
            add(Lens::Whole, "", ViewKind::Number(precision));
        } else if all(|value| matches!(value, Value::Bool(_))) {
            add(Lens::Whole, "", ViewKind::Truth);
        } else {
            add(Lens::Hash, "", ViewKind::Identity);
        }
        if all(|value| matches!(value, Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Str(_))) {
            let length = if all(|it| matches!(it, Value::Str(_))) { ".chars().count()" } else { ".len()" };
            add(Lens::Length, length, ViewKind::Number(Precision::Integer));
        }
        if all(|value| matches!(value, Value::List(items) if items.iter().all(|it| it.as_f64().is_some()))) {
            add(Lens::Elements, "", ViewKind::Elements(precision));
        }
        // An enum's variants differ in name, and their fields cannot be reached with a dot.
        let is_record = |value: &&Value| match (value, values[0]) {
            (Value::Tuple(_), _) => true,
            (Value::Struct(name, _), Value::Struct(first, _)) => name == first,
            (Value::Variant(name, _), Value::Variant(first, _)) => {
                name == first && (ty.contains(name) || ty.contains("Self"))
            }
            _ => false,
        };
        if let Some(first) = values.first().filter(|_| values.iter().all(is_record)) {
            let is_everywhere = |path: &String| values.iter().all(|value| field(value, path).is_some());
            let paths =
                first.numbers("").into_iter().map(|(path, _)| path).filter(|path| !path.contains('['));
            for path in paths.filter(is_everywhere).take(MOST_FIELDS) {
                add(Lens::Field(path.clone()), &path, ViewKind::Number(precision));
            }
        }
        found
    }

    pub fn read(&self, output: &Value) -> Outcome {
        let Some(value) = unwrapped(output) else { return Outcome::Refused };
        let read = |lens: &Lens| match (lens, value) {
            // Few enough bits that neighbouring hashes are never equal within rounding.
            (Lens::Hash, _) => is_finite(value).then(|| (fingerprint(value) >> 22) as f64),
            (Lens::Whole, Value::Bool(truth)) => Some(f64::from(u8::from(*truth))),
            (Lens::Whole, _) => value.as_f64(),
            (Lens::Field(path), _) => field(value, path),
            (Lens::Length, Value::List(items) | Value::Set(items)) => Some(items.len() as f64),
            (Lens::Length, Value::Map(entries)) => Some(entries.len() as f64),
            (Lens::Length, Value::Str(text)) => Some(text.chars().count() as f64),
            (Lens::Elements, Value::List(items)) => weighted_mean(items),
            _ => None,
        };
        Outcome::Returned(self.lenses.iter().map(|lens| read(lens).unwrap_or(f64::NAN)).collect())
    }
}

fn has_float(value: &Value) -> bool {
    match value {
        Value::Float(_) => true,
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Variant(_, items) => {
            items.iter().any(has_float)
        }
        Value::Struct(_, fields) => fields.iter().any(|(_, field)| has_float(field)),
        _ => false,
    }
}

fn field(value: &Value, path: &str) -> Option<f64> {
    value.numbers("").into_iter().find(|(other, _)| other == path).map(|(_, number)| number)
}

/// The weights differ by position, so that a change of order shows. An empty list reads as 0.
fn weighted_mean(items: &[Value]) -> Option<f64> {
    let weight = |index: usize| (index as f64 + 2.0).sqrt();
    let total: f64 = (0..items.len()).map(weight).sum();
    items.iter().enumerate().map(|(index, item)| Some(item.as_f64()? * weight(index) / total)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn views(outputs: impl IntoIterator<Item = String>) -> Vec<(String, ViewKind)> {
        let values: Vec<Value> = outputs.into_iter().map(|text| Value::parse(&text)).collect();
        Lenses::new(&values, "Alias").views.into_iter().map(|view| (view.access, view.kind)).collect()
    }

    #[test]
    fn single_precision_is_told_from_short_decimals() {
        let singles = views((1..200).map(|n| format!("{:?}", (n as f32).sqrt())));
        assert_eq!(singles, [(String::new(), ViewKind::Number(Precision::Single))]);
        let money = views((1..200).map(|n| format!("{}.{n:03}", 1000 + n)));
        assert_eq!(money, [(String::new(), ViewKind::Number(Precision::Double))]);
    }

    #[test]
    fn the_order_of_a_map_is_no_part_of_its_fingerprint() {
        let of = |text| fingerprint(&Value::parse(text));
        assert_eq!(of("{1: 2, 3: 4}"), of("{3: 4, 1: 2}"));
        assert_ne!(of("{1: 2, 3: 4}"), of("{1: 4, 3: 2}"));
        assert_ne!(of("[1, 2]"), of("[2, 1]"));
    }
}
