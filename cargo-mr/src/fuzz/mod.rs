//! Coverage-guided search, as docs/fuzz.md describes it. The search itself runs in the test programs.
//!
//! 1. `build` compiles a confined copy of the workspace, with `wrapper` putting the coverage callbacks into it.
//! 2. `campaign` shares the time among the relations, and keeps what is known of each as a `relation`.
//! 3. A `searcher` is one process. It takes turns, and finds out which input killed it.
//! 4. `corpus` keeps the inputs that were worth keeping for the next run.

mod build;
mod campaign;
mod corpus;
mod relation;
mod searcher;
pub(crate) mod wrapper;

use std::time::Duration;

use anyhow::{Result, ensure};

pub use relation::{Fault, MissingDomain, Relation, Verdict};

use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Workspace};

/// How to search.
#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// For the whole search. At least one of this and `runs` is set.
    pub time: Option<Duration>,
    /// The groups to draw for each relation.
    pub runs: Option<u64>,
    /// The longest that one group may take inside the windows.
    pub timeout: Duration,
    /// Whether the other relations go on after one has failed.
    pub keep_going: bool,
}

/// What the search has learnt.
pub struct Results {
    pub relations: Vec<Relation>,
    pub time: Duration,
    pub interrupted: bool,
}

/// Searches the relations of `functions`, which are from the user's own build.
///
/// An interrupt ends the command, so the results up to then go to `on_interrupt`.
pub fn fuzz(
    workspace: &Workspace,
    functions: &[Function],
    settings: &Settings,
    on_interrupt: impl FnOnce(&Results) + Send + 'static,
) -> Result<Results> {
    ensure!(
        functions.iter().any(|function| function.relations().next().is_some()),
        "the selected functions have no relation to fuzz; `cargo mr discover` looks for some"
    );
    let instrumented = build::instrumented(workspace)?;
    let mut scratch = Scratch::open(&instrumented, "fuzz")?.confined()?;
    let mut relations = Vec::new();
    for function in build::copies(&mut scratch, functions)? {
        relations.extend(function.relations().map(|test| Relation::new(workspace, test, settings)));
    }
    campaign::run(relations, settings, on_interrupt)
}
