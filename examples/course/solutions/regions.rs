//! The solution of lessons/8_regions.md.

use mr_runtime::metamorphic;

/// The size of an image at three bytes a pixel, for sides of up to 1000.
#[metamorphic(domain(width = 1..=1000, height = 1..=1000))]
#[metamorphic(name = one_more_column, dmo = "Inc(width)", rel = "eq(f + 3*height)")]
#[metamorphic(name = twice_as_wide, dmo = "Double(width)", rel = "eq(2*f)")]
#[metamorphic(source(width = 1..=500, height = 1..=1000))]
// The program. Leave everything from here down as it is.
pub fn image_bytes(width: u16, height: u16) -> u32 {
    let pixels = u32::from(width) * u32::from(height);
    3 * pixels
}

#[test]
fn examples() {
    assert_eq!(image_bytes(1, 1), 3);
    assert_eq!(image_bytes(16, 16), 768);
    assert_eq!(image_bytes(320, 200), 192_000);
}
