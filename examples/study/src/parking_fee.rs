//! ParkingFee: a car park's fee, by the started hour.

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(mr_runtime::Draw))]
pub enum Vehicle {
    Motorcycle,
    TwoDoor,
    OtherCar,
}

/// A length of stay: up to 2 hours, up to 4, or longer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(mr_runtime::Draw))]
pub enum Band {
    Short,
    Medium,
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    BadDuration,
    TwoDiscounts,
}

/// The fee for a stay of up to 24 hours. Each started hour is charged at the rate of its own band.
///
/// A coupon halves the fee. Instead the driver may declare the stay's band on arrival, and pays 40% of the fee if
/// that proves right and 120% if not.
#[metamorphic(domain(hours = 0.01..=24), when = "!(coupon && declared.is_some())")]
#[metamorphic(name = started_hour, dmo = "hours = hours.ceil()", rel = "eq(f)")]
#[metamorphic(
    name = one_more_hour,
    source(hours = one_of((1..24).map(f64::from)), coupon = false),
    when = "declared.is_none()",
    dmo = "Inc(hours)",
    rel = "eq(f + spec::hourly(vehicle, weekend, hours + 1))"
)]
#[metamorphic(name = second_hour, source(hours = 0.51..=1), dmo = "Double(hours)", rel = "eq(2*f)")]
#[metamorphic(name = coupon_halves, when = "!coupon && declared.is_none()", dmo = "coupon = true", rel = "eq(f / 2)")]
#[metamorphic(
    name = right_band,
    when = "!coupon && declared.is_none()",
    dmo = "declared = Some(spec::band(hours))",
    rel = "eq(0.4*f)"
)]
#[metamorphic(
    name = wrong_band,
    when = "declared.is_some_and(|band| band != spec::band(hours))",
    dmo = "declared = None",
    rel = "eq(f / 1.2)"
)]
#[metamorphic(name = refuses_two_discounts, when = "declared.is_some()", dmo = "coupon = true", rel = "f.is_ok() && f2.is_err()")]
#[metamorphic(
    name = refuses_no_stay,
    domain(hours = -24..=24),
    source(hours = 0.01..=24),
    vars(factor: f64 = -1..=0),
    dmo = "Scale(hours, factor)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_a_second_day,
    domain(hours = 0..=48),
    source(hours = 0.01..=24),
    dmo = "PeriT(hours, 24)",
    rel = "f.is_ok() && f2.is_err()"
)]
pub fn parking_fee(
    vehicle: Vehicle,
    weekend: bool,
    hours: f64,
    coupon: bool,
    declared: Option<Band>,
) -> Result<f64, Refusal> {
    if hours <= 0.0 || hours > 24.0 {
        return Err(Refusal::BadDuration);
    }
    if coupon && declared.is_some() {
        return Err(Refusal::TwoDiscounts);
    }
    let started = hours.ceil() as u32;
    let mut fee = 0.0;
    for hour in 1..=started {
        fee += hourly_rate(vehicle, weekend, band_of(hour));
    }
    if coupon {
        fee *= 0.5;
    }
    if let Some(band) = declared {
        fee *= if band == band_of(started) { 0.4 } else { 1.2 };
    }
    Ok((fee * 100.0).round() / 100.0)
}

fn band_of(hour: u32) -> Band {
    if hour <= 2 {
        Band::Short
    } else if hour <= 4 {
        Band::Medium
    } else {
        Band::Long
    }
}

fn hourly_rate(vehicle: Vehicle, weekend: bool, band: Band) -> f64 {
    let (short, medium, long) = match (weekend, vehicle) {
        (false, Vehicle::Motorcycle) => (4.0, 5.0, 6.0),
        (false, Vehicle::TwoDoor) => (4.5, 5.5, 6.5),
        (false, Vehicle::OtherCar) => (5.0, 6.0, 7.0),
        (true, Vehicle::Motorcycle) => (5.0, 6.5, 8.0),
        (true, Vehicle::TwoDoor) => (6.0, 7.5, 9.0),
        (true, Vehicle::OtherCar) => (7.0, 8.5, 10.0),
    };
    match band {
        Band::Short => short,
        Band::Medium => medium,
        Band::Long => long,
    }
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    use super::{Band, Vehicle};

    pub fn band(hours: f64) -> Band {
        match hours {
            ..=2.0 => Band::Short,
            ..=4.0 => Band::Medium,
            _ => Band::Long,
        }
    }

    /// The price of the hour in which a stay of this length ends. It rises evenly with the vehicle and the band.
    pub fn hourly(vehicle: Vehicle, weekend: bool, hours: f64) -> f64 {
        let (vehicle, band) = (f64::from(vehicle as u8), f64::from(band(hours) as u8));
        if weekend { 5.0 + vehicle + 1.5 * band } else { 4.0 + 0.5 * vehicle + band }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_money;

    #[test]
    fn each_started_hour_has_the_rate_of_its_band() {
        assert_money(parking_fee(Vehicle::Motorcycle, false, 0.1, false, None), 4.0);
        assert_money(parking_fee(Vehicle::OtherCar, true, 4.5, false, None), 41.0);
    }

    #[test]
    fn discounts_scale_the_fee() {
        assert_money(parking_fee(Vehicle::TwoDoor, false, 3.0, true, None), 7.25);
        assert_money(parking_fee(Vehicle::TwoDoor, false, 3.0, false, Some(Band::Medium)), 5.8);
        assert_money(parking_fee(Vehicle::TwoDoor, false, 3.0, false, Some(Band::Long)), 17.4);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(parking_fee(Vehicle::TwoDoor, false, 24.5, false, None), Err(Refusal::BadDuration));
        assert_eq!(
            parking_fee(Vehicle::TwoDoor, false, 1.0, true, Some(Band::Short)),
            Err(Refusal::TwoDiscounts)
        );
    }
}
