//! Measured numbers as text, with no more digits than they deserve.

use mr_analysis::simulate::Estimate;

/// `value` to three significant digits, or to a whole number if that has more.
pub fn rounded(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - value.abs().log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// A share from 0 to 1 as a percentage. Only all of it reads `100%`.
pub fn percent(share: f64) -> String {
    if (0.9995..1.0).contains(&share) { ">99.9%".to_owned() } else { rounded(share * 100.0) + "%" }
}

/// `3.38% to 3.61%`
pub fn interval(estimate: Estimate, text: fn(f64) -> String) -> String {
    if estimate.high.is_finite() {
        format!("{} to {}", text(estimate.low), text(estimate.high))
    } else {
        format!("{} or more", text(estimate.low))
    }
}

#[test]
fn figures_have_three_digits() {
    assert_eq!([0.0, 0.012345, 6.0, 638.4, 12345.6].map(rounded), ["0", "0.0123", "6.00", "638", "12346"]);
    assert_eq!([0.0, 0.035, 0.99999, 1.0].map(percent), ["0%", "3.50%", ">99.9%", "100%"]);
}
