//! The client's end of docs/protocol.md.
//!
//! ```no_run
//! # use cargo_mr::protocol::*;
//! # fn example(test: &cargo_mr::project::Test) -> Result<(), Failure> {
//! let mut session = Session::new(test, Launch::default());
//! let groups = session.draw(7, 100, &Request { calls: Calls::Source, text: true, ..Request::default() })?;
//! let again = session.run(&[groups[0].tape.clone()], &Request::default())?;
//! let result = session.test(&TestRun::new(7, 1000))?;
//! # Ok(()) }
//! ```

mod failure;
mod messages;
mod process;
mod requests;
mod session;
mod tape;

pub use failure::{CrashCause, Failure};
pub use messages::{
    Call, CallRole, ChoiceKind, ChoiceLabel, Constants, Description, FunctionInfo, Group, Parameter, Role,
    RunResult, RunVerdict, Var, Verdict,
};
pub(crate) use process::describe;
pub use process::{Launch, Printed};
pub use requests::{Calls, Request, Scope, Style, TestRun};
pub use session::Session;
pub use tape::{Choice, Tape};

const VERSION: u32 = 1;
