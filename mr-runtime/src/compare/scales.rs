//! How large the floats of each comparison usually are, as a sample of groups shows it.

use super::gaps::Gap;
use super::terms::{Resolution, Terms};
use std::collections::BTreeMap;

/// The usual terms of one comparison. All is zero for one that the sample never reached.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scale {
    /// The 5th percentile of the sizes that are not zero.
    pub(crate) small: f64,
    /// The median and the maximum of each group's largest size.
    pub(crate) typical: f64,
    pub(crate) largest: f64,
    /// The median of the smallest addends.
    pub(crate) step: f64,
    /// The share of the groups in which every step was lost.
    pub(crate) lost: f64,
}

/// The scale of each comparison, by its site.
pub(crate) type Scales = BTreeMap<u32, Scale>;

/// The terms that some groups compared.
#[derive(Default)]
pub(crate) struct Survey(BTreeMap<u32, Seen>);

#[derive(Default)]
struct Seen {
    sizes: Vec<f64>,
    steps: Vec<f64>,
    largest_by_group: Vec<f64>,
    groups: usize,
    groups_lost: usize,
}

/// A zero has the size of the least normal float, which products scale.
fn is_zero(terms: &Terms) -> bool {
    terms.size < 1e6 * if terms.single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
}

fn percentile(values: &mut [f64], percent: usize) -> f64 {
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by((count - 1) * percent / 100, f64::total_cmp).1,
    }
}

impl Survey {
    /// Adds one group. A comparison with zero has no size but that of its gap, so the `output_size` stands in.
    pub(crate) fn add(&mut self, gaps: &[Gap], mut output_size: impl FnMut() -> f64) {
        for gaps in gaps.chunk_by(|one, next| one.excess.site == next.excess.site) {
            let seen = self.0.entry(gaps[0].excess.site).or_default();
            let terms = || gaps.iter().map(|gap| gap.excess.terms);
            seen.groups += 1;
            seen.groups_lost += usize::from(terms().all(|it| it.resolution == Resolution::LostStep));
            seen.sizes.extend(terms().filter(|it| !is_zero(it)).map(|it| it.size));
            seen.steps.extend(terms().map(|it| it.step).filter(|&step| step > 0.0));
            let sized = gaps.iter().filter(|Gap { difference, excess, .. }| {
                !is_zero(&excess.terms) && difference.abs() < excess.terms.size / 2.0
            });
            let largest = sized.map(|gap| gap.excess.terms.size).reduce(f64::max);
            seen.largest_by_group
                .extend(Some(largest.unwrap_or_else(&mut output_size)).filter(|&it| it > 0.0));
        }
    }

    pub(crate) fn scales(self) -> Scales {
        let scale = |mut seen: Seen| Scale {
            small: percentile(&mut seen.sizes, 5),
            typical: percentile(&mut seen.largest_by_group, 50),
            largest: percentile(&mut seen.largest_by_group, 100),
            step: percentile(&mut seen.steps, 50),
            lost: seen.groups_lost as f64 / seen.groups as f64,
        };
        self.0.into_iter().map(|(site, seen)| (site, scale(seen))).collect()
    }
}
