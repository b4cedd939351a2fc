//! What `cargo mr` asks for.

use super::codec::codec;
use super::{Calls, LongInputs, Tape};

/// One question to a test. Its answer ends with [`Message::Done`](super::Message::Done), or with an error.
#[derive(Clone, Debug)]
pub enum Query {
    /// What was harvested from the function's body and attributes.
    Constants,
    /// The shapes of the inputs. Their windows depend on the style, and their generators on the scope.
    Shapes(Style, Scope),
    /// A group for each draw, skipped ones too.
    Draw { seed: u64, count: usize, request: Request },
    /// A group for each tape.
    Run { tapes: Vec<Tape>, request: Request },
    /// The run that `cargo test` makes, with no clock and no cache.
    Test(TestRun),
    /// For each `example`, a group that has only the verdict which a run of this seed and length gives it.
    Examples { seed: u64, cases: u64 },
    #[cfg(feature = "fuzz")]
    Fuzz(super::fuzz::Query),
}

/// How the groups of a query are run, and what is sent of each.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub style: Style,
    /// To draw around, besides the function's own.
    pub constants: Vec<f64>,
    pub calls: Calls,
    pub scope: Scope,
    pub resize: Resize,
    /// Whether floats must agree to their last digits, where the attribute has no `tol`.
    pub tight: bool,
    /// Whether to send the inputs and calls.
    pub text: bool,
    /// Whether to send the calls without their arguments, and to send no tape back to a [`Query::Run`].
    pub outputs_only: bool,
    /// Whether to send the path of each choice.
    pub paths: bool,
    /// Whether to send each group as soon as it ends, so that the client can tell which one hangs or aborts.
    pub flush: bool,
}

/// How inputs are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// With bounds, constants and other special values, as `cargo test` draws.
    #[default]
    Mixed,
    /// Uniformly, and not guided by `when` or `valid`.
    Uniform,
}

/// Which inputs are allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Source,
    /// Whatever fits `domain` and `valid`, with no regard to `when`. A `source` still holds, unless it is
    /// [of numbers](crate::value::Shape::is_numbers).
    Domain,
}

/// How a usual draw is changed, as far as its domain allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resize {
    #[default]
    Nothing,
    /// Some numbers are of any size that their type holds.
    Large,
    /// One string or collection is long, often about as long as one of the request's constants.
    Long,
    /// Every collection has two items at most, and every number and character is one of a few, so that many are equal.
    Tiny,
}

/// How a whole test is run.
#[derive(Clone, Debug)]
pub struct TestRun {
    /// The name of another test of the same function, to run in the place of the one that is asked.
    pub sibling: Option<String>,
    pub seed: u64,
    pub cases: u64,
    pub style: Style,
    /// Without this, the first failure is reported as it was found.
    pub shrink: bool,
    /// Whether the groups must show something, as under `cargo test`. The run may then take more groups than `cases`,
    /// for up to 10 s.
    pub needs_evidence: bool,
    /// These come on top of `cases`.
    pub long_inputs: LongInputs,
    /// Whether to send each group of the run with its text, but for those that are skipped before any call.
    pub trace: bool,
}

impl TestRun {
    pub fn new(seed: u64, cases: u64) -> Self {
        Self {
            sibling: None,
            seed,
            cases,
            style: Style::Mixed,
            shrink: true,
            needs_evidence: false,
            long_inputs: LongInputs::None,
            trace: false,
        }
    }

    /// A run that ends as one of `cargo test` would.
    pub fn with_evidence(seed: u64, cases: u64) -> Self {
        Self { needs_evidence: true, long_inputs: LongInputs::Timed, ..Self::new(seed, cases) }
    }
}

codec! { to_server:
    enum Query {
        Constants, Shapes(style, scope), Draw { seed, count, request }, Run { tapes, request }, Test(run),
        Examples { seed, cases },
        #[cfg(feature = "fuzz")] Fuzz(query)
    }
    struct Request { style, constants, calls, scope, resize, tight, text, outputs_only, paths, flush }
    enum Style { Mixed, Uniform }
    enum Scope { Source, Domain }
    enum Resize { Nothing, Large, Long, Tiny }
    enum LongInputs { None, Timed, Counted }
    enum Calls { All, Source, None }
    struct TestRun { sibling, seed, cases, style, shrink, needs_evidence, long_inputs, trace }
}
