//! Drawing in several processes at once, for as long as they do not disturb each other.

use std::sync::Mutex;
use std::time::Duration;

use mr_runtime::wire::{Group, Request, Tape, Verdict};

use crate::driver::{GroupFailure, Launch, Session};
use crate::jobs;
use crate::workspace::Test;

const MOST_PROCESSES: usize = 8;
/// Once this many failures have all happened again in a process by itself, further ones are believed.
const CONFIRMED_ENOUGH: usize = 20_000;

type Drawn = Result<Vec<Group>, GroupFailure>;

/// The processes that sample one test.
pub(super) struct Crew<'a> {
    test: &'a Test,
    timeout: Duration,
    sessions: Vec<Mutex<Session>>,
    confirmed: usize,
}

impl<'a> Crew<'a> {
    pub(super) fn new(test: &'a Test, timeout: Duration) -> Self {
        let mut crew = Self { test, timeout, sessions: Vec::new(), confirmed: 0 };
        crew.restart(jobs::workers().min(MOST_PROCESSES));
        crew
    }

    pub(super) fn size(&self) -> usize {
        self.sessions.len()
    }

    /// Draws each batch, given by its seed and size. There must be no more of them than processes.
    pub(super) fn draw(&mut self, batches: &[(u64, usize)], request: &Request, is_slow: bool) -> Vec<Drawn> {
        let draw = |session: &Mutex<Session>, &(seed, size): &(u64, usize)| {
            let mut session = jobs::lock(session);
            session.unbuffered = is_slow;
            session.draw(seed, size, request)
        };
        let work: Vec<_> = self.sessions.iter().zip(batches).collect();
        let drawn = jobs::map(&work, |(session, batch)| draw(session, batch));
        if self.size() == 1 || self.fails_alike_alone(&drawn, request, is_slow) {
            return drawn;
        }
        // The function may guard a file or a port with a mutex, which is enough under `cargo test`.
        self.restart(1);
        let mut drawn: Vec<Drawn> = Vec::new();
        for batch in batches {
            if drawn.last().is_none_or(Result::is_ok) {
                drawn.push(draw(&self.sessions[0], batch));
            }
        }
        drawn
    }

    fn fails_alike_alone(&mut self, drawn: &[Drawn], request: &Request, is_slow: bool) -> bool {
        if drawn.iter().any(Result::is_err) {
            return false;
        }
        let fails = |group: &&Group| matches!(group.verdict, Verdict::Violated | Verdict::Panicked);
        let failed: Vec<&Group> = drawn.iter().flatten().flatten().filter(fails).collect();
        if failed.is_empty() || self.confirmed >= CONFIRMED_ENOUGH {
            return true;
        }
        // Even an idle process may hold a lock or a port.
        self.restart(self.size());
        self.confirmed += failed.len();
        let tapes: Vec<Tape> = failed.iter().map(|group| group.tape.clone()).collect();
        let mut session = jobs::lock(&self.sessions[0]);
        session.unbuffered = is_slow;
        let again = session.run(&tapes, request);
        again.is_ok_and(|again| again.iter().zip(failed).all(|(again, first)| again.verdict == first.verdict))
    }

    /// Ends every process. The new ones start when they are first asked.
    fn restart(&mut self, size: usize) {
        let session = |_| Mutex::new(Session::new(self.test, Launch::with_timeout(self.timeout)));
        self.sessions = (0..size).map(session).collect();
    }
}
