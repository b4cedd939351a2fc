//! A verdict for each `example` of a test, where a search would end at the first that fails.

use super::judge;
use super::propose::{Example, Proposal, Proposer};
use crate::base::skip::Skip;
use crate::exec::{Executor, Outcome};

/// Runs the examples as a search of this seed and length does, and hands over the outcome of each as it ends.
pub(crate) fn judge_examples(executor: &mut Executor, seed: u64, groups: u64, mut each: impl FnMut(Outcome)) {
    executor.source.reseed(seed);
    for number in 1..=executor.test.examples.len() {
        each(outcome_of(Example::new(number, groups), executor));
    }
}

/// An example is skipped only if all of its completions are.
fn outcome_of(mut example: Example, executor: &mut Executor) -> Outcome {
    let mut outcome = Outcome::Skipped(Skip::Undrawable);
    while let Some(Proposal::Group(start, mode)) = example.next(executor) {
        let execution = judge(executor, &start, mode);
        match (&execution.outcome, &outcome) {
            _ if execution.outcome.is_failure() => return execution.outcome,
            (Outcome::Skipped(skip), Outcome::Skipped(_)) => outcome = Outcome::Skipped(*skip),
            (Outcome::Skipped(_), _) => {}
            _ => outcome = Outcome::Held,
        }
        example.observe(execution);
    }
    outcome
}
