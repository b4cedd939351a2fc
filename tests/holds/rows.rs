//! Operators and domains on every item of a sequence, and on several sequences together.

use mr_runtime::{Draw, metamorphic};
use std::collections::{HashSet, VecDeque};

#[derive(Clone, Debug, Draw)]
struct Item {
    name: String,
    grams: u32,
    count: u32,
}

#[metamorphic(domain(items[..].count = 1..=40))]
#[metamorphic(dmo = "Double(items[..].grams)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Double(items[..].grams), Scale(items[..].count, 3)", rel = "eq(6*f)")]
#[metamorphic(dmo = "Upper(items[..].name)", rel = "eq(f)")]
#[metamorphic(dmo = "items[..].grams = items[..].grams*items[..].count, items[..].count = 1", rel = "eq(f)")]
#[metamorphic(source(items[..].grams = 1..=40), dmo = "Swap(items[..].grams, items[..].count)", rel = "eq(f)")]
#[metamorphic(vars(new = like(items[..])), dmo = "Insert(items, new)", rel = "eq(f + new.grams*new.count)")]
#[metamorphic(dmo = "Remove(items)", rel = "items.iter().any(|item| f2 + item.grams*item.count == f)")]
#[metamorphic(rel = "f(Half(items[..].grams)) == f/2")]
fn weight(items: &[Item]) -> u32 {
    assert!(items.iter().all(|item| (1..=40).contains(&item.count)));
    items.iter().map(|item| item.grams * item.count).sum()
}

#[derive(Clone, Debug, Draw)]
struct Truck {
    boxes: VecDeque<[Item; 2]>,
}

#[metamorphic]
impl Truck {
    #[metamorphic(domain(self.boxes[..][..].count = 0..9), cases = 300)]
    #[metamorphic(dmo = "Double(self.boxes[..][..].grams)", rel = "eq(2*f)")]
    #[metamorphic(dmo = "Swap(self.boxes[..][0], self.boxes[..][1])", rel = "eq(f)")]
    fn load(&self) -> u32 {
        self.boxes
            .iter()
            .flatten()
            .inspect(|item| assert!(item.count < 9))
            .map(|it| it.grams * it.count)
            .sum()
    }
}

#[metamorphic(domain(grid = vec(vec(-9..9, 0..5), 1..5)), cases = 500)]
#[metamorphic(dmo = "Shuffle(grid[..])", rel = "eq(f)")]
#[metamorphic(vars(cell = like(grid[..][..])), dmo = "Insert(grid[..], cell)", rel = "eq(f + cell)")]
#[metamorphic(dmo = "Neg(grid[0][..])", rel = "f2[0] == -f[0] && f2[1..] == f[1..]")]
#[metamorphic(vars(other = like(grid)), rel = "f(grid + other) == f + f(other)")]
fn row_sums(grid: &[Vec<i32>]) -> Vec<i32> {
    grid.iter().map(|row| row.iter().sum()).collect()
}

/// A mapped domain has no parts, so each field is drawn again.
#[metamorphic(source(pairs = (0..5usize).map(|n| vec![(1, 0); n]), pairs[..].1 = 5..9))]
#[metamorphic(dmo = "Inc(pairs[..].0)", rel = "eq(2*f) && f >= 5*pairs.len()")]
fn products(pairs: Vec<(u32, u32)>) -> u32 {
    pairs.iter().map(|(a, b)| a * b).sum()
}

#[metamorphic(dmo = "Shuffle((names, marks))", rel = "eq(f)")]
#[metamorphic(dmo = "Reverse((names, marks))", rel = "eq(f)")]
#[metamorphic(rel = "f(Rotate((marks, names)), least) == f")]
#[metamorphic(dmo = "Remove((names, marks))", rel = "f2.is_subset(&f)")]
#[metamorphic(source(names = text('a'..='z', 3..5), marks = vec(0..10, 3..5), least = 0..10), cases = 500)]
fn passed(names: &str, marks: &[u8], least: u8) -> HashSet<char> {
    names.chars().zip(marks).filter(|(_, mark)| **mark >= least).map(|(name, _)| name).collect()
}

#[metamorphic(dmo = "Remove(seen)", rel = "eq(f - 1)")]
fn visitors(seen: &HashSet<u8>) -> usize {
    seen.len()
}

#[metamorphic(dmo = "Insert(line, \"  \")", rel = "eq(f + 2)")]
fn spaces(line: &str) -> usize {
    line.matches(' ').count()
}

#[metamorphic(source(xs = vec(-9..9, 0..40)), vars(ys = like(xs)), cases = 100)]
#[metamorphic(rel = "f(xs + ys) == f + f(ys)")]
fn running_totals(xs: &[i32]) -> Vec<i32> {
    xs.iter().scan(0, |total, x| Some(std::mem::replace(total, *total + x))).collect()
}

#[metamorphic(domain(parcel[..].count = 1..=40, parcel[..].grams = 1..))]
#[metamorphic(dmo = "Double(parcel[..].grams)", rel = "eq(2*f)")]
#[metamorphic(dmo = "Inc(parcel[..].count)", rel = "gt(f)")]
fn weight_if_any(parcel: Option<Item>) -> u32 {
    parcel.inspect(|item| assert!((1..=40).contains(&item.count))).map_or(0, |item| item.grams * item.count)
}
