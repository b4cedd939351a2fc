use crate::plant::{Output, plant, tenth};
use mr_runtime::metamorphic;
use roots::{FloatType, Roots};

impl<F: FloatType + Output> Output for Roots<F> {
    fn with_error(self) -> Self {
        match self {
            Roots::No(none) => Roots::No(none),
            Roots::One(roots) => Roots::One(roots.map(F::with_error)),
            Roots::Two(roots) => Roots::Two(roots.map(F::with_error)),
            Roots::Three(roots) => Roots::Three(roots.map(F::with_error)),
            Roots::Four(roots) => Roots::Four(roots.map(F::with_error)),
        }
    }
}

// The domains keep clear of double roots, at which rounding decides how many roots there are.

#[metamorphic(source(a = 0.1..10, b = -100..100, c = -100..-0.1))]
#[metamorphic(dmo = "Scale(a, 3), Scale(b, 3), Scale(c, 3)", rel = "eq(f)")]
fn quadratic(a: f64, b: f64, c: f64) -> Roots<f64> {
    plant(roots::find_roots_quadratic(a, b, c), tenth!(b in -100..100))
}

#[metamorphic(source(a = 0.1..10, b = -100..100, c = -100..-0.1))]
#[metamorphic(dmo = "b = b - 2*a, c = a - b + c", rel = "eq(f + 1)")]
fn quadratic_list(a: f64, b: f64, c: f64) -> Vec<f64> {
    plant(roots::find_roots_quadratic(a, b, c).as_ref().to_vec(), tenth!(b in -100..100))
}

#[metamorphic(source(p = 0.1..100, q = -100..100))]
#[metamorphic(dmo = "Scale(p, 9), Scale(q, 27)", rel = "eq(3*f)")]
fn depressed_cubic(p: f64, q: f64) -> Vec<f64> {
    plant(roots::find_roots_cubic_depressed(p, q).as_ref().to_vec(), tenth!(q in -100..100))
}

#[metamorphic(source(a = 0.1..10, b = -100..100, c = -100..-0.1))]
#[metamorphic(dmo = "Scale(a, 3), Scale(b, 3), Scale(c, 3)", rel = "eq(f)")]
fn quadratic_f32(a: f32, b: f32, c: f32) -> Roots<f32> {
    plant(roots::find_roots_quadratic(a, b, c), tenth!(b in -100..100))
}

#[metamorphic(source(a = 0.1..10, b = -10..10), dmo = "b = b + a", rel = "eq(f - 1)")]
fn linear_f32(a: f32, b: f32) -> Vec<f32> {
    plant(roots::find_roots_linear(a, b).as_ref().to_vec(), tenth!(b in -10..10))
}
