//! The passes that move numbers toward their simplest.

use super::{Answer, Shrinker, is_unsettled};
use crate::base::float::tidy;
use crate::tape::{Choice, ChoiceKind};

fn decimal_places(value: f64) -> usize {
    value.to_string().split_once('.').map_or(0, |(_, places)| places.len())
}

/// Whole numbers come first, then small ones, then those above the simplest.
pub(super) fn complexity(choice: Choice, simplest: Choice) -> (usize, u128, bool) {
    match (choice, simplest) {
        (Choice::Int(value), Choice::Int(simplest)) => (0, value.abs_diff(simplest), value < simplest),
        _ => {
            let offset = choice.float() - simplest.float();
            (decimal_places(choice.float()), offset.abs().to_bits().into(), offset < 0.0)
        }
    }
}

/// The values from a number's simplest toward it, at one spacing.
#[derive(Clone, Copy)]
pub(super) struct Line {
    origin: i128,
    direction: i128,
    /// How many steps make 1, for a float.
    per_unit: Option<f64>,
}

impl Line {
    /// The line through `value`, and how many steps along it that is.
    pub(super) fn through(value: Choice, simplest: Choice) -> Option<(Line, u128)> {
        let (value, origin, per_unit) = match (value, simplest) {
            (Choice::Int(value), Choice::Int(simplest)) => (value, simplest, None),
            _ => {
                let per_unit = 10f64.powi(decimal_places(value.float()) as i32);
                let steps = |choice: Choice| {
                    Some((choice.float() * per_unit).round()).filter(|steps| steps.abs() < 1e30)
                };
                (steps(value)? as i128, steps(simplest)? as i128, Some(per_unit))
            }
        };
        Some((
            Line { origin, direction: if value < origin { -1 } else { 1 }, per_unit },
            value.abs_diff(origin),
        ))
    }

    pub(super) fn at(self, steps: u128) -> Choice {
        let value = self.origin.wrapping_add((steps as i128).wrapping_mul(self.direction));
        self.per_unit.map_or(Choice::Int(value), |per_unit| Choice::Float(value as f64 / per_unit))
    }
}

fn fill(choices: &mut [Choice], places: &[usize], value: Choice) {
    for &at in places {
        choices[at] = value;
    }
}

impl Shrinker<'_> {
    /// Looks for the fewest steps, below `most`, at which the edit still fails.
    pub(super) fn descend(&mut self, mut most: u128, edit: impl Fn(&mut Vec<Choice>, u128)) {
        /// How far to look past skipped values, which covers a precondition such as `n % 20 == 7`.
        const SKIPS: u128 = 32;
        let length = self.best.choices.len();
        // The first answer at or above `steps`, and where it was found.
        let mut ask = |steps: u128, below: u128| {
            for steps in steps..below.min(steps.saturating_add(SKIPS)) {
                let fits = self.best.choices.len() == length;
                match if fits { self.attempt(|choices| edit(choices, steps)) } else { Answer::Holds } {
                    Answer::Unknown => {}
                    answer => return (answer, steps),
                }
            }
            (Answer::Holds, steps)
        };
        // Small values are tried one by one, since failures among them often come and go.
        let mut least = 0;
        while least < most {
            let steps = match least {
                0..8 => least,
                _ if most / least > 16 => least.saturating_mul((most / least).isqrt()),
                _ => least + (most - least) / 2,
            };
            match ask(steps, most) {
                (Answer::Fails, at) => (most, least) = (at, if steps == least { at } else { least }),
                (_, at) => least = at + 1,
            }
        }
    }

    pub(super) fn has(&self, places: &[usize]) -> bool {
        places.iter().all(|&at| at < self.best.choices.len())
    }

    fn set(&mut self, places: &[usize], value: Choice) -> bool {
        self.has(places) && self.accepts(|choices| fill(choices, places, value))
    }

    /// Lowers choices that are equal, and keeps them so.
    fn lower(&mut self, places: &[usize]) {
        if !self.has(places) {
            return;
        }
        let (slot, value) = (self.best.slots[places[0]], self.best.choices[places[0]]);
        if value == slot.simplest || slot.kind == ChoiceKind::Opaque || self.set(places, slot.simplest) {
            return;
        }
        if let Choice::Float(value) = value {
            self.round(places, value);
        }
        let Some(&value) = self.best.choices.get(places[0]) else { return };
        if let Some((line, steps)) = Line::through(value, slot.simplest) {
            let mirrored = Line { direction: 1, ..line };
            let line =
                if line.direction < 0 && self.set(places, mirrored.at(steps)) { mirrored } else { line };
            // Letters are tried before the characters below them, which are mostly marks.
            if slot.kind == ChoiceKind::Char && line.direction < 0 {
                for steps in 1..steps.min(4) {
                    if self.set(places, mirrored.at(steps)) {
                        break;
                    }
                }
            }
            self.descend(steps, |choices, steps| fill(choices, places, line.at(steps)));
        }
    }

    /// Gives a float as few decimal places as will do, and brings a huge one within reach of a line.
    fn round(&mut self, places: &[usize], value: f64) {
        let mut value = value.clamp(f64::MIN, f64::MAX);
        while value.abs() > 1e20 {
            let by = [1e100, 1e20, 1e5, 10.0, 2.0]
                .iter()
                .find(|&by| self.set(places, Choice::Float(tidy(value / by, 1))));
            let Some(by) = by else { return };
            value = tidy(value / by, 1);
        }
        let leading_zeros = (-value.abs().log10()).max(0.0) as usize;
        for count in 0..decimal_places(value) {
            // A tiny number has too many leading zeros to try each.
            if 6 < count && count < leading_zeros {
                continue;
            }
            let per_unit = 10f64.powi(count as i32);
            let toward_zero = (value * per_unit).trunc();
            let candidates = [toward_zero, toward_zero + value.signum(), toward_zero + 2.0 * value.signum()];
            if candidates.iter().any(|steps| self.set(places, Choice::Float(steps / per_unit + 0.0))) {
                return;
            }
        }
    }

    pub(super) fn lower_each_number(&mut self) {
        let mut at = 0;
        while at < self.best.choices.len() && !self.is_spent() {
            // Deleting items does better for a length, since it keeps what follows in place.
            if self.best.slots[at].kind != ChoiceKind::Length {
                self.lower(&[at]);
            }
            at += 1;
        }
    }

    pub(super) fn unsettled(&self) -> Vec<usize> {
        (0..self.best.choices.len()).filter(|&at| is_unsettled(&self.best, at)).collect()
    }

    pub(super) fn lower_equal_numbers(&mut self) {
        let values = self.best.choices.clone();
        let mut places = self.unsettled();
        places.sort_by(|&a, &b| values[a].float().total_cmp(&values[b].float()));
        for equal in places.chunk_by(|&a, &b| values[a] == values[b]).filter(|equal| equal.len() > 1) {
            self.lower(equal);
        }
    }

    /// Halving an interval finds the edge of one run of failing values. This looks for other runs: a little way below,
    /// at a round distance, and on the other side of the simplest.
    pub(super) fn leap_over_gaps(&mut self) {
        const STRIDES: [u128; 17] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 60, 64, 100, 256, 1000];
        for at in self.unsettled().into_iter().take(self.patience()) {
            let Some((line, steps)) = self.line_of(at).filter(|(line, _)| line.per_unit.is_none()) else {
                continue;
            };
            let (slot, other_side) = (self.best.slots[at], Line { direction: -line.direction, ..line });
            let mut opposite = (1..steps.min(8)).map(|steps| other_side.at(steps));
            if slot.kind == ChoiceKind::Number
                && opposite.any(|it| slot.covers(it.float()) && self.set(&[at], it))
            {
                continue;
            }
            let mut strides = STRIDES.into_iter().take_while(|&stride| stride < steps);
            if let Some(stride) = strides.find(|stride| self.set(&[at], line.at(steps - stride))) {
                let edit = |choices: &mut Vec<Choice>, count| {
                    fill(choices, &[at], line.at(steps % stride + count * stride))
                };
                if self.has(&[at]) {
                    self.descend(steps / stride - 1, edit);
                }
            }
        }
    }

    /// The line through the choice at this place, and how many steps along it that is.
    pub(super) fn line_of(&self, at: usize) -> Option<(Line, u128)> {
        Line::through(*self.best.choices.get(at)?, self.best.slots[at].simplest)
    }
}
