//! Integers from a range. Lengths and durations are drawn this way too.

use super::{MOST_ITEMS, Part, REACH, Source};
use crate::base::comparator::Op;
use crate::base::random::{index, random};
use crate::number::Number;
use crate::tape::constants::{Hints, Reach, count_own};
use crate::tape::source::Fed;
use crate::tape::style::Kind;
use crate::tape::{Choice, Role, Slot};

pub(crate) struct Ints {
    /// What may be drawn at all. Both ends are included.
    pub(crate) least: i128,
    pub(crate) most: i128,
    /// Whether each limit is only the type's.
    open: (bool, bool),
    /// The limits, narrowed by `when` and `valid`.
    guided: (i128, i128),
    /// Where uniform draws fall.
    pub(crate) low: i128,
    pub(crate) high: i128,
    /// How many values the window holds, or 0 if one random step cannot tell them apart.
    count: u128,
    simplest: i128,
    role: Role,
    /// What a constant may be a count of.
    pub(crate) units: &'static [i128],
    /// The constants that this parameter is compared with, then the others, then their neighbours.
    constants: Box<[(i128, Reach)]>,
    own_constants: usize,
    exact_constants: usize,
    specials: Box<[i128]>,
}

impl Ints {
    /// `None` if the range holds nothing.
    pub(crate) fn new(
        low: Option<i128>,
        high: Option<i128>,
        of_type: (i128, i128),
        role: Role,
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
            role,
            units: &[1],
            constants: Box::default(),
            own_constants: 0,
            exact_constants: 0,
            specials: Box::default(),
        })
    }

    pub(crate) fn allows(&self, value: i128) -> bool {
        self.least <= value && value <= self.most
    }

    #[inline(always)]
    pub(crate) fn draw(&self, source: &mut Source) -> i128 {
        if source.careful { self.draw_carefully(source) } else { self.fresh(source) }
    }

    fn draw_carefully(&self, source: &mut Source) -> i128 {
        let value = self.fed(source).unwrap_or_else(|| self.fresh(source));
        self.record(source, value);
        value
    }

    pub(crate) fn fed(&self, source: &mut Source) -> Option<i128> {
        match source.fed() {
            Fed::Replayed(Some(Choice::Int(value))) if self.allows(value) => Some(value),
            Fed::Replayed(_) => {
                source.misfit = true;
                Some(self.simplest)
            }
            Fed::Scripted(Choice::Int(value)) if self.low <= value && value <= self.high => Some(value),
            _ => None,
        }
    }

    pub(crate) fn record(&self, source: &mut Source, value: i128) {
        let bounded = (!self.open.0 || self.low == self.least) && (!self.open.1 || self.high == self.most);
        let window = (self.low as f64, self.high as f64);
        source.record(
            Choice::Int(value),
            Slot { role: self.role, simplest: Choice::Int(self.simplest), window, bounded },
        );
    }

    pub(crate) fn fresh(&self, source: &mut Source) -> i128 {
        let bits = random!(source.state);
        let value = match source.odds[(bits & 15) as usize] {
            Kind::Uniform if self.count != 0 => {
                self.low.wrapping_add(((bits as u128).wrapping_mul(self.count) >> 64) as i128)
            }
            kind => self.unusual(kind, bits, source),
        };
        source.memory.ints[source.memory.ints_seen & 3] = value;
        source.memory.ints_seen += 1;
        value
    }

    fn uniform(&self, bits: u64, source: &mut Source) -> i128 {
        if self.count != 0 {
            return self.low.wrapping_add(((bits as u128).wrapping_mul(self.count) >> 64) as i128);
        }
        let wide = (source.bits() as u128) << 64 | source.bits() as u128;
        let count = self.high.abs_diff(self.low).wrapping_add(1);
        self.low.wrapping_add(if count == 0 { wide } else { wide % count } as i128)
    }

    fn unusual(&self, kind: Kind, bits: u64, source: &mut Source) -> i128 {
        let seen = source.memory.ints_seen;
        let value = match kind {
            Kind::Constant | Kind::Near if self.exact_constants > 0 => {
                return self.by_constant(kind, bits, source);
            }
            Kind::Special | Kind::Constant => return self.specials[index!(bits, self.specials.len())],
            Kind::Sweep => match source.style.swept(seen + source.memory.floats_seen) {
                Some(turn) => return self.swept(turn, bits, source),
                None => return self.uniform(bits, source),
            },
            Kind::Small => {
                let step = index!(bits, 2 + (source.memory.mood >> 8 & 7)) as i128;
                let downward = self.high <= 0 || (self.low < 0 && bits & 0x30 == 0);
                let from = if self.low > 0 {
                    self.low
                } else if self.high < 0 {
                    self.high
                } else {
                    0
                };
                from.wrapping_add(if downward { -step } else { step })
            }
            Kind::Round => {
                const UNITS: &[i128; 8] = &[5, 10, 10, 50, 100, 1000, 1_000_000, 1_000_000_000];
                let (value, unit) = (self.uniform(bits, source), UNITS[(bits >> 4 & 7) as usize]);
                if value > unit || value < -unit { value - value % unit } else { value }
            }
            Kind::LogUniform | Kind::Near => {
                let value = self.uniform(bits, source);
                let width = 128 - value.unsigned_abs().leading_zeros();
                value >> (((bits >> 4 & 0xff) as u32 * width) >> 8)
            }
            Kind::Echo if seen > 0 => {
                let earlier = source.memory.ints[index!(bits, if seen < 4 { seen } else { 4 })];
                match bits >> 4 & 15 {
                    0 | 1 => earlier.saturating_add(1),
                    2 | 3 => earlier.saturating_sub(1),
                    4 => earlier.saturating_neg(),
                    5 => earlier.saturating_mul(2 + (bits >> 60) as i128 % 3),
                    _ => earlier,
                }
            }
            Kind::Rising if seen > 0 && !matches!(self.role, Role::Length) => {
                let from = source.memory.ints[(seen - 1) & 3].clamp(self.low, self.high);
                let room = self.high.abs_diff(from) >> (2 + (source.memory.mood >> 8 & 7));
                from.saturating_add((bits as u128 >> 8).rem_euclid(room + 3) as i128).min(self.high)
            }
            Kind::Uniform | Kind::Echo | Kind::Rising => return self.uniform(bits, source),
        };
        if self.low <= value && value <= self.high { value } else { self.uniform(bits, source) }
    }

    fn swept(&self, turn: usize, bits: u64, source: &mut Source) -> i128 {
        // Constants and special values take turns, so that a long list of either does not hold up the other.
        if turn & 1 == 0 && turn / 2 < self.constants.len() {
            let (value, reach) = self.constants[turn / 2];
            return self.reached(value, reach, bits, source);
        }
        let passed = if turn / 2 < self.constants.len() { turn / 2 } else { turn - self.constants.len() };
        self.specials[passed % self.specials.len()]
    }

    fn by_constant(&self, kind: Kind, bits: u64, source: &mut Source) -> i128 {
        let among = match bits >> 4 & 3 {
            0 | 1 if self.own_constants > 0 => self.own_constants,
            3 if matches!(kind, Kind::Constant) => self.constants.len(),
            _ => self.exact_constants,
        };
        let (value, reach) = self.constants[index!(bits, among)];
        if matches!(kind, Kind::Constant) {
            return self.reached(value, reach, bits, source);
        }
        let more = source.bits();
        if more & 3 == 0 {
            let multiple = value.saturating_mul(2 + index!(more, 30) as i128);
            return self.reached(
                multiple.saturating_add([0, 0, 1, -1][(more >> 2 & 3) as usize]),
                Reach::Window,
                bits,
                source,
            );
        }
        let spread = (value.unsigned_abs() >> (more >> 2 & 7)) + 8;
        let offset = ((more as u128 >> 8) % spread) as i128;
        self.reached(
            value.saturating_add(if more & 0x20 == 0 { offset } else { -offset }),
            reach,
            bits,
            source,
        )
    }

    fn reached(&self, value: i128, reach: Reach, bits: u64, source: &mut Source) -> i128 {
        let allowed = (self.low <= value && value <= self.high)
            || (self.may_reach(value, reach)
                && (reach == Reach::Anywhere || !std::mem::replace(&mut source.memory.went_far, true)));
        if allowed { value } else { self.uniform(bits, source) }
    }

    fn may_reach(&self, value: i128, reach: Reach) -> bool {
        let (low, high) = if reach == Reach::Window || self.role == Role::Length {
            (self.low, self.high)
        } else {
            self.guided
        };
        // A term near the end of its type would overflow the sum that is compared.
        let has_room = reach != Reach::OncePerGroup || value.unsigned_abs() <= self.most.unsigned_abs() / 4;
        (self.low..=self.high).contains(&value) || (has_room && (low..=high).contains(&value))
    }

    fn find_window(&mut self) {
        let reach =
            if self.role == Role::Length { MOST_ITEMS } else { REACH * self.units[self.units.len() - 1] };
        let past = |end: i128, by: i128| {
            if self.role == Role::Length && end < reach { 0 } else { end.saturating_add(by) }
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

    fn find_specials(&self) -> Box<[i128]> {
        let (low, high) = (self.low, self.high);
        let mut specials: Vec<i128> = Vec::new();
        let mut add = |values: &[i128]| {
            for &value in values {
                if low <= value && value <= high && !specials[..specials.len().min(24)].contains(&value) {
                    specials.push(value);
                }
            }
        };
        add(&[0, 1, low, high, -1, 2, low.saturating_add(1), high.saturating_sub(1), -2]);
        let size = low.unsigned_abs().max(high.unsigned_abs());
        for &base in &[2, 10] {
            let mut next = Some::<i128>(base);
            while let Some(power) = next
                && power.unsigned_abs() - 1 <= size
            {
                add(&[power, power - 1, power + 1, -power, 1 - power, -1 - power]);
                next = power.checked_mul(base);
            }
        }
        specials.into()
    }
}

impl Part for Ints {
    fn guide(&mut self, op: Op, bound: Number) {
        let (least, most) = match op {
            Op::Eq => (bound.ceil(), bound.floor()),
            Op::Lt => (i128::MIN, bound.ceil().saturating_sub(1)),
            Op::Le => (i128::MIN, bound.floor()),
            Op::Gt => (bound.floor().saturating_add(1), i128::MAX),
            Op::Ge => (bound.ceil(), i128::MAX),
            Op::Ne => return,
        };
        let narrowed = (self.guided.0.max(least), self.guided.1.min(most));
        if narrowed.0 <= narrowed.1 && !bound.float().is_nan() {
            self.guided = narrowed;
        }
    }

    fn prepare(&mut self, hints: Hints) {
        self.find_window();
        self.specials = self.find_specials();
        let mut exact = Vec::new();
        for &(number, reach) in &hints.numbers() {
            for whole in &[number.floor(), number.ceil()] {
                for &unit in self.units {
                    let constant = (whole.saturating_mul(unit), reach);
                    if exact.last() != Some(&constant) {
                        exact.push(constant);
                    }
                }
            }
        }
        let mut constants: Vec<(i128, Reach)> = Vec::new();
        for &(sign, step) in &[(1, 0), (1, 1), (1, -1), (-1, 0), (-1, 1), (-1, -1)] {
            for &(value, reach) in &exact {
                let moved = i128::saturating_mul(value, sign).saturating_add(step);
                if self.may_reach(moved, reach) {
                    constants.push((moved, reach));
                }
            }
            if (sign, step) == (1, 0) {
                self.exact_constants = constants.len();
            }
        }
        if self.exact_constants == 0 {
            self.exact_constants = constants.len();
        }
        self.own_constants = count_own(&constants[..self.exact_constants]);
        self.constants = constants.into();
    }
}
