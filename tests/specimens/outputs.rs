//! Faults that show inside an output, or in its absence.

use mr_runtime::metamorphic;
use std::fmt;

#[derive(Debug, PartialEq)]
struct Bill {
    lines: Vec<(String, f64)>,
}

#[metamorphic(source(n = 0..9), dmo = "Inc(n)", rel = "eq(f)")]
fn cent_off(n: u8) -> Bill {
    Bill { lines: vec![("rent".into(), if n == 5 { 1234.57 } else { 1234.56 })] }
}

#[derive(PartialEq)]
struct Masked(u8);

impl fmt::Debug for Masked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("0.5")
    }
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f)")]
fn masked(n: u8) -> Masked {
    Masked(n)
}

struct Handle(u8);

impl fmt::Debug for Handle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Handle").field("is_open", &(self.0 < u8::MAX)).finish_non_exhaustive()
    }
}

#[metamorphic(source(n = 0..9), dmo = "Inc(n)", rel = "eq(f)")]
fn handle(n: u8) -> Handle {
    Handle(n)
}

#[derive(Debug)]
#[expect(dead_code)]
struct Listing {
    total: usize,
}

#[metamorphic(dmo = "Append(ids, 1)", rel = "eq(f)")]
fn listing(ids: &[u8]) -> Listing {
    Listing { total: ids.len() / 3 }
}

#[metamorphic(vars(n: u32), dmo = "text = n.to_string()", rel = "eq(n)", name = plain_value)]
#[metamorphic(vars(n: u32), rel = "f(n.to_string())? == n", name = one_output)]
#[metamorphic(vars(n: u32 = 0..10), rel = "f((n + 10).to_string())? > f(n.to_string())?", name = first_of_two)]
fn digit(text: &str) -> Result<u32, String> {
    text.parse().ok().filter(|&n| n < 10).ok_or_else(|| format!("`{text}` is no digit"))
}

#[metamorphic(dmo = "Inc(n)", rel = "f2? == f?")]
fn never(n: u8) -> Option<u8> {
    n.checked_div(0)
}

#[derive(Debug, PartialEq)]
enum Refusal {
    Zero,
    Large,
}

#[metamorphic(dmo = "Prepend(counts, 0)", rel = "f2[..1] == [Err(Refusal::Zero)]")]
fn checked(counts: &[u8]) -> Vec<Result<u8, Refusal>> {
    counts
        .iter()
        .map(|&count| if (1..99).contains(&count) { Ok(count) } else { Err(Refusal::Large) })
        .collect()
}

#[metamorphic(dmo = "Shuffle(ids)", rel = "eq(unordered(f))")]
fn without_neighbours(mut ids: Vec<u8>) -> Vec<u8> {
    ids.dedup();
    ids
}

#[metamorphic(source(step = 0..2), dmo = "Inc(step)", rel = "f2.len() <= f.len()")]
fn countdown(step: u8) -> impl Iterator<Item = u8> {
    std::iter::successors(Some(9u8), move |left| left.checked_sub(step))
}

#[metamorphic(domain(x = 1..100, step = 1..9), dmo = "Double(x)", rel = "eq(2*f)", tol(abs = step/2))]
fn floored(x: u32, step: u32) -> u32 {
    x / step * step
}

#[metamorphic(dmo = "Neg(x)", rel = "eq(f)", tol(abs = 0.1), cases = 50)]
fn printed(x: f64) -> String {
    x.abs().to_string()
}
