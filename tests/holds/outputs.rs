//! Outputs of many types. Sums are taken in another order, so each float needs its tolerance.

use mr_runtime::{Compare, Comparison, metamorphic};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Instant;

fn sum(xs: &[f64]) -> f64 {
    xs.iter().sum()
}

#[derive(Debug, PartialEq)]
enum Sign {
    Plus,
    Minus,
}

#[derive(Debug, Compare)]
enum Summary<T> {
    Empty,
    Full { total: T, sign: Sign, parts: Vec<Option<(f64, String)>> },
}

#[derive(Debug)]
struct Stamped(f64, #[expect(dead_code)] Instant);

impl Compare for Stamped {
    fn compare(&self, other: &Self, comparison: &mut Comparison) -> bool {
        comparison.field("0", &self.0, &other.0)
    }
}

fn sign(xs: &[f64]) -> Sign {
    if xs.len().is_multiple_of(2) { Sign::Plus } else { Sign::Minus }
}

macro_rules! in_any_order {
    ($($name:ident($xs:ident) -> $output:ty $body:block)*) => {$(
        #[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)", cases = 1000)]
        fn $name($xs: &[f64]) -> $output $body
    )*};
}

in_any_order! {
    nested(xs) -> Result<Vec<Option<[f64; 2]>>, std::io::Error> { Ok(vec![None, Some([sum(xs), 1.0])]) }
    map(xs) -> HashMap<usize, (f64, bool)> { (0..4).map(|key| (key, (sum(xs) * key as f64, true))).collect() }
    boxed(xs) -> Box<(f64, String)> { Box::new((sum(xs), "total".into())) }
    beside_an_enum(xs) -> Option<(Sign, f64)> { Some((sign(xs), sum(xs))) }
    three_parts(xs) -> (f64, Sign, Vec<f64>) { (sum(xs), sign(xs), vec![sum(xs)]) }
    plain(xs) -> Vec<Result<Sign, std::io::Error>> { vec![Ok(sign(xs)), Err(std::io::Error::other("none"))] }
    by_hand(xs) -> Vec<Stamped> { vec![Stamped(sum(xs), Instant::now())] }
    derived(xs) -> Summary<f64> {
        if xs.is_empty() { Summary::Empty } else { Summary::Full { total: sum(xs), sign: sign(xs), parts: vec![Some((sum(xs), "a".into()))] } }
    }
}

#[metamorphic(dmo = "Inc(least)", rel = "f2.is_subset(&f)")]
#[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)")]
#[metamorphic(dmo = "Append(xs, least)", rel = "f2.contains(&least) && f2.len() - f.len() <= 1")]
fn at_least(xs: &[i32], least: i32) -> HashSet<i32> {
    xs.iter().copied().filter(|&x| x >= least).collect()
}

#[metamorphic(dmo = r#"Append(text, " ")"#, rel = "eq(f)")]
#[metamorphic(dmo = r#"Prepend(text, "a ")"#, rel = r#"f2[0] == "a" && f2[1..] == f && ne(f)"#)]
fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[metamorphic(dmo = "Inc(xs)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Append(xs, 0)", rel = "f.is_none() || ge(f)")]
#[metamorphic(dmo = "Append(xs, 0)", rel = "f2 >= 0 && f2 != None")]
#[metamorphic(dmo = "Append(xs, 5000)", rel = "eq(Some(&5000))")]
fn largest(xs: &[i32]) -> Option<&i32> {
    xs.iter().max()
}

#[derive(Debug, PartialEq)]
enum Refusal {
    Negative,
    Odd,
}

#[metamorphic(dmo = "Add(n, 2)", rel = "eq(f + 1)", valid = "n >= 0")]
#[metamorphic(dmo = "Add(n, 2)", rel = "eq(Ok(f.unwrap() + 1))", when = "n >= 0 && n % 2 == 0")]
#[metamorphic(dmo = "Neg(n)", rel = "f2 == Err(Refusal::Negative)", when = "n > 0")]
#[metamorphic(dmo = "Inc(n)", rel = "f.is_ok() != f2.is_ok()", when = "n >= 0")]
#[metamorphic(dmo = "Inc(n)", rel = "ne(f)", when = "n >= 0")]
#[metamorphic(example(n = 4, f = 2), example(n = 6, f = Ok(3)), example(n = 3, f = Err(Refusal::Odd)))]
fn halve(n: i32) -> Result<i32, Refusal> {
    match n {
        ..0 => Err(Refusal::Negative),
        _ if n % 2 == 1 => Err(Refusal::Odd),
        _ => Ok(n / 2),
    }
}

#[metamorphic(dmo = "Swap(from, to)", rel = "eq((f.1, f.0))", when = "amount == 0")]
#[metamorphic(dmo = "Inc(amount)", rel = "eq((f.0 - 1, f.1 + 1))")]
#[metamorphic(dmo = "Inc(amount)", rel = "after2(from) + after2(to) == from + to")]
fn transfer(from: &mut i64, to: &mut i64, amount: u8) {
    *from -= i64::from(amount);
    *to += i64::from(amount);
}

#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f) && after2(xs) == after(xs) && after(xs).len() <= xs.len()")]
fn make_unique(xs: &mut Vec<u8>) -> usize {
    *xs = BTreeSet::from_iter(xs.iter().copied()).into_iter().collect();
    xs.len()
}

#[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)")]
fn sort_and_peek(xs: &mut [u8]) -> Option<&mut u8> {
    xs.sort();
    xs.first_mut()
}

#[metamorphic(dmo = "Neg(n)", rel = "eq(f)")]
fn append_size(out: &mut String, n: i32) -> std::fmt::Result {
    std::fmt::Write::write_fmt(out, format_args!("{}", n.abs()))
}

#[metamorphic(dmo = "Double(cents)", rel = "eq(2*f)", tol(abs = 1))]
fn rounded_tax(cents: u32) -> u32 {
    cents * 19 / 100
}

#[metamorphic(dmo = "Double(x)", rel = "eq(2*f)", tol(exact))]
#[metamorphic(dmo = "Scale(x, 3)", rel = "eq(3*f)", tol(ulps = 4))]
#[metamorphic(dmo = "Scale(x, 1.001)", rel = "eq(f)", tol(rel = 0.01))]
fn tenth(x: f32) -> f32 {
    x * 0.1
}

#[metamorphic(dmo = "Inc(n)", rel = "f2.as_ref().unwrap() == &(f.as_ref().unwrap() + 1)")]
#[metamorphic(dmo = "Inc(n)", rel = "f.is_ok() && f2.unwrap() == f.unwrap() + 1")]
fn not_clone(n: i32) -> std::io::Result<i32> {
    Ok(n)
}
