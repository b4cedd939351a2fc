//! Work to undo when Ctrl-C, SIGTERM or SIGHUP ends the command.

use std::collections::BTreeMap;
use std::process;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::jobs::lock;

/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

type Action = Box<dyn FnOnce() + Send>;

static ACTIONS: Mutex<BTreeMap<u64, Action>> = Mutex::new(BTreeMap::new());
static NEXT_KEY: AtomicU64 = AtomicU64::new(0);

/// Makes Ctrl-C and SIGTERM run every [`OnInterrupt`] action, newest first, and then exit.
pub fn install_handler() {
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
