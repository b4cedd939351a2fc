//! Faults that operators on items, and on several sequences together, reveal.

use mr_runtime::{Draw, metamorphic};
use std::collections::HashSet;

#[derive(Clone, Debug, Draw)]
struct Line {
    cents: u32,
    qty: u32,
}

#[metamorphic(domain(lines[..].qty = 3..20), dmo = "Double(lines[..].qty)", rel = "eq(2*f)")]
fn capped(lines: &[Line]) -> u32 {
    lines.iter().map(|line| line.cents * line.qty.min(12)).sum()
}

#[metamorphic(dmo = "Shuffle((xs, weights))", rel = "eq(f)")]
fn drops_the_first(xs: &[u32], weights: &[u32]) -> u32 {
    xs.iter().zip(weights).skip(1).map(|(x, weight)| x * weight).sum()
}

#[metamorphic(dmo = "Insert(xs, 0)", rel = "eq(f)")]
fn stops_at_an_inner_zero(xs: &[u32]) -> u32 {
    xs.iter().skip_while(|&&x| x == 0).take_while(|&&x| x != 0).sum()
}

#[metamorphic(dmo = "Remove(ids)", rel = "lt(f)")]
fn overlooks_seven(ids: &HashSet<u8>) -> usize {
    ids.iter().filter(|&&id| id != 7).count()
}

#[metamorphic(source(xs = vec(0..9, 0..200)), vars(ys = like(xs)), rel = "f(xs + ys) == f + f(ys)", cases = 400)]
fn linear(xs: &[u32]) -> u32 {
    xs.iter().sum()
}

#[metamorphic(domain(xs = vec(0..9, 2), ys = vec(0..9, 3)), dmo = "Reverse((xs, ys))", rel = "eq(f)")]
fn never_one_length(xs: &[u32], ys: &[u32]) -> u32 {
    xs.iter().chain(ys).sum()
}
