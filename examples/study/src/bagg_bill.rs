//! BaggBill: an airline's fee for excess luggage.

#[derive(Clone, Copy, Debug, PartialEq)]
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
