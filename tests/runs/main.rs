//! Runs the tests in tests/specimens as `cargo test` would, and checks their verdicts and what they print.

mod built;
#[cfg(unix)]
mod cargo;
mod domains;
mod environment;
mod evidence;
mod follow_up;
mod lengths;
mod one_call;
mod outputs;
mod program;
mod protocol;
mod released;
mod reports;
mod rows;
mod snapshots;
mod verdicts;
