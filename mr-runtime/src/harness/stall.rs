//! Names a group that gives no verdict, because it hangs or aborts the program.
//!
//! These reports go straight to standard error, since the test harness holds back what a test prints until it ends.

use super::invocation;
use crate::exec::{Progress, Test, on_abort};
use crate::report::{self, Stall};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// A group that has run this long is named.
const PATIENCE: Duration = Duration::from_secs(10);
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// What hangs may be a `when` or a `Draw`, and then drawing the group again hangs too.
const LONGEST_DRAW: Duration = Duration::from_secs(3);

/// Runs `work`, which is to keep the `Progress` up to date.
pub(super) fn watched<T>(test: &'static Test, work: impl FnOnce(Arc<Progress>) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let (for_abort, for_hang) = (Arc::clone(&progress), Arc::clone(&progress));
    on_abort(move |panics| announce(test, &for_abort, Stall::Aborting(panics)));
    // The watcher ends when the sender is dropped. Where there are no threads, the test runs unwatched.
    let (_running, ended) = mpsc::channel();
    _ = thread::Builder::new().spawn(move || watch(test, &for_hang, &ended));
    work(progress)
}

fn watch(test: &'static Test, progress: &Arc<Progress>, ended: &mpsc::Receiver<()>) {
    // The time is gone once the group at this position has been named.
    let (mut position, mut since) = (progress.position(), Some(Instant::now()));
    while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
        if progress.position() != position {
            (position, since) = (progress.position(), Some(Instant::now()));
        } else if since.take_if(|since| since.elapsed() >= PATIENCE).is_some() {
            announce(test, progress, Stall::Running(PATIENCE));
        }
    }
}

fn announce(test: &'static Test, progress: &Arc<Progress>, stall: Stall) {
    let ((sender, drawn), progress) = (mpsc::channel(), Arc::clone(progress));
    _ = thread::Builder::new()
        .stack_size(super::STACK_SIZE)
        .spawn(move || sender.send(progress.draw_again(test)));
    let group = drawn.recv_timeout(LONGEST_DRAW).ok().flatten();
    let report = report::stall(test, stall, group, invocation::of_this_run().as_ref());
    _ = io::stderr().write_all(format!("\n{report}\n").as_bytes());
}
