//! The group that failed in the run before.

use super::{Proposal, Proposer};
use crate::exec::{Case, Executor, Mode, Start};
use crate::tape::ChoiceKind;
use crate::tape::Fit;

/// Proposes one group once, if it could still be drawn.
pub(in crate::search) struct LastFailure(pub(in crate::search) Option<Case>);

impl Proposer for LastFailure {
    fn next(&mut self, executor: &mut Executor) -> Option<Proposal> {
        let start = Start::Replay(self.0.take()?);
        could_be_drawn(executor, &start).then(|| Proposal::Group(start, Mode::default()))
    }
}

/// A group from before an edit may lie where no draw goes now, and correct code need not work there.
fn could_be_drawn(executor: &mut Executor, start: &Start) -> bool {
    let execution = executor.run(start, Mode::no_calls());
    let is_near_constant = |value: f64| {
        executor.source.constants.numbers.iter().any(|(constant, how)| {
            how.is_compared() && (value.abs() - constant.float().abs()).abs() <= constant.float().abs() + 8.0
        })
    };
    let mut choices = execution.tape.choices.iter().zip(&execution.tape.slots);
    execution.fit != Fit::Altered
        && choices.all(|(choice, slot)| {
            slot.kind != ChoiceKind::Number || slot.covers(choice.float()) || is_near_constant(choice.float())
        })
}
