//! Relations that call the function themselves, and compositions.

use mr_runtime::metamorphic;

#[metamorphic(rel = "f(Inc(a), b) == f(a, b) + b")]
#[metamorphic(rel = "f(Swap(a, b)) == f")]
#[metamorphic(rel = "f(Double(a, b)) == 4*f")]
#[metamorphic(rel = "f(Neg(b)) == -f")]
#[metamorphic(rel = "f(b, a) == f")]
#[metamorphic(rel = "f(Inc(b), Dec(a)) == f + a - b - 1")]
#[metamorphic(rel = "f(Double(Inc(a)), b) == 2*f + 2*b")]
#[metamorphic(rel = "f(Inc(a), b) + f(Dec(a), b) == 2*f")]
#[metamorphic(rel = "f(f, 1) == f")]
#[metamorphic(rel = "f(a = a + 2) == f + 2*b")]
#[metamorphic(rel = "f(a + c, b) == f + f(c, b)", vars(c = like(a)))]
#[metamorphic(rel = "f(Neg(c), b) == -f(c, b)", vars(c = like(a)))]
#[metamorphic(rel = "f(a + 1, b) > f", when = "b > 0")]
#[metamorphic(dmo = "Inc(a)", rel = "f2 - f == f - f(Dec(a))")]
#[metamorphic(dmo = "a = f, b = 1", rel = "eq(f)")]
fn product(a: i64, b: i64) -> i64 {
    a * b
}

#[metamorphic(rel = "f == xs.iter().map(|x| f(&[*x])).sum::<i64>()")]
#[metamorphic(rel = "f == xs.chunks(2).filter(|xs| f(xs) != 0).map(|xs| f(xs)).sum::<i64>()")]
#[metamorphic(rel = "f([xs, ys].concat()) == f + f(ys)", vars(ys = like(xs)))]
#[metamorphic(rel = "f(&xs[..cut]) + f(&xs[cut..]) == f", vars(cut: usize = 0..8), when = "cut <= xs.len()")]
#[metamorphic(rel = "f(&xs[1..]) == f - xs[0]", when = "!xs.is_empty()")]
#[metamorphic(rel = "f(&xs[..xs.len() - 1]) == f - xs[xs.len() - 1]", when = "xs.len() > 0")]
#[metamorphic(rel = "f(Reverse(xs)) == f && f(Append(xs, 1)) == f + 1")]
#[metamorphic(rel = "f(vec![f as i32]) == f")]
#[metamorphic(rel = "matches!(f(Shuffle(xs)).cmp(&f), std::cmp::Ordering::Equal)")]
fn sum(xs: &[i32]) -> i64 {
    xs.iter().map(|&x| i64::from(x)).sum()
}

#[metamorphic(rel = "f(f) == f")]
#[metamorphic(rel = r#"f(format!(" {s}\t")) == f"#)]
#[metamorphic(rel = "f(Upper(s)) == f.to_uppercase()")]
fn trimmed(s: &str) -> &str {
    s.trim()
}

#[metamorphic(source(text = text("0123456789+ ", 0..5)), rel = "f(f) == f")]
fn canonical(text: &str) -> Result<String, std::num::ParseIntError> {
    text.trim().parse::<u32>().map(|number| number.to_string())
}

#[metamorphic(domain(a = 1..100, b = 1..100))]
#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)", name = swap)]
#[metamorphic(dmo = "Double(a)", rel = "eq(2*f)", name = double)]
#[metamorphic(dmo = "Add(a, k)", rel = "eq(f + k*b)", vars(k: u8 = 1..5), name = widen)]
#[metamorphic(dmo = "Dec(a)", rel = "lt(f)", when = "a > 10", name = shrink)]
#[metamorphic(compose(swap, double), name = swap_and_double)]
#[metamorphic(compose(widen, swap, widen))]
#[metamorphic(compose(swap_and_double, shrink), cases = 300)]
fn area(a: f64, b: f64) -> f64 {
    a * b
}
