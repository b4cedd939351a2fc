//! Outputs whose types know nothing of this library, and the forms that look inside an output.

use mr_runtime::metamorphic;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::{fmt, io};

fn sum(xs: &[f64]) -> f64 {
    xs.iter().sum()
}

#[derive(Debug, PartialEq)]
struct Report {
    title: String,
    count: usize,
    rough: f32,
    by_kind: HashMap<u8, Vec<Option<(Angle, f64)>>>,
}

/// Its `Debug` form is not one that a derive would give.
#[derive(PartialEq, PartialOrd)]
struct Angle(f64);

impl fmt::Debug for Angle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Angle [{:?} rad]", self.0)
    }
}

#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)", cases = 300)]
fn report(xs: &[f64]) -> Report {
    let entry = |kind| (kind, vec![None, Some((Angle(sum(xs)), sum(xs) / 3.0))]);
    let rough = xs.iter().map(|x| x.abs() as f32).sum();
    Report { title: "1.5 each".into(), count: xs.len(), rough, by_kind: (0..3).map(entry).collect() }
}

#[metamorphic(dmo = "Shuffle(xs)", rel = "ge(f) && le(f)", cases = 500)]
#[metamorphic(dmo = "Append(xs, -0.25)", rel = "ge(f)", tol(abs = 0.3), cases = 500)]
fn turned(xs: &[f64]) -> Angle {
    Angle(sum(xs))
}

#[derive(Debug)]
#[expect(dead_code)]
struct OnlyDebug {
    total: f64,
    seen: HashSet<i64>,
}

#[derive(Debug, PartialEq)]
enum Refusal {
    Empty,
    TooLong(usize),
}

#[metamorphic(cases = 300)]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Append(xs, 5000)", rel = "ne(f)")]
#[metamorphic(dmo = "xs = vec![]", rel = "f2 == Err(Refusal::Empty)")]
fn without_equality(xs: &[f64]) -> Result<OnlyDebug, Refusal> {
    let seen = xs.iter().map(|&x| x as i64).collect();
    if xs.is_empty() { Err(Refusal::Empty) } else { Ok(OnlyDebug { total: sum(xs), seen }) }
}

const NOTHING: Result<usize, Refusal> = Err(Refusal::Empty);

#[metamorphic(dmo = r#"Prepend(line, "ab,,")"#, rel = "f2[..2] == [Ok(2), Err(Refusal::Empty)]")]
#[metamorphic(dmo = r#"Prepend(line, ",")"#, rel = "f2[0] == NOTHING")]
#[metamorphic(example(line = "long", f = vec![Err(Refusal::TooLong(4))]))]
fn widths(line: &str) -> Vec<Result<usize, Refusal>> {
    let width = |cell: &str| match cell.len() {
        0 => Err(Refusal::Empty),
        width @ 1..4 => Ok(width),
        width => Err(Refusal::TooLong(width)),
    };
    line.split(',').map(width).collect()
}

#[metamorphic(domain(x = -2..2))]
#[metamorphic(dmo = "Neg(x)", rel = "f + f2 == 0")]
#[metamorphic(dmo = "Half(x)", rel = "f2 <= 2")]
#[metamorphic(dmo = "Neg(x)", rel = "f2 == -f.unwrap_or(0.0)")]
#[metamorphic(rel = "f == x.asin() && f(-x) == -x.asin()")]
fn arcsine(x: f64) -> Option<f64> {
    (x.abs() <= 1.0).then(|| x.asin())
}

/// Neither it nor its error can be cloned or compared.
#[derive(Debug)]
struct Page {
    ids: Vec<u8>,
    total: usize,
}

fn into_total(page: Page) -> usize {
    page.total
}

#[metamorphic(cases = 500)]
#[metamorphic(dmo = "Append(ids, 1)", rel = "f2?.total == f?.total + 1")]
#[metamorphic(dmo = "Append(ids, 1)", rel = "into_total(f2?) > into_total(f?)")]
#[metamorphic(dmo = "Append(ids, 1)", rel = "f2?.ids.starts_with(&f?.ids) && f2?.ids.last()? == 1")]
#[metamorphic(dmo = "Reverse(ids)", rel = "{ let page = &f?; matches!(f2?.total, n if n == page.total) }")]
#[metamorphic(dmo = "Shuffle(ids)", rel = "f2?.ids == unordered(f?.ids)")]
#[metamorphic(dmo = "ids = f?.ids.repeat(2)", rel = "f2?.total == 2*ids.len()")]
#[metamorphic(rel = "f(Append(ids, 1))?.total == f(Append(ids, 2))?.total")]
#[metamorphic(rel = "f(f?.ids.repeat(2))?.total == 2*f?.total")]
#[metamorphic(rel = "f?.total == ids.len()", when = "!ids.contains(&0)")]
#[metamorphic(
    rel = "(1..3).all(|id| f(Append(ids, id)).is_ok()) == f(Reverse(ids)).is_ok() && f?.total <= ids.len()"
)]
fn page(ids: &[u8]) -> io::Result<Page> {
    if ids.contains(&0) {
        Err(io::Error::other("no such id"))
    } else {
        Ok(Page { ids: ids.to_vec(), total: ids.len() })
    }
}

#[metamorphic(cases = 500)]
#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(unordered(f))")]
#[metamorphic(dmo = "Reverse(xs)", rel = "unordered(f2) == unordered(f)")]
#[metamorphic(dmo = "Neg(xs)", rel = "eq(unordered(-f))")]
#[metamorphic(dmo = "Repeat(xs, 2)", rel = "eq(unordered(f.iter().chain(&f)))")]
#[metamorphic(dmo = "Append(xs, 1)", rel = "ne(unordered(f))")]
fn deviations(xs: &[f64]) -> Vec<f64> {
    xs.iter().map(|x| x - sum(xs) / xs.len() as f64).collect()
}

#[derive(Debug, PartialEq)]
struct Share(char, f64);

#[metamorphic(dmo = "Shuffle(sales)", rel = "eq(unordered(f))", cases = 300)]
fn shares(sales: &[(char, u8)]) -> Option<Vec<Share>> {
    let total: f64 = sales.iter().map(|&(_, sold)| f64::from(sold) / 7.0).sum();
    (total > 0.0).then(|| sales.iter().map(|&(kind, sold)| Share(kind, f64::from(sold) / total)).collect())
}

#[metamorphic(dmo = r#"Append(text, "\n")"#, rel = "eq(f)")]
#[metamorphic(dmo = r#"Prepend(text, "a ")"#, rel = "f2.len() == f.len() + 1 && f2[1..] == f")]
#[metamorphic(example(text = "a b", f = ["a", "b"]))]
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
}

#[metamorphic(dmo = "Reverse(keys)", rel = "eq(f)", cases = 500)]
fn in_order(keys: Vec<u8>) -> io::Result<Box<dyn Iterator<Item = u8>>> {
    Ok(Box::new(BTreeMap::from_iter(keys.into_iter().map(|key| (key, ()))).into_keys()))
}

#[metamorphic(dmo = "Inc(n)", rel = "f2.end == f.end + 1", cases = 500)]
fn stays_a_range(n: u32) -> std::ops::Range<u32> {
    0..n
}

#[metamorphic(domain(step = 0.001..10))]
#[metamorphic(dmo = "Double(x)", rel = "eq(2*f)", tol(abs = 2*step))]
#[metamorphic(vars(k: u8 = 1..9), dmo = "Scale(x, k)", rel = "eq(k*f)", tol(abs = (k + 1)*step, rel = 1e-9))]
fn snapped(x: f64, step: f64) -> f64 {
    (x / step).round() * step
}
