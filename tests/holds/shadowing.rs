//! Patterns in a relation that give the name of a number to a value of another type.

use mr_runtime::metamorphic;
use std::time::Duration;

#[metamorphic(dmo = "Inc(a)", rel = "match Some(b) { b => eq(f + b) }")]
#[metamorphic(dmo = "Inc(a)", rel = "if let [b, ..] = &[b] { eq(f + b) } else { eq(f) }")]
#[metamorphic(dmo = "Inc(a)", rel = "{ let a = Ok::<_, ()>(b); eq(f + a) }")]
#[metamorphic(rel = "[1.0, 2.0].iter().all(|b| (f(a, 2*b) - f(a, 2*b)).abs() < 1e-9)")]
fn area(a: f64, b: f64) -> f64 {
    a * b
}

#[metamorphic(dmo = "Double(n)", rel = "{ let n = Duration::from_secs(n.into()); eq(f + n) }")]
fn seconds(n: u8) -> Duration {
    Duration::from_secs(n.into())
}
