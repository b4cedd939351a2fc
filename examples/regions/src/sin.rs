//! The sine, by reduction to a quarter turn and Taylor's series.

use std::f64::consts::{FRAC_PI_2, TAU};

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The shortcut for tiny angles is taken up to 8 rather than 1e-8.
    WideShortcut,
    /// That shortcut is taken for every negative angle.
    SignedShortcut,
    /// It gives 1 at zero.
    OneAtZero,
    /// Angles over 2500 are first reduced in single precision.
    SingleReduction,
    /// The quarter turns are counted in an `i8`.
    NarrowCount,
    /// The third quadrant loses its minus sign.
    LostSign,
    /// The correction for the rounding of π/2 has the wrong sign.
    WrongCorrection,
    /// The quadrant comes from `%`, which is negative for a negative count.
    NegativeQuadrant,
    /// The series has too few terms.
    ShortSeries,
    /// The series is summed with every sign positive in the fourth quadrant.
    UnsignedSeries,
}

#[metamorphic(name = sin1, source(x = -1000.0..=1000.0), dmo = "Neg(x)", rel = "eq(-f)")]
#[metamorphic(name = sin2, source(x = 0.0..=1000.0), dmo = "Scale(x, 3)", rel = "3*f == f2 + 4*f*f*f")]
pub fn sin(x: f64) -> f64 {
    with_fault(None, x)
}

pub fn with_fault(fault: Option<Fault>, mut x: f64) -> f64 {
    /// π/2 in two parts. The first has so few bits that its multiples are exact.
    const HIGH: f64 = FRAC_PI_2 as f32 as f64;
    const LOW: f64 = FRAC_PI_2 - HIGH + 6.123_233_995_736_766e-17;
    let is = |planted| fault == Some(planted);

    let size = if is(Fault::SignedShortcut) { x } else { x.abs() };
    if size < if is(Fault::WideShortcut) { 8.0 } else { 1e-8 } {
        return if is(Fault::OneAtZero) && x == 0.0 { 1.0 } else { x };
    }
    if is(Fault::SingleReduction) && size > 2500.0 {
        x = f64::from(x as f32 % TAU as f32);
    }
    let turns = (x / FRAC_PI_2).round();
    let turns = if is(Fault::NarrowCount) { f64::from(turns as i8) } else { turns };
    let rest = x - turns * HIGH - turns * if is(Fault::WrongCorrection) { -LOW } else { LOW };
    let quadrant = if is(Fault::NegativeQuadrant) { turns as i64 % 4 } else { (turns as i64).rem_euclid(4) };

    let terms = if is(Fault::ShortSeries) { 5 } else { 9 };
    let square = if is(Fault::UnsignedSeries) && quadrant == 3 { -rest * rest } else { rest * rest };
    // With `first` as 1 this is the series of the cosine, and with 2 that of the sine over its argument.
    let series = |first: u32| {
        let divisors =
            (0..terms - 1).rev().map(|term| f64::from((first + 2 * term) * (first + 2 * term + 1)));
        divisors.fold(1.0, |sum, divisor| 1.0 - square / divisor * sum)
    };
    match quadrant {
        0 => rest * series(2),
        1 => series(1),
        2 if is(Fault::LostSign) => rest * series(2),
        2 => -rest * series(2),
        _ => -series(1),
    }
}

#[test]
fn it_agrees_with_the_standard_library() {
    for x in (-30_000..30_000).map(|step| f64::from(step) * 0.1) {
        assert!((sin(x) - x.sin()).abs() < 1e-15, "{x}");
    }
}
