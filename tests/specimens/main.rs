//! Tests that are meant to fail, or that need a watcher. `cargo test` does not run this program; tests/runs does, and
//! reads what it prints.

mod aliases;
mod bred;
mod built;
mod domains;
mod evidence;
mod faults;
mod follow_up;
mod lengths;
mod one_call;
mod other_crates;
mod outputs;
mod papers;
mod reports;
mod rounding;
mod rows;
mod shapes;
mod shrinking;
mod stateful;
mod tokens;
mod unchecked;
