//! The random steps that every draw is made of.

/// One step of SplitMix64. It is a macro because users run debug builds, where a call costs as much as the step.
macro_rules! random {
    ($state:expr) => {{
        let state = $state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        $state = state;
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }};
}
pub(crate) use random;

/// Bits that look random, and are the same for the same seed.
pub(crate) fn scrambled(seed: u64) -> u64 {
    let state = &mut { seed };
    random!(*state)
}

/// An index below `count`, from bits 8 to 39. The lowest four bits chose the kind.
macro_rules! index {
    ($bits:expr, $count:expr) => {
        (((($bits >> 8) & 0xffff_ffff) * $count as u64) >> 32) as usize
    };
}
pub(crate) use index;
