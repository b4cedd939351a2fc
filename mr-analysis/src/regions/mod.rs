//! Finds the shape and the edges of a violation region. This serves `cargo mr regions`, and is no stable
//! interface.
//!
//! Uniform [`Samples`] show roughly where the region is. A [`Survey`] then asks an [`Oracle`] about further
//! points, to learn which axes matter, which violations are connected, and where exactly the edges are.

mod area;
mod classify;
mod clusters;
mod outline;
mod principal_axes;
mod probe;
mod raster;
mod samples;
mod survey;

pub use crate::space::{Axis, AxisKind, Outcome, Shape};
pub use area::{Area, rounded_outward, span};
pub use probe::{Oracle, Probe};
pub use raster::{Cell, Raster};
pub use samples::Samples;
pub use survey::{Part, Survey};
