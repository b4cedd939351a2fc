//! Dates, times and spans, whichever crate's they are. Here each is a count of nanoseconds.

mod aim;
pub(super) mod civil;
mod moments;

use super::ranges::whole;
use super::{BoxedGenerator, Generator, Source};
use crate::number::{Number, Scalar};
use crate::tape::ChoiceKind;
use crate::tape::constants::Hints;
use moments::Moments;
use std::any::type_name;
use std::fmt;
use std::ops::Bound;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(super) const SECOND: i128 = 1_000_000_000;
pub(super) const MINUTE: i128 = 60 * SECOND;
pub(super) const HOUR: i128 = 60 * MINUTE;
pub(super) const DAY: i128 = 24 * HOUR;

/// What a count of nanoseconds stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "std has only instants")]
pub(super) enum Measure {
    /// The midnight that starts it, since the start of 1970.
    Date,
    /// Since the start of 1970.
    Instant,
    /// Since midnight.
    TimeOfDay,
    Span,
}

impl Measure {
    /// The smallest step between two values.
    fn grain(self) -> i128 {
        if self == Measure::Date { DAY } else { 1 }
    }
}

/// A date, time or span. `draw_temporal!` then makes it drawable, and a range of it a domain.
pub(super) trait Temporal: Sized + 'static {
    const MEASURE: Measure;
    /// Where the window starts if no range says.
    const FIRST_YEAR: i128 = 1900;
    /// Moves an instant to a time zone that is so many seconds east, for a type that has one.
    const IN_ZONE: Option<fn(Self, i32) -> Self> = None;
    /// The least and the most nanoseconds.
    fn limits() -> (i128, i128);
    fn nanos(&self) -> i128;
    fn from_nanos(nanos: i128) -> Option<Self>;
    /// Writes it as Rust.
    fn write(&self, out: &mut String) -> fmt::Result;
}

/// An end of a range, in grains.
pub(super) fn end<T: Temporal>(value: &T) -> Number {
    (value.nanos() / T::MEASURE.grain()).number()
}

pub(super) fn range<T: Temporal>(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<T> {
    let (grain, (least, most)) = (T::MEASURE.grain(), T::limits());
    let grains = whole(type_name::<T>(), low, high, (least / grain, most / grain), ChoiceKind::Encoded, text);
    let open = (matches!(low, Bound::Unbounded), matches!(high, Bound::Unbounded));
    Box::new(Moments::new(T::MEASURE, (grains.least * grain, grains.most * grain), open, T::FIRST_YEAR))
}

/// The domain `any()`.
pub(super) fn all<T: Temporal>() -> BoxedGenerator<T> {
    Box::new(Moments::new(T::MEASURE, T::limits(), (false, false), T::FIRST_YEAR))
}

/// Offsets that real places have, in minutes: both extremes, and some that are no whole hours.
const OFFSETS: [i32; 8] = [0, 60, -300, 540, 330, -210, 840, -720];

impl<T: Temporal> Generator<T> for Moments {
    fn draw(&self, source: &mut Source) -> T {
        let value = T::from_nanos(self.draw_nanos(source)).expect("a type holds all within its limits");
        match T::IN_ZONE {
            Some(in_zone) => in_zone(value, 60 * OFFSETS[source.below(OFFSETS.len())]),
            None => value,
        }
    }

    fn contains(&self, value: &T) -> bool {
        self.allows(value.nanos())
    }

    fn prepare(&mut self, hints: Hints) {
        self.learn(hints);
    }
}

/// Implements `Draw`, and what a range needs, for types that are `Temporal`.
macro_rules! draw_temporal {
    ($($type:ty),*) => {$(
        $crate::generate::std_types::draw!([] $type: $crate::generate::ranges::unbounded(), $crate::generate::time::all();
            fn __write(&self, out: &mut String) -> std::fmt::Result {
                Temporal::write(self, out)
            }
        );

        #[diagnostic::do_not_recommend]
        impl $crate::generate::ranges::Ranged for $type {
            fn range(
                low: std::ops::Bound<$crate::number::Number>,
                high: std::ops::Bound<$crate::number::Number>,
                text: &str,
            ) -> $crate::generate::BoxedGenerator<Self> {
                $crate::generate::time::range(low, high, text)
            }
        }

        #[diagnostic::do_not_recommend]
        impl $crate::generate::ranges::End<$type> for $type {
            fn end(&self) -> $crate::number::Number {
                $crate::generate::time::end(self)
            }
        }
    )*};
}
#[cfg(any(feature = "chrono", feature = "jiff", feature = "jiff02"))]
pub(super) use draw_temporal;

/// Gives a date the arithmetic of the attribute language, in which a number is so many days.
#[cfg(any(feature = "chrono", feature = "jiff", feature = "jiff02"))]
pub(super) mod days {
    use super::{DAY, Temporal};
    use crate::base::skip::or_skip;
    use crate::number::{Primitive, Scalar};

    /// The group is skipped for a fraction of a day, or past the end of the type.
    pub(in crate::generate) fn moved<T: Temporal>(date: &T, sign: i128, days: &impl Scalar) -> T {
        or_skip(i64::fit(days).and_then(|days| T::from_nanos(date.nanos() + sign * i128::from(days) * DAY)))
    }

    macro_rules! count_in_days {
        ($date:ty) => {
            count_in_days!($date: Add(date: $date, days: S) => date, 1, days);
            count_in_days!($date: Add(days: S, date: $date) => date, 1, days);
            count_in_days!($date: Sub(date: $date, days: S) => date, -1, days);
        };
        ($date:ty: $operator:ident($left:ident: $l:ty, $right:ident: $r:ty) => $($operand:expr),*) => {
            impl<S: $crate::number::Scalar> $crate::arithmetic::Apply<$crate::arithmetic::$operator, $l, $r>
                for $crate::arithmetic::native::Checked
            {
                type Out = $date;

                fn apply($left: &$l, $right: &$r) -> $date {
                    $crate::generate::time::days::moved($($operand),*)
                }
            }
        };
    }
    pub(in crate::generate) use count_in_days;
}

impl Temporal for SystemTime {
    const MEASURE: Measure = Measure::Instant;
    /// Most code takes a clock that reads earlier for broken.
    const FIRST_YEAR: i128 = 1970;

    /// Those that every platform can hold.
    fn limits() -> (i128, i128) {
        (civil::day_number([1601, 1, 1]) * DAY, civil::day_number([10_000, 1, 1]) * DAY - 1)
    }

    fn nanos(&self) -> i128 {
        match self.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        }
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        let span = Duration::new(u64::try_from(nanos.abs() / SECOND).ok()?, (nanos.abs() % SECOND) as u32);
        if nanos < 0 { UNIX_EPOCH.checked_sub(span) } else { UNIX_EPOCH.checked_add(span) }
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        use fmt::Write;
        let (sign, span) = (if self.nanos() < 0 { '-' } else { '+' }, self.nanos().abs());
        write!(
            out,
            "std::time::UNIX_EPOCH {sign} std::time::Duration::new({}, {})",
            span / SECOND,
            span % SECOND
        )
    }
}

draw_temporal!(SystemTime);
