//! The `cargo mr` command.

fn main() {}
