//! Mixed and exact arithmetic, and arithmetic on other types.

use mr_runtime::{Compare, Draw, metamorphic};
use std::ops::{Add, Div, Mul, Neg};
use std::time::Duration;

type Money = f64;

#[metamorphic(dmo = "Inc(count)", rel = "eq(f + price)")]
#[metamorphic(dmo = "Dec(price)", rel = "eq(f - count)")]
#[metamorphic(dmo = "Half(price)", rel = "(f2 - f/2).abs() <= 1e-9*f.abs()")]
#[metamorphic(dmo = "count = count % 7", rel = "eq(f - price*(count - count % 7))")]
fn total(price: Money, count: u16) -> Money {
    price * f64::from(count)
}

#[metamorphic(domain(n = any()))]
#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Half(n)", rel = "eq(0.5*f)")]
#[metamorphic(dmo = "Dec(n)", rel = "f2*f2 == f*f - 2*f + 1")]
#[metamorphic(dmo = "Dec(n)", rel = "f2 - f == -1")]
fn unsigned(n: u64) -> u64 {
    n
}

#[metamorphic(domain(a = any(), b = any()))]
#[metamorphic(dmo = "Dec(a)", rel = "eq(f - 1)")]
#[metamorphic(dmo = "Neg(b)", rel = "eq(f)")]
fn widest(a: u128, b: i128) -> u128 {
    let _ = b;
    a
}

#[metamorphic(dmo = "Neg(n)", rel = "eq(-f)")]
#[metamorphic(when = "n >= 0", dmo = "Add(n, 7)", rel = "eq(f)")]
#[metamorphic(dmo = "Inc(n)", rel = "eq((n + 1) % 7)")]
fn remainder(n: i32) -> i32 {
    n % 7
}

#[metamorphic(when = "{ year / 100 } == 19 && year % 100 < 99", domain(year = 1800..2100), dmo = "Inc(year)", rel = "eq(f)")]
#[metamorphic(when = "year / 100.0 == 19.5", domain(year = 1800..2100), dmo = "Add(year, 50)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Add(year, 100)", rel = "eq((year / 100).floor() + 1)")]
#[metamorphic(dmo = "Add(year, 100)", rel = "eq((year / 100 + 1) as u32)")]
fn century(year: u32) -> u32 {
    year / 100
}

fn square(x: f64) -> f64 {
    x * x
}

#[metamorphic(vars(k: i32 = 0..4))]
#[metamorphic(dmo = "Inc(x)", rel = "eq(square(x + 1))")]
#[metamorphic(dmo = "Scale(x, 2f64.powi(k + 1))", rel = "eq(f * 4f64.powi(k + 1))")]
#[metamorphic(dmo = "Inc(x)", rel = "eq((x + 1).powi(2))")]
#[metamorphic(dmo = "Inc(x)", rel = "ge((f + 2*x).max(0))")]
#[metamorphic(dmo = "Inc(x)", rel = "if x >= 0 { gt(f) } else { le(f + 1) }")]
#[metamorphic(dmo = "Inc(x)", rel = "x < 0 || !(f2 <= f)")]
#[metamorphic(dmo = "Neg(x)", rel = "(f2 > 4) == (f > 4)")]
#[metamorphic(dmo = "Neg(x)", rel = "match k { 0 => eq(f), _ => ge(f - k) }")]
fn squared(x: f64) -> f64 {
    x * x
}

#[metamorphic(dmo = "Double(tries)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Half(tries)", rel = "eq(0.5*f)")]
#[metamorphic(dmo = "Inc(tries)", rel = "eq(f + pause)")]
#[metamorphic(dmo = "Double(pause)", rel = "ge(f)")]
#[metamorphic(domain(pause = Duration::ZERO..Duration::from_secs(5)), dmo = "Add(pause, Duration::from_secs(1))", rel = "eq(f + tries*Duration::from_secs(1))")]
fn backoff(tries: u32, pause: Duration) -> Duration {
    pause * tries
}

#[derive(Clone, Copy, Debug, Draw, Compare)]
struct Vector {
    x: f64,
    y: f64,
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Mul<f64> for Vector {
    type Output = Vector;

    fn mul(self, by: f64) -> Vector {
        Vector { x: self.x * by, y: self.y * by }
    }
}

impl Neg for Vector {
    type Output = Vector;

    fn neg(self) -> Vector {
        self * -1.0
    }
}

#[metamorphic(dmo = "Double(v)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Half(v)", rel = "eq(0.5*f)")]
#[metamorphic(dmo = "Neg(v)", rel = "eq(-f)")]
#[metamorphic(dmo = "Add(angle, std::f64::consts::PI)", rel = "eq(-f)")]
#[metamorphic(vars(w = like(v)), rel = "f(v + w, angle) == f + f(w, angle)")]
#[metamorphic(dmo = "v = Vector { x: 3*v.x, y: 3*v.y }", rel = "eq(f*3)")]
fn rotated(v: Vector, angle: f64) -> Vector {
    let (sin, cos) = angle.sin_cos();
    Vector { x: v.x * cos - v.y * sin, y: v.x * sin + v.y * cos }
}

#[metamorphic(dmo = "Double(vs)", rel = "eq(2*f)")]
fn first(vs: &[Vector]) -> Option<Vector> {
    vs.first().copied()
}

/// A decimal with four places, which meets numbers only through `From`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Decimal(i64);

impl From<i64> for Decimal {
    fn from(whole: i64) -> Decimal {
        Decimal(whole * 10_000)
    }
}

impl Add for Decimal {
    type Output = Decimal;

    fn add(self, other: Decimal) -> Decimal {
        Decimal(self.0 + other.0)
    }
}

impl Mul for Decimal {
    type Output = Decimal;

    fn mul(self, other: Decimal) -> Decimal {
        Decimal(self.0 * other.0 / 10_000)
    }
}

impl Div for Decimal {
    type Output = Decimal;

    fn div(self, other: Decimal) -> Decimal {
        Decimal(self.0 * 10_000 / other.0)
    }
}

#[metamorphic(source(net = (0..1000).map(|whole: i64| Decimal::from(whole))))]
#[metamorphic(dmo = "Inc(net)", rel = "eq(f + 1.25)")]
#[metamorphic(dmo = "Half(net)", rel = "eq(0.5*f) && f2 >= 0")]
#[metamorphic(example(net = 8, f = 10))]
fn gross(net: Decimal) -> Decimal {
    net * Decimal(12_500)
}

#[metamorphic(dmo = "Double(rows)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Inc(rows)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Reverse(rows)", rel = "eq([f[1], f[0]])")]
#[metamorphic(dmo = "Inc(rows[0].1)", rel = "eq([f[0] + 0.5, f[1]])")]
fn midpoints(rows: [(f64, i32); 2]) -> [f64; 2] {
    rows.map(|(x, n)| (x + f64::from(n)) / 2.0)
}

#[metamorphic(dmo = "Inc(n)", rel = "eq((f.0 + 1, f.1.clone()))")]
#[metamorphic(dmo = "Inc(n)", rel = "f2.0 == f.0 + 1 && f2.1 == f.1 && f2.1 == name")]
fn labelled(n: i32, name: &str) -> (i32, String) {
    (n, name.to_owned())
}
