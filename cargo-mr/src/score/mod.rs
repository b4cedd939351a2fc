//! Mutation score and statement coverage, as docs/score.md describes them. For each test program:
//!
//! 1. `prepare` finds the functions that the annotated ones reach, and `mutate` finds their mutants.
//! 2. `instrument` writes them all into one copy behind a run-time `switch`, and `compile` builds it.
//!    `numbering` gives ids to those that compiled.
//! 3. `baseline` runs each test on the original, and `suite` takes each mutant through the rounds of `trial`.
//! 4. `equivalence` compares the mutants that live with the original.
//! 5. `results` adds it all up, in the types of `model`.
//!
//! For `cargo mr discover`, `tryout` takes the first two steps with other relations, and fills a `kill_table`.

mod baseline;
mod compile;
mod constness;
mod equivalence;
mod example;
mod instrument;
mod kill_table;
mod model;
mod mutate;
mod numbering;
mod prepare;
mod results;
mod selection;
mod set_cover;
mod sharers;
mod suite;
mod switch;
mod trial;
mod tryout;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use mr_runtime::wire::LongInputs;

pub use kill_table::{KillTable, Strength};
pub use model::{FunctionScore, KillCause, Mutant, MutantOutcome, MutantStatus, Scores, TestScore, Totals};
pub use results::Results;
pub use selection::{MutantSelection, Shard};
pub use set_cover::smallest_cover;
pub use tryout::{TriedRelation, Tryout, try_out};

use crate::jobs::{self, lock};
use crate::ui;
use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Workspace};
use numbering::{BuiltMutant, MutantIds};
use prepare::{Instrumentation, Target};
use results::function_score;
use suite::Suite;

pub const DEFAULT_MEMORY_MIB: u64 = 512;

/// An interrupt loses at most this many mutants for each worker.
const MUTANTS_A_BATCH: usize = 16;

/// How to score.
pub struct Settings {
    /// Never empty. The figures are those of the first.
    pub seeds: Vec<u64>,
    /// The groups that each relation checks against each mutant.
    pub cases: Option<u64>,
    pub mutants: MutantSelection,
    /// The longest that one test may take on one mutant.
    pub timeout: Option<Duration>,
    /// In bytes, for each process.
    pub memory_limit: u64,
    /// Those that follow the last of a test's groups.
    pub long_inputs: LongInputs,
}

impl Settings {
    pub fn new(seed: u64) -> Self {
        let memory_limit = DEFAULT_MEMORY_MIB << 20;
        Self {
            seeds: vec![seed],
            cases: None,
            mutants: MutantSelection::default(),
            timeout: None,
            memory_limit,
            long_inputs: LongInputs::Counted,
        }
    }
}

/// Scores `functions`, which are from the user's own build. It is an error if one of their tests fails.
pub fn score(workspace: &Workspace, functions: &[Function], settings: &Settings) -> Result<Scores> {
    score_into(workspace, functions, settings, &Mutex::default(), |_| {})
}

/// Like [`score`], but `results` holds what is done at any moment, and `finished` gets each function in its turn.
pub fn score_into(
    workspace: &Workspace,
    functions: &[Function],
    settings: &Settings,
    results: &Mutex<Results>,
    mut finished: impl FnMut(&FunctionScore),
) -> Result<Scores> {
    let sources = read_sources(workspace, functions, &settings.mutants)?;
    let mut scratch = Scratch::open(workspace, "score")?.confined()?;
    let mut ids = MutantIds::default();
    for mut source in sources {
        if source.is_largely_guessed() {
            source.add_probes();
            let copies = build(&mut scratch, &mut source, "finding what runs in")?;
            let own: Vec<_> =
                suite::suites(&copies, &source, settings)?.into_iter().map(|it| it.units).collect();
            source.keep_only(&own);
        }
        source.add_mutants(&settings.mutants);
        let copies = build(&mut scratch, &mut source, "building the mutants of")?;
        let mut mutants = ids.number(&source);
        mutants.retain(|it| settings.mutants.shard.is_none_or(|shard| shard.holds(it.mutant.id)));
        for suite in suite::suites(&copies, &source, settings)? {
            lock(results).add_omissions(&source, &suite);
            let score = run_suite(&source, &suite, &mutants, results)?;
            lock(results).add(score.clone());
            finished(&score);
        }
    }
    Ok(lock(results).scores(&settings.seeds, settings.mutants.shard))
}

/// The source of each test program that has something to score.
fn read_sources(
    workspace: &Workspace,
    functions: &[Function],
    selection: &MutantSelection,
) -> Result<Vec<Instrumentation>> {
    let (mut waiting, mut sources) = (Vec::from_iter(functions), Vec::new());
    while let Some(program) = waiting.first().map(|function| Arc::clone(&function.program)) {
        let functions: Vec<&Function> =
            waiting.extract_if(.., |it| Arc::ptr_eq(&it.program, &program)).collect();
        sources.push(Instrumentation::new(workspace, &program, &functions)?);
    }
    let defined = || sources.iter().flat_map(|source| &source.index.functions);
    if let Some(name) =
        selection.skipped.iter().find(|name| !defined().any(|it| selection::is_called(it, name)))
    {
        bail!("--skip {name}: the crates that are scored have no function of that name or path");
    }
    sources.iter_mut().for_each(|source| source.keep_touched(selection));
    sources.retain(|source| !source.targets.is_empty());
    Ok(sources)
}

/// Builds the instrumented copy, and gives its version of each target.
fn build(scratch: &mut Scratch, source: &mut Instrumentation, doing: &str) -> Result<Vec<Function>> {
    let program = Arc::clone(&source.targets[0].function.program);
    let _spinner = ui::spinner(format!("{doing} {}", program.target.name));
    let built = compile::compile(scratch, &program, source)?.functions()?;
    let copy_of = |Target { function, .. }: &Target| {
        let copy = built.iter().find(|copy| copy.is_same(function) && copy.line == function.line);
        copy.cloned().with_context(|| format!("the instrumented copy has no tests for `{}`", function.name))
    };
    source.targets.iter().map(copy_of).collect()
}

/// Tries those of `mutants` that lie in the code that `suite` runs.
fn run_suite(
    source: &Instrumentation,
    suite: &Suite,
    mutants: &[BuiltMutant],
    results: &Mutex<Results>,
) -> Result<FunctionScore> {
    let own: Vec<&BuiltMutant> = mutants.iter().filter(|it| suite.units.contains(&it.unit)).collect();
    let (bar, mut runs) = (ui::progress(&suite.function.name, own.len()), Vec::new());
    for batch in own.chunks(MUTANTS_A_BATCH * jobs::workers()) {
        if !runs.is_empty() {
            let mut score = function_score(source, suite, &runs);
            score.notes.push(format!("interrupted after {} of its {} mutants", runs.len(), own.len()));
            lock(results).set_unfinished(score);
        }
        for run in jobs::map(batch, |built| suite.run(built).inspect(|_| bar.inc(1))) {
            runs.push(run?);
        }
    }
    Ok(function_score(source, suite, &runs))
}
