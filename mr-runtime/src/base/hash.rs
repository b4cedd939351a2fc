//! A hash that is the same in every build.

/// FNV-1a with a last mix. The hashers of std may change between releases of Rust.
pub(crate) fn stable_hash(bytes: &[u8]) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    crate::base::random::scrambled(hash)
}
