//! Running the function at points that were not sampled.

use rand::RngExt;

use super::Samples;
use crate::space::{Axis, AxisKind, Outcome, Rng};

/// A sample with some of its values changed. Inputs that are no axis stay as the sample had them.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub sample: usize,
    pub point: Vec<f64>,
}

/// Runs the group that a probe stands for.
pub type Oracle<'a> = dyn FnMut(&Probe) -> Outcome + 'a;

/// An edge is located to this share of its axis.
const PRECISION: f64 = 1e-11;

/// Explores the inputs around the samples, by asking the oracle.
pub(super) struct Prober<'a> {
    pub(super) samples: &'a Samples,
    pub(super) oracle: &'a mut Oracle<'a>,
}

/// The last violation on the way out of a region, and what lies just past it: `None` at the end of the axis.
pub(super) struct Edge {
    pub(super) inside: Probe,
    pub(super) beyond: Option<Outcome>,
}

impl<'a> Prober<'a> {
    pub(super) fn axes(&self) -> &'a [Axis] {
        self.samples.axes()
    }

    pub(super) fn at(&self, sample: usize) -> Probe {
        Probe { sample, point: self.samples.point(sample).to_vec() }
    }

    /// The outcome of `probe` with `axis` set to `value`.
    pub(super) fn ask(&mut self, probe: &Probe, axis: usize, value: f64) -> Outcome {
        let mut changed = probe.clone();
        changed.point[axis] = value;
        (self.oracle)(&changed)
    }

    /// How often the outcome of some checked samples flips when `axis` alone is drawn again. Unlike a histogram
    /// of the violations, this also sees a diagonal.
    pub(super) fn influence(&mut self, starts: &[usize], axis: usize, rng: &mut Rng) -> f64 {
        let (mut flipped, mut checked) = (0_u32, 0);
        for &sample in starts.iter().cycle().take(256) {
            let (probe, value) = (self.at(sample), self.axes()[axis].value_at(rng.random()));
            if value != probe.point[axis] {
                let outcome = self.ask(&probe, axis, value);
                checked += u32::from(outcome != Outcome::Skipped);
                flipped +=
                    u32::from(outcome != Outcome::Skipped && outcome != self.samples.outcomes()[sample]);
            }
            if flipped >= 24 {
                break;
            }
        }
        // An axis that cannot be changed alone cannot be shown not to matter.
        if checked == 0 { 1.0 } else { f64::from(flipped) / f64::from(checked) }
    }

    /// Tries the straight path between two violating samples along `axes`. If no point on it holds, gives the
    /// share of them that were skipped.
    pub(super) fn path_between(&mut self, from: usize, to: usize, axes: &[usize]) -> Option<f64> {
        // Not a half or a quarter, where the rounding of integers would leave a diagonal.
        const STOPS: [f64; 7] = [0.487, 0.243, 0.761, 0.377, 0.619, 0.131, 0.877];
        const ENOUGH: u32 = 3;
        let (start, end) = (self.samples.point(from), self.samples.point(to));
        let (mut violated, mut skipped) = (0, 0);
        for stop in STOPS {
            let mut probe = self.at(from);
            for &axis in axes {
                if start[axis] != end[axis] {
                    probe.point[axis] =
                        self.axes()[axis].nearest(start[axis] * (1.0 - stop) + end[axis] * stop);
                }
            }
            match if probe.point == start { Outcome::Violated } else { (self.oracle)(&probe) } {
                Outcome::Held => return None,
                Outcome::Skipped => skipped += 1,
                Outcome::Violated => violated += 1,
            }
            if violated == ENOUGH {
                break;
            }
        }
        Some(f64::from(skipped) / f64::from(skipped + violated))
    }

    /// Walks from a violation along `axis`, up if `direction` is 1 and down if it is -1, until the violations
    /// end, and bisects the last step.
    pub(super) fn edge(&mut self, mut inside: Probe, axis: usize, direction: f64) -> Edge {
        let line = &self.axes()[axis];
        let end = if direction > 0.0 { line.high } else { line.low };
        let least = if line.is_discrete() { 1.0 } else { line.half_length() * PRECISION };
        let mut step = (line.half_length() / 1024.0).max(least);
        let mut outside: Option<(f64, Outcome)> = None;
        loop {
            let here = inside.point[axis];
            let next =
                line.nearest(outside.map_or(here + direction * step, |(there, _)| here.midpoint(there)));
            let is_close = |(there, _): (f64, Outcome)| (there - here).abs() <= least || next == there;
            if here == end || outside.is_some_and(|outside| is_close(outside) || next == here) {
                return Edge { inside, beyond: outside.map(|(_, outcome)| outcome) };
            }
            let limit = outside.map_or(end, |(there, _)| there - direction);
            match self.first_checked(&inside, axis, next, limit) {
                (value, Outcome::Violated) => inside.point[axis] = value,
                (_, outcome) => outside = Some((next, outcome)),
            }
            // Steps stay short, so as not to leap the gap to another cluster.
            step = (step * 2.0).min(line.half_length() / 16.0).max(least).max(here.abs() * f64::EPSILON);
        }
    }

    /// The outcome at `value`. Skipped integers often alternate with checked ones, as under `Half`, so a few
    /// further ones toward `limit` are tried.
    fn first_checked(&mut self, probe: &Probe, axis: usize, value: f64, limit: f64) -> (f64, Outcome) {
        let further =
            if self.axes()[axis].kind == AxisKind::Int { (limit - value).abs().min(9.0) } else { 0.0 };
        let values = (0..=further as u32).map(|steps| value + f64::from(steps).copysign(limit - value));
        let mut outcomes = values.map(|value| (value, self.ask(probe, axis, value)));
        outcomes.find(|&(_, outcome)| outcome != Outcome::Skipped).unwrap_or((value, Outcome::Skipped))
    }
}
