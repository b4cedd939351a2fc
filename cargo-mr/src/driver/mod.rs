//! Starts test programs and talks to them.

mod failure;
mod process;
mod session;

pub use failure::{CrashCause, Failure};
pub(crate) use process::describe;
pub use process::{Launch, Printed};
pub use session::Session;
