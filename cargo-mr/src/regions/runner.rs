//! Runs a relation's groups, and names the input when one hangs or crashes.

use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use mr_analysis::regions::Outcome;

use crate::driver::{Failure, Launch, Session};
use crate::protocol::{Calls, Group, Request, Tape, Verdict};
use crate::workspace::Test;

pub(super) struct Runner {
    pub(super) session: Session,
    /// Whether groups are so slow that the time limit must be on each one, rather than on a buffer of them.
    pub(super) is_slow: bool,
}

impl Runner {
    pub(super) fn new(test: &Test, timeout: Duration) -> Self {
        Self { session: Session::new(test, Launch { timeout, ..Launch::default() }), is_slow: true }
    }

    pub(super) fn draw(&mut self, seed: u64, count: usize, request: &Request) -> Result<Vec<Group>> {
        self.ask(request, |session, request, groups| {
            session.draw_each(seed, count, request, |it| groups.push(it))
        })
    }

    pub(super) fn run(&mut self, tapes: &[Tape], request: &Request) -> Result<Vec<Group>> {
        self.ask(request, |session, request, groups| session.run_each(tapes, request, |it| groups.push(it)))
    }

    fn ask(
        &mut self,
        request: &Request,
        send: impl Fn(&mut Session, &Request, &mut Vec<Group>) -> Result<(), Failure>,
    ) -> Result<Vec<Group>> {
        let mut attempt = |request: Request| {
            let mut groups = Vec::new();
            (send(&mut self.session, &request, &mut groups).err(), groups)
        };
        let is_fatal = |failure: &Failure| matches!(failure, Failure::Hung(_) | Failure::Crashed { .. });
        let (mut failure, mut groups) = attempt(Request { flush: self.is_slow, ..request.clone() });
        if !self.is_slow && failure.as_ref().is_some_and(is_fatal) {
            (failure, groups) = attempt(Request { flush: true, ..request.clone() });
        }
        match failure {
            None => Ok(groups),
            Some(failure) if is_fatal(&failure) => {
                let (_, unrun) = attempt(Request { calls: Calls::None, text: true, ..request.clone() });
                Err(match unrun.get(groups.len()) {
                    Some(culprit) => anyhow!("at {}, {failure}", inputs_text(&culprit.inputs)),
                    None => Error::new(failure),
                })
            }
            Some(failure) => Err(failure.into()),
        }
    }
}

/// A panic fails the test, so it counts as a violation.
pub(super) fn outcome(group: &Group) -> Outcome {
    match group.verdict {
        Verdict::Held | Verdict::Excused => Outcome::Held,
        Verdict::Skipped => Outcome::Skipped,
        Verdict::Violated | Verdict::Panicked => Outcome::Violated,
    }
}

/// `a = 25.0, b = 1.0`
pub(super) fn inputs_text(inputs: &[(String, String)]) -> String {
    let short = |text: &str| console::truncate_str(text, 200, "…").into_owned();
    inputs.iter().map(|(name, text)| format!("{name} = {}", short(text))).collect::<Vec<_>>().join(", ")
}
