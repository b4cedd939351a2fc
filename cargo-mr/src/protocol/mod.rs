//! The requests and messages of docs/protocol.md.

mod messages;
mod requests;
mod tape;

pub(crate) use messages::Message;
pub use messages::{
    Call, CallRole, ChoiceKind, ChoiceLabel, Constants, Description, FunctionInfo, Group, Parameter, Role,
    RunResult, RunVerdict, Var, Verdict,
};
pub use requests::{Calls, Request, Scope, Style, TestRun};
pub use tape::{Choice, Tape};

pub(crate) const VERSION: u32 = 1;
