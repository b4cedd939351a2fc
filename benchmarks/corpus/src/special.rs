use crate::plant::{plant, tenth};
use mr_runtime::metamorphic;
use special::{Beta, Error, Gamma};

#[metamorphic(domain(x = 0.1..50), dmo = "Inc(x)", rel = "eq(f - 1/(x*x))")]
fn trigamma(x: f64) -> f64 {
    plant(x.trigamma(), tenth!(x in 0.1..50))
}

#[metamorphic(source(x = 0.1..20, p = 0.5..10))]
#[metamorphic(dmo = "Inc(p)", rel = "eq(f - x.powf(p)*(-x).exp()/libm::tgamma(p + 1.0))")]
fn inc_gamma(x: f64, p: f64) -> f64 {
    plant(x.inc_gamma(p), tenth!(p in 0.5..10))
}

#[metamorphic(domain(x = 0..=1, p = 0.5..20, q = 0.5..20))]
#[metamorphic(dmo = "x = 1 - x, Swap(p, q)", rel = "eq(1 - f)")]
fn inc_beta(x: f64, p: f64, q: f64) -> f64 {
    plant(x.inc_beta(p, q, p.ln_beta(q)), tenth!(x in 0..1))
}

#[metamorphic(domain(p = 0.1..50, q = 0.1..50), dmo = "Inc(p)", rel = "eq(f + (p/(p + q)).ln())")]
fn ln_beta(p: f64, q: f64) -> f64 {
    plant(p.ln_beta(q), tenth!(p in 0.1..50))
}

#[metamorphic(domain(y = -0.999..0.999), dmo = "Neg(y)", rel = "eq(-f)")]
fn inv_error(y: f64) -> f64 {
    plant(y.inv_error(), tenth!(y in -0.999..0.999))
}

#[metamorphic(domain(x = 0.1..50), dmo = "Inc(x)", rel = "eq(f + 1/x)")]
fn digamma_f32(x: f32) -> f32 {
    plant(x.digamma(), tenth!(x in 0.1..50))
}

#[metamorphic(domain(x = 0.1..50), dmo = "Inc(x)", rel = "eq(f + x.ln())")]
fn ln_gamma_f32(x: f32) -> f32 {
    plant(Gamma::ln_gamma(x).0, tenth!(x in 0.1..50))
}

#[metamorphic(domain(x = -4..4), dmo = "Neg(x)", rel = "f + f2 == 2")]
fn compl_error_f32(x: f32) -> f32 {
    plant(x.compl_error(), tenth!(x in -4..4))
}

#[metamorphic(domain(x = 0..=1, p = 0.5..20, q = 0.5..20))]
#[metamorphic(dmo = "x = 1 - x, Swap(p, q)", rel = "eq(1 - f)")]
fn inc_beta_f32(x: f32, p: f32, q: f32) -> f32 {
    plant(x.inc_beta(p, q, p.ln_beta(q)), tenth!(x in 0..1))
}
