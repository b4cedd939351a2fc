//! Integers from a range. Lengths and durations are drawn this way too.

use super::notable::Notable;
use super::{AnyGenerator, DEFAULT_WINDOW, MOST_ITEMS, Parts, Source};
use crate::base::comparator::Comparator;
use crate::base::random::index;
use crate::number::Number;
use crate::tape::constants::{Constants, Hints, LeaveWindow};
use crate::tape::style::Tactic;
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::{Nesting, Precision, Shape, ShapeKind, Window};
use std::iter::successors;

/// A range of integers, of any type. Most draws fall in its *window*: all of it if both ends are given, and else the
/// part near zero or near the given end.
pub struct Ints {
    /// What may be drawn at all. Both ends are included.
    pub(crate) least: i128,
    pub(crate) most: i128,
    /// Whether each limit is only the type's.
    open: (bool, bool),
    /// The limits, narrowed by `when` and `valid`.
    guided: (i128, i128),
    /// The window. Both ends are included.
    pub(crate) low: i128,
    pub(crate) high: i128,
    /// How many values the window holds, or 0 if one random step cannot tell them apart.
    count: u128,
    simplest: i128,
    kind: ChoiceKind,
    /// What a constant may be a count of.
    pub(crate) units: &'static [i128],
    notable: Notable<i128>,
}

impl Ints {
    /// `None` if the range holds nothing.
    pub(crate) fn new(
        low: Option<i128>,
        high: Option<i128>,
        of_type: (i128, i128),
        kind: ChoiceKind,
    ) -> Option<Ints> {
        let (least, most) =
            (low.unwrap_or(of_type.0).max(of_type.0), high.unwrap_or(of_type.1).min(of_type.1));
        (least <= most).then(|| Ints {
            least,
            most,
            open: (low.is_none(), high.is_none()),
            guided: (least, most),
            low: least,
            high: most,
            count: 0,
            simplest: 0.clamp(least, most),
            kind,
            units: &[1],
            notable: Notable::default(),
        })
    }

    #[inline(always)]
    pub(crate) fn allows(&self, value: i128) -> bool {
        self.least <= value && value <= self.most
    }

    fn in_window(&self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    #[inline(always)]
    pub(crate) fn draw(&self, source: &mut Source) -> i128 {
        if source.uses_tape() { self.draw_with_tape(source) } else { self.fresh(source) }
    }

    fn draw_with_tape(&self, source: &mut Source) -> i128 {
        let value = self.dictated(source).unwrap_or_else(|| self.fresh(source));
        self.record(source, value);
        value
    }

    pub(crate) fn dictated(&self, source: &mut Source) -> Option<i128> {
        let read = |choice: Choice| choice.int().filter(|&value| self.allows(value));
        let reach = source.reach;
        let is_near =
            |&value: &i128| self.in_window(value) || reach.is_some_and(|it| it.admits(self.kind, value));
        source.dictated(self.simplest, read, is_near)
    }

    pub(crate) fn window(&self) -> Window {
        let bounded = (!self.open.0 || self.low == self.least) && (!self.open.1 || self.high == self.most);
        Window { low: self.low as f64, high: self.high as f64, bounded }
    }

    pub(crate) fn record(&self, source: &mut Source, value: i128) {
        source.record(
            Choice::Int(value),
            Slot { kind: self.kind, simplest: Choice::Int(self.simplest), window: self.window() },
        );
    }

    /// Comes up with a value, and does not record it.
    pub(crate) fn fresh(&self, source: &mut Source) -> i128 {
        let bits = source.bits();
        let value = match source.odds[(bits & 15) as usize] {
            Tactic::Uniform => self.uniform(bits, source),
            tactic => self.unusual(tactic, bits, source),
        };
        source.memory.note_int(value);
        value
    }

    /// Whether values above the window may be drawn.
    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        self.open.1 && self.guided.1 > self.high
    }

    /// The length of a list that this group wants long. It is not recorded.
    #[inline(always)]
    pub(crate) fn stretched(&self, source: &mut Source) -> Option<i128> {
        if !self.is_open() {
            return None;
        }
        let length = (source.stretched_length()? as i128).clamp(self.low, self.guided.1);
        source.memory.note_int(length);
        Some(length)
    }

    #[inline(always)]
    fn uniform(&self, bits: u64, source: &mut Source) -> i128 {
        if self.count != 0 {
            return self.low.wrapping_add(((bits as u128).wrapping_mul(self.count) >> 64) as i128);
        }
        let wide = (source.bits() as u128) << 64 | source.bits() as u128;
        let count = self.high.abs_diff(self.low).wrapping_add(1);
        self.low.wrapping_add(if count == 0 { wide } else { wide % count } as i128)
    }

    fn unusual(&self, tactic: Tactic, bits: u64, source: &mut Source) -> i128 {
        let seen = source.memory.ints_seen;
        let value = match tactic {
            Tactic::Constant | Tactic::Near if self.notable.exact > 0 => {
                return self.by_constant(tactic, bits, source);
            }
            Tactic::Special | Tactic::Constant => return self.notable.special(bits),
            Tactic::Sweep => match self.notable.swept(source) {
                Some((value, leave)) => return self.reached(value, leave, bits, source),
                None => return self.uniform(bits, source),
            },
            Tactic::Small => {
                let step = index(bits, 2 + (source.memory.shared_bits >> 8 & 7) as usize) as i128;
                let downward = self.high <= 0 || (self.low < 0 && bits & 0x30 == 0);
                let from = 0.clamp(self.low, self.high);
                from.wrapping_add(if downward { -step } else { step })
            }
            Tactic::Round => {
                const UNITS: &[i128; 8] = &[5, 10, 10, 50, 100, 1000, 1_000_000, 1_000_000_000];
                let (value, unit) = (self.uniform(bits, source), UNITS[(bits >> 4 & 7) as usize]);
                if value > unit || value < -unit { value - value % unit } else { value }
            }
            Tactic::LogUniform | Tactic::Near => {
                let value = self.uniform(bits, source);
                let width = 128 - value.unsigned_abs().leading_zeros();
                value >> (((bits >> 4 & 0xff) as u32 * width) >> 8)
            }
            Tactic::Echo if seen > 0 => {
                let earlier = source.memory.ints[index(bits, seen.min(4))];
                match bits >> 4 & 15 {
                    0 | 1 => earlier.saturating_add(1),
                    2 | 3 => earlier.saturating_sub(1),
                    4 => earlier.saturating_neg(),
                    5 => earlier.saturating_mul(2 + (bits >> 60) as i128 % 3),
                    _ => earlier,
                }
            }
            Tactic::Rising if seen > 0 && !matches!(self.kind, ChoiceKind::Length) => {
                let from = source.memory.ints[(seen - 1) & 3].clamp(self.low, self.high);
                let room = self.high.abs_diff(from) >> (2 + (source.memory.shared_bits >> 8 & 7));
                from.saturating_add((bits as u128 >> 8).rem_euclid(room + 3) as i128).min(self.high)
            }
            Tactic::Uniform | Tactic::Echo | Tactic::Rising => return self.uniform(bits, source),
        };
        if self.in_window(value) { value } else { self.uniform(bits, source) }
    }

    fn by_constant(&self, tactic: Tactic, bits: u64, source: &mut Source) -> i128 {
        let (value, leave) = self.notable.constant(tactic, bits);
        if matches!(tactic, Tactic::Constant) {
            return self.reached(value, leave, bits, source);
        }
        let more = source.bits();
        if more & 3 == 0 {
            let multiple = value.saturating_mul(2 + index(more, 30) as i128);
            let beside = multiple.saturating_add([0, 0, 1, -1][(more >> 2 & 3) as usize]);
            return self.reached(beside, LeaveWindow::Never, bits, source);
        }
        let spread = (value.unsigned_abs() >> (more >> 2 & 7)) + 8;
        let offset = ((more as u128 >> 8) % spread) as i128;
        let near = value.saturating_add(if more & 0x20 == 0 { offset } else { -offset });
        self.reached(near, leave, bits, source)
    }

    /// The value if this draw may go that far, and else a uniform one.
    fn reached(&self, value: i128, leave: LeaveWindow, bits: u64, source: &mut Source) -> i128 {
        let allowed = self.in_window(value) || (self.may_reach(value, leave) && leave.is_granted(source));
        if allowed { value } else { self.uniform(bits, source) }
    }

    fn may_reach(&self, value: i128, leave: LeaveWindow) -> bool {
        let (low, high) = if leave == LeaveWindow::Never || self.kind == ChoiceKind::Length {
            (self.low, self.high)
        } else {
            self.guided
        };
        // A term near the end of its type would overflow the sum that is compared.
        let has_room =
            leave != LeaveWindow::OncePerGroup || value.unsigned_abs() <= self.most.unsigned_abs() / 4;
        self.in_window(value) || (has_room && (low..=high).contains(&value))
    }

    fn find_window(&mut self) {
        let reach = if self.kind == ChoiceKind::Length {
            MOST_ITEMS
        } else {
            DEFAULT_WINDOW * self.units[self.units.len() - 1]
        };
        let past = |end: i128, by: i128| {
            if self.kind == ChoiceKind::Length && end < reach { 0 } else { end.saturating_add(by) }
        };
        let low = if self.open.0 { (-reach).min(past(self.most, -reach)) } else { self.least };
        let high = if self.open.1 { reach.max(past(self.least, reach)) } else { self.most };
        let (least, most) = self.guided;
        (self.low, self.high) = (low.max(least), high.min(most));
        // The guides leave little or nothing of the default window, so it moves to where they point.
        if least >= high && self.open.1 {
            self.high = most.min(least.saturating_add(reach));
        } else if most <= low && self.open.0 {
            self.low = least.max(most.saturating_sub(reach));
        }
        let span = self.high.abs_diff(self.low);
        self.count = if span < 1 << 56 { span + 1 } else { 0 };
    }

    fn find_specials(&self) -> Vec<i128> {
        let (low, high) = (self.low, self.high);
        let size = low.unsigned_abs().max(high.unsigned_abs());
        let powers_of = |base: i128| {
            successors(Some(base), move |power| power.checked_mul(base))
                .take_while(move |power| power.unsigned_abs() - 1 <= size)
        };
        let first = [0, 1, low, high, -1, 2, low.saturating_add(1), high.saturating_sub(1), -2];
        let around = |power: i128| [power, power - 1, power + 1, -power, 1 - power, -1 - power];
        let mut specials = Vec::new();
        for value in first.into_iter().chain(powers_of(2).chain(powers_of(10)).flat_map(around)) {
            if self.in_window(value) && !specials[..specials.len().min(24)].contains(&value) {
                specials.push(value);
            }
        }
        specials
    }

    /// The constants that a draw may reach, then their neighbours and negatives, and how many count as exact.
    fn find_constants(&self, hints: Hints) -> (Vec<(i128, LeaveWindow)>, usize) {
        let mut named = Vec::new();
        for (number, leave) in hints.numbers() {
            for whole in [number.floor(), number.ceil()] {
                named.extend(self.units.iter().map(|&unit| (whole.saturating_mul(unit), leave)));
            }
        }
        named.dedup();
        let moved = |(sign, step): (i128, i128)| {
            let moved = named
                .iter()
                .map(move |&(value, leave)| (value.saturating_mul(sign).saturating_add(step), leave));
            moved.filter(|&(value, leave)| self.may_reach(value, leave))
        };
        let constants: Vec<_> =
            [(1, 0), (1, 1), (1, -1), (-1, 0), (-1, 1), (-1, -1)].into_iter().flat_map(moved).collect();
        let exact = match moved((1, 0)).count() {
            0 => constants.len(),
            count => count,
        };
        (constants, exact)
    }
}

impl AnyGenerator for Ints {
    fn parts(&mut self) -> Parts<'_> {
        Vec::new()
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        let (least, most) = match op {
            Comparator::Eq => (bound.ceil(), bound.floor()),
            Comparator::Lt => (i128::MIN, bound.ceil().saturating_sub(1)),
            Comparator::Le => (i128::MIN, bound.floor()),
            Comparator::Gt => (bound.floor().saturating_add(1), i128::MAX),
            Comparator::Ge => (bound.ceil(), i128::MAX),
            Comparator::Ne => return,
        };
        let narrowed = (self.guided.0.max(least), self.guided.1.min(most));
        if narrowed.0 <= narrowed.1 && !bound.float().is_nan() {
            self.guided = narrowed;
        }
    }

    fn prepare(&mut self, hints: Hints) {
        self.find_window();
        let (constants, exact) = self.find_constants(hints);
        self.notable = Notable::new(constants, exact, self.find_specials());
    }

    fn shape(&self, _: &Constants, _: &mut Nesting) -> Shape {
        Shape::of::<i128>(ShapeKind::Number(Precision::Integer, self.window()))
    }
}
