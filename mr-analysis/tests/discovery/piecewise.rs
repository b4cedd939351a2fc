//! Rules that hold on a part of the domain.

use crate::model::{Model, category, float, floats, int, lines};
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
    let slots = vec![
        category("zone", "Zone", &["Home", "Near", "Far"]),
        category("rush", "bool", &["false", "true"]),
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

#[test]
fn a_clamp_has_its_pieces_and_no_made_up_threshold() {
    let slots = ["x", "low", "high"].map(|name| int(name, -1000.0, 1000.0));
    let clamp = Model::new(slots.into(), |x| x[0].max(x[1]).min(x[2]));
    for seed in 0..5 {
        let findings = clamp.discover(&seeded(seed));
        assert_has(&findings, &["Inc(x) => eq(f + 1) when x >= low && x < high"]);
        for when in findings.candidates.iter().filter_map(|it| it.when.as_ref()) {
            assert!(when.chars().all(|it| !('2'..='9').contains(&it)), "{when}");
        }
    }
}

#[test]
fn two_rules_that_no_threshold_parts_are_offered_together() {
    assert_pieces(Model::of_x(|x| x[0].ceil()), &["Double(x) => eq(2*f) || eq(2*f - 1)"]);
}

#[test]
fn a_small_integer_selects_pieces_among_numbers_that_do_not_matter() {
    let slots = vec![
        int("payer", 1e9, 1e10),
        int("payee", 1e9, 1e10),
        int("mode", 0.0, 3.0),
        int("amount", 100.0, 5000.0),
    ];
    let debit = |x: &[f64]| {
        let tariffs = [(0.001, 0.5, 3.0), (0.003, 1.5, 12.0), (0.005, 2.0, 15.0), (0.01, 3.0, 45.0)];
        let (rate, floor, cap) = tariffs[x[2] as usize];
        -x[3] - (x[3] * rate).clamp(floor, cap)
    };
    assert_pieces(
        Model::new(slots, debit).valid(|x| (0.0..=3.0).contains(&x[2]) && (100.0..=5000.0).contains(&x[3])),
        &[
            "Inc(amount) => eq(f - 1.003) when mode == 1 && amount >= 500 && amount <= 3999",
            "Inc(amount) => eq(f - 1.01) when mode >= 3 && amount >= 300 && amount <= 4499",
        ],
    );
}

#[test]
fn the_step_across_a_threshold_is_no_piece() {
    let fee = Model::new(vec![float("kg", 0.0, 200.0)], |x| 3.0 * (x[0] - 20.0).max(0.0)).literals(&[20.0]);
    for seed in 0..5 {
        let found = lines(&fee.discover(&seeded(seed)));
        let steps: Vec<&String> = found.iter().filter(|it| it.starts_with("Inc(kg) => eq")).collect();
        assert_eq!(steps.len(), 2, "{found:#?}");
    }
}

#[test]
fn one_call_shows_a_bound_and_where_an_argument_is_kept() {
    let larger = Model::new(floats("a b"), |x| x[0].max(x[1]));
    assert_pieces(larger, &[" => f >= a", " => f >= b", " => f == a when a >= b"]);
}

#[test]
fn adding_one_integer_to_the_other_keeps_their_common_divisor() {
    fn gcd(x: &[f64]) -> f64 {
        if x[1] == 0.0 { x[0].abs() } else { gcd(&[x[1], x[0] % x[1]]) }
    }
    let model = Model::new(vec![int("a", 0.0, 1000.0), int("b", 0.0, 1000.0)], gcd);
    assert_has(&model.discover(&seeded(0)), &["a = a + b => eq(f)"]);
}
