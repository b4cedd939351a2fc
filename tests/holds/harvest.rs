//! Bodies whose names mean something else, or nothing, beside the function. Reading their constants must not break
//! the build.

use mr_runtime::metamorphic;
use std::sync::atomic::{AtomicU32, Ordering};

static CALLS: AtomicU32 = AtomicU32::new(0);
const BRACKETS: [(&str, f64); 2] = [("low", 10.0), ("high", 20.0)];
const DOUBLE: fn(i32) -> i32 = |n| 2 * n;

struct Wrapper<T>(T);

impl Wrapper<i32> {
    const ZERO: i32 = 0;
}

impl Wrapper<u8> {
    const ONE: i32 = 1;
}

trait Limit {
    const MOST: Self;
}

impl Limit for i32 {
    const MOST: i32 = 5;
}

mod units {
    pub const KM: i32 = 1000;
    pub const MI: i32 = 1609;
}

macro_rules! with_name {
    ($name:ident, $body:expr) => {{
        const $name: i32 = 3;
        $body
    }};
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 2)")]
fn tangled(n: i32) -> i32 {
    use units::KM;
    const LATER: i32 = EARLIER + 1;
    const EARLIER: i32 = 2 * KM;
    thread_local!(static SEEN: i32 = const { 0 });
    fn inner<const N: i32>() -> i32 {
        N
    }
    CALLS.fetch_add(1, Ordering::Relaxed);
    #[cfg(any())]
    let _ = NOT_BUILT;
    let most: i32 = Limit::MOST;
    let fixed =
        LATER + most + Wrapper::ZERO + Wrapper::ONE + Wrapper(1).0 + inner::<4>() + SEEN.with(|seen| *seen);
    DOUBLE(n) + fixed + with_name!(LOCAL, LOCAL) + BRACKETS.len() as i32
}

#[metamorphic(dmo = "Inc(n)", rel = "ge(f)")]
fn globbed(n: i32) -> i32 {
    use units::*;
    match n {
        i32::MIN..0 => 0,
        0..KM => 1,
        KM => 2,
        _ if n < MI => 3,
        _ => 4,
    }
}

// The multiplier is compared with nothing, so it is not drawn, and `n * n` does not overflow.
#[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
fn scrambled(n: i32) -> i32 {
    (n * n).wrapping_mul(1_000_000_007) % 65_521
}

// Only `cents` is compared with the large constant.
#[metamorphic(dmo = "Inc(cents)", rel = "ge(f)")]
fn bonus(cents: u32, years: u32) -> u32 {
    if cents > 3_000_000 { years * years * years } else { 0 }
}

// A product is compared with the constant. A factor of that size would overflow.
#[metamorphic(dmo = "Swap(x, y)", rel = "eq(f)")]
fn is_in_range(x: i32, y: i32) -> bool {
    x * x + y * y <= 1_000_000 && x + y < 2_000_000_000
}
