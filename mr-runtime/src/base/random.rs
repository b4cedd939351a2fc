//! The random steps that every draw is made of.
//!
//! In a debug build, inlining them and the accessors of `Source` saves the benchmark 1 to 4% of its instructions.

use rand::{Rng, SeedableRng, rngs::SmallRng};

/// A SplitMix64 generator. A copy gives the same bits again.
#[derive(Clone, Copy)]
pub(crate) struct RandomState(pub(crate) u64);

impl RandomState {
    pub(crate) fn seeded(seed: u64) -> RandomState {
        RandomState(SmallRng::seed_from_u64(seed).next_u64())
    }

    #[inline(always)]
    pub(crate) fn next_bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}

/// Bits that look random, and are the same for the same seed.
pub(crate) fn scrambled(seed: u64) -> u64 {
    RandomState(seed).next_bits()
}

/// An index below `count`. It reads bits 8 to 39, so the others are free for other decisions of the same draw.
#[inline(always)]
pub(crate) fn index(bits: u64, count: usize) -> usize {
    (((bits >> 8 & 0xffff_ffff) * count as u64) >> 32) as usize
}
