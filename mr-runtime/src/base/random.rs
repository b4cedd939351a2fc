//! The random steps that every draw is made of.

/// Advances a SplitMix64 generator, and gives its next 64 bits.
#[inline(always)]
pub(crate) fn next_bits(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// Bits that look random, and are the same for the same seed.
pub(crate) fn scrambled(mut seed: u64) -> u64 {
    next_bits(&mut seed)
}

/// An index below `count`. It reads bits 8 to 39, so the others are free for other decisions of the same draw.
#[inline(always)]
pub(crate) fn index(bits: u64, count: usize) -> usize {
    (((bits >> 8 & 0xffff_ffff) * count as u64) >> 32) as usize
}
