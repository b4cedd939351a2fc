//! Which group is running. A group that hangs or aborts cannot say so itself, so it leaves enough behind for another
//! thread to draw its inputs again.

use super::{Calls, Case, Conditions, Log, Mode, Start, Test, with_executor};
use crate::base::random::RandomState;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// In the place of a draw's number, says that the running group is a recorded one.
const RECORDED: u64 = u64::MAX;

/// Written by the thread that runs the groups. It is read in full only once that thread has stopped moving.
pub(crate) struct Progress {
    /// The random state before an unrecorded group, or a count of the recorded ones.
    state: AtomicU64,
    draw: AtomicU64,
    recorded: Mutex<Option<(RandomState, Start)>>,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress { state: AtomicU64::new(0), draw: AtomicU64::new(RECORDED), recorded: Mutex::new(None) }
    }
}

impl Progress {
    /// This is on the passing path, so it takes no lock.
    #[inline(always)]
    pub(super) fn start_unrecorded(&self, state: RandomState, draw: u64) {
        self.state.store(state.0, Relaxed);
        self.draw.store(draw, Relaxed);
    }

    pub(super) fn start_recorded(&self, state: RandomState, start: &Start) {
        self.state.fetch_add(1, Relaxed);
        self.draw.store(RECORDED, Relaxed);
        self.refine(state, start.clone());
    }

    /// Gives a surer way to draw the running group: some generators remember more than the random state.
    pub(super) fn refine(&self, state: RandomState, start: Start) {
        *self.recorded.lock().unwrap_or_else(PoisonError::into_inner) = Some((state, start));
    }

    /// Stays the same for as long as one group runs.
    pub(crate) fn position(&self) -> (u64, u64) {
        (self.state.load(Relaxed), self.draw.load(Relaxed))
    }

    /// Sets the test up once more, and draws the running group without calling the function.
    pub(crate) fn draw_again(&self, test: &'static Test) -> Option<(Case, Log)> {
        let (state, start) = match self.position() {
            (_, RECORDED) => self.recorded.lock().unwrap_or_else(PoisonError::into_inner).clone()?,
            (state, draw) => (RandomState(state), Start::Fresh { draw, example: 0 }),
        };
        let drawn = with_executor(test, Conditions::default(), |executor| {
            executor.source.set_random_state(state);
            executor.run(&start, Mode { calls: Calls::None, ..Mode::logged() })
        });
        drawn.ok().map(|execution| (execution.case(), execution.log))
    }
}
