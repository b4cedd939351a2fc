//! Mutation score and statement coverage, as docs/score.md describes them. For each test program:
//!
//! 1. `prepare` finds the functions that the annotated ones reach, and `mutate` finds their mutants.
//! 2. `instrument` writes them all into one copy behind a run-time `switch`, and `compile` builds it.
//!    `numbering` gives ids to those that compiled.
//! 3. `baseline` runs each test on the original, and `suite` runs a function's tests on each mutant.
//! 4. `equivalence` compares the mutants that live with the original, on a `sample` of inputs.
//! 5. `results` adds it all up, in the types of `model`.

mod baseline;
mod compile;
mod equivalence;
mod example;
mod instrument;
mod model;
mod mutate;
mod neighbours;
mod numbering;
mod prepare;
mod results;
mod sample;
mod set_cover;
mod sharers;
mod suite;
mod switch;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use model::{
    FunctionScore, KillCause, Mutant, MutantOutcome, MutantStatus, Scores, Shard, TestScore, Totals,
};

use crate::ui;
use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Workspace};
use numbering::MutantIds;
use prepare::Instrumentation;
use results::Results;

pub const DEFAULT_MEMORY_MIB: u64 = 512;

/// How to score.
pub struct Settings {
    /// Never empty. The figures are those of the first.
    pub seeds: Vec<u64>,
    /// The groups that each relation checks against each mutant.
    pub cases: Option<u64>,
    pub shard: Option<Shard>,
    /// The longest that one test may take on one mutant.
    pub timeout: Option<Duration>,
    /// In bytes, for each process.
    pub memory_limit: u64,
}

impl Settings {
    pub fn new(seed: u64) -> Self {
        let memory_limit = DEFAULT_MEMORY_MIB << 20;
        Self { seeds: vec![seed], cases: None, shard: None, timeout: None, memory_limit }
    }
}

/// Scores `functions`, which are from the user's own build. It is an error if one of their tests fails.
pub fn score(workspace: &Workspace, functions: &[Function], settings: &Settings) -> Result<Scores> {
    let mut scratch = Scratch::open(workspace, "score")?.confined()?;
    let (mut ids, mut results) = (MutantIds::default(), Results::default());
    let mut waiting: Vec<&Function> = functions.iter().collect();
    while let Some(program) = waiting.first().map(|function| Arc::clone(&function.program)) {
        let functions: Vec<&Function> =
            waiting.extract_if(.., |it| Arc::ptr_eq(&it.program, &program)).collect();
        let spinner = ui::spinner(format!("building the mutants of {}", program.target.name));
        let mut source = Instrumentation::new(workspace, &program, &functions)?;
        let built = compile::compile(&mut scratch, &program, &mut source)?.functions()?;
        let copy_of = |function: &&Function| {
            let copy = built.iter().find(|copy| copy.is_same(function) && copy.line == function.line);
            copy.cloned()
                .with_context(|| format!("the instrumented copy has no tests for `{}`", function.name))
        };
        let copies = functions.iter().map(copy_of).collect::<Result<Vec<_>>>()?;
        drop(spinner);

        let mut mutants = ids.number(&source);
        mutants.retain(|it| settings.shard.is_none_or(|shard| shard.holds(it.mutant.id)));
        let suites = suite::suites(&copies, &source, settings)?;
        for (suite, runs) in suites.iter().zip(suite::run_mutants(&suites, &mutants)?) {
            results.add(&source, suite, &runs);
        }
    }
    Ok(results.finish(settings))
}
