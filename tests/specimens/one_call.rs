//! Relations with no follow-up that fail.

use mr_runtime::metamorphic;

#[metamorphic(rel = "f.parse::<u32>() == Ok(n)", name = wrapped)]
#[metamorphic(rel = "f.parse::<u32>() == n", name = bare)]
fn grouped(n: u32) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", n / 1000, n % 1000) }
}

#[metamorphic(rel = "f.is_none() || f.unwrap() > n")]
fn never(n: u32) -> Option<u32> {
    u32::try_from(-1 - i64::from(n)).ok()
}
