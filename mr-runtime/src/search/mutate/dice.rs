//! The random decisions of a mutation.

use crate::base::random::{RandomState, index};

pub(crate) struct Dice(RandomState);

impl Dice {
    pub(crate) fn new(seed: u64) -> Dice {
        Dice(RandomState::seeded(seed))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_bits()
    }

    /// 0 if `count` is.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        index(self.bits(), count)
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// One of the items that are wanted: the next after a random place.
    pub(crate) fn find<'a, T>(
        &mut self,
        items: &'a [T],
        mut wanted: impl FnMut(&T) -> bool,
    ) -> Option<&'a T> {
        let (before, after) = items.split_at(self.below(items.len()));
        after.iter().chain(before).find(|item| wanted(item))
    }

    /// A number from 1 to `most`, as likely to have any count of digits as any other.
    pub(crate) fn size(&mut self, most: usize) -> usize {
        let least = 1 << self.below(most.max(1).ilog2() as usize + 1);
        (least + self.below(least)).min(most.max(1))
    }

    /// A number below 2 to the power of `bits`.
    pub(super) fn of_bits(&mut self, bits: usize) -> i128 {
        let random = u128::from(self.bits()) << 64 | u128::from(self.bits());
        (random >> 1 >> (127 - bits.min(127))) as i128
    }

    pub(super) fn sign(&mut self) -> i128 {
        if self.one_in(2) { 1 } else { -1 }
    }

    /// 0 half of the time, and else 1 or -1.
    pub(super) fn jitter(&mut self) -> i128 {
        [0, 0, 1, -1][self.below(4)]
    }
}
