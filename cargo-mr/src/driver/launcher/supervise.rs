//! Waiting for a child, and ending all that it started, however the command ends.

use std::os::unix::process::{ExitStatusExt, parent_id};
use std::process::{self, Command, ExitCode};
use std::{fs, io};

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, set_parent_process_death_signal,
    wait,
};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::Role;

/// Runs `command` until it ends, a signal says to stop, or the process `parent` is gone. Ends as the child did.
pub(super) fn run(command: &mut Command, parent: u32, role: &Role) -> io::Result<ExitCode> {
    // Whoever kills the command by its name must not hit the launcher too.
    nix::sys::prctl::set_name(c"mr-launcher")?;
    // Orphans come here, even those that have left the process group.
    set_child_subreaper(Some(getpid()))?;
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGTERM])?;
    // This also comes when only the thread that started the launcher ends, so it is no more than a reason to look.
    set_parent_process_death_signal(Some(Signal::CHILD))?;

    let mut child = command.spawn()?;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            if matches!(role, Role::Test { .. }) {
                end_descendants();
            }
            break status;
        }
        if parent_id() != parent || signals.wait().any(|signal| signal != SIGCHLD) {
            child.kill()?;
            let status = child.wait()?;
            end_descendants();
            break status;
        }
    };
    if let Some(signal) = status.signal() {
        // This returns only for a signal that it does not know.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// Each child that dies hands its own children to this process, until none is left.
fn end_descendants() {
    while wait(WaitOptions::NOHANG).is_ok() {
        let killed = children().filter(|&child| kill_process(child, Signal::KILL).is_ok()).count();
        if killed == 0 {
            return;
        }
        for _ in 0..killed {
            let _ = wait(WaitOptions::empty());
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // The name is in brackets and may hold anything. The state and the parent follow it.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let parent: u32 =
            String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
        (parent == process::id()).then_some(id)
    })
}
