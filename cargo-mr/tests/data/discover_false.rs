//! Functions whose plainest relations are true only of what `cargo test` usually draws.

use mr_runtime::metamorphic;

/// `Inc` adds 1, up to where the cast wraps.
#[metamorphic]
pub fn wrapped(n: u32) -> u32 {
    u32::from(n as u16)
}

/// `Repeat` doubles it, for short text.
#[metamorphic]
pub fn shown(text: &str) -> usize {
    text.chars().count().min(std::hint::black_box(usize::from(u8::MAX)))
}

/// `Inc(nanos)` changes it by less than the tolerance.
#[metamorphic(domain(seconds = 100..1000, nanos = 0..1000))]
pub fn elapsed(seconds: u32, nanos: u32) -> f64 {
    f64::from(seconds) + f64::from(nanos) / 1e9
}

/// A threshold is no bug, and the one value that a single relation starts from does not bind the search.
#[metamorphic(domain(minutes = 0..10_000))]
#[metamorphic(dmo = "Inc(minutes)", rel = "ge(f)")]
#[metamorphic(source(minutes = 50), dmo = "Inc(minutes)", rel = "gt(f)")]
pub fn bill(minutes: u32) -> u32 {
    46 + 3 * minutes.saturating_sub(50)
}

/// The last number matters one way only, unless all the others are equal.
#[metamorphic]
pub fn accepts(wanted: [i32; 4], given: [i32; 4], low: u32, patch: u32) -> bool {
    if wanted == given && wanted[0] != wanted[1] { patch > low } else { patch < low }
}
