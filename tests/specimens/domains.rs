//! Failures in linked and built domains, whose simplest input is known.

use mr_runtime::{Domain, Source, metamorphic};
use rand::RngExt;

#[metamorphic(source(at = 0..rows.len()), dmo = "Inc(rows)", rel = "eq(f + 1)")]
fn index(at: usize, rows: &[u32]) -> u32 {
    rows[at].min(500)
}

#[metamorphic(vars(n: usize = 1..40), domain(xs = vec(0..99, n), ys = vec(0..99, n)))]
#[metamorphic(dmo = "Reverse(xs, ys)", rel = "eq(f) && f == 0")]
fn paired(xs: &[u8], ys: &[u8]) -> usize {
    xs.iter().zip(ys).filter(|&(&x, &y)| x >= 90 && y >= 80).count()
}

#[metamorphic(vars(n: usize = 1..9), source(rows = vec(vec(0..99, n), n)), dmo = "Inc(rows)", rel = "eq(f)")]
fn square(rows: &[Vec<u8>]) -> bool {
    rows.iter().enumerate().any(|(at, row)| row[at] == 99)
}

#[metamorphic(vars(n: usize = 0..30), source(posts = vec(0..9, n + 1), last = 0..99))]
#[metamorphic(dmo = "Inc(last)", rel = "eq(f)")]
fn fence(posts: &[u8], last: u8) -> bool {
    posts.len() > 2 && last > 70
}

#[metamorphic(domain(n = (0..9).or(500..900).filter(|n| n % 7 == 3)), dmo = "Add(n, 7)", rel = "eq(f)")]
fn selected(n: u32) -> bool {
    n > 600
}

#[metamorphic(source(ids = vec(0..50, 3..20).distinct().sorted()), dmo = "Inc(ids)", rel = "eq(f)")]
fn arranged(ids: &[u8]) -> bool {
    ids.contains(&50)
}

/// Its sampler draws until it gets two different numbers, which it never would from a tape of zeros.
struct Apart;

impl Domain<(u8, u8)> for Apart {
    fn draw(&self, source: &mut Source) -> (u8, u8) {
        let mut rng = source.rng();
        let mut pairs = std::iter::repeat_with(|| (rng.random_range(0..100), rng.random_range(0..100)));
        pairs.find(|(a, b)| a != b).unwrap()
    }
}

#[metamorphic(source(pair = Apart), dmo = "Inc(pair.0)", rel = "eq(f + 1)")]
fn from_rand(pair: (u8, u8)) -> u8 {
    pair.0.min(40)
}

#[metamorphic(source(rows = vec(0..9, 0), at = 0..rows.len()), dmo = "Inc(at)", rel = "eq(f)")]
fn always_empty(rows: &[u8], at: usize) -> u8 {
    rows[at]
}

#[metamorphic(source(n = (0..9).filter(|n| *n > 9)), dmo = "Inc(n)", rel = "eq(f)")]
fn nothing_kept(n: u8) -> u8 {
    n
}

#[metamorphic(domain(n = 0..=rows[0]), source(rows = vec(0..9, 1)), dmo = "rows = &rows[1..]", rel = "eq(f)")]
fn panics_for_the_follow_up(rows: &[u8], n: u8) -> u8 {
    n + rows.len() as u8
}
