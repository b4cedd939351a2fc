//! One failure of each kind, for the wording of its report. tests/runs/reports.rs has the line numbers of this file.

use mr_runtime::{Compare, metamorphic};

#[metamorphic(source(a = 1..100, b = 1..100), dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)")]
fn area(a: f64, b: f64) -> f64 {
    if a > 50.0 { a * b + 1.0 } else { a * b }
}

#[metamorphic(vars(k: u8 = 1..9), rel = "f(n + k) - f > k")]
fn written(n: i32) -> i32 {
    n
}

#[metamorphic(dmo = "Neg(x)", rel = "eq(f)")]
fn root(x: f64) -> f64 {
    x.sqrt()
}

#[metamorphic(dmo = "Inc(n)", rel = "ge(f)")]
fn stamp(n: u8) -> Result<u8, String> {
    if n == 3 { Err("unlucky".into()) } else { Ok(n) }
}

#[metamorphic(source(n = 0..9), dmo = "Add(n, 10)", rel = "gt(f)")]
fn limited(n: u8) -> u8 {
    assert!(n < 15, "{n} is too many");
    n
}

#[metamorphic(dmo = "n = [1][usize::from(n)]", rel = "ge(0)", name = in_dmo)]
#[metamorphic(dmo = "Inc(n)", rel = "ge([1][usize::from(n)])", name = in_rel)]
#[metamorphic(dmo = "Inc(n)", rel = "gt(f)", when = "[1][usize::from(n)] > 0", name = in_when)]
fn blameless(n: u8) -> u8 {
    n
}

#[metamorphic(example(a = 2, b = 3, f = 6))]
fn product(a: i32, b: i32) -> i32 {
    a + b
}

#[metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)", timeout_ms = 50)]
fn hangs(n: u8) -> u8 {
    if n > 5 {
        loop {
            std::thread::park();
        }
    }
    n
}

#[derive(Debug, Compare)]
struct Ledger {
    rows: Vec<(String, f64)>,
}

#[metamorphic(source(n = 0..2), dmo = "Inc(n)", rel = "eq(f)")]
fn ledger(n: u8) -> Ledger {
    Ledger {
        rows: (0..500).map(|row| (format!("row {row}"), if row == 321 { n.into() } else { 0.5 })).collect(),
    }
}

#[metamorphic(source(n = 0..2), dmo = "Inc(n)", rel = "eq(f)")]
fn essay(n: u8) -> String {
    format!("{} chapter {n} {}", "word ".repeat(300), "end ".repeat(300))
}

#[derive(Debug, PartialEq)]
struct Total(f64);

#[metamorphic(dmo = "Reverse(xs)", rel = "eq(f)", tol(exact))]
fn exact_total(xs: &[f64]) -> Total {
    Total(xs.iter().sum())
}

#[metamorphic(dmo = "Inc(n)", rel = "after2(total) == after(total) + 1")]
fn deposit(total: &mut i64, n: u8) -> bool {
    *total += i64::from(n / 2);
    true
}
