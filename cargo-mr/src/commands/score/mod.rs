//! `cargo mr score`

mod print;

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::Status;
use crate::options::{Global, Selection};
use crate::score::{self, Settings, Shard, Totals};
use crate::ui;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Fail if the total score is below this, or if there is no mutant
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min_score: Option<f64>,
    /// Run only the K-th of N parts of the mutants, counting from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Groups that each relation checks against each mutant [default: as under `cargo test`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    cases: Option<u64>,
    /// Repeat with this many consecutive seeds; the JSON has each, and the figures are the first's
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=10_000))]
    seeds: u64,
    /// List the likely equivalent mutants too
    #[arg(long)]
    show_equivalent: bool,
    /// Seconds after which a test has hung [default: 10 more than 50 times the original's]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=1_000_000))]
    timeout: Option<u64>,
    #[command(flatten)]
    selection: Selection,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        // Scores in the JSON are shares, and one copied from there would let nearly anything pass.
        Ok(share) if 0.0 < share && share < 1.0 && !text.ends_with('%') => {
            Err("this is a percentage: for 0.9, write 90")
        }
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent),
        _ => Err("write a percentage from 0 to 100, such as 90"),
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let workspace = Workspace::load(&args.selection.cargo)?;
    let functions = workspace.functions(args.selection.function.as_deref())?;
    let settings = Settings {
        seeds: (0..args.seeds).map(|turn| global.seed().wrapping_add(turn)).collect(),
        cases: args.cases,
        shard: args.shard,
        timeout: args.timeout.map(Duration::from_secs),
        ..Settings::new(global.seed())
    };
    let scores = score::score(&workspace, &functions, &settings)?;
    print::scores(&scores, args.show_equivalent);
    ui::json(&scores)?;
    let Some(why) = args.min_score.and_then(|least| shortfall(&scores.total, least)) else {
        return Ok(Status::Success);
    };
    ui::status(format_args!("{}: {why}", console::style("failed").for_stderr().red().bold()));
    Ok(Status::Findings)
}

fn shortfall(total: &Totals, least: f64) -> Option<String> {
    if total.killable() == 0 {
        return Some("--min-score needs a mutant to kill, and there is none".to_owned());
    }
    // In this order a score of exactly the minimum is not rounded below it.
    let percent = (total.killed * 100) as f64 / total.killable() as f64;
    (percent < least)
        .then(|| format!("the score of {} is below --min-score {least}", print::percent(total.score)))
}

#[test]
fn a_score_of_exactly_the_minimum_passes() {
    use score::MutantStatus::{Killed, Survived};
    for killed in 0..=100 {
        let total = Totals::new([vec![Killed; killed], vec![Survived; 100 - killed]].concat(), []);
        assert_eq!(shortfall(&total, killed as f64), None);
        assert!(shortfall(&total, killed as f64 + 0.01).is_some());
    }
    assert!(shortfall(&Totals::new([], []), 0.0).is_some());
}
