//! Asks whether rounding explains a gap between floats. It runs only for a group that would otherwise fail.
//!
//! The group is run again with its calls' arguments nudged, and the gap is watched. Two things can excuse it:
//!
//! - **Slope.** The gap moves so fast with some input that a few ulps of that input cover it. Only the smaller movement
//!   of the two directions counts, so a jump at a threshold is no slope. The step is long and the movement is scaled
//!   down, so neither is a wrong value at one point.
//! - **Noise.** Neighbours a few ulps apart disagree among themselves by as much, because the function's own
//!   arithmetic cancels. The group itself is not among them, and their largest jump is left out, for the same reasons.

use super::judge::{Care, Case, Outcome, Runner, Start};
use crate::compare::gaps::Gap;
use crate::draw::nudge::{BUCKETS, FLOAT_BUCKETS, Nudge, direction, ulp};
use crate::draw::tape::Choice;

/// A gap of this share of the terms is no longer in the last digits.
const GROSS: f64 = 1e-3;

const OFFSETS: [f64; 12] = [-13.0, -8.0, -5.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Excuse {
    /// The gap was in the last digits.
    Slight,
    /// The outputs had few digits in common, as near a zero or a pole, and the inputs' rounding explains it.
    IllConditioned,
    /// The outputs had few digits in common, and only noise in the function explains it.
    Unstable,
}

struct Probe<'r, 'a> {
    runner: &'r mut Runner<'a>,
    case: &'r Case,
    gaps: Vec<Gap>,
}

/// Each watched gap after a nudge, or `None` where the nudge led nowhere.
type Sample = Vec<Option<f64>>;

pub(super) fn excuse(runner: &mut Runner, case: &Case) -> Option<Excuse> {
    let excuse = excuse_each_comparison(runner, case);
    runner.group.comparison.gaps.excused.clear();
    excuse
}

fn excuse_each_comparison(runner: &mut Runner, case: &Case) -> Option<Excuse> {
    // `&&` hides each comparison until the one before it is excused.
    const MOST_ROUNDS: usize = 32;
    let mut worst = Excuse::Slight;
    for _ in 0..MOST_ROUNDS {
        let gaps = std::mem::take(&mut runner.group.comparison.gaps.failed);
        worst = worst.max(Probe { runner, case, gaps }.cover()?);
        match runner.once(Start::Replay(case), Care::default()) {
            Outcome::Held | Outcome::Skipped(_) => return Some(worst),
            Outcome::Violated if !runner.group.comparison.gaps.failed.is_empty() => {}
            _ => return None,
        }
    }
    None
}

impl Probe<'_, '_> {
    /// Grants what rounding explains. `None` if that is not enough for any one comparison.
    fn cover(mut self) -> Option<Excuse> {
        let (floats, ints) = self.count_numbers();
        if ints == 0 && self.is_hopeless() {
            return None;
        }
        let buckets =
            (0..floats.min(FLOAT_BUCKETS)).chain(FLOAT_BUCKETS..(FLOAT_BUCKETS + ints).min(BUCKETS));
        let by_slope = self.by_slope(buckets);
        let mut allowed = by_slope.clone();
        if !self.case.unstable && self.gaps.iter().zip(&allowed).any(|(gap, &allowed)| gap.excess > allowed) {
            for noise in [self.by_noise(1), self.by_noise(2), self.by_noise_of_tape()] {
                for ((allowed, slope), noise) in allowed.iter_mut().zip(&by_slope).zip(noise) {
                    *allowed = allowed.max(slope + noise);
                }
            }
        }
        let left_open = self.sites(|at, gap| gap.excess > allowed[at]);
        let mut worst = None;
        for (at, gap) in self.gaps.iter().enumerate().filter(|(_, gap)| !left_open.contains(&gap.site)) {
            self.runner.group.comparison.gaps.excused.insert(gap.place, allowed[at]);
            worst = worst.max(Some(match gap.excess > GROSS * gap.size {
                false => Excuse::Slight,
                true if gap.excess <= by_slope[at] => Excuse::IllConditioned,
                true => Excuse::Unstable,
            }));
        }
        worst
    }

    fn sites(&self, chosen: impl Fn(usize, &Gap) -> bool) -> Vec<u32> {
        let mut sites: Vec<u32> = self
            .gaps
            .iter()
            .enumerate()
            .filter(|(at, gap)| chosen(*at, gap))
            .map(|(_, gap)| gap.site)
            .collect();
        sites.dedup();
        sites
    }

    fn count_numbers(&mut self) -> (usize, usize) {
        self.sample(self.case, Nudge::Read);
        (self.runner.group.nudger.floats, self.runner.group.nudger.ints)
    }

    fn sample(&mut self, case: &Case, nudge: Nudge) -> Sample {
        self.runner.group.comparison.gaps.followed =
            Some(self.gaps.iter().map(|gap| (gap.place, f64::NAN)).collect());
        self.runner.once(Start::Replay(case), Care { nudge, ..Care::default() });
        let group = &mut self.runner.group;
        let followed = group.comparison.gaps.followed.take().unwrap_or_default();
        let moved = if nudge == Nudge::Nothing { !group.source.misfit } else { group.nudger.moved };
        self.gaps
            .iter()
            .map(|gap| followed.get(&gap.place).copied().filter(|gap| moved && !gap.is_nan()))
            .collect()
    }

    /// Most failures are real, and shrinking meets thousands. Four runs show that nothing moves the gap nearly enough.
    fn is_hopeless(&mut self) -> bool {
        const MARGIN: f64 = 64.0;
        let nudges =
            [(1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)].map(|(pattern, sign)| Nudge::All { pattern, sign });
        let mut whole = true;
        let samples = nudges.map(|nudge| {
            let sample = self.sample(self.case, nudge);
            whole &= !self.runner.group.nudger.held_back;
            sample
        });
        let is_out_of_reach = |at: usize, gap: &Gap| {
            samples.iter().all(|sample| {
                sample[at].is_some_and(|moved| MARGIN * (moved - gap.signed).abs() < gap.excess)
            })
        };
        whole && self.sites(is_out_of_reach) == self.sites(|_, _| true)
    }

    fn by_slope(&mut self, buckets: impl Iterator<Item = usize>) -> Vec<f64> {
        let mut allowed = vec![0.0; self.gaps.len()];
        for bucket in buckets {
            let [up, down] = [1.0, -1.0].map(|sign| self.sample(self.case, Nudge::Bucket { bucket, sign }));
            let share = self.runner.group.nudger.share;
            for (at, gap) in self.gaps.iter().enumerate() {
                let movement = [up[at], down[at]]
                    .into_iter()
                    .flatten()
                    .map(|moved| (moved - gap.signed).abs())
                    .reduce(f64::min);
                let coarser = if gap.single && bucket >= FLOAT_BUCKETS {
                    f64::from(f32::EPSILON) / f64::EPSILON
                } else {
                    1.0
                };
                allowed[at] += movement.unwrap_or(0.0) * (share * coarser).min(1.0 / 16.0);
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
        let single = self.gaps.iter().any(|gap| gap.single);
        self.runner.once(Start::Replay(self.case), Care::NO_CALLS);
        let slots = self.runner.group.source.tape.slots.clone();
        let samples = OFFSETS.map(|ulps| {
            let mut case = self.case.clone();
            for (place, (choice, slot)) in case.choices.iter_mut().zip(&slots).enumerate() {
                if let Choice::Float(value) = choice {
                    let moved = *value + ulps * direction(3, place) * ulp(*value, single);
                    *value = if slot.covers(moved) || !slot.bounded { moved } else { *value };
                }
            }
            self.sample(&case, Nudge::Nothing)
        });
        self.noise_in(&samples)
    }

    fn noise_in(&self, samples: &[Sample]) -> Vec<f64> {
        let noise_at = |at: usize| {
            let gaps: Vec<f64> = samples.iter().filter_map(|sample| sample[at]).collect();
            let jumps: Vec<f64> = gaps.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
            let jumps = crate::sorting::sorted(jumps, |a, b| b.total_cmp(a));
            4.0 * jumps.get(1).copied().unwrap_or(0.0)
        };
        (0..self.gaps.len()).map(noise_at).collect()
    }
}
