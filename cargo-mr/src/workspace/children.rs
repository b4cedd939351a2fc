//! Child processes that never outlive the command, and work to undo on Ctrl-C.

use std::collections::BTreeMap;
use std::io;
use std::process::{self, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

type Action = Box<dyn FnOnce() + Send>;

static ACTIONS: Mutex<BTreeMap<u64, Action>> = Mutex::new(BTreeMap::new());
static NEXT_KEY: AtomicU64 = AtomicU64::new(0);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C and SIGTERM run every [`OnInterrupt`] action, newest first, and then exit.
pub fn end_all_on_interrupt() {
    let installed = ctrlc::set_handler(|| {
        // The lock is held until the exit, so no other thread can start a child meanwhile.
        let mut actions = lock(&ACTIONS);
        while let Some((_, action)) = actions.pop_last() {
            action();
        }
        process::exit(INTERRUPTED);
    });
    if let Err(error) = installed {
        crate::ui::warn(format_args!("cannot catch Ctrl-C: {error}"));
    }
}

/// Never returns once an interrupt is being handled, so that its effects are not reported as results.
pub(crate) fn wait_if_interrupted() {
    drop(lock(&ACTIONS));
}

/// An action that runs if the command is interrupted while this value lives.
pub struct OnInterrupt(u64);

impl OnInterrupt {
    /// Does `step`, and registers the action that it gives, with no interrupt between the two.
    pub fn after<T, E, A: FnOnce() + Send + 'static>(
        step: impl FnOnce() -> Result<(T, A), E>,
    ) -> Result<(T, Self), E> {
        let mut actions = lock(&ACTIONS);
        let (value, action) = step()?;
        let key = NEXT_KEY.fetch_add(1, Relaxed);
        actions.insert(key, Box::new(action));
        Ok((value, Self(key)))
    }
}

impl Drop for OnInterrupt {
    fn drop(&mut self) {
        lock(&ACTIONS).remove(&self.0);
    }
}

/// A child process that is ended when this is dropped, and on an interrupt.
pub struct Child {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    process: Arc<Mutex<process::Child>>,
    _guard: OnInterrupt,
}

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (process, guard) = OnInterrupt::after(|| {
            let process = Arc::new(Mutex::new(command.spawn()?));
            let shared = Arc::clone(&process);
            io::Result::Ok((process, move || end(&shared)))
        })?;
        let mut inner = lock(&process);
        let (stdin, stdout, stderr) = (inner.stdin.take(), inner.stdout.take(), inner.stderr.take());
        drop(inner);
        Ok(Self { stdin, stdout, stderr, process, _guard: guard })
    }

    pub fn id(&self) -> u32 {
        lock(&self.process).id()
    }

    /// The exit status, or `None` if the child still runs after `limit`.
    pub fn wait(&self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        // A blocking wait would hold the lock that the interrupt handler needs.
        let start = Instant::now();
        loop {
            let status = lock(&self.process).try_wait()?;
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
        end(&self.process);
    }
}

fn end(process: &Mutex<process::Child>) {
    let mut process = lock(process);
    // Both fail only if the child is gone already.
    let _ = process.kill();
    let _ = process.wait();
}
