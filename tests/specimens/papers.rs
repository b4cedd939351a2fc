//! The relations that the papers print and that are false, or true only on a part of the domain.

use mr_runtime::metamorphic;
use std::f64::consts::PI;

#[metamorphic(valid = "a > 0 && b > 0")]
#[metamorphic(name = inc_half, dmo = "Inc_Half(a)", rel = "lt(f)")]
#[metamorphic(name = half_inc, dmo = "Half_Inc(a)", rel = "lt(f)")]
#[metamorphic(name = dec_double, dmo = "Dec_Double(a)", rel = "gt(f)")]
#[metamorphic(name = double_dec, dmo = "Double_Dec(a)", rel = "gt(f)")]
fn area(a: f64, b: f64) -> f64 {
    a * b
}

#[metamorphic(name = mr3, dmo = "x = x", rel = "eq(-f)")]
#[metamorphic(name = mr14, dmo = "x = -x - PI", rel = "eq(-f)")]
#[metamorphic(name = mr15, dmo = "x = -x - 3*PI", rel = "eq(-f)")]
#[metamorphic(name = mr6, vars(y = like(x), z = like(x)), rel = "f(x + y + z) == 2*f((x + y)/2)*f((x + z)/2)*f((y + z)/2) + f(z)*(5*f((x + y)/2).powi(2) - 3)")]
#[metamorphic(name = mr7, dmo = "x = PI/2 - x", rel = "eq((-2*f + 2*f.powf(f)).sqrt())")]
#[metamorphic(name = mr8, dmo = "Scale(x, 3)", rel = "eq(2*f - 3*f.powi(3))")]
#[metamorphic(name = mr9, vars(y = like(x)), rel = "f(x + y) == f(x - y)*(3*f*f - 8*f(y).powi(4))")]
#[metamorphic(name = mr10, rel = "f(5*x) == -f(3*x).powi(2)/f + f(3*x) + f - 14", when = "x != 0")]
#[metamorphic(name = mr16, dmo = "x = -0.5*x - 0.75*PI", rel = "eq(0.5 - 0.5*f.sqrt())")]
#[metamorphic(name = mr17, dmo = "x = x - 2.5*PI", rel = "eq((f.powi(8)*(2.25 - 14.137166943*f) + 2)/(4*14.137166943*f - 2.25))")]
#[metamorphic(name = p003, dmo = "x = PI - x", rel = "eq(-f)")]
fn sin(x: f64) -> f64 {
    x.sin()
}

#[metamorphic(domain(a = 0..100, b = 0..100, c = 0..100), valid = "a + b > 1.001*c && b + c > 1.001*a && a + c > 1.001*b")]
#[metamorphic(name = mr25, dmo = "a = (2*b*b + 2*c*c - a*a).sqrt()", rel = "eq(161*f/160)")]
#[metamorphic(name = mr26, dmo = "b = (2*a*a + 2*c*c - b*b).sqrt()", rel = "eq(f + 16 + 64/f)")]
#[metamorphic(name = mr27, dmo = "c = (2*a*a + 2*b*b - c*c).sqrt()", rel = "eq((f*f + 89*f/5 + 80)/(f + 10))")]
fn triangle(a: f64, b: f64, c: f64) -> f64 {
    let s = (a + b + c) / 2.0;
    (s * (s - a) * (s - b) * (s - c)).sqrt()
}

#[metamorphic(name = p001_by_one, dmo = "Inc(x)", rel = "gt(f)")]
#[metamorphic(name = p001_by_any, dmo = "Add(x, q)", rel = "gt(f)", vars(q: f64 = 0.5..100))]
fn square(x: f64) -> f64 {
    x * x
}

#[metamorphic(name = mr6_automr, dmo = "Neg(x)", rel = "f*f + f*f2 - 2*f - 2*f*f == 0")]
fn asinh(x: f64) -> f64 {
    x.asinh()
}

#[metamorphic(name = mr7, dmo = "x = -2.732 - 2*x", rel = "eq(-f)")]
#[metamorphic(name = mr7_automr, dmo = "x = -2.732 - 2*x", rel = "-3.113 + 2*f*f2 + 2*f + 2*f2 == 0")]
fn atan(x: f64) -> f64 {
    x.atan()
}

#[metamorphic(name = mr8, dmo = "x = -1.99 - x", rel = "eq(-f - 1)")]
#[metamorphic(name = mr8_automr, dmo = "x = -1.99 - x", rel = "0.999999999800762 - 2*f*f + f*f*f2 - f*f2 + 2*f*f2*f2 - f + f*f + f*f*f + f2 == 0")]
fn ceil(x: f64) -> f64 {
    x.ceil()
}

#[metamorphic(name = mr9, dmo = "x = -0.002 - x", rel = "eq(f)", when = "x > 0")]
#[metamorphic(name = mr9_automr, dmo = "x = -0.002 - x", rel = "f*f + f*f*f + 2*f*f*f2 - 2*f*f2 + f*f2*f2 - f + f*f + f2 == 0", when = "x > 0")]
fn log_of_size(x: f64) -> f64 {
    x.abs().ln()
}

#[metamorphic(valid = "x > 0")]
#[metamorphic(name = mr10, dmo = "Double(x)", rel = "eq(f + 10/(10*PI + x))")]
#[metamorphic(name = mr10_automr, dmo = "Double(x)", rel = "-0.602 - 2*f + 2*f2 == 0")]
fn log10(x: f64) -> f64 {
    x.log10()
}
