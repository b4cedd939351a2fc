//! The verdict on one group. A failure stands only if neither rounding nor a busy machine explains it.

use super::rounding;
use crate::compare::gaps::Excess;
use crate::exec::{Execution, Executor, Mode, Outcome, Start};

/// Runs a group, and more if its failure is in doubt. All but the outcome is that of the first run.
pub(crate) fn judge(executor: &mut Executor, start: &Start, mode: Mode) -> Execution {
    let mut execution = executor.run(start, mode.clone());
    match execution.outcome {
        Outcome::Violated => {
            if let Some(excuse) = rounding::excuse(executor, &execution) {
                execution.outcome = Outcome::Excused(excuse);
            }
        }
        // On a busy machine any one run can be slow.
        Outcome::TimedOut(_) => {
            let start = Start::Replay(execution.case());
            let mut retries = (0..2).map(|_| executor.run(&start, mode.clone()).outcome);
            if let Some(outcome) = retries.find(|it| !matches!(it, Outcome::TimedOut(_) | Outcome::Violated))
            {
                execution.outcome = outcome;
            }
        }
        _ => {}
    }
    execution
}

/// Records a draw that failed unrecorded with the outcome `first`. If it holds this time, the first failure stands.
pub(super) fn judge_again(
    executor: &mut Executor,
    draw: u64,
    first: Outcome,
    excess: Option<Excess>,
) -> Execution {
    let mut execution = judge(executor, &Start::Fresh { draw, example: 0 }, Mode::default());
    // If groups must now be recorded, this run has found an input whose clones share state, which misled the first.
    if matches!(execution.outcome, Outcome::Held | Outcome::Skipped(_)) && !executor.source.must_record() {
        let excuse = excess.filter(|_| matches!(first, Outcome::Violated));
        let excuse = excuse.and_then(|excess| rounding::excuse_unrepeatable(executor, excess));
        execution.outcome = excuse.map_or(first, Outcome::Excused);
    }
    execution
}
