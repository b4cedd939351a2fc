//! A conversation with one test.

use std::sync::Arc;

use super::process::{Log, Process, START_LIMIT};
use super::{Failure, Launch, Printed};
use crate::protocol::{Constants, Group, Message, Request, RunResult, Tape, TestRun};
use crate::workspace::{Program, Test};

/// Drives one test. The process starts with the first request, starts afresh after a hang or a crash, and is
/// ended when the session is dropped.
pub struct Session {
    /// A new `timeout` applies at once, and the rest from the next start.
    pub launch: Launch,
    program: Arc<Program>,
    test: String,
    process: Option<Process>,
    printed: Log,
}

impl Session {
    pub fn new(test: &Test, launch: Launch) -> Self {
        let (program, test) = (Arc::clone(&test.program), test.test.clone());
        Self { launch, program, test, process: None, printed: Log::default() }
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
    pub fn draw(&mut self, seed: u64, count: usize, request: &Request) -> Result<Vec<Group>, Failure> {
        let mut groups = Vec::new();
        self.draw_each(seed, count, request, |group| groups.push(group)).map(|()| groups)
    }

    /// Like [`draw`](Self::draw), but hands over each group as it comes, so that those before a failure are kept.
    pub fn draw_each(
        &mut self,
        seed: u64,
        count: usize,
        request: &Request,
        each: impl FnMut(Group),
    ) -> Result<(), Failure> {
        self.ask_for_groups(request.draw_line(seed, count), each)
    }

    /// Gives a group for each tape.
    pub fn run(&mut self, tapes: &[Tape], request: &Request) -> Result<Vec<Group>, Failure> {
        let mut groups = Vec::with_capacity(tapes.len());
        self.run_each(tapes, request, |group| groups.push(group)).map(|()| groups)
    }

    /// Like [`run`](Self::run), group by group. With `flush`, the tape after the last group handed over is
    /// the one that hung or crashed.
    pub fn run_each(
        &mut self,
        tapes: &[Tape],
        request: &Request,
        each: impl FnMut(Group),
    ) -> Result<(), Failure> {
        let mut text = request.run_line(tapes.len());
        text.extend(tapes.iter().flat_map(|tape| [tape.as_str(), "\n"]));
        self.ask_for_groups(text, each)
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

    /// Ends the process, so that the next request starts a fresh one.
    pub fn stop(&mut self) {
        self.process = None;
    }

    fn ask_for_groups(&mut self, request: String, mut each: impl FnMut(Group)) -> Result<(), Failure> {
        self.ask(request, |message| {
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
