//! Finds the shape and the edges of a violation region. This serves `cargo mr regions`, and is no stable
//! interface.

mod samples;

pub use crate::space::{Axis, AxisKind, Outcome, Shape};
pub use samples::Samples;
