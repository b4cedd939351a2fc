//! When the time of a search is up.

use std::time::{Duration, Instant};

/// The time limit of a plan stops only a run that has checked this many groups.
const AMPLE_GROUPS: u64 = 2_000;
/// After [`SLOW`], this many will do.
pub(crate) const FEWEST_GROUPS: u64 = 256;
const SLOW: Duration = Duration::from_secs(3);
/// A run with a time limit ends now, whatever it has reached. One without may go this far past its last group.
pub(crate) const LONGEST: Duration = Duration::from_secs(10);

pub(super) struct Clock {
    started: Instant,
    limit: Option<Duration>,
    /// When a run with no limit had checked the groups that were asked for.
    done_at: Option<Instant>,
    /// After how many draws the time is next worth reading.
    pub(super) next_look: u64,
}

impl Clock {
    pub(super) fn start(limit: Option<Duration>) -> Clock {
        Clock { started: Instant::now(), limit, done_at: None, next_look: 1 }
    }

    /// Whether a run that lacks nothing but groups may stop at this many.
    pub(super) fn allows_stop(&self, checked: u64) -> bool {
        let Some(limit) = self.limit.filter(|_| checked >= FEWEST_GROUPS) else { return false };
        self.started.elapsed() >= if checked >= AMPLE_GROUPS { limit } else { limit.max(SLOW) }
    }

    /// The mean time of so many draws.
    pub(super) fn pace(&self, draws: u64) -> Duration {
        self.started.elapsed().div_f64(draws.max(1) as f64)
    }

    /// Whether the examples must leave the rest of the time to the drawn groups.
    pub(super) fn is_half_spent(&self) -> bool {
        self.limit.is_some() && self.started.elapsed() >= LONGEST / 2
    }

    /// Whether the run must stop. `is_done` says that it has the groups that were asked for.
    pub(super) fn is_spent(&mut self, draws: u64, is_done: bool) -> bool {
        let elapsed = self.started.elapsed();
        // About every 10 ms, going by the pace so far.
        let stride = u128::from(draws) * 10 / (elapsed.as_millis() + 1);
        self.next_look = draws + stride.clamp(1, draws.max(1).into()) as u64;
        match self.limit {
            Some(limit) => elapsed >= limit.max(LONGEST),
            None => is_done && self.done_at.get_or_insert_with(Instant::now).elapsed() >= LONGEST,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(millis: u64, limit: Option<Duration>) -> Clock {
        Clock { started: Instant::now() - Duration::from_millis(millis), ..Clock::start(limit) }
    }

    #[test]
    fn fewer_groups_will_do_as_time_passes() {
        let limit = Some(Duration::from_millis(250));
        assert!(after(250, limit).allows_stop(2000) && !after(250, limit).allows_stop(1999));
        assert!(after(3000, limit).allows_stop(256) && !after(3000, limit).allows_stop(255));
        assert!(after(10_000, limit).is_spent(1, false) && !after(3000, limit).is_spent(1, false));
    }

    #[test]
    fn a_given_number_of_groups_is_never_cut_short() {
        assert!(!after(20_000, None).allows_stop(5000) && !after(20_000, None).is_spent(5000, false));
    }
}
