//! `cargo mr list`

use anyhow::Result;

use serde_json::{Value, json};

use super::Status;
use crate::options::{Global, Selection};

use crate::workspace::{Function, Test, Workspace};
use crate::{say, text, ui};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: &Args, _: &Global) -> Result<Status> {
    let workspace = Workspace::load(&args.selection.cargo)?;
    let functions = match &args.selection.function {
        Some(filter) => workspace.functions(Some(filter))?,
        None => workspace.all_functions()?,
    };
    functions.iter().for_each(print);
    let relations = functions.iter().map(|function| function.relations().count()).sum();
    say!("{}, {}", text::count(functions.len(), "function"), text::count(relations, "relation"));
    if functions.is_empty() {
        ui::note(
            "put `#[mr_runtime::metamorphic]` on a function, or look further with --workspace or --features",
        );
    }
    ui::json(&json!({ "functions": functions.iter().map(function_json).collect::<Vec<_>>() }))?;
    Ok(Status::Success)
}

fn print(function: &Function) {
    ui::heading(function.signature(), function.location());
    let relations = function.relations().map(|test| {
        let kind = if test.deterministic { "deterministic" } else { "non-deterministic" };
        let when =
            if test.when.is_empty() { String::new() } else { format!(", when {}", test.when.join(" && ")) };
        vec![test.name.clone(), test.class().to_owned(), kind.to_owned(), test.statement() + &when]
    });
    let known = function
        .known_outputs()
        .map(|test| vec![test.name.clone(), String::new(), "known output".to_owned()]);
    ui::table("  ", relations.chain(known));
    if function.relations().next().is_none() {
        say!("  no relation yet: try `cargo mr discover {}`", function.short_name());
    }
    say!();
}

fn function_json(function: &Function) -> Value {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let relation = |test: &Test| {
        json!({
            "name": test.name,
            "test": test.test,
            "line": test.line,
            "dmo": given(&test.dmo),
            "rel": given(&test.rel),
            "compose": test.compose,
            "when": test.when,
            "class": test.class(),
            "deterministic": test.deterministic,
        })
    };
    json!({
        "name": function.name,
        "module": function.module,
        "package": function.program.package,
        "file": function.path,
        "line": function.line,
        "parameters": function.parameters.iter().map(|it| json!({ "name": it.name, "type": it.ty })).collect::<Vec<_>>(),
        "output": function.output,
        "relations": function.relations().map(relation).collect::<Vec<_>>(),
        "known_outputs": function.known_outputs().map(|test| &test.test).collect::<Vec<_>>(),
    })
}
