use crate::plant::{plant, tenth};
use mr_runtime::metamorphic;
use std::f32::consts::{E as E_F32, LN_2 as LN_2_F32, PI as PI_F32};
use std::f64::consts::{E, LN_2, PI};

#[metamorphic(source(x = -10..10))]
#[metamorphic(dmo = "PeriT(x, 2*PI)", rel = "eq(f)")]
#[metamorphic(dmo = "x = PI - x", rel = "eq(f)")]
fn sin(x: f64) -> f64 {
    plant(libm::sin(x), tenth!(x in -10..10))
}

#[metamorphic(dmo = "Double(x)", rel = "eq(2*f*f - 1)")]
#[metamorphic(dmo = "x = PI/2 - x", rel = "f*f + f2*f2 == 1")]
fn cos(x: f64) -> f64 {
    plant(libm::cos(x), tenth!(x in default))
}

#[metamorphic(source(x = -1.5..1.5), dmo = "PeriT(x, PI)", rel = "eq(f)")]
fn tan(x: f64) -> f64 {
    plant(libm::tan(x), tenth!(x in -1.5..1.5))
}

#[metamorphic(source(x = 0.01..100), dmo = "x = 1/x", rel = "eq(PI/2 - f)")]
fn atan(x: f64) -> f64 {
    plant(libm::atan(x), tenth!(x in 0.01..100))
}

#[metamorphic(domain(x = -1..=1), dmo = "Neg(x)", rel = "eq(PI - f)")]
fn acos(x: f64) -> f64 {
    plant(libm::acos(x), tenth!(x in -1..1))
}

#[metamorphic(domain(x = -20..20))]
#[metamorphic(dmo = "Inc(x)", rel = "eq(E*f)")]
#[metamorphic(dmo = "Neg(x)", rel = "f*f2 == 1")]
fn exp(x: f64) -> f64 {
    plant(libm::exp(x), tenth!(x in -20..20))
}

#[metamorphic(source(x = -5..5), dmo = "Double(x)", rel = "eq(f*(f + 2))")]
fn expm1(x: f64) -> f64 {
    plant(libm::expm1(x), tenth!(x in -5..5))
}

#[metamorphic(source(x = 0.001..1000))]
#[metamorphic(dmo = "Double(x)", rel = "eq(f + LN_2)")]
#[metamorphic(dmo = "x = 1/x", rel = "eq(-f)")]
fn log(x: f64) -> f64 {
    plant(libm::log(x), tenth!(x in 0.001..1000))
}

#[metamorphic(domain(x = 0.1..10, y = -5..5), dmo = "Inc(y)", rel = "eq(f*x)")]
fn pow(x: f64, y: f64) -> f64 {
    plant(libm::pow(x, y), tenth!(y in -5..5))
}

#[metamorphic(dmo = "Scale(x, 27)", rel = "eq(3*f)")]
fn cbrt(x: f64) -> f64 {
    plant(libm::cbrt(x), tenth!(x in default))
}

#[metamorphic(dmo = "x = x + y, y = x - y", rel = "f2*f2 == 2*f*f")]
fn hypot(x: f64, y: f64) -> f64 {
    plant(libm::hypot(x, y), tenth!(x in default))
}

#[metamorphic(source(x = -5..5), dmo = "Double(x)", rel = "eq(2*f/(1 + f*f))")]
fn tanh(x: f64) -> f64 {
    plant(libm::tanh(x), tenth!(x in -5..5))
}

#[metamorphic(domain(x = -5..5), dmo = "Neg(x)", rel = "eq(2 - f)")]
fn erfc(x: f64) -> f64 {
    plant(libm::erfc(x), tenth!(x in -5..5))
}

#[metamorphic(domain(x = 0.1..20), dmo = "Inc(x)", rel = "eq(x*f)")]
fn tgamma(x: f64) -> f64 {
    plant(libm::tgamma(x), tenth!(x in 0.1..20))
}

#[metamorphic(domain(x = 0.1..100), dmo = "Inc(x)", rel = "eq(f + x.ln())")]
fn lgamma(x: f64) -> f64 {
    plant(libm::lgamma(x), tenth!(x in 0.1..100))
}

#[metamorphic(source(n = 1..21, x = 0.5..30))]
#[metamorphic(dmo = "Inc(n)", rel = "eq(2*n/x*f - f(n - 1, x))")]
fn jn(n: i32, x: f64) -> f64 {
    plant(libm::jn(n, x), tenth!(n in 1..21))
}

#[metamorphic(source(x = -10..10))]
#[metamorphic(dmo = "PeriT(x, 2*PI_F32)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(x, 3)", rel = "eq(3*f - 4*f*f*f)")]
fn sin_f32(x: f32) -> f32 {
    plant(libm::sinf(x), tenth!(x in -10..10))
}

#[metamorphic(dmo = "Double(x)", rel = "eq(2*f*f - 1)")]
#[metamorphic(dmo = "Add(x, PI_F32)", rel = "eq(-f)")]
fn cos_f32(x: f32) -> f32 {
    plant(libm::cosf(x), tenth!(x in default))
}

#[metamorphic(source(x = -1.5..1.5), dmo = "PeriT(x, PI_F32)", rel = "eq(f)")]
fn tan_f32(x: f32) -> f32 {
    plant(libm::tanf(x), tenth!(x in -1.5..1.5))
}

#[metamorphic(domain(x = -20..20))]
#[metamorphic(dmo = "Inc(x)", rel = "eq(E_F32*f)")]
#[metamorphic(dmo = "Double(x)", rel = "eq(f*f)")]
fn exp_f32(x: f32) -> f32 {
    plant(libm::expf(x), tenth!(x in -20..20))
}

#[metamorphic(source(x = 0.001..1000))]
#[metamorphic(dmo = "Half(x)", rel = "eq(f - LN_2_F32)")]
#[metamorphic(dmo = "x = x*x", rel = "eq(2*f)")]
fn log_f32(x: f32) -> f32 {
    plant(libm::logf(x), tenth!(x in 0.001..1000))
}

#[metamorphic(source(x = 0..1000), dmo = "Scale(x, 9)", rel = "eq(3*f)")]
fn sqrt_f32(x: f32) -> f32 {
    plant(libm::sqrtf(x), tenth!(x in 0..1000))
}

#[metamorphic(domain(y = 0.1..100, x = 0.1..100), dmo = "Swap(y, x)", rel = "eq(PI_F32/2 - f)")]
fn atan2_f32(y: f32, x: f32) -> f32 {
    plant(libm::atan2f(y, x), tenth!(y in 0.1..100))
}

#[metamorphic(source(x = -10..10), dmo = "Double(x)", rel = "eq(2*f*f - 1)")]
fn cosh_f32(x: f32) -> f32 {
    plant(libm::coshf(x), tenth!(x in -10..10))
}

#[metamorphic(source(x = 0.01..0.99), dmo = "x = 1 - x", rel = "f*f2 == PI_F32/(PI_F32*x).sin()")]
fn tgamma_f32(x: f32) -> f32 {
    plant(libm::tgammaf(x), tenth!(x in 0.01..0.99))
}
