//! Counting a search's groups, and telling when the counts show that it checks nothing.

use super::Doubt;
use crate::base::skip::Skip;
use crate::exec::{Excuse, Outcome};
use std::cmp::Reverse;

/// A run gives up when fewer than one draw in this many gives a group.
pub(crate) const DRAWS_PER_GROUP: u64 = 1000;
/// It gives up on no group at all, or no changed input, after this many draws, and judges the share after five times
/// as many.
pub(super) const PATIENCE: u64 = 10 * DRAWS_PER_GROUP;

/// Why a run that found no failure still shows nothing.
pub(crate) enum Unchecked {
    TooFewGroups,
    NothingChanged,
    /// The time was up before any group had counted and changed an input.
    OutOfTime,
    Doubted(Doubt),
    AllExcused,
    StepLost,
}

/// What became of the groups that did not fail.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// The groups that held, excused ones among them.
    pub(crate) checked: u64,
    /// Whether a follow-up differed from its source in any of them.
    pub(crate) changed: bool,
    /// The groups that were skipped, and those among them whose follow-up could not be made.
    skipped: u64,
    pub(super) lost: u64,
    by_skip: [u64; Skip::ALL.len()],
    pub(crate) excused: u64,
    pub(super) excused_widely: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, outcome: &Outcome, changed: bool) {
        if let Outcome::Skipped(skip) = outcome {
            return self.skip(*skip);
        }
        self.checked += 1;
        self.changed |= changed;
        if let Outcome::Excused(excuse) = outcome {
            self.excused += 1;
            self.excused_widely += u64::from(*excuse == Excuse::Wide);
        }
    }

    pub(super) fn skip(&mut self, skip: Skip) {
        self.skipped += 1;
        self.lost += u64::from(skip.loses_follow_up());
        self.by_skip[skip as usize] += 1;
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.skipped
    }

    pub(crate) fn draws(&self) -> u64 {
        self.checked + self.skipped()
    }

    /// Each cause that occurred with its count, the commonest first.
    pub(crate) fn skips(&self) -> Vec<(Skip, u64)> {
        let mut skips: Vec<_> =
            Skip::ALL.into_iter().zip(self.by_skip).filter(|&(_, count)| count > 0).collect();
        skips.sort_by_key(|&(_, count)| Reverse(count));
        skips
    }

    /// Why more draws would be in vain, if they would.
    pub(super) fn hopeless(&self) -> Option<Unchecked> {
        let (checked, draws) = (self.checked, self.draws());
        if (checked == 0 && draws >= PATIENCE) || (draws >= 5 * PATIENCE && checked * DRAWS_PER_GROUP < draws)
        {
            Some(Unchecked::TooFewGroups)
        } else if !self.changed && checked >= PATIENCE {
            Some(Unchecked::NothingChanged)
        } else {
            None
        }
    }
}
