//! How the engine starts and finishes a group on a [`Source`].

use super::source::Source;
use super::style::Style;
use super::{Choice, Tape};
use crate::base::random::RandomState;
use crate::value::Path;
use std::mem::take;

/// How well replayed choices suited the generators. Fresh ones always suit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    Exact,
    /// Some were left over.
    Surplus,
    /// Some were missing or out of range, and simpler ones stood in.
    Altered,
}

/// What a source hands over when a group is finished.
pub(crate) struct Recording {
    pub(crate) tape: Tape,
    pub(crate) fit: Fit,
}

impl Source {
    /// Starts the run's `draw`th fresh group, and keeps no tape. It needs [`Source::finish`] only if it unwinds.
    #[inline(always)]
    pub(crate) fn start_unrecorded(&mut self, draw: u64, uniform: bool) {
        let bits = self.bits();
        self.style = if uniform { Style::Uniform } else { Style::of_group(draw, bits) };
        self.odds = self.style.odds();
        self.memory.shared_bits = bits;
        self.memory.ints_seen = 0;
        self.memory.options_swept = 0;
        self.memory.floats_seen = 0;
        self.memory.left_window = false;
        self.memory.stale_originals = true;
    }

    /// Starts the group that `start_unrecorded` would from this random state, and keeps its tape.
    pub(crate) fn start_recorded(&mut self, draw: u64, uniform: bool) {
        self.start_unrecorded(draw, uniform);
        (self.recording, self.uses_tape) = (true, true);
    }

    /// Starts a group that makes these choices as far as they fit, and keeps its tape.
    pub(crate) fn start_replay(&mut self, choices: &[Choice]) {
        self.style = Style::Uniform;
        (self.recording, self.uses_tape) = (true, true);
        self.replayed = Some(choices.to_vec().into());
    }

    /// Has this group's tape keep the path of each choice.
    pub(crate) fn keep_paths(&mut self) {
        self.path = Some(Path::default());
    }

    /// Ends a group, wherever it had got to.
    pub(crate) fn finish(&mut self) -> Recording {
        let fit = match (take(&mut self.altered), self.replayed.take()) {
            (true, _) => Fit::Altered,
            (false, Some(rest)) if !rest.is_empty() => Fit::Surplus,
            (false, _) => Fit::Exact,
        };
        self.recursion.clear();
        self.open_lists.end_group();
        self.script.clear();
        (self.sequel, self.reach) = (None, None);
        self.builds_anew = false;
        (self.recording, self.uses_tape, self.path) = (false, false, None);
        Recording { tape: take(&mut self.tape), fit }
    }

    /// The choices that the running group has recorded.
    pub(crate) fn choices(&self) -> &[Choice] {
        &self.tape.choices
    }

    /// Whether the random state is not enough to draw a group again, so that each must be recorded.
    #[inline(always)]
    pub(crate) fn must_record(&self) -> bool {
        self.must_record
    }

    #[inline(always)]
    pub(crate) fn random_state(&self) -> RandomState {
        self.random
    }

    pub(crate) fn set_random_state(&mut self, state: RandomState) {
        self.random = state;
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.random = RandomState::seeded(seed);
    }
}
