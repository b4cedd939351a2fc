//! What is no fault at a length that no domain asked for. Nobody promised that the sum of 300 `i16` fits one.

use crate::base::skip::Skip;
use crate::exec::{Execution, Executor, Mode, Outcome, Start, shows_no_number};
use crate::search::rounding;

/// The outcome that takes the place of a group's own, if the group is such a long one and a number ran out of room.
pub(in crate::search) fn excuse(executor: &mut Executor, execution: &Execution) -> Option<Outcome> {
    let overlength = execution.tape.overlength()?;
    let has_overflowed = match &execution.outcome {
        Outcome::Panicked(_, panic) => panic.is_overflow(),
        Outcome::Held | Outcome::Excused(_) => {
            execution.glimpses.iter().flatten().any(|it| shows_no_number(it))
        }
        Outcome::Violated => {
            executor.run(&Start::Replay(execution.case()), Mode::logged()).log.has_no_number()
        }
        _ => false,
    };
    match execution.outcome {
        _ if has_overflowed => Some(Outcome::Skipped(Skip::LongOverflow)),
        Outcome::Violated => rounding::excuse_long(executor, execution, overlength).map(Outcome::Excused),
        _ => None,
    }
}
