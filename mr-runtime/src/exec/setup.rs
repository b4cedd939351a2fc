//! The part of a test that runs once, before any group.

use super::panics::{Unwound, catch_silently};
use super::{Executor, Group, Progress, Test, Verdict, Watch};
use crate::base::skip::refuse;
use crate::compare::Tolerance;
use crate::generate::{AnyGenerator, Source};
use crate::number::{Primitive, Scalar};
use crate::tape::constants::Constants;
use crate::value::{Field, Nesting, Shape};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How sources are drawn. The default is what `cargo test` does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sampling {
    /// Uniformly, and not guided by `when` or `valid`.
    pub(crate) uniform: bool,
    /// From the whole domain, whatever `when` and a `source` of numbers say.
    pub(crate) whole_domain: bool,
}

/// The keys of an attribute that say how its test runs. They are expressions, so only generated code can evaluate them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub(crate) cases: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) timeout_ms: Option<u64>,
    /// Whether a `tol` was given for this test alone, and so must meet a number.
    pub(crate) has_own_tol: bool,
}

/// What whoever runs a test adds to its attribute.
#[derive(Default)]
pub(crate) struct Conditions {
    pub(crate) sampling: Sampling,
    /// To draw around, besides the function's own.
    pub(crate) constants: Constants,
    /// Without one, `timeout_ms` has no effect.
    pub(crate) watch: Option<Arc<Watch>>,
    /// Is told which group is running.
    pub(crate) progress: Arc<Progress>,
    /// Whether to fill [`Executor::shapes`].
    pub(crate) wants_shapes: bool,
    /// Whether a tolerance of the last few digits takes the place of the default one.
    pub(crate) tight: bool,
}

/// What the generated code of a test is given. It states its settings, builds its inputs and calls [`Setup::drive`].
pub struct Setup<'a> {
    pub constants: Constants,
    pub tolerance: Tolerance,
    pub(super) sampling: Sampling,
    pub(super) test: &'static Test,
    settings: Settings,
    watch: Option<Arc<Watch>>,
    progress: Arc<Progress>,
    shapes: Option<Vec<Field>>,
    job: &'a mut dyn FnMut(&mut Executor),
}

/// Sets up a test and lends its executor to `job`. An error is a fault in the attribute.
pub(crate) fn with_executor<T>(
    test: &'static Test,
    Conditions { sampling, constants, watch, progress, wants_shapes, tight }: Conditions,
    mut job: impl FnMut(&mut Executor) -> T,
) -> Result<T, String> {
    let mut result = None;
    let job = &mut |executor: &mut Executor| result = Some(job(executor));
    let tolerance =
        if tight { Tolerance::Given { abs: 0.0, rel: 1e-13, ulps: 8.0 } } else { Tolerance::Default };
    let settings = Settings::default();
    let shapes = wants_shapes.then(Vec::new);
    let mut setup = Setup { constants, tolerance, sampling, test, settings, watch, progress, shapes, job };
    let ended = catch_silently(|| {
        (test.function.constants)(&mut setup.constants);
        (test.body)(&mut setup);
    });
    match ended {
        Ok(()) => Ok(result.expect("generated code ends by calling `drive`")),
        Err(Unwound::Refused(message)) => Err(message),
        Err(Unwound::Skipped(skip)) => Err(format!("a setting cannot be worked out: {}", skip.cause())),
        Err(Unwound::Panicked(panic)) => Err(format!("a domain or setting panicked: {panic}")),
    }
}

fn whole_number(key: &str, least: u64, value: &impl Scalar) -> u64 {
    u64::fit(value).filter(|&number| number >= least).unwrap_or_else(|| {
        refuse(format!("`{key} = {:?}` must be a whole number of at least {least}", value.number()))
    })
}

impl Setup<'_> {
    pub fn cases(&mut self, cases: &impl Scalar) {
        self.settings.cases = Some(whole_number("cases", 1, cases));
    }

    pub fn seed(&mut self, seed: &impl Scalar) {
        self.settings.seed = Some(whole_number("seed", 0, seed));
    }

    pub fn timeout_ms(&mut self, limit: &impl Scalar) {
        self.settings.timeout_ms = Some(whole_number("timeout_ms", 1, limit));
    }

    pub fn has_own_tol(&mut self) {
        self.settings.has_own_tol = true;
    }

    /// Whether draws are to ignore this `source`.
    pub(super) fn may_leave(&self, source: &dyn AnyGenerator) -> bool {
        self.sampling.whole_domain && source.shape(&self.constants, &mut Nesting::default()).is_numbers()
    }

    /// Notes the shape of the next input, if shapes are wanted.
    pub(super) fn note_shape(&mut self, name: &'static str, shape: impl FnOnce(&Constants) -> Shape) {
        if let Some(shapes) = &mut self.shapes {
            shapes.push(Field { name: name.into(), shape: shape(&self.constants) });
        }
    }

    /// Takes the closure that runs one group, and returns when the test is over.
    pub fn drive(&mut self, body: &mut dyn FnMut(&mut Group) -> Verdict) {
        (self.job)(&mut Executor {
            test: self.test,
            sampling: self.sampling,
            settings: self.settings,
            tolerance: self.tolerance,
            met_numbers: false,
            source: Source::new(0, std::mem::take(&mut self.constants)),
            shapes: self.shapes.take().unwrap_or_default(),
            scales: BTreeMap::new(),
            lost_steps: 0,
            watch: self.watch.take(),
            progress: Arc::clone(&self.progress),
            body,
        });
    }
}
