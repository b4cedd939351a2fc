//! A hash that is the same in every build.

use super::random::scrambled;

/// FNV-1a with a last mix. The hashers of std may change between releases of Rust.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    scrambled(bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
