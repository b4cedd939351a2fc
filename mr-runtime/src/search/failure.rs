//! A failing group, made ready for its report.

use super::{Budget, judge, shrink};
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
    pub(crate) remarks: Vec<String>,
}

impl Failure {
    /// Shrinks a failing group, and runs it again for its log.
    pub(super) fn simplified(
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
                    return Failure { outcome: again.outcome, case, log: again.log, origin, remarks };
                }
                log = again.log;
            }
        }
        let remark = format!(
            "this group failed once and then held {REPEATS} times, as shown: the function depends on more than its inputs"
        );
        Failure { outcome, case: found, log, origin, remarks: vec![remark] }
    }
}
