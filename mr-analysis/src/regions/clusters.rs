//! Sorts violations into connected clusters.
//!
//! Nearness alone cannot tell a thin strip from a row of spots, or a block from dense speckle. So two near
//! violations are joined only if the function also fails on the way between them.

use std::collections::HashMap;

use super::Samples;

const NEIGHBOURS: usize = 5;

/// Violations that are connected.
pub(super) struct Cluster {
    /// Indices of samples.
    pub(super) members: Vec<usize>,
    /// The share of the inputs between them that are skipped.
    pub(super) skipped: f64,
}

/// The clusters that `violations` form, largest first. `relevant` are the axes that matter, and `ordered` those
/// of them whose values have an order. If two violations are connected, `join` gives the share of the way that is skipped.
pub(super) fn find(
    samples: &Samples,
    violations: &[usize],
    relevant: &[usize],
    ordered: &[usize],
    join: &mut dyn FnMut(usize, usize) -> Option<f64>,
) -> Vec<Cluster> {
    // Samples that agree on every relevant axis are one node.
    let mut nodes: Vec<Vec<usize>> = Vec::new();
    let mut known = HashMap::new();
    for &sample in violations {
        let key: Vec<u64> = relevant.iter().map(|&axis| samples.point(sample)[axis].to_bits()).collect();
        let node = *known.entry(key).or_insert(nodes.len());
        nodes.resize(nodes.len().max(node + 1), Vec::new());
        nodes[node].push(sample);
    }
    let positions: Vec<Vec<f64>> = nodes.iter().map(|node| samples.position(node[0], ordered)).collect();

    let mut labels: Vec<usize> = (0..nodes.len()).collect();
    let mut ways = Vec::new();
    for (a, b) in candidate_links(&positions) {
        let (kept, merged) = (labels[a], labels[b]);
        if kept != merged
            && let Some(skipped) = join(nodes[a][0], nodes[b][0])
        {
            labels.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
            ways.push((a, skipped));
        }
    }

    let cluster = |label: usize| {
        let own = nodes.iter().zip(&labels).filter(|(_, it)| **it == label);
        let skips: Vec<f64> =
            ways.iter().filter(|(node, _)| labels[*node] == label).map(|way| way.1).collect();
        Cluster {
            members: own.flat_map(|(node, _)| node).copied().collect(),
            skipped: skips.iter().sum::<f64>() / skips.len().max(1) as f64,
        }
    };
    let mut clusters: Vec<Cluster> =
        (0..nodes.len()).filter(|&node| labels[node] == node).map(cluster).collect();
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.members.len()));
    clusters
}

pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// The links worth trying, shortest first: those to each point's neighbours, and those of the minimum spanning
/// tree, which bridge the gaps that chance leaves along a thin strip.
fn candidate_links(positions: &[Vec<f64>]) -> Vec<(usize, usize)> {
    let length = |(a, b): (usize, usize)| squared_distance(&positions[a], &positions[b]);
    let shorter = |x: &(usize, usize), y: &(usize, usize)| length(*x).total_cmp(&length(*y)).then(x.cmp(y));
    let mut links = Vec::new();
    for a in 0..positions.len() {
        let mut others: Vec<_> =
            (0..positions.len()).filter(|&b| b != a).map(|b| (a.min(b), a.max(b))).collect();
        if others.len() > NEIGHBOURS {
            others.select_nth_unstable_by(NEIGHBOURS, shorter);
        }
        links.extend(others.into_iter().take(NEIGHBOURS));
    }
    // Prim's algorithm: each point outside the tree keeps its shortest link into it.
    let mut waiting: Vec<(usize, usize)> = (1..positions.len()).map(|point| (0, point)).collect();
    while let Some(next) = (0..waiting.len()).min_by(|&x, &y| shorter(&waiting[x], &waiting[y])) {
        let (from, added) = waiting.swap_remove(next);
        links.push((from.min(added), from.max(added)));
        for link in &mut waiting {
            *link = std::cmp::min_by(*link, (added, link.1), shorter);
        }
    }
    links.sort_by(shorter);
    links.dedup();
    links
}
