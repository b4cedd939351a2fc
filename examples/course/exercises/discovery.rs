//! The exercise of lessons/7_discovery.md.

use mr_runtime::metamorphic;

/// The postage for a parcel, in cents: 500, plus 120 for each of the first 20 kg and 80 for each further one.
#[metamorphic(domain(kg = 0..=100))]
// TODO: run `cargo run -- 7 discover`, and keep only what the line above bears out.
// The program. Leave everything from here down as it is.
pub fn postage(kg: u32) -> u32 {
    let light = kg.min(20);
    let heavy = kg - light;
    500 + 120 * light + 80 * heavy
}

#[test]
fn examples() {
    assert_eq!(postage(0), 500);
    assert_eq!(postage(1), 620);
    assert_eq!(postage(20), 2900);
}
