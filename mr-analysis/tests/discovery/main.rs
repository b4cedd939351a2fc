//! The search, on functions whose relations are known.

mod evolution;
mod laws;
mod model;
mod papers;
mod piecewise;

use mr_analysis::discovery::{Findings, Options};

fn seeded(seed: u64) -> Options {
    Options { seed, ..Options::default() }
}

#[track_caller]
fn assert_has(findings: &Findings, wanted: &[&str]) {
    let found = model::lines(findings);
    let missing: Vec<_> = wanted.iter().filter(|line| !found.iter().any(|it| it == *line)).collect();
    assert!(missing.is_empty(), "missing {missing:#?} in {found:#?}");
}
