//! The gaps between floats that a group left, as the rounding probe sees them.

use super::Step;
use super::places::Places;
use crate::base::hash::stable_hash;

#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// Which comparison, and which element within it.
    pub(crate) site: u32,
    pub(crate) place: u64,
    pub(crate) signed: f64,
    /// How far beyond the tolerance.
    pub(crate) excess: f64,
    pub(crate) size: f64,
    pub(crate) single: bool,
}

#[derive(Default)]
pub(crate) struct Gaps {
    site: u32,
    pub(super) place: u64,
    /// What rounding has been shown to explain at each place.
    pub(crate) excused: Places,
    /// The gaps that were too wide.
    pub(crate) failed: Vec<Gap>,
    /// During a nudged run, the places that failed without the nudge, and their gaps now, or NaN.
    pub(crate) followed: Option<Places>,
}

impl Gaps {
    pub(super) fn start(&mut self, site: u32) {
        (self.site, self.place) = (site, site.into());
    }

    /// Returns the place to come back to.
    pub(super) fn enter(&mut self, step: Step) -> u64 {
        let code = match step {
            Step::Index(at) => at as u64,
            Step::Field(name) => stable_hash(name.as_bytes()),
            Step::Key(key) => stable_hash(format!("{key:?}").as_bytes()),
        };
        let inner =
            (self.place ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_add(code);
        std::mem::replace(&mut self.place, inner)
    }

    pub(super) fn judge(&mut self, signed: f64, excess: f64, size: f64, single: bool) -> bool {
        let place = self.place;
        // A nudged run answers as the first did, so that `&&` and `||` reach the same comparisons.
        if let Some(followed) = &mut self.followed {
            let is_followed = followed.get(place).is_some();
            if is_followed {
                followed.set(place, signed);
            }
            return !is_followed;
        }
        let held = excess <= 0.0 || self.excused.get(place).is_some_and(|excused| excess <= excused);
        if !held {
            self.failed.push(Gap { site: self.site, place, signed, excess, size, single });
        }
        held
    }
}
