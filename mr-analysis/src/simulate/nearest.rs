//! A k-d tree that grows a point at a time.
//!
//! It is our own because adaptive random testing needs what the usual crates lack: a number of dimensions
//! chosen at run time, and a search that gives up as soon as a candidate has lost.

/// The root is no node's child, so its index can stand for a missing one.
const NONE: u32 = 0;

/// Points arrive in random order, which keeps the tree shallow with no balancing.
#[derive(Clone, Debug, Default)]
pub(super) struct KdTree {
    dimensions: usize,
    positions: Vec<f64>,
    /// For each point, the subtrees below and above it on the axis of its level.
    children: Vec<[u32; 2]>,
}

/// The state of one search for the nearest point.
struct NearestQuery<'a> {
    query: &'a [f64],
    good_enough: f64,
    nearest: f64,
    /// How far the query is from the current subtree's box along each axis, squared.
    gaps: [f64; super::MAX_DIMENSIONS],
}

impl KdTree {
    pub(super) fn clear(&mut self, dimensions: usize) {
        self.dimensions = dimensions;
        self.positions.clear();
        self.children.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    fn point(&self, node: usize) -> &[f64] {
        &self.positions[node * self.dimensions..][..self.dimensions]
    }

    fn axis_after(&self, axis: usize) -> usize {
        if axis + 1 == self.dimensions { 0 } else { axis + 1 }
    }

    pub(super) fn insert(&mut self, point: &[f64]) {
        let (mut node, mut axis) = (0, 0);
        while !self.is_empty() {
            let side = usize::from(point[axis] >= self.point(node)[axis]);
            if self.children[node][side] == NONE {
                self.children[node][side] = self.children.len() as u32;
                break;
            }
            (node, axis) = (self.children[node][side] as usize, self.axis_after(axis));
        }
        self.positions.extend_from_slice(point);
        self.children.push([NONE; 2]);
    }

    /// The squared distance from `query` to the nearest point, or to any that is within `good_enough`.
    pub(super) fn nearest(&self, query: &[f64], good_enough: f64) -> f64 {
        let mut search =
            NearestQuery { query, good_enough, nearest: f64::INFINITY, gaps: Default::default() };
        if !self.is_empty() {
            self.visit(0, 0, 0.0, &mut search);
        }
        search.nearest
    }

    /// `gap` is the sum of the search's `gaps`.
    fn visit(&self, node: usize, axis: usize, gap: f64, search: &mut NearestQuery) {
        let point = self.point(node);
        let distance: f64 = point.iter().zip(search.query).map(|(a, b)| (a - b) * (a - b)).sum();
        search.nearest = search.nearest.min(distance);
        let across = search.query[axis] - point[axis];
        let side = usize::from(across >= 0.0);
        let (near, far) = (self.children[node][side], self.children[node][1 - side]);
        if near != NONE && search.nearest > search.good_enough {
            self.visit(near as usize, self.axis_after(axis), gap, search);
        }
        let far_gap = gap - search.gaps[axis] + across * across;
        if far != NONE && search.nearest > search.good_enough && far_gap < search.nearest {
            let before = std::mem::replace(&mut search.gaps[axis], across * across);
            self.visit(far as usize, self.axis_after(axis), far_gap, search);
            search.gaps[axis] = before;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::space::Rng;

    #[test]
    fn it_agrees_with_a_scan() {
        let mut rng = Rng::seed_from_u64(1);
        let mut tree = KdTree::default();
        for dimensions in [1, 2, 5, 10] {
            tree.clear(dimensions);
            let mut points: Vec<Vec<f64>> = Vec::new();
            for _ in 0..400 {
                let query: Vec<f64> = (0..dimensions).map(|_| rng.random()).collect();
                let distance =
                    |point: &Vec<f64>| point.iter().zip(&query).map(|(a, b)| (a - b) * (a - b)).sum();
                let nearest = points.iter().map(distance).fold(f64::INFINITY, f64::min);
                assert_eq!(tree.nearest(&query, 0.0), nearest);
                assert_eq!(tree.nearest(&query, nearest * 0.9), nearest);
                assert!((nearest..=nearest * 2.0).contains(&tree.nearest(&query, nearest * 2.0)));
                tree.insert(&query);
                points.push(query);
            }
        }
    }
}
