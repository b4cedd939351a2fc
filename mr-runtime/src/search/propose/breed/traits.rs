//! What tells one valid input from another that is worth keeping: its size, and which variants lie in which.
//!
//! A precondition favours some forms. Nearly every well-typed term that chance finds has no application in it, so a
//! choice among all that passed would hardly ever meet one.

use crate::base::random::scrambled;
use crate::tape::{ChoiceKind, Node, Tape};

/// A trait has a node and up to this many of the nodes around it.
const ANCESTORS: usize = 2;

/// A hash of the number of parts, and of the length of each list.
pub(super) fn sizes(tape: &Tape) -> impl Iterator<Item = u64> {
    let lengths = tape.lists.iter().take(4).enumerate().map(|(at, list)| (at + 1) << 16 | list.len());
    lengths.chain([tape.nodes.len()]).map(|size| scrambled(size as u64))
}

/// A hash for each chain of nodes of one type, of which each is a child of the next.
pub(super) fn chains(tape: &Tape) -> Vec<u64> {
    // For each node, its variant with those of its children, and its parent with its place among the children.
    let (mut labels, mut parents) = (Vec::new(), vec![None; tape.nodes.len()]);
    let mut orphans: Vec<usize> = Vec::new();
    for (at, node) in tape.nodes.iter().enumerate() {
        let (mut label, mut place) = (scrambled(variant(tape, node) << 8 | index(tape, node)), 0);
        while let Some(child) = orphans.pop_if(|&mut it| tape.nodes[it].choices.start >= node.choices.start) {
            label = scrambled(label ^ variant(tape, &tape.nodes[child]));
            parents[child] = (tape.nodes[child].of_type == node.of_type).then_some((at, place));
            place += 1;
        }
        labels.push(label);
        orphans.push(at);
    }
    let mut chains = Vec::new();
    for (mut at, &label) in labels.iter().enumerate() {
        let mut chain = label;
        for _ in 0..ANCESTORS {
            let Some((parent, place)) = parents[at] else { break };
            (chain, at) = (scrambled(chain ^ place) ^ labels[parent], parent);
        }
        chains.push(chain);
    }
    chains
}

/// Which variant it is, and of how many.
fn variant(tape: &Tape, node: &Node) -> u64 {
    match tape.slots[node.choices.clone()].first() {
        Some(slot) if slot.kind == ChoiceKind::Option => {
            (slot.window.high as u64) << 16 | tape.choices[node.choices.start].float() as u64
        }
        _ => 0,
    }
}

/// The small number that is all that a variant holds, counted from 1. Such a number is often an index.
fn index(tape: &Tape, node: &Node) -> u64 {
    match (&tape.choices[node.choices.clone()], &tape.slots[node.choices.clone()]) {
        ([_, number], [_, slot])
            if slot.kind == ChoiceKind::Number && (0.0..3.0).contains(&number.float()) =>
        {
            1 + number.float() as u64
        }
        _ => 0,
    }
}
