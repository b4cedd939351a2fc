//! Walks two `Debug` forms side by side, and hands each pair of numbers to the [`Comparison`].

use super::numerals::{Numerals, Reader, both, exact, is_integer, seconds};
use crate::compare::{Comparison, Step, Tolerance};
use crate::value::{Piece, Value, pieces};
use std::cell::OnceCell;
use std::fmt::Debug;

/// A value with its `Debug` text, and that text as a tree whose numbers are still text.
pub(super) struct Form<'a> {
    subject: &'a dyn Debug,
    pub(super) text: String,
    pub(super) tree: Value,
}

impl<'a> Form<'a> {
    pub(super) fn of(subject: &'a dyn Debug) -> Form<'a> {
        Form::new(subject, format!("{subject:?}"))
    }

    pub(super) fn new(subject: &'a dyn Debug, text: String) -> Form<'a> {
        let mut tree = Value::parse_verbatim(&text);
        sort_sets_and_maps(&mut tree);
        Form { subject, text, tree }
    }
}

fn sort_sets_and_maps(value: &mut Value) {
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Variant(_, items) => {
            items.iter_mut().for_each(sort_sets_and_maps);
        }
        Value::Struct { fields, .. } => fields.iter_mut().for_each(|(_, field)| sort_sets_and_maps(field)),
        Value::Set(items) => {
            items.iter_mut().for_each(sort_sets_and_maps);
            items.sort_by_cached_key(Value::to_string);
        }
        Value::Map(entries) => {
            entries.iter_mut().flat_map(|(key, item)| [key, item]).for_each(sort_sets_and_maps);
            entries.sort_by_cached_key(|(key, _)| key.to_string());
        }
        _ => {}
    }
}

/// The walk over one pair of forms.
pub(super) struct Walker<'a> {
    forms: [&'a Form<'a>; 2],
    type_name: &'static str,
    /// It prints both values again, so it waits until a pair of numbers needs it.
    reader: OnceCell<Reader>,
    /// Whether the walk is only to show a value's floats to a recorded group.
    is_against_itself: bool,
}

impl<'a> Walker<'a> {
    pub(super) fn new(forms: [&'a Form<'a>; 2], type_name: &'static str) -> Walker<'a> {
        let is_against_itself = std::ptr::eq(forms[0], forms[1]);
        Walker { forms, type_name, reader: OnceCell::new(), is_against_itself }
    }

    pub(super) fn whole(&self, comparison: &mut Comparison) -> bool {
        self.values(&self.forms[0].tree, &self.forms[1].tree, comparison)
    }

    fn values(&self, left: &Value, right: &Value, comparison: &mut Comparison) -> bool {
        let each = |left, right, comparison: &mut Comparison| self.values(left, right, comparison);
        match (left, right) {
            (Value::List(lefts), Value::List(rights)) => {
                comparison.sequences(lefts.iter(), rights.iter(), each)
            }
            (Value::Set(lefts), Value::Set(rights)) => {
                comparison.in_any_order(&Vec::from_iter(lefts), &Vec::from_iter(rights), each)
            }
            (Value::Other(left), Value::Other(right)) => self.texts([left, right], comparison),
            _ => match (paired_parts(left, right, comparison, each), left, right) {
                (Some(held), ..) => held,
                // The keys differ, though perhaps only by rounding.
                (None, Value::Map(lefts), Value::Map(rights)) => comparison.in_any_order(
                    &Vec::from_iter(lefts),
                    &Vec::from_iter(rights),
                    |left, right, comparison| {
                        comparison.step(Step::Field("key"), |it| each(&left.0, &right.0, it))
                            && each(&left.1, &right.1, comparison)
                    },
                ),
                _ => left == right || comparison.differ(&format_args!("{left}"), &format_args!("{right}")),
            },
        }
    }

    /// Compares what each `Err` holds with what the `Err` in the same place holds, and nothing else.
    pub(super) fn errors(&self, left: &Value, right: &Value, comparison: &mut Comparison) -> bool {
        let each = |left, right, comparison: &mut Comparison| self.errors(left, right, comparison);
        match (left, right) {
            (Value::Variant(name, _), Value::Variant(other, _)) if name == "Err" && other == "Err" => {
                left == right || self.values(left, right, comparison)
            }
            (Value::List(lefts), Value::List(rights)) => {
                comparison.sequences(lefts.iter(), rights.iter(), each)
            }
            _ => paired_parts(left, right, comparison, each).unwrap_or(true),
        }
    }

    /// A number, or text in a form of its own that may hold numbers, such as `Vector2 [1.0, 2.5]`.
    fn texts(&self, texts: [&str; 2], comparison: &mut Comparison) -> bool {
        let [left, right] = texts;
        if left == right && comparison.notes.is_none() && !left.contains("NaN") {
            return true;
        }
        // Digits amid other text, as in a date, are no amount that `tol` could apply to.
        let amounts =
            if is_integer(left) && is_integer(right) { both(texts, exact) } else { both(texts, seconds) };
        if let Some([left, right]) = amounts {
            return comparison.numbers(left, right);
        }
        let [lefts, rights] = texts.map(|text| Vec::from_iter(pieces(text)));
        let are_amounts = |left: Piece, right: Piece| {
            left.number()
                .zip(right.number())
                .is_some_and(|(left, right)| !(is_integer(left) && is_integer(right)))
        };
        let pairs = lefts.iter().copied().zip(rights.iter().copied());
        if lefts.len() != rights.len() || pairs.clone().any(|(l, r)| l != r && !are_amounts(l, r)) {
            comparison.remark_on_tol(|| format!("it cannot apply to `{left}`, which is no plain number"));
            return comparison.differ(&format_args!("{left}"), &format_args!("{right}"));
        }
        let numbers = pairs.filter(|&(left, right)| are_amounts(left, right)).enumerate();
        comparison.all(numbers, |(at, (left, right)), comparison| {
            let compare = |comparison: &mut Comparison| self.numbers([left.text(), right.text()], comparison);
            if lefts.len() == 1 { compare(comparison) } else { comparison.step(Step::Index(at), compare) }
        })
    }

    fn numbers(&self, texts: [&str; 2], comparison: &mut Comparison) -> bool {
        let reader = self.reader.get_or_init(|| Reader {
            sides: self.forms.map(|form| Numerals::of(form.subject, &form.text)),
            type_name: self.type_name,
            prefers_decimals: matches!(comparison.tolerance, Tolerance::Given { ulps: 0.0, .. }),
        });
        let [left, right] = texts;
        match reader.read(texts) {
            Some(_) if self.is_against_itself && left == "NaN" => true,
            Some([left, right]) => comparison.numbers(left, right),
            None => left == right || comparison.differ(&format_args!("{left}"), &format_args!("{right}")),
        }
    }
}

/// Compares the parts of two tuples, structs, variants or maps, if they have the same parts.
fn paired_parts<'v>(
    left: &'v Value,
    right: &'v Value,
    comparison: &mut Comparison,
    each: impl Fn(&'v Value, &'v Value, &mut Comparison) -> bool,
) -> Option<bool> {
    let mut by_position = |lefts: &'v [Value], rights: &'v [Value]| {
        (lefts.len() == rights.len()).then(|| {
            comparison.all(0..lefts.len(), |at, comparison| {
                comparison.step(Step::Field(&at.to_string()), |it| each(&lefts[at], &rights[at], it))
            })
        })
    };
    match (left, right) {
        (Value::Tuple(lefts), Value::Tuple(rights)) => by_position(lefts, rights),
        (Value::Variant(name, lefts), Value::Variant(other, rights)) if name == other => {
            match (name.as_str(), &lefts[..], &rights[..]) {
                ("Some" | "Ok" | "Err", [left], [right]) => Some(each(left, right, comparison)),
                _ => by_position(lefts, rights),
            }
        }
        (Value::Struct { name, fields: lefts, .. }, Value::Struct { name: other, fields: rights, .. })
            if name == other && same_keys(lefts, rights) =>
        {
            Some(comparison.all(lefts.iter().zip(rights), |((name, left), (_, right)), comparison| {
                comparison.step(Step::Field(name), |it| each(left, right, it))
            }))
        }
        (Value::Map(lefts), Value::Map(rights)) if same_keys(lefts, rights) => {
            Some(comparison.all(lefts.iter().zip(rights), |((key, left), (_, right)), comparison| {
                comparison.step(Step::Key(&format_args!("{key}")), |it| each(left, right, it))
            }))
        }
        _ => None,
    }
}

fn same_keys<K: PartialEq>(lefts: &[(K, Value)], rights: &[(K, Value)]) -> bool {
    lefts.iter().map(|(key, _)| key).eq(rights.iter().map(|(key, _)| key))
}
