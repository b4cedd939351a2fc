//! The default generator on a box of floats, which `cargo mr simulate` compares with other strategies.

use super::floats::Floats;
use super::{AnyGenerator, Source};
use crate::tape::constants::{Constants, Hints};
use std::ops::Bound;

/// Draws points as a test draws its float parameters.
pub struct Sampler {
    source: Source,
    axes: Vec<Floats>,
    draws: u64,
}

impl Sampler {
    /// # Panics
    /// If a pair of bounds is not in order.
    pub fn new(seed: u64, bounds: &[(f64, f64)]) -> Sampler {
        let constants = Constants::default();
        let axis = |&(low, high)| {
            let mut axis =
                Floats::new(Bound::Included(low), Bound::Included(high), false).expect("bounds are in order");
            axis.prepare(Hints::for_any_parameter(&constants));
            axis
        };
        Sampler { axes: bounds.iter().map(axis).collect(), source: Source::new(seed, constants), draws: 0 }
    }

    pub fn next_point(&mut self) -> Vec<f64> {
        self.source.start_unrecorded(self.draws, false);
        self.draws += 1;
        self.axes.iter().map(|axis| axis.draw(&mut self.source)).collect()
    }
}
