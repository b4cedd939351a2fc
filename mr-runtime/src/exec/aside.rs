//! Runs groups on another thread, which can be left behind if one of them does not end.

use super::panics::{abort_handler, set_abort_handler};
use super::{Conditions, Executor, with_executor};
use crate::base::skip::refuse;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

impl Executor<'_> {
    /// Sets the test up again on a new thread, where `timeout_ms` has no effect, and lends that executor to `job`. True
    /// means that one group took longer than `patience`, and may still be running.
    pub(crate) fn run_aside(
        &self,
        stack_size: usize,
        patience: Duration,
        mut job: impl FnMut(&mut Executor) + Send + 'static,
    ) -> bool {
        let (test, sampling, progress) = (self.test, self.sampling, Arc::clone(&self.progress));
        let (mut scales, handler, (sender, ended)) = (self.scales.clone(), abort_handler(), mpsc::channel());
        let work = move || {
            set_abort_handler(handler);
            let conditions = Conditions { sampling, progress, ..Conditions::default() };
            sender.send(with_executor(test, conditions, |executor| {
                executor.scales = std::mem::take(&mut scales);
                job(executor);
            }))
        };
        // Where there are no threads, the sender is dropped and nothing is run.
        _ = thread::Builder::new().name(test.path()).stack_size(stack_size).spawn(work);
        let (mut position, mut since) = (self.progress.position(), Instant::now());
        loop {
            match ended.recv_timeout(BETWEEN_LOOKS) {
                Ok(Err(cause)) => refuse(cause),
                Ok(Ok(())) | Err(RecvTimeoutError::Disconnected) => return false,
                Err(_) if self.progress.position() != position => {
                    (position, since) = (self.progress.position(), Instant::now());
                }
                Err(_) if since.elapsed() > patience => return true,
                Err(_) => {}
            }
        }
    }
}
