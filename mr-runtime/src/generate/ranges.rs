//! Ranges as they are written in an attribute, turned into generators of the parameter's type.

use super::chars::{Chars, rank};
use super::combine::adapted;
use super::floats::Floats;
use super::ints::Ints;
use super::{AnyGenerator, BoxedGenerator, Generator, Source, set_up_through};
use crate::arithmetic::native::duration_of;
use crate::base::comparator::Comparator;
use crate::base::dispatch::Type;
use crate::base::skip::refuse;
use crate::number::{Literal, Number, Operation, Primitive, Scalar};
use crate::tape::ChoiceKind;
use crate::tape::constants::{Constants, Hints};
use crate::value::{Nesting, Shape, ShapeKind};
use std::ops::{Bound, RangeBounds};
use std::time::Duration;

/// A type that a range can be a domain of.
#[diagnostic::on_unimplemented(
    message = "a range is no domain for a `{Self}`",
    note = "ranges suit numbers, `char` and `Duration`",
    note = "write `vec(1..9, 0..5)`, `text('a'..='z', 0..5)`, `option(1..9)`, `each(1..9)` or `(1..9).map(make)`"
)]
pub trait Ranged: Sized + 'static {
    #[doc(hidden)]
    fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self>;
}

/// An end of a range of `T`s.
#[diagnostic::on_unimplemented(
    message = "a range of `{Self}` is no domain for a `{T}`",
    note = "ranges suit numbers, `char` and `Duration`",
    note = "write `vec(1..9, 0..5)`, `text('a'..='z', 0..5)`, `option(1..9)`, `each(1..9)` or `(1..9).map(make)`"
)]
pub trait End<T> {
    #[doc(hidden)]
    fn end(&self) -> Number;
}

/// The types whose ranges are written with numbers.
#[diagnostic::on_unimplemented(
    message = "a range of numbers is no domain for a `{Self}`",
    note = "for a date or a time, the ends are values of its type, as in `start..start + 30`",
    note = "write `vec(1..9, 0..5)`, `text('a'..='z', 0..5)`, `option(1..9)`, `each(1..9)` or `(1..9).map(make)`"
)]
pub trait Numeric: Ranged {}

#[diagnostic::do_not_recommend]
impl<S: Scalar, T: Numeric> End<T> for S {
    fn end(&self) -> Number {
        self.number()
    }
}

impl End<char> for char {
    fn end(&self) -> Number {
        rank(*self).number()
    }
}

impl End<Duration> for Duration {
    fn end(&self) -> Number {
        self.as_nanos().number()
    }
}

pub fn end<T>(_: Type<T>, end: &impl End<T>) -> Number {
    end.end()
}

pub fn range<T: Ranged>(
    _: Type<T>,
    low: Bound<Number>,
    high: Bound<Number>,
    text: &str,
) -> BoxedGenerator<T> {
    T::range(low, high, text)
}

/// A range between two literals: its ends, whether it is closed, and its text. This is the commonest domain, and as one
/// constant it takes the compiler far less than its general form.
pub struct LiteralRange(pub Literal, pub Literal, pub bool, pub &'static str);

impl LiteralRange {
    pub(super) fn bounds(&self) -> (Bound<Number>, Bound<Number>) {
        let LiteralRange(low, high, is_closed, _) = self;
        (
            Bound::Included(low.number()),
            if *is_closed { Bound::Included(high.number()) } else { Bound::Excluded(high.number()) },
        )
    }
}

pub fn literal_range<T: Numeric>(_: Type<T>, range: &LiteralRange) -> BoxedGenerator<T> {
    let (low, high) = range.bounds();
    T::range(low, high, range.3)
}

pub(crate) fn bounds_of<T, E: End<T>>(range: &impl RangeBounds<E>) -> (Bound<Number>, Bound<Number>) {
    (range.start_bound().map(E::end), range.end_bound().map(E::end))
}

fn empty(name: &str, text: &str) -> ! {
    refuse(format!("the range `{text}` is empty: it holds no `{name}`"))
}

/// The integers in a range that lie within the limits `of_type`. `name` and `text` word the error if there are none.
pub(super) fn whole(
    name: &str,
    low: Bound<Number>,
    high: Bound<Number>,
    of_type: (i128, i128),
    kind: ChoiceKind,
    text: &str,
) -> Ints {
    let given = |end: Bound<Number>| match end {
        Bound::Included(end) | Bound::Excluded(end) if end.float().is_nan() => empty(name, text),
        Bound::Included(end) | Bound::Excluded(end) if end.float().is_infinite() => Bound::Unbounded,
        end => end,
    };
    let low = match given(low) {
        Bound::Included(end) => Some(end.ceil()),
        Bound::Excluded(end) => Some(end.floor().saturating_add(1)),
        Bound::Unbounded => None,
    };
    let high = match given(high) {
        Bound::Included(end) => Some(end.floor()),
        Bound::Excluded(end) => Some(end.loosely(Operation::Sub, 1.number()).ceil()),
        Bound::Unbounded => None,
    };
    Ints::new(low, high, of_type, kind).unwrap_or_else(|| empty(name, text))
}

/// Draws from `Ints` or `Floats`, and casts to the parameter's type.
struct Cast<N>(N);

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Numeric for $int {}

        impl Generator<$int> for Cast<Ints> {
            set_up_through!(0);

            fn draw(&self, source: &mut Source) -> $int {
                self.0.draw(source) as $int
            }

            fn contains(&self, value: &$int) -> bool {
                self.0.allows(*value as i128)
            }

            fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
                Shape::of::<$int>(self.0.shape(constants, nesting).kind)
            }
        }

        impl Ranged for $int {
            fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
                let of_type = (<$int>::MIN as i128, <$int>::MAX as i128);
                Box::new(Cast(whole(stringify!($int), low, high, of_type, ChoiceKind::Number, text)))
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

/// A choice is an `i128`, so a `u128` is drawn from its lower half or, less 2^127, from its upper half.
struct Halves {
    halves: Vec<(u128, Ints)>,
    open_above: bool,
}

const HALF: u128 = 1 << 127;

impl Generator<u128> for Halves {
    fn draw(&self, source: &mut Source) -> u128 {
        let (start, half) = &self.halves[if self.halves.len() == 1 { 0 } else { source.below(2) }];
        start + half.draw(source) as u128
    }

    fn contains(&self, value: &u128) -> bool {
        (self.open_above && *value >= HALF)
            || self
                .halves
                .iter()
                .any(|(start, half)| value & HALF == *start && half.allows((value - start) as i128))
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        if let [(0, lower)] = &mut self.halves[..] {
            lower.guide(op, bound);
        }
    }

    fn prepare(&mut self, hints: Hints) {
        self.halves.iter_mut().for_each(|(_, half)| half.prepare(hints));
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        Shape::of::<u128>(match &self.halves[..] {
            [(0, lower)] => lower.shape(constants, nesting).kind,
            [(_, upper)] => ShapeKind::Mapped(Box::new(upper.shape(constants, nesting))),
            _ => ShapeKind::Opaque,
        })
    }
}

impl Numeric for u128 {}

impl Ranged for u128 {
    fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
        let upper = |end| match end {
            Bound::Included(end) | Bound::Excluded(end) => {
                Number::order(&end, &HALF.number()).is_some_and(|order| order.is_ge())
            }
            Bound::Unbounded => false,
        };
        let less_half = |end: Bound<Number>| end.map(|end| end.loosely(Operation::Sub, HALF.number()));
        let half = |low, high| whole("u128", low, high, (0, i128::MAX), ChoiceKind::Number, text);
        let mut halves = Vec::new();
        if !upper(low) {
            halves.push((0, half(low, high)));
        }
        if upper(low) || upper(high) && !matches!(less_half(high), Bound::Excluded(end) if end.float() == 0.0)
        {
            halves.push((HALF, half(less_half(low), less_half(high))));
        }
        let open_above = matches!(high, Bound::Unbounded) && !upper(low);
        Box::new(Halves { halves, open_above })
    }
}

macro_rules! floats {
    ($($float:ty: $single:literal),*) => {$(
        impl Numeric for $float {}

        impl Generator<$float> for Cast<Floats> {
            set_up_through!(0);

            fn draw(&self, source: &mut Source) -> $float {
                self.0.draw(source) as $float
            }

            fn contains(&self, value: &$float) -> bool {
                self.0.contains(*value as f64)
            }

            fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
                Shape::of::<$float>(self.0.shape(constants, nesting).kind)
            }
        }

        impl Ranged for $float {
            fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
                let floats = Floats::new(low.map(|end| end.float()), high.map(|end| end.float()), $single);
                Box::new(Cast(floats.unwrap_or_else(|| empty(stringify!($float), text))))
            }
        }
    )*};
}
floats!(f32: true, f64: false);

pub fn chars(low: Bound<Number>, high: Bound<Number>, text: &str) -> Chars {
    let ranks = whole("char", low, high, (0, rank(char::MAX).into()), ChoiceKind::Char, text);
    Chars::between(
        ranks.least as u32,
        ranks.most as u32,
        matches!((low, high), (Bound::Unbounded, Bound::Unbounded)),
    )
}

impl Ranged for char {
    fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
        Box::new(chars(low, high, text))
    }
}

impl Ranged for Duration {
    fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
        let mut nanos =
            whole("Duration", low, high, (0, Duration::MAX.as_nanos() as i128), ChoiceKind::Number, text);
        nanos.units = &[1, 1_000_000, 1_000_000_000];
        adapted::<i128, _>(
            Box::new(Cast(nanos)),
            |nanos| duration_of(nanos as u128),
            |span| span.as_nanos() as i128,
        )
    }
}

pub(crate) fn unbounded<T: Ranged>() -> BoxedGenerator<T> {
    T::range(Bound::Unbounded, Bound::Unbounded, "..")
}

pub(crate) fn between<T: Ranged + Primitive>(low: T, high: T) -> BoxedGenerator<T> {
    T::range(Bound::Included(low.number()), Bound::Included(high.number()), "any()")
}
