//! `cargo mr discover`

mod confirm;
mod print;

use std::iter::repeat;
use std::time::Duration;

use anyhow::Result;
use mr_analysis::discovery::{Function as MathFunction, Options, Symbol, parse_symbol};

use super::Status;
use crate::discover::{self, Discovery, Given, Held, Settings, SourceStatus, Verified};
use crate::options::{Global, Selection};
use crate::source::{Added, Addition, add_attributes};
use crate::workspace::{Function, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Search this input pattern in place of the built-in operators; repeat it to relate several follow-ups
    #[arg(long, value_name = "DMO", allow_hyphen_values = true)]
    dmo: Vec<String>,
    /// Further drawn values for --dmo, such as "y = like(x)"
    #[arg(long, value_name = "VARS", requires = "dmo")]
    vars: Vec<String>,
    /// Functions that GEP may use besides + - * / [default: sqrt,exp,ln]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    functions: Vec<MathFunction>,
    /// Constants that relations may use: PI, 9.81, GRAVITY=9.81
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, value_parser = parse_symbol)]
    constants: Vec<Symbol>,
    /// Keep redundant relations: inverses, implied inequalities, and pieces for every operator
    #[arg(long)]
    all: bool,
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
    };
    let workspace = Workspace::load(&args.selection.cargo)?;
    let mut functions = workspace.functions(args.selection.function.as_deref())?;
    // Several targets may include one file.
    functions.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    let mut discoveries = discover::discover(&workspace, &functions, &settings)?;

    discoveries.iter().for_each(|discovery| print::function(discovery, args.all));
    print::summary(&discoveries, writes);
    if args.interactive {
        confirm::ask(&mut discoveries)?;
    }
    if writes {
        write(&workspace, &mut discoveries)?;
        print::written(&discoveries);
    }
    print::json(&discoveries, global.seed())?;
    Ok(if discoveries.iter().any(|it| it.problem.is_some()) { Status::Findings } else { Status::Success })
}

/// The relations that are not in the source and not declined, each with its function.
fn new_relations<'a>(discoveries: &'a mut [Discovery]) -> Vec<(&'a Function, &'a mut Verified<Held>)> {
    let all = discoveries.iter_mut().flat_map(|it| repeat(it.function).zip(&mut it.relations));
    all.filter(|(_, relation)| relation.result.status == SourceStatus::New).collect()
}

fn write(workspace: &Workspace, discoveries: &mut [Discovery]) -> Result<()> {
    let new = new_relations(discoveries);
    let additions = new.iter().map(|(function, Verified { candidate, .. })| Addition {
        function,
        name: Some(candidate.name.clone()),
        arguments: candidate.arguments(),
    });
    let outcomes = add_attributes(workspace, &additions.collect::<Vec<_>>())?;
    for ((_, relation), added) in new.into_iter().zip(outcomes) {
        relation.result.status =
            if added == Added::AlreadyThere { SourceStatus::Present } else { SourceStatus::Written };
    }
    Ok(())
}
