//! Inputs of the types that the features `rust_decimal`, `chrono`, `jiff`, `uuid` and `serde_json` add.

mod money {
    use mr_runtime::metamorphic;
    use rust_decimal::Decimal;

    const CENT: Decimal = Decimal::from_parts(1, 0, 0, false, 2);

    #[metamorphic(domain(net = 0..10_000, rate = (0.005..=0.25).or(1), fee = CENT..net), cases = 500)]
    #[metamorphic(dmo = "Double(net, fee)", rel = "eq(2*f)", example(net = 12.5, rate = 1, fee = 0.01))]
    #[metamorphic(dmo = "Half(net, fee)", rel = "eq(0.5*f) && f2 == f/2 && f - f2 == f2")]
    #[metamorphic(dmo = "Inc(net)", rel = "eq(f + 1 + rate)", when = "net > 9990.5")]
    #[metamorphic(vars(k: u8), dmo = "fee = fee + k/100", rel = "eq(f + 0.01*k)")]
    #[metamorphic(vars(k: f64 = one_of([0.1, 2.5])), dmo = "Scale(net, k), Scale(fee, k)", rel = "eq(k*f)")]
    fn gross(net: Decimal, rate: Decimal, fee: Decimal) -> Decimal {
        assert!(CENT <= fee && fee < net && net < Decimal::from(10_000) && rate >= CENT / Decimal::TWO);
        net + net * rate + fee
    }

    #[metamorphic(dmo = "Neg(amounts)", rel = "eq(-f)", cases = 300)]
    #[metamorphic(dmo = "Inc(amounts)", rel = "eq(f + amounts.len())", cases = 300)]
    fn total(amounts: &[Decimal]) -> Decimal {
        assert!(amounts.iter().all(|amount| amount.scale() <= 4));
        amounts.iter().sum()
    }

    // An overflow or a division by zero in the attribute skips the group.
    #[metamorphic(source(a = any()), dmo = "Double(a)", rel = "eq(f)", cases = 500)]
    #[metamorphic(vars(by: Decimal = 0..=2), dmo = "a = a/by", rel = "eq(f)", cases = 500)]
    fn is_debt(a: Decimal) -> bool {
        a < Decimal::ZERO
    }

    #[metamorphic(domain(rate = 0.000_001..0.000_002), dmo = "Add(rate, 0.000_000_1)", rel = "gt(f)", cases = 300)]
    fn tiny(rate: Decimal) -> Decimal {
        assert!(Decimal::new(1, 6) <= rate && rate < Decimal::new(2, 6));
        rate
    }
}

mod with_chrono {
    use chrono::{
        DateTime, Datelike, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday,
    };
    use mr_runtime::metamorphic;

    fn day(year: i32, month: u32, day: u32) -> NaiveDate {
        NaiveDate::from_ymd_opt(year, month, day).unwrap()
    }

    #[metamorphic(domain(from = day(2024, 2, 20)..day(2024, 3, 5), to = from..=from + 30), cases = 500)]
    #[metamorphic(dmo = "Inc(to)", rel = "eq(f + 1)")]
    #[metamorphic(vars(k: i8), dmo = "Add(from, k), to = k + to", rel = "eq(f)")]
    fn nights(from: NaiveDate, to: NaiveDate) -> i64 {
        assert!(
            (day(2024, 2, 20)..day(2024, 3, 5)).contains(&from) && (0..=30).contains(&(to - from).num_days())
        );
        (to - from).num_days()
    }

    #[metamorphic(source(date = any()), dmo = "Dec(date)", rel = "eq(f - 1)", cases = 500)]
    fn same(date: NaiveDate) -> NaiveDate {
        date
    }

    #[metamorphic(dmo = "Add(local, span), Add(utc, span), Add(zoned, span)", rel = "eq(f)", cases = 500)]
    fn apart(
        local: NaiveDateTime,
        utc: DateTime<Utc>,
        zoned: DateTime<FixedOffset>,
        span: TimeDelta,
    ) -> TimeDelta {
        assert!((1895..2105).contains(&local.year()) && span.num_days().abs() <= 1000);
        (local - utc.naive_utc()) + (utc - zoned.to_utc())
    }

    #[metamorphic(domain(time = NaiveTime::MIN + TimeDelta::hours(9).., wait = TimeDelta::zero()..TimeDelta::seconds(2)))]
    #[metamorphic(source(zoned = any(), span = any()), dmo = "weekday = weekday.succ()", rel = "ne(f)", cases = 500)]
    fn bounded(
        time: NaiveTime,
        wait: TimeDelta,
        zoned: DateTime<FixedOffset>,
        span: TimeDelta,
        weekday: Weekday,
        month: Month,
    ) -> (Weekday, Month) {
        assert!(time - NaiveTime::MIN >= TimeDelta::hours(9) && (0..2000).contains(&wait.num_milliseconds()));
        _ = (zoned.naive_local(), span);
        (weekday, month)
    }
}

mod with_jiff {
    use jiff::civil::{Date, DateTime, Time, Weekday, date};
    use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};
    use mr_runtime::metamorphic;

    #[metamorphic(domain(day = date(2200, 1, 1)..), dmo = "Inc(day)", rel = "eq(f.next())", cases = 500)]
    fn weekday(day: Date) -> Weekday {
        assert!((2200..=2300).contains(&day.year()));
        day.weekday()
    }

    #[metamorphic(source(day = any(), local = any(), instant = any(), zoned = any(), span = any()), cases = 500)]
    #[metamorphic(dmo = "Inc(day)", rel = "gt(f)")]
    fn widest(
        day: Date,
        local: DateTime,
        instant: Timestamp,
        zoned: &ZonedDateTime,
        span: SignedDuration,
    ) -> Date {
        _ = (local, instant, zoned, span);
        day
    }

    #[metamorphic(dmo = "Neg(span)", rel = "eq(-f)", cases = 500)]
    fn direction(day: Date, time: Time, span: Span) -> i8 {
        let start = day.to_datetime(time);
        (start + span).cmp(&start) as i8
    }
}

mod ids_and_json {
    use mr_runtime::metamorphic;
    use serde_json::{Map, Value};
    use std::collections::BTreeSet;
    use uuid::Uuid;

    #[metamorphic(dmo = "Shuffle(ids)", rel = "eq(f)", cases = 300)]
    fn users(ids: &[Uuid]) -> usize {
        BTreeSet::from_iter(ids).len()
    }

    #[metamorphic(rel = "f.parse::<Value>().unwrap() == *value", cases = 500)]
    fn text(value: &Value) -> String {
        let text = value.to_string();
        assert!(text.matches(['[', '{']).count() < 5000);
        text
    }

    #[metamorphic(vars(other = like(object)), rel = "f(other.into_iter().chain(object.clone()).collect::<Map<_, _>>()) >= f", cases = 100)]
    fn keys(object: Map<String, Value>) -> usize {
        object.len()
    }
}
