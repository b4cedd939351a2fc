//! `timeout_ms`. A call that never returns cannot be stopped, so groups run on a second thread that the first watches.

use super::{Case, Log};
use crate::tape::Choice;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The group that is running, as far as it has come.
#[derive(Clone)]
pub(crate) struct Running {
    started: Instant,
    pub(crate) limit_ms: u64,
    pub(crate) log: Log,
    pub(crate) case: Case,
}

/// What the test's own thread can see of the thread that runs the groups.
#[derive(Default)]
pub(crate) struct Watch(Mutex<Option<Running>>);

/// Times one group.
pub(super) struct Timer(Arc<Watch>);

impl Watch {
    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn start(self: &Arc<Self>, limit_ms: u64) -> Timer {
        *self.running() =
            Some(Running { started: Instant::now(), limit_ms, log: Log::default(), case: Case::default() });
        Timer(Arc::clone(self))
    }

    /// The group that has hung, if one has. One that is only late is judged by its own thread, which runs it again.
    pub(crate) fn hung(&self) -> Option<Running> {
        let has_hung = |Running { started, limit_ms, .. }: &&Running| {
            started.elapsed() > Duration::from_millis(limit_ms.saturating_add(1000.max(*limit_ms)))
        };
        self.running().as_ref().filter(has_hung).cloned()
    }
}

impl Timer {
    pub(super) fn note(&self, log: &Log, example: usize, choices: &[Choice]) {
        if let Some(running) = &mut *self.0.running() {
            running.log = log.clone();
            running.case = Case { example, choices: choices.to_vec() };
        }
    }

    /// The limit, if the group took longer.
    pub(super) fn overrun(self) -> Option<u64> {
        let Running { started, limit_ms, .. } = self.0.running().take()?;
        (started.elapsed() > Duration::from_millis(limit_ms)).then_some(limit_ms)
    }
}
