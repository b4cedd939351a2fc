//! The space of inputs in which a violation region lies.

use serde::{Deserialize, Serialize};

/// Named rather than `SmallRng`, so that a seed gives the same figures on every platform.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// How the violating inputs lie in the domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// One or a few contiguous areas.
    Block,
    /// A narrow, long area.
    Strip,
    /// Single inputs or small groups, spread about.
    Point,
}

impl std::fmt::Display for Shape {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(match self {
            Shape::Block => "block",
            Shape::Strip => "strip",
            Shape::Point => "point",
        })
    }
}

/// What became of one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Held,
    Skipped,
    Violated,
}

/// One input, with the range in which it is drawn. Both ends belong to the range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub kind: AxisKind,
    pub low: f64,
    pub high: f64,
    /// For [`AxisKind::Option`], the name of each value from `low` on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

/// What kind of values an axis has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AxisKind {
    Float,
    Int,
    /// A `bool`, an enum or a `one_of`, whose values have no order that means anything.
    Option,
}

impl Axis {
    pub fn new(name: impl Into<String>, kind: AxisKind, low: f64, high: f64) -> Self {
        Self { name: name.into(), kind, low, high, options: Vec::new() }
    }

    pub fn is_discrete(&self) -> bool {
        self.kind != AxisKind::Float
    }

    /// How many values there are; infinite for floats.
    pub fn value_count(&self) -> f64 {
        if self.is_discrete() { self.high - self.low + 1.0 } else { f64::INFINITY }
    }

    /// Half the width of the band that each value owns.
    fn margin(&self) -> f64 {
        if self.is_discrete() { 0.5 } else { 0.0 }
    }

    /// Half the axis's length. The whole would overflow for the range of all floats.
    pub fn half_length(&self) -> f64 {
        self.high / 2.0 - self.low / 2.0 + self.margin()
    }

    /// Where `value` lies on a scale from 0 to 1. A discrete value is at the middle of its band.
    pub fn position(&self, value: f64) -> f64 {
        (value / 2.0 - self.low / 2.0 + self.margin() / 2.0) / self.half_length()
    }

    /// The value at `position`, the inverse of [`position`](Self::position).
    pub fn value_at(&self, position: f64) -> f64 {
        let half = position * self.half_length();
        self.nearest(self.low + (half - self.margin()) + half)
    }

    /// The value of this axis that is nearest to `value`.
    pub fn nearest(&self, value: f64) -> f64 {
        // Adding zero turns -0 into 0.
        (if self.is_discrete() { value.round() + 0.0 } else { value }).clamp(self.low, self.high)
    }

    /// `value` as Rust would write it.
    pub fn text(&self, value: f64) -> String {
        match self.options.get((value - self.low) as usize) {
            Some(option) => option.clone(),
            None if self.is_discrete() => format!("{value:.0}"),
            None => format!("{value:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_integer_owns_an_equal_band() {
        let axis = Axis::new("n", AxisKind::Int, -2.0, 2.0);
        let values: Vec<f64> = (0..10).map(|tenth| axis.value_at(f64::from(tenth) / 10.0 + 0.05)).collect();
        assert_eq!(values, [-2.0, -2.0, -1.0, -1.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0]);
        assert_eq!([-2.0, 0.0, 2.0].map(|value| axis.position(value)), [0.1, 0.5, 0.9]);
        assert_eq!(axis.text(axis.value_at(0.45)), "0");
    }

    #[test]
    fn the_range_of_all_floats_does_not_overflow() {
        let axis = Axis::new("x", AxisKind::Float, f64::MIN, f64::MAX);
        for (position, value) in [(0.0, f64::MIN), (0.5, 0.0), (1.0, f64::MAX)] {
            assert_eq!((axis.position(value), axis.value_at(position)), (position, value));
        }
    }
}
