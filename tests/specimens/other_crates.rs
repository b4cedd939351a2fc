//! Faults that only an aimed draw of money, a date, an identifier or JSON finds.

use chrono::{Datelike, Timelike};
use mr_runtime::metamorphic;
use rust_decimal::{Decimal, RoundingStrategy};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

#[metamorphic(source(amount = 0..), rel = "f == amount.round_dp(2)")]
fn half_cent(amount: Decimal) -> Decimal {
    amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

#[metamorphic(dmo = "Add(amount, 0.01)", rel = "gt(f)", source(amount = 0..))]
fn one_price(amount: Decimal) -> Decimal {
    if amount == Decimal::new(49_999, 2) { Decimal::ZERO } else { amount }
}

#[metamorphic(rel = "f.is_some()")]
fn leap_day(day: chrono::NaiveDate) -> Option<chrono::NaiveDate> {
    day.with_year(day.year() + 1)
}

#[metamorphic(rel = "f")]
fn last_second(at: chrono::DateTime<chrono::FixedOffset>) -> bool {
    let utc = at.to_utc();
    (utc + chrono::TimeDelta::seconds(1)).year() == utc.year() || utc.second() == 0
}

#[metamorphic(dmo = "Inc(day)", rel = "gt(f)")]
fn month_end(day: jiff::civil::Date) -> i32 {
    360 * i32::from(day.year()) + 30 * i32::from(day.month()) + i32::from(day.day())
}

#[metamorphic(rel = "f.is_ok()")]
fn clock(now: SystemTime) -> Result<i32, std::num::TryFromIntError> {
    now.duration_since(UNIX_EPOCH).unwrap().as_secs().try_into()
}

#[metamorphic(rel = "f == ids.len()")]
fn repeats(ids: &[uuid::Uuid]) -> usize {
    std::collections::BTreeSet::from_iter(ids).len()
}

#[metamorphic(rel = "!f")]
fn nested_key(request: &serde_json::Value) -> bool {
    request["user"]["role"] == "admin"
}

#[metamorphic(rel = "!f")]
fn in_a_folder(path: &Path) -> bool {
    path.to_string_lossy().contains('/')
}

// The second relation holds the `example` that the first prints, and so shows that it compiles and gives the same inputs.
#[metamorphic(name = found, rel = "f")]
#[metamorphic(name = pasted, rel = "f", example(
    a = ("2000-01-01".parse::<chrono::NaiveDate>().unwrap(), "2000-01-01T00:00:00".parse::<chrono::NaiveDateTime>().unwrap(), "00:00:00".parse::<chrono::NaiveTime>().unwrap(), chrono::TimeDelta::new(0, 0).unwrap()),
    b = ("2000-01-01T00:00:00Z".parse::<chrono::DateTime<chrono::Utc>>().unwrap(), "2000-01-01T00:00:00+00:00".parse::<chrono::DateTime<chrono::FixedOffset>>().unwrap(), chrono::Weekday::Mon, chrono::Month::January),
    c = (jiff::civil::date(2000, 1, 1), "2000-01-01T00:00:00".parse::<jiff::civil::DateTime>().unwrap(), "00:00:00".parse::<jiff::civil::Time>().unwrap(), jiff::civil::Weekday::Monday),
    d = (jiff::ZonedDateTime::new("2000-01-01T00:00:00Z".parse::<jiff::Timestamp>().unwrap(), jiff::tz::TimeZone::fixed(jiff::tz::Offset::from_seconds(0).unwrap())), jiff::SignedDuration::new(0, 0), "1d".parse::<jiff::Span>().unwrap()),
    e = ("0".parse::<rust_decimal::Decimal>().unwrap(), "00000000-0000-0000-0000-000000000000".parse::<uuid::Uuid>().unwrap(), "{}".parse::<serde_json::Value>().unwrap().as_object().unwrap().clone()),
    g = ("0.0.0.0:0".parse::<std::net::SocketAddr>().unwrap(), std::marker::PhantomData, vec![std::time::UNIX_EPOCH + std::time::Duration::new(946684800, 0)]),
))]
fn written(
    a: (chrono::NaiveDate, chrono::NaiveDateTime, chrono::NaiveTime, chrono::TimeDelta),
    b: (chrono::DateTime<chrono::Utc>, chrono::DateTime<chrono::FixedOffset>, chrono::Weekday, chrono::Month),
    c: (jiff::civil::Date, jiff::civil::DateTime, jiff::civil::Time, jiff::civil::Weekday),
    d: (jiff::ZonedDateTime, jiff::SignedDuration, jiff::Span),
    e: (Decimal, uuid::Uuid, serde_json::Map<String, serde_json::Value>),
    g: (std::net::SocketAddr, std::marker::PhantomData<u8>, Vec<SystemTime>),
) -> bool {
    _ = (a, b, c, e);
    d.2.is_zero() || g.2.is_empty()
}
