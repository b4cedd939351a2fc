//! How often and how fast the search finds the exact relation: `cargo bench -p mr-analysis --bench discovery`.
//!
//! The time covers the whole search for one input pattern, drawing and calling included.

#[path = "../tests/discovery/model.rs"]
mod model;

use std::f64::consts::PI;
use std::time::Instant;

use model::{Model, Mutation, float, lines};
use mr_analysis::discovery::Options;

struct Problem(&'static str, Model, Mutation, &'static str);

const DOUBLE: Mutation = |x| x.iter().map(|it| 2.0 * it).collect();
const INC: Mutation = |x| vec![x[0] + 1.0];

fn main() {
    let sine = || Model::of_x(|x| x[0].sin());
    let log10 = Model::new(vec![float("x", 0.001, 1000.0)], |x| x[0].log10());
    let of_the_paper = [
        Problem("sin, 2x + π/2", sine(), |x| vec![2.0 * x[0] + PI / 2.0], "eq(1 - 2*f*f)"),
        Problem("sin, 3x", sine(), |x| vec![3.0 * x[0]], "eq(3*f - 4*f*f*f)"),
        Problem("asinh, -x", Model::of_x(|x| x[0].asinh()), |x| vec![-x[0]], "eq(-f)"),
        Problem("log10, 2x", log10, DOUBLE, "eq(f + LOG10_2)"),
        Problem("triangle, doubled", Model::triangle(), DOUBLE, "eq(4*f)"),
    ];
    let logistic = Model::of_x(|x| 1.0 / (1.0 + (-x[0]).exp()));
    let not_polynomial = [
        Problem("tan, 2x", Model::of_x(|x| x[0].tan()), DOUBLE, "eq(2*f/(1 - f*f))"),
        Problem("1/x, x + 1", Model::of_x(|x| x[0].recip()), INC, "eq(f/(1 + f))"),
        Problem("tanh, 2x", Model::of_x(|x| x[0].tanh()), DOUBLE, "eq(2*f/(1 + f*f))"),
        Problem("logistic, 2x", logistic, DOUBLE, "eq(f*f/(1 - 2*f + 2*f*f))"),
        Problem("ln, x + 1", Model::of_x(|x| x[0].ln()), INC, "eq(f64::ln(f64::exp(f) + 1))"),
    ];
    measure("templates, then GEP", &of_the_paper, true, 5);
    measure("GEP alone", &of_the_paper, false, 5);
    measure("GEP alone, not polynomial", &not_polynomial, false, 10);
}

fn measure(title: &str, problems: &[Problem], templates: bool, seeds: u64) {
    println!("{title}");
    let mut all = Vec::new();
    for Problem(name, model, mutation, wanted) in problems {
        let run = |seed| {
            let start = Instant::now();
            let findings =
                model.explore(&[*mutation], &[], &Options { seed, templates, ..Options::default() });
            (start.elapsed().as_secs_f64() * 1e3, lines(&findings).contains(&wanted.to_string()))
        };
        let mut runs: Vec<(f64, bool)> = (0..seeds).map(run).collect();
        summarise(name, &mut runs);
        all.extend(runs);
    }
    summarise("all", &mut all);
}

fn summarise(name: &str, runs: &mut [(f64, bool)]) {
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (exact, count) = (runs.iter().filter(|run| run.1).count(), runs.len());
    println!("  {name:<20} exact in {exact:>2} of {count:>2}, median {:>6.1} ms", runs[count / 2].0);
}
