//! The follow-up region (MRVR-F): where the follow-ups of the violating sources lie.

use anyhow::Result;
use mr_analysis::regions::{
    Area, Axis, AxisKind, FollowUpRegion, Outcome, Probe, Samples, Shape, Survey, rounded_outward, span,
};
use mr_runtime::wire::{Call, CallRole, Group, Request, Tape};

use super::Layout;
use super::outcome;
use super::prober::Prober;
use super::sampling::{REVISITED, Sampling};
use crate::driver::Session;
use crate::workspace::Test;

/// Violations past the first samples that are run again too, so that a rare region is still seen.
const FURTHER_VIOLATIONS: usize = 2000;
/// The follow-ups of one group that are described.
const MOST_DESCRIBED: usize = 4;

pub(super) struct FollowUps {
    /// One for each follow-up call, with the outcome of its group.
    pub(super) samples: Samples,
    /// Around the follow-ups of each part of the source region.
    pub(super) areas: Vec<Area>,
    /// That of the first follow-up of each group.
    pub(super) shape: Option<Shape>,
}

/// A group that was run again.
struct Visit {
    source: Option<Vec<f64>>,
    outcome: Outcome,
    follow_ups: Vec<Vec<f64>>,
}

impl FollowUps {
    /// There are none if no follow-up has numbers for arguments.
    pub(super) fn find(
        test: &Test,
        layout: &Layout,
        sampling: &Sampling,
        survey: &Survey,
        session: &mut Session,
    ) -> Result<Option<Self>> {
        let samples = &sampling.samples;
        let first = if sampling.is_cut_short { samples.len() / 4 } else { samples.len() }.min(REVISITED);
        let further = samples.indices(Outcome::Violated).filter(|&index| index >= first);
        let further = further.take(FURTHER_VIOLATIONS.min(first.max(50)));
        let chosen = (0..first).filter(|&index| samples.outcomes()[index] != Outcome::Skipped).chain(further);
        let (indices, tapes): (Vec<usize>, Vec<Tape>) =
            chosen.filter_map(|index| Some((index, sampling.tapes.get(&index)?.clone()))).unzip();
        let request = Request { text: true, ..layout.request(Default::default()) };
        let groups = session.run(&tapes, &request)?;

        // `vars` are no arguments, so they are no axes here.
        let is_argument =
            |&axis: &usize| groups.iter().any(|group| !arguments(test, group, layout, &[axis]).is_empty());
        let axes: Vec<usize> = (0..layout.axes.len()).filter(is_argument).collect();
        let visit = |group: &Group| Visit {
            source: layout.point(group),
            outcome: outcome(group),
            follow_ups: arguments(test, group, layout, &axes),
        };
        let visits: Vec<Visit> = groups.iter().map(visit).collect();
        if axes.is_empty()
            || visits.iter().all(|it| it.outcome != Outcome::Violated || it.follow_ups.is_empty())
        {
            return Ok(None);
        }
        let mut edges: Vec<Vec<Visit>> = Vec::new();
        for part in &survey.parts {
            let tapes = part.edges.iter().map(|edge| sampling.tape(edge, layout, session));
            let tapes: Vec<Tape> = tapes.collect::<Result<_>>()?;
            edges.push(session.run(&tapes, &request)?.iter().map(visit).collect());
        }
        let all = || visits.iter().chain(edges.iter().flatten()).flat_map(|visit| &visit.follow_ups);
        let fitted = axes
            .iter()
            .enumerate()
            .map(|(index, &axis)| fit(&layout.axes[axis], span(all().map(|it| it[index]))));
        let fitted: Vec<Axis> = fitted.collect();
        let samples_of = |calls: std::ops::Range<usize>| {
            let mut samples = Samples::new(fitted.clone());
            for visit in &visits {
                let points = visit.follow_ups.iter().take(calls.end).skip(calls.start);
                points.for_each(|point| samples.push(point, visit.outcome));
            }
            samples
        };

        let mut areas = Vec::new();
        for (part, edges) in survey.parts.iter().zip(&edges) {
            let is_inside = |visit: &&Visit| {
                visit.outcome == Outcome::Violated
                    && visit.source.as_ref().is_some_and(|it| part.area.contains(it))
            };
            for call in 0..MOST_DESCRIBED {
                let inside = visits.iter().filter(is_inside).chain(edges);
                let points: Vec<Vec<f64>> =
                    inside.filter_map(|it| it.follow_ups.get(call).cloned()).collect();
                if !points.is_empty() {
                    let is_exact = part.is_exact() && part.area.is_box();
                    let area = Area::around(&points, &samples_of(call..call + 1), is_exact);
                    if !areas.contains(&area) {
                        areas.push(area);
                    }
                }
            }
        }

        let origins = indices.iter().zip(&visits).filter(|(_, visit)| !visit.follow_ups.is_empty());
        let origins: Vec<usize> = origins.map(|(&index, _)| index).collect();
        let region = FollowUpRegion { sources: samples, follow_ups: &samples_of(0..1), origins: &origins };
        let mut prober = Prober::new(layout, sampling, session);
        let shape = region.shape(survey, &mut |probe: &Probe| match prober.run(probe, &request) {
            Some(group) => (outcome(&group), arguments(test, &group, layout, &axes).into_iter().next()),
            None => (Outcome::Skipped, None),
        });
        prober.finish()?;
        Ok(Some(Self { samples: samples_of(0..usize::MAX), areas, shape }))
    }
}

/// Each follow-up call of `group`, as a point on the axes with these indices.
fn arguments(test: &Test, group: &Group, layout: &Layout, axes: &[usize]) -> Vec<Vec<f64>> {
    let calls = group.calls.iter().filter(|call| call.role == CallRole::FollowUp);
    let point = |call: &Call| {
        let named = || test.function.parameters.iter().map(|parameter| &parameter.name).zip(&call.arguments);
        axes.iter().map(|&axis| layout.value_of(axis, named())).collect()
    };
    calls.filter_map(point).collect()
}

/// An axis that shows `values`. It covers the source's range too, so that the two maps can be compared, unless
/// that would squeeze them.
fn fit(source: &Axis, values: [f64; 2]) -> Axis {
    let [low, high] = if source.is_discrete() { values } else { rounded_outward(values) };
    let both = Axis { low: low.min(source.low), high: high.max(source.high), ..source.clone() };
    let is_squeezed = low < high && both.position(high) - both.position(low) < 0.4;
    if is_squeezed && source.kind != AxisKind::Option { Axis { low, high, ..both } } else { both }
}
