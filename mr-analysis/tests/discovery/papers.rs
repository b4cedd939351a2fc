//! The relations of Sun et al. (Table 3) and Hong et al. (Tables I to III, with the misprints corrected).

use std::f64::consts::PI;

use mr_analysis::discovery::Options;

use crate::model::{Model, Mutation, float, floats, int, lines};
use crate::{assert_has, seeded};

fn rectangle() -> Model {
    Model::new(floats("a b"), |x| x[0] * x[1]).valid(|x| x[0] > 0.0 && x[1] > 0.0)
}

#[test]
fn the_rectangle_has_the_whole_of_table_3() {
    for seed in 0..3 {
        let findings = rectangle().discover(&Options { all: true, ..seeded(seed) });
        assert_has(&findings, &["Swap(a, b) => eq(f)", "Double(a, b) => eq(4*f)"]);
        for (operator, equality, inequality) in [
            ("Inc", "f + b", "gt(f)"),
            ("Dec", "f - b", "lt(f)"),
            ("Double", "2*f", "gt(f)"),
            ("Half", "0.5*f", "lt(f)"),
            ("Inc_Double", "2*f + 2*b", "gt(f)"),
            ("Double_Inc", "2*f + b", "gt(f)"),
            ("Dec_Half", "0.5*f - 0.5*b", "lt(f)"),
            ("Half_Dec", "0.5*f - b", "lt(f)"),
            ("Inc_Half", "0.5*f + 0.5*b", "lt(f) when a > 1"),
            ("Half_Inc", "0.5*f + b", "lt(f) when a > 2"),
            ("Dec_Double", "2*f - 2*b", "gt(f) when a > 2"),
            ("Double_Dec", "2*f - b", "gt(f) when a > 1"),
        ] {
            assert_has(
                &findings,
                &[&format!("{operator}(a) => eq({equality})"), &format!("{operator}(a) => {inequality}")],
            );
        }
    }
}

#[test]
fn inverses_and_implied_inequalities_are_left_out() {
    let found = lines(&rectangle().discover(&seeded(0)));
    assert_eq!(found.len(), 15, "{found:#?}");
    assert!(found.iter().all(|line| line.contains("eq(") && !line.contains("Half")), "{found:#?}");
}

#[test]
fn each_pattern_of_the_sine_has_its_true_relation() {
    let circle = "f*f + f2*f2 == 1";
    let patterns: [(Mutation, &str); 15] = [
        (|x| vec![PI - x[0]], "eq(f)"),
        (|x| vec![2.0 * PI + x[0]], "eq(f)"),
        (|x| vec![PI + x[0]], "eq(-f)"),
        (|x| vec![2.0 * PI - x[0]], "eq(-f)"),
        (|x| vec![x[0] - 2.0 * PI], "eq(f)"),
        (|x| vec![x[0] - PI], "eq(-f)"),
        (|x| vec![-x[0] - 4.0 * PI], "eq(-f)"),
        (|x| vec![-x[0] - PI], "eq(f)"),
        (|x| vec![-x[0] - 3.0 * PI], "eq(f)"),
        (|x| vec![2.0 * x[0] + PI / 2.0], "eq(1 - 2*f*f)"),
        (|x| vec![PI / 2.0 - x[0]], circle),
        (|x| vec![3.0 * x[0]], "eq(3*f - 4*f*f*f)"),
        (|x| vec![-0.5 * x[0] - 0.75 * PI], "0.5*f + f2*f2 == 0.5"),
        (|x| vec![x[0] - 2.5 * PI], circle),
        (|x| vec![2.0 * x[0] - 1.5 * PI], "eq(1 - 2*f*f)"),
    ];
    for (seed, (mutation, wanted)) in (0..).zip(patterns) {
        assert_eq!(lines(&Model::of_x(|x| x[0].sin()).explore(&[mutation], &[], &seeded(seed))), [wanted]);
    }
}

#[test]
fn the_sine_has_relations_over_several_calls() {
    let sine = |names| Model::new(floats(names), |x| x[0].sin());
    let findings = sine("x").explore(&[|x| vec![5.0 * x[0]], |x| vec![3.0 * x[0]]], &["g"], &seeded(0));
    assert_has(&findings, &["eq(2*g - f - 4*f*f*g)"]);

    let mutations: [Mutation; 3] = [|x| vec![x[0] + x[1]], |x| vec![x[1]], |x| vec![x[0] - x[1]]];
    assert_has(&sine("x y").explore(&mutations, &["fy", "g"], &seeded(0)), &["fy*fy + g*f2 == f*f"]);

    let mutations: [Mutation; 6] = [
        |x| vec![x[0] + x[1] + x[2]],
        |x| vec![x[1]],
        |x| vec![x[2]],
        |x| vec![(x[0] + x[1]) / 2.0],
        |x| vec![(x[0] + x[2]) / 2.0],
        |x| vec![(x[1] + x[2]) / 2.0],
    ];
    let findings = sine("x y z").explore(&mutations, &["fy", "fz", "p", "q", "r"], &seeded(0));
    assert_has(&findings, &["eq(f + fy + fz - 4*p*q*r)"]);
}

#[test]
fn the_triangle_has_its_relations() {
    let wanted =
        ["Swap(a, b) => eq(f)", "Swap(a, c) => eq(f)", "Swap(b, c) => eq(f)", "Double(a, b, c) => eq(4*f)"];
    assert_has(&Model::triangle().discover(&seeded(0)), &wanted);
    let median: Mutation = |x| vec![(2.0 * x[1] * x[1] + 2.0 * x[2] * x[2] - x[0] * x[0]).sqrt(), x[1], x[2]];
    assert_eq!(lines(&Model::triangle().explore(&[median], &[], &seeded(0))), ["eq(f)"]);
}

#[test]
fn logarithms_have_exact_constants_and_say_where_they_are_defined() {
    let findings = Model::of_x(|x| x[0].log10()).discover(&seeded(0));
    assert_has(&findings, &["Double(x) => eq(f + LOG10_2)", "x = x*x => eq(2*f)"]);
    assert_eq!(findings.defined.as_deref(), Some("x > 0"));
    assert_has(&Model::of_x(|x| x[0].ln()).discover(&seeded(0)), &["Double(x) => eq(f + LN_2)"]);
    assert_has(&Model::of_x(|x| x[0].asinh()).discover(&seeded(0)), &["Neg(x) => eq(-f)"]);
    assert_eq!(Model::of_x(|x| x[0].recip()).discover(&seeded(0)).defined.as_deref(), Some("x != 0"));
}

#[test]
fn periods_are_found_by_search() {
    for seed in 0..3 {
        let has = |model: Model, wanted: &[&str]| assert_has(&model.discover(&seeded(seed)), wanted);
        has(Model::of_x(|x| x[0].sin()), &["PeriT(x, 2*PI) => eq(f)", "x = PI/2 - x => f*f + f2*f2 == 1"]);
        has(Model::of_x(|x| x[0].tan()), &["PeriT(x, PI) => eq(f)", "Double(x) => eq(2*f/(1 - f*f))"]);
        has(Model::of_x(|x| x[0].to_radians().cos()), &["PeriT(x, 360) => eq(f)"]);
        has(Model::of_x(|x| (3.0 * x[0]).sin()), &["PeriT(x, 2*PI/3) => eq(f)"]);
        let is_leap =
            |x: &[f64]| f64::from(x[0] % 4.0 == 0.0 && (x[0] % 100.0 != 0.0 || x[0] % 400.0 == 0.0));
        has(Model::new(vec![int("year", 0.0, 3000.0)], is_leap), &["PeriT(year, 400) => eq(f)"]);
        has(Model::of_x(|x| x[0].rem_euclid(2.5)), &["PeriT(x, 2.5) => eq(f)"]);
        has(Model::new(vec![int("day", 0.0, 1000.0)], |x| x[0] % 7.0), &["PeriT(day, 7) => eq(f)"]);
    }
}

#[test]
fn noise_has_no_relation() {
    fn hash(numbers: &[f64]) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        numbers.iter().for_each(|number| std::hash::Hasher::write_u64(&mut hasher, number.to_bits()));
        std::hash::Hasher::finish(&hasher)
    }
    for seed in 0..3 {
        for slots in
            [floats("x"), vec![int("n", 0.0, 255.0)], vec![int("n", 0.0, 1000.0), float("x", 0.0, 1.0)]]
        {
            let functions: [fn(&[f64]) -> f64; 2] = [|x| hash(x) as f64, |x| (hash(x) % 2) as f64];
            for function in functions {
                assert_eq!(lines(&Model::new(slots.clone(), function).discover(&seeded(seed))), [""; 0]);
            }
        }
    }
}
