//! Reads the numbers and texts in a `const` or `static` that a function names.

use crate::arithmetic::OperationType;
use crate::base::dispatch::{Dispatch, Type, candidates};
use crate::number::{Number, Scalar};
use crate::tape::constants::{Compared, Constants};
use crate::value::{Value, literals};
use std::fmt::{self, Debug, Write};
use std::marker::PhantomData;

/// A lookup table would otherwise crowd out the constants that decide something.
const MOST_FROM_ONE_VALUE: usize = 64;

impl Constants {
    /// `directly` and `indirectly` are the two parts of a `Compared`.
    pub fn add(&mut self, found: Harvested, directly: u64, indirectly: u64) {
        for &number in &found.numbers {
            self.add_number(number, Compared { directly, indirectly });
        }
        for text in &found.texts {
            self.add_text(text);
        }
        self.is_cut_short |= found.is_cut_short && directly | indirectly != 0;
    }

    pub fn add_lengths(&mut self, found: Harvested) {
        for number in found.numbers.iter().filter(|number| number.is_whole()) {
            let length = usize::try_from(number.floor()).ok();
            self.lengths.extend(length.filter(|length| !self.lengths.contains(length)));
        }
    }
}

/// The numbers and texts in a named constant.
#[derive(Default)]
pub struct Harvested {
    numbers: Vec<Number>,
    texts: Vec<String>,
    /// Whether the constant is a number, and not something that holds one.
    pub(crate) is_scalar: bool,
    is_cut_short: bool,
}

impl Harvested {
    pub(crate) fn number(&self) -> Option<Number> {
        match self.numbers[..] {
            [number] => Some(number),
            _ => None,
        }
    }

    /// The value of an expression such as `LIMIT * 60`.
    pub fn fold<O: OperationType>(self, _: O, other: Harvested) -> Harvested {
        let (Some(left), Some(right)) = (self.number(), other.number()) else { return Harvested::default() };
        Harvested { numbers: vec![left.loosely(O::OPERATION, right)], ..Harvested::default() }
    }

    /// Reads `Debug` text, which reaches into tables, ranges and structs with no trait of ours.
    fn in_debug_text(text: &str) -> Harvested {
        let mut found = Harvested::default();
        for literal in literals(text) {
            match literal {
                Value::Int(number) => found.numbers.push(number.number()),
                Value::Float(number) => found.numbers.push(number.number()),
                Value::Str(text) => found.texts.push(text),
                _ => {}
            }
        }
        found.is_cut_short = found.numbers.len().max(found.texts.len()) > MOST_FROM_ONE_VALUE;
        found.numbers.truncate(MOST_FROM_ONE_VALUE);
        found.texts.truncate(MOST_FROM_ONE_VALUE);
        found
    }
}

/// Collects text, and stops the formatting once it has enough.
struct Capped(String);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() < 4096 { Ok(()) } else { Err(fmt::Error) }
    }
}

/// One way to read a constant of type `T`.
pub trait Harvest<T> {
    fn harvest(value: &T) -> Harvested;
}

pub struct AsNumber;
pub struct AsDebug;
pub struct AsNothing;

impl<T: Scalar> Harvest<T> for AsNumber {
    fn harvest(value: &T) -> Harvested {
        Harvested { numbers: vec![value.number()], is_scalar: true, ..Harvested::default() }
    }
}

impl<T: Debug> Harvest<T> for AsDebug {
    fn harvest(value: &T) -> Harvested {
        // What a static can change would make one seed draw different inputs.
        if ["Atomic", "Cell", "Lock", "Mutex", "Lazy"]
            .iter()
            .any(|word| std::any::type_name::<T>().contains(word))
        {
            return Harvested::default();
        }
        let mut text = Capped(String::new());
        _ = write!(text, "{value:?}");
        Harvested::in_debug_text(&text.0)
    }
}

impl<T> Harvest<T> for AsNothing {
    fn harvest(_: &T) -> Harvested {
        Harvested::default()
    }
}

pub struct Constant<T>(PhantomData<Type<T>>);

type Readings = candidates![AsNumber, AsDebug, AsNothing];

/// Chooses how to read a named constant.
pub fn constant<T>(_: &T) -> Dispatch<Readings, Constant<T>> {
    Dispatch(PhantomData)
}

impl<W: Harvest<T>, Rest, T> Dispatch<(W, Rest), Constant<T>> {
    pub fn mr_found(&self, value: &T) -> Harvested {
        W::harvest(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_ranges_and_texts_are_read_from_debug() {
        let table = [("k\"m\n\u{1b}é", -2.5e-7, 3..=40u8, 'x')];
        let found = AsDebug::harvest(&table);
        assert_eq!(found.numbers.iter().map(Number::float).collect::<Vec<_>>(), [-2.5e-7, 3.0, 40.0]);
        assert_eq!(found.texts, ["k\"m\n\u{1b}é", "x"]);
        assert_eq!(
            AsDebug::harvest(&(1.5..-2.0)).numbers.iter().map(Number::float).collect::<Vec<_>>(),
            [1.5, -2.0]
        );
    }
}
