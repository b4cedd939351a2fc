//! A conversation with one test.

use std::sync::Arc;

use super::process::{Log, Process, START_LIMIT};
use super::{Failure, GroupFailure, Launch, Printed};
use crate::protocol::{Calls, Constants, Group, Message, Request, RunResult, Tape, TestRun};
use crate::workspace::{Program, Test};

/// The groups that one request asks for.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    Drawn { seed: u64, count: usize },
    Tapes(&'a [Tape]),
}

/// Drives one test. The process starts with the first request, starts afresh after a hang or a crash, and is
/// ended when the session is dropped.
pub struct Session {
    /// A new `timeout` applies at once, and the rest from the next start.
    pub launch: Launch,
    /// Whether each group is sent as soon as it ends. That is slower, but it puts the time limit on one group
    /// and not on a buffer of them. A hang or a crash turns it on.
    pub unbuffered: bool,
    program: Arc<Program>,
    test: String,
    process: Option<Process>,
    printed: Log,
}

impl Session {
    pub fn new(test: &Test, launch: Launch) -> Self {
        let (program, test) = (Arc::clone(&test.program), test.test.clone());
        Self { launch, unbuffered: false, program, test, process: None, printed: Log::default() }
    }

    pub fn constants(&mut self) -> Result<Constants, Failure> {
        let mut constants = None;
        self.ask("constants\n".to_owned(), |message| {
            if let Message::Constants(found) = message {
                constants = Some(found);
            }
        })?;
        constants.ok_or_else(|| Failure::Broken("it sent no constants".to_owned()))
    }

    /// Draws `count` groups, skipped ones among them.
    pub fn draw(&mut self, seed: u64, count: usize, request: &Request) -> Result<Vec<Group>, GroupFailure> {
        let (groups, outcome) = self.collect(Batch::Drawn { seed, count }, request);
        outcome.map(|()| groups)
    }

    /// Gives a group for each tape.
    pub fn run(&mut self, tapes: &[Tape], request: &Request) -> Result<Vec<Group>, GroupFailure> {
        let (groups, outcome) = self.collect(Batch::Tapes(tapes), request);
        outcome.map(|()| groups)
    }

    /// Gives the groups before any failure, and how the batch ended. A hang or a crash loses the buffer, so a
    /// buffered batch is then run again group by group.
    pub fn collect(&mut self, batch: Batch, request: &Request) -> (Vec<Group>, Result<(), GroupFailure>) {
        let mut groups = Vec::new();
        let outcome = self.stream(batch, request, |group| groups.push(group));
        if !self.unbuffered && outcome.as_ref().is_err_and(|error| error.failure.is_hang_or_crash()) {
            self.unbuffered = true;
            return self.collect(batch, request);
        }
        (groups, outcome)
    }

    /// Hands over each group as it comes. Only an [unbuffered](Self::unbuffered) session can name a culprit.
    pub fn stream(
        &mut self,
        batch: Batch,
        request: &Request,
        mut each: impl FnMut(Group),
    ) -> Result<(), GroupFailure> {
        let mut finished = 0;
        let outcome = self.ask_for_groups(batch, request, |group| {
            finished += 1;
            each(group);
        });
        outcome.map_err(|failure| {
            let is_traceable = self.unbuffered && failure.is_hang_or_crash() && request.calls != Calls::None;
            let culprit = if is_traceable { self.inputs_at(finished, batch, request) } else { None };
            GroupFailure { failure, culprit: culprit.map(Box::new) }
        })
    }

    /// Makes the run that `cargo test` makes. The time limit is on the whole of it.
    pub fn test(&mut self, run: &TestRun) -> Result<RunResult, Failure> {
        let mut result = None;
        self.ask(run.line(), |message| {
            if let Message::Result(found) = message {
                result = Some(*found);
            }
        })?;
        result.ok_or_else(|| Failure::Broken("it sent no result".to_owned()))
    }

    /// What the function has printed so far, over all restarts.
    pub fn printed(&self) -> Printed {
        self.printed.lock().clone()
    }

    /// Makes the inputs of the batch's group at `index` again, without calling the function.
    fn inputs_at(&mut self, index: usize, batch: Batch, request: &Request) -> Option<Group> {
        let batch = match batch {
            Batch::Drawn { seed, count } => {
                (index < count).then_some(Batch::Drawn { seed, count: index + 1 })?
            }
            Batch::Tapes(tapes) => Batch::Tapes(tapes.get(index..=index)?),
        };
        let request = Request { calls: Calls::None, text: true, ..request.clone() };
        let mut last = None;
        self.ask_for_groups(batch, &request, |group| last = Some(group)).ok()?;
        last
    }

    fn ask_for_groups(
        &mut self,
        batch: Batch,
        request: &Request,
        mut each: impl FnMut(Group),
    ) -> Result<(), Failure> {
        let request = Request { flush: self.unbuffered, ..request.clone() };
        let text = match batch {
            Batch::Drawn { seed, count } => request.draw_line(seed, count),
            Batch::Tapes(tapes) => {
                tapes.iter().fold(request.run_line(tapes.len()), |text, tape| text + tape.as_str() + "\n")
            }
        };
        self.ask(text, |message| {
            if let Message::Group(group) = message {
                each(group);
            }
        })
    }

    /// Sends `request`, which ends in a line break, and hands each message of the answer to `each`.
    fn ask(&mut self, request: String, mut each: impl FnMut(Message)) -> Result<(), Failure> {
        // An early return drops the process, which ends it.
        let process = self.process.take().map_or_else(|| self.start(), Ok)?;
        process.send(request);
        loop {
            match process.receive(self.launch.timeout)? {
                Message::Done => break,
                Message::Error(message) => return Err(Failure::Refused(message)),
                message => each(message),
            }
        }
        self.process = Some(process);
        Ok(())
    }

    fn start(&self) -> Result<Process, Failure> {
        let process = Process::start(&self.program, "serve", &[&self.test], &self.launch, &self.printed)?;
        match process.receive(START_LIMIT)? {
            Message::Test(_) => Ok(process),
            Message::Error(message) => Err(Failure::Refused(message)),
            _ => Err(Failure::Broken("it did not start with its description".to_owned())),
        }
    }
}
