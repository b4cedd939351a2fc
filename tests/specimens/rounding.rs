//! Faults that the rule for floats must not take for rounding.

use mr_runtime::metamorphic;

#[metamorphic(example(a = 1e8, b = 100_000_001.0, f = 1))]
fn squared_distance_expanded(a: f64, b: f64) -> f64 {
    a * a - 2.0 * a * b + b * b
}

#[metamorphic(domain(x = 1..100), dmo = "Scale(x, 3)", rel = "eq(3*f)")]
fn noisy_in_the_fifth_digit(x: f64) -> f64 {
    x + 1e11 - 1e11
}

#[metamorphic(domain(start = 3e9..4e9, seconds = 0..100))]
#[metamorphic(dmo = "Inc(seconds)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Inc(seconds)", rel = "ge(f + 1)")]
#[metamorphic(dmo = "Inc(seconds)", rel = "f2 - f == 1")]
fn step_under_a_large_output(start: f64, seconds: f64) -> f64 {
    start + seconds / 60.0
}

#[metamorphic(domain(base = 3e4..6e4, tip = 0..100), dmo = "Inc(tip)", rel = "eq(f + 1)")]
fn step_in_f32(base: f32, tip: f32) -> f32 {
    base - tip
}

#[metamorphic(source(n = 5_000_000_000..9_000_000_000), vars(k: f64 = 2.0), dmo = "Double(n)", rel = "eq(k*f)")]
fn changed_integer(n: u64) -> u64 {
    n + 1
}

#[metamorphic(dmo = "Double(weight)", rel = "eq(f + weight)")]
fn f64_output_with_an_f32_parameter(tare: f64, weight: f32) -> f64 {
    tare + f64::from(weight) * 1.00003
}

#[metamorphic(domain(x = 1e14..1e15), dmo = "Inc(x)", rel = "eq(f + 1)")]
fn step_too_small_to_see(x: f64) -> f64 {
    x
}

fn is_dust(x: f64) -> bool {
    x.abs() < 2e-6
}

#[metamorphic(domain(x = -1..1), dmo = "Neg(x)", rel = "eq(-f)")]
fn at_a_tiny_input(x: f64) -> f64 {
    if is_dust(x) && x > 0.0 { 1.01 * x } else { x }
}

#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
fn in_a_small_part(a: f64, b: f64) -> (f64, f64) {
    (a * b, 1e-15 * a)
}
