//! The dates, times and spans of chrono.

use crate::generate::std_types::{draw, listed, write_parsed, written_as};
use crate::generate::time::days::count_in_days;
use crate::generate::time::{DAY, Measure, SECOND, Temporal, draw_temporal};
use chrono::{
    DateTime, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc, Weekday,
};
use std::fmt::{self, Write};

impl Temporal for DateTime<Utc> {
    const MEASURE: Measure = Measure::Instant;

    fn limits() -> (i128, i128) {
        (Self::MIN_UTC.nanos(), Self::MAX_UTC.nanos())
    }

    fn nanos(&self) -> i128 {
        i128::from(self.timestamp()) * SECOND + i128::from(self.timestamp_subsec_nanos())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        DateTime::from_timestamp(nanos.div_euclid(SECOND).try_into().ok()?, nanos.rem_euclid(SECOND) as u32)
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "chrono::DateTime<chrono::Utc>")
    }
}

impl Temporal for DateTime<FixedOffset> {
    const MEASURE: Measure = Measure::Instant;
    const IN_ZONE: Option<fn(Self, i32) -> Self> = Some(|instant, east| {
        FixedOffset::east_opt(east).map_or(instant, |zone| instant.with_timezone(&zone))
    });

    /// The local time has to fit as well.
    fn limits() -> (i128, i128) {
        let (least, most) = DateTime::<Utc>::limits();
        (least + DAY, most - DAY)
    }

    fn nanos(&self) -> i128 {
        self.to_utc().nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        DateTime::<Utc>::from_nanos(nanos).map(|instant| instant.fixed_offset())
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "chrono::DateTime<chrono::FixedOffset>")
    }
}

impl Temporal for NaiveDateTime {
    const MEASURE: Measure = Measure::Instant;

    fn limits() -> (i128, i128) {
        DateTime::<Utc>::limits()
    }

    fn nanos(&self) -> i128 {
        self.and_utc().nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        DateTime::<Utc>::from_nanos(nanos).map(|instant| instant.naive_utc())
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "chrono::NaiveDateTime")
    }
}

impl Temporal for NaiveDate {
    const MEASURE: Measure = Measure::Date;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        self.and_time(NaiveTime::MIN).nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        NaiveDateTime::from_nanos(nanos).map(|midnight| midnight.date())
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "chrono::NaiveDate")
    }
}

impl Temporal for NaiveTime {
    const MEASURE: Measure = Measure::TimeOfDay;

    fn limits() -> (i128, i128) {
        (0, DAY - 1)
    }

    fn nanos(&self) -> i128 {
        i128::from(self.num_seconds_from_midnight()) * SECOND + i128::from(self.nanosecond())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        NaiveDateTime::from_nanos(nanos).map(|instant| instant.time())
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, self, "chrono::NaiveTime")
    }
}

impl Temporal for TimeDelta {
    const MEASURE: Measure = Measure::Span;

    fn limits() -> (i128, i128) {
        (Self::MIN.nanos(), Self::MAX.nanos())
    }

    fn nanos(&self) -> i128 {
        i128::from(self.num_seconds()) * SECOND + i128::from(self.subsec_nanos())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        TimeDelta::new(nanos.div_euclid(SECOND).try_into().ok()?, nanos.rem_euclid(SECOND) as u32)
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        let (seconds, nanos) = (self.nanos().div_euclid(SECOND), self.nanos().rem_euclid(SECOND));
        write!(out, "chrono::TimeDelta::new({seconds}, {nanos}).unwrap()")
    }
}

draw_temporal!(DateTime<Utc>, DateTime<FixedOffset>, NaiveDateTime, NaiveDate, NaiveTime, TimeDelta);
count_in_days!(NaiveDate);

fn numbered<T: TryFrom<u8>>() -> Vec<T> {
    (0..=12).filter_map(|number| T::try_from(number).ok()).collect()
}

draw!([] Weekday: listed(&numbered()); written_as!("chrono::Weekday::{:?}"););
draw!([] Month: listed(&numbered()); written_as!("chrono::Month::{:?}"););
