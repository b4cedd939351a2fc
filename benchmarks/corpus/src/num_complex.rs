use crate::plant::{plant, scalable, tenth};
use mr_runtime::metamorphic;
use num_complex::{Complex32, Complex64};
use std::f32::consts::PI as PI_F32;
use std::f64::consts::{LN_2, PI};

scalable!(FACTOR_F64: Complex64);
scalable!(FACTOR_F32: Complex32);

#[metamorphic(source(re = -10..10, im = -10..10))]
#[metamorphic(dmo = "PeriT(im, 2*PI)", rel = "eq(f)")]
#[metamorphic(dmo = "Double(re, im)", rel = "eq(f*f)")]
fn exp(re: f64, im: f64) -> Complex64 {
    plant(Complex64::new(re, im).exp(), tenth!(im in -10..10))
}

#[metamorphic(when = "re != 0 || im != 0", dmo = "Double(re, im)", rel = "eq(f + LN_2)")]
fn ln(re: f64, im: f64) -> Complex64 {
    plant(Complex64::new(re, im).ln(), tenth!(re in default))
}

// The conjugate of a point on the branch cut is that point.
#[metamorphic(when = "im != 0", dmo = "Neg(im)", rel = "eq(f.conj())")]
#[metamorphic(dmo = "Scale(re, 9), Scale(im, 9)", rel = "eq(f.scale(3.0))")]
fn sqrt(re: f64, im: f64) -> Complex64 {
    plant(Complex64::new(re, im).sqrt(), tenth!(im in default))
}

#[metamorphic(source(re = -10..10, im = -5..5), dmo = "Add(re, PI)", rel = "eq(-f)")]
fn sin(re: f64, im: f64) -> Complex64 {
    plant(Complex64::new(re, im).sin(), tenth!(re in -10..10))
}

#[metamorphic(domain(re = 0.1..10, im = -10..10, n = -10..10))]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f*Complex64::new(re, im))")]
fn powi(re: f64, im: f64, n: i32) -> Complex64 {
    plant(Complex64::new(re, im).powi(n), tenth!(n in -10..10))
}

#[metamorphic(when = "b.0 != 0 || b.1 != 0")]
#[metamorphic(dmo = "Scale(a, 3), Scale(b, 3)", rel = "eq(f)")]
fn divide(a: (f64, f64), b: (f64, f64)) -> Complex64 {
    plant(Complex64::new(a.0, a.1) / Complex64::new(b.0, b.1), tenth!(a.0 in default))
}

#[metamorphic(source(radius = 0..100, angle = -10..10), dmo = "Add(angle, PI/2)", rel = "eq(f*Complex64::i())")]
fn from_polar(radius: f64, angle: f64) -> Complex64 {
    plant(Complex64::from_polar(radius, angle), tenth!(angle in -10..10))
}

#[metamorphic(source(re = -10..10, im = -10..10))]
#[metamorphic(dmo = "Add(im, PI_F32)", rel = "eq(-f)")]
#[metamorphic(dmo = "Neg(re, im)", rel = "eq(f.inv())")]
fn exp_f32(re: f32, im: f32) -> Complex32 {
    plant(Complex32::new(re, im).exp(), tenth!(im in -10..10))
}

#[metamorphic(dmo = "Scale(a, 3)", rel = "eq(f.scale(3.0))")]
#[metamorphic(dmo = "a = a + b", rel = "eq(f + Complex32::new(b.0, b.1).powi(2))")]
fn multiply_f32(a: (f32, f32), b: (f32, f32)) -> Complex32 {
    plant(Complex32::new(a.0, a.1) * Complex32::new(b.0, b.1), tenth!(a.0 in default))
}

#[metamorphic(dmo = "re = 0.6*re - 0.8*im, im = 0.8*re + 0.6*im", rel = "eq(f)")]
fn norm_f32(re: f32, im: f32) -> f32 {
    plant(Complex32::new(re, im).norm(), tenth!(re in default))
}

#[metamorphic(domain(terms = vec((-100..100, -100..100), 1..50)), dmo = "Shuffle(terms)", rel = "eq(f)")]
fn sum_f32(terms: &[(f32, f32)]) -> Complex32 {
    plant(terms.iter().map(|&(re, im)| Complex32::new(re, im)).sum(), tenth!(terms[0].0 in -100..100))
}
