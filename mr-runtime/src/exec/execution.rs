//! What the executor is asked to run, and what it gives back.

use super::panics::Panic;
use super::{Log, Phase};
use crate::base::skip::Skip;
use crate::compare::gaps::{Gap, GapRule};
use crate::generate::nudge::{Nudge, Nudger};
use crate::tape::script::Script;
use crate::tape::stretch::Stretch;
use crate::tape::{Choice, Fit, Tape};

/// All that it takes to run a group again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    /// Which `example` gives the source, from 1, or 0 for none.
    pub(crate) example: usize,
    pub(crate) choices: Vec<Choice>,
}

/// Where a group's inputs come from.
#[derive(Clone)]
pub(crate) enum Start {
    /// Random choices. The number of the draw decides its style. An `example` overrides the inputs that it gives.
    Fresh {
        draw: u64,
        example: usize,
    },
    Replay(Case),
    /// Random choices, with some lists longer than their windows.
    Long(Stretch),
    /// A script, and random choices where it has none.
    Scripted {
        draw: u64,
        script: Script,
    },
}

/// Which of a group's calls are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Calls {
    #[default]
    All,
    Source,
    None,
}

/// How a group is run. The default makes every call and records only the tape.
#[derive(Clone, Default)]
pub(crate) struct Mode {
    pub(crate) calls: Calls,
    /// Whether to fill [`Execution::log`].
    pub(crate) log: bool,
    /// Whether the tape gets the path of each choice.
    pub(crate) paths: bool,
    /// Whether to fill [`Execution::glimpses`].
    pub(crate) glimpses: bool,
    pub(crate) on_input: Option<OnInput>,
    pub(crate) nudge: Nudge,
    pub(crate) gaps: GapRule,
}

/// Is shown each input as soon as it is drawn, with the tape so far. That tells of a group which never ends.
pub(crate) type OnInput = fn(&super::InputLog, &Tape);

impl Mode {
    pub(crate) fn logged() -> Mode {
        Mode { log: true, ..Mode::default() }
    }

    /// Draws the inputs and makes the follow-up, but never calls the function.
    pub(crate) fn no_calls() -> Mode {
        Mode { calls: Calls::None, ..Mode::default() }
    }
}

/// How wide a gap was that was taken for rounding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Excuse {
    /// It was in the last digits.
    Slight,
    /// The two sides had few digits in common, as near a zero or a pole.
    Wide,
}

/// How a group ended.
pub(crate) enum Outcome {
    Held,
    /// The executor never gives this. The search puts it in the place of `Violated`.
    Excused(Excuse),
    Skipped(Skip),
    /// The mode asked for only some of the calls.
    Stopped,
    Violated,
    Panicked(Phase, Box<Panic>),
    /// It took longer than this many milliseconds.
    TimedOut(u64),
}

impl Outcome {
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Outcome::Violated | Outcome::Panicked(..) | Outcome::TimedOut(_))
    }

    /// Whether both show the same fault. Shrinking must not slip from one fault to another.
    pub(crate) fn fails_like(&self, other: &Outcome) -> bool {
        match (self, other) {
            (Outcome::Violated, Outcome::Violated) => true,
            (Outcome::Panicked(phase, panic), Outcome::Panicked(other_phase, other)) => {
                phase == other_phase && panic.location == other.location
            }
            _ => false,
        }
    }
}

/// All that happened in one run of a group.
pub(crate) struct Execution {
    pub(crate) outcome: Outcome,
    pub(crate) example: usize,
    /// The choices that were really made.
    pub(crate) tape: Tape,
    pub(crate) fit: Fit,
    /// Whether a follow-up differed from the source.
    pub(crate) changed: bool,
    /// Empty unless the mode asked for it.
    pub(crate) log: Log,
    /// The text of each output, if the mode asked for it. `None` is one whose text says nothing.
    pub(crate) glimpses: Vec<Option<String>>,
    /// The gaps between floats that [`Mode::gaps`] asked for.
    pub(crate) gaps: Vec<Gap>,
    /// What the nudge did.
    pub(crate) nudger: Nudger,
    /// Under [`Nudge::Read`], the numbers in the arguments of each call.
    pub(crate) numbers_by_call: Vec<Vec<Choice>>,
}

impl Execution {
    pub(crate) fn case(&self) -> Case {
        Case { example: self.example, choices: self.tape.choices.clone() }
    }
}
