//! The true relations of the four papers, and the mended form of each false one. tests/specimens/papers.rs refutes the
//! printed forms. A name such as `mr14` is the relation's number in the paper on gene expression programming.
//!
//! The rectangle and the Bessel recurrence are in examples/. The mended `mr3`, sin x = sin x, changes no input, and the
//! specimens show that it is refused for that.

use mr_runtime::metamorphic;
use std::f64::consts::{LOG10_2, PI};

#[metamorphic(name = p000_perit, dmo = "PeriT(x, 2*PI)", rel = "eq(f)")]
#[metamorphic(name = p000_neg, dmo = "Neg(x)", rel = "eq(-f)")]
#[metamorphic(name = p001_sin1, dmo = "Neg(x)", rel = "f == -f2")]
#[metamorphic(name = p001_sin2, dmo = "Scale(x, 3)", rel = "3*f == f2 + 4*f.powi(3)", source(x = 0..=1000))]
#[metamorphic(name = mr1, dmo = "x = PI - x", rel = "eq(f)")]
#[metamorphic(name = mr2, dmo = "x = 2*PI + x", rel = "eq(f)")]
#[metamorphic(name = mr4, dmo = "x = PI + x", rel = "eq(-f)")]
#[metamorphic(name = mr5, dmo = "x = 2*PI - x", rel = "eq(-f)")]
#[metamorphic(name = mr11, dmo = "x = x - 2*PI", rel = "eq(f)")]
#[metamorphic(name = mr12, dmo = "x = x - PI", rel = "eq(-f)")]
#[metamorphic(name = mr13, dmo = "x = -x - 4*PI", rel = "eq(-f)")]
#[metamorphic(name = mr14_mended, dmo = "x = -x - PI", rel = "eq(f)")]
#[metamorphic(name = mr15_mended, dmo = "x = -x - 3*PI", rel = "eq(f)")]
#[metamorphic(name = mr20, dmo = "x = 2*x + PI/2", rel = "eq(2*(0.5 - f*f))")]
#[metamorphic(name = mr6_mended, vars(y = like(x), z = like(x)), rel = "f(x + y + z) == f + f(y) + f(z) - 4*f((x + y)/2)*f((x + z)/2)*f((y + z)/2)")]
#[metamorphic(name = mr7_mended, dmo = "x = PI/2 - x", rel = "f2*f2 + f*f == 1")]
#[metamorphic(name = mr8_mended, dmo = "Scale(x, 3)", rel = "eq(3*f - 4*f.powi(3))")]
#[metamorphic(name = mr9_mended, vars(y = like(x)), rel = "f(x - y)*f(x + y) == f*f - f(y)*f(y)")]
#[metamorphic(name = mr10_mended, rel = "f(5*x) == 2*f(3*x)*(1 - 2*f*f) - f")]
#[metamorphic(name = mr16_mended, dmo = "x = -0.5*x - 0.75*PI", rel = "f2*f2 == 0.5 - 0.5*f")]
#[metamorphic(name = mr17_mended, dmo = "x = x - 2.5*PI", rel = "f2*f2 + f*f == 1")]
#[metamorphic(name = mr18, dmo = "x = 2*x - 1.5*PI", rel = "eq(1 - 2*f*f)")]
#[metamorphic(name = mr19, dmo = "x = -x - 2*PI", rel = "eq(-f)")]
#[metamorphic(name = section_iv_c, dmo = "x = 2*PI + x", rel = "f*f + f2*f2 - 2*f*f2 == 0")]
#[metamorphic(name = p003_mended, dmo = "x = PI - x", rel = "eq(f)")]
fn sin(x: f64) -> f64 {
    x.sin()
}

#[metamorphic(name = p003, dmo = "x = 180 - x", rel = "eq(f)")]
fn sin_degrees(x: f64) -> f64 {
    x.to_radians().sin()
}

#[metamorphic(domain(a = 0..100, b = 0..100, c = 0..100), valid = "a + b > 1.001*c && b + c > 1.001*a && a + c > 1.001*b")]
#[metamorphic(name = p001_thirds, rel = "f == 9*f(a/3, b/3, c/3)")]
#[metamorphic(name = mr21, dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(name = mr22, dmo = "Swap(b, c)", rel = "eq(f)")]
#[metamorphic(name = mr23, dmo = "Swap(a, c)", rel = "eq(f)")]
#[metamorphic(name = mr24, dmo = "Double(a, b, c)", rel = "eq(4*f)")]
#[metamorphic(name = mr25_mended, dmo = "a = (2*b*b + 2*c*c - a*a).sqrt()", rel = "eq(f)")]
#[metamorphic(name = mr26_mended, dmo = "b = (2*a*a + 2*c*c - b*b).sqrt()", rel = "eq(f)")]
#[metamorphic(name = mr27_mended, dmo = "c = (2*a*a + 2*b*b - c*c).sqrt()", rel = "eq(f)")]
fn triangle(a: f64, b: f64, c: f64) -> f64 {
    let s = (a + b + c) / 2.0;
    (s * (s - a) * (s - b) * (s - c)).sqrt()
}

#[metamorphic(name = p001_by_one, dmo = "Inc(x)", rel = "gt(f)", when = "x > -0.5")]
#[metamorphic(name = p001_by_one_mended, dmo = "Inc(x)", rel = "eq(f + 2*x + 1)")]
#[metamorphic(name = p001_by_any, dmo = "Add(x, q)", rel = "gt(f)", vars(q: f64 = 0.5..100), when = "x > -q/2 + 1e-6")]
#[metamorphic(name = p001_by_any_mended, dmo = "Add(x, q)", rel = "eq(f + 2*q*x + q*q)", vars(q: f64 = 0.5..100))]
fn square(x: f64) -> f64 {
    x * x
}

#[metamorphic(name = mr6, dmo = "Neg(x)", rel = "eq(-f)")]
#[metamorphic(name = mr6_automr_mended, dmo = "Neg(x)", rel = "f + f2 == 0")]
fn asinh(x: f64) -> f64 {
    x.asinh()
}

#[metamorphic(name = mr7_mended, dmo = "x = -2.732 - 2*x", rel = "f2.tan() == -2.732 - 2*f.tan()")]
fn atan(x: f64) -> f64 {
    x.atan()
}

#[metamorphic(name = mr8, dmo = "x = -1.99 - x", rel = "eq(-f - 1)", when = "x == x.floor() || x - x.floor() > 0.010001")]
#[metamorphic(name = mr8_mended, dmo = "x = -1.99 - x", rel = "(f2 + f)*(f2 + f + 1) == 0")]
fn ceil(x: f64) -> f64 {
    x.ceil()
}

#[metamorphic(name = mr9_mended, dmo = "x = -0.002 - x", rel = "f2.exp() == f.exp() + 0.002", when = "x > 0")]
fn log_of_size(x: f64) -> f64 {
    x.abs().ln()
}

#[metamorphic(name = mr10_mended, dmo = "Double(x)", rel = "eq(f + LOG10_2)", valid = "x > 0")]
#[metamorphic(name = mr10_automr, dmo = "Double(x)", rel = "-0.602 - 2*f + 2*f2 == 0", valid = "x > 0", tol(abs = 1e-4))]
fn log10(x: f64) -> f64 {
    x.log10()
}
