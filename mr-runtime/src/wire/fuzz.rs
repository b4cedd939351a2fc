//! What `cargo mr fuzz` and a test program say to each other.

use super::codec::codec;
use super::{RunVerdict, Tape};
pub use crate::tape::script::Reach;

/// The variable that names the file in which a process notes the groups that it is about to run.
pub const JOURNAL: &str = "MR_FUZZ_JOURNAL";

#[derive(Clone, Debug)]
pub enum Query {
    /// Searches for a while. The answer has what was `Kept`, the `Progress`, and a `Finding` if one ended the turn.
    Search(Turn),
    /// Gives the last `Finding` again, shrunk. This may hang where the search did not, so it is asked apart.
    Shrink,
    /// Runs the groups in the journal of a process that died, and tells of each before it can do the same.
    Retrace,
}

/// One stretch of the search. What a process has learnt lasts from one to the next.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The user's seed, and a number that makes this turn differ from all others.
    pub seed: u64,
    pub number: u64,
    /// It ends after this many groups, or after this time.
    pub groups: u64,
    pub milliseconds: Option<u64>,
    pub limit: Reach,
    /// The corpus of an earlier run. Those that are still of use are sent back as `Kept`.
    pub stored: Vec<Tape>,
    /// What other processes have kept.
    pub shared: Vec<Tape>,
    /// The relation's counts so far, for a report.
    pub checked: u64,
    pub skipped: u64,
    /// The command that runs this program's tests, for a report too.
    pub cargo_test: Vec<String>,
}

#[derive(Debug)]
pub enum Event {
    /// Groups are still ending, so none has hung.
    Alive,
    Kept(Tape),
    Progress(Progress),
    Finding(Box<Finding>),
    /// The next group of the journal starts.
    Started,
    Drawn(Drawn),
}

/// What one turn did.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub checked: u64,
    /// Counts by cause, the commonest first.
    pub skipped: Vec<(String, u64)>,
    /// Whether a follow-up differed from its source.
    pub changed: bool,
    /// Whether all stored tapes are sure to have been run. A fault ends a turn at once.
    pub has_imported: bool,
    /// The edges that checked groups have taken in this process, and the groups that it keeps.
    pub edges: usize,
    pub kept: usize,
}

/// A group that failed.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: RunVerdict,
    /// If it is no fault: what went wrong beyond the windows, and a text that is the same wherever that happens again.
    pub missing_domain: Option<(String, String)>,
    /// What `cargo test` prints.
    pub report: String,
    pub replay: String,
    pub keep: Option<String>,
    pub inputs: Vec<(String, String)>,
    pub tape: Tape,
}

/// An input of a group that is retraced.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub name: String,
    pub text: String,
    /// The value as Rust, if it can be written.
    pub code: Option<String>,
    /// That of the group so far.
    pub reach: Reach,
}

codec! { to_server:
    enum Query { Search(turn), Shrink, Retrace }
    struct Turn { seed, number, groups, milliseconds, limit, stored, shared, checked, skipped, cargo_test }
}

codec! { to_client:
    enum Event { Alive, Kept(tape), Progress(progress), Finding(finding), Started, Drawn(input) }
    struct Progress { checked, skipped, changed, has_imported, edges, kept }
    struct Finding { verdict, missing_domain, report, replay, keep, inputs, tape }
    struct Drawn { name, text, code, reach }
}

codec! { [all(), all()] struct Reach { bits, length } }
