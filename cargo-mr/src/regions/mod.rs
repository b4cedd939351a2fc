//! Mapping where a relation is violated.

pub mod figures;
