//! The ways of choosing which groups to run.

mod aim;
mod breed;
mod example;
mod last_failure;
mod random;

pub(super) use {aim::Aim, breed::Breed, example::Example, last_failure::LastFailure, random::Random};

use crate::exec::{Execution, Executor, Mode, Start};
use std::ops::Range;

/// What to run next.
pub(super) enum Proposal {
    /// The random groups with these numbers. They are not recorded, and the proposer is not shown them.
    Draws(Range<u64>),
    Group(Start, Mode),
}

/// One way of choosing groups. The search gives its proposers turns, and judges and counts all that they propose.
pub(super) trait Proposer {
    /// `None` ends this turn. The executor is there for its random state, and for runs that call nothing.
    fn next(&mut self, executor: &mut Executor) -> Option<Proposal>;

    /// Learns what became of a proposed group that did not fail.
    fn observe(&mut self, _: Execution) {}
}
