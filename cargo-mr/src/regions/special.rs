//! Violations that uniform samples miss: those at bounds, at constants and at an `example`.

use std::collections::HashSet;

use anyhow::{Result, bail};
use mr_analysis::regions::{Outcome, Survey};
use mr_runtime::wire::{Calls, Request, RunVerdict, Style, Tape, TestRun};

use super::Layout;
use super::outcome;
use super::sampling::Sampling;
use crate::driver::Session;
use crate::workspace::Test;

/// As many groups as `cargo test` checks.
const DRAWS: usize = Test::MOST_CASES as usize;
const MOST_SHOWN: usize = 3;

/// Inputs by name, as `Debug` text.
pub(super) type Inputs = Vec<(String, String)>;

/// The violations that the draws of `cargo test` find and uniform samples do not explain.
#[derive(Default)]
pub(super) struct SpecialViolations {
    /// How many different violations were found outside the region that uniform samples show.
    pub(super) count: usize,
    /// The simplest of them.
    pub(super) shown: Vec<Inputs>,
    /// Those of them that have a place on the axes.
    pub(super) points: Vec<Vec<f64>>,
    /// The shrunk failure that `cargo test` reports, wherever it lies.
    pub(super) smallest: Option<Inputs>,
}

impl SpecialViolations {
    pub(super) fn find(
        layout: &Layout,
        sampling: &Sampling,
        survey: Option<&Survey>,
        seed: u64,
        session: &mut Session,
    ) -> Result<Self> {
        let draws = if sampling.is_cut_short { sampling.samples.len().div_ceil(4).min(DRAWS) } else { DRAWS };
        let draws = draws.min(sampling.samples.len().max(Test::FEWEST_CASES as usize));
        let mut groups = session.draw(seed, draws, &layout.request(Style::Mixed))?;
        // Round numbers are short to write, so the simplest inputs come first.
        groups.sort_by_cached_key(|group| {
            group.tape.0.iter().map(|choice| choice.to_string().len() + 1).sum::<usize>()
        });

        // Here the time limit is on the whole run, shrinking included.
        session.launch.timeout += sampling.time * 4;
        let result = session.test(&TestRun::new(seed, draws as u64))?;
        if result.verdict == RunVerdict::Error {
            bail!("{}", result.report.lines().next().unwrap_or_default());
        }
        let smallest = result.group.filter(|it| outcome(it) == Outcome::Violated).map(|it| it.inputs);

        let has_uniform_violation = sampling.samples.count(Outcome::Violated) > 0;
        let is_unexplained = |point: &Option<Vec<f64>>| match (survey, point) {
            (Some(survey), Some(point)) => !survey.explains(point),
            _ => !has_uniform_violation,
        };
        let mut seen = HashSet::new();
        groups.retain(|it| {
            outcome(it) == Outcome::Violated
                && is_unexplained(&layout.point(it))
                && seen.insert(it.tape.clone())
        });
        let tapes: Vec<Tape> = groups.iter().take(MOST_SHOWN).map(|group| group.tape.clone()).collect();
        let shown = session.run(&tapes, &Request { calls: Calls::None, text: true, ..Request::default() })?;
        let mut special = Self {
            count: groups.len(),
            shown: shown.into_iter().map(|group| group.inputs).collect(),
            points: groups.iter().filter_map(|group| layout.point(group)).collect(),
            smallest: smallest.clone(),
        };
        // The values of an `example` are on no tape, so this one is placed by its text.
        if let Some(inputs) = smallest.filter(|inputs| !special.shown.contains(inputs)) {
            let named = || inputs.iter().map(|(name, text)| (name, text));
            let point: Option<Vec<f64>> =
                (0..layout.axes.len()).map(|axis| layout.value_of(axis, named())).collect();
            if is_unexplained(&point) {
                let is_known = special.count > special.shown.len()
                    && point.as_ref().is_some_and(|point| special.points.contains(point));
                special.count += usize::from(!is_known);
                special.points.extend(point);
                special.shown.insert(0, inputs);
                special.shown.truncate(MOST_SHOWN);
            }
        }
        Ok(special)
    }
}
