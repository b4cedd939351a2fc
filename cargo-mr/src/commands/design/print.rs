//! What `cargo mr design` prints.

use anyhow::Result;
use console::style;
use mr_syntax::print;
use serde_json::json;

use super::Designed;
use crate::design::{Attribute, Draft, Inputs, rules};
use crate::discover::SourceStatus;
use crate::report::{Run, TestStatus};
use crate::workspace::Function;
use crate::{say, text, ui};

pub fn attribute(attribute: &Attribute, name: Option<&str>) -> String {
    let name = name.map_or(String::new(), |name| format!("name = {name}, "));
    format!("#[metamorphic({name}{})]", attribute.arguments())
}

pub fn verdict(draft: &Draft, run: &Run, inputs: &Inputs) {
    if run.verdict == TestStatus::Held {
        say!("{} in {} groups", style("held").green().bold(), text::thousands(run.checked));
        return;
    }
    let message = message(run).unwrap_or_default();
    say!("{message}");
    // A test that fails by itself names its inputs, but a program that had to be ended cannot.
    if let (TestStatus::Hung | TestStatus::Crashed, Some(group)) = (run.verdict, &run.failing) {
        say!("  at {}", text::inputs(&group.inputs));
    }
    if run.verdict == TestStatus::Violated {
        say!("\nEither the relation does not follow from the specification, or the code has a fault.");
        if draft.rule.comparison().is_order() && draft.when.is_none() {
            inputs.turning_point(&draft.dmo).into_iter().for_each(ui::note);
        }
    }
}

/// What `cargo test` would print, without the lines about a test that exists only in the scratch copy.
fn message(run: &Run) -> Option<String> {
    let is_kept = |line: &&str| !line.starts_with(" --> ") && !line.starts_with("  replay ");
    Some(run.message.as_ref()?.lines().filter(is_kept).collect::<Vec<_>>().join("\n"))
}

/// The flags that give this draft without a question.
pub fn flags(draft: &Draft) -> String {
    let printed = |expression: &Option<syn::Expr>| expression.as_ref().map(|it| print::expression(it));
    let values = [
        ("--dmo", Some(draft.dmo.text.clone())),
        ("--vars", draft.vars.clone()),
        ("--field", draft.field.clone()),
        ("--rule", Some(rules::name(draft.rule).to_owned())),
        ("-k", printed(&draft.k)),
        ("-g", printed(&draft.g)),
        ("--when", printed(&draft.when)),
    ];
    let flag =
        |(flag, value): (&str, Option<String>)| Some(format!("{flag} {}", shlex::try_quote(&value?).ok()?));
    values.into_iter().filter_map(flag).collect::<Vec<_>>().join(" ")
}

pub fn outcome(function: &Function, designed: &Designed) {
    let fails = designed.run.verdict != TestStatus::Held;
    match designed.status {
        SourceStatus::Written if fails => {
            say!("wrote it to {}; its test fails on the code as it is now", function.path.display())
        }
        SourceStatus::Written => say!("wrote it to {}", function.path.display()),
        SourceStatus::Present => say!("`{}` has this relation already", function.name),
        SourceStatus::Declined => say!("nothing was written"),
        SourceStatus::New => say!("nothing was written; add it to the source with --write"),
    }
}

pub fn json(function: &Function, designed: &Designed, text: &str) -> Result<()> {
    let Designed { draft, attribute, run, status } = designed;
    ui::json(&json!({
        "function": function.name,
        "module": function.module,
        "file": function.path,
        "line": function.line,
        "rule": rules::name(draft.rule),
        "dmo": attribute.dmo,
        "rel": attribute.rel,
        "when": attribute.when,
        "vars": attribute.vars,
        "attribute": text,
        "verdict": run.verdict,
        "groups": run.checked,
        "message": message(run),
        "status": status,
    }))
}
