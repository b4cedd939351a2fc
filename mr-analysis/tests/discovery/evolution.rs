//! Gene expression programming, with the templates off.

use std::f64::consts::PI;

use mr_analysis::discovery::Options;

use crate::model::{Model, Mutation, lines};
use crate::seeded;

#[track_caller]
fn assert_evolves(model: Model, mutation: Mutation, functions: &[&str], wanted: &[&str]) {
    let functions: Vec<_> = functions.iter().map(|name| name.parse().unwrap()).collect();
    let search = |seed| {
        let options = Options { templates: false, functions: functions.clone(), ..seeded(seed) };
        lines(&model.explore(&[mutation], &[], &options)).concat()
    };
    let found: Vec<String> = (0..10).map(search).collect();
    assert!(found.iter().filter(|line| wanted.contains(&line.as_str())).count() >= 9, "{found:#?}");
}

const DOUBLE: Mutation = |x| vec![2.0 * x[0]];
const INC: Mutation = |x| vec![x[0] + 1.0];

#[test]
fn quotients_evolve() {
    assert_evolves(Model::of_x(|x| x[0].tan()), DOUBLE, &[], &["eq(2*f/(1 - f*f))"]);
    assert_evolves(Model::of_x(|x| x[0].recip()), INC, &[], &["eq(f/(1 + f))"]);
    assert_evolves(Model::of_x(|x| x[0].tanh()), DOUBLE, &[], &["eq(2*f/(1 + f*f))"]);
    assert_evolves(Model::of_x(|x| x[0].tan()), |x| vec![x[0] + PI / 4.0], &[], &["eq((f + 1)/(1 - f))"]);
    assert_evolves(
        Model::of_x(|x| x[0].tan()),
        |x| vec![3.0 * x[0]],
        &[],
        &["eq((3*f - f*f*f)/(1 - 3*f*f))"],
    );
    assert_evolves(Model::of_x(|x| 1.0 / (1.0 + (-x[0]).exp())), DOUBLE, &[], &["eq(f*f/(1 - 2*f + 2*f*f))"]);
}

#[test]
fn polynomials_and_implicit_relations_evolve() {
    assert_evolves(Model::of_x(|x| x[0].exp()), DOUBLE, &[], &["eq(f*f)"]);
    assert_evolves(
        Model::of_x(|x| x[0].sin()),
        |x| vec![5.0 * x[0]],
        &[],
        &["eq(5*f - 20*f*f*f + 16*f*f*f*f*f)"],
    );
    assert_evolves(Model::of_x(|x| x[0].sin()), |x| vec![PI / 2.0 - x[0]], &[], &["f*f + f2*f2 == 1"]);
    assert_evolves(Model::of_x(|x| x[0].sqrt()), INC, &[], &["f2*f2 == 1 + f*f"]);
}

#[test]
fn calls_evolve() {
    assert_evolves(Model::of_x(|x| x[0].ln()), INC, &[], &["eq(f64::ln(f64::exp(f) + 1))"]);
    let wanted = ["eq(f64::atan(2*f64::tan(f)))"];
    assert_evolves(Model::of_x(|x| x[0].atan()), DOUBLE, &["tan", "atan"], &wanted);
}
