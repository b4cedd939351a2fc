//! MRDL, the XML format in which the MT4WS tool keeps relations. docs/mrdl.md describes it.
//!
//! ```text
//! attributes --export--> Relation --write--> XML --read--> Relation --import--> attributes
//! ```
//!
//! No text of a file is ever copied into an attribute. It is parsed into an [`expression::Expression`], which can
//! hold only arithmetic, and the attribute is printed from that.

pub mod export;
mod expression;
mod functions;
pub mod import;
mod model;
mod parse;
mod read;
mod surroundings;
mod write;

pub use model::{Obstacle, Relation, Set};
pub use read::read;
pub use surroundings::Surroundings;
pub use write::write;

/// The namespace of the two attributes that we add to `mr`. It ends in their version.
const NAMESPACE: &str = "urn:cargo-mr:1";
