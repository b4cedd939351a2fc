//! A sine by its Taylor series, held to relations of every class. The bare form gets exact carets in errors.

use mr_runtime::metamorphic;
use std::f64::consts::PI;

#[metamorphic(example(x = 0, f = 0), example(x = PI/6, f = 0.5))]
#[metamorphic(dmo = Neg(x), rel = eq(-f))]
#[metamorphic(dmo = PeriT(x, 2*PI), rel = eq(f))]
#[metamorphic(dmo = (x = PI - x), rel = eq(f))]
#[metamorphic(dmo = Scale(x, 3), rel = eq(3*f - 4*f.powi(3)))]
#[metamorphic(dmo = (x = PI/2 - x), rel = f*f + f2*f2 == 1, name = pythagoras)]
#[metamorphic(rel = f(5*x) == 2*f(3*x)*(1 - 2*f*f) - f, name = one_source_two_follow_ups)]
#[metamorphic(vars(y = like(x)), rel = f(x - y)*f(x + y) == f*f - f(y)*f(y), name = two_sources_two_follow_ups)]
fn sine(x: f64) -> f64 {
    let x = x - 2.0 * PI * (x / (2.0 * PI)).round();
    let (mut sum, mut term) = (x, x);
    for n in 1..16 {
        term *= -x * x / f64::from(2 * n * (2 * n + 1));
        sum += term;
    }
    sum
}

fn main() {
    println!("sine(1) = {}", sine(1.0));
}
