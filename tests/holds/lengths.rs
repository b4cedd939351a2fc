//! Correct code that long inputs, and the constants of the functions that it calls, must leave green and quick.

use mr_runtime::metamorphic;
use std::collections::BTreeSet;
use std::path::Path;

#[metamorphic(cases = 1000, dmo = "Reverse(xs)", rel = "eq(f)")]
fn narrow_sum(xs: &[i16]) -> i16 {
    xs.iter().sum()
}

#[metamorphic(cases = 1000, dmo = "Reverse(xs)", rel = "eq(f)")]
fn product(xs: &[f64]) -> f64 {
    xs.iter().product()
}

// Rounding grows with the number of terms, past the default tolerance and past a given one.
#[metamorphic(cases = 1000, dmo = "Reverse(xs)", rel = "eq(f)")]
#[metamorphic(name = given, tol(abs = 0.02), dmo = "Reverse(xs)", rel = "eq(f)")]
fn single_sum(xs: &[f32]) -> f32 {
    xs.chunks(2000).flatten().sum()
}

#[metamorphic(cases = 1000, source(xs = vec(-1000..1000, 1..)), dmo = "Shuffle(xs)", rel = "eq(f)")]
fn variance(xs: &[f32]) -> f32 {
    let mean = xs.iter().sum::<f32>() / xs.len() as f32;
    xs.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / xs.len() as f32
}

#[metamorphic(cases = 64, dmo = "Reverse(xs)", rel = "eq(f)")]
fn subsets_below(xs: &[u16], limit: u32) -> u32 {
    match xs {
        [] => u32::from(limit > 0),
        [x, rest @ ..] => subsets_below(rest, limit) + subsets_below(rest, limit.saturating_sub((*x).into())),
    }
}

// At the length that it names, this recursion needs more than the stack of a test's thread.
#[metamorphic(cases = 64, dmo = "Append(xs, 1)", rel = "ge(f)")]
fn deep_count(xs: &[u8]) -> usize {
    let frame = std::hint::black_box([0u8; 1500]);
    if xs.is_empty() || xs.len() > 3000 { xs.len() } else { deep_count(&xs[1..]) + 1 + usize::from(frame[0]) }
}

// No domain asked for the lengths at which this is late.
#[metamorphic(cases = 64, timeout_ms = 500, dmo = "Reverse(xs)", rel = "eq(f)")]
fn slow_when_long(xs: &[u8]) -> usize {
    if xs.len() > 16 {
        std::thread::sleep(std::time::Duration::from_millis(300));
    }
    xs.len()
}

#[metamorphic(cases = 1000, source(xs = vec(0..9, 0..=16)), when = "s.len() <= 40", rel = "f <= 56")]
fn bounded(xs: &[u8], s: &str, path: &Path) -> usize {
    assert!(path.to_string_lossy().chars().count() <= 16);
    xs.len() + s.len()
}

#[metamorphic(cases = 1000, source(ids = vec(0..40, 0..).distinct()), rel = "f == ids.len()")]
fn members(ids: &[u8]) -> usize {
    ids.iter().collect::<BTreeSet<_>>().len()
}

fn wrapped(sum: u64) -> u64 {
    if sum >= 4_000_000_007 { sum - 4_000_000_007 } else { sum }
}

// The modulus is compared with a value that comes from `n`, and a loop that long would not end.
#[metamorphic(cases = 1000, dmo = "Inc(n)", rel = "eq(f + n)")]
fn triangle(n: u64) -> u64 {
    let mut total = 0;
    for step in 0..n {
        total = wrapped(total + step);
    }
    total
}

mod tiers {
    const FREE: u32 = 20_000;

    pub fn is_free(cents: u32) -> bool {
        cents >= FREE
    }
}

// `FREE` cannot be named from here.
#[metamorphic(cases = 1000, dmo = "Inc(cents)", rel = "le(f)")]
fn postage(cents: u32) -> u32 {
    if tiers::is_free(cents) { 0 } else { 495 }
}

// As a failure's `keep` line has it.
#[metamorphic(cases = 10, example(xs = vec![0; 255], names = vec![String::from("a"); 17]), rel = "f >= xs.len()")]
fn kept(xs: &[u8], names: &[String]) -> usize {
    xs.len() + names.len()
}
