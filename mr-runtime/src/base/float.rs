//! The spacing of floats, and their rounding to few digits.

/// The gap to the next float. That of zero is taken as that of one, since zero is what terms of any size cancel to.
pub(crate) fn ulp(value: f64, single: bool) -> f64 {
    let size = if value == 0.0 { 1.0 } else { value.abs() };
    let (below, above) = if single {
        let near = size as f32;
        (f64::from(near) - f64::from(near.next_down()), f64::from(near.next_up()) - size)
    } else {
        (size - size.next_down(), size.next_up() - size)
    };
    // Above the largest float the gap is infinite.
    below.max(above.min(size))
}

/// The nearest decimal of this many significant digits.
pub(crate) fn tidy(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
