//! Mapping where a relation is violated.
//!
//! [`Map::of`] learns the axes from a few draws (`layout`), samples them uniformly (`sampling`), has
//! mr-analysis survey the region, and then looks at the follow-ups (`follow_up`) and at special values
//! (`special`). The other modules show a map.

pub mod figures;
mod follow_up;
mod json;
mod layout;
mod map;
mod panel;
mod runner;
mod sampling;
mod special;
mod svg;
mod table;
mod terminal;
mod words;

pub use layout::Layout;
pub use map::{Map, Plan};
pub use table::Table;
