use crate::compare::{Comparison, Tolerance};
use std::any::type_name;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Debug};
use std::time::Duration;

fn within<T: PartialEq + Debug>(tolerance: Tolerance, left: T, right: T) -> bool {
    Comparison::new(tolerance).equal_but_for_rounding(left == right, [&left, &right], type_name::<T>())
}

fn near<T: PartialEq + Debug>(left: T, right: T) -> bool {
    within(Tolerance::Default, left, right)
}

fn abs(amount: f64) -> Tolerance {
    Tolerance::given(&amount, &0, &0)
}

#[derive(Debug, PartialEq)]
struct Single(f32);

#[derive(Debug, PartialEq)]
struct Double(f64);

/// Prints as it is, however many decimals are asked for.
#[derive(PartialEq)]
struct Raw(&'static str);

impl Debug for Raw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

/// Pads with zeros, and holds only so many digits, as a decimal type does.
#[derive(PartialEq)]
struct Cents(i64);

impl Debug for Cents {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let decimals = out.precision().unwrap_or(2);
        assert!(self.0.to_string().len() + decimals <= 32);
        write!(out, "{}.{:0<decimals$}", self.0 / 100, format!("{:02}", self.0 % 100))
    }
}

#[test]
fn each_kind_of_float_gets_its_own_tolerance() {
    assert!(near(Single(1234.56), Single(1234.57)));
    assert!(!near(Double(1234.56), Double(1234.57)));
    assert!(near(Double(0.1 + 0.2), Double(0.3)));
    assert!(!near(Single(1.0), Single(1.001)));
    assert!(near(Single(5_000_000.5), Single(5_000_001.0)));
    assert!(!near(Double(1_000_000.0), Double(1_000_001.0)));
    assert!(!near(Double(f64::NAN), Double(f64::NAN)));
    assert!(!within(Tolerance::Exact, Double(0.1 + 0.2), Double(0.3)));
}

#[test]
fn a_decimal_is_exact_until_tol_says_otherwise() {
    assert!(!near(Cents(123_456), Cents(123_457)));
    assert!(!near(Cents(12_345_678_901_236), Cents(12_345_678_901_237)));
    assert!(within(abs(0.01), Cents(123_456), Cents(123_457)));
    assert!(!within(abs(0.01), Cents(123_456), Cents(123_458)));
    assert!(within(abs(0.01), Raw("$12.35"), Raw("$12.36")));
    assert!(!near(Raw("$12345.67"), Raw("$12345.68")));
}

#[test]
fn digits_that_are_no_amount_are_exact() {
    assert!(!near(Some("0.30000000000000004"), Some("0.3")));
    for (left, right) in [
        ("192.168.0.1", "192.169.0.1"),
        ("12:30:59.123456789", "12:30:59.123456788"),
        ("2024-02-28", "2024-02-29"),
    ] {
        assert!(!near(Raw(left), Raw(right)) && !within(abs(5.0), Raw(left), Raw(right)), "{left}");
    }
    assert!(!near((1u64 << 60, Double(0.3)), ((1 << 60) + 1, Double(0.3))));
}

#[test]
fn floats_are_found_in_any_form() {
    for (left, right) in [
        ("A { v: Vector2 [0.3, 1.0], n: 1 }", "A { v: Vector2 [0.30000000000000004, 1.0], n: 1 }"),
        ("POINT(1 0.3)", "POINT(0.9999999999999999 0.3)"),
        ("0.1 rad", "0.10000001 rad"),
        ("{10.0, 2.0}", "{2.0, 9.999999999999998}"),
        ("{10.0: 'a', 2.0: 'b'}", "{2.0: 'b', 9.999999999999998: 'a'}"),
    ] {
        assert!(near(Raw(left), Raw(right)), "{left}");
    }
    let nested = |x: f64| (HashSet::<u8>::from_iter(0..20), BTreeMap::from([("x", vec![Some(Double(x))])]));
    assert!(near(nested(0.3), nested(0.1 + 0.2)) && !near(nested(0.3), nested(0.31)));
}

#[test]
fn a_form_that_hides_fields_excuses_nothing() {
    assert!(!near(Raw("A { x: 0.3, .. }"), Raw("A { x: 0.30000000000000004, .. }")));
    assert!(!near(Raw("{1, 2}"), Raw("{2, 1}")));
}

#[test]
fn tol_on_a_duration_is_in_seconds() {
    let span = |millis| Some(Duration::from_millis(millis));
    assert!(within(abs(0.002), span(999), span(1001)) && !within(abs(0.002), span(999), span(1002)));
}
