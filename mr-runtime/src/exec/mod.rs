//! Running one group: a source call with its follow-ups.
//!
//! The code that the macro emits for a test has two parts. The first gets a [`Setup`] and builds the inputs' generators.
//! The second is a closure that gets a [`Group`], draws the inputs, makes the calls and evaluates the relation. The
//! [`Executor`] owns that closure, and each run of it gives an [`Execution`].

mod aside;
mod block_on;
pub(crate) mod built;
mod execution;
mod executor;
mod glimpse;
mod group;
mod history;
pub(crate) mod input;
mod log;
pub(crate) mod output;
mod panics;
mod progress;
mod setup;
mod sharing;
pub(crate) mod suits;
mod test;
mod token;
mod watch;

pub use block_on::block_on;
pub use execution::Calls;
pub use group::{Group, Phase, Verdict};
pub use history::History;
pub use log::Call;
pub use setup::Setup;
pub use sharing::Origin;
pub use test::{Attribute, Function, Purpose, Test};

pub(crate) use execution::{Case, Excuse, Execution, Mode, Outcome, Start};
pub(crate) use executor::Executor;
pub(crate) use log::{CallLog, InputLog, Log, shows_no_number};
pub(crate) use panics::{Panic, on_abort};
pub(crate) use progress::Progress;
pub(crate) use setup::{Conditions, Sampling, Settings, with_executor};
pub(crate) use token::Token;
pub(crate) use watch::Watch;
