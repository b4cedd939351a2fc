//! The operands of domain forms: lengths, alphabets, and a value, a range that has a name, or a [`Domain`].

use super::BoxedGenerator;
use super::chars::Chars;
use super::collection::Collection;
use super::combine::one_of;
use super::convert::{Cloned, Collected, Convert, Made, NumberTrees, Numbers, Same, Standard};
use super::domain::{self, Domain};
use super::ranges::{End, LiteralRange, Ranged, bounds_of, chars, whole};
use super::sequence::{LENGTHS_OF_TYPE, Lengths};
use super::text::Text;
use crate::arithmetic::native::Ratio;
use crate::base::dispatch::{Dispatch, Pair, Type, candidates};
use crate::base::skip::{refuse, refuse_misfit};
use crate::number::{Number, Scalar};
use crate::tape::ChoiceKind;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{self, Bound};

/// The lengths of `vec` and `text`: a range, or one number.
#[diagnostic::on_unimplemented(
    message = "lengths are a range such as `0..20`, or one number, and not a `{Self}`"
)]
pub trait LengthRange {
    fn ends(&self) -> (Bound<Number>, Bound<Number>);
}

impl<S: Scalar> LengthRange for S {
    fn ends(&self) -> (Bound<Number>, Bound<Number>) {
        (Bound::Included(self.number()), Bound::Included(self.number()))
    }
}

/// A range that the macro has taken apart.
pub struct Ends(pub Bound<Number>, pub Bound<Number>);

impl LengthRange for Ends {
    fn ends(&self) -> (Bound<Number>, Bound<Number>) {
        (self.0, self.1)
    }
}

pub fn lengths(range: &impl LengthRange, text: &str) -> Lengths {
    const MOST: i128 = 1 << 28;
    let (low, high) = range.ends();
    let lengths = whole("usize", low, high, LENGTHS_OF_TYPE, ChoiceKind::Length, text);
    if lengths.least > MOST || (lengths.most > MOST && !matches!(high, Bound::Unbounded)) {
        refuse(format!(
            "the lengths `{text}` go past {MOST} items; leave the end open, as in `1..`, to bound nothing"
        ));
    }
    Lengths(lengths)
}

pub fn literal_lengths(range: &LiteralRange) -> Lengths {
    let (low, high) = range.bounds();
    lengths(&Ends(low, high), range.3)
}

/// The characters of `text`: a range of them, or a string of them.
#[diagnostic::on_unimplemented(
    message = "`text` takes a range of chars or a string of them, and not a `{Self}`"
)]
pub trait Alphabet {
    fn alphabet(&self, text: &str) -> Chars;
}

fn among(characters: &[char], text: &str) -> Chars {
    Chars::among(characters).unwrap_or_else(|| refuse(format!("`{text}` has no characters to draw")))
}

macro_rules! alphabets {
    ($([$($generics:tt)*] $alphabet:ty => |$value:ident, $text:ident| $chars:expr;)*) => {$(
        impl<$($generics)*> Alphabet for $alphabet {
            fn alphabet(&self, $text: &str) -> Chars {
                let $value = self;
                $chars
            }
        }
    )*};
}
alphabets! {
    [] str => |string, text| among(&Vec::from_iter(string.chars()), text);
    [] String => |string, text| among(&Vec::from_iter(string.chars()), text);
    [] char => |only, text| among(&[*only], text);
    [] [char] => |list, text| among(list, text);
    [] Vec<char> => |list, text| among(list, text);
    [const N: usize] [char; N] => |list, text| among(list, text);
    [A: Alphabet + ?Sized] &A => |inner, text| A::alphabet(inner, text);
    [] ops::RangeFull => |_all, _text| Chars::all(true);
}

/// The alphabet `any()`.
pub struct AnyChar;

impl Alphabet for AnyChar {
    fn alphabet(&self, _: &str) -> Chars {
        Chars::all(false)
    }
}

pub fn text<C: Collection<Item = char>>(
    _: Type<C>,
    alphabet: &impl Alphabet,
    lengths: Lengths,
    text: &str,
) -> BoxedGenerator<C> {
    C::generator(Box::new(Text::new(alphabet.alphabet(text), lengths.0)))
}

/// The characters of a text that is `sorted()` or `distinct()`.
pub fn characters(alphabet: &impl Alphabet, text: &str) -> BoxedGenerator<char> {
    Box::new(alphabet.alphabet(text))
}

/// What an expression that is no domain form gives: one value, a range that has a name, or a [`Domain`].
pub enum Given<T> {
    Value(T),
    Domain(BoxedGenerator<T>),
    Range(Bound<Number>, Bound<Number>, fn(Bound<Number>, Bound<Number>, &str) -> BoxedGenerator<T>),
}

pub struct AsRange;
pub struct AsDomain;
pub struct AsValue<W>(PhantomData<W>);

impl<W: Convert<S, T>, S, T> Convert<S, Given<T>> for AsValue<W> {
    fn convert(value: S) -> Option<Given<T>> {
        W::convert(value).map(Given::Value)
    }
}

impl<D: Domain<T> + 'static, T: 'static> Convert<D, Given<T>> for AsDomain {
    fn convert(domain: D) -> Option<Given<T>> {
        Some(Given::Domain(domain::generator(domain)))
    }
}

macro_rules! named_ranges {
    ($($range:ident)*) => {$(
        impl<E: End<T>, T: Ranged> Convert<ops::$range<E>, Given<T>> for AsRange {
            fn convert(range: ops::$range<E>) -> Option<Given<T>> {
                let (low, high) = bounds_of(&range);
                Some(Given::Range(low, high, T::range))
            }
        }

        impl<S: Scalar> LengthRange for ops::$range<S> {
            fn ends(&self) -> (Bound<Number>, Bound<Number>) {
                bounds_of::<usize, S>(self)
            }
        }

        impl Alphabet for ops::$range<char> {
            fn alphabet(&self, text: &str) -> Chars {
                let (low, high) = bounds_of::<char, char>(self);
                chars(low, high, text)
            }
        }
    )*};
}
named_ranges!(Range RangeInclusive RangeFrom RangeTo RangeToInclusive);

type Givens = candidates![
    AsValue<Same>,
    AsValue<Numbers>,
    AsRange,
    AsDomain,
    AsValue<Cloned>,
    AsValue<Standard>,
    AsValue<NumberTrees>,
    AsValue<Collected>,
    AsValue<Made<Ratio>>,
    ..NoDomain
];

/// Ends the candidates with an error that speaks of domains.
pub struct NoDomain;

#[diagnostic::on_unimplemented(
    message = "a `{Self}` is no domain for a `{T}`",
    label = "this gives a `{Self}`",
    note = "write a range, one `{T}`, a form such as `one_of([..])`, or a value that implements `mr_runtime::Domain<{T}>`"
)]
pub trait DomainFor<T> {}

impl<S, T> Dispatch<NoDomain, Pair<S, Given<T>>> {
    pub fn mr_convert(&self, _: S) -> Option<Given<T>>
    where
        S: DomainFor<T>,
    {
        None
    }
}

pub fn given<S, T>(_: &S, _: Type<T>) -> Dispatch<Givens, Pair<S, Given<T>>> {
    Dispatch(PhantomData)
}

type GivensAlone = candidates![AsDomain, AsValue<Same>];

/// The same where no type is known for the values, as under `map`.
pub fn given_alone<S, T>(_: &S) -> Dispatch<GivensAlone, Pair<S, Given<T>>> {
    Dispatch(PhantomData)
}

pub fn domain_of<T: Clone + Debug + 'static>(
    given: Option<Given<T>>,
    same: fn(&T, &T) -> bool,
    text: &str,
) -> BoxedGenerator<T> {
    match given {
        Some(Given::Value(value)) => one_of(vec![value], same, text),
        Some(Given::Domain(generator)) => generator,
        Some(Given::Range(low, high, range)) => range(low, high, text),
        None => refuse_misfit::<T>(text),
    }
}
