//! The search of `cargo mr fuzz`, in a test program that was built with the callbacks of mr-coverage.
//!
//! Groups are made in batches: some afresh, and most by mutating one that the `corpus` kept for its `features`. The
//! `budget` says how far beyond their windows they may go. A batch is put in the `journal` before it runs, so that a
//! group that ends the process can be found again. `blame` tells a fault from a missing domain.

mod blame;
mod budget;
mod corpus;
mod features;
mod journal;
mod propose;

pub(crate) use blame::{Suspect, missing_domain};
pub(crate) use journal::Journal;

use crate::base::skip::Skip;
use crate::exec::{Executor, Mode, Outcome, Start};
use crate::search::mutate::Dice;
use crate::search::{Tally, judge};
use crate::tape::Choice;
use crate::tape::script::{Reach, Script};
use budget::Budget;
use corpus::Corpus;
use propose::Proposer;
use std::io;
use std::time::{Duration, Instant};

/// A group that is yet to be run, with all that it depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trial {
    seed: u64,
    draw: u64,
    example: usize,
    /// Without one, it is a group that `cargo test` could have drawn.
    script: Option<Script>,
}

impl Trial {
    pub(crate) fn is_fresh(&self) -> bool {
        self.script.is_none()
    }

    pub(crate) fn start(self, executor: &mut Executor) -> Start {
        executor.source.reseed(self.seed);
        match self.script {
            Some(script) => Start::Scripted { draw: self.draw, script },
            None => Start::Fresh { draw: self.draw, example: self.example },
        }
    }
}

/// Why a group is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motive {
    Search,
    /// The corpus of an earlier run holds it.
    Stored,
    /// Another process has kept it, and has told the command already.
    Shared,
}

/// The search of one relation. It lasts for as long as its process, and works in turns.
pub(crate) struct Fuzzer {
    corpus: Corpus,
    budget: Budget,
    proposer: Proposer,
    journal: Journal,
    /// The missing domains that were found, so that each is told once.
    known: Vec<String>,
}

/// One stretch of the search.
pub(crate) struct Turn<'t, 'e> {
    pub(crate) executor: &'t mut Executor<'e>,
    pub(crate) dice: Dice,
    pub(crate) limit: Reach,
    /// It ends after this many groups, or at the deadline.
    pub(crate) groups: u64,
    pub(crate) deadline: Option<Instant>,
    pub(crate) tally: Tally,
    /// Is told the time after each group.
    pub(crate) pulse: &'t mut dyn FnMut(Instant),
}

impl Fuzzer {
    pub(crate) fn new(executor: &Executor, journal: Journal) -> Fuzzer {
        let (corpus, proposer) = (Corpus::new(&executor.source.constants), Proposer::new(executor.test));
        Fuzzer { corpus, budget: Budget::default(), proposer, journal, known: Vec::new() }
    }

    /// Runs the groups that others kept, and then searches until the turn is over or a group is suspect.
    pub(crate) fn take_turn(
        &mut self,
        turn: &mut Turn,
        imports: &[(Motive, &[Choice])],
    ) -> io::Result<Option<Suspect>> {
        // A missing domain must not cut the imports short, as they come only once.
        let mut first = None;
        for &(motive, choices) in imports {
            let script = Some(Script::of(choices, turn.limit));
            let trial = Trial { seed: turn.dice.bits(), draw: u64::MAX, example: 0, script };
            self.journal.write(std::slice::from_ref(&trial))?;
            match self.run(turn, trial, motive) {
                (Some(suspect), _) if suspect.missing_domain.is_none() => return Ok(Some(suspect)),
                (suspect, _) => first = first.or(suspect),
            }
        }
        while first.is_none() {
            let batch = self.proposer.batch(&mut self.corpus, &mut self.budget, turn.limit, &mut turn.dice);
            self.journal.write(&batch)?;
            for trial in batch {
                let allowance = self.budget.allowance();
                let (suspect, now) = self.run(turn, trial, Motive::Search);
                let is_late = turn.deadline.is_some_and(|deadline| now >= deadline);
                if suspect.is_some() || is_late || turn.tally.draws() >= turn.groups {
                    return Ok(suspect);
                }
                // The rest of the batch may be just as costly.
                if self.budget.allowance() != allowance {
                    break;
                }
            }
        }
        Ok(first)
    }

    /// The tapes that were kept since this was last asked.
    pub(crate) fn take_news(&mut self) -> Vec<Vec<Choice>> {
        self.corpus.take_news()
    }

    /// How many edges the groups have taken, and how many groups are kept.
    pub(crate) fn extent(&self) -> (usize, usize) {
        (self.corpus.edges(), self.corpus.len())
    }

    fn run(&mut self, turn: &mut Turn, trial: Trial, motive: Motive) -> (Option<Suspect>, Instant) {
        let (is_fresh, started) = (trial.is_fresh(), Instant::now());
        let start = trial.start(turn.executor);
        mr_coverage::clear();
        let execution = judge(turn.executor, &start, Mode::default());
        let now = Instant::now();
        (turn.pulse)(now);
        // A run with no deadline goes by steps alone, so that it goes the same way twice.
        let time = if turn.deadline.is_some() { now - started } else { Duration::ZERO };
        let cost = self.budget.charge(&execution.tape, mr_coverage::steps(), time, is_fresh);

        if execution.outcome.is_failure() {
            let suspect = Suspect::of(turn.executor, execution, is_fresh);
            if let Some(missing) = &suspect.missing_domain {
                turn.tally.add(&Outcome::Skipped(Skip::TooLarge), false);
                if self.known.contains(&missing.place) {
                    return (None, now);
                }
                self.known.push(missing.place.clone());
            }
            return (Some(suspect), now);
        }
        if motive == Motive::Search {
            turn.tally.add(&execution.outcome, execution.changed);
        }
        // An example's own values are not on its tape, and the counts of an excused group are those of many runs.
        if execution.example == 0 && !matches!(execution.outcome, Outcome::Excused(_)) {
            let was_checked = matches!(execution.outcome, Outcome::Held);
            let is_news = motive != Motive::Shared;
            let refused = self.corpus.offer(execution.tape, was_checked, cost, is_news, &mut turn.dice);
            if let Some(tape) = refused.filter(|_| self.budget.is_light(cost)) {
                self.proposer.observe(tape, was_checked, is_fresh, &mut turn.dice);
            }
        }
        (None, now)
    }
}
