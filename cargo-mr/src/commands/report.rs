//! `cargo mr report`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use console::style;
use mr_runtime::wire::Variables;
use serde::Serialize;

use super::Status;
use crate::options::{Global, Selection};
use crate::report::{GroupsFile, Report, Settings, TestStatus};
use crate::workspace::Workspace;
use crate::{files, say, score, text, ui};

const MOST_CASES: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write [default: target/mr/report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write every group that is run, with its inputs, outputs and verdict, to a .csv or .jsonl file
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// Add the mutation score, the kill matrix, and the source with its survivors
    #[arg(long)]
    score: bool,
    /// Groups that each relation checks [default: $MR_CASES, else as under `cargo test`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_CASES))]
    cases: Option<u64>,
    /// Seconds after which one group has hung
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000))]
    timeout: u64,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Document<'a> {
    file: &'a Path,
    groups_file: Option<&'a Path>,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let cases = args.cases.map_or_else(cases_from_environment, |cases| Ok(Some(cases)))?;
    let groups = args.groups.as_deref().map(GroupsFile::new).transpose()?;
    let workspace = Workspace::load(&args.selection.cargo)?;
    let file = args.out.clone().unwrap_or_else(|| workspace.output_folder().join("report.html"));
    ensure!(!file.is_dir(), "--out takes a file, and {} is a folder", file.display());
    ensure!(args.groups.as_ref() != Some(&file), "--groups and --out name the same file");
    let functions = workspace.functions(args.selection.function.as_deref())?;

    let settings = Settings { seed: global.given_seed(), cases, timeout: Duration::from_secs(args.timeout) };
    let mut report = Report::of(&workspace, &functions, &settings, groups.as_ref());
    let score_settings = score::Settings { cases, ..score::Settings::new(global.seed()) };
    let scored = if args.score { report.add_scores(&workspace, &score_settings) } else { Ok(()) };
    files::write_atomically(&file, report.html()?.as_bytes())?;

    let tests = report.functions.iter().flat_map(|function| &function.relations);
    let failures = tests.filter(|test| test.verdict != TestStatus::Held);
    ui::table("", failures.map(|it| [style(it.verdict).red().bold().to_string(), it.test.clone()]));
    say!("{}; the report is in {}", report.headline(), file.display());
    if let Some(groups) = &groups {
        let count = report.write_groups(groups)?;
        let groups_are = if count == 1 { "group is" } else { "groups are" };
        say!("{} {groups_are} in {}", text::thousands(count), groups.path().display());
    }
    scored.context("the report has no score")?;
    if args.score && report.total.failed > 0 {
        ui::note("a function is scored only if all its relations hold");
    }
    ui::json(&Document { file: &file, groups_file: args.groups.as_deref(), report: &report })?;
    Ok(if report.total.failed > 0 { Status::Findings } else { Status::Success })
}

fn cases_from_environment() -> Result<Option<u64>> {
    let cases = Variables::of_this_process().cases().map_err(anyhow::Error::msg)?;
    ensure!(
        cases.is_none_or(|cases| cases <= MOST_CASES),
        "MR_CASES can be at most {MOST_CASES} for a report"
    );
    Ok(cases)
}
