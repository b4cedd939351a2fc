//! `cargo mr design`

mod print;
mod prompt;
mod questions;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use console::style;
use mr_syntax::names::is_identifier;

use super::Status;
use crate::design::{self, Attribute, Designer, Draft, Tried};
use crate::discover::SourceStatus;
use crate::options::{CargoOptions, Global};
use crate::report::{Run, Settings, TestStatus};
use crate::setup::{self, Prepared, Selected};
use crate::source::{Added, Addition};
use crate::workspace::{Function, Workspace};
use crate::{say, ui};
use prompt::Prompt;
use questions::Questions;

#[derive(clap::Args)]
pub struct Args {
    /// The function: its name, or its path
    #[arg(value_name = "FUNCTION")]
    function: String,
    #[command(flatten)]
    choices: Choices,
    /// The name of the relation's test [default: made from the relation]
    #[arg(long, value_name = "NAME", value_parser = name)]
    name: Option<String>,
    /// Add the attribute to the source without asking, even if the code violates it
    #[arg(long)]
    write: bool,
    /// Ask for what the flags leave open, also when the input is not a terminal
    #[arg(short, long)]
    interactive: bool,
    /// Settings for a function that has no attribute, such as "domain(n = 0..20)" or "types(T = f64)"
    #[arg(long, value_name = "SETTINGS", value_parser = super::discover::settings)]
    with: Vec<String>,
    /// Groups to run the relation on [default: as under `cargo test`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// How long one group may take before it counts as a hang
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    #[command(flatten)]
    cargo: CargoOptions,
}

/// The answers that the flags give.
#[derive(clap::Args, Default)]
struct Choices {
    /// The operator with its inputs, such as "Inc(a)" or "Swap(a, b)"
    #[arg(long, value_name = "DMO")]
    dmo: Option<String>,
    /// The mapping rule: eq (the operator's equality, with k and g), same, negated, gt, lt, ge or le
    #[arg(long, value_name = "RULE")]
    rule: Option<String>,
    /// The k of a rule such as eq(k*f + g)
    #[arg(short, long, value_name = "FACTOR", allow_hyphen_values = true)]
    k: Option<String>,
    /// The g of a rule such as eq(f + g), as an expression in the inputs [default: 0, if -k is given]
    #[arg(short, long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    g: Option<String>,
    /// The part of the output that the rule is about, such as "total" or "len()" [default: all of it]
    #[arg(long, value_name = "FIELD")]
    field: Option<String>,
    /// A condition on the source input, such as "a > 1"
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    when: Option<String>,
    /// Further drawn values that the other flags may name, such as "item: u32"
    #[arg(long, value_name = "VARS", value_parser = design::vars)]
    vars: Option<String>,
}

impl Choices {
    /// `-k` and `-g` belong to the operator's equality, so they choose that.
    fn rule(&self) -> Option<&str> {
        self.rule.as_deref().or((self.k.is_some() || self.g.is_some()).then_some("eq"))
    }
}

fn name(text: &str) -> Result<String> {
    ensure!(is_identifier(text), "a test's name is a Rust identifier, such as `longer_side`");
    Ok(text.to_owned())
}

/// A relation that compiled and ran.
struct Designed {
    draft: Draft,
    attribute: Attribute,
    run: Box<Run>,
    /// `Written` as soon as the tester has confirmed it.
    status: SourceStatus,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let workspace = Workspace::load(&args.cargo)?;
    let (annotated, prepared) = select(&workspace, args)?;
    let (place, function) = match (&annotated, &prepared.copy, prepared.refused.first()) {
        (_, _, Some((function, why))) => bail!("`{}` cannot be tested as it is: {why}", function.name),
        (Some(function), ..) => (&workspace, function),
        (None, Some((copy, functions)), _) if !functions.is_empty() => (copy, &functions[0]),
        _ => bail!("`{}` is not a part of this build", args.function),
    };
    ui::heading(function.signature(), function.location());
    prepared.notes(function).iter().for_each(ui::note);

    let timeout = Duration::from_secs(args.timeout);
    let mut designer =
        Designer::new(place, function, Settings { seed: global.given_seed(), cases: args.cases, timeout })?;
    let mut prompt = Prompt::new(!global.json && (args.interactive || Prompt::has_terminal()));
    let mut designed = design(&mut designer, args, &mut prompt)?;
    // The scratch copy is not needed while the user's own build checks the attribute.
    drop(designer);

    let (mut text, mut changes) = (print::attribute(&designed.attribute, args.name.as_deref()), Vec::new());
    if designed.status == SourceStatus::Written {
        let addition =
            Addition { function, name: args.name.clone(), arguments: designed.attribute.arguments() };
        let (mut outcomes, sentences) = prepared.add_attributes(&[addition])?;
        match outcomes.remove(0) {
            Added::Written(written) => text = written,
            Added::AlreadyThere => designed.status = SourceStatus::Present,
        }
        changes = sentences;
    }
    print::outcome(function, &designed);
    changes.iter().for_each(|sentence| say!("{sentence}"));
    print::json(function, &designed, &text)?;
    Ok(if designed.run.verdict == TestStatus::Held { Status::Success } else { Status::Findings })
}

/// The one function that is meant, if it has an attribute. Otherwise it is in the prepared copy.
fn select<'a>(workspace: &'a Workspace, args: &Args) -> Result<(Option<Function>, Prepared<'a>)> {
    let Selected { mut annotated, bare } = setup::select(workspace, Some(&args.function))?;
    // Several targets may include one file.
    annotated.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    let mut names: Vec<String> =
        annotated.iter().chain(bare.iter().map(|it| &it.function)).map(Function::full_name).collect();
    names.dedup();
    ensure!(names.len() == 1, "`{}` could be `{}`; name one function", args.function, names.join("` or `"));
    ensure!(
        args.with.is_empty() || !bare.is_empty(),
        "--with is for a function with no attribute; put these settings in a `#[metamorphic(..)]` of their own"
    );
    Ok((annotated.into_iter().next(), setup::prepare(workspace, bare, &args.with)?))
}

/// Gets a draft and tries it, again and again until the tester is content.
fn design(designer: &mut Designer, args: &Args, prompt: &mut Prompt) -> Result<Designed> {
    let mut earlier = None;
    loop {
        let given = if earlier.is_some() { &Choices::default() } else { &args.choices };
        let is_asked = given.dmo.is_none() || given.rule().is_none();
        let mut questions = Questions { inputs: &designer.inputs, output: &designer.output, prompt };
        let draft = questions.draft(given, earlier.as_ref())?;
        let tried = designer.try_out(&draft)?;
        let (Tried::Ran(attribute, _) | Tried::Refused(attribute, _)) = &tried;
        say!("\n{}", style(print::attribute(attribute, args.name.as_deref())).bold());
        match tried {
            Tried::Refused(_, why) if is_asked => {
                ui::warn(format_args!("that does not compile: {why}\n"));
            }
            Tried::Refused(_, why) => bail!("the relation does not compile: {why}"),
            Tried::Ran(attribute, run) => {
                print::verdict(&draft, &run, &designer.inputs);
                if let Some(status) = confirm(args, prompt, designer.function)? {
                    if is_asked {
                        ui::note(format_args!("these flags give the same: {}", print::flags(&draft)));
                    }
                    return Ok(Designed { draft, attribute, run, status });
                }
            }
        }
        earlier = Some(draft);
    }
}

/// What is to become of the relation. `None` if the tester wants to change it.
fn confirm(args: &Args, prompt: &mut Prompt, function: &Function) -> Result<Option<SourceStatus>> {
    if args.write || !prompt.can_ask() {
        return Ok(Some(if args.write { SourceStatus::Written } else { SourceStatus::New }));
    }
    prompt.show("\n");
    let question = format!("Write it to {}? [y]es, [n]o, or [c]hange it:", function.path.display());
    prompt.ask(&question, "--write", |answer| match &*answer.to_lowercase() {
        "y" | "yes" => Ok(Some(SourceStatus::Written)),
        "n" | "no" => Ok(Some(SourceStatus::Declined)),
        "c" | "change" => Ok(None),
        _ => bail!("answer y, n or c"),
    })
}
