//! The ways in which a request can go unanswered.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use mr_runtime::wire::Group;

use crate::text;

/// A [`Failure`] in the middle of a batch of groups.
#[derive(Debug)]
pub struct GroupFailure {
    pub failure: Failure,
    /// The group that hung or crashed, with the text of its inputs and no calls, if it could be found.
    pub culprit: Option<Box<Group>>,
}

/// Why a test program gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Nothing came within the time limit, so the process was ended.
    Hung(Duration),
    /// The process died. `stderr` is the last of what it wrote there.
    Crashed { cause: CrashCause, stderr: String },
    /// The server answered with an error, such as a bad domain.
    Refused(String),
    /// The program could not be started, or sent something that is no answer.
    Broken(String),
}

impl Failure {
    /// Whether an input may be the cause.
    pub fn is_hang_or_crash(&self) -> bool {
        matches!(self, Failure::Hung(_) | Failure::Crashed { .. })
    }
}

/// How a test program died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CrashCause {
    StackOverflow,
    OutOfMemory,
    Abort,
    /// It sent a `String` that is not UTF-8, which only faulty unsafe code can make.
    InvalidText,
    Signal(i32),
    Exit(i32),
}

impl CrashCause {
    pub(super) fn of(status: ExitStatus, stderr: &str) -> Self {
        const SIGABRT: i32 = 6;
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal = None;
        match signal {
            _ if stderr.contains("has overflowed its stack") => CrashCause::StackOverflow,
            _ if stderr.contains("memory allocation of ") => CrashCause::OutOfMemory,
            Some(SIGABRT) => CrashCause::Abort,
            Some(signal) => CrashCause::Signal(signal),
            None => CrashCause::Exit(status.code().unwrap_or(-1)),
        }
    }
}

/// Reads on from a subject: "`area` overflowed its stack".
impl fmt::Display for CrashCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            CrashCause::StackOverflow => write!(out, "overflowed its stack"),
            CrashCause::OutOfMemory => write!(out, "ran out of memory"),
            CrashCause::Abort => write!(out, "aborted"),
            CrashCause::InvalidText => write!(out, "made a string that is not UTF-8"),
            CrashCause::Signal(signal) => write!(out, "was ended by signal {signal}"),
            CrashCause::Exit(code) => write!(out, "exited with status {code}"),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Hung(limit) => write!(out, "the test hung: it gave no answer within {limit:.1?}"),
            Failure::Crashed { cause: cause @ (CrashCause::Exit(_) | CrashCause::Abort), stderr }
                if !stderr.is_empty() =>
            {
                let lines: Vec<&str> = stderr.lines().collect();
                write!(out, "the test {cause}, after printing:")?;
                lines[lines.len().saturating_sub(6)..].iter().try_for_each(|line| write!(out, "\n    {line}"))
            }
            Failure::Crashed { cause: cause @ CrashCause::OutOfMemory, .. } => {
                write!(out, "the test {cause}; if it needs more, raise --memory-limit")
            }
            Failure::Crashed { cause, .. } => write!(out, "the test {cause}"),
            Failure::Refused(message) => write!(out, "{message}"),
            Failure::Broken(message) => write!(out, "cannot drive the test program: {message}"),
        }
    }
}

impl fmt::Display for GroupFailure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.culprit {
            Some(group) => write!(out, "at {}, {}", text::inputs(&group.inputs), self.failure),
            None => self.failure.fmt(out),
        }
    }
}

impl std::error::Error for Failure {}
impl std::error::Error for GroupFailure {}

impl From<Failure> for GroupFailure {
    fn from(failure: Failure) -> Self {
        Self { failure, culprit: None }
    }
}

impl From<GroupFailure> for Failure {
    fn from(error: GroupFailure) -> Self {
        error.failure
    }
}
