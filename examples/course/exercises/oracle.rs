//! The exercise of lessons/1_oracle.md.

use mr_runtime::metamorphic;

/// The distance in kilometres between two places, over the surface of the Earth.
/// A place is its latitude and longitude, in degrees.
#[metamorphic(domain(from = (-90..=90, -180..=180), to = (-90..=90, -180..=180)))]
// TODO: add a relation here, which says that the way back is as long as the way there.
// The program. Leave everything from here down as it is.
pub fn distance(from: (f64, f64), to: (f64, f64)) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let narrowing = from.0.to_radians().cos() * to.0.to_radians().cos();
    let share = haversine(to.0 - from.0) + narrowing * haversine(to.1 - from.1);
    2.0 * 6371.0 * share.min(1.0).sqrt().asin()
}

#[test]
fn examples() {
    assert_eq!(distance((48.0, 2.0), (48.0, 2.0)), 0.0);
    assert_eq!(distance((0.0, 0.0), (90.0, 0.0)).round(), 10_008.0);
    assert_eq!(distance((0.0, -90.0), (0.0, 90.0)).round(), 20_015.0);
    assert_eq!(distance((60.0, 0.0), (60.0, 180.0)).round(), 6672.0);
}
