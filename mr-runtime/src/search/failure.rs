//! A failing group, made ready for its report.

use super::{Budget, Variation, judge, shrink, variation};
use crate::exec::{Case, Executor, Log, Mode, Outcome, Start};

/// How often a failure is run again before it counts as one that does not repeat.
const REPEATS: usize = 20;

/// How a failing group was come by.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// After this many groups of a search had held, and this many were skipped.
    Search {
        checked: u64,
        skipped: u64,
        seed: u64,
    },
    LastFailure,
    Token,
    /// It hung, and the thread that knows more with it.
    Unknown,
}

/// A group that fails, with all that its report needs.
pub(crate) struct Failure {
    pub(crate) outcome: Outcome,
    pub(crate) case: Case,
    pub(crate) log: Log,
    pub(crate) origin: Origin,
    pub(crate) variation: Option<Variation>,
    pub(crate) remarks: Vec<String>,
}

impl Failure {
    pub(crate) fn new(outcome: Outcome, case: Case, log: Log, origin: Origin) -> Failure {
        Failure { outcome, case, log, origin, variation: None, remarks: Vec::new() }
    }

    /// Runs the group some more times, to see whether it always goes the same way.
    pub(crate) fn with_variation(mut self, executor: &mut Executor) -> Failure {
        if !matches!(self.outcome, Outcome::TimedOut(_)) {
            self.variation = variation::find(executor, &self.case, &self.log);
        }
        self
    }

    /// Shrinks a failing group, and runs it again for its log.
    pub(crate) fn simplified(
        executor: &mut Executor,
        outcome: Outcome,
        found: Case,
        origin: Origin,
        budget: Option<Budget>,
    ) -> Failure {
        let mut remarks = Vec::new();
        let mut simplest = found.clone();
        if let Some(budget) = budget.filter(|_| !matches!(outcome, Outcome::TimedOut(_))) {
            let shrunk = shrink::shrink(executor, &outcome, &found, budget);
            simplest.choices = shrunk.choices;
            if !shrunk.finished {
                remarks.push("shrinking reached its budget, so a simpler input may fail too".into());
            }
        }
        let mut log = Log::default();
        for case in [simplest, found.clone()] {
            let start = Start::Replay(case.clone());
            for _ in 0..REPEATS {
                let again = judge(executor, &start, Mode::logged());
                if again.outcome.is_failure() {
                    let failure = Failure { remarks, ..Failure::new(again.outcome, case, again.log, origin) };
                    return if budget.is_some() { failure.with_variation(executor) } else { failure };
                }
                log = again.log;
            }
        }
        let variation = Some(Variation::Vanished(REPEATS));
        Failure { variation, ..Failure::new(outcome, found, log, origin) }
    }
}
