//! What a simulation searches for, and where.

use std::sync::Arc;

use super::artificial::ArtificialRegion;
use super::partition::Partition;
use super::{Error, MAX_DIMENSIONS, MIN_RATE, SavedRegion};
use crate::space::{Axis, AxisKind, Outcome, Rng, Shape};

/// The inputs that a strategy chooses from. Most strategies need only the number of dimensions.
#[derive(Clone, Debug)]
pub struct Domain {
    axes: Vec<Axis>,
}

impl Domain {
    /// How many axes there are.
    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    /// The lowest and highest value of each axis, in the parameter's own units. In an artificial region they
    /// are -1000 and 1000, as for a parameter with no `domain`.
    pub fn bounds(&self) -> Vec<(f64, f64)> {
        self.axes.iter().map(|axis| (axis.low, axis.high)).collect()
    }

    /// The position, from 0 to 1, of a `value` in the parameter's own units. On an axis of integers, that of
    /// the nearest one.
    ///
    /// # Panics
    ///
    /// If there is no such axis.
    pub fn position(&self, axis: usize, value: f64) -> f64 {
        self.axes[axis].position(self.axes[axis].nearest(value))
    }
}

/// A violation region: an artificial one, or one that `cargo mr regions --save` wrote.
#[derive(Clone, Debug)]
pub struct Region {
    domain: Domain,
    shape: Shape,
    rate: f64,
    /// `None` for an artificial region, which each trial places afresh.
    saved: Option<Arc<Partition>>,
}

/// A region, at the place that it has in one trial.
pub(super) enum PlacedRegion<'a> {
    Artificial(ArtificialRegion),
    Saved(&'a Partition),
}

impl Region {
    /// A region that covers the share `rate` of the domain, and that each trial places afresh.
    ///
    /// A block is a cube, a strip slopes at any angle through the middle of the domain, and a point region
    /// is 25 equal spots (more, if the rate is too high for so few).
    ///
    /// # Errors
    ///
    /// If `rate` is not from 0.000001 to 1, or `dimensions` not from 1 (for a strip, 2) to 10.
    pub fn artificial(shape: Shape, rate: f64, dimensions: usize) -> Result<Self, Error> {
        check_size(rate, dimensions)?;
        if shape == Shape::Strip && dimensions == 1 {
            return Err(Error::StripOnALine);
        }
        let axes = vec![Axis::new("", AxisKind::Float, -1000.0, 1000.0); dimensions];
        Ok(Self { domain: Domain { axes }, shape, rate, saved: None })
    }

    /// The region that was measured on a real function.
    ///
    /// # Errors
    ///
    /// If its rate is below 0.000001, or it has more than 10 axes.
    pub fn saved(saved: &SavedRegion) -> Result<Self, Error> {
        let rate = saved.partition.rate();
        check_size(rate, saved.axes.len())?;
        let domain = Domain { axes: saved.axes.clone() };
        Ok(Self { domain, shape: saved.shape, rate, saved: Some(Arc::clone(&saved.partition)) })
    }

    /// The inputs among which it lies.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// Its shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The share of the checkable inputs that violate the relation.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The share of all inputs, skipped ones too, that violate the relation.
    pub(super) fn volume(&self) -> f64 {
        self.saved.as_ref().map_or(self.rate, |partition| partition.violated())
    }

    pub(super) fn place(&self, rng: &mut Rng) -> PlacedRegion<'_> {
        match &self.saved {
            Some(partition) => PlacedRegion::Saved(partition),
            None => PlacedRegion::Artificial(ArtificialRegion::new(
                self.shape,
                self.rate,
                self.domain.dimensions(),
                rng,
            )),
        }
    }
}

impl PlacedRegion<'_> {
    pub(super) fn outcome(&self, point: &[f64]) -> Outcome {
        match self {
            _ if !point.iter().all(|position| (0.0..=1.0).contains(position)) => Outcome::Skipped,
            PlacedRegion::Saved(partition) => partition.outcome(point),
            PlacedRegion::Artificial(placed) if placed.contains(point) => Outcome::Violated,
            PlacedRegion::Artificial(_) => Outcome::Held,
        }
    }
}

fn check_size(rate: f64, dimensions: usize) -> Result<(), Error> {
    if !(MIN_RATE..=1.0).contains(&rate) {
        Err(Error::Rate(rate))
    } else if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
        Err(Error::Dimensions(dimensions))
    } else {
        Ok(())
    }
}
