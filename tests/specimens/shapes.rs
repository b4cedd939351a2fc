//! Inputs of every shape, for the protocol's tests.
#![allow(dead_code, reason = "the fields are only drawn")]

use mr_runtime::{Draw, Source, metamorphic};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Draw)]
enum Edge {
    Sharp,
    Round(f32),
    Cut { depth: u8, marked: bool },
}

#[derive(Clone, Debug, Draw)]
struct Plain {
    name: String,
    edges: Vec<Option<Edge>>,
    corner: ([i64; 2], char, Result<(), f64>),
}

#[derive(Clone, Debug, Draw)]
enum Tree {
    Leaf(ByHand),
    Fork(Vec<Tree>, Box<Tree>),
}

#[derive(Clone, Debug)]
struct ByHand {
    digits: Vec<u8>,
    scale: u8,
}

impl Draw for ByHand {
    fn draw(source: &mut Source) -> Self {
        ByHand { digits: source.draw(), scale: source.range(1..9) }
    }
}

#[metamorphic(source(even = (0..50u32).map(|half| 2 * half), unit = one_of(["m", "km"]), scaled.scale = 3..5))]
fn everything(
    plain: Plain,
    tree: Tree,
    scaled: ByHand,
    even: u32,
    unit: &str,
    index: BTreeMap<u8, ByHand>,
) -> String {
    format!("{plain:?} {tree:?} {scaled:?} {even} {unit} {index:?}")
}
