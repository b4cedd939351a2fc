//! Decides whether a gap between floats that is wider than the tolerance is rounding all the same.
//!
//! The group is run again with its calls' arguments nudged, and the gap is watched. Two things can excuse it:
//!
//! - **Slope.** The gap moves so fast with some input that a few ulps of that input cover it. Only the smaller movement
//!   of the two directions counts, so a jump at a threshold is no slope. The step is long and the movement is scaled
//!   down, so neither is a wrong value at one point.
//! - **Noise.** Neighbours a few ulps apart disagree among themselves by as much, because the function's own
//!   arithmetic cancels. The group itself is not among them, and their largest jump is left out, for the same reasons.
//!
//! A group with a tiny input, and a slight gap that does not repeat, are excused without that.

use super::Tally;
use crate::base::float::ulp;
use crate::compare::Tolerance;
use crate::compare::gaps::{Excess, Gap, GapRule};
use crate::exec::{Case, Excuse, Execution, Executor, Mode, Outcome, Start};
use crate::generate::nudge::{BUCKETS, FLOAT_BUCKETS, Nudge, Nudger, direction};
use crate::tape::{Choice, Fit};
use std::collections::{BTreeMap, BTreeSet};

/// A gap of this share of the terms is no longer in the last digits.
const GROSS: f64 = 1e-3;

/// How many ulps away the neighbours lie.
const OFFSETS: [f64; 12] = [-13.0, -8.0, -5.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0];

/// Why a violated group counts as held, if it does. Noise does not excuse a function that is known to be `unstable`.
pub(super) fn excuse(executor: &mut Executor, execution: &Execution, unstable: bool) -> Option<Excuse> {
    let may_probe = matches!(executor.tolerance, Tolerance::Default) && !execution.gaps.is_empty();
    let case = Case { unstable, ..execution.case() };
    let probed = if may_probe { probe(executor, &case, execution.gaps.clone()) } else { None };
    probed.or_else(|| excuse_tiny_input(execution))
}

/// The same for a violation that is gone when the group is run `again`. Sums in the order of a hash map differ in their
/// last digits from one run to the next.
pub(super) fn excuse_unrepeatable(Excess { amount, size, .. }: Excess, again: &Execution) -> Option<Excuse> {
    let is_slight = amount <= 1e-9 * size.max(1.0) || amount <= 1e-6 * size;
    is_slight.then_some(Excuse::Slight).or_else(|| excuse_tiny_input(again))
}

/// A tiny input is drawn on the chance of a gross fault. It is too near the limits of floats to show a fine one.
fn excuse_tiny_input(execution: &Execution) -> Option<Excuse> {
    let is_gross = execution.excess.is_some_and(|excess| excess.amount > 0.1 * excess.size);
    (execution.has_tiny_input && !is_gross).then_some(Excuse::Slight)
}

pub(super) fn is_unstable(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Excused(Excuse::Unstable))
}

/// Noise may excuse groups here and there, but not most of a run. Says so, if it did.
pub(super) fn instability(tally: &Tally) -> Option<String> {
    let (unstable, checked) = (tally.excused_as(Excuse::Unstable), tally.checked);
    (2 * unstable > checked && checked >= 16).then(|| {
        format!(
            "in {unstable} of {checked} groups the function's own rounding moved the output this far, so it looks \
             numerically unstable here; if that is accepted, say how much with `tol`"
        )
    })
}

/// Whether the outputs had few digits in common in every group.
pub(super) fn excused_all(tally: &Tally) -> bool {
    tally.excused_as(Excuse::IllConditioned) + tally.excused_as(Excuse::Unstable) == tally.checked
}

/// Excuses one comparison after another, since `&&` hides each until the one before it holds.
fn probe(executor: &mut Executor, case: &Case, mut gaps: Vec<Gap>) -> Option<Excuse> {
    const MOST_COMPARISONS: usize = 32;
    let (mut allowed, mut worst) = (BTreeMap::new(), Excuse::Slight);
    for _ in 0..MOST_COMPARISONS {
        let excused = Probe { executor, case, gaps: &gaps }.excused();
        worst = worst.max(excused.iter().map(|&(_, _, excuse)| excuse).max()?);
        allowed.extend(excused.into_iter().map(|(gap, amount, _)| (gap.place, amount)));
        let mode = Mode { gaps: GapRule::Allow(allowed.clone()), ..Mode::default() };
        let again = executor.run(&Start::Replay(case.clone()), mode);
        match again.outcome {
            Outcome::Held | Outcome::Skipped(_) => return Some(worst),
            Outcome::Violated if !again.gaps.is_empty() => gaps = again.gaps,
            _ => return None,
        }
    }
    None
}

/// Watches some gaps of one group while its inputs move.
struct Probe<'p, 'e> {
    executor: &'p mut Executor<'e>,
    case: &'p Case,
    gaps: &'p [Gap],
}

/// One run of a probe.
struct Sample {
    /// The difference at each gap, or `None` if nothing moved or the comparison was not reached.
    differences: Vec<Option<f64>>,
    nudger: Nudger,
}

impl Probe<'_, '_> {
    /// Each gap of the comparisons that rounding explains in full, with how much it explains there, and why.
    fn excused(mut self) -> Vec<(Gap, f64, Excuse)> {
        let Nudger { floats, ints, .. } = self.sample(self.case, Nudge::Read).nudger;
        if ints == 0 && self.is_hopeless() {
            return Vec::new();
        }
        let by_slope = self.by_slope(floats, ints);
        let mut allowed = by_slope.clone();
        if !self.case.unstable && !self.sites(|at, gap| gap.excess.amount > allowed[at]).is_empty() {
            for noise in [self.by_noise(1), self.by_noise(2), self.by_noise_of_tape()] {
                for ((allowed, slope), noise) in allowed.iter_mut().zip(&by_slope).zip(noise) {
                    *allowed = allowed.max(slope + noise);
                }
            }
        }
        let unexplained = self.sites(|at, gap| gap.excess.amount > allowed[at]);
        let explained = self.gaps.iter().enumerate().filter(|(_, gap)| !unexplained.contains(&gap.site));
        let excuse = |Excess { amount, size, .. }, by_slope| match amount > GROSS * size {
            false => Excuse::Slight,
            true if amount <= by_slope => Excuse::IllConditioned,
            true => Excuse::Unstable,
        };
        explained.map(|(at, gap)| (*gap, allowed[at], excuse(gap.excess, by_slope[at]))).collect()
    }

    /// The comparisons that have a chosen gap.
    fn sites(&self, is_chosen: impl Fn(usize, &Gap) -> bool) -> BTreeSet<u32> {
        self.gaps
            .iter()
            .enumerate()
            .filter(|&(at, gap)| is_chosen(at, gap))
            .map(|(_, gap)| gap.site)
            .collect()
    }

    fn sample(&mut self, case: &Case, nudge: Nudge) -> Sample {
        let gaps = GapRule::Measure(self.gaps.iter().map(|gap| gap.place).collect());
        let run = self.executor.run(&Start::Replay(case.clone()), Mode { nudge, gaps, ..Mode::default() });
        let moved = if nudge == Nudge::Nothing { run.fit != Fit::Altered } else { run.nudger.moved };
        let measured: BTreeMap<_, _> = run.gaps.iter().map(|gap| (gap.place, gap.difference)).collect();
        let differences = self.gaps.iter().map(|gap| measured.get(&gap.place).copied().filter(|_| moved));
        Sample { differences: differences.collect(), nudger: run.nudger }
    }

    /// Most failures are real, and shrinking meets thousands. Four runs show that nothing moves the gap nearly enough.
    fn is_hopeless(&mut self) -> bool {
        const MARGIN: f64 = 64.0;
        let samples = [(1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)]
            .map(|(pattern, sign)| self.sample(self.case, Nudge::All { pattern, sign }));
        let is_out_of_reach = |at: usize, gap: &Gap| {
            let is_short = |moved: f64| MARGIN * (moved - gap.difference).abs() < gap.excess.amount;
            samples.iter().all(|sample| sample.differences[at].is_some_and(is_short))
        };
        !samples.iter().any(|sample| sample.nudger.held_back)
            && self.sites(is_out_of_reach) == self.sites(|_, _| true)
    }

    fn by_slope(&mut self, floats: usize, ints: usize) -> Vec<f64> {
        let mut allowed = vec![0.0; self.gaps.len()];
        for bucket in (0..FLOAT_BUCKETS).take(floats).chain((FLOAT_BUCKETS..BUCKETS).take(ints)) {
            let [up, down] = [1.0, -1.0].map(|sign| self.sample(self.case, Nudge::Bucket { bucket, sign }));
            for (at, gap) in self.gaps.iter().enumerate() {
                let moved = [up.differences[at], down.differences[at]].into_iter().flatten();
                let movement = moved.map(|moved| (moved - gap.difference).abs()).reduce(f64::min);
                // The nudger takes an integer for an `f64`, and cannot know that the function made an `f32` of it.
                let is_coarser = gap.excess.single && bucket >= FLOAT_BUCKETS;
                let share =
                    down.nudger.share * if is_coarser { f64::from(f32::EPSILON) / f64::EPSILON } else { 1.0 };
                allowed[at] += movement.unwrap_or(0.0) * share.min(1.0 / 16.0);
            }
        }
        allowed
    }

    fn by_noise(&mut self, pattern: u64) -> Vec<f64> {
        let samples = OFFSETS.map(|ulps| self.sample(self.case, Nudge::Ulps { pattern, ulps }));
        self.noise_in(&samples)
    }

    /// Moves the drawn floats, which reaches the insides of types that cannot be nudged.
    fn by_noise_of_tape(&mut self) -> Vec<f64> {
        let single = self.gaps.iter().any(|gap| gap.excess.single);
        let slots = self.executor.run(&Start::Replay(self.case.clone()), Mode::no_calls()).tape.slots;
        let samples = OFFSETS.map(|ulps| {
            let mut case = self.case.clone();
            for (place, (choice, slot)) in case.choices.iter_mut().zip(&slots).enumerate() {
                if let Choice::Float(value) = choice {
                    let moved = *value + ulps * direction(3, place) * ulp(*value, single);
                    if slot.covers(moved) || !slot.window.bounded {
                        *value = moved;
                    }
                }
            }
            self.sample(&case, Nudge::Nothing)
        });
        self.noise_in(&samples)
    }

    /// At each gap, four times the second largest jump from one neighbour to the next.
    fn noise_in(&self, samples: &[Sample]) -> Vec<f64> {
        let noise_at = |at: usize| {
            let differences: Vec<f64> = samples.iter().filter_map(|sample| sample.differences[at]).collect();
            let mut jumps: Vec<f64> = differences.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
            jumps.sort_by(|a, b| b.total_cmp(a));
            4.0 * jumps.get(1).unwrap_or(&0.0)
        };
        (0..self.gaps.len()).map(noise_at).collect()
    }
}
