//! Fresh draws, which make up nearly all of a run.

use super::{Proposal, Proposer};
use crate::exec::Executor;
use std::time::{Duration, Instant};

/// Proposes one batch of draws in each turn. The search reads the clock between turns, so batches are long only while
/// groups prove quick.
pub(in crate::search) struct Random {
    started: Instant,
    drawn: u64,
    /// How many more batches must be short, because another proposer wants its turns.
    short_batches: u64,
    has_proposed: bool,
}

impl Random {
    pub(in crate::search) fn new(short_batches: u64) -> Random {
        Random { started: Instant::now(), drawn: 0, short_batches, has_proposed: false }
    }

    /// For a proposer that wants its turns to the end. They must not depend on the clock.
    pub(in crate::search) fn keep_batches_short(&mut self) {
        self.short_batches = u64::MAX;
    }
}

impl Proposer for Random {
    fn next(&mut self, _: &mut Executor) -> Option<Proposal> {
        self.has_proposed = !self.has_proposed;
        if !self.has_proposed {
            return None;
        }
        let is_quick = self.started.elapsed() < Duration::from_micros(20 * self.drawn);
        let first = self.drawn;
        self.drawn += if is_quick && self.short_batches == 0 { 512 } else { 32 };
        self.short_batches = self.short_batches.saturating_sub(1);
        Some(Proposal::Draws(first..self.drawn))
    }
}
