//! One source call with its follow-ups, as the generated code sees it.

use super::describe::{Purpose, Test};
use super::watch::Limited;
use crate::compare::{Comparison, Tolerance};
use crate::exec::input::Abilities;
use crate::generate::Source;
use crate::generate::nudge::{Nudge, Nudger};
use crate::tape::constants::Constants;

use crate::base::skip::Skip;
use std::fmt::Debug;

#[derive(Clone, Copy)]
pub enum Verdict {
    Held,
    Violated,
    Skipped(Skip),
    /// The caller asked for only a part of the group.
    Stopped,
}

/// Whose code is running, and so whose a panic is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Drawing,
    Precondition,
    Mutation,
    Call,
    Relation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Source,
    /// The follow-up of the `dmo`.
    FollowUp,
    /// An `f(..)`, with its text.
    Written(&'static str),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Calls {
    #[default]
    All,
    Source,
    None,
}

#[derive(Clone)]
pub(crate) struct CallLog {
    pub(crate) role: Call,
    pub(crate) arguments: Vec<String>,
    pub(crate) output: Option<String>,
    /// Each `&mut` parameter that the relation reads after the call.
    pub(crate) states: Vec<(&'static str, String)>,
}

#[derive(Clone)]
pub(crate) struct InputLog {
    pub(crate) name: &'static str,
    pub(crate) text: String,
    /// The value as Rust, if it can be written.
    pub(crate) code: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(crate) inputs: Vec<InputLog>,
    pub(crate) calls: Vec<CallLog>,
}

// The generated code reads and sets the public fields itself, since in a debug build each call would cost.
pub struct Group {
    pub source: Source,
    pub comparison: Comparison,
    /// Whether the group is logged, nudged or cut short. The passing path tests this one flag.
    pub careful: bool,
    pub phase: Phase,
    /// Which `example` gives the source, from 1, or 0 for none.
    pub example: usize,
    pub whole_domain: bool,
    /// Whether to tell `follow_up` if each follow-up differs from the source.
    pub wants_changes: bool,
    pub nudger: Nudger,
    pub(crate) changed: bool,
    pub(crate) unchanged: bool,
    pub(crate) calls: Calls,
    pub(crate) log: Option<Log>,
    /// Those of the next call, if the group is logged.
    pub(crate) arguments: Vec<String>,
    /// How many numbers the nudger had read when each call began.
    pub(crate) read_by_call: Vec<usize>,
    pub(crate) watch: Option<Limited>,
}

impl Group {
    pub(crate) fn new(constants: Constants, tolerance: Tolerance) -> Group {
        Group {
            source: Source::new(0, constants),
            comparison: Comparison::new(tolerance),
            careful: false,
            phase: Phase::Drawing,
            example: 0,
            whole_domain: false,
            wants_changes: true,
            nudger: Nudger::default(),
            changed: false,
            unchanged: false,
            calls: Calls::All,
            log: None,
            arguments: Vec::new(),
            read_by_call: Vec::new(),
            watch: None,
        }
    }

    /// What the body's verdict comes to, given what the group saw on the way.
    pub(crate) fn settle(&self, test: &Test, verdict: Verdict) -> Verdict {
        match verdict {
            Verdict::Held | Verdict::Violated if test.strict && self.unchanged => {
                Verdict::Skipped(Skip::Unchanged)
            }
            Verdict::Held if self.comparison.blank && test.purpose == Purpose::Special => Verdict::Violated,
            Verdict::Held if self.comparison.blank => Verdict::Skipped(Skip::NoOutputs),
            verdict => verdict,
        }
    }

    pub(crate) fn forget_what_it_saw(&mut self) {
        (self.changed, self.unchanged, self.comparison.blank) = (false, false, false);
    }

    pub fn follow_up(&mut self, same_as_source: bool) {
        self.changed |= !same_as_source;
        self.unchanged |= same_as_source;
    }

    /// Whether the arguments just nudged may have stopped being `valid`.
    pub fn is_nudged(&self) -> bool {
        !matches!(self.nudger.nudge, Nudge::Nothing | Nudge::Read)
    }

    pub fn show<T: Debug>(&mut self, name: &'static str, value: &T, abilities: &Abilities<T>) {
        if let Some(log) = &mut self.log {
            let mut code = String::new();
            let code = (abilities.write)(value, &mut code).is_ok().then_some(code);
            log.inputs.push(InputLog { name, text: format!("{value:?}"), code });
        }
    }

    pub(crate) fn note_argument(&mut self, argument: &dyn Debug) {
        if self.log.is_some() {
            self.arguments.push(format!("{argument:?}"));
        }
    }

    /// Notes a call that is about to be made. False means that the group is to stop here.
    pub fn enter(&mut self, &role: &Call) -> bool {
        let arguments = std::mem::take(&mut self.arguments);
        if self.calls == Calls::None || (self.calls == Calls::Source && role != Call::Source) {
            return false;
        }
        if self.nudger.nudge == Nudge::Read {
            self.read_by_call.push(self.nudger.read.len());
        }
        if let Some(log) = &mut self.log {
            log.calls.push(CallLog { role, arguments, output: None, states: Vec::new() });
            if let Some(watch) = &self.watch {
                watch.note(log, self.example, &self.source.tape.choices);
            }
        }
        true
    }

    pub fn leave(&mut self, output: &dyn Debug) {
        if let Some(call) = self.log.as_mut().and_then(|log| log.calls.last_mut()) {
            call.output = Some(format!("{output:?}"));
        }
    }

    pub fn stops_at_source(&self) -> bool {
        self.calls == Calls::Source
    }

    /// Two versions of a function differ if their `&mut` parameters do, whatever they return.
    pub fn add_to_output(&mut self, states: &dyn Debug) {
        let output = self.log.as_mut().and_then(|log| log.calls.last_mut()?.output.as_mut());
        if let Some(output) = output.filter(|_| self.whole_domain) {
            *output = format!("{output}, leaving {states:?}");
        }
    }

    pub fn state(&mut self, name: &'static str, state: &dyn Debug) {
        if let Some(call) = self.log.as_mut().and_then(|log| log.calls.last_mut()) {
            call.states.push((name, format!("{state:?}")));
        }
    }
}
