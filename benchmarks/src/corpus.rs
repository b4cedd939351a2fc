//! How often the relations of corpus/ fail on correct code, and how often they catch a planted error.

use crate::{cargo, print_heading, print_row};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const USAGE: &str = "corpus [--seeds N] [--only WORD]";

pub struct Options {
    seeds: u64,
    /// A part of the name of each relation to run.
    only: String,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options> {
        let mut options = Options { seeds: 100, only: String::new() };
        while let Some(flag) = arguments.next() {
            match (flag.as_str(), arguments.next()) {
                ("--seeds", Some(count)) => {
                    let seeds = count.parse().ok().filter(|&seeds| seeds > 0);
                    options.seeds = seeds.context("--seeds takes a whole number above 0")?;
                }
                ("--only", Some(word)) => options.only = word,
                _ => bail!("`{flag}` is unknown or lacks its value; the usage is: {USAGE}"),
            }
        }
        Ok(options)
    }
}

/// What one relation did over all seeds.
#[derive(Default)]
struct Record {
    alarms: Vec<u64>,
    /// The report of the first alarm.
    report: Option<String>,
    misses: Vec<u64>,
}

/// Each relation's name, with its report if it failed.
type Verdicts = BTreeMap<String, Option<String>>;

pub fn measure(options: &Options) -> Result<()> {
    let arguments = ["--package", "mr-corpus", "--lib", "--profile", "corpus"];
    let program = cargo::build_tests(env!("CARGO_MANIFEST_DIR").as_ref(), &arguments)?.program;
    let mut records = BTreeMap::<String, Record>::new();
    for seed in 1..=options.seeds {
        let planted = run(&program, seed, &options.only, true)?;
        for (name, alarm) in run(&program, seed, &options.only, false)? {
            // "Checked too little" fails a test too, and has caught nothing.
            let is_caught =
                planted[&name].as_ref().is_some_and(|report| report.contains("relation violated"));
            let record = records.entry(name).or_default();
            if let Some(report) = alarm {
                record.alarms.push(seed);
                record.report.get_or_insert(report);
            } else if !is_caught {
                record.misses.push(seed);
            }
        }
    }
    print_faults(&records);
    print_rates(&records, options.seeds);
    Ok(())
}

fn run(program: &Path, seed: u64, only: &str, is_planted: bool) -> Result<Verdicts> {
    let mut command = cargo::seeded(program, seed);
    command.env("CORPUS_PLANTED", if is_planted { "1" } else { "0" }).env_remove("RUST_TEST_NOCAPTURE");
    let output = command.arg(only).output()?;
    let text = String::from_utf8(output.stdout)?;
    ensure!(
        text.contains("\ntest result: "),
        "the corpus ended early on seed {seed}:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let verdicts = verdicts(&text)?;
    ensure!(!verdicts.is_empty(), "no relation has `{only}` in its name");
    Ok(verdicts)
}

fn verdicts(text: &str) -> Result<Verdicts> {
    let results = text.lines().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
    results
        .map(|(name, result)| {
            let report = match result {
                "ok" => None,
                _ => Some(report_of(name, text).with_context(|| format!("{name} gave no report"))?.into()),
            };
            Ok((name.into(), report))
        })
        .collect()
}

fn report_of<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("---- {name} stdout ----"))?;
    Some(rest.split("\n---- ").next()?.split("\nfailures:").next()?.trim())
}

fn print_faults(records: &BTreeMap<String, Record>) {
    for (name, record) in records {
        if let Some(report) = &record.report {
            println!("\nalarm: {name}, on seeds {:?}\n{report}", record.alarms);
        }
    }
    for (name, record) in records.iter().filter(|(_, record)| !record.misses.is_empty()) {
        println!("\nmiss: {name}, on seeds {:?}", record.misses);
    }
}

fn print_rates(records: &BTreeMap<String, Record>, seeds: u64) {
    print_heading(
        &format!("The corpus, on seeds 1 to {seeds}"),
        &["relations", "with an alarm", "with a miss", "runs with an alarm", "planted errors caught"],
    );
    let precision = |name: &str| if name.contains("_f32::") { "f32" } else { "f64" };
    let precisions: BTreeSet<&str> = records.keys().map(|name| precision(name)).collect();
    for row in precisions.into_iter().rev().chain(["all"]) {
        let chosen = records.iter().filter(|(name, _)| row == "all" || row == precision(name));
        let (alarms, misses): (Vec<usize>, Vec<usize>) =
            chosen.map(|(_, record)| (record.alarms.len(), record.misses.len())).unzip();
        let relations_with = |counts: &[usize]| counts.iter().filter(|&&count| count > 0).count().to_string();
        let runs = alarms.len() * seeds as usize;
        // A run that fails without the error says nothing about whether the error is seen.
        let quiet = runs - alarms.iter().sum::<usize>();
        let caught = quiet - misses.iter().sum::<usize>();
        print_row(
            row,
            &[
                alarms.len().to_string(),
                relations_with(&alarms),
                relations_with(&misses),
                share(runs - quiet, runs),
                share(caught, quiet),
            ],
        );
    }
}

fn share(part: usize, whole: usize) -> String {
    match whole {
        0 => "no runs".into(),
        _ => format!("{part} of {whole} ({:.2}%)", 100.0 * part as f64 / whole as f64),
    }
}
