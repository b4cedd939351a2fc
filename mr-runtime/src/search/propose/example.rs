//! The source that an `example(..)` gives.

use super::{Proposal, Proposer};
use crate::base::skip::{Skip, refuse};
use crate::exec::{Execution, Executor, Mode, Outcome, Purpose, Start};
use crate::search::tally::PATIENCE;

/// How often an example is completed, if it leaves something to be drawn.
const COMPLETIONS: u64 = 100;

/// Proposes the completions of one example, and refuses an example that the function does not accept.
pub(in crate::search) struct Example {
    number: usize,
    draws: u64,
    /// How many more groups are to hold.
    wanted: u64,
    /// What `domain` or `valid` had against the last completion, if they ruled out every one so far.
    objection: Option<Skip>,
}

impl Example {
    /// Examples are numbered from 1.
    pub(in crate::search) fn new(number: usize, most_groups: u64) -> Example {
        Example { number, draws: 0, wanted: COMPLETIONS.min(most_groups), objection: None }
    }

    fn start(&self, draw: u64) -> Start {
        Start::Fresh { draw, example: self.number }
    }
}

fn objection(outcome: &Outcome) -> Option<Skip> {
    match outcome {
        Outcome::Skipped(skip @ (Skip::SourceOutside | Skip::SourceInvalid | Skip::EmptyDomain)) => {
            Some(*skip)
        }
        _ => None,
    }
}

impl Proposer for Example {
    fn next(&mut self, executor: &mut Executor) -> Option<Proposal> {
        // A known output is all that its test checks, so it gets more tries.
        let has_known_output = executor.test.purpose == Purpose::Special;
        // So does an example that no draw has completed yet, as when a drawn length must be that of its list.
        let tries = if has_known_output || self.objection.is_some() { PATIENCE } else { COMPLETIONS };
        if self.wanted > 0 && self.draws < tries {
            return Some(Proposal::Group(self.start(self.draws), Mode::default()));
        }
        let broken =
            if self.objection? == Skip::SourceInvalid { "breaks `valid`" } else { "lies outside `domain`" };
        let text = executor.test.examples[self.number - 1];
        refuse(format!("`{text}` {broken}; change the example, or widen what the function accepts"))
    }

    fn observe(&mut self, execution: Execution) {
        if self.draws == 0 || self.objection.is_some() {
            self.objection = objection(&execution.outcome);
        }
        self.draws += 1;
        if execution.tape.choices.is_empty() {
            self.wanted = 0;
        } else if !matches!(execution.outcome, Outcome::Skipped(_)) {
            self.wanted -= 1;
        }
    }
}
