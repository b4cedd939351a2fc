//! Tells block, strip and point apart. All lengths are shares of their axis.

use std::collections::HashSet;

use super::Samples;
use super::clusters::Cluster;
use super::principal_axes::PrincipalAxes;
use crate::space::{AxisKind, Outcome, Shape};

/// A strip is at least this many times as long as it is thick.
const MIN_STRIP_RATIO: f64 = 4.5;
const MIN_STRIP_LENGTH: f64 = 0.3;
/// A region that needs more clusters than this for nine tenths of its violations is a point region.
const MAX_BLOCKS: usize = 5;
/// Three or more clusters that are all shorter than this are points too.
const MAX_POINT_LENGTH: f64 = 0.02;
/// A band counts as a strip only along an axis that has at least this many values.
const MIN_WIDE_AXIS: f64 = 8.0;
/// How many of its neighbours tell the room that a violation takes.
const NEIGHBOURS: usize = 5;

/// How samples lie on their axes.
#[derive(Clone, Copy)]
pub(super) enum Spread {
    /// As sources do, so that a cluster's share of the samples is its volume.
    Uniform,
    /// As follow-ups may.
    Uneven,
}

/// Decides the shape of a region from its clusters.
pub(super) struct Classifier<'a> {
    pub(super) samples: &'a Samples,
    pub(super) spread: Spread,
    /// The axes on which a violation depends.
    pub(super) relevant: &'a [usize],
    /// Those of them whose values have an order.
    pub(super) ordered: &'a [usize],
}

impl Classifier<'_> {
    pub(super) fn shape(&self, clusters: &[Cluster]) -> Shape {
        if self.ordered.is_empty() {
            return Shape::Block;
        }
        let total: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
        let volume_each = self.samples.count(Outcome::Violated) as f64 / (self.samples.len() * total) as f64;
        let strips = clusters.iter().filter(|cluster| self.is_strip(cluster, volume_each));
        if 2 * strips.map(|cluster| cluster.members.len()).sum::<usize>() > total {
            return Shape::Strip;
        }

        let mut covered = 0;
        let is_needed = |cluster: &&Cluster| {
            let before = covered;
            covered += cluster.members.len();
            10 * before < 9 * total
        };
        let main: Vec<&Cluster> = clusters.iter().take_while(is_needed).collect();
        let is_single = |cluster: &&Cluster| self.distinct(&cluster.members, self.ordered) == 1;
        let is_tiny = |cluster: &&Cluster| self.cloud(&cluster.members).length() < MAX_POINT_LENGTH;
        if main.len() > MAX_BLOCKS
            || main.iter().all(is_single)
            || (main.len() > 2 && main.iter().all(is_tiny))
        {
            Shape::Point
        } else {
            Shape::Block
        }
    }

    /// Whether many separate clusters line up, as the integers with `y == 3 * x` do.
    pub(super) fn is_dotted_line(&self, clusters: &[Cluster], violations: &[usize]) -> bool {
        self.ordered.len() > 1 && clusters.len() > self.ordered.len() + MAX_BLOCKS && {
            let cloud = self.cloud(violations);
            cloud.length() >= MIN_STRIP_LENGTH && cloud.thinnest().0 < cloud.length() / 20.0
        }
    }

    /// Thickness comes from the volume, not from the spread, so that a curved strip is thin too.
    fn is_strip(&self, cluster: &Cluster, volume_each: f64) -> bool {
        let axes = self.samples.axes();
        let volume = match self.spread {
            Spread::Uniform => self.counted_volume(cluster, volume_each),
            Spread::Uneven => self.measured_volume(&cluster.members),
        };
        if let [only] = *self.ordered {
            // One range of one axis is a band, if there is another axis for it to run along.
            let is_wide = |axis: usize| {
                axes[axis].kind != AxisKind::Option && axes[axis].value_count() >= MIN_WIDE_AXIS
            };
            let is_resolved = cluster.members.len() >= 10;
            return is_resolved
                && volume * MIN_STRIP_RATIO <= 1.0
                && (0..axes.len()).any(|it| it != only && is_wide(it));
        }
        let cloud = self.cloud(&cluster.members);
        let face: f64 = cloud.sides.iter().rev().skip(1).map(|(side, _)| side).product();
        cloud.length() >= MIN_STRIP_LENGTH && cloud.length() * face >= MIN_STRIP_RATIO * volume
    }

    fn counted_volume(&self, cluster: &Cluster, volume_each: f64) -> f64 {
        let options: Vec<usize> =
            self.relevant.iter().copied().filter(|axis| !self.ordered.contains(axis)).collect();
        let combinations: f64 = options.iter().map(|&axis| self.samples.axes()[axis].value_count()).product();
        let taken = self.distinct(&cluster.members, &options) as f64 / combinations;
        cluster.members.len() as f64 * volume_each / taken / (1.0 - cluster.skipped).max(0.01)
    }

    /// Two estimates that both err upward, so the smaller is the better: the box around the cluster, which suits a
    /// straight one, and the room that each member takes among its neighbours, which suits a curved one.
    fn measured_volume(&self, members: &[usize]) -> f64 {
        let in_a_box: f64 = self.cloud(members).sides.iter().map(|(side, _)| side).product();
        let mut points: Vec<_> = members.iter().map(|&it| self.samples.position(it, self.ordered)).collect();
        points.sort_by(|a, b| a.partial_cmp(b).expect("positions are finite"));
        points.dedup();
        if self.ordered.len() == 1 || points.len() <= 2 * NEIGHBOURS {
            return in_a_box;
        }
        let room = |point: &Vec<f64>| {
            let distance =
                |other: &Vec<f64>| point.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            let mut distances: Vec<f64> = points.iter().map(distance).collect();
            let side = 2.0 * *distances.select_nth_unstable_by(NEIGHBOURS, f64::total_cmp).1;
            self.widths().iter().map(|width| side.max(*width)).product::<f64>() / NEIGHBOURS as f64
        };
        in_a_box.min(points.iter().map(room).sum())
    }

    /// The width of the band that one value of each ordered axis stands for.
    fn widths(&self) -> Vec<f64> {
        self.ordered.iter().map(|&axis| self.samples.axes()[axis].value_count().recip()).collect()
    }

    fn cloud(&self, members: &[usize]) -> PrincipalAxes {
        let points: Vec<_> =
            members.iter().map(|&sample| self.samples.position(sample, self.ordered)).collect();
        PrincipalAxes::of(&points, &self.widths())
    }

    fn distinct(&self, members: &[usize], axes: &[usize]) -> usize {
        let key =
            |&sample: &usize| axes.iter().map(|&axis| self.samples.point(sample)[axis].to_bits()).collect();
        members.iter().map(key).collect::<HashSet<Vec<u64>>>().len()
    }
}
