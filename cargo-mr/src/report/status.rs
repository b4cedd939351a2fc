//! The words for how a test and a group ended.

use std::fmt;

use mr_runtime::wire::Verdict;
use serde::Serialize;

/// How a test ended: with the run's own verdict, or with its program's failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TestStatus {
    Held,
    Violated,
    Panicked,
    Hung,
    Crashed,
    Unchecked,
    #[default]
    Error,
}

/// How a group ended: with its own verdict, or with its program's failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupStatus {
    Held,
    Excused,
    Skipped,
    Violated,
    Panicked,
    Hung,
    Crashed,
}

impl GroupStatus {
    /// What such a group makes of its test, if it fails it.
    pub fn failure(self) -> Option<TestStatus> {
        match self {
            Self::Held | Self::Excused | Self::Skipped => None,
            Self::Violated => Some(TestStatus::Violated),
            Self::Panicked => Some(TestStatus::Panicked),
            Self::Hung => Some(TestStatus::Hung),
            Self::Crashed => Some(TestStatus::Crashed),
        }
    }
}

impl From<Verdict> for GroupStatus {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Held => Self::Held,
            Verdict::Excused => Self::Excused,
            Verdict::Skipped => Self::Skipped,
            Verdict::Violated => Self::Violated,
            Verdict::Panicked => Self::Panicked,
        }
    }
}

impl fmt::Display for TestStatus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl fmt::Display for GroupStatus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
