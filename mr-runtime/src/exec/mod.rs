//! Running a relation: the search for a failing group, and what happens once one is found.

pub(crate) mod describe;
pub(crate) mod group;
pub(crate) mod input;
pub(crate) mod judge;
pub(crate) mod panics;
pub(crate) mod token;
pub(crate) mod watch;

pub(crate) use group::Calls;
pub use group::{Call, Group, Phase, Verdict};

use crate::base::skip::refuse;
use crate::compare::Tolerance;
use crate::number::{Primitive, Scalar};
use crate::tape::constants::Constants;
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
    pub(crate) test: &'static Test,
    pub(crate) manner: Manner,
    pub(crate) limits: Limits,
    pub(crate) watch: Option<Arc<watch::Watch>>,
    pub(crate) job: Job<'a>,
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
