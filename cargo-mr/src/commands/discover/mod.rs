//! `cargo mr discover`

mod confirm;
mod print;

use std::iter::repeat;
use std::time::Duration;

use anyhow::{Result, ensure};
use mr_analysis::discovery::{Function as MathFunction, Options, Symbol, parse_symbol};

use super::Status;
use crate::discover::{self, Discovery, Given, Held, Settings, SourceStatus, Verified};
use crate::options::{Global, Selection};
use crate::say;
use crate::setup::{self, Prepared, Selected};
use crate::source::{Added, Addition, Arguments};
use crate::workspace::{Function, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Search this input pattern in place of the built-in operators; repeat it to relate several follow-ups
    #[arg(long, value_name = "DMO", allow_hyphen_values = true)]
    dmo: Vec<String>,
    /// Further drawn values for --dmo, such as "y = like(x)"
    #[arg(long, value_name = "VARS", requires = "dmo")]
    vars: Vec<String>,
    /// Settings for a function that has no attribute, such as "domain(n = 0..20)" or "types(T = f64)"
    #[arg(long, value_name = "SETTINGS", value_parser = settings)]
    with: Vec<String>,
    /// Functions that GEP may use besides + - * / [default: sqrt,exp,ln]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    functions: Vec<MathFunction>,
    /// Constants that relations may use: PI, 9.81, GRAVITY=9.81
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, value_parser = parse_symbol)]
    constants: Vec<Symbol>,
    /// Keep every relation that holds, and not only the few strongest; this runs no mutants
    #[arg(long)]
    all: bool,
    /// Choose the relations without building and running mutants
    #[arg(long)]
    no_mutants: bool,
    /// Add the relations to the source as attributes
    #[arg(long)]
    write: bool,
    /// Ask about each relation, and add those that you confirm
    #[arg(short, long)]
    interactive: bool,
    /// Use gene expression programming (GEP) alone
    #[arg(long, conflicts_with = "no_gep")]
    no_templates: bool,
    /// Use the templates alone
    #[arg(long)]
    no_gep: bool,
    /// Fresh groups to verify each relation on [default: 20000, or 200000 before writing]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// How long one call may take before it counts as a hang
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// How long to search one function
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    selection: Selection,
}

pub(super) fn settings(text: &str) -> Result<String> {
    let arguments: Arguments = text.parse()?;
    ensure!(
        !arguments.is_empty() && !arguments.is_relation(),
        "give settings such as `domain(..)`, with no `dmo` or `rel`"
    );
    Ok(text.to_owned())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|number| (0.001..=1e6).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1000000")
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let writes = args.write || args.interactive;
    let settings = Settings {
        search: Options {
            seed: global.seed(),
            all: args.all,
            templates: !args.no_templates,
            gep: !args.no_gep,
            functions: args.functions.clone(),
            constants: args.constants.clone(),
            ..Options::default()
        },
        given: Given::new(&args.dmo, &args.vars)?,
        cases: args.cases.unwrap_or(if writes { 200_000 } else { 20_000 }),
        timeout: args.timeout,
        time_limit: args.time_limit,
        mutants: !args.no_mutants,
    };
    let workspace = Workspace::load(&args.selection.cargo)?;
    let Selected { annotated: mut functions, bare } =
        setup::select(&workspace, args.selection.function.as_deref())?;
    ensure!(
        args.with.is_empty() || !bare.is_empty(),
        "--with is for a function with no attribute; put these settings in a `#[metamorphic(..)]` of their own"
    );
    // Several targets may include one file.
    functions.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    let prepared = setup::prepare(&workspace, bare, &args.with)?;
    let mut discoveries = Vec::new();
    if !functions.is_empty() {
        discoveries = discover::discover(&workspace, &functions, &settings)?;
    }
    discoveries.extend(discover_in_copy(&prepared, &settings)?);
    discoveries.sort_by_key(|it| (&it.function.path, it.function.line));

    discoveries.iter().for_each(|discovery| print::function(discovery, args.all));
    print::summary(&discoveries, writes);
    if args.interactive {
        confirm::ask(&mut discoveries)?;
    } else if writes && !workspace.options.running.unconfined {
        confirm::decline_unsafe(&prepared, &mut discoveries);
    }
    if writes {
        let changes = write(&prepared, &mut discoveries)?;
        print::written(&discoveries);
        changes.iter().for_each(|sentence| say!("{sentence}"));
    }
    print::json(&discoveries, global.seed())?;
    Ok(if discoveries.iter().any(|it| it.problem.is_some()) { Status::Findings } else { Status::Success })
}

/// Searches the functions that have no attribute.
fn discover_in_copy<'a>(prepared: &'a Prepared, settings: &Settings) -> Result<Vec<Discovery<'a>>> {
    let mut discoveries = match &prepared.copy {
        Some((copy, functions)) if !functions.is_empty() => discover::discover(copy, functions, settings)?,
        _ => Vec::new(),
    };
    for Discovery { function, notes, problem, .. } in &mut discoveries {
        let message = problem.as_ref().map_or("", |it| &it.message);
        if notes.iter().any(|note| note.contains("`domain`")) || message.contains("`domain`") {
            notes.push(
                "it has no attribute, so a domain goes on the command line: --with 'domain(n = 0..20)'"
                    .to_owned(),
            );
        }
        if message.contains("os error") || message.contains("Os {") {
            notes.extend(function.program.confinement.as_ref().map(|it| it.advice()));
        }
        notes.extend(prepared.outside(function).map(|name| {
            format!(
                "it uses `{name}`, and `cargo test` would run a relation on it unconfined, with drawn inputs"
            )
        }));
        notes.splice(..0, prepared.notes(function).iter().cloned());
    }
    discoveries.extend(prepared.refused.iter().map(|(function, why)| Discovery::refused(function, why)));
    Ok(discoveries)
}

/// The relations that are not in the source and not declined, each with its function.
fn new_relations<'a>(discoveries: &'a mut [Discovery]) -> Vec<(&'a Function, &'a mut Verified<Held>)> {
    let all = discoveries.iter_mut().flat_map(|it| repeat(it.function).zip(&mut it.relations));
    all.filter(|(_, relation)| relation.result.status == SourceStatus::New).collect()
}

/// Gives a sentence on each change that is no attribute of a function.
fn write(prepared: &Prepared, discoveries: &mut [Discovery]) -> Result<Vec<String>> {
    let new = new_relations(discoveries);
    let additions = new.iter().map(|(function, Verified { candidate, .. })| Addition {
        function,
        name: Some(candidate.name.clone()),
        arguments: candidate.arguments(),
    });
    let (outcomes, changes) = prepared.add_attributes(&additions.collect::<Vec<_>>())?;
    for ((_, relation), added) in new.into_iter().zip(outcomes) {
        relation.result.status =
            if added == Added::AlreadyThere { SourceStatus::Present } else { SourceStatus::Written };
    }
    Ok(changes)
}
