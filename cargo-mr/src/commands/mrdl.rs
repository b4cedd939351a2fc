//! `cargo mr mrdl export` and `cargo mr mrdl import`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use console::style;
use mr_syntax::names::snake_case;
use serde::Serialize;
use serde_json::json;

use super::Status;
use crate::mrdl::{self, Obstacle, Relation, Set, Surroundings, export, import};
use crate::options::{CargoOptions, Global, Selection};
use crate::source::{self, Added, Addition};
use crate::workspace::{self, Function, Workspace};
use crate::{say, text, ui};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write relations to an MRDL file
    Export(Export),
    /// Print the relations of an MRDL file as attributes, or write them into the source
    Import(Import),
}

#[derive(clap::Args)]
pub struct Export {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
pub struct Import {
    /// The file to read
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Add the attributes to the source
    #[arg(long)]
    write: bool,
    /// The function that the relations are for [default: the file's `operation`]
    #[arg(long, value_name = "FUNCTION")]
    function: Option<String>,
    #[command(flatten)]
    cargo: CargoOptions,
}

/// Something that one side has and the other does not get.
#[derive(Serialize)]
struct Loss {
    function: String,
    name: Option<String>,
    line: u64,
    reason: String,
}

const MIXES_AND_WITH_OR: &str = "mixes AND with OR; MRDL gives them no order, and here AND binds tighter";

pub fn run(args: &Args, _: &Global) -> Result<Status> {
    match args {
        Args::Export(args) => run_export(args),
        Args::Import(args) => run_import(args),
    }
}

fn run_export(args: &Export) -> Result<Status> {
    let workspace = Workspace::load(&args.selection.cargo)?;
    let all = workspace.functions(None)?;
    let functions = workspace::select(all.clone(), args.selection.function.as_deref())?;
    let (mut sets, mut left_out, mut not_kept) = (Vec::new(), Vec::new(), Vec::new());
    for function in &functions {
        let surroundings = Surroundings::of(function, workspace.root());
        let mut relations = Vec::new();
        for test in function.checks() {
            let subject = format!("`{}` of `{}`", test.name, function.name);
            let (name, line) = (Some(test.name.clone()), test.line as u64);
            let loss = |reason| Loss { function: function.name.clone(), name, line, reason };
            match export::relation(test, &surroundings) {
                Err(reason) => {
                    ui::warn(format_args!("left out {subject}: {reason}"));
                    left_out.push(loss(reason.to_string()));
                }
                Ok(relation) => {
                    let keys = export::keys_not_kept(test, &surroundings);
                    if !keys.is_empty() {
                        let reason = format!("MRDL has no `{}`", keys.join("`, `"));
                        ui::warn(format_args!("{subject} is exported without some settings: {reason}"));
                        not_kept.push(loss(reason));
                    }
                    if export::has_tolerance(&relation) {
                        ui::note(format_args!(
                            "MRDL has no `tol`: only cargo mr will read that of {subject}"
                        ));
                    }
                    if relation.mixes_and_with_or {
                        ui::note(format_args!("{subject} {MIXES_AND_WITH_OR}"));
                    }
                    relations.push(relation);
                }
            }
        }
        if !relations.is_empty() {
            let is_unique = workspace::named(&all, &function.name).len() == 1;
            sets.push(Set {
                operation: if is_unique { function.name.clone() } else { function.full_name() },
                relations,
            });
        }
    }

    let names = |set: &Set| -> Vec<_> {
        set.relations.iter().map(|it| json!({ "function": set.operation, "name": it.name })).collect()
    };
    let exported: Vec<_> = sets.iter().flat_map(names).collect();
    if sets.is_empty() {
        ui::warn(format_args!("there is no relation to export, so {} was not written", args.out.display()));
    } else {
        crate::files::write_atomically(&args.out, &mrdl::write(&sets)?)?;
        let (relations, functions) =
            (text::count(exported.len(), "relation"), text::count(sets.len(), "function"));
        say!("wrote {relations} of {functions} to {}{}", args.out.display(), left_out_text(&left_out));
    }
    if sets.len() > 1 {
        ui::note("MT4WS takes one function to a file; for that, name the function to export");
    }
    let file = (!sets.is_empty()).then_some(&args.out);
    ui::json(
        &json!({ "file": file, "relations": exported, "left_out": left_out, "settings_left_out": not_kept }),
    )?;
    Ok(if sets.is_empty() { Status::Findings } else { Status::Success })
}

fn left_out_text(left_out: &[Loss]) -> String {
    if left_out.is_empty() { String::new() } else { format!("; {} left out", left_out.len()) }
}

/// A relation of the file, as an attribute.
struct Imported<'a> {
    operation: &'a str,
    function: Option<&'a Function>,
    line: u64,
    attribute: import::Attribute,
    /// The function has a relation that exports to the same.
    present: bool,
}

fn run_import(args: &Import) -> Result<Status> {
    let sets = mrdl::read(&args.file)?;
    ensure!(
        args.function.is_none() || sets.len() <= 1,
        "--function needs a file for one function, and this one is for {}",
        sets.len()
    );
    // Printing needs no crate, so that a file can be looked at anywhere.
    let workspace = match Workspace::load(&args.cargo) {
        Err(_) if !args.write && args.cargo.manifest_path.is_none() && !is_inside_a_crate() => None,
        loaded => Some(loaded?),
    };
    let functions = workspace.as_ref().map(Workspace::all_functions).transpose()?.unwrap_or_default();

    let (mut imported, mut left_out) = (Vec::new(), Vec::new());
    for set in &sets {
        let operation = args.function.as_deref().unwrap_or(&set.operation);
        let function = target(&functions, operation, args.write)?;
        let surroundings =
            function.zip(workspace.as_ref()).map(|(it, workspace)| Surroundings::of(it, workspace.root()));
        let surroundings = surroundings.unwrap_or_default();
        let own = function.iter().flat_map(|it| it.relations());
        let own: Vec<Relation> = own.filter_map(|test| export::relation(test, &surroundings).ok()).collect();
        for relation in &set.relations {
            let (line, place) = (relation.line, format!("{}:{}", args.file.display(), relation.line));
            match import::attribute(relation, function.map(|it| &it.info), &surroundings) {
                Ok(attribute) => {
                    if relation.mixes_and_with_or {
                        ui::note(format_args!("the relation at {place} {MIXES_AND_WITH_OR}"));
                    }
                    let present = own.iter().any(|other| other.says_the_same(relation));
                    imported.push(Imported { operation, function, line, attribute, present });
                }
                Err(reason) => {
                    ui::warn(format_args!("left out the relation at {place}: {reason}"));
                    let (function, name) = (operation.to_owned(), relation.name.clone());
                    left_out.push(Loss { function, name, line, reason: reason.to_string() });
                }
            }
        }
    }

    let written = match &workspace {
        Some(workspace) if args.write => write(workspace, &mut imported)?,
        _ => vec![None; imported.len()],
    };
    let relations = print(&imported, &written);
    let present = imported.iter().filter(|it| it.present).count();
    let there = if present == 0 { String::new() } else { format!("; {present} already there") };
    let (verb, total) =
        if args.write { ("wrote", imported.len() - present) } else { ("read", imported.len()) };
    ui::status(format_args!("{verb} {}{there}{}", text::count(total, "relation"), left_out_text(&left_out)));
    ui::json(&json!({ "relations": relations, "left_out": left_out }))?;
    let mut obstacles = sets.iter().flat_map(|set| &set.relations).filter_map(Relation::obstacle);
    let is_damaged = obstacles.any(|obstacle| matches!(obstacle, Obstacle::Unreadable { .. }));
    Ok(if imported.is_empty() || is_damaged { Status::Findings } else { Status::Success })
}

fn is_inside_a_crate() -> bool {
    std::env::current_dir()
        .is_ok_and(|here| here.ancestors().any(|folder: &Path| folder.join("Cargo.toml").exists()))
}

/// The function that `operation` names in full. Only writing cannot do without it.
fn target<'a>(functions: &'a [Function], operation: &str, needed: bool) -> Result<Option<&'a Function>> {
    let mut named = workspace::named(functions, operation);
    if named.is_empty() {
        // `cargo mr wsdl` makes `parking_fee` of the operation `parkingFee`.
        named = workspace::named(functions, &snake_case(operation));
    }
    let missing = match (&named[..], operation.escape_debug()) {
        ([first, others @ ..], _)
            if others.iter().all(|it| (&it.path, it.line) == (&first.path, first.line)) =>
        {
            return Ok(Some(first));
        }
        ([], _) if operation.is_empty() => "the file names no `operation`".to_owned(),
        ([], name) => format!("no function called `{name}` carries #[metamorphic]"),
        (several, name) => {
            let paths: Vec<String> = several.iter().map(|it| it.full_name()).collect();
            bail!("`{name}` could be `{}`; choose with --function", paths.join("` or `"));
        }
    };
    ensure!(
        !needed,
        "{missing}\n  Put `#[mr_runtime::metamorphic]` on the function, or name it with --function."
    );
    ui::note(format_args!("{missing}, so the names of inputs are not checked"));
    Ok(None)
}

/// Adds what is not there yet, and gives each attribute that was written.
fn write(workspace: &Workspace, imported: &mut [Imported]) -> Result<Vec<Option<String>>> {
    let mut additions = Vec::new();
    for each in imported.iter().filter(|it| !it.present) {
        let (name, arguments) = (Some(each.attribute.name.clone()), each.attribute.arguments.clone());
        additions.push(Addition {
            function: each.function.context("no function to write to")?,
            name,
            arguments,
        });
    }
    let mut outcomes = source::add_attributes(workspace, &additions)?.into_iter();
    let written = imported.iter_mut().map(|each| match if each.present { None } else { outcomes.next() } {
        Some(Added::Written(text)) => Some(text),
        _ => {
            each.present = true;
            None
        }
    });
    Ok(written.collect())
}

/// Prints Rust that can be pasted, and gives the same for `--json`.
fn print(imported: &[Imported], written: &[Option<String>]) -> Vec<serde_json::Value> {
    let mut relations = Vec::new();
    for (index, (each, written)) in imported.iter().zip(written).enumerate() {
        if index == 0 || imported[index - 1].operation != each.operation {
            let unknown = || each.operation.escape_debug().to_string();
            let heading =
                each.function.map_or_else(unknown, |it| format!("{}  {}", it.signature(), it.location()));
            say!("{}", style(format!("// {heading}")).bold());
        }
        let import::Attribute { name, arguments } = &each.attribute;
        let attribute =
            written.clone().unwrap_or_else(|| format!("#[metamorphic(name = {name}, {arguments})]"));
        say!("{attribute}{}", style(if each.present { " // already there" } else { "" }).dim());
        relations.push(json!({
            "function": each.operation,
            "line": each.line,
            "attribute": attribute,
            "already_there": each.present,
            "written": written.is_some(),
        }));
    }
    relations
}
