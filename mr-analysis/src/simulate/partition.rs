//! The unit cube, cut into boxes that each have one outcome.

use serde::{Deserialize, Serialize};

use crate::space::Outcome;

/// A node of the tree of cuts. A cut is followed by the subtree below it, then by the one above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a node of `cuts` must be an outcome, or an axis and a position")]
pub(super) enum Node {
    Leaf(Outcome),
    Cut(usize, f64),
}

/// A tree of cuts, with the volumes that held and that were violated.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Partition {
    nodes: Vec<Node>,
    /// For each cut, where its upper subtree starts.
    upper: Vec<usize>,
    held: f64,
    violated: f64,
}

/// Halving a billion samples takes 30 levels. The limit keeps a damaged file from making lookups slow.
const MAX_DEPTH: usize = 64;

impl Partition {
    /// Halves the samples again and again, until those in each box agree. Each sample so stands for about an
    /// equal volume, which keeps the rate. `positions` has `dimensions` numbers for each outcome.
    pub(super) fn of_samples(positions: &[f64], outcomes: &[Outcome], dimensions: usize) -> Self {
        let mut samples: Vec<LabelledPoint> =
            positions.chunks(dimensions).zip(outcomes.iter().copied()).collect();
        let mut nodes = Vec::new();
        divide(&mut samples, 0, &mut nodes);
        Self::of_nodes(nodes, dimensions).expect("halving gives a whole tree")
    }

    /// Checks that `nodes` are one whole tree, and measures it.
    pub(super) fn of_nodes(nodes: Vec<Node>, dimensions: usize) -> Result<Self, &'static str> {
        let mut partition = Self { upper: vec![0; nodes.len()], nodes, held: 0.0, violated: 0.0 };
        let end = partition.measure(0, &mut vec![(0.0, 1.0); dimensions], 0)?;
        if end == partition.nodes.len() {
            Ok(partition)
        } else {
            Err("`cuts` goes on after its tree has ended")
        }
    }

    /// Walks the subtree at `index`, which fills the box `sides`, and gives the index after it.
    fn measure(
        &mut self,
        index: usize,
        sides: &mut [(f64, f64)],
        depth: usize,
    ) -> Result<usize, &'static str> {
        match *self.nodes.get(index).ok_or("`cuts` ends before its tree does")? {
            Node::Leaf(outcome) => {
                let volume: f64 = sides.iter().map(|(low, high)| high - low).product();
                match outcome {
                    Outcome::Held => self.held += volume,
                    Outcome::Violated => self.violated += volume,
                    Outcome::Skipped => {}
                }
                Ok(index + 1)
            }
            Node::Cut(..) if depth == MAX_DEPTH => Err("the tree in `cuts` is too deep"),
            Node::Cut(axis, at) => {
                let (low, high) = *sides.get(axis).ok_or("a cut is on an axis that does not exist")?;
                if !(low..=high).contains(&at) {
                    return Err("a cut lies outside the box that it divides");
                }
                sides[axis] = (low, at);
                self.upper[index] = self.measure(index + 1, sides, depth + 1)?;
                sides[axis] = (at, high);
                let end = self.measure(self.upper[index], sides, depth + 1)?;
                sides[axis] = (low, high);
                Ok(end)
            }
        }
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(super) fn violated(&self) -> f64 {
        self.violated
    }

    pub(super) fn rate(&self) -> f64 {
        self.violated / (self.violated + self.held)
    }

    pub(super) fn outcome(&self, point: &[f64]) -> Outcome {
        let mut index = 0;
        loop {
            match self.nodes[index] {
                Node::Leaf(outcome) => return outcome,
                Node::Cut(axis, at) => index = if point[axis] < at { index + 1 } else { self.upper[index] },
            }
        }
    }
}

type LabelledPoint<'a> = (&'a [f64], Outcome);

fn divide(samples: &mut [LabelledPoint], depth: usize, nodes: &mut Vec<Node>) {
    let (first, outcome) = samples[0];
    if samples.iter().all(|sample| sample.1 == outcome) {
        return nodes.push(Node::Leaf(outcome));
    }
    let (axis, middle) = (depth % first.len(), samples.len() / 2);
    let (below, median, _) = samples.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let last_below = below.iter().map(|sample| sample.0[axis]).fold(0.0, f64::max);
    nodes.push(Node::Cut(axis, last_below.midpoint(median.0[axis])));
    let (below, above) = samples.split_at_mut(middle);
    divide(below, depth + 1, nodes);
    divide(above, depth + 1, nodes);
}
