//! The exercise of lessons/3_operators.md.

use mr_runtime::metamorphic;

/// The area of the six faces of a box.
#[metamorphic(domain(length = 1..=1000, width = 1..=1000, height = 1..=1000))]
#[metamorphic(name = twice_the_size, dmo = "Double(length, width, height)", rel = "eq(4*f)")]
// TODO: with `cargo run -- 3 design`, add a relation for `Inc`, and one for `Inc_Double`.
// The program. Leave everything from here down as it is.
pub fn surface(length: u32, width: u32, height: u32) -> u32 {
    let base = length * width;
    let front = length * height;
    let side = width * height;
    2 * (base + front + side)
}

#[test]
fn examples() {
    assert_eq!(surface(1, 1, 1), 6);
    assert_eq!(surface(10, 10, 10), 600);
    assert_eq!(surface(2, 2, 5), 48);
}
