//! What a test program sends.

use super::codec::codec;
use super::{Description, Stage, Tape};
use crate::value::{Field, Path};

/// One line of a test program's output.
#[derive(Debug)]
pub enum Message {
    Test(Box<Description>),
    Constants(Constants),
    /// The parameters and then the `vars`, which is the order of their choices on a tape.
    Shapes(Vec<Field>),
    Group(Group),
    /// A group of a run with `trace`.
    Traced(Stage, Group),
    Result(Box<RunResult>),
    #[cfg(feature = "fuzz")]
    Fuzz(super::fuzz::Event),
    Done,
    /// Ends an answer in the place of `Done`.
    Error(String),
}

/// The constants of a function's body and attributes.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    /// Only finite ones.
    pub numbers: Vec<f64>,
    pub texts: Vec<String>,
}

/// One group that was run. Values are their `Debug` text, which is exact for numbers.
#[derive(Clone, Debug)]
pub struct Group {
    pub verdict: Verdict,
    /// Why it was skipped.
    pub cause: String,
    /// That of its panic.
    pub message: String,
    pub tape: Tape,
    /// With `text`: the name and value of each parameter and `vars` entry.
    pub inputs: Vec<(String, String)>,
    /// With `text`.
    pub calls: Vec<Call>,
    /// With `paths`: the part of the inputs that each choice belongs to.
    pub paths: Vec<Path>,
}

/// How a group ended. A tape that does not fit the generators is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Held,
    /// It held within rounding.
    Excused,
    Skipped,
    Violated,
    Panicked,
}

/// One call of the function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub role: CallRole,
    pub arguments: Vec<String>,
    /// `None` if the call did not return.
    pub output: Option<String>,
    /// The name and value of each `&mut` parameter that `after` or `after2` reads.
    pub states: Vec<(String, String)>,
    /// All `&mut` parameters of a function that also returns a value. Only for a source call alone, in the whole domain.
    pub all_states: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallRole {
    Source,
    FollowUp,
}

/// The outcome of a whole test.
#[derive(Clone, Debug, Default)]
pub struct RunResult {
    pub verdict: RunVerdict,
    /// The groups before any failure.
    pub checked: u64,
    pub excused: u64,
    /// Counts by cause.
    pub skipped: Vec<(String, u64)>,
    /// What `cargo test` prints. Empty if there is none, as are `replay` and `keep`.
    pub report: String,
    pub replay: String,
    pub keep: String,
    /// The failing group, with its text.
    pub group: Option<Group>,
}

/// How a whole test ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RunVerdict {
    Held,
    Violated,
    Panicked,
    /// Too few groups were checked, or they showed nothing.
    Unchecked,
    /// A bad domain or example, or a panic in the attribute's own expressions.
    #[default]
    Error,
}

codec! { to_client:
    enum Message {
        Test(test), Constants(found), Shapes(inputs), Group(group), Traced(stage, group), Result(result), Done,
        Error(cause),
        #[cfg(feature = "fuzz")] Fuzz(event)
    }
    struct Constants { numbers, texts }
    struct Group { verdict, cause, message, tape, inputs, calls, paths }
    enum Verdict { Held, Excused, Skipped, Violated, Panicked }
    struct Call { role, arguments, output, states, all_states }
    enum Stage { Example, Search, Long }
    enum CallRole { Source, FollowUp }
    struct RunResult { verdict, checked, excused, skipped, report, replay, keep, group }
    enum RunVerdict { Held, Violated, Panicked, Unchecked, Error }
}
