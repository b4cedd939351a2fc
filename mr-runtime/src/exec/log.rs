//! A group in words, for a report or for `cargo mr`.

use crate::compare::trace::FailedComparison;

/// Which call of a group it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Source,
    /// The follow-up of the `dmo`.
    FollowUp,
    /// An `f(..)`, with its text.
    Written(&'static str),
}

/// A group's inputs, calls and failed comparisons. Values are their `Debug` text.
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(crate) inputs: Vec<InputLog>,
    pub(crate) calls: Vec<CallLog>,
    pub(crate) comparisons: Vec<FailedComparison>,
}

impl Log {
    /// Whether an output, or a side of a failed comparison, holds an infinity or a NaN.
    pub(crate) fn has_no_number(&self) -> bool {
        let outputs = self.calls.iter().filter_map(|call| call.output.as_ref());
        let sides = self.comparisons.iter().flat_map(|failed| [&failed.left, &failed.right]);
        outputs.chain(sides).any(|text| shows_no_number(text))
    }
}

/// Whether `Debug` text shows an infinity or a NaN outside its strings.
pub(crate) fn shows_no_number(text: &str) -> bool {
    let mut words = text.split('"').step_by(2).flat_map(|code| code.split(|it: char| !it.is_alphanumeric()));
    // The search for the two words is far quicker in a debug build than splitting is.
    (text.contains("inf") || text.contains("NaN")) && words.any(|word| word == "inf" || word == "NaN")
}

/// A parameter's source value, or an entry of `vars`.
#[derive(Clone)]
pub(crate) struct InputLog {
    pub(crate) name: &'static str,
    pub(crate) text: String,
    /// The value as Rust, if it can be written.
    pub(crate) code: Option<String>,
}

#[derive(Clone)]
pub(crate) struct CallLog {
    pub(crate) role: Call,
    pub(crate) arguments: Vec<String>,
    /// `None` if the call did not return.
    pub(crate) output: Option<String>,
    /// Each `&mut` parameter that the relation reads after the call.
    pub(crate) states: Vec<(&'static str, String)>,
    /// All `&mut` parameters after the call, which only `cargo mr score` asks for.
    pub(crate) all_states: Option<String>,
}
