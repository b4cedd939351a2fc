//! BaggBill: an airline's fee for excess luggage.

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(mr_runtime::Draw))]
pub enum Class {
    First,
    Business,
    Economy,
    Infant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    BadWeight,
    BadFare,
}

/// Each kilogram over the allowance costs 1.5% of the economy fare. The luggage weighs under 200 kg.
#[metamorphic(domain(luggage = 0..200, economy_fare = 0.01..=10_000))]
#[metamorphic(name = double_fare, dmo = "Double(economy_fare)", rel = "eq(2*f)")]
#[metamorphic(
    name = one_more_kilogram,
    when = "luggage >= spec::allowance(class, student, international)",
    dmo = "Inc(luggage)",
    rel = "eq(f + 0.015*economy_fare)"
)]
#[metamorphic(
    name = past_the_allowance,
    vars(extra: f64 = 0..160),
    when = "luggage <= spec::allowance(class, student, international)",
    dmo = "luggage = spec::allowance(class, student, international) + extra",
    rel = "eq(f + 0.015*economy_fare*extra)"
)]
#[metamorphic(
    name = refuses_a_negative_weight,
    domain(luggage = -200..200),
    source(luggage = 0.01..200),
    dmo = "Neg(luggage)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_200_kg,
    domain(luggage = 0..400),
    source(luggage = 100..200),
    dmo = "Double(luggage)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(
    name = refuses_no_fare,
    domain(economy_fare = any()),
    source(economy_fare = 0.01..=10_000),
    vars(factor: f64 = -1..=0),
    dmo = "Scale(economy_fare, factor)",
    rel = "f.is_ok() && f2.is_err()"
)]
pub fn baggage_fee(
    class: Class,
    student: bool,
    international: bool,
    luggage: f64,
    economy_fare: f64,
) -> Result<f64, Refusal> {
    if !(0.0..200.0).contains(&luggage) {
        return Err(Refusal::BadWeight);
    }
    if economy_fare <= 0.0 {
        return Err(Refusal::BadFare);
    }
    let allowance = allowance(class, student, international);
    if luggage <= allowance {
        return Ok(0.0);
    }
    let excess = luggage - allowance;
    Ok(excess * economy_fare * 0.015)
}

fn allowance(class: Class, student: bool, international: bool) -> f64 {
    if student && international {
        return 30.0;
    }
    match class {
        Class::First => 40.0,
        Class::Business => 30.0,
        Class::Economy => 20.0,
        Class::Infant => 0.0,
    }
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    use super::Class;

    pub fn allowance(class: Class, student: bool, international: bool) -> f64 {
        if student && international { 30.0 } else { [40.0, 30.0, 20.0, 0.0][class as usize] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_money;

    #[test]
    fn only_the_excess_is_charged() {
        assert_money(baggage_fee(Class::First, false, false, 40.0, 1000.0), 0.0);
        assert_money(baggage_fee(Class::Economy, false, true, 25.0, 1000.0), 75.0);
        assert_money(baggage_fee(Class::Infant, false, false, 2.0, 1000.0), 30.0);
    }

    #[test]
    fn a_student_abroad_has_30_kg_in_every_class() {
        assert_money(baggage_fee(Class::Economy, true, true, 31.0, 1000.0), 15.0);
        assert_money(baggage_fee(Class::First, true, true, 31.0, 1000.0), 15.0);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(baggage_fee(Class::First, false, false, -1.0, 1000.0), Err(Refusal::BadWeight));
        assert_eq!(baggage_fee(Class::First, false, false, 10.0, 0.0), Err(Refusal::BadFare));
    }
}
