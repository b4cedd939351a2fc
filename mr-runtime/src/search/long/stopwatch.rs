//! The time that a piece of work takes, whatever else the machine is doing.

use std::time::{Duration, Instant};

/// Leaves out the time in which this thread only waited for a processor. Time asleep counts, since a call that waits
/// for a server is no cheap one.
pub(super) struct Stopwatch {
    started: Instant,
    waited_before: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Stopwatch {
        Stopwatch { started: Instant::now(), waited_before: waited().unwrap_or_default() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let elapsed = self.started.elapsed();
        elapsed.saturating_sub(waited().unwrap_or_default().saturating_sub(self.waited_before))
    }
}

/// How long this thread has been ready to run while others ran. Only Linux tells.
fn waited() -> Option<Duration> {
    let counts = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    counts.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}
