//! The area of a triangle from its sides, by a formula that suits its type. It is 0 if they make no triangle.

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A side under 2 is taken for no side at all.
    ShortSide,
    /// A triangle that is within 1 of being flat is taken for none.
    NearlyFlat,
    /// The perimeter is capped at 255.
    CappedPerimeter,
    /// The equilateral formula does not square the side.
    UnsquaredSide,
    /// The first two sides count as equal if they are within 0.5.
    LooseEquality,
    /// They count as equal if their whole parts are.
    TruncatedSides,
    /// The isosceles formula does not square half the base.
    WrongHeight,
    /// An angle counts as right if the squares are within 10 of each other.
    LooseRightAngle,
    /// The area of an obtuse triangle is doubled.
    DoubledObtuse,
    /// An area within 0.005 of a whole number is rounded to it.
    SnappedArea,
}

#[metamorphic(source(x = 0.0..100.0, y = 0.0..100.0, z = 0.0..100.0))]
#[metamorphic(when = "x + y > z && y + z > x && z + x > y")]
#[metamorphic(name = third, dmo = "x = x / 3, y = y / 3, z = z / 3", rel = "f == 9*f2")]
pub fn tri_square_plus(x: f64, y: f64, z: f64) -> f64 {
    with_fault(None, x, y, z)
}

pub fn with_fault(fault: Option<Fault>, x: f64, y: f64, z: f64) -> f64 {
    let is = |planted| fault == Some(planted);
    let mut sides = [x, y, z];
    sides.sort_by(f64::total_cmp);
    let [short, middle, long] = sides;
    // Bracketed as Kahan does, so that a needle keeps its digits.
    let slack = short - (long - middle);
    if short <= if is(Fault::ShortSide) { 2.0 } else { 0.0 }
        || slack <= if is(Fault::NearlyFlat) { 1.0 } else { 0.0 }
    {
        return 0.0;
    }

    let is_isosceles = match fault {
        Some(Fault::LooseEquality) => (x - y).abs() < 0.5 && z < 2.0 * x,
        Some(Fault::TruncatedSides) => x.trunc() == y.trunc() && z < 2.0 * x,
        _ => x == y,
    };
    let excess = (long - middle) * (long + middle) - short * short;
    let area = if short == long {
        3_f64.sqrt() / 4.0 * if is(Fault::UnsquaredSide) { x } else { x * x }
    } else if is_isosceles {
        let height_squared =
            if is(Fault::WrongHeight) { x * x - z / 2.0 } else { (x - z / 2.0) * (x + z / 2.0) };
        z * height_squared.sqrt() / 2.0
    } else if excess.abs() <= if is(Fault::LooseRightAngle) { 10.0 } else { 0.0 } {
        short * middle / 2.0
    } else {
        let perimeter = if is(Fault::CappedPerimeter) { (x + y + z).min(255.0) } else { x + y + z };
        let product = perimeter * slack * (short + (long - middle)) * (long + (middle - short));
        product.sqrt() / if is(Fault::DoubledObtuse) && excess > 0.0 { 2.0 } else { 4.0 }
    };
    if is(Fault::SnappedArea) && (area - area.round()).abs() < 0.005 { area.round() } else { area }
}

#[test]
fn each_type_has_its_known_area() {
    for (sides, area) in [
        ([3.0, 4.0, 5.0], 6.0),
        ([5.0, 5.0, 6.0], 12.0),
        ([13.0, 14.0, 15.0], 84.0),
        ([4.0, 13.0, 15.0], 24.0),
    ] {
        assert_eq!(tri_square_plus(sides[0], sides[1], sides[2]), area);
    }
    assert_eq!(tri_square_plus(2.0, 2.0, 2.0), 3_f64.sqrt());
    assert_eq!(tri_square_plus(1.0, 2.0, 4.0), 0.0);
}
