//! `cargo mr score`

mod print;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::Status;
use crate::interrupt::OnInterrupt;
use crate::jobs::lock;
use crate::options::{Global, Selection};
use crate::score::{self, MutantSelection, Results, Scores, Settings, Shard, Totals};
use crate::source::diff::Diff;
use crate::ui;
use crate::workspace::{Function, Workspace};
use print::Printer;

#[derive(clap::Args)]
pub struct Args {
    /// Fail if the total score is below this, or if there is no mutant
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min_score: Option<f64>,
    /// Run only the K-th of N parts of the mutants, counting from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Mutate only the lines that this unified diff changes; `-` reads standard input
    #[arg(short = 'D', long, value_name = "FILE")]
    in_diff: Option<PathBuf>,
    /// Do not mutate this function, as `#[mutants::skip]` on it would say
    #[arg(long, value_name = "FUNCTION")]
    skip: Vec<String>,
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
    let diff = args.in_diff.as_deref().map(|file| read_diff(file, workspace.root())).transpose()?;
    let functions = workspace.functions(args.selection.function.as_deref())?;
    let settings = Settings {
        seeds: (0..args.seeds).map(|turn| global.seed().wrapping_add(turn)).collect(),
        cases: args.cases,
        mutants: MutantSelection { shard: args.shard, diff, skipped: args.skip.clone() },
        timeout: args.timeout.map(Duration::from_secs),
        ..Settings::new(global.seed())
    };
    let scores = score_and_print(&workspace, &functions, &settings, args.show_equivalent)?;
    // A change to the docs alone must not fail a gate.
    if args.in_diff.is_some() && scores.total.killable() == 0 {
        ui::note("the diff has no mutant to kill in the code that the annotated functions run");
        return Ok(Status::Success);
    }
    let Some(why) = args.min_score.and_then(|least| shortfall(&scores.total, least)) else {
        return Ok(Status::Success);
    };
    ui::status(format_args!("{}: {why}", console::style("failed").for_stderr().red().bold()));
    Ok(Status::Findings)
}

fn read_diff(file: &Path, root: &Path) -> Result<Diff> {
    let read = || {
        let mut bytes = Vec::new();
        if file == Path::new("-") {
            std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes)?;
        } else {
            bytes = std::fs::read(file)?;
        }
        Diff::parse(&String::from_utf8_lossy(&bytes))?.resolve(root)
    };
    read().with_context(|| format!("cannot use --in-diff {}", file.display()))
}

/// Prints each function as it is finished. An interrupt prints what is done by then, in the place of the totals.
fn score_and_print(
    workspace: &Workspace,
    functions: &[Function],
    settings: &Settings,
    show_equivalent: bool,
) -> Result<Scores> {
    let printer = Arc::new(Mutex::new(Printer::new(show_equivalent)));
    let results = Arc::new(Mutex::new(Results::default()));
    let print_what_is_done = {
        let (printer, results) = (Arc::clone(&printer), Arc::clone(&results));
        let (seeds, shard) = (settings.seeds.clone(), settings.mutants.shard);
        move || {
            let (mut printer, results) = (lock(&printer), lock(&results));
            let scores = Scores { interrupted: true, ..results.scores(&seeds, shard) };
            results.unfinished().into_iter().for_each(|function| printer.function(function));
            printer.totals(&scores);
            _ = ui::json(&scores);
        }
    };
    let ((), guard) = OnInterrupt::after(|| anyhow::Ok(((), print_what_is_done)))?;
    let scores =
        score::score_into(workspace, functions, settings, &results, |it| lock(&printer).function(it))?;
    drop(guard);
    lock(&printer).totals(&scores);
    ui::json(&scores)?;
    Ok(scores)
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
        let total =
            Totals::new([vec![(Killed, None); killed], vec![(Survived, None); 100 - killed]].concat(), []);
        assert_eq!(shortfall(&total, killed as f64), None);
        assert!(shortfall(&total, killed as f64 + 0.01).is_some());
    }
    assert!(shortfall(&Totals::new([], []), 0.0).is_some());
}
