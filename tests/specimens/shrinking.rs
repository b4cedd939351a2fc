//! Failures whose simplest input is known.

use mr_runtime::{Draw, metamorphic};
use proptest::strategy::Strategy;
use std::collections::BTreeMap;

#[metamorphic(domain(n = 31..=90), when = "n % 3 == 0", dmo = "Inc(n)", rel = "eq(f)")]
fn inside_the_preconditions(n: i32) -> i32 {
    n
}

#[metamorphic(dmo = "Shuffle(xs)", rel = "eq(f)")]
fn with_its_shuffle(xs: &[u8]) -> Option<u8> {
    xs.first().copied()
}

#[metamorphic(source(xs = vec(0..1000, 10_000..=10_000)), dmo = "Inc(xs)", rel = "eq(f)")]
fn fixed_long_list(xs: &[u32]) -> bool {
    xs.iter().any(|&x| x >= 1000)
}

#[metamorphic(source(xs = vec(0..1000, 0..=10_000)), dmo = "Inc(xs)", rel = "eq(f)", seed = 1)]
fn long_list(xs: &[u32]) -> bool {
    static FOUND: std::sync::Once = std::sync::Once::new();
    // The first failure has all 10,000 elements.
    if xs.len() == 10_000 {
        FOUND.call_once(|| ());
    }
    FOUND.is_completed() && xs.iter().any(|&x| x >= 1000)
}

#[derive(Clone, Debug, Draw)]
enum Tree {
    Fork(Box<Tree>, Box<Tree>),
    Leaf(u8),
}

#[metamorphic(dmo = "Inc(limit)", rel = "eq(f)", source(limit = 100))]
fn recursive(tree: &Tree, limit: u8) -> bool {
    match tree {
        Tree::Fork(left, right) => recursive(left, limit) || recursive(right, limit),
        Tree::Leaf(weight) => *weight >= limit && limit == 100,
    }
}

#[metamorphic(source(n = strategy((0..100_000u32).prop_map(|n| 2 * n))), dmo = "Inc(n)", rel = "eq(f + 1)")]
fn from_proptest(n: u32) -> u32 {
    n.min(777)
}

#[metamorphic(source(n = arbitrary()), dmo = "Half(n)", rel = "eq(f)")]
fn from_arbitrary(n: u16) -> bool {
    n >= 40
}

#[metamorphic(dmo = "Inc(last)", rel = "eq(f)", name = found)]
#[metamorphic(dmo = "Inc(last)", rel = "eq(f)", name = pasted, source(last = 9), cases = 1,
    example(text = String::from("\n"), stock = std::collections::BTreeMap::from([('a', vec![Some(-1.0)])]), pair = (false, [0, 0]), last = 0))]
fn written_as_rust(
    text: &str,
    stock: BTreeMap<char, Vec<Option<f32>>>,
    pair: (bool, [u64; 2]),
    last: u8,
) -> bool {
    let _ = pair;
    text.contains('\n') && stock.values().flatten().flatten().any(|&x| x < 0.0) && last == 0
}
