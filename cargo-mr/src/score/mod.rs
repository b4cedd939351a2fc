//! Mutation score and statement coverage, as docs/score.md describes them.
//!
//! For each test program, `prepare` finds the functions to mutate and their mutants, `compile` builds them all
//! into one copy behind a `switch`, and `judge` runs the tests on each (`trial`) and compares those that live with
//! the original (`compare`). The `ledger` adds it up.

mod compare;
mod compile;
mod cover;
mod example;
mod judge;
mod ledger;
mod model;
mod mutate;
mod neighbours;
mod prepare;
mod sample;
mod schemata;
mod switch;
mod trial;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use model::{
    Cause, Difference, FunctionScore, Groups, Kill, Mutant, NotMutated, Operator, Outcome, Reach, Scores,
    Shard, Statement, Status, Tally, TestScore,
};

use crate::ui;
use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Workspace};
use ledger::Ledger;
use prepare::Prepared;

pub const DEFAULT_MEMORY_MIB: u64 = 512;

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
        Self {
            seeds: vec![seed],
            cases: None,
            shard: None,
            timeout: None,
            memory_limit: DEFAULT_MEMORY_MIB << 20,
        }
    }
}

/// Scores `functions`, which are from the user's own build. It is an error if one of their tests fails.
pub fn score(workspace: &Workspace, functions: &[Function], settings: &Settings) -> Result<Scores> {
    let mut scratch = Scratch::open(workspace, "score")?;
    let mut ledger = Ledger::default();
    let mut waiting: Vec<&Function> = functions.iter().collect();
    while let Some(program) = waiting.first().map(|function| Arc::clone(&function.program)) {
        let functions: Vec<&Function> =
            waiting.extract_if(.., |it| Arc::ptr_eq(&it.program, &program)).collect();
        let spinner = ui::spinner(format!("building the mutants of {}", program.target.name));
        let mut prepared = Prepared::new(workspace, &program, &functions)?;
        let built = compile::compile(&mut scratch, &program, &mut prepared)?.functions()?;
        let copy_of = |function: &&Function| {
            let copy = built.iter().find(|copy| copy.is_same(function) && copy.line == function.line);
            copy.cloned()
                .with_context(|| format!("the instrumented copy has no tests for `{}`", function.name))
        };
        let copies = functions.iter().map(copy_of).collect::<Result<Vec<_>>>()?;
        drop(spinner);

        let mut mutants = ledger.number(&prepared);
        mutants.retain(|planted| settings.shard.is_none_or(|shard| shard.holds(planted.mutant.id)));
        let benches = judge::benches(&copies, &prepared.subjects, &prepared.units, settings)?;
        for (number, judged) in judge::judge_all(&benches, &mutants)?.iter().enumerate() {
            ledger.add(&prepared, functions[number], &prepared.subjects[number], &benches[number], judged);
        }
    }
    Ok(ledger.close(settings))
}
