//! Small helpers that know nothing of relations.

pub(crate) mod comparator;
pub(crate) mod dispatch;
pub(crate) mod float;
pub(crate) mod hash;
pub(crate) mod random;
pub(crate) mod skip;
pub(crate) mod tuples;
