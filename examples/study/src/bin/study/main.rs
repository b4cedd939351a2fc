//! Prints the study's tables. docs/study.md explains them.

mod attributes;
mod faults;
mod identification;
mod lab;
mod operators;
mod programs;
mod scores;
mod strength;
mod table;

use anyhow::Result;
use clap::{Parser, ValueEnum};

/// Repeats the study of the μMT paper, and compares relations with special values.
#[derive(Parser)]
#[command(bin_name = "cargo run -p mr-study --")]
struct Arguments {
    /// The parts to print [default: all]
    parts: Vec<Part>,
    /// How many seeds `groups` averages over
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    seeds: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The mutation score of each program, with default settings
    Scores,
    /// RQ1: mapping rules against random guessing
    Guessing,
    /// RQ1: what `cargo mr discover` finds
    Discovery,
    /// RQ2: score and coverage at 10, 50 and 100 groups
    Groups,
    /// RQ3 to RQ5: JFuzz, equalities against inequalities, and each operator
    Operators,
    /// The four real faults of NumberUtil
    Faults,
    /// The four matrix mutants, against relations and special values
    Matrix,
}

fn main() -> Result<()> {
    let Arguments { parts, seeds } = Arguments::parse();
    let wanted = |part: &&Part| parts.is_empty() || parts.contains(part);
    let mut reference = scores::Reference::default();
    for part in Part::value_variants().iter().filter(wanted) {
        let tables = match part {
            Part::Scores => vec![strength::by_default(reference.get()?)],
            Part::Guessing => vec![identification::guessing()?],
            Part::Discovery => vec![identification::discovery()?],
            Part::Groups => vec![strength::by_groups(reference.get()?, seeds)?],
            Part::Operators => operators::tables(reference.get()?)?,
            Part::Faults => vec![faults::number_util()?],
            Part::Matrix => vec![faults::matrix()?],
        };
        tables.iter().for_each(|table| println!("{table}"));
    }
    Ok(())
}
