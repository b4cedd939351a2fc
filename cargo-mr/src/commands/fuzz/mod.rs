//! `cargo mr fuzz`

mod print;

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use super::Status;
use crate::fuzz::{self, Results, Settings, Verdict};
use crate::options::{Global, Selection};
use crate::ui;
use crate::workspace::Workspace;

const DEFAULT_SECONDS: u64 = 60;

#[derive(clap::Args)]
pub struct Args {
    /// How long to search, after the build [default: 60, unless --runs is given]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    time: Option<u64>,
    /// Stop when this many groups have been drawn for each relation
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 60))]
    runs: Option<u64>,
    /// Go on with the other relations after one has failed
    #[arg(long)]
    keep_going: bool,
    /// Seconds after which a group of ordinary inputs has hung
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = value_parser!(u64).range(1..=1_000_000))]
    timeout: u64,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let workspace = Workspace::load(&args.selection.cargo)?;
    let functions = workspace.functions(args.selection.function.as_deref())?;
    let settings = Settings {
        seed: global.seed(),
        time: args.time.or(args.runs.is_none().then_some(DEFAULT_SECONDS)).map(Duration::from_secs),
        runs: args.runs,
        timeout: Duration::from_secs(args.timeout),
        keep_going: args.keep_going,
    };
    let report = move |results: &Results| {
        print::results(results, &settings);
        ui::json(&print::json(results, settings.seed))
    };
    let results = fuzz::fuzz(&workspace, &functions, &settings, move |results| _ = report(results))?;
    report(&results)?;
    let all_held = results.relations.iter().all(|relation| relation.verdict() == Verdict::Held);
    Ok(if all_held { Status::Success } else { Status::Findings })
}
