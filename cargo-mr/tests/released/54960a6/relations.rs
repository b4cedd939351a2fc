use mr_runtime::{Draw, metamorphic};
use std::f64::consts::PI;
const RATE: f64 = 1.5 / 100.0;

#[metamorphic(valid = "a > 0 && b > 0")]
#[metamorphic(name = swap, dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(name = chain, dmo = Half_Dec(a), rel = eq(0.5*f - b))]
#[metamorphic(name = smaller, dmo = "Dec(a)", rel = "lt(f)")]
#[metamorphic(name = called, rel = "f(Inc(a), b) == f(a, b) + b")]
#[metamorphic(name = both, dmo = (Double(a), b = b + a), rel = "f2 > f && !(f2 < 2*f)")]
#[metamorphic(name = bad_step, dmo = "Inc(a)", rel = "eq(f + a)")]
pub fn area(a: f64, b: f64) -> f64 { a * b }

#[metamorphic(name = period, dmo = "PeriT(x, 2*PI)", rel = "eq(f)")]
#[metamorphic(name = squares, dmo = "x = PI/2 - x", rel = "f*f + f2.powi(2) == 1")]
#[metamorphic(name = rising, domain(x = 0.0..=PI/2.0), dmo = "Add(x, 0.1)", rel = "gt(f)")]
#[metamorphic(name = near, dmo = "Add(x, 0.001)", rel = "eq(f)", tol(abs = 0.01))]
#[metamorphic(name = bad_rising, source(x = 0.0..=PI/2.0), dmo = "Add(x, 0.1)", rel = "gt(f)")]
pub fn sine(x: f64) -> f64 { x.sin() }

#[metamorphic(domain(kg = 0..=200, fare = 5000..9000))]
#[metamorphic(name = over, when = "kg >= 20 && !member", dmo = "Inc(kg)", rel = "eq(f + RATE*fare)")]
#[metamorphic(name = flat, when = "kg < 20 || member", dmo = "Inc(kg)", rel = "eq(f)")]
#[metamorphic(name = either, source(kg = one_of([3, 19, 20, 90])), dmo = "Inc(kg)", rel = "eq(f) || eq(f + RATE*fare)")]
#[metamorphic(name = bad_flat, when = "kg / 2.0 <= 10", dmo = "Inc(kg)", rel = "eq(f)")]
pub fn fee(kg: u32, fare: f64, member: bool) -> f64 {
    if member { 0.0 } else { f64::from(kg.saturating_sub(20)) * fare * RATE }
}

#[metamorphic(name = right, dmo = "Inc(x)", rel = "eq(f + y)")]
pub fn product((x, y): (i32, i32), _: u8) -> i32 { x * y }

#[derive(Clone, Debug, Draw)]
pub struct Panel { width: i32, height: i32 }
#[metamorphic]
impl Panel {
    #[metamorphic(name = wider, output = y, dmo = "Inc(self.width)", rel = "y2.0 == y.0 + f*self.height")]
    pub fn measure(&self, f: i32) -> (i32, i32) { (self.width * self.height * f, self.height) }
}

#[metamorphic(name = loose, dmo = "Scale(x, 3), Neg(y)", rel = "le(9*f)", tol(rel = 0.001, ulps = 4), cases = 50)]
#[metamorphic(name = exact, dmo = "Neg(x, y)", rel = "eq(f)", tol(exact))]
#[metamorphic(name = chained, compose(exact, exact))]
pub fn norm(x: f32, y: f32) -> f32 { x * x + y * y }
