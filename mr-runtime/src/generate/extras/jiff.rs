//! The dates, times and spans of jiff. The module around this one says which version that is.

use super::{ZONED, Zoned, jiff};
use crate::generate::BoxedGenerator;
use crate::generate::combine::mapped;
use crate::generate::ranges::between;
use crate::generate::record::tuple;
use crate::generate::std_types::{draw, listed, write_parsed, written_as};
use crate::generate::time::days::count_in_days;
use crate::generate::time::{DAY, Measure, SECOND, Temporal, civil, draw_temporal};
use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};
use std::fmt::{self, Write};

impl Temporal for Date {
    const MEASURE: Measure = Measure::Date;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        civil::day_number([self.year().into(), self.month().into(), self.day().into()]) * DAY
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        let [year, month, day] = civil::date(nanos.div_euclid(DAY));
        Date::new(year.try_into().ok()?, month as i8, day as i8).ok()
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write!(out, "jiff::civil::date({}, {}, {})", self.year(), self.month(), self.day())
    }
}

impl Temporal for Time {
    const MEASURE: Measure = Measure::TimeOfDay;

    fn limits() -> (i128, i128) {
        (0, DAY - 1)
    }

    fn nanos(&self) -> i128 {
        self.duration_since(Time::midnight()).as_nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Time::midnight().checked_add(SignedDuration::from_nanos(nanos.rem_euclid(DAY) as i64)).ok()
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "jiff::civil::Time")
    }
}

impl Temporal for DateTime {
    const MEASURE: Measure = Measure::Instant;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        self.date().nanos() + self.time().nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Some(Date::from_nanos(nanos)?.to_datetime(Time::from_nanos(nanos)?))
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "jiff::civil::DateTime")
    }
}

impl Temporal for Timestamp {
    const MEASURE: Measure = Measure::Instant;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        self.as_nanosecond()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Timestamp::from_nanosecond(nanos).ok()
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "jiff::Timestamp")
    }
}

/// Its zone is a fixed offset, which needs no database of zones.
impl Temporal for Zoned {
    const MEASURE: Measure = Measure::Instant;
    const IN_ZONE: Option<fn(Self, i32) -> Self> = Some(|instant, east| {
        instant.with_time_zone(TimeZone::fixed(Offset::from_seconds(east).unwrap_or(Offset::UTC)))
    });

    fn limits() -> (i128, i128) {
        Timestamp::limits()
    }

    fn nanos(&self) -> i128 {
        self.timestamp().nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Some(Zoned::new(Timestamp::from_nanos(nanos)?, TimeZone::UTC))
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write!(out, "{ZONED}::new(")?;
        self.timestamp().write(out)?;
        let offset = format!("jiff::tz::Offset::from_seconds({}).unwrap()", self.offset().seconds());
        write!(out, ", jiff::tz::TimeZone::fixed({offset}))")
    }
}

impl Temporal for SignedDuration {
    const MEASURE: Measure = Measure::Span;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        self.as_nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Some(SignedDuration::new((nanos / SECOND).try_into().ok()?, (nanos % SECOND) as i32))
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write!(out, "jiff::SignedDuration::new({}, {})", self.as_secs(), self.subsec_nanos())
    }
}

draw_temporal!(Date, Time, DateTime, Timestamp, Zoned, SignedDuration);
count_in_days!(Date);

/// So many of one unit. Spans have no order, so they have no ranges.
fn spans() -> BoxedGenerator<Span> {
    const UNITS: [fn(Span, i64) -> Span; 7] =
        [Span::days, Span::hours, Span::minutes, Span::seconds, Span::weeks, Span::months, Span::years];
    let units = listed(&Vec::from_iter(0..UNITS.len()));
    mapped(tuple((units, between(-1000, 1000))), |(unit, count)| UNITS[unit](Span::new(), count))
}

draw!([] Span: spans();
    fn __write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "jiff::Span")
    }
);
draw!([] Weekday: listed(&Vec::from_iter(Weekday::Monday.cycle_forward().take(7)));
    written_as!("jiff::civil::Weekday::{:?}");
);
