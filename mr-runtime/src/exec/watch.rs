//! `timeout_ms`. A call that never returns cannot be stopped, so it runs on another thread, which is left behind.

use super::group::Log;
use super::judge::Case;
use crate::tape::Choice;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
struct State {
    /// When the running group began, and its limit in milliseconds.
    running: Option<(Instant, u64)>,
    log: Log,
    case: Case,
}

/// What the test's own thread can see of the thread that runs the groups.
#[derive(Default)]
pub(crate) struct Watch(Mutex<State>);

pub(crate) struct Limited {
    watch: Arc<Watch>,
    limit_ms: u64,
}

pub(crate) struct Clock(Arc<Watch>);

impl Watch {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn limited_to(self: Arc<Self>, limit_ms: u64) -> Limited {
        Limited { watch: self, limit_ms }
    }

    /// The group that has hung, if one has. One that is only late is judged by its own thread, which runs it again.
    #[inline]
    pub(crate) fn hung(&self) -> Option<(u64, Log, Case)> {
        let state = self.state();
        let (started, limit_ms) = state.running?;
        let grace = Duration::from_millis(limit_ms.saturating_mul(2).max(limit_ms.saturating_add(1000)));
        (started.elapsed() > grace).then(|| (limit_ms, state.log.clone(), state.case.clone()))
    }
}

impl Limited {
    pub(crate) fn start(&self) -> Clock {
        *self.watch.state() = State { running: Some((Instant::now(), self.limit_ms)), ..State::default() };
        Clock(self.watch.clone())
    }

    pub(crate) fn note(&self, log: &Log, example: usize, choices: &[Choice]) {
        let mut state = self.watch.state();
        (state.log, state.case) = (log.clone(), Case { example, choices: choices.to_vec(), unstable: false });
    }
}

impl Clock {
    /// The limit, if the group took longer.
    pub(crate) fn overrun(self) -> Option<u64> {
        let (started, limit_ms) = self.0.state().running.take()?;
        (started.elapsed() > Duration::from_millis(limit_ms)).then_some(limit_ms)
    }
}
