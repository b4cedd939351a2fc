//! One run of a group, as the generated code sees it.

use super::glimpse::glimpse;
use super::log::{CallLog, InputLog};
use super::watch::Timer;
use super::{Call, Calls, Case, Log, Progress, Purpose, Start, Test};
use crate::base::skip::Skip;
use crate::compare::Comparison;
use crate::generate::Source;
use crate::generate::nudge::{Nudge, Nudger};
use crate::tape::Choice;
use std::fmt::Debug;
use std::sync::Arc;

/// What the generated closure returns.
#[derive(Clone, Copy)]
pub enum Verdict {
    Held,
    Violated,
    Skipped(Skip),
    /// [`Group::enter`] refused a call.
    Stopped,
}

/// Whose code is running, and so whose fault a panic is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Drawing,
    /// Building a domain for one call, once all is drawn.
    Domain,
    /// A fixture, or the start of a history.
    Building,
    /// A step of a history.
    Step,
    Precondition,
    Mutation,
    Call,
    Relation,
}

/// What the generated closure draws from and reports to. Each run gets a new one.
///
/// The closure reads and sets the public fields itself, because calls are not inlined in the debug builds that users run.
pub struct Group<'a> {
    pub source: &'a mut Source,
    pub comparison: Comparison,
    pub phase: Phase,
    /// Which `example` gives the source, from 1, or 0 for none.
    pub example: usize,
    /// Whether `when` is to be ignored.
    pub whole_domain: bool,
    /// Whether to tell [`Group::follow_up`] if each follow-up differs from the source.
    pub wants_changes: bool,
    /// Whether there is an observer, which must be shown each input and call.
    pub observed: bool,
    pub(super) observer: Option<&'a mut Observer>,
    /// Whether any follow-up differed from the source, and whether any did not.
    pub(super) changed: bool,
    pub(super) unchanged: bool,
}

/// Follows a recorded group from call to call.
pub(super) struct Observer {
    pub(super) calls: Calls,
    pub(super) nudger: Nudger,
    pub(super) numbers_by_call: Vec<Vec<Choice>>,
    pub(super) log: Option<Log>,
    /// Those of the next call, if there is a log.
    pub(super) arguments: Vec<String>,
    pub(super) glimpses: Option<Vec<Option<String>>>,
    pub(super) on_input: Option<super::execution::OnInput>,
    pub(super) timer: Option<Timer>,
    pub(super) progress: Arc<Progress>,
}

impl Group<'_> {
    pub fn follow_up(&mut self, same_as_source: bool) {
        self.changed |= !same_as_source;
        self.unchanged |= same_as_source;
    }

    /// Whether the arguments were moved, so that they may have stopped being `valid`.
    pub fn is_nudged(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.nudger.nudge.moves())
    }

    /// Notes a call that is about to be made. False means that the group is to stop here.
    pub fn enter(&mut self, &role: &Call) -> bool {
        let Some(observer) = &mut self.observer else { return true };
        let arguments = std::mem::take(&mut observer.arguments);
        if observer.calls == Calls::None || (observer.calls == Calls::Source && role != Call::Source) {
            return false;
        }
        if self.source.must_record() {
            let case = Case { example: self.example, choices: self.source.choices().to_vec() };
            observer.progress.refine(self.source.random_state(), Start::Replay(case));
        }
        if observer.nudger.nudge == Nudge::Read {
            observer.numbers_by_call.push(std::mem::take(&mut observer.nudger.read));
        }
        if let Some(log) = &mut observer.log {
            log.calls.push(CallLog { role, arguments, output: None, states: Vec::new(), all_states: None });
            if let Some(timer) = &observer.timer {
                timer.note(log, self.example, self.source.choices());
            }
        }
        true
    }

    /// Notes what the call returned.
    pub fn leave(&mut self, output: &dyn Debug) {
        if let Some(Observer { glimpses: Some(glimpses), .. }) = &mut self.observer {
            glimpses.push(glimpse(output));
        }
        if let Some(call) = self.last_call() {
            call.output = Some(format!("{output:?}"));
        }
    }

    /// Notes an argument that is built. `name` stands for one that is not printed.
    pub fn pass_built(&mut self, argument: Option<&dyn Debug>, name: &str) {
        self.log_argument(argument.unwrap_or(&format_args!("{name}")));
    }

    /// Notes what the call left in a parameter, if that can be printed.
    pub fn state(&mut self, name: &'static str, state: Option<&dyn Debug>) {
        if let Some((call, state)) = self.last_call().zip(state) {
            call.states.push((name, format!("{state:?}")));
        }
    }

    pub fn stops_at_source(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.calls == Calls::Source)
    }

    /// For `cargo mr score`: two versions of a function differ if their `&mut` parameters do, whatever they return.
    pub fn add_to_output(&mut self, states: &dyn Debug) {
        if self.whole_domain
            && let Some(call) = self.last_call()
        {
            call.all_states = Some(format!("{states:?}"));
        }
    }

    pub(super) fn log_input(&mut self, input: impl FnOnce() -> InputLog) {
        if let Some(Observer { on_input: Some(on_input), .. }) = &self.observer {
            on_input(&input(), self.source.tape());
        } else if let Some(log) = self.log() {
            log.inputs.push(input());
        }
    }

    pub(super) fn log_argument(&mut self, argument: &dyn Debug) {
        if let Some(Observer { log: Some(_), arguments, .. }) = &mut self.observer {
            arguments.push(format!("{argument:?}"));
        }
    }

    pub(super) fn nudger(&mut self) -> Option<&mut Nudger> {
        self.observer.as_mut().map(|observer| &mut observer.nudger)
    }

    /// Corrects the closure's verdict for a group that showed nothing.
    pub(super) fn settle(&self, test: &Test, verdict: Verdict) -> Verdict {
        match verdict {
            Verdict::Held | Verdict::Violated if test.strict && self.unchanged => {
                Verdict::Skipped(Skip::Unchanged)
            }
            Verdict::Held if !self.comparison.met_no_outputs => verdict,
            Verdict::Held if test.purpose == Purpose::Special => Verdict::Violated,
            Verdict::Held => Verdict::Skipped(Skip::NoOutputs),
            verdict => verdict,
        }
    }

    fn log(&mut self) -> Option<&mut Log> {
        self.observer.as_mut()?.log.as_mut()
    }

    fn last_call(&mut self) -> Option<&mut CallLog> {
        self.log()?.calls.last_mut()
    }
}
