//! The gaps between floats in a recorded group, from which the search decides whether a violation is rounding.

use super::Step;
use super::terms::Terms;
use crate::base::hash::stable_hash;
use std::collections::{BTreeMap, BTreeSet};

/// Names one pair of floats in a relation: a hash of the comparison, and of the steps into the compared values.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(u64);

impl Place {
    fn within(self, step: Step) -> Place {
        let code = match step {
            Step::Index(at) => at as u64,
            Step::Field(name) => stable_hash(name.as_bytes()),
            Step::Key(key) => stable_hash(format!("{key:?}").as_bytes()),
        };
        Place((self.0 ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_add(code))
    }
}

/// By how much two floats are further apart than the tolerance allows.
#[derive(Clone, Copy)]
pub(crate) struct Excess {
    /// The [`Site::id`](super::Site::id) of the comparison.
    pub(crate) site: u32,
    pub(crate) amount: f64,
    pub(crate) allowed: f64,
    pub(crate) terms: Terms,
}

/// The difference between two compared floats.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub(crate) place: Place,
    /// Left less right.
    pub(crate) difference: f64,
    pub(crate) excess: Excess,
}

/// How gaps are judged, and which are noted.
#[derive(Clone)]
pub(crate) enum GapRule {
    /// Allows this much beyond the tolerance at each place, and notes the gaps that are still too wide.
    Allow(BTreeMap<Place, f64>),
    /// Notes the gaps at these places. They fail and all others hold, whatever their width, so that `&&` and `||` reach
    /// the same comparisons as in the run that found the places.
    Measure(BTreeSet<Place>),
    /// Allows nothing beyond the tolerance, and notes every gap.
    Survey,
}

impl Default for GapRule {
    fn default() -> Self {
        GapRule::Allow(BTreeMap::new())
    }
}

/// Applies a [`GapRule`] in the course of one group.
pub(super) struct Gaps {
    rule: GapRule,
    pub(super) place: Place,
    pub(super) noted: Vec<Gap>,
}

impl Gaps {
    pub(super) fn new(rule: GapRule) -> Gaps {
        Gaps { rule, place: Place::default(), noted: Vec::new() }
    }

    pub(super) fn start(&mut self, site: u32) {
        self.place = Place(site.into());
    }

    /// Returns the place to come back to.
    pub(super) fn enter(&mut self, step: Step) -> Place {
        let outer = self.place;
        self.place = outer.within(step);
        outer
    }

    pub(super) fn holds(&mut self, difference: f64, excess: Excess) -> bool {
        let held = match &self.rule {
            GapRule::Allow(allowed) => excess.amount <= allowed.get(&self.place).copied().unwrap_or(0.0),
            GapRule::Measure(places) => !places.contains(&self.place),
            GapRule::Survey => excess.amount <= 0.0,
        };
        if !held || matches!(self.rule, GapRule::Survey) {
            self.noted.push(Gap { place: self.place, difference, excess });
        }
        held
    }
}
