//! A part of the domain, in the parameters' own terms.

use std::collections::BTreeSet;

use super::Samples;
use crate::space::{Axis, AxisKind, Outcome};

/// The points that meet every one of some limits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub(super) ranges: Vec<SumRange>,
    /// Option axes, each with the options that are inside.
    pub(super) options: Vec<(usize, BTreeSet<u32>)>,
}

/// The values that a weighted sum of axes takes. Most often it is one axis, with a weight of 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SumRange {
    pub(super) terms: Vec<(usize, f64)>,
    /// Either end is infinite if it limits nothing.
    pub(super) ends: [f64; 2],
    /// Whether the high end is known to be inside.
    pub(super) closed: bool,
}

impl SumRange {
    pub(super) fn sum(&self, point: &[f64]) -> f64 {
        self.terms.iter().map(|&(axis, weight)| weight * point[axis]).sum()
    }

    /// Whether the sum is an integer, and small enough for a float to hold it exactly.
    pub(super) fn is_whole(&self, axes: &[Axis]) -> bool {
        let is_exact = |axis: &Axis| axis.is_discrete() && axis.high.max(-axis.low) <= 2_f64.powi(53);
        self.terms.iter().all(|&(axis, weight)| is_exact(&axes[axis]) && weight.fract() == 0.0)
    }

    /// Moves the ends outward to short decimals, for edges that are known only roughly.
    pub(super) fn round_outward(&mut self, axes: &[Axis]) {
        if !self.is_whole(axes) && self.ends.iter().all(|end| end.is_finite()) {
            (self.ends, self.closed) = (rounded_outward(self.ends), true);
        }
    }

    fn text(&self, axes: &[Axis]) -> String {
        let mut sum = String::new();
        for &(axis, weight) in &self.terms {
            let sign = if sum.is_empty() { "" } else { [" + ", " - "][usize::from(weight < 0.0)] };
            let factor = if weight.abs() == 1.0 { String::new() } else { format!("{}*", weight.abs()) };
            sum += &format!("{sign}{factor}{}", axes[axis].name);
        }
        let whole = self.is_whole(axes);
        let number = |value: f64| if whole { format!("{value:.0}") } else { format!("{value:?}") };
        let [low, high] = match *self.terms {
            [(axis, _)] => self.ends.map(|end| axes[axis].nearest(end)),
            _ => self.ends,
        };
        match (low.is_finite(), high.is_finite()) {
            _ if low == high => format!("{sum} = {}", number(low)),
            (true, false) => format!("{sum} >= {}", number(low)),
            (false, true) => format!("{sum} <= {}", number(high)),
            _ => format!(
                "{sum} in {}..{}{}",
                number(low),
                if self.closed || whole { "=" } else { "" },
                number(high)
            ),
        }
    }
}

impl Area {
    /// The box around `points`. An axis on which they spread as widely as the checked `samples` is
    /// left free. `is_exact` says that the outermost points lie on the true edges.
    pub fn around(points: &[Vec<f64>], samples: &Samples, is_exact: bool) -> Self {
        let mut area = Self::default();
        for (index, axis) in samples.axes().iter().enumerate() {
            let values = || points.iter().map(|point| point[index]);
            if axis.kind == AxisKind::Option {
                area.options.push((index, values().map(|value| value as u32).collect()));
                continue;
            }
            let checked = samples.iter().filter(|(_, outcome)| *outcome != Outcome::Skipped);
            let ([low, high], [least, most]) = (span(values()), span(checked.map(|(point, _)| point[index])));
            // The fewer the points, the further they fall short of the ends by chance.
            let shortfall = (6.0 / points.len() as f64).clamp(0.02, 0.5);
            if high / 2.0 - low / 2.0 < (most / 2.0 - least / 2.0) * (1.0 - shortfall) {
                let mut range = SumRange { terms: vec![(index, 1.0)], ends: [low, high], closed: true };
                if !is_exact {
                    range.round_outward(samples.axes());
                } else if !axis.is_discrete() {
                    range.ends = range.ends.map(|end| shortest_within(end, high / 1e5 - low / 1e5));
                }
                area.ranges.push(range);
            }
        }
        area.drop_needless_limits(samples.axes());
        area
    }

    /// Drops the limits that the domain sets anyway.
    pub(super) fn drop_needless_limits(&mut self, axes: &[Axis]) {
        self.options.retain(|(axis, options)| (options.len() as f64) < axes[*axis].value_count());
        self.ranges.retain(|range| match *range.terms {
            [(axis, _)] => range.ends[0] > axes[axis].low || range.ends[1] < axes[axis].high,
            _ => range.ends.iter().any(|end| end.is_finite()),
        });
    }

    pub fn is_box(&self) -> bool {
        self.ranges.iter().all(|range| range.terms.len() == 1)
    }

    pub fn is_everything(&self) -> bool {
        self.ranges.is_empty() && self.options.is_empty()
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        self.is_near(point, 0.0)
    }

    /// Like [`contains`](Self::contains), with each range widened by the share `margin` of its width.
    pub(super) fn is_near(&self, point: &[f64], margin: f64) -> bool {
        let within = |range: &SumRange| {
            let [low, high] = range.ends;
            let slack = if (high - low).is_finite() { margin * (high - low) } else { 0.0 };
            (low - slack..=high + slack).contains(&range.sum(point))
        };
        self.ranges.iter().all(within)
            && self.options.iter().all(|(axis, set)| set.contains(&(point[*axis] as u32)))
    }

    /// How many of the samples inside held, and how many were violated.
    pub(super) fn tally(&self, samples: &Samples) -> (usize, usize) {
        let inside = samples.iter().filter(|(point, _)| self.contains(point));
        inside.fold((0, 0), |(held, violated), (_, outcome)| match outcome {
            Outcome::Held => (held + 1, violated),
            Outcome::Violated => (held, violated + 1),
            Outcome::Skipped => (held, violated),
        })
    }

    /// Such as `weight in 20.0..23.5, any fare`
    pub fn text(&self, axes: &[Axis]) -> String {
        let ranges =
            self.ranges.iter().map(|range| ((range.terms.len(), range.terms[0].0), range.text(axes)));
        let options = self.options.iter().map(|(index, options)| {
            let axis = &axes[*index];
            let names: Vec<String> = options.iter().map(|&option| axis.text(option.into())).collect();
            ((1, *index), format!("{} = {}", axis.name, names.join(" | ")))
        });
        let mut limits: Vec<_> = ranges.chain(options).collect();
        limits.sort();
        let is_limited = |axis: usize| {
            self.ranges.iter().flat_map(|range| &range.terms).any(|term| term.0 == axis)
                || self.options.iter().any(|options| options.0 == axis)
        };
        let free =
            (0..axes.len()).filter(|&axis| !is_limited(axis)).map(|axis| format!("any {}", axes[axis].name));
        limits.into_iter().map(|(_, text)| text).chain(free).collect::<Vec<_>>().join(", ")
    }
}

/// The least and the greatest of `values`.
pub fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// Two short decimals, just outside a range.
pub fn rounded_outward([low, high]: [f64; 2]) -> [f64; 2] {
    let slack = high / 400.0 - low / 400.0;
    // The margin lets an end that is round already stay so, whatever the subtraction loses.
    let beyond = |end: f64, side: f64| {
        shortest_within(end + side * slack, slack * 1.000_001).clamp(f64::MIN, f64::MAX)
    };
    [beyond(low, -1.0), beyond(high, 1.0)]
}

/// The decimal with the fewest digits that is within `slack` of `value`.
pub(super) fn shortest_within(value: f64, slack: f64) -> f64 {
    let rounded = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    [0.0].into_iter().chain(rounded).find(|short: &f64| (short - value).abs() <= slack).unwrap_or(value)
}

#[test]
fn the_shortest_decimal_is_chosen() {
    assert_eq!(shortest_within(23.499_999_98, 1e-5), 23.5);
    assert_eq!(shortest_within(-3e-9, 1e-5).to_string(), "0");
    assert_eq!(shortest_within(1234.5678, 0.01), 1234.57);
    assert_eq!(shortest_within(0.1 + 0.2, 0.0), 0.1 + 0.2);
}
