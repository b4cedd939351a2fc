//! Finds the shape and the edges of a violation region. This serves `cargo mr regions`, and is no stable
//! interface.
//!
//! Uniform [`Samples`] show roughly where the region is. A [`Survey`] then asks an [`Oracle`] about further
//! points, to learn which axes matter, which violations are connected, and where exactly the edges are.
//! A [`FollowUpRegion`] gives the shape that the follow-ups of those violations form.

mod area;
mod classify;
mod clusters;
mod follow_up;
mod outline;
mod principal_axes;
mod probe;
mod raster;
mod samples;
mod survey;

pub use crate::space::{Axis, AxisKind, Outcome, Shape};
pub use area::{Area, rounded_outward, span};
pub use follow_up::{FollowUpOracle, FollowUpRegion};
pub use probe::{Oracle, Probe};
pub use raster::{Cell, Raster};
pub use samples::Samples;
pub use survey::{Part, Survey};
