//! The exercise of lessons/2_first_relation.md.

use mr_runtime::metamorphic;

/// The middle reading, or the mean of the two middle ones. An empty list has none.
#[metamorphic(domain(readings = vec(-100..=100, 0..10)))]
// TODO: what happens to the median if every reading is one higher?
// The program. Leave everything from here down as it is.
pub fn median(readings: &[i32]) -> Option<f64> {
    let mut sorted = readings.to_vec();
    sorted.sort();
    let upper = *sorted.get(sorted.len() / 2)?;
    let lower = sorted[(sorted.len() - 1) / 2];
    Some((f64::from(lower) + f64::from(upper)) / 2.0)
}

#[test]
fn examples() {
    assert_eq!(median(&[]), None);
    assert_eq!(median(&[-7]), Some(-7.0));
    assert_eq!(median(&[9, 1, 4]), Some(4.0));
    assert_eq!(median(&[8, 1, 2, 5]), Some(3.5));
}
