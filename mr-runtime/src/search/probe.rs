//! Asks whether rounding explains a gap between floats. It runs only for a group that would otherwise fail.
//!
//! The group is run again with its calls' arguments nudged, and the gap is watched. Two things can excuse it:
//!
//! - **Slope.** The gap moves so fast with some input that a few ulps of that input cover it. Only the smaller movement
//!   of the two directions counts, so a jump at a threshold is no slope. The step is long and the movement is scaled
//!   down, so neither is a wrong value at one point.
//! - **Noise.** Neighbours a few ulps apart disagree among themselves by as much, because the function's own
//!   arithmetic cancels. The group itself is not among them, and their largest jump is left out, for the same reasons.

use crate::base::float::ulp;
use crate::base::lists::mapped;
use crate::compare::gaps::Gap;
use crate::compare::places::Places;
use crate::exec::judge::{Care, Case, Outcome, Runner, Start};
use crate::generate::nudge::{BUCKETS, FLOAT_BUCKETS, Nudge, direction};
use crate::tape::Choice;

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

pub(crate) fn excuse(runner: &mut Runner, case: &Case) -> Option<Excuse> {
    let excuse = excuse_each_comparison(runner, case);
    runner.group.comparison.gaps.excused = Places::default();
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
        let by_slope = self.by_slope(floats.min(FLOAT_BUCKETS), ints.min(BUCKETS - FLOAT_BUCKETS));
        let mut allowed = by_slope.clone();
        if !self.case.unstable && !self.sites(&|at, gap| gap.excess > allowed[at]).is_empty() {
            for noise in &[self.by_noise(1), self.by_noise(2), self.by_noise_of_tape()] {
                for at in 0..allowed.len() {
                    allowed[at] = allowed[at].max(by_slope[at] + noise[at]);
                }
            }
        }
        let left_open = self.sites(&|at, gap| gap.excess > allowed[at]);
        let mut worst = None;
        for (at, gap) in self.gaps.iter().enumerate() {
            if left_open.contains(&gap.site) {
                continue;
            }
            self.runner.group.comparison.gaps.excused.set(gap.place, allowed[at]);
            worst = worst.max(Some(match gap.excess > GROSS * gap.size {
                false => Excuse::Slight,
                true if gap.excess <= by_slope[at] => Excuse::IllConditioned,
                true => Excuse::Unstable,
            }));
        }
        worst
    }

    fn sites(&self, chosen: &dyn Fn(usize, &Gap) -> bool) -> Vec<u32> {
        let mut sites = Vec::new();
        for (at, gap) in self.gaps.iter().enumerate() {
            if chosen(at, gap) && sites.last() != Some(&gap.site) {
                sites.push(gap.site);
            }
        }
        sites
    }

    fn count_numbers(&mut self) -> (usize, usize) {
        self.sample(self.case, Nudge::Read);
        (self.runner.group.nudger.floats, self.runner.group.nudger.ints)
    }

    fn sample(&mut self, case: &Case, nudge: Nudge) -> Sample {
        let followed = self.runner.group.comparison.gaps.followed.insert(Places::default());
        for gap in &self.gaps {
            followed.set(gap.place, f64::NAN);
        }
        self.runner.once(Start::Replay(case), Care { nudge, ..Care::default() });
        let group = &mut self.runner.group;
        let followed = group.comparison.gaps.followed.take().unwrap_or_default();
        let moved = if nudge == Nudge::Nothing { !group.source.misfit } else { group.nudger.moved };
        mapped(&self.gaps, |gap| followed.get(gap.place).filter(|gap| moved && !gap.is_nan()))
    }

    /// Most failures are real, and shrinking meets thousands. Four runs show that nothing moves the gap nearly enough.
    fn is_hopeless(&mut self) -> bool {
        const MARGIN: f64 = 64.0;

        let mut whole = true;
        let samples = mapped(&[(1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)], |&(pattern, sign)| {
            let sample = self.sample(self.case, Nudge::All { pattern, sign });
            whole &= !self.runner.group.nudger.held_back;
            sample
        });
        let is_out_of_reach = |at: usize, gap: &Gap| {
            samples.iter().all(|sample| {
                sample[at].is_some_and(|moved| MARGIN * (moved - gap.signed).abs() < gap.excess)
            })
        };
        whole && self.sites(&is_out_of_reach) == self.sites(&|_, _| true)
    }

    fn by_slope(&mut self, floats: usize, ints: usize) -> Vec<f64> {
        let mut allowed = vec![0.0; self.gaps.len()];
        for turn in 0..floats + ints {
            let bucket = if turn < floats { turn } else { FLOAT_BUCKETS + turn - floats };
            let up = self.sample(self.case, Nudge::Bucket { bucket, sign: 1.0 });
            let down = self.sample(self.case, Nudge::Bucket { bucket, sign: -1.0 });
            let share = self.runner.group.nudger.share;
            for (at, gap) in self.gaps.iter().enumerate() {
                let movement = match (up[at], down[at]) {
                    (Some(up), Some(down)) => (up - gap.signed).abs().min((down - gap.signed).abs()),
                    (Some(only), None) | (None, Some(only)) => (only - gap.signed).abs(),
                    (None, None) => 0.0,
                };
                let coarser = if gap.single && bucket >= FLOAT_BUCKETS {
                    f64::from(f32::EPSILON) / f64::EPSILON
                } else {
                    1.0
                };
                allowed[at] += movement * (share * coarser).min(1.0 / 16.0);
            }
        }
        allowed
    }

    fn by_noise(&mut self, pattern: u64) -> Vec<f64> {
        let samples = mapped(&OFFSETS, |&ulps| self.sample(self.case, Nudge::Ulps { pattern, ulps }));
        self.noise_in(&samples)
    }

    /// Moves the drawn floats, which reaches the insides of types that cannot be nudged.
    fn by_noise_of_tape(&mut self) -> Vec<f64> {
        let single = self.gaps.iter().any(|gap| gap.single);
        self.runner.once(Start::Replay(self.case), Care::NO_CALLS);
        let slots = self.runner.group.source.tape.slots.clone();
        let samples = mapped(&OFFSETS, |&ulps| {
            let mut case = self.case.clone();
            for (place, slot) in slots.iter().enumerate() {
                if let Some(Choice::Float(value)) = case.choices.get_mut(place) {
                    let moved = *value + ulps * direction(3, place) * ulp(*value, single);
                    *value = if slot.covers(moved) || !slot.bounded { moved } else { *value };
                }
            }
            self.sample(&case, Nudge::Nothing)
        });
        self.noise_in(&samples)
    }

    fn noise_in(&self, samples: &[Sample]) -> Vec<f64> {
        mapped(0..self.gaps.len(), |at| {
            let (mut previous, mut largest, mut second) = (None, 0f64, 0f64);
            for sample in samples {
                if let (Some(before), Some(gap)) = (previous, sample[at]) {
                    let jump = f64::abs(gap - before);
                    (largest, second) = (largest.max(jump), second.max(largest.min(jump)));
                }
                previous = sample[at].or(previous);
            }
            4.0 * second
        })
    }
}
