//! Running a relation: the search for a failing group, and what happens once one is found.

mod aim;
mod cache;
pub(crate) mod describe;
mod group;
mod harness;
pub(crate) mod judge;
mod panics;
mod probe;
pub(crate) mod report;
pub(crate) mod search;
mod settings;
mod shrink;
mod spread;
pub(crate) mod token;
mod watch;

pub use group::{Call, Group, Phase, Verdict};
pub(crate) use {group::Calls, harness::execute, shrink::Budget};

use crate::compare::Tolerance;
use crate::draw::constants::Constants;
use crate::number::{Primitive, Scalar};
use crate::skip::refuse;
use describe::Test;
use judge::Runner;
use std::sync::Arc;

/// What is asked of a relation's body once it has set up its inputs.
pub(crate) type Job<'a> = &'a mut dyn FnMut(&mut Runner);

/// How sources are drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// Uniformly, and not guided by `when` or `valid`.
    pub(crate) uniform: bool,
    /// From the whole domain, whatever `source` and `when` say.
    pub(crate) whole_domain: bool,
}

/// The settings that a relation gives as expressions, which only its body can evaluate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) cases: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) timeout_ms: Option<u64>,
}

/// The generated body of a relation gets one of these. It sets up its inputs, and then hands over its group.
pub struct Run<'a> {
    pub constants: Constants,
    pub tolerance: Tolerance,
    test: &'static Test,
    manner: Manner,
    limits: Limits,
    watch: Option<Arc<watch::Watch>>,
    job: Job<'a>,
}

fn count(key: &str, least: u64, value: &impl Scalar) -> Option<u64> {
    let count = u64::fit(value).filter(|&count| count >= least);
    Some(count.unwrap_or_else(|| {
        refuse(format!("`{key} = {:?}` must be a whole number of at least {least}", value.number()))
    }))
}

impl Run<'_> {
    pub(crate) fn whole_domain(&self) -> bool {
        self.manner.whole_domain
    }

    pub(crate) fn is_guided(&self) -> bool {
        !self.manner.uniform
    }

    pub fn cases(&mut self, cases: &impl Scalar) {
        self.limits.cases = count("cases", 1, cases);
    }

    pub fn seed(&mut self, seed: &impl Scalar) {
        self.limits.seed = count("seed", 0, seed);
    }

    pub fn timeout_ms(&mut self, limit: &impl Scalar) {
        self.limits.timeout_ms = count("timeout_ms", 1, limit);
    }

    pub fn drive(&mut self, body: &mut dyn FnMut(&mut Group) -> Verdict) {
        let mut group = Group::new(std::mem::take(&mut self.constants), self.tolerance);
        group.whole_domain = self.manner.whole_domain;
        group.watch =
            self.watch.clone().zip(self.limits.timeout_ms).map(|(watch, limit)| watch.limited_to(limit));
        (self.job)(&mut Runner::new(self.test, self.manner, self.limits, group, body));
    }
}

/// Runs a future on this thread, for an `async fn` with no `block_on`.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(std::thread::Thread);

    impl std::task::Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let waker = Arc::new(Unpark(std::thread::current())).into();
    let (mut future, mut context) = (std::pin::pin!(future), std::task::Context::from_waker(&waker));
    loop {
        match future.as_mut().poll(&mut context) {
            std::task::Poll::Ready(output) => return output,
            std::task::Poll::Pending => std::thread::park(),
        }
    }
}
