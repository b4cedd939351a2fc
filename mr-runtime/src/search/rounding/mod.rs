//! The rule for floats under the default tolerance. Figures for `f32` are in brackets. A `tol` replaces all of it.
//!
//! 1. Two floats are equal within 1e-9 (1e-4) of the size of their terms, but not beyond half of a step that the relation
//!    asserts. `compare/terms.rs` works that out. A wider gap is rounding in three cases only.
//! 2. **Cancellation.** It is below 1e-12 (1e-4) of what this comparison's small values are in a sample of groups.
//! 3. **Slope.** Moving each input and output by 8 ulps moves it that far, as near a zero or a pole.
//! 4. **Noise.** The function is seen to round by that much at neighbouring inputs, and it is below 1e-6 (1e-3) of the
//!    terms or of the sample's typical value. If only distant neighbours show it, the limit is 1e-12 (1e-4).
//!
//! Cancellation and noise never cover an asserted step, or a change in an integer.
//!
//! Rounding grows with the number of terms. So where a list is n times as long as its window, all these limits and the
//! tolerance itself are n times as wide, and they apply under a `tol` too, unless that is `exact`.

mod probe;
mod sample;

use super::Tally;
use crate::compare::Tolerance;
use crate::compare::gaps::{Excess, Gap, GapRule};
use crate::compare::scales::Scale;
use crate::compare::terms::Resolution;
use crate::exec::{Case, Excuse, Execution, Executor, Mode, Outcome, Start};
use probe::Probe;
use sample::{FULL, GLANCE};
use std::collections::{BTreeMap, BTreeSet};

// The shares of the rule, for `f64` and for `f32`.
const CANCELLATION: [f64; 2] = [1e-12, 1e-4];
const NOISE: [f64; 2] = [1e-6, 1e-3];
/// How many ulps of each input the rounding of a call may stand for.
const ULPS: f64 = 8.0;

/// A gap of this share of the terms is no longer in the last digits.
const WIDE: f64 = 1e-3;

/// How a violated group counts as held, if it does.
pub(super) fn excuse(executor: &mut Executor, execution: &Execution) -> Option<Excuse> {
    matches!(executor.tolerance, Tolerance::Default).then(|| excuse_within(executor, execution, 1.0))?
}

/// The same for a group with a list that is `overlength` times as long as its window.
pub(super) fn excuse_long(executor: &mut Executor, execution: &Execution, overlength: f64) -> Option<Excuse> {
    (!matches!(executor.tolerance, Tolerance::Exact))
        .then(|| excuse_within(executor, execution, overlength))?
}

fn excuse_within(executor: &mut Executor, execution: &Execution, overlength: f64) -> Option<Excuse> {
    const MOST_COMPARISONS: usize = 32;
    // `&&` hides each comparison until the one before it holds, so they are excused one after another.
    let (case, mut gaps) = (execution.case(), execution.gaps.clone());
    let (mut allowed, mut worst) = (BTreeMap::new(), Excuse::Slight);
    for _ in 0..MOST_COMPARISONS {
        let excused = explained(executor, &case, &gaps, overlength);
        worst = worst.max(excused.iter().map(|(gap, _)| width(&gap.excess)).max()?);
        allowed.extend(excused.into_iter().map(|(gap, amount)| (gap.place, amount)));
        let mode = Mode { gaps: GapRule::Allow(allowed.clone()), ..Mode::default() };
        let again = executor.run(&Start::Replay(case.clone()), mode);
        match again.outcome {
            Outcome::Held | Outcome::Skipped(_) => return Some(worst),
            Outcome::Violated => gaps = again.gaps,
            _ => return None,
        }
    }
    None
}

/// The same for a violation that is gone when the group is run again, which is itself the sight of noise. Sums in the
/// order of a hash map do that.
pub(super) fn excuse_unrepeatable(executor: &mut Executor, excess: Excess) -> Option<Excuse> {
    let is_noise = matches!(executor.tolerance, Tolerance::Default)
        && excess.amount <= Limits::of(executor, &excess, 1.0).near_noise;
    is_noise.then(|| width(&excess))
}

/// Whether the two sides had few digits in common in every group.
pub(super) fn excused_all(tally: &Tally) -> bool {
    tally.excused_widely == tally.checked
}

/// Whether some comparison asserts a step that hardly any group could see.
pub(super) fn loses_a_step(executor: &mut Executor, tally: &Tally) -> bool {
    2 * executor.lost_steps > tally.checked
        && sample::scales(executor, FULL).values().any(|scale| scale.lost > 0.95)
}

fn width(excess: &Excess) -> Excuse {
    if excess.amount > WIDE * excess.terms.size { Excuse::Wide } else { Excuse::Slight }
}

/// The most that each reason may excuse of one gap, beyond the tolerance.
#[derive(Default)]
struct Limits {
    cancellation: f64,
    near_noise: f64,
    far_noise: f64,
}

impl Limits {
    fn of(
        executor: &mut Executor,
        &Excess { site, amount, allowed, terms }: &Excess,
        overlength: f64,
    ) -> Limits {
        let [cancellation, noise] = [CANCELLATION, NOISE].map(|shares| shares[usize::from(terms.single)]);
        // Most failures are real and far too wide for any of this, which a few groups are enough to show.
        let glanced = sample::scales(executor, GLANCE).get(&site).map(|scale| scale.largest);
        let widened = allowed * (overlength - 1.0);
        if glanced.is_some_and(|it| it > 0.0 && amount > overlength * noise * terms.size.max(it)) {
            return Limits { cancellation: widened, ..Limits::default() };
        }
        let Scale { small, typical, step, .. } =
            sample::scales(executor, FULL).get(&site).copied().unwrap_or_default();
        // A relation asserts steps of about one size. An addend of another is small by the chance of this draw.
        let is_chance = terms.resolution == Resolution::Step && !(step..=100.0 * step).contains(&terms.step);
        let widest = if is_chance { f64::INFINITY } else { terms.widest_gap() };
        let room = |limit: f64| limit.min(widest) * overlength - allowed;
        Limits {
            cancellation: room(terms.usual_tolerance() + cancellation * small).max(widened),
            near_noise: room(noise * terms.size.max(typical)),
            far_noise: room(cancellation * typical),
        }
    }
}

/// The gaps of each comparison that rounding explains in full, with how much it explains of each.
fn explained(executor: &mut Executor, case: &Case, gaps: &[Gap], overlength: f64) -> Vec<(Gap, f64)> {
    let limits = gaps.iter().map(|gap| Limits::of(executor, &gap.excess, overlength)).collect();
    let mut reasons = Reasons { gaps, limits, noise: vec![0.0; gaps.len()], slope: vec![0.0; gaps.len()] };
    let mut probe = Probe::new(executor, case, gaps);

    // Each measurement costs many runs, so it is made only while it could still settle a gap.
    let may_be_slope = reasons.needs(|_| f64::INFINITY) && probe.moves_enough();
    if may_be_slope {
        reasons.slope = probe.slope(ULPS);
    }
    for line in probe.lines() {
        if reasons.needs(|limits| limits.near_noise) {
            reasons.add_noise(probe.noise_along(line), |limits| limits.near_noise);
        }
    }
    for round in 0..probe::FAR_ROUNDS {
        if reasons.needs(|limits| limits.far_noise) {
            reasons.add_noise(probe.rounding_far_off(round), |limits| limits.far_noise);
        }
    }
    if may_be_slope && reasons.needs(|_| f64::INFINITY) {
        for (slope, steep) in reasons.slope.iter_mut().zip(probe.steep_slope(ULPS)) {
            *slope = slope.max(steep);
        }
    }

    let unexplained: BTreeSet<u32> = reasons.open().map(|at| gaps[at].excess.site).collect();
    let explained = (0..gaps.len()).filter(|&at| !unexplained.contains(&gaps[at].excess.site));
    explained.map(|at| (gaps[at], reasons.total(at))).collect()
}

/// How much of each gap has been explained so far.
struct Reasons<'g> {
    gaps: &'g [Gap],
    limits: Vec<Limits>,
    noise: Vec<f64>,
    slope: Vec<f64>,
}

impl Reasons<'_> {
    fn total(&self, at: usize) -> f64 {
        self.slope[at] + self.noise[at].max(self.limits[at].cancellation)
    }

    /// The gaps that are still too wide.
    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.gaps.len()).filter(|&at| self.gaps[at].excess.amount > self.total(at))
    }

    /// Whether a reason with this limit could settle one of them.
    fn needs(&self, limit: impl Fn(&Limits) -> f64) -> bool {
        self.open().any(|at| self.gaps[at].excess.amount <= self.slope[at] + limit(&self.limits[at]))
    }

    fn add_noise(&mut self, measured: Vec<f64>, limit: impl Fn(&Limits) -> f64) {
        for (at, measured) in measured.into_iter().enumerate() {
            self.noise[at] = self.noise[at].max(measured.min(limit(&self.limits[at])));
        }
    }
}
