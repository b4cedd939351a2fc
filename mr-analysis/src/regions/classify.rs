//! Tells block, strip and point apart. All lengths are shares of their axis.

use std::collections::HashSet;

use super::Samples;
use super::cloud::Cloud;
use super::pieces::Piece;
use crate::space::{AxisKind, Outcome, Shape};

/// A strip is at least this many times as long as it is thick.
const SLENDERNESS: f64 = 4.5;
const SHORTEST_STRIP: f64 = 0.3;
/// A region that needs more pieces than this for nine tenths of its violations is a point region.
const MOST_BLOCKS: usize = 5;
/// Three or more pieces that are all shorter than this are points too.
const SPECK: f64 = 0.02;
/// An axis with fewer values gives no length to a band that runs along it.
const WIDE_AXIS: f64 = 8.0;

pub(super) struct Classifier<'a> {
    pub(super) samples: &'a Samples,
    pub(super) relevant: &'a [usize],
    pub(super) ordered: &'a [usize],
}

impl Classifier<'_> {
    pub(super) fn shape(&self, pieces: &[Piece]) -> Shape {
        if self.ordered.is_empty() {
            return Shape::Block;
        }
        let total: usize = pieces.iter().map(|piece| piece.members.len()).sum();
        let volume_each = self.samples.count(Outcome::Violated) as f64 / (self.samples.len() * total) as f64;
        let strips = pieces.iter().filter(|piece| self.is_strip(piece, volume_each));
        if 2 * strips.map(|piece| piece.members.len()).sum::<usize>() > total {
            return Shape::Strip;
        }

        let mut covered = 0;
        let is_needed = |piece: &&Piece| {
            let before = covered;
            covered += piece.members.len();
            10 * before < 9 * total
        };
        let main: Vec<&Piece> = pieces.iter().take_while(is_needed).collect();
        let is_single = |piece: &&Piece| self.distinct(&piece.members, self.ordered) == 1;
        let is_speck = |piece: &&Piece| self.cloud(&piece.members).length() < SPECK;
        if main.len() > MOST_BLOCKS
            || main.iter().all(is_single)
            || (main.len() > 2 && main.iter().all(is_speck))
        {
            Shape::Point
        } else {
            Shape::Block
        }
    }

    /// Whether many separate pieces line up, as the integers with `y == 3 * x` do.
    pub(super) fn is_dotted_line(&self, pieces: &[Piece], violations: &[usize]) -> bool {
        self.ordered.len() > 1 && pieces.len() > self.ordered.len() + MOST_BLOCKS && {
            let cloud = self.cloud(violations);
            cloud.length() >= SHORTEST_STRIP && cloud.thinnest().0 < cloud.length() / 20.0
        }
    }

    /// Thickness comes from the volume, not from the spread, so that a curved strip is thin too.
    fn is_strip(&self, piece: &Piece, volume_each: f64) -> bool {
        let axes = self.samples.axes();
        let options: Vec<usize> =
            self.relevant.iter().copied().filter(|axis| !self.ordered.contains(axis)).collect();
        let combinations: f64 = options.iter().map(|&axis| axes[axis].value_count()).product();
        let taken = self.distinct(&piece.members, &options) as f64 / combinations;
        let volume = piece.members.len() as f64 * volume_each / taken / (1.0 - piece.skipped).max(0.01);

        if let [only] = *self.ordered {
            // One range of one axis is a band, if there is another axis for it to run along.
            let is_wide =
                |axis: usize| axes[axis].kind != AxisKind::Option && axes[axis].value_count() >= WIDE_AXIS;
            let is_resolved = piece.members.len() >= 10;
            return is_resolved
                && volume * SLENDERNESS <= 1.0
                && (0..axes.len()).any(|it| it != only && is_wide(it));
        }
        let cloud = self.cloud(&piece.members);
        let face: f64 = cloud.sides.iter().rev().skip(1).map(|(side, _)| side).product();
        cloud.length() >= SHORTEST_STRIP && cloud.length() * face >= SLENDERNESS * volume
    }

    fn cloud(&self, members: &[usize]) -> Cloud {
        let points: Vec<_> =
            members.iter().map(|&sample| self.samples.position(sample, self.ordered)).collect();
        let widths: Vec<_> =
            self.ordered.iter().map(|&axis| self.samples.axes()[axis].value_count().recip()).collect();
        Cloud::of(&points, &widths)
    }

    fn distinct(&self, members: &[usize], axes: &[usize]) -> usize {
        let key =
            |&sample: &usize| axes.iter().map(|&axis| self.samples.point(sample)[axis].to_bits()).collect();
        members.iter().map(key).collect::<HashSet<Vec<u64>>>().len()
    }
}
