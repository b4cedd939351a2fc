//! The Bessel function J, which has no handy oracle. Its recurrence is a relation of one source and two follow-ups.

use mr_runtime::metamorphic;

#[metamorphic(source(x = 1..=100, n = 1..=100), cases = 1000)]
#[metamorphic(rel = "f(x, n - 1) + f(x, n + 1) == 2*n/x * f", tol(abs = 1e-12), name = recurrence)]
#[metamorphic(dmo = "Neg(x)", rel = "eq(f)", when = "n % 2 == 0", tol(abs = 1e-12))]
// The recurrence alone also holds for a function that is always zero.
#[metamorphic(example(x = 0, n = 0, f = 1))]
fn bessel_j(x: f64, n: u32) -> f64 {
    // Bessel's integral by the midpoint rule. Its error is absolute, near 1e-15, which is why there is a `tol`.
    const STEPS: u32 = 256;
    let angles = (0..STEPS).map(|step| (f64::from(step) + 0.5) * std::f64::consts::PI / f64::from(STEPS));
    angles.map(|angle| (f64::from(n) * angle - x * angle.sin()).cos()).sum::<f64>() / f64::from(STEPS)
}

fn main() {
    println!("J2(5) = {}", bessel_j(5.0, 2));
}
