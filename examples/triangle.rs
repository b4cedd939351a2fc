//! Heron's formula. `valid` keeps every call to real triangles, and `compose` chains two relations.

use mr_runtime::metamorphic;

#[metamorphic(domain(a = 0..100, b = 0..100, c = 0..100), example(a = 3, b = 4, c = 5, f = 6))]
#[metamorphic(valid = "a + b > 1.001*c && b + c > 1.001*a && a + c > 1.001*b")]
#[metamorphic(dmo = "Swap(a, c)", rel = "eq(f)", name = swap)]
#[metamorphic(dmo = "Double(a, b, c)", rel = "eq(4*f)", name = double)]
#[metamorphic(compose(swap, double))]
#[metamorphic(rel = "f == 9*f(a/3, b/3, c/3)", name = thirds)]
// Two copies of a triangle make a parallelogram, and its other diagonal halves it too.
#[metamorphic(dmo = "a = (2*b*b + 2*c*c - a*a).sqrt()", rel = "eq(f)", name = other_diagonal)]
fn triangle(a: f64, b: f64, c: f64) -> f64 {
    let s = (a + b + c) / 2.0;
    (s * (s - a) * (s - b) * (s - c)).sqrt()
}

fn main() {
    println!("triangle(3, 4, 5) = {}", triangle(3.0, 4.0, 5.0));
}
