//! One process that searches one relation.

use std::path::PathBuf;
use std::time::Duration;

use mr_runtime::wire::Tape;
use mr_runtime::wire::fuzz::{Drawn, Event, Finding, JOURNAL, Progress, Query, Reach, Turn};

use crate::driver::{Failure, Launch, Session};
use crate::workspace::Test;

/// What shrinking may take, besides the time of its slowest group.
const SHRINKING: Duration = Duration::from_secs(15);

pub(super) struct Searcher {
    pub(super) number: usize,
    /// How many of the relation's kept tapes it has been given.
    pub(super) seen: usize,
    session: Session,
    journal: PathBuf,
}

/// What came of one turn.
#[derive(Default)]
pub(super) struct Harvest {
    pub(super) kept: Vec<Tape>,
    /// `None` if the process died first.
    pub(super) progress: Option<Progress>,
    pub(super) finding: Option<Finding>,
    pub(super) failure: Option<Failure>,
}

/// A group that ends its process, or never ends.
pub(super) struct Culprit {
    pub(super) failure: Failure,
    pub(super) inputs: Vec<Drawn>,
}

impl Culprit {
    pub(super) fn reach(&self) -> Reach {
        self.inputs.last().map_or(Reach::WINDOW, |input| input.reach)
    }
}

impl Searcher {
    pub(super) fn new(test: &Test, number: usize) -> Searcher {
        let journal = test.program.shared_folder().join(format!("journal-{number}"));
        let env = vec![(JOURNAL.to_owned(), journal.to_string_lossy().into_owned())];
        Searcher {
            number,
            seen: 0,
            session: Session::new(test, Launch { env, ..Launch::default() }),
            journal,
        }
    }

    /// `patience` is the longest wait for one group.
    pub(super) fn take_turn(&mut self, turn: Turn, patience: Duration) -> Harvest {
        self.ask(Query::Search(turn), patience)
    }

    /// The last finding, shrunk. `None` means that shrinking killed the process.
    pub(super) fn shrink(&mut self, timeout: Duration) -> Option<Finding> {
        self.ask(Query::Shrink, SHRINKING + timeout).finding
    }

    fn ask(&mut self, query: Query, patience: Duration) -> Harvest {
        let mut harvest = Harvest::default();
        self.session.launch.timeout = patience;
        let ending = self.session.fuzz(query, |event| match event {
            Event::Kept(tape) => harvest.kept.push(tape),
            Event::Progress(progress) => harvest.progress = Some(progress),
            Event::Finding(finding) => harvest.finding = Some(*finding),
            Event::Alive | Event::Started | Event::Drawn(_) => {}
        });
        Harvest { failure: ending.err(), ..harvest }
    }

    /// Finds the group that killed the process, if it does so again in a new one.
    ///
    /// A hang inside the windows fails the run, so it must last for the whole `timeout`.
    pub(super) fn into_culprit(mut self, patience: Duration, timeout: Duration) -> Option<Culprit> {
        let culprit = self.retrace(patience)?;
        let is_in_doubt = matches!(culprit.failure, Failure::Hung(_)) && culprit.reach() == Reach::WINDOW;
        if is_in_doubt && patience < timeout { self.retrace(timeout) } else { Some(culprit) }
    }

    fn retrace(&mut self, patience: Duration) -> Option<Culprit> {
        let mut inputs = Vec::new();
        self.session.launch.timeout = patience;
        let ending = self.session.fuzz(Query::Retrace, |event| match event {
            Event::Drawn(input) => inputs.push(input),
            _ => inputs.clear(),
        });
        ending.err().map(|failure| Culprit { failure, inputs })
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        // The next run clears the folder anyway.
        let _ = std::fs::remove_file(&self.journal);
    }
}
