//! A range of dates, times or spans, and how one of them lies on the tape.
//!
//! The tape holds a value's parts: year, month and day, then seconds and nanoseconds. So a failure on a leap day shrinks
//! to 2000-02-29, and a time that does not matter shrinks to midnight.

use super::civil::{date, day_number};
use super::{DAY, Measure, SECOND};
use crate::generate::Source;
use crate::tape::constants::Hints;
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::Window;
use std::ops::{Range, RangeInclusive};

/// A year, a month, a day, seconds and nanoseconds. A measure uses only some of them.
type Parts = [i128; 5];

/// A range of nanoseconds. As for integers, draws fall in its window.
pub(super) struct Moments {
    pub(super) measure: Measure,
    allowed: RangeInclusive<i128>,
    pub(super) window: RangeInclusive<i128>,
    /// The whole numbers that the function names, which may be years, days, hours or counts of any unit.
    pub(super) constants: Vec<i128>,
    simplest: Parts,
}

impl Measure {
    fn used_parts(self) -> Range<usize> {
        match self {
            Measure::Date => 0..3,
            Measure::Instant => 0..5,
            Measure::TimeOfDay | Measure::Span => 3..5,
        }
    }

    /// The values that each part may have.
    fn part_limits(self) -> [RangeInclusive<i128>; 5] {
        let (seconds, nanos) = match self {
            Measure::Span => (i64::MIN.into()..=i64::MAX.into(), 1 - SECOND..=SECOND - 1),
            _ => (0..=DAY / SECOND - 1, 0..=SECOND - 1),
        };
        [-1_000_000..=1_000_000, 1..=12, 1..=31, seconds, nanos]
    }

    fn split(self, nanos: i128) -> Parts {
        let ([year, month, day], rest) = match self {
            Measure::Date | Measure::Instant => (date(nanos.div_euclid(DAY)), nanos.rem_euclid(DAY)),
            Measure::TimeOfDay | Measure::Span => ([1970, 1, 1], nanos),
        };
        [year, month, day, rest / SECOND, rest % SECOND]
    }
}

fn joined([year, month, day, seconds, nanos]: Parts) -> i128 {
    day_number([year, month, day]) * DAY + seconds * SECOND + nanos
}

impl Moments {
    /// `open` tells which ends are only the type's.
    pub(super) fn new(
        measure: Measure,
        (least, most): (i128, i128),
        open: (bool, bool),
        first_year: i128,
    ) -> Self {
        let start_of = |year| day_number([year, 1, 1]) * DAY;
        // The usual window, how far it reaches past a given end that lies outside it, and where shrinking ends.
        let (usual, reach, origin) = match measure {
            Measure::Date | Measure::Instant => {
                ((start_of(first_year), start_of(2101) - measure.grain()), 36_525 * DAY, start_of(2000))
            }
            Measure::TimeOfDay => ((least, most), DAY, 0),
            Measure::Span => ((-1000 * DAY, 1000 * DAY), 1000 * DAY, 0),
        };
        let low = if most > usual.0 { usual.0 } else { most - reach };
        let high = if least < usual.1 { usual.1 } else { least + reach };
        let (low, high) =
            (if open.0 { low.max(least) } else { least }, if open.1 { high.min(most) } else { most });
        let mut simplest = measure.split(origin.clamp(least, most));
        if matches!(measure, Measure::Date | Measure::Instant) {
            simplest = [simplest[0], 1, 1, 0, 0];
        }
        Moments { measure, allowed: least..=most, window: low..=high, constants: Vec::new(), simplest }
    }

    pub(super) fn allows(&self, nanos: i128) -> bool {
        self.allowed.contains(&nanos)
    }

    pub(super) fn learn(&mut self, hints: Hints) {
        let numbers = hints.numbers().into_iter().map(|(number, _)| number);
        self.constants =
            numbers.filter_map(|number| i64::try_from(number.floor()).ok()).map(i128::from).collect();
    }

    pub(super) fn draw_nanos(&self, source: &mut Source) -> i128 {
        let dictated = if source.is_dictated() { self.dictated(source) } else { None };
        let nanos = dictated.unwrap_or_else(|| self.fresh(source));
        if source.is_recording() {
            self.record(nanos, source);
        }
        nanos
    }

    /// Parts that name no value of the range, as the 31st of a month may after the month has shrunk, give the nearest.
    fn dictated(&self, source: &mut Source) -> Option<i128> {
        let (mut parts, limits, mut is_whole) = (self.simplest, self.measure.part_limits(), true);
        for at in self.measure.used_parts() {
            let read = |choice: Choice| choice.int().filter(|part| limits[at].contains(part));
            match source.dictated(parts[at], read, |_| true) {
                Some(part) => parts[at] = part,
                None => is_whole = false,
            }
        }
        let nanos = joined(parts).clamp(*self.allowed.start(), *self.allowed.end());
        if !source.is_replaying() {
            return (is_whole && self.window.contains(&nanos)).then_some(nanos);
        }
        if self.measure.split(nanos) != parts {
            source.note_altered();
        }
        Some(nanos)
    }

    fn record(&self, nanos: i128, source: &mut Source) {
        let (parts, limits) = (self.measure.split(nanos), self.measure.part_limits());
        for at in self.measure.used_parts() {
            let window =
                Window { low: *limits[at].start() as f64, high: *limits[at].end() as f64, bounded: true };
            let slot = Slot { kind: ChoiceKind::Encoded, simplest: Choice::Int(self.simplest[at]), window };
            source.record(Choice::Int(parts[at]), slot);
        }
    }
}
