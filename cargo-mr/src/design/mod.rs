//! Designing a relation from the specification, by the steps of μMT. docs/design.md describes them.
//!
//! A [`Designer`] learns a function's [`Inputs`] and [`Output`], from which `operators` tells what applies. The tester's
//! choices make a [`Draft`], which the designer compiles as a real attribute in a scratch copy, and runs.

mod draft;
mod inputs;
pub mod operators;
mod output;
pub mod rules;

use anyhow::{Context, Result, bail};

pub use draft::{Attribute, Draft, expression, vars};
pub use inputs::{Inputs, Kind, Place};
pub use output::Output;

use crate::discover::{Trial, TrialBuilder, inherited, spellings_of};
use crate::driver::{Launch, Session};
use crate::report::{Run, Settings, check};
use crate::source::SourceFile;
use crate::ui;
use crate::workspace::{Function, Workspace};

/// Tries relations on one function.
pub struct Designer<'a> {
    pub function: &'a Function,
    pub inputs: Inputs,
    pub output: Output,
    /// What a new relation takes over from those that the function has.
    inherited: Option<String>,
    builder: TrialBuilder<'a>,
    settings: Settings,
}

/// What became of a draft.
pub enum Tried {
    /// The compiler's reason.
    Refused(Attribute, String),
    Ran(Attribute, Box<Run>),
}

impl<'a> Designer<'a> {
    pub fn new(workspace: &'a Workspace, function: &'a Function, settings: Settings) -> Result<Self> {
        let _spinner = ui::spinner("reading the function's inputs and output");
        let file = SourceFile::read(workspace.root(), &function.path)?;
        let inherited = inherited(function, &file.locate(function)?.markers, settings.timeout)?;
        let mut builder = TrialBuilder::new(workspace);
        let test = match function.discover_test() {
            Some(test) => test.clone(),
            None => {
                let trial = Trial { function, arguments: None, inherited: inherited.clone() };
                match builder.build(&[trial])?.remove(0) {
                    Ok(test) => test,
                    Err(error) => bail!(
                        "`{}` cannot be called without its relations' settings: {}\n  \
                         Give `domain`, `source`, `fixture` and `types` in an attribute of their own.",
                        function.name,
                        error.message
                    ),
                }
            }
        };
        let mut session = Session::new(&test, Launch::with_timeout(settings.timeout));
        let inputs = Inputs::of(&test, &mut session);
        let inputs = inputs.with_context(|| format!("cannot draw the inputs of `{}`", function.name))?;
        let output = Output::of(&test, &mut session);
        Ok(Self { function, inputs, output, inherited, builder, settings })
    }

    /// Compiles the draft, and runs it as `cargo test` would.
    pub fn try_out(&mut self, draft: &Draft) -> Result<Tried> {
        let _spinner = ui::spinner("building and running the relation");
        let attribute = Attribute { inherited: self.inherited.clone(), ..draft.attribute(&self.output) };
        let spellings = spellings_of(attribute, Attribute::expressions);
        let trial = |it: &Attribute| Trial {
            function: self.function,
            arguments: Some(it.arguments()),
            inherited: None,
        };
        let trials: Vec<Trial> = spellings.iter().map(trial).collect();
        // The first spelling that compiles, or else the error of the last.
        let outcomes = spellings.into_iter().zip(self.builder.build(&trials)?);
        let best = outcomes.reduce(|best, next| if best.1.is_ok() { best } else { next });
        Ok(match best.expect("there is a spelling") {
            (attribute, Ok(test)) => {
                Tried::Ran(attribute, Box::new(check(&test, None, &self.settings, None)))
            }
            (attribute, Err(error)) => Tried::Refused(attribute, error.message),
        })
    }
}
