//! Points of the domain, each with its outcome.

use crate::estimate::Estimate;
use crate::space::{Axis, AxisKind, Outcome};

/// Groups as points, in the parameters' own units. With no axes, only their outcomes are kept.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    axes: Vec<Axis>,
    values: Vec<f64>,
    outcomes: Vec<Outcome>,
}

impl Samples {
    pub fn new(axes: Vec<Axis>) -> Self {
        Self { axes, ..Self::default() }
    }

    pub fn push(&mut self, point: &[f64], outcome: Outcome) {
        assert_eq!(point.len(), self.axes.len(), "a point has one value for each axis");
        self.values.extend_from_slice(point);
        self.outcomes.push(outcome);
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub fn point(&self, index: usize) -> &[f64] {
        &self.values[index * self.axes.len()..][..self.axes.len()]
    }

    /// Where a sample lies on each of `axes`, from 0 to 1.
    pub(super) fn position(&self, index: usize, axes: &[usize]) -> Vec<f64> {
        self.position_of(self.point(index), axes)
    }

    pub(super) fn position_of(&self, point: &[f64], axes: &[usize]) -> Vec<f64> {
        axes.iter().map(|&axis| self.axes[axis].position(point[axis])).collect()
    }

    /// Those of `axes` whose values have an order.
    pub(super) fn ordered(&self, axes: &[usize]) -> Vec<usize> {
        axes.iter().copied().filter(|&axis| self.axes[axis].kind != AxisKind::Option).collect()
    }

    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[f64], Outcome)> {
        self.outcomes.iter().enumerate().map(|(index, &outcome)| (self.point(index), outcome))
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.outcomes.iter().filter(|&&it| it == outcome).count()
    }

    pub fn indices(&self, outcome: Outcome) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| self.outcomes[index] == outcome)
    }

    /// The share of the checkable groups that are violated.
    pub fn rate(&self) -> Estimate {
        let violated = self.count(Outcome::Violated);
        Estimate::share(violated as u64, (violated + self.count(Outcome::Held)) as u64)
    }
}
