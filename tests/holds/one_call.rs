//! Relations with no follow-up.

use mr_runtime::metamorphic;

#[metamorphic(rel = "u32::from_str_radix(&f, 16) == Ok(n)")]
#[metamorphic(rel = "u32::from_str_radix(&f, 16) == n")]
#[metamorphic(rel = "f.chars().all(|digit| digit.is_ascii_hexdigit())")]
#[metamorphic(vars(other = like(n)), rel = r#"(f == format!("{other:x}")) == (n == other)"#)]
fn hex(n: u32) -> String {
    format!("{n:x}")
}

#[metamorphic(domain(x = -5..5))]
#[metamorphic(rel = "f.asinh() == x")]
#[metamorphic(rel = "x.cosh()*x.cosh() - f*f == 1")]
#[metamorphic(rel = "x <= 0 || f > 0")]
fn sinh(x: f64) -> f64 {
    x.sinh()
}

#[metamorphic(rel = "f*f == x", when = "x >= 0")]
#[metamorphic(rel = "f.is_none() || f.unwrap() >= 0")]
#[metamorphic(rel = "f.is_none() || x >= 0")]
fn root(x: f64) -> Option<f64> {
    (x >= 0.0).then(|| x.sqrt())
}

#[metamorphic(rel = "f.is_sorted() && f.len() == xs.len()")]
#[metamorphic(rel = "after(xs).first() == xs.iter().min()")]
fn sort(xs: &mut [i16]) {
    xs.sort_unstable();
}
