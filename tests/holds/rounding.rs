//! Correct code that loses digits: near zeros and poles, by cancellation, and through sums in another order.

use mr_runtime::metamorphic;
use std::collections::HashMap;
use std::f64::consts::{E, LN_2, PI};

#[metamorphic(dmo = "PeriT(x, 2*PI)", rel = "eq(f)", source(x = -1e12..1e12))]
#[metamorphic(dmo = "x = PI - x", rel = "eq(-f)")]
#[metamorphic(dmo = "Double(x)", rel = "eq(2*f*f - 1)")]
#[metamorphic(rel = "f(x + y) + f(x - y) == 2*f*f(y)", vars(y = like(x)))]
fn cos(x: f64) -> f64 {
    x.cos()
}

#[metamorphic(dmo = "PeriT(x, 2*std::f32::consts::PI)", rel = "eq(f)")]
#[metamorphic(dmo = "x = PI - x", rel = "eq(f)")]
fn sin_f32(x: f32) -> f32 {
    x.sin()
}

#[metamorphic(dmo = "PeriT(degrees, 360)", rel = "eq(f)")]
#[metamorphic(dmo = "degrees = 180 - degrees", rel = "eq(f)")]
fn sin_degrees(degrees: i32) -> f64 {
    f64::from(degrees).to_radians().sin()
}

#[metamorphic(
    when = "x.cos().abs() > 1e-12",
    example(x = 1.570_796_326),
    dmo = "PeriT(x, PI)",
    rel = "eq(f)"
)]
#[metamorphic(
    when = "(2*x).cos().abs() > 1e-9 && x.cos().abs() > 1e-9",
    dmo = "Double(x)",
    rel = "eq(2*f/(1 - f*f))"
)]
fn tan(x: f64) -> f64 {
    x.tan()
}

#[metamorphic(valid = "x > 0")]
#[metamorphic(dmo = "Half(x)", rel = "eq(f - LN_2)")]
#[metamorphic(dmo = "x = 1/x", rel = "eq(-f)")]
#[metamorphic(dmo = "Inc(x)", rel = "gt(f)")]
#[metamorphic(rel = "f(x*y) == f + f(y)", vars(y = like(x)), when = "y > 0")]
fn ln(x: f64) -> f64 {
    x.ln()
}

#[metamorphic(source(x = -700..700), dmo = "Inc(x)", rel = "eq(E*f)")]
#[metamorphic(source(x = -700..700), dmo = "Neg(x)", rel = "f*f2 == 1")]
#[metamorphic(dmo = "Inc(x)", rel = "ge(f)")]
fn exp(x: f64) -> f64 {
    x.exp()
}

#[metamorphic(dmo = "Neg(x)", rel = "eq(1 - f)")]
#[metamorphic(dmo = "Inc(x)", rel = "ge(f)")]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[metamorphic(dmo = "Add(celsius, 5)", rel = "eq(f + 9)")]
#[metamorphic(dmo = "Double(celsius)", rel = "eq(2*f - 32)")]
fn fahrenheit(celsius: f64) -> f64 {
    celsius * 9.0 / 5.0 + 32.0
}

#[metamorphic(domain(xs = vec(.., 2..=16)))]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(xs, 0.1)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(xs, 3)", rel = "eq(9*f)")]
#[metamorphic(dmo = "Repeat(xs, 3)", rel = "eq(f)")]
fn variance(xs: &[f64]) -> f64 {
    let mean = xs.iter().sum::<f64>() / xs.len() as f64;
    xs.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / xs.len() as f64
}

#[metamorphic(when = "xs.len() > 1")]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(xs, 7)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(xs, -3)", rel = "eq(3*f)")]
fn deviation(xs: &[f64]) -> f64 {
    variance(xs).sqrt()
}

#[metamorphic(when = "!xs.is_empty()")]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Inc(xs)", rel = "eq(f + 1)")]
fn mean_of_thirds(xs: &[i32]) -> f32 {
    xs.iter().map(|&x| x as f32 / xs.len() as f32).sum()
}

#[metamorphic(dmo = "Add(xs, 0.3)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(xs, 0.1)", rel = "eq(0.1*f)")]
fn centred(xs: Vec<f64>) -> Vec<f64> {
    let mean = xs.iter().sum::<f64>() / xs.len() as f64;
    xs.iter().map(|x| x - mean).collect()
}

#[metamorphic(dmo = "Add(xs, 10)", rel = "eq(f)")]
fn softmax(xs: &[f32]) -> Vec<f32> {
    let top = xs.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = xs.iter().map(|x| (x - top).exp()).sum();
    xs.iter().map(|x| (x - top).exp() / total).collect()
}

#[metamorphic(dmo = "Reverse(corners)", rel = "eq(f)")]
#[metamorphic(dmo = "Rotate(corners)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(corners, 0.7)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(corners, 3)", rel = "eq(9*f)")]
fn shoelace(corners: &[(f64, f64)]) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.map(|(a, b)| a.0 * b.1 - b.0 * a.1).sum::<f64>().abs() / 2.0
}

#[metamorphic(dmo = "Add(m[0], 0.3*m[1][0]), Add(m[1], 0)", rel = "eq(f + 0.3*m[1][0]*(m[1][1] - m[1][0]))")]
#[metamorphic(dmo = "Scale(m, 0.1)", rel = "eq(0.01*f)")]
#[metamorphic(dmo = "Swap(m[0], m[1])", rel = "eq(-f)")]
fn determinant(m: [[f64; 2]; 2]) -> f64 {
    m[0][0] * m[1][1] - m[0][1] * m[1][0]
}

#[metamorphic(source(from = (-90..=90, -180..=180), to = (-90..=90, -180..=180)))]
#[metamorphic(dmo = "Swap(from, to)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(from.1, 10.1), Add(to.1, 10.1)", rel = "eq(f)")]
#[metamorphic(dmo = "PeriT(to.1, 360)", rel = "eq(f)")]
fn haversine(from: (f64, f64), to: (f64, f64)) -> f64 {
    let half = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let chord =
        half(to.0 - from.0) + from.0.to_radians().cos() * to.0.to_radians().cos() * half(to.1 - from.1);
    2.0 * 6371.0 * chord.sqrt().min(1.0).asin()
}

#[metamorphic(domain(principal = 1..1e6, rate = 0..0.2, months = 1..=480), when = "rate > 0")]
#[metamorphic(dmo = "Scale(principal, 3)", rel = "eq(3*f)")]
#[metamorphic(dmo = "Inc(months)", rel = "le(f)")]
#[metamorphic(dmo = "Scale(rate, 1.1)", rel = "ge(f)")]
fn instalment(principal: f64, rate: f64, months: i32) -> f64 {
    principal * (rate / 12.0) / (1.0 - (1.0 + rate / 12.0).powi(-months))
}

#[metamorphic(domain(income = 0..))]
#[metamorphic(dmo = "Inc(income)", rel = "ge(f) && le(f + 0.4)")]
#[metamorphic(dmo = "Scale(income, 1.1)", rel = "ge(1.1*f)")]
fn tax(income: f64) -> f64 {
    match income {
        ..12_570.0 => 0.0,
        ..50_270.0 => (income - 12_570.0) * 0.2,
        _ => 7540.0 + (income - 50_270.0) * 0.4,
    }
}

// The sum depends on the map's order, which differs from one call to the next.
#[metamorphic(dmo = "Double(rate)", rel = "eq(2*f)")]
fn weighted(amounts: &[(u8, f64)], rate: f64) -> f64 {
    amounts.iter().copied().collect::<HashMap<_, _>>().values().map(|amount| amount * rate).sum()
}

#[metamorphic(domain(x = any()), dmo = "Neg(x)", rel = "eq(-f)")]
#[metamorphic(domain(x = any()), dmo = "Scale(x, 8)", rel = "eq(2*f)")]
#[metamorphic(domain(x = 0..1e-200), dmo = "Scale(x, 27)", rel = "eq(3*f)")]
fn cbrt(x: f64) -> f64 {
    x.cbrt()
}

#[metamorphic(dmo = "Shuffle(steps_up)", rel = "eq(f)")]
fn height(steps_up: &[bool]) -> f64 {
    steps_up.iter().map(|&up| if up { 0.2 } else { -0.1 }).sum()
}

#[metamorphic(source(digits = text("0123456789", 0..12)), dmo = "Reverse(digits)", rel = "eq(f)")]
fn drift(digits: &str) -> f32 {
    digits.bytes().map(|digit| (f32::from(digit - b'0') - 4.0) / 10.0).sum()
}

#[metamorphic(domain(x = 600..800), dmo = "Add(x, 30)", rel = "f == f2 * 30f64.exp()")]
fn subnormal_decay(x: f64) -> f64 {
    (-x).exp()
}

#[metamorphic(domain(x = -15..15), dmo = "Neg(x)", rel = "f2.atanh() == -x")]
fn tanh(x: f64) -> f64 {
    x.tanh()
}

#[metamorphic(dmo = "PeriT(x, std::f32::consts::PI)", rel = "eq(f)")]
fn tan_f32(x: f32) -> f32 {
    x.tan()
}

#[metamorphic(valid = "a.0.hypot(a.1) > 0.1 && b.0.hypot(b.1) > 0.1")]
#[metamorphic(dmo = "Scale(b, 7)", rel = "eq(f)")]
#[metamorphic(dmo = "b = a", rel = "eq(0)")]
fn angle(a: (f64, f64), b: (f64, f64)) -> f64 {
    ((a.0 * b.0 + a.1 * b.1) / (a.0.hypot(a.1) * b.0.hypot(b.1))).clamp(-1.0, 1.0).acos()
}

#[metamorphic(domain(start = 3e9..4e9, seconds = 0..100))]
#[metamorphic(dmo = "Inc(seconds)", rel = "eq(f + 1)")]
#[metamorphic(vars(more: f64 = 0..10), dmo = "Add(seconds, more)", rel = "f2 - f == more")]
fn expiry(start: f64, seconds: f64) -> f64 {
    start + seconds
}

// One term is negligible in most groups, and is no step that the relation asserts.
#[metamorphic(domain(x = -700..700), dmo = "Neg(x)", rel = "f + f2 == 2*x.cosh()")]
fn rough_exp(x: f64) -> f64 {
    x.exp() * (1.0 + 1e-10 * x.sin())
}
