//! The shape of the follow-up region (MRVR-F).
//!
//! A follow-up cannot be chosen, only made from a source. So two violating follow-ups are joined if the way between
//! their sources is violated and its follow-ups stay near them, or if no follow-up between them held.

use super::classify::{Classifier, Spread};
use super::clusters::{self, squared_distance};
use super::probe::{Probe, Prober};
use super::{Samples, Survey};
use crate::space::{Outcome, Shape};

/// How many changes of one source axis show which follow-up axes move with it.
const TRIES: usize = 16;
/// How far, as a share of the axes, a way may bend beyond the distance between its ends.
const BEND: f64 = 0.02;
/// The fewest follow-ups that are looked at between two violations.
const WITNESSES: usize = 6;

/// Runs the group that a probe of the source stands for, and also gives its follow-up if it has one.
pub type FollowUpOracle<'a> = dyn FnMut(&Probe) -> (Outcome, Option<Vec<f64>>) + 'a;

/// The follow-ups of some samples of the source.
pub struct FollowUpRegion<'a> {
    pub sources: &'a Samples,
    pub follow_ups: &'a Samples,
    /// For each follow-up, the index of its source. Violated sources must be among the first [`Survey::MAX_PROBED`].
    pub origins: &'a [usize],
}

impl FollowUpRegion<'_> {
    /// `survey` is that of the sources. There is no shape if no follow-up is violated.
    pub fn shape(&self, survey: &Survey, oracle: &mut FollowUpOracle) -> Option<Shape> {
        let violations = self.follow_ups.indices(Outcome::Violated).take(Survey::most_sorted(self.sources));
        let violations: Vec<usize> = violations.collect();
        if violations.is_empty() {
            return None;
        }
        if self.sources.ordered(&survey.relevant).is_empty() {
            // No number of the source decides a violation, so there are no lengths to measure on either side.
            return Some(survey.shape);
        }
        let (source_axes, relevant) = self.relevant_axes(survey, &violations, oracle);
        let (source_axes, ordered) = (self.sources.ordered(&source_axes), self.follow_ups.ordered(&relevant));
        let positions: Vec<Vec<f64>> =
            (0..self.follow_ups.len()).map(|index| self.follow_ups.position(index, &ordered)).collect();

        let mut join = |from: usize, to: usize| {
            let ends = [&positions[from], &positions[to]];
            let reach = squared_distance(ends[0], ends[1]).sqrt() + BEND;
            let is_near = |point: &[f64]| {
                let position = self.follow_ups.position_of(point, &ordered);
                ends.iter().all(|end| squared_distance(end, &position).sqrt() <= reach)
            };
            let mut on_the_way = |probe: &Probe| match oracle(probe) {
                (Outcome::Violated, Some(point)) if !is_near(&point) => Outcome::Held,
                (outcome, _) => outcome,
            };
            let mut prober = Prober { samples: self.sources, oracle: &mut on_the_way };
            let way = prober.path_between(self.origins[from], self.origins[to], &source_axes);
            way.or_else(|| self.none_held_between(ends, &positions).then_some(0.0))
        };
        let clusters = clusters::find(self.follow_ups, &violations, &relevant, &ordered, &mut join);
        let (samples, spread) = (self.follow_ups, Spread::Uneven);
        let classifier = Classifier { samples, spread, relevant: &relevant, ordered: &ordered };
        let shape = classifier.shape(&clusters);
        let is_dotted = shape == Shape::Point && classifier.is_dotted_line(&clusters, &violations);
        Some(if is_dotted { Shape::Strip } else { shape })
    }

    /// The axes of the source and of the follow-up that bear on the region. With `x = x + y`, a band of the
    /// source's `x` slants, so the `y` of both sides is among them.
    fn relevant_axes(
        &self,
        survey: &Survey,
        violations: &[usize],
        oracle: &mut FollowUpOracle,
    ) -> (Vec<usize>, Vec<usize>) {
        let moved: Vec<Vec<usize>> =
            (0..self.sources.axes().len()).map(|axis| self.moved_by(axis, violations, oracle)).collect();
        let mut source_axes = survey.relevant.clone();
        let is_reached = |axis: &usize, from: &[usize]| from.iter().any(|&it| moved[it].contains(axis));
        while let Some(next) = (0..moved.len()).find(|other| {
            !source_axes.contains(other) && moved[*other].iter().any(|axis| is_reached(axis, &source_axes))
        }) {
            source_axes.push(next);
        }
        let value = |index: usize, axis: usize| self.follow_ups.point(index)[axis];
        let is_fixed = |&axis: &usize| (1..self.follow_ups.len()).all(|it| value(it, axis) == value(0, axis));
        let relevant =
            (0..self.follow_ups.axes().len()).filter(|it| is_reached(it, &source_axes) || is_fixed(it));
        let relevant = relevant.collect();
        (source_axes, relevant)
    }

    /// The follow-up's axes that change when this axis of the source does.
    fn moved_by(&self, axis: usize, violations: &[usize], oracle: &mut FollowUpOracle) -> Vec<usize> {
        let mut moved = Vec::new();
        // The values come from sources that had a follow-up, so that few of the changed groups are skipped.
        for (&index, &other) in violations.iter().cycle().zip(self.origins).take(TRIES) {
            let sample = self.origins[index];
            let mut point = self.sources.point(sample).to_vec();
            point[axis] = self.sources.point(other)[axis];
            if let (_, Some(after)) = oracle(&Probe { sample, point }) {
                let before = self.follow_ups.point(index);
                moved.extend((0..after.len()).filter(|&it| after[it] != before[it]));
            }
        }
        moved
    }

    /// This joins the follow-ups of sources that lie far apart, as `x = x % 10` makes them.
    fn none_held_between(&self, ends: [&Vec<f64>; 2], positions: &[Vec<f64>]) -> bool {
        let middle: Vec<f64> = ends[0].iter().zip(ends[1]).map(|(a, b)| a.midpoint(*b)).collect();
        let distances: Vec<f64> = positions.iter().map(|it| squared_distance(it, &middle)).collect();
        let nearest_held =
            self.follow_ups.indices(Outcome::Held).map(|it| distances[it]).fold(f64::INFINITY, f64::min);
        let gap = squared_distance(ends[0], ends[1]);
        let witnesses = distances.iter().filter(|&&distance| distance < nearest_held).count();
        // A wide gap with no follow-up in it is no part of the region.
        let is_filled = gap.sqrt() < BEND || distances.iter().any(|&distance| distance < gap / 16.0);
        nearest_held > gap / 4.0 && witnesses >= WITNESSES && is_filled
    }
}
