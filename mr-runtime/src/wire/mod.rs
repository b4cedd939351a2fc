//! The conversation between `cargo mr` and a test program, as docs/protocol.md describes it.
//!
//! Both ends use these types. What only `cargo mr` needs is behind the feature `client`.

mod codec;
#[cfg(feature = "client")]
mod convert;
mod description;
#[cfg(feature = "fuzz")]
pub mod fuzz;
#[cfg(feature = "fuzz")]
mod fuzz_server;
mod message;
mod query;
mod resize;
mod server;
mod tape;
mod variables;

pub use crate::exec::{Calls, Purpose};
pub use crate::search::{LongInputs, OUT_OF_STEPS, Stage};
pub use crate::tape::Choice;
pub use codec::{Decode, Encode};
pub use description::{Description, FunctionInfo, Parameter, Var};
pub use message::{Call, CallRole, Constants, Group, Message, RunResult, RunVerdict, Verdict};
pub use query::{Query, Request, Resize, Scope, Style, TestRun};
pub(crate) use server::speak;
pub use tape::Tape;
pub use variables::{Seeding, Variables};

/// Raise it with any change to a type that is sent.
pub const VERSION: u32 = 4;

/// What each message starts with. Any other output is the test harness's, or was printed by the function.
pub const MARKER: &str = "@mr> ";
