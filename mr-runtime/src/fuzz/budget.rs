//! Keeps long inputs and large numbers from taking all of the time.
//!
//! Cost is counted in steps: the edges that the code took, and an allowance for drawing. A group that costs many times
//! what a fresh one does runs up a debt, and until ordinary groups have cost as much, no more of its kind are made.

use crate::tape::Tape;
use crate::tape::script::Reach;
use std::time::Duration;

const STEPS_OF_GROUP: u64 = 100;
const STEPS_OF_CHOICE: u64 = 8;
/// Code that takes few steps can still be slow: it may fill memory, sleep or call C. Beyond this time the clock counts.
const NOTICEABLE: Duration = Duration::from_millis(50);
const NANOSECONDS_OF_STEP: u128 = 8;
/// A group is heavy at this many times the usual cost.
const HEAVY: u64 = 32;
const MOST_CREDIT: i64 = 2_000_000;
/// After this many batches, numbers may be one bit wider and lists an eighth longer.
const BATCHES_OF_LEVEL: usize = 4;

/// The kinds of group that are not in debt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Allowance {
    wide: bool,
    long: bool,
}

#[derive(Default)]
pub(super) struct Budget {
    /// A moving mean of the cost of a fresh group.
    usual: u64,
    debt_of_wide: i64,
    debt_of_long: i64,
    /// How many batches each kind was allowed in. The reach grows with these, so that a cost that explodes is met early.
    wide_batches: usize,
    long_batches: usize,
}

impl Budget {
    /// Gives the cost of the group that has just run.
    pub(super) fn charge(&mut self, tape: &Tape, steps: u64, time: Duration, is_fresh: bool) -> u64 {
        let timed = if time > NOTICEABLE { (time.as_nanos() / NANOSECONDS_OF_STEP) as u64 } else { 0 };
        let cost = STEPS_OF_GROUP + STEPS_OF_CHOICE * tape.choices.len() as u64 + steps.max(timed);
        if is_fresh {
            self.usual = if self.usual == 0 { cost } else { (63 * self.usual + cost) / 64 };
        }
        let reach = if self.is_light(cost) { Reach::WINDOW } else { tape.reach() };
        if reach.length > Reach::WINDOW.length {
            self.debt_of_long += cost as i64;
        } else if reach != Reach::WINDOW {
            self.debt_of_wide += cost as i64;
        } else {
            for debt in [&mut self.debt_of_wide, &mut self.debt_of_long] {
                *debt = (*debt - cost as i64).max(-MOST_CREDIT);
            }
        }
        cost
    }

    pub(super) fn is_light(&self, cost: u64) -> bool {
        cost <= HEAVY * self.usual
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance { wide: self.debt_of_wide <= 0, long: self.debt_of_long <= 0 }
    }

    /// Whether a kept group may be mutated now.
    pub(super) fn allows(&self, reach: Reach, cost: u64) -> bool {
        let Allowance { wide, long } = self.allowance();
        self.is_light(cost)
            || if reach.length > Reach::WINDOW.length { long } else { wide || reach.bits == 0 }
    }

    /// How far the next batch may go.
    pub(super) fn next_reach(&mut self) -> Reach {
        let (Allowance { wide, long }, mut reach) = (self.allowance(), Reach::WINDOW);
        if wide {
            self.wide_batches += 1;
            reach.bits = 10 + self.wide_batches / BATCHES_OF_LEVEL;
        }
        if long {
            self.long_batches += 1;
            let levels = (self.long_batches / BATCHES_OF_LEVEL).min(100);
            reach.length = (reach.length as f64 * 1.125f64.powi(levels as i32)) as usize;
        }
        reach
    }
}
