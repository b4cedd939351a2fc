//! `xs:date`, `xs:time` and `xs:dateTime`. A time with no zone is taken to be in UTC.

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use oxsdatatypes::{Decimal, Integer, TimezoneOffset};

use crate::Simple;

fn date(year: i64, month: u8, day: u8) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month.into(), day.into())
}

fn time(hour: u8, minute: u8, seconds: Decimal) -> Option<NaiveTime> {
    const BILLION: i64 = 1_000_000_000;
    let nanos = i64::from(Integer::try_from(seconds.checked_mul(BILLION)?).ok()?);
    NaiveTime::from_hms_nano_opt(
        hour.into(),
        minute.into(),
        (nanos / BILLION) as u32,
        (nanos % BILLION) as u32,
    )
}

impl Simple for NaiveDate {
    fn to_text(&self) -> String {
        self.to_string()
    }

    /// The day stays as it is written, whatever its zone.
    fn from_text(text: &str) -> Option<Self> {
        let day: oxsdatatypes::Date = text.trim().parse().ok()?;
        date(day.year(), day.month(), day.day())
    }
}

impl Simple for NaiveTime {
    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        let at = text.trim().parse::<oxsdatatypes::Time>().ok()?.adjust(Some(TimezoneOffset::UTC))?;
        time(at.hour(), at.minute(), at.second())
    }
}

impl Simple for DateTime<Utc> {
    fn to_text(&self) -> String {
        format!("{}T{}Z", self.date_naive(), self.time())
    }

    fn from_text(text: &str) -> Option<Self> {
        let at = text.trim().parse::<oxsdatatypes::DateTime>().ok()?.adjust(Some(TimezoneOffset::UTC))?;
        Some(
            date(at.year(), at.month(), at.day())?
                .and_time(time(at.hour(), at.minute(), at.second())?)
                .and_utc(),
        )
    }
}
