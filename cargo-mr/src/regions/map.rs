//! All that is found out about one relation.

use std::time::Duration;

use anyhow::Result;
use mr_analysis::regions::{Outcome, Probe, Shape, Survey};
use mr_analysis::simulate::SavedRegion;
use mr_runtime::wire::Request;

use super::follow_up::FollowUps;
use super::outcome;
use super::prober::Prober;
use super::sampling::Sampling;
use super::special::SpecialViolations;
use super::{CsvFile, Layout};
use crate::driver::{Launch, Session};
use crate::workspace::Test;

/// How to map a relation.
#[derive(Clone, Debug)]
pub struct MapSettings {
    pub seed: u64,
    pub samples: usize,
    /// Sampling stops early after this long.
    pub time: Option<Duration>,
    /// The limit on one group.
    pub timeout: Duration,
    /// The names of the axes to draw. A relation that lacks one of them draws its most telling axes.
    pub axes: Vec<String>,
}

impl MapSettings {
    /// For a quick picture, such as those of the report.
    pub fn quick(seed: u64) -> Self {
        let (time, timeout) = (Some(Duration::from_secs(2)), Duration::from_secs(10));
        Self { seed, samples: 20_000, time, timeout, axes: Vec::new() }
    }
}

/// Where one relation is violated: its samples, and the regions that they show.
pub struct RegionMap<'a> {
    pub test: &'a Test,
    pub(super) layout: Layout,
    pub(super) sampling: Sampling,
    pub(super) survey: Option<Survey>,
    pub(super) follow_ups: Option<FollowUps>,
    /// Or why they could not be tried.
    pub(super) special: Result<SpecialViolations, String>,
    pub(super) chosen_axes: Option<Vec<usize>>,
}

impl<'a> RegionMap<'a> {
    pub fn of(test: &'a Test, settings: &MapSettings) -> Result<Self> {
        Self::with_table(test, settings, None)
    }

    /// Like [`of`](Self::of), and writes each sample to `table`.
    pub fn with_table(test: &'a Test, settings: &MapSettings, table: Option<&mut CsvFile>) -> Result<Self> {
        let layout = Layout::of(test)?;
        let sampling = Sampling::run(test, &layout, settings, table)?;
        let mut session = Session::new(test, Launch::with_timeout(settings.timeout));
        session.unbuffered = sampling.is_slow(settings);
        let survey = survey(&layout, &sampling, settings.seed, &mut session)?;
        let follow_ups = match &survey {
            Some(survey) => FollowUps::find(test, &layout, &sampling, survey, &mut session)?,
            None => None,
        };
        // A hang at one special value should not cost the map of all the others.
        let special =
            SpecialViolations::find(&layout, &sampling, survey.as_ref(), settings.seed, &mut session);
        let special = special.map_err(|error| format!("{error:#}"));
        let chosen_axes = layout.find(&settings.axes).filter(|axes| !axes.is_empty());
        Ok(Self { test, layout, sampling, survey, follow_ups, special, chosen_axes })
    }

    /// `None` if nothing is violated, or there are no axes for a shape to lie on.
    pub fn shape(&self) -> Option<Shape> {
        let is_special = self.special_count() > 0 && !self.layout.axes.is_empty();
        self.survey.as_ref().map(|survey| survey.shape).or(is_special.then_some(Shape::Point))
    }

    /// The shape of the follow-up region, where each group counts with its first follow-up.
    pub fn follow_up_shape(&self) -> Option<Shape> {
        self.follow_ups.as_ref()?.shape
    }

    pub fn is_violated(&self) -> bool {
        self.count(Outcome::Violated) + self.special_count() > 0
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.sampling.samples.count(outcome)
    }

    pub(super) fn special_count(&self) -> usize {
        self.special.as_ref().map_or(0, |special| special.count)
    }

    /// The source region for the simulator, if uniform samples show one.
    pub fn saved(&self) -> Option<Result<SavedRegion>> {
        let (function, shape) = (&self.test.function.name, self.survey.as_ref()?.shape);
        let saved = SavedRegion::of_samples(function, &self.test.name, shape, &self.sampling.samples);
        Some(saved.map_err(Into::into))
    }
}

fn survey(layout: &Layout, sampling: &Sampling, seed: u64, session: &mut Session) -> Result<Option<Survey>> {
    let mut prober = Prober::new(layout, sampling, session);
    let mut oracle =
        |probe: &Probe| prober.run(probe, &Request::default()).as_ref().map_or(Outcome::Skipped, outcome);
    let survey = Survey::of(&sampling.samples, &mut oracle, seed);
    prober.finish().map(|()| survey)
}
