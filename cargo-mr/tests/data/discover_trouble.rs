use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicI64, Ordering};

use mr_runtime::metamorphic;

#[metamorphic]
pub fn panics(n: i64) -> i64 {
    assert!(n <= 100, "too large");
    n
}

#[metamorphic]
pub fn hangs(n: i64) -> i64 {
    while n > 500 {
        std::thread::park();
    }
    n
}

#[metamorphic]
pub fn aborts(n: i64) -> i64 {
    if n > 500 { std::process::abort() } else { n }
}

#[metamorphic]
pub fn counts(n: i64) -> i64 {
    static CALLS: AtomicI64 = AtomicI64::new(0);
    n + CALLS.fetch_add(1, Ordering::Relaxed)
}

#[metamorphic]
pub fn prints(n: i64) -> i64 {
    print!("called with {n}");
    3 * n
}

#[metamorphic]
pub fn root(x: f64) -> f64 {
    x.sqrt()
}

#[metamorphic]
pub fn constant(_n: i64) -> i64 {
    7
}

#[metamorphic]
pub fn noise(n: u32) -> u64 {
    let mut hasher = DefaultHasher::new();
    n.hash(&mut hasher);
    hasher.finish()
}
