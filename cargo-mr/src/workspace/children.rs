//! Child processes that never outlive the command.
//!
//! On Linux each is a launcher (see `driver::launcher`), which ends its descendants when told to or left alone.

use std::io;
use std::process::{self, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::interrupt::{OnInterrupt, wait_if_interrupted};
use crate::jobs::lock;

/// A child process that is ended when this is dropped, and on an interrupt.
pub struct Child {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    running: Arc<Mutex<Running>>,
    _guard: OnInterrupt,
}

struct Running {
    process: process::Child,
    group: Option<ProcessGroup>,
}

impl Child {
    /// Starts a child in the command's own process group, where it may use the terminal.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Self::start(command, None)
    }

    /// Starts a child in a new process group, so that whatever it starts is ended with it.
    pub fn spawn_in_own_group(command: &mut Command) -> io::Result<Self> {
        let group = ProcessGroup::create_for(command);
        Self::start(command, group)
    }

    fn start(command: &mut Command, group: Option<ProcessGroup>) -> io::Result<Self> {
        let (running, guard) = OnInterrupt::after(|| {
            let running = Arc::new(Mutex::new(Running { process: command.spawn()?, group }));
            io::Result::Ok((Arc::clone(&running), move || lock(&running).end()))
        })?;
        let (stdin, stdout, stderr) = {
            let process = &mut lock(&running).process;
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        };
        Ok(Self { stdin, stdout, stderr, running, _guard: guard })
    }

    /// The exit status, or `None` if the child still runs after `limit`.
    pub fn wait(&self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        // A blocking wait would hold the lock that the interrupt handler needs.
        let start = Instant::now();
        loop {
            let status = lock(&self.running).process.try_wait()?;
            if status.is_some() || start.elapsed() >= limit {
                wait_if_interrupted();
                return Ok(status);
            }
            thread::sleep((start.elapsed() / 4).clamp(Duration::from_micros(200), Duration::from_millis(20)));
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        lock(&self.running).end();
    }
}

impl Running {
    fn end(&mut self) {
        #[cfg(target_os = "linux")]
        if let Ok(None) = self.process.try_wait() {
            use rustix::process::{Pid, Signal, kill_process};
            // A stopped launcher must go on to hear it.
            let tell = |signal| kill_process(Pid::from_child(&self.process), signal);
            let _ = tell(Signal::TERM).and_then(|()| tell(Signal::CONT));
            let _ = self.process.wait();
        }
        drop(self.group.take());
        // Both fail only if the child is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A process group, all of whose members are killed when this is dropped.
///
/// A signal that kills the command outright, such as SIGKILL to its own group, does not reach this one. So the
/// leader is a shell that waits for its pipe from the command to close, and then kills the group. Until the
/// leader is reaped, no other group can take its id.
struct ProcessGroup {
    leader: process::Child,
}

impl ProcessGroup {
    /// Makes a group for `command` to start in. There is none on a system with no shell.
    #[cfg(all(unix, not(target_os = "linux")))]
    fn create_for(command: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read _; kill -s KILL 0"]).env_clear().process_group(0);
        let leader = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
        command.process_group(leader.id() as i32);
        Some(Self { leader })
    }

    /// The launcher leads its own group, and needs no shell.
    #[cfg(target_os = "linux")]
    fn create_for(command: &mut Command) -> Option<Self> {
        std::os::unix::process::CommandExt::process_group(command, 0);
        None
    }

    #[cfg(not(unix))]
    fn create_for(_: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }
        let _ = self.leader.wait();
    }
}
