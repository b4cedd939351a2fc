//! The exercise of lessons/4_domains.md.

use mr_runtime::metamorphic;

/// The area of the triangle with these sides, by Heron's formula. The sides must make a triangle.
// TODO: this relation is true of triangles, yet it fails. Take the slashes away, and see why.
// #[metamorphic(name = twice_the_size, dmo = "Double(a, b, c)", rel = "eq(4*f)")]
#[metamorphic]
// The program. Leave everything from here down as it is.
pub fn triangle_area(a: i32, b: i32, c: i32) -> f64 {
    let half = f64::from(a + b + c) / 2.0;
    (half * (half - f64::from(a)) * (half - f64::from(b)) * (half - f64::from(c))).sqrt()
}

#[test]
fn examples() {
    assert_eq!(triangle_area(3, 4, 5), 6.0);
    assert_eq!(triangle_area(5, 5, 6), 12.0);
    assert_eq!(triangle_area(13, 14, 15), 84.0);
}
