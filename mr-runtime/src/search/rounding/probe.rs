//! Measures how the gaps of one group move when it is run again with slightly other inputs.

use crate::base::float::ulp;
use crate::base::random::scrambled;
use crate::compare::gaps::{Gap, GapRule};
use crate::exec::{Case, Executor, Mode, Start};
use crate::generate::nudge::{BUCKETS, FLOAT_BUCKETS, Nudge, Nudger, direction};
use crate::tape::{Choice, ChoiceKind, Fit, Slot};
use std::collections::BTreeMap;

/// A step of this many ulps shows a slope above the noise.
const LONG_STEP: f64 = 1024.0;
/// Where the neighbours lie on a line, in steps.
const OFFSETS: [f64; 12] = [-13.0, -8.0, -5.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0];
/// How many distant neighbours are tried.
pub(super) const FAR_ROUNDS: u64 = 64;

/// A line of neighbours through the group.
#[derive(Clone, Copy)]
pub(super) enum Line {
    /// Each call's arguments move by themselves, which reaches examples and listed values. Only a short step will do,
    /// since a longer one breaks the relation.
    Arguments { pattern: u64 },
    /// The drawn floats move by steps of this many ulps, and the follow-ups are made from them as usual.
    Tape { ulps: f64 },
    /// The same in ulps of the largest float. Where a small input is all but lost in a sum, it must move that far.
    TapeEvenly { ulps: f64 },
}

/// Watches some gaps of one group. Each measurement gives one amount for each gap.
pub(super) struct Probe<'p, 'e> {
    executor: &'p mut Executor<'e>,
    case: &'p Case,
    gaps: &'p [Gap],
    /// Both are found when first needed.
    buckets: Option<Vec<usize>>,
    slots: Option<Vec<Slot>>,
}

/// One run of a probe.
struct Neighbour {
    /// Each gap as it is there, or `None` if nothing moved or the comparison was not reached.
    gaps: Vec<Option<Gap>>,
    nudger: Nudger,
    fit: Fit,
}

impl Neighbour {
    fn difference(&self, at: usize) -> Option<f64> {
        self.gaps[at].map(|gap| gap.difference)
    }
}

/// A number from -1 to 1 that is the same for the same arguments.
fn jitter(round: u64, place: usize) -> f64 {
    scrambled(round << 32 ^ place as u64) as i64 as f64 / i64::MAX as f64
}

impl<'p, 'e> Probe<'p, 'e> {
    pub(super) fn new(executor: &'p mut Executor<'e>, case: &'p Case, gaps: &'p [Gap]) -> Self {
        Probe { executor, case, gaps, buckets: None, slots: None }
    }

    /// Whether a slope could explain any gap. Most failures are real and shrinking meets thousands, so this is quick.
    pub(super) fn moves_enough(&mut self) -> bool {
        if self.buckets().last().is_none_or(|&last| last >= FLOAT_BUCKETS) {
            return !self.buckets().is_empty();
        }
        [(1, LONG_STEP), (1, -LONG_STEP), (2, LONG_STEP), (2, -LONG_STEP)].into_iter().any(
            |(pattern, ulps)| {
                let neighbour = self.run(self.case, Nudge::All { pattern, ulps });
                let is_in_reach = |(at, gap): (usize, &Gap)| {
                    neighbour
                        .difference(at)
                        .is_none_or(|moved| 4.0 * (moved - gap.difference).abs() >= gap.excess.amount)
                };
                neighbour.nudger.held_back || self.gaps.iter().enumerate().any(is_in_reach)
            },
        )
    }

    /// How far this many ulps of each input move the gaps. Only the smaller movement of the two directions counts, so a
    /// jump at a threshold is no slope. The step is long and the movement is scaled down, so neither is noise, nor a wrong
    /// value at one point.
    pub(super) fn slope(&mut self, allowed_ulps: f64) -> Vec<f64> {
        let mut slope = vec![0.0; self.gaps.len()];
        for bucket in self.buckets() {
            let [up, down] =
                [LONG_STEP, -LONG_STEP].map(|ulps| self.run(self.case, Nudge::Bucket { bucket, ulps }));
            for (at, gap) in self.gaps.iter().enumerate() {
                let moved = [up.difference(at), down.difference(at)].into_iter().flatten();
                let movement = moved.map(|moved| (moved - gap.difference).abs()).reduce(f64::min);
                // The nudger takes an integer for an `f64`, and cannot know that the function made an `f32` of it.
                let coarser =
                    if gap.excess.terms.single { f64::from(f32::EPSILON) / f64::EPSILON } else { 1.0 };
                let step = down.nudger.int_ulps.map_or(LONG_STEP, |ulps| ulps / coarser);
                slope[at] += movement.unwrap_or(0.0) * (allowed_ulps / step).min(1.0 / 16.0);
            }
        }
        slope
    }

    /// The same beside a pole, where a long step overshoots. Short steps count only if each moves the gap the same way,
    /// which noise does not.
    pub(super) fn steep_slope(&mut self, allowed_ulps: f64) -> Vec<f64> {
        let mut slope = vec![0.0; self.gaps.len()];
        for bucket in self.buckets().into_iter().filter(|&bucket| bucket < FLOAT_BUCKETS) {
            let sides = [1.0, -1.0].map(|sign| {
                [0.5, 1.0, 2.0, 4.0, 8.0].map(|steps| {
                    self.run(self.case, Nudge::Bucket { bucket, ulps: sign * steps * allowed_ulps })
                })
            });
            for (at, gap) in self.gaps.iter().enumerate() {
                let movement = |side: &[Neighbour; 5]| {
                    let moved = side.iter().map(|it| Some(it.difference(at)? - gap.difference));
                    let moved: Vec<f64> = moved.collect::<Option<_>>()?;
                    let is_steady = moved.is_sorted_by(|a, b| a * b > 0.0 && a.abs() < b.abs());
                    // A wrong value at one point is left behind in the first step, and the others move little.
                    is_steady.then(|| (2.0 * moved[1].abs()).min(256.0 * (moved[2] - moved[0]).abs()))
                };
                slope[at] += sides.iter().filter_map(movement).fold(0.0, f64::max);
            }
        }
        slope
    }

    pub(super) fn lines(&self) -> Vec<Line> {
        let steps: &[f64] = match self.is_single() {
            true => &[1.0, 11.0, 101.0, 1009.0],
            false => &[1.0, 1e3, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11],
        };
        let on_tape = steps.iter().map(|&ulps| Line::Tape { ulps });
        let evenly = steps.iter().map(|&ulps| Line::TapeEvenly { ulps });
        on_tape.chain([1, 2].map(|pattern| Line::Arguments { pattern })).chain(evenly).collect()
    }

    /// Four times the second largest jump from one neighbour to the next. The group itself is not among them, and the
    /// largest jump is left out, so that a wrong value at one point or beyond a threshold is no noise.
    pub(super) fn noise_along(&mut self, line: Line) -> Vec<f64> {
        let single = self.is_single();
        let neighbours = match line {
            Line::Arguments { pattern } => {
                OFFSETS.map(|ulps| self.run(self.case, Nudge::All { pattern, ulps })).into()
            }
            Line::Tape { ulps } => self.along_tape(ulps as u64, |value| ulps * ulp(value, single)),
            Line::TapeEvenly { ulps } => {
                let floats = self.case.choices.iter().filter(|choice| matches!(choice, Choice::Float(_)));
                let largest = floats.map(|choice| choice.float().abs()).fold(0.0, f64::max);
                self.along_tape(ulps as u64 + 1, |_| ulps * ulp(largest, single))
            }
        };
        let noise_at = |at: usize| {
            let differences: Vec<f64> = neighbours.iter().filter_map(|it| it.difference(at)).collect();
            let mut jumps: Vec<f64> = differences.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
            jumps.sort_by(|a, b| b.total_cmp(a));
            4.0 * jumps.get(1).unwrap_or(&0.0)
        };
        (0..self.gaps.len()).map(noise_at).collect()
    }

    fn along_tape(&mut self, pattern: u64, step: impl Fn(f64) -> f64) -> Vec<Neighbour> {
        let at_offset = |(round, offset): (u64, f64)| {
            // Even steps would keep the pattern of the last bits, and so the rounding.
            let steps = |place| offset * direction(pattern, place) * (1.0 + jitter(round, place) / 8.0);
            self.run_moved(|place, choice, _| match choice {
                Choice::Float(value) => Choice::Float(value + steps(place) * step(value)),
                other => other,
            })
        };
        (0..).zip(OFFSETS).filter_map(at_offset).filter(|it| it.fit != Fit::Altered).collect()
    }

    /// Eight times the gap of a neighbour whose floats are up to 1% away and whose other choices are up to 1 away. It
    /// must be plain rounding there, or lie on the other side of zero, as a fault's gap would not.
    pub(super) fn rounding_far_off(&mut self, round: u64) -> Vec<f64> {
        let neighbour = self.run_moved(|place, choice, kind| match choice {
            Choice::Float(value) => Choice::Float(value * (1.0 + jitter(round, place) / 100.0)),
            Choice::Int(_) if matches!(kind, ChoiceKind::Length | ChoiceKind::Opaque) => choice,
            Choice::Int(value) => Choice::Int(value.saturating_add(jitter(round, place).round() as i128)),
        });
        let rounding = |(at, own): (usize, &Gap)| {
            let gap = neighbour.as_ref()?.gaps[at]?;
            let is_rounding =
                gap.difference.abs() <= gap.excess.allowed || gap.difference * own.difference < 0.0;
            is_rounding.then(|| 8.0 * gap.difference.abs())
        };
        self.gaps.iter().enumerate().map(|it| rounding(it).unwrap_or(0.0)).collect()
    }

    fn is_single(&self) -> bool {
        self.gaps.iter().any(|gap| gap.excess.terms.single)
    }

    /// Those that hold a number, the floats' first.
    fn buckets(&mut self) -> Vec<usize> {
        if self.buckets.is_none() {
            let Nudger { floats, ints, .. } =
                self.run(self.case, Nudge::Bucket { bucket: BUCKETS, ulps: 0.0 }).nudger;
            self.buckets =
                Some((0..FLOAT_BUCKETS).take(floats).chain((FLOAT_BUCKETS..BUCKETS).take(ints)).collect());
        }
        self.buckets.clone().unwrap_or_default()
    }

    /// Runs the group with each choice moved that stays in its window. `None` if none did.
    fn run_moved(&mut self, moved: impl Fn(usize, Choice, ChoiceKind) -> Choice) -> Option<Neighbour> {
        let slots = self.slots.get_or_insert_with(|| {
            self.executor.run(&Start::Replay(self.case.clone()), Mode::no_calls()).tape.slots
        });
        let mut case = self.case.clone();
        for (place, (choice, slot)) in case.choices.iter_mut().zip(slots).enumerate() {
            let moved = moved(place, *choice, slot.kind);
            if slot.covers(moved.float()) || !slot.window.bounded {
                *choice = moved;
            }
        }
        (case.choices != self.case.choices).then(|| self.run(&case, Nudge::Nothing))
    }

    fn run(&mut self, case: &Case, nudge: Nudge) -> Neighbour {
        let gaps = GapRule::Measure(self.gaps.iter().map(|gap| gap.place).collect());
        let run = self.executor.run(&Start::Replay(case.clone()), Mode { nudge, gaps, ..Mode::default() });
        let has_moved = nudge == Nudge::Nothing || run.nudger.moved;
        let measured: BTreeMap<_, _> = run.gaps.iter().map(|gap| (gap.place, *gap)).collect();
        let gaps = self.gaps.iter().map(|gap| measured.get(&gap.place).copied().filter(|_| has_moved));
        Neighbour { gaps: gaps.collect(), nudger: run.nudger, fit: run.fit }
    }
}
