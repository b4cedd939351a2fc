//! Failures that a report of two calls does not explain.

use mr_runtime::metamorphic;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU32, Ordering};

fn block_for_ever() -> ! {
    loop {
        std::thread::park();
    }
}

#[metamorphic(domain(n = 0..1000), dmo = "Inc(n)", rel = "ge(f)", source(n = 700..1000))]
fn stuck(n: u32) -> u32 {
    if n == 700 { block_for_ever() } else { n }
}

/// Words that are borrowed make every group a recorded one.
#[metamorphic(dmo = "Reverse(words)", rel = "eq(f)", source(words = vec(one_of(["a", "b"]), 0..=3)))]
fn stuck_on_words(words: &[&str]) -> usize {
    if words == ["b", "a", "b"] { block_for_ever() } else { words.len() }
}

extern "C" fn callback(n: u8) {
    assert!(n != 7, "seven is out of order");
}

#[metamorphic(source(n = 7..100), dmo = "Inc(n)", rel = "ge(f)")]
fn aborts(n: u8) -> u8 {
    callback(n);
    n
}

fn innermost(at: usize) -> u8 {
    [1, 2, 3][at]
}

#[metamorphic(domain(at = 0..9), dmo = "Inc(at)", rel = "ge(f)")]
fn traced(at: usize) -> u8 {
    innermost(at)
}

#[metamorphic(dmo = "Inc(x)", rel = "eq(f + 1)", source(x = 0..100))]
fn chatty(x: f64) -> f64 {
    println!("called with {x}");
    x.min(50.0)
}

#[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)")]
fn in_hash_order(xs: &[u8]) -> Vec<u8> {
    xs.iter().copied().collect::<HashSet<_>>().into_iter().collect()
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f)")]
fn ticket(n: u8) -> u32 {
    static ISSUED: AtomicU32 = AtomicU32::new(0);
    u32::from(n) + ISSUED.fetch_add(1, Ordering::Relaxed)
}

/// Its output prints differently each time, but is the same but for rounding.
#[metamorphic(source(n = 20..30), dmo = "Inc(n)", rel = "eq(f)")]
fn steadily_wrong(n: u8) -> (HashMap<u8, u8>, f64) {
    let shares: HashMap<u8, u8> = (1..n).map(|key| (key, key)).collect();
    let total = shares.values().map(|&share| 1.0 / f64::from(share)).sum();
    (shares, total)
}

/// `SPECIMEN` moves its fault.
#[metamorphic(domain(n = 0..10), dmo = "Inc(n)", rel = "eq(f + 1)")]
fn moved_fault(n: u8) -> u8 {
    let faulty = if std::env::var_os("SPECIMEN").is_some() { 8 } else { 2 };
    if n == faulty { 0 } else { n }
}

/// An abort is not shrunk, so its token is long.
#[metamorphic(source(xs = vec(1.0..2.0, 3000..=3000)), dmo = "Reverse(xs)", rel = "eq(f)")]
fn ends_on_many_floats(xs: &[f64]) -> usize {
    let is_varied = xs.windows(2).all(|pair| pair[0] != pair[1]);
    callback(if is_varied { 7 } else { 0 });
    xs.len()
}
