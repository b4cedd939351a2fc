//! A conversation with one test.

use std::sync::Arc;

use mr_runtime::value::Field;
use mr_runtime::wire::{
    Calls, Constants, Encode, Group, Message, Query, Request, RunResult, Scope, Stage, Style, Tape, TestRun,
    fuzz,
};

use super::process::{Log, Process, START_LIMIT};
use super::{Failure, GroupFailure, Launch, Printed};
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
        match self.ask_once(&Query::Constants)? {
            Some(Message::Constants(constants)) => Ok(constants),
            _ => Err(Failure::Broken("it sent no constants".to_owned())),
        }
    }

    /// The shapes of the parameters and then the `vars`, as they are drawn in this style and scope.
    pub fn shapes(&mut self, style: Style, scope: Scope) -> Result<Vec<Field>, Failure> {
        match self.ask_once(&Query::Shapes(style, scope))? {
            Some(Message::Shapes(inputs)) => Ok(inputs),
            _ => Err(Failure::Broken("it sent no shapes".to_owned())),
        }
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
        self.trace(run, |_, _| {})
    }

    /// Like [`test`](Self::test). If the run has `trace`, `each` gets every group, and the time limit is on the wait
    /// for one.
    pub fn trace(&mut self, run: &TestRun, mut each: impl FnMut(Stage, Group)) -> Result<RunResult, Failure> {
        let mut answer = None;
        self.ask(&Query::Test(run.clone()), |message| match message {
            Message::Traced(stage, group) => each(stage, group),
            Message::Result(result) => answer = Some(*result),
            _ => {}
        })?;
        answer.ok_or_else(|| Failure::Broken("it sent no result".to_owned()))
    }

    /// Hands over the verdict on each `example`. The time limit is on one of them.
    pub fn examples(&mut self, seed: u64, cases: u64, mut each: impl FnMut(Group)) -> Result<(), Failure> {
        self.ask(&Query::Examples { seed, cases }, |message| {
            if let Message::Group(group) = message {
                each(group);
            }
        })
    }

    /// Hands over each event of a program that was built for fuzzing. The time limit is on the wait for one.
    pub fn fuzz(&mut self, query: fuzz::Query, mut each: impl FnMut(fuzz::Event)) -> Result<(), Failure> {
        self.ask(&Query::Fuzz(query), |message| {
            if let Message::Fuzz(event) = message {
                each(event);
            }
        })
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
        let query = match batch {
            Batch::Drawn { seed, count } => Query::Draw { seed, count, request },
            Batch::Tapes(tapes) => Query::Run { tapes: tapes.to_vec(), request },
        };
        self.ask(&query, |message| {
            if let Message::Group(group) = message {
                each(group);
            }
        })
    }

    /// For a query whose answer is one message.
    fn ask_once(&mut self, query: &Query) -> Result<Option<Message>, Failure> {
        let mut answer = None;
        self.ask(query, |message| answer = Some(message))?;
        Ok(answer)
    }

    /// Sends `query`, and hands each message of the answer to `each`.
    fn ask(&mut self, query: &Query, mut each: impl FnMut(Message)) -> Result<(), Failure> {
        // An early return drops the process, which ends it.
        let process = self.process.take().map_or_else(|| self.start(), Ok)?;
        process.send(query.to_line());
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
