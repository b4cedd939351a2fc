//! Rules that hold on a part of the domain.

use mr_analysis::discovery::Case;

use crate::model::{Model, category, float, floats, int};
use crate::{assert_has, seeded};

#[track_caller]
fn assert_pieces(model: Model, wanted: &[&str]) {
    for seed in 0..5 {
        assert_has(&model.discover(&seeded(seed)), wanted);
    }
}

#[test]
fn a_threshold_is_found_by_bisection() {
    let bill = |x: &[f64]| 46.0 + 0.25 * (x[0] - 137.0).max(0.0);
    assert_pieces(
        Model::new(vec![int("minutes", 0.0, 1000.0)], bill).valid(|x| x[0] >= 0.0),
        &[
            "Inc(minutes) => eq(f) when minutes <= 136",
            "Inc(minutes) => eq(f + 0.25) when minutes >= 137",
            "Double(minutes) => eq(f + 0.25*minutes) when minutes >= 137",
            "Inc(minutes) => ge(f)",
        ],
    );
}

#[test]
fn the_side_that_owns_a_threshold_is_exact() {
    let price = |x: &[f64]| if x[0] > 249.99 { 0.9 * x[0] } else { x[0] };
    assert_pieces(
        Model::new(vec![float("total", 0.0, 1000.0)], price).literals(&[249.99, 0.9]),
        &["Inc(total) => eq(f + 1) when total <= 248.99", "Inc(total) => eq(f + 0.9) when total > 249.99"],
    );
}

#[test]
fn bools_and_enums_select_pieces() {
    let zones = ["Zone::Home", "Zone::Near", "Zone::Far"].map(|it| Case::Pattern(it.to_owned()));
    let slots = vec![
        category("zone", zones),
        category("rush", [false, true].map(Case::Bool)),
        float("kg", 0.0, 100.0),
    ];
    let postage = |x: &[f64]| 3.0 + x[2] * if x[0] == 2.0 { 4.5 + x[1] } else { 2.0 };
    assert_pieces(
        Model::new(slots, postage),
        &[
            "Inc(kg) => eq(f + 2) when !matches!(zone, Zone::Far)",
            "Inc(kg) => eq(f + 4.5) when matches!(zone, Zone::Far) && !rush",
            "Inc(kg) => eq(f + 5.5) when matches!(zone, Zone::Far) && rush",
        ],
    );
}

#[test]
fn a_threshold_may_compare_two_numbers() {
    assert_pieces(
        Model::new(floats("a b"), |x| x[0].max(x[1])),
        &["Inc(a) => eq(f + 1) when a >= b", "Inc(a) => eq(f) when a - b <= -1", "Inc(a, b) => eq(f + 1)"],
    );
}

#[test]
fn a_rule_that_a_fault_spoils_is_still_proposed() {
    let area = |x: &[f64]| x[0] * x[1] + if x[0] > 985.0 { 1.0 } else { 0.0 };
    assert_pieces(Model::new(floats("a b"), area), &["Swap(a, b) => eq(f)", "Inc(a) => eq(f + b)"]);
}
