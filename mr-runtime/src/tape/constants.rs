//! The constants of a function and its attributes, which draws seek out.

use crate::arithmetic::Operator;
use crate::base::ladder::{Rung, Type, ways};
use crate::number::{Literal, Number, Scalar};
use std::cmp::Ordering;
use std::fmt::{self, Debug, Write};
use std::marker::PhantomData;

/// A lookup table would otherwise crowd out the constants that decide something.
const MOST_FROM_ONE_VALUE: usize = 64;

/// Which parameters the body compares with a constant, one bit each. Only those leave the default window for it.
#[derive(Clone, Copy)]
pub(crate) struct Compared {
    /// As in `minutes < 5000`.
    pub(crate) directly: u64,
    /// As in `net + tax < 5000`. Two distant values at once could overflow, so a group gets one.
    pub(crate) indirectly: u64,
}

impl Compared {
    pub(crate) fn is_compared(self) -> bool {
        self.directly | self.indirectly != 0
    }
}

#[derive(Default)]
pub struct Constants {
    pub(crate) numbers: Vec<(Number, Compared)>,
    pub(crate) texts: Vec<String>,
}

impl Constants {
    /// Each number comes with the two parts of its `Compared`.
    pub fn literals(&mut self, numbers: &[(Literal, u64, u64)], texts: &[&str]) {
        for &(literal, directly, indirectly) in numbers {
            self.add_number(literal.number(), Compared { directly, indirectly });
        }
        for text in texts {
            self.add_text(text);
        }
    }

    pub fn add(&mut self, found: Found, directly: u64, indirectly: u64) {
        for &number in &found.numbers {
            self.add_number(number, Compared { directly, indirectly });
        }
        for text in &found.texts {
            self.add_text(text);
        }
    }

    fn add_text(&mut self, text: &str) {
        if !text.is_empty() && !self.texts.iter().any(|known| known == text) {
            self.texts.push(text.into());
        }
    }

    pub(crate) fn add_number(&mut self, number: Number, compared: Compared) {
        // Code names the limits of a float to guard against them, not to ask for them.
        let size = number.float().abs();
        let limits = [f64::EPSILON, f32::EPSILON.into(), f32::MIN_POSITIVE.into(), f32::MAX.into()];
        if size != 0.0 && (!(1e-300..1e300).contains(&size) || limits.contains(&size)) {
            return;
        }
        for (known, how) in &mut self.numbers {
            if known.order(&number) == Some(Ordering::Equal) {
                how.directly |= compared.directly;
                how.indirectly |= compared.indirectly;
                return;
            }
        }
        self.numbers.push((number, compared));
    }
}

pub fn no_constants(_: &mut Constants) {}

/// How far a draw may go for a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Window,
    OncePerGroup,
    Anywhere,
}

/// How many of the first constants are those that the parameter itself is compared with.
pub(crate) fn count_own<T>(constants: &[(T, Reach)]) -> usize {
    let mut count = 0;
    while let Some((_, Reach::Anywhere)) = constants.get(count) {
        count += 1;
    }
    count
}

/// The constants, as one parameter sees them.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub(crate) constants: &'a Constants,
    pub(crate) parameters: u64,
}

impl<'a> Hints<'a> {
    pub(crate) fn for_any_parameter(constants: &'a Constants) -> Self {
        Hints { constants, parameters: u64::MAX }
    }

    /// Those that this parameter is compared with come first.
    pub(crate) fn numbers(self) -> Vec<(Number, Reach)> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for &(number, compared) in &self.constants.numbers {
            if compared.directly & self.parameters != 0 && self.parameters != u64::MAX {
                own.push((number, Reach::Anywhere));
            } else if (compared.directly | compared.indirectly) & self.parameters != 0 {
                others.push((number, Reach::OncePerGroup));
            } else {
                others.push((number, Reach::Window));
            }
        }
        own.append(&mut others);
        own
    }
}

/// The numbers and texts in a named constant.
#[derive(Default)]
pub struct Found {
    numbers: Vec<Number>,
    texts: Vec<String>,
    /// Whether the constant is a number, and not something that holds one.
    pub(crate) is_scalar: bool,
}

impl Found {
    pub(crate) fn number(&self) -> Option<Number> {
        match self.numbers[..] {
            [number] => Some(number),
            _ => None,
        }
    }

    /// The value of an expression such as `LIMIT * 60`.
    pub fn fold<O: Operator>(self, _: O, other: Found) -> Found {
        let (Some(left), Some(right)) = (self.number(), other.number()) else { return Found::default() };
        Found { numbers: vec![left.loosely(O::OPERATION, right)], ..Found::default() }
    }

    /// Reads `Debug` text, which reaches into tables, ranges and structs with no trait of ours.
    #[inline]
    fn in_debug_text(text: &str) -> Found {
        let (mut found, mut rest) = (Found::default(), text);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' | '\'' => {
                    let (quoted, length) = unquote(rest, first);
                    found.texts.push(quoted);
                    length
                }
                '0'..='9' | '-' => {
                    let length = number_length(rest);
                    if let Some(number) = Number::read(&rest[..length]) {
                        found.numbers.push(number);
                    }
                    length
                }
                _ if first.is_alphabetic() => {
                    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
                }
                _ => first.len_utf8(),
            };
            rest = &rest[length..];
        }
        found.numbers.truncate(MOST_FROM_ONE_VALUE);
        found.texts.truncate(MOST_FROM_ONE_VALUE);
        found
    }
}

#[inline]
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| match bytes[at] {
        b'0'..=b'9' => true,
        b'.' | b'e' => bytes.get(at + 1).is_some_and(|next| next.is_ascii_digit() || *next == b'-'),
        b'-' => bytes[at - 1] == b'e',
        _ => false,
    };
    let mut length = 1;
    while length < bytes.len() && goes_on(length) && bytes[length - 1..=length] != *b".." {
        length += 1;
    }
    length
}

/// The text inside the quotes that `text` starts with, and the length of the whole.
#[inline]
fn unquote(text: &str, quote: char) -> (String, usize) {
    let (mut inner, mut characters) = (String::new(), text[1..].chars());
    while let Some(character) = characters.next()
        && character != quote
    {
        inner.push(if character == '\\' { escaped(&mut characters) } else { character });
    }
    (inner, text.len() - characters.as_str().len())
}

/// The character that is meant by what follows a backslash.
#[inline]
fn escaped(characters: &mut std::str::Chars) -> char {
    match characters.next() {
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some('0') => '\0',
        Some('u') => {
            let mut code: u32 = 0;
            while let Some(digit) = characters.next()
                && digit != '}'
            {
                code = code << 4 | digit.to_digit(16).unwrap_or(0);
            }
            char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        other => other.unwrap_or('\\'),
    }
}

/// Collects text, and stops the formatting once it has enough.
struct Enough(String);

impl Write for Enough {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() < 4096 { Ok(()) } else { Err(fmt::Error) }
    }
}

pub trait Harvest<T> {
    fn harvest(value: &T) -> Found;
}

pub struct AsNumber;
pub struct AsDebug;
pub struct AsNothing;

impl<T: Scalar> Harvest<T> for AsNumber {
    fn harvest(value: &T) -> Found {
        Found { numbers: vec![value.number()], texts: Vec::new(), is_scalar: true }
    }
}

impl<T: Debug> Harvest<T> for AsDebug {
    fn harvest(value: &T) -> Found {
        // What a static can change would make one seed draw different inputs.
        if ["Atomic", "Cell", "Lock", "Mutex", "Lazy"]
            .iter()
            .any(|word| std::any::type_name::<T>().contains(word))
        {
            return Found::default();
        }
        let mut text = Enough(String::new());
        _ = write!(text, "{value:?}");
        Found::in_debug_text(&text.0)
    }
}

impl<T> Harvest<T> for AsNothing {
    fn harvest(_: &T) -> Found {
        Found::default()
    }
}

pub struct Constant<T>(PhantomData<Type<T>>);

type Readings = ways![AsNumber, AsDebug, AsNothing];

pub fn constant<T>(_: &T) -> Rung<Readings, Constant<T>> {
    Rung(PhantomData)
}

impl<W: Harvest<T>, Rest, T> Rung<(W, Rest), Constant<T>> {
    pub fn mr_found(&self, value: &T) -> Found {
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
