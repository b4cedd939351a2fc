//! Runs whose outputs or inputs are all alike for a good reason, and so have shown what was asked.

use mr_runtime::metamorphic;
use std::fmt;

#[metamorphic(dmo = "d = 0", domain(x = 1..9, d = 0..=1), source(d = 1), rel = "f2.is_infinite()")]
#[metamorphic(source(x = 1..9, d = 0), dmo = "Inc(x)", rel = "f == f64::INFINITY && eq(f)")]
fn ratio(x: f64, d: f64) -> f64 {
    x / d
}

#[metamorphic(source(n = 0..9), dmo = "Inc(n)", rel = "f2.len() == f.len() + 1")]
fn empty_seats(n: usize) -> Vec<Option<char>> {
    vec![None; n]
}

#[metamorphic(source(n = 1..9), dmo = "Inc(n)", rel = "f2.unwrap_err() == f.unwrap_err() + 1")]
fn refuse(n: u32) -> Result<(), u32> {
    if n == 0 { Ok(()) } else { Err(n) }
}

#[metamorphic(dmo = "Append(text, '!')", rel = "!f2")]
#[metamorphic(dmo = "Append(text, '!')", rel = "eq(false)")]
#[metamorphic(dmo = "Reverse(text)", rel = "eq(f)", example(text = "0".repeat(40)), cases = 300)]
fn is_digest(text: &str) -> bool {
    text.chars().filter(char::is_ascii_hexdigit).count() > 39 && text.chars().all(|it| it.is_ascii_hexdigit())
}

fn is_lucky(n: i64) -> bool {
    n % 1009 == 617
}

/// The second output comes long after the groups that were asked for.
#[metamorphic(dmo = "Add(n, 1009)", rel = "eq(f)", cases = 3)]
fn wins(n: u32) -> bool {
    is_lucky(n.into())
}

#[derive(Debug, PartialEq)]
struct Stored;

#[metamorphic(dmo = "Inc(n)", rel = "eq(f)")]
fn store(n: u32) -> Result<Stored, String> {
    n.checked_add(1).map(|_| Stored).ok_or_else(|| "full".into())
}

#[derive(PartialEq)]
struct Key(u32);

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Key").finish_non_exhaustive()
    }
}

#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
fn shared_key(a: u32, b: u32) -> Key {
    Key(a * b)
}

#[derive(Debug, PartialEq)]
enum Discount {
    None,
    Bulk,
}

#[metamorphic(dmo = "Inc(items)", rel = "eq(f)", when = "items < 99")]
fn discount(items: u32) -> Discount {
    if items < 100 { Discount::None } else { Discount::Bulk }
}

#[metamorphic(dmo = "Inc(n)", rel = "after2(log).len() == after(log).len()")]
fn record(log: &mut Vec<u32>, n: u32) -> Option<u32> {
    log.push(n);
    None
}

/// Only two hours keep their follow-up in the domain, and only one weekday of the seven.
#[metamorphic(domain(hour = 0..=25), dmo = "Add(hour, 24)", rel = "eq(f + 24)", cases = 1)]
#[metamorphic(domain(day = 0..7), dmo = "Add(day, 6)", rel = "eq(f + 144)", cases = 300)]
fn hours(day: u32, hour: u32) -> u32 {
    24 * day + hour
}

#[metamorphic(domain(x = 0.0..=f64::INFINITY), dmo = "Double(x)", rel = "ge(f)")]
fn saturation(x: f64) -> f64 {
    x.atan()
}
