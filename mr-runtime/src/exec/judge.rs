//! Runs one group with care: recorded, logged or nudged, and with its panics caught.

use super::describe::Test;
use super::group::{Calls, Group, Log, Phase, Verdict};
use super::panics::{Panic, Unwound, catch};
use super::{Limits, Manner};
use crate::base::skip::{Skip, refuse};
use crate::compare::trace::{FailedComparison, Trace};
use crate::generate::nudge::Nudge;
use crate::search::probe::{self, Excuse};
use crate::tape::{Choice, Tape};

/// All that it takes to run a group again.
#[derive(Clone, Default)]
#[cfg_attr(test, derive(Debug))]
pub(crate) struct Case {
    /// Which `example` gives the source, from 1, or 0 for none.
    pub(crate) example: usize,
    pub(crate) choices: Vec<Choice>,
    /// Whether noise in the function's own arithmetic is no excuse, since it had to excuse most groups.
    pub(crate) unstable: bool,
}

pub(crate) enum Outcome {
    Held,
    Excused(Excuse),
    Skipped(Skip),
    Stopped,
    Violated,
    Panicked(Phase, Panic),
    TimedOut(u64),
}

impl Outcome {
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Outcome::Violated | Outcome::Panicked(..) | Outcome::TimedOut(_))
    }

    /// Shrinking must not slip from one fault to another.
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

/// A group in words.
#[derive(Default)]
pub(crate) struct Account {
    pub(crate) log: Log,
    pub(crate) comparisons: Vec<FailedComparison>,
}

#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    /// A new draw, by its number, with the example that it completes.
    Fresh {
        draw: u64,
        example: usize,
    },
    Replay(&'a Case),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Care {
    pub(crate) log: bool,
    pub(crate) nudge: Nudge,
    pub(crate) calls: Calls,
}

impl Care {
    pub(crate) const LOGGED: Care = Care { log: true, nudge: Nudge::Nothing, calls: Calls::All };
    /// Draws the inputs and makes the follow-up, and stops before the first call.
    pub(crate) const NO_CALLS: Care = Care { log: false, nudge: Nudge::Nothing, calls: Calls::None };
}

pub(crate) struct Runner<'a> {
    pub(crate) test: &'static Test,
    pub(crate) manner: Manner,
    pub(crate) limits: Limits,
    pub(crate) group: Group,
    pub(crate) body: &'a mut dyn FnMut(&mut Group) -> Verdict,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(
        test: &'static Test,
        manner: Manner,
        limits: Limits,
        group: Group,
        body: &'a mut dyn FnMut(&mut Group) -> Verdict,
    ) -> Self {
        Runner { test, manner, limits, group, body }
    }

    pub(crate) fn outcome_of(&self, result: Result<Verdict, Unwound>) -> Outcome {
        match result {
            Ok(Verdict::Held) => Outcome::Held,
            Ok(Verdict::Violated) => Outcome::Violated,
            Ok(Verdict::Stopped) => Outcome::Stopped,
            Ok(Verdict::Skipped(skip)) | Err(Unwound::Skipped(skip)) => Outcome::Skipped(skip),
            Err(Unwound::Refused(message)) => refuse(message),
            Err(Unwound::Panicked(panic)) => Outcome::Panicked(self.group.phase, panic),
        }
    }

    /// Makes the group ready for the passing path.
    pub(crate) fn relax(&mut self) {
        let group = &mut self.group;
        (group.careful, group.comparison.careful, group.example, group.calls) = (false, false, 0, Calls::All);
        (group.log, group.comparison.trace) = (None, None);
        group.nudger.start(Nudge::Nothing);
        group.source.rest(false);
        group.forget_what_it_saw();
    }

    /// Runs a group once. A gap that is within rounding is a violation here.
    pub(crate) fn once(&mut self, start: Start, care: Care) -> Outcome {
        let group = &mut self.group;
        match start {
            Start::Fresh { draw, example } => {
                group.source.rest(true);
                group.source.begin(draw, self.manner.uniform);
                group.example = example;
            }
            Start::Replay(case) => {
                group.source.begin_replay(&case.choices);
                group.example = case.example;
            }
        }
        (group.careful, group.comparison.careful, group.calls) = (true, true, care.calls);
        group.log = (care.log || group.watch.is_some()).then(Log::default);
        group.comparison.trace = care.log.then(Trace::default);
        group.comparison.gaps.failed.clear();
        group.nudger.start(care.nudge);
        group.read_by_call.clear();
        group.arguments.clear();
        (group.phase, group.wants_changes, group.comparison.last_gap) = (Phase::Drawing, true, None);
        group.forget_what_it_saw();
        let clock = group.watch.as_ref().map(|watch| watch.start());
        let result = catch(|| (self.body)(&mut self.group));
        // The inputs drawn so far are no example of anything.
        if let (Err(_), Phase::Drawing, Some(log)) = (&result, self.group.phase, &mut self.group.log) {
            log.inputs.clear();
        }
        let outcome = self.outcome_of(result.map(|verdict| self.group.settle(self.test, verdict)));
        match clock.and_then(|clock| clock.overrun()) {
            Some(limit) if !outcome.is_failure() => Outcome::TimedOut(limit),
            _ => outcome,
        }
    }

    /// The case that the last run made.
    pub(crate) fn case(&self, unstable: bool) -> Case {
        Case { example: self.group.example, choices: self.group.source.tape.choices.clone(), unstable }
    }

    pub(crate) fn take_account(&mut self) -> Account {
        let comparisons = self.group.comparison.trace.take().map(|trace| trace.failed).unwrap_or_default();
        Account { log: self.group.log.take().unwrap_or_default(), comparisons }
    }

    /// Runs a group, and asks the probe about a violation. Afterwards the tape, the log and what changed are those of
    /// the first run.
    pub(crate) fn judge(&mut self, start: Start, care: Care) -> Outcome {
        let unstable = matches!(start, Start::Replay(case) if case.unstable);
        let outcome = self.once(start, care);
        let doubtful = match outcome {
            Outcome::Violated => {
                self.group.comparison.may_excuse() && !self.group.comparison.gaps.failed.is_empty()
            }
            Outcome::TimedOut(_) => true,
            _ => false,
        };
        if !doubtful {
            return outcome;
        }
        let (case, first) = (self.case(unstable), self.set_aside());
        let outcome = match outcome {
            // On a busy machine any one run can be slow.
            Outcome::TimedOut(_) => {
                self.in_time(&case, care).or_else(|| self.in_time(&case, care)).unwrap_or(outcome)
            }
            _ => probe::excuse(self, &case).map_or(Outcome::Violated, Outcome::Excused),
        };
        self.restore(first);
        outcome
    }

    fn in_time(&mut self, case: &Case, care: Care) -> Option<Outcome> {
        match self.once(Start::Replay(case), care) {
            Outcome::TimedOut(_) | Outcome::Violated => None,
            outcome => Some(outcome),
        }
    }

    /// A tiny input is drawn on the chance of a gross fault. It is too near the limits of floats to show a fine one.
    pub(crate) fn discounting_tiny_inputs(&self, outcome: Outcome) -> Outcome {
        let gross = self.group.comparison.last_gap.is_some_and(|(gap, size)| gap > 0.1 * size);
        match outcome {
            Outcome::Violated if self.group.source.memory.speculative && !gross => {
                Outcome::Excused(Excuse::Slight)
            }
            outcome => outcome,
        }
    }

    fn set_aside(&mut self) -> FirstRun {
        let group = &mut self.group;
        FirstRun {
            tape: std::mem::take(&mut group.source.tape),
            fitted: group.source.fitted(),
            log: group.log.take(),
            trace: group.comparison.trace.take(),
            changed: group.changed,
            speculative: group.source.memory.speculative,
            last_gap: group.comparison.last_gap,
        }
    }

    fn restore(&mut self, first: FirstRun) {
        let group = &mut self.group;
        group.source.rest(true);
        (group.source.tape, group.source.misfit) = (first.tape, !first.fitted);
        (group.log, group.comparison.trace) = (first.log, first.trace);
        (group.changed, group.comparison.last_gap) = (first.changed, first.last_gap);
        group.source.memory.speculative = first.speculative;
        group.read_by_call.clear();
    }
}

struct FirstRun {
    tape: Tape,
    fitted: bool,
    log: Option<Log>,
    trace: Option<Trace>,
    changed: bool,
    speculative: bool,
    last_gap: Option<(f64, f64)>,
}
