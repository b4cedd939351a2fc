//! Laws.

mod outline;

pub use outline::{mentions_type, outline};
