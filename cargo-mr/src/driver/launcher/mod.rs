//! The command starts itself between itself and each child, to set the child up and to end it.
//!
//! Limits and confinement must be applied inside a new process, and only a process that is not the command can
//! clean up after a SIGKILL. Other systems than Linux start the child directly.

#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod namespaces;
#[cfg(target_os = "linux")]
mod supervise;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::confinement::Rules;

/// The first argument of a launcher. A [`Setup`] follows, and then the child's command line, if there is a child.
pub(crate) const LAUNCH: &str = "__launch";
/// What a launcher prints before the cause, if it fails to start its child.
pub(super) const FAILED: &str = "cargo mr could not start it: ";

static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Says where `cargo-mr` is. Only another program that uses this library needs to.
pub fn set_own_program(path: impl Into<PathBuf>) {
    OWN_PROGRAM.get_or_init(|| path.into());
}

pub(crate) fn own_program() -> io::Result<PathBuf> {
    OWN_PROGRAM.get().cloned().map_or_else(std::env::current_exe, Ok)
}

/// What the child is.
#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    /// Cargo. If it ends by itself, what it leaves running is meant to stay, as a compiler cache's server is.
    Build,
    /// A test program, which may allocate `memory` bytes.
    Test { memory: u64, rules: Option<Rules> },
}

#[derive(Serialize, Deserialize)]
struct Setup {
    /// The process id of the command.
    parent: u32,
    role: Role,
}

/// A command that does what `command` does, through a launcher. Its pipes are still to be set.
pub(crate) fn wrap(command: Command, role: Role) -> io::Result<Command> {
    if !cfg!(target_os = "linux") {
        return Ok(command);
    }
    let mut launcher = without_child(role)?;
    launcher.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => launcher.env(name, value),
            None => launcher.env_remove(name),
        };
    }
    if let Some(folder) = command.get_current_dir() {
        launcher.current_dir(folder);
    }
    Ok(launcher)
}

/// A launcher that only sets itself up, and so shows whether the system allows that.
pub(super) fn without_child(role: Role) -> io::Result<Command> {
    let mut launcher = Command::new(own_program()?);
    launcher.arg(LAUNCH).arg(serde_json::to_string(&Setup { parent: std::process::id(), role })?);
    Ok(launcher)
}

/// The launcher's own `main`. `arguments` are those after [`LAUNCH`].
pub(crate) fn main(arguments: &[OsString]) -> ExitCode {
    launch(arguments).unwrap_or_else(|error| {
        eprintln!("{FAILED}{error:#}");
        ExitCode::FAILURE
    })
}

#[cfg(target_os = "linux")]
fn launch(arguments: &[OsString]) -> anyhow::Result<ExitCode> {
    use anyhow::Context;
    use rustix::process::{Resource, Rlimit, setrlimit};

    let (setup, command_line) = arguments.split_first().context("no setup was given")?;
    let Setup { parent, role } = serde_json::from_slice(setup.as_encoded_bytes())?;
    if let Role::Test { memory, rules } = &role {
        if let Some(rules) = rules {
            let covered = if rules.in_namespaces { namespaces::enter(rules, *memory)? } else { None };
            landlock::restrict(rules, covered)?;
        }
        // A crash is an expected result here, and must leave no core file in the user's folder.
        for (resource, limit) in [(Resource::Core, 0), (Resource::Data, *memory)] {
            // This fails only if a tighter limit is in force already.
            let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
        }
    }
    let Some((program, arguments)) = command_line.split_first() else { return Ok(ExitCode::SUCCESS) };
    supervise::run(Command::new(program).args(arguments), parent, &role)
        .with_context(|| program.display().to_string())
}

#[cfg(not(target_os = "linux"))]
fn launch(_: &[OsString]) -> anyhow::Result<ExitCode> {
    anyhow::bail!("confinement needs Linux")
}
