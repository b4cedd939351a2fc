//! Which of many relations kill which mutants, as far as a few seconds of work can tell.
//!
//! Work is counted in steps, so one seed gives one table on any machine. The clock only stops a slow function.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::baseline::Baseline;
use super::model::{KillCause, Mutant};
use super::numbering::BuiltMutant;
use super::trial::Trial;
use crate::workspace::Test;
use crate::{jobs, ui};

/// A function with more mutants than this is judged by a sample of them.
const MOST_MUTANTS: usize = 300;
/// The work is looked at after each batch of mutants.
const BATCH: usize = 16;
/// Most mutants that a relation can kill die within this many groups.
const FIRST_GROUPS: u64 = 40;

/// After this many relations have checked too little on a mutant, only those of one call are tried on it.
const MOST_UNCHECKED: usize = 2;

/// What one round may cost for each relation, in steps. Few relations get as much as [`FEWEST_SHARES`] would.
const STEPS_OF_A_SHARE: u64 = 12_000_000;
const FEWEST_SHARES: u64 = 20;
/// About what it costs to start a relation's run, and to draw a group that is skipped.
const RUN_COST: u64 = 30_000;
const DRAW_COST: u64 = 200;

/// A relation that passes on the original.
pub(super) struct Entrant {
    /// Its index in its [`Tryout`](super::Tryout).
    pub relation: usize,
    pub draws_a_group: u64,
}

/// The kills of one function's relations.
pub struct KillTable<'a> {
    /// In a random order, so that the first ones are a fair sample.
    rows: Vec<Row<'a>>,
    entrants: Vec<Entrant>,
    /// One for each entrant.
    baselines: Vec<Baseline<'a>>,
    seed: [u64; 1],
    keeps_state: bool,
}

/// What is known of one mutant.
struct Row<'a> {
    built: &'a BuiltMutant,
    /// By relation.
    kills: BTreeMap<usize, KillCause>,
    /// The most groups that every relation has had.
    groups: u64,
}

/// What some relations make of a function's mutants.
#[derive(Clone, Debug)]
pub struct Strength {
    /// How many were tried, and how many there are.
    pub tried: usize,
    pub mutants: usize,
    /// The kills in which a relation was broken. Any test would find the others.
    pub violated: usize,
    /// In source order.
    pub survivors: Vec<Mutant>,
}

impl Strength {
    pub fn killed(&self) -> usize {
        self.tried - self.survivors.len()
    }

    pub fn score(&self) -> f64 {
        super::model::share(self.killed(), self.tried)
    }
}

impl Row<'_> {
    fn is_violated(&self) -> bool {
        self.kills.values().any(|cause| *cause == KillCause::Violation)
    }

    fn hangs_or_crashes(&self) -> bool {
        self.kills.values().copied().any(is_dear)
    }
}

/// Whether it takes long to find. Any test would, so it need not be found twice.
fn is_dear(cause: KillCause) -> bool {
    !matches!(cause, KillCause::Violation | KillCause::Panic)
}

impl<'a> KillTable<'a> {
    pub(super) fn new(
        mut mutants: Vec<&'a BuiltMutant>,
        entrants: Vec<(Entrant, Baseline<'a>)>,
        seed: u64,
        keeps_state: bool,
    ) -> Self {
        mutants.shuffle(&mut SmallRng::seed_from_u64(seed));
        let rows =
            mutants.into_iter().map(|built| Row { built, kills: BTreeMap::new(), groups: 0 }).collect();
        let (entrants, mut baselines): (_, Vec<Baseline>) = entrants.into_iter().unzip();
        Baseline::share_step_limit(&mut baselines);
        Self { rows, entrants, baselines, seed: [seed], keeps_state }
    }

    pub fn mutants(&self) -> usize {
        self.rows.len()
    }

    /// Runs every relation for a few groups, and then for more on the mutants that none has shown to be wrong.
    pub fn fill(&mut self, label: &str, deadline: Instant) -> Result<()> {
        let all: Vec<usize> = self.entrants.iter().map(|it| it.relation).collect();
        let budget = STEPS_OF_A_SHARE * FEWEST_SHARES.max(all.len() as u64);
        for (before, groups) in [(0, FIRST_GROUPS), (FIRST_GROUPS, Test::FEWEST_CASES)] {
            let open =
                self.rows_where(|row| row.groups == before && !row.is_violated() && !row.hangs_or_crashes());
            let (bar, mut spent) = (ui::progress(label, open.len()), 0);
            for batch in open.chunks(BATCH) {
                spent += self.run(batch, &all, groups, is_dear)?;
                batch.iter().for_each(|&row| self.rows[row].groups = groups);
                bar.inc(batch.len() as u64);
                if spent > budget || Instant::now() > deadline {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The mutants that count for a relation. A panic counts only if no relation is violated.
    pub fn kills(&self, relation: usize) -> BTreeSet<usize> {
        let counts = |row: &&Row| match row.kills.get(&relation) {
            Some(KillCause::Violation) => true,
            Some(KillCause::Panic) => !row.is_violated() && !row.hangs_or_crashes(),
            _ => false,
        };
        self.rows.iter().filter(counts).map(|row| row.built.mutant.id).collect()
    }

    /// What the `chosen` relations kill in as few groups as `cargo test` ever checks.
    pub fn strength(&mut self, chosen: &[usize], deadline: Instant) -> Result<Strength> {
        let is_killed = |row: &Row| chosen.iter().any(|relation| row.kills.contains_key(relation));
        let is_settled =
            |row: &Row| is_killed(row) || (row.groups == Test::FEWEST_CASES && !row.hangs_or_crashes());
        let mut tried = self.rows.len().min(MOST_MUTANTS);
        for batch in self.rows_where(|row| !is_settled(row)).chunks(BATCH) {
            self.run(batch, chosen, Test::FEWEST_CASES, |_| true)?;
            if Instant::now() > deadline {
                tried = batch[batch.len() - 1] + 1;
                break;
            }
        }
        let alive = self.rows[..tried].iter().filter(|row| !is_killed(row));
        let mut survivors: Vec<Mutant> = alive.map(|row| row.built.mutant.clone()).collect();
        survivors.sort_by_key(|mutant| mutant.id);
        let is_violated =
            |row: &&Row| chosen.iter().any(|it| row.kills.get(it) == Some(&KillCause::Violation));
        let violated = self.rows[..tried].iter().filter(is_violated).count();
        Ok(Strength { tried, mutants: self.rows.len(), violated, survivors })
    }

    fn rows_where(&self, wanted: impl Fn(&Row) -> bool) -> Vec<usize> {
        (0..self.rows.len().min(MOST_MUTANTS)).filter(|&row| wanted(&self.rows[row])).collect()
    }

    /// Runs `relations` on each of `rows`, up to a kill that `is_final`, and gives what that cost.
    fn run(
        &mut self,
        rows: &[usize],
        relations: &[usize],
        groups: u64,
        is_final: fn(KillCause) -> bool,
    ) -> Result<u64> {
        let run_one = |&row: &usize| -> Result<_> {
            let built = self.rows[row].built;
            let (mut trial, mut kills, mut cost) = (Trial::new(built, &self.seed, groups), Vec::new(), 0);
            // What one relation leaves in a static could make the next one fail.
            if !self.keeps_state {
                trial.share(&self.baselines);
            }
            for (entrant, baseline) in self.entrants.iter().zip(&self.baselines) {
                if !relations.contains(&entrant.relation) || !baseline.runs(built.arm.point) {
                    continue;
                }
                // A mutant that refuses its inputs has every pair of calls skipped, which takes long to find out.
                if trial.unchecked >= MOST_UNCHECKED && !baseline.test.dmo.is_empty() {
                    continue;
                }
                let kill = trial.run(baseline)?;
                let checked = kill.as_ref().and_then(|kill| kill.groups[0]).unwrap_or(groups);
                cost += RUN_COST + checked * (baseline.steps_a_group() + DRAW_COST * entrant.draws_a_group);
                kills.extend(kill.as_ref().map(|kill| (entrant.relation, kill.cause)));
                if kill.is_some_and(|kill| is_final(kill.cause)) {
                    break;
                }
            }
            Ok((kills, cost))
        };
        let mut spent = 0;
        for (&row, outcome) in rows.iter().zip(jobs::map(rows, run_one)) {
            let (kills, cost) = outcome?;
            self.rows[row].kills.extend(kills);
            spent += cost;
        }
        Ok(spent)
    }
}
