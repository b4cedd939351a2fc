//! Compares strategies for choosing source inputs, on a violation region and with no function to run.
//!
//! An [`Experiment`] lets a [`Strategy`] draw points until one falls in a [`Region`], many times over. To try a
//! strategy of your own, implement the trait:
//!
//! ```
//! use mr_analysis::simulate::{Domain, Experiment, Random, Region, Shape, Strategy};
//!
//! /// Steps through the domain by an irrational stride on each axis.
//! #[derive(Default)]
//! struct Stride {
//!     step: f64,
//! }
//!
//! impl Strategy for Stride {
//!     fn name(&self) -> &str {
//!         "stride"
//!     }
//!
//!     fn start(&mut self, _: &Domain, seed: u64) {
//!         self.step = (seed % 1_000_000) as f64;
//!     }
//!
//!     fn next_point(&mut self, point: &mut [f64]) {
//!         self.step += 1.0;
//!         for (axis, position) in point.iter_mut().enumerate() {
//!             *position = (self.step * 0.754_877_666_f64.powi(axis as i32 + 1)).fract();
//!         }
//!     }
//! }
//!
//! let region = Region::artificial(Shape::Block, 0.01, 2)?;
//! let experiment = Experiment::new(&region, 1000)?;
//! let (stride, random) = (experiment.run(&mut Stride::default()), experiment.run(&mut Random::default()));
//! assert!(stride.f_measure.high < random.f_measure.low);
//! # Ok::<(), mr_analysis::simulate::Error>(())
//! ```

pub(crate) mod artificial;
mod error;
mod experiment;
mod nearest;
mod partition;
mod region;
mod saved;
mod strategies;

pub use crate::estimate::Estimate;
pub use crate::space::Shape;
pub use error::Error;
pub use experiment::{Experiment, Measures};
pub use region::{Domain, Region};
pub use saved::SavedRegion;
pub use strategies::{DefaultGenerator, Fscs, Halton, Random, Strategy};

/// The most axes that a region may have. Past this, no spatial index is much faster than a scan.
const MAX_DIMENSIONS: usize = 10;
const MIN_RATE: f64 = 1e-6;
const MAX_TRIALS: u64 = 1_000_000;
/// The most groups that an experiment may be expected to take: trials over rate.
const MAX_GROUPS: f64 = 1e9;
