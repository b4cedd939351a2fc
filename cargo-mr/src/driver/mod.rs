//! The one place that starts test programs and talks to them.
//!
//! `describe` asks a program for its tests, and a [`Session`] drives one of them. A `launcher` gives each
//! program its memory limit and its [`Confinement`], if it has one, and ends all that it starts. When a group hangs or
//! crashes its program, the [`GroupFailure`] names the input.
//!
//! ```no_run
//! # use {cargo_mr::driver::*, mr_runtime::wire::*};
//! # fn example(test: &cargo_mr::workspace::Test) -> Result<(), Failure> {
//! let mut session = Session::new(test, Launch::default());
//! let groups = session.draw(7, 100, &Request { calls: Calls::Source, text: true, ..Request::default() })?;
//! let again = session.run(&[groups[0].tape.clone()], &Request::default())?;
//! let result = session.test(&TestRun::new(7, 1000))?;
//! # Ok(()) }
//! ```

mod confinement;
mod failure;
pub(crate) mod launcher;
mod process;
mod session;

pub use confinement::{Confinement, Folders};
pub use failure::{CrashCause, Failure, GroupFailure};
pub use launcher::set_own_program;
pub(crate) use process::describe;
pub use process::{Launch, Printed};
pub use session::{Batch, Session};
