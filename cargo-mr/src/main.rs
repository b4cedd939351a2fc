//! The `cargo mr` command.

fn main() -> std::process::ExitCode {
    cargo_mr::main()
}
