//! Running the further points that mr-analysis asks about.

use anyhow::{Error, Result};
use mr_analysis::regions::Probe;
use mr_runtime::wire::{Group, Request};

use super::Layout;
use super::sampling::Sampling;
use crate::driver::Session;

/// An analysis cannot be stopped, so this keeps the first failure and answers later probes without a call.
pub(super) struct Prober<'a> {
    layout: &'a Layout,
    sampling: &'a Sampling,
    session: &'a mut Session,
    failure: Option<Error>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(layout: &'a Layout, sampling: &'a Sampling, session: &'a mut Session) -> Self {
        Self { layout, sampling, session, failure: None }
    }

    pub(super) fn run(&mut self, probe: &Probe, request: &Request) -> Option<Group> {
        if self.failure.is_some() {
            return None;
        }
        let tape = self.sampling.tape(probe, self.layout, self.session);
        let groups = tape.and_then(|tape| Ok(self.session.run(&[tape], request)?));
        groups.map_err(|error| self.failure = Some(error)).ok()?.pop()
    }

    /// Fails if a probe did.
    pub(super) fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}
