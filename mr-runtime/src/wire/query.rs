//! What `cargo mr` asks for.

use super::codec::codec;
use super::{Calls, Tape};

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
    /// Whether to send the inputs and calls.
    pub text: bool,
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
    /// Whatever fits `domain` and `valid`, with no regard to `source` and `when`.
    Domain,
}

/// How a whole test is run.
#[derive(Clone, Debug)]
pub struct TestRun {
    pub seed: u64,
    pub cases: u64,
    pub style: Style,
    /// Without this, the first failure is reported as it was found.
    pub shrink: bool,
    /// Whether the groups must show something, as under `cargo test`. The run may then take more groups than `cases`,
    /// for up to 10 s.
    pub needs_evidence: bool,
}

impl TestRun {
    pub fn new(seed: u64, cases: u64) -> Self {
        Self { seed, cases, style: Style::Mixed, shrink: true, needs_evidence: false }
    }

    /// A run that ends as one of `cargo test` would.
    pub fn with_evidence(seed: u64, cases: u64) -> Self {
        Self { needs_evidence: true, ..Self::new(seed, cases) }
    }
}

codec! { to_server:
    enum Query {
        Constants, Shapes(style, scope), Draw { seed, count, request }, Run { tapes, request }, Test(run),
        #[cfg(feature = "fuzz")] Fuzz(query)
    }
    struct Request { style, constants, calls, scope, text, paths, flush }
    enum Style { Mixed, Uniform }
    enum Scope { Source, Domain }
    enum Calls { All, Source, None }
    struct TestRun { seed, cases, style, shrink, needs_evidence }
}
