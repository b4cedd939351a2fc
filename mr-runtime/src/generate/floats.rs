//! Floats from a range.
//!
//! Unless a bound or a constant asks for them, draws keep clear of tiny sizes and of values an ulp from a bound. There
//! correct code loses a step to rounding, and a true strict inequality would fail on a tie.

use super::{Part, REACH, Source};
use crate::base::comparator::Op;
use crate::base::float::tidy;
use crate::base::lists::mapped;
use crate::base::random::{index, random};
use crate::number::Number;
use crate::tape::constants::{Hints, Reach, count_own};
use crate::tape::source::Fed;
use crate::tape::style::Kind;
use crate::tape::{Choice, Role, Slot};
use std::ops::Bound;

/// One end of a range.
#[derive(Clone, Copy)]
struct Edge {
    /// As it was written.
    nominal: f64,
    /// The last value inside.
    last: f64,
}

pub(crate) struct Floats {
    single: bool,
    limits: (Edge, Edge),
    open: (bool, bool),
    guided: (Edge, Edge),
    window: (Edge, Edge),
    /// The middle and half the width of the window, which cannot overflow as the width can.
    middle: f64,
    radius: f64,
    /// Clears the bits that would put two uniform `f32`s an ulp apart.
    grid: i64,
    /// The powers of ten that log-uniform draws scale three digits by, as a factor and a divisor.
    decades: Box<[(f64, f64)]>,
    /// The same for the units that round numbers are multiples of.
    units: [(f64, f64); 4],
    /// Draws below this size are speculative.
    tiny: f64,
    simplest: f64,
    /// The constants that this parameter is compared with, then the others, then their neighbours.
    constants: Box<[(f64, Reach)]>,
    own_constants: usize,
    exact_constants: usize,
    specials: Box<[f64]>,
}

/// Ten to this power as a factor and a divisor, since dividing by 10 gives the decimal and multiplying by 0.1 does not.
fn decade(power: i32) -> (f64, f64) {
    let size = format!("1e{}", power.abs().min(308)).parse().unwrap_or(1.0);
    if power < 0 { (1.0, size) } else { (size, 1.0) }
}

impl Floats {
    /// `None` if the range holds nothing.
    pub(crate) fn new(low: Bound<f64>, high: Bound<f64>, single: bool) -> Option<Floats> {
        let limits = (Self::edge(low, -1.0, single), Self::edge(high, 1.0, single));
        let is_open = |end| {
            matches!(end, Bound::Unbounded)
                || matches!(end, Bound::Included(end) | Bound::Excluded(end) if f64::is_infinite(end))
        };
        let mut floats = Floats {
            single,
            limits,
            open: (is_open(low), is_open(high)),
            guided: limits,
            window: limits,
            middle: 0.0,
            radius: 0.0,
            grid: if single { -1 << 42 } else { -1 },
            decades: Box::default(),
            units: [(1.0, 1.0); 4],
            tiny: 0.0,
            simplest: 0.0,
            constants: Box::default(),
            own_constants: 0,
            exact_constants: 0,
            specials: Box::default(),
        };
        floats.simplest = floats.find_simplest();
        (limits.0.last <= limits.1.last).then_some(floats)
    }

    fn edge(bound: Bound<f64>, side: f64, single: bool) -> Edge {
        let largest = if single { f32::MAX.into() } else { f64::MAX };
        let nominal = match bound {
            Bound::Included(end) | Bound::Excluded(end) => end.clamp(-largest, largest),
            Bound::Unbounded => side * largest,
        };
        let nominal = if single { (nominal as f32).into() } else { nominal };
        let last = match bound {
            Bound::Excluded(end) if end.is_finite() && single => {
                side * f64::from(((side * nominal) as f32).next_down())
            }
            Bound::Excluded(end) if end.is_finite() => side * (side * nominal).next_down(),
            _ => nominal,
        };
        Edge { nominal, last }
    }

    fn find_simplest(&self) -> f64 {
        let (low, high) = (self.limits.0.last, self.limits.1.last);
        if low <= 0.0 && 0.0 <= high {
            return 0.0;
        }
        let (near, sign) = if low > 0.0 { (low, 1.0) } else { (-high, -1.0) };
        for places in 0..309 {
            let (_, divisor) = decade(-places);
            for step in &[0.0, 1.0] {
                let value = self.rounded(sign * ((near * divisor).floor() + step) / divisor);
                if self.allows(value) {
                    return value;
                }
            }
        }
        sign * near
    }

    fn rounded(&self, value: f64) -> f64 {
        if self.single { value as f32 as f64 } else { value }
    }

    /// An open end bounds nothing, not even an infinity.
    pub(crate) fn contains(&self, value: f64) -> bool {
        (self.open.0 || self.limits.0.last <= value) && (self.open.1 || value <= self.limits.1.last)
    }

    fn allows(&self, value: f64) -> bool {
        self.limits.0.last <= value && value <= self.limits.1.last
    }

    fn in_window(&self, value: f64) -> bool {
        self.window.0.last <= value && value <= self.window.1.last
    }

    #[inline(always)]
    pub(crate) fn draw(&self, source: &mut Source) -> f64 {
        if source.careful { self.draw_carefully(source) } else { self.fresh(source) }
    }

    fn draw_carefully(&self, source: &mut Source) -> f64 {
        let value = match source.fed() {
            Fed::Replayed(Some(Choice::Float(value))) if self.allows(self.rounded(value)) => {
                self.rounded(value)
            }
            Fed::Replayed(_) => {
                source.misfit = true;
                self.simplest
            }
            Fed::Scripted(Choice::Float(value)) if self.in_window(self.rounded(value)) => self.rounded(value),
            _ => self.fresh(source),
        };
        // An `f32` is recorded as its shortest decimal, so that shrinking sees 0.1 and not 0.100000001490116.
        let shortest = |value: f64| {
            if self.single {
                (value as f32)
                    .to_string()
                    .parse()
                    .ok()
                    .filter(|&short| self.rounded(short) == value)
                    .unwrap_or(value)
            } else {
                value
            }
        };
        let slot = Slot {
            role: Role::Number,
            simplest: Choice::Float(if self.simplest == 0.0 { 0.0 } else { shortest(self.simplest) }),
            window: (self.window.0.nominal, self.window.1.nominal),
            bounded: !self.open.0 && !self.open.1,
        };
        source.record(Choice::Float(shortest(value)), slot);
        value
    }

    fn fresh(&self, source: &mut Source) -> f64 {
        const PER_STEP: f64 = 1.0 / (1u64 << 63) as f64;
        let bits = random!(source.state);
        let uniform = self.middle + self.radius * ((bits as i64 & self.grid) as f64 * PER_STEP);
        let mut value = match source.odds[(bits & 15) as usize] {
            Kind::Uniform => uniform,
            Kind::Special => self.specials[index!(bits, self.specials.len())],
            kind => self.unusual(kind, bits, uniform, source),
        };
        if self.single {
            value = value as f32 as f64;
        } else if value == uniform && value < self.tiny && value > -self.tiny {
            source.memory.speculative = true;
        }
        if !(self.guided.0.last <= value && value <= self.guided.1.last) {
            value = self.specials[0];
        }
        source.memory.floats[source.memory.floats_seen & 3] = value;
        source.memory.floats_seen += 1;
        value
    }

    fn unusual(&self, kind: Kind, bits: u64, uniform: f64, source: &mut Source) -> f64 {
        let seen = source.memory.floats_seen;
        let value = match kind {
            Kind::Constant | Kind::Near if self.exact_constants > 0 => {
                return self.by_constant(kind, bits, uniform, source);
            }
            Kind::Special | Kind::Constant => return self.specials[index!(bits, self.specials.len())],
            Kind::Sweep => match source.style.swept(seen + source.memory.ints_seen) {
                Some(turn) => return self.swept(turn, uniform, source),
                None => uniform,
            },
            Kind::Small => {
                let step = index!(bits, 2 + (source.memory.mood >> 8 & 7)) as f64;
                let step = if source.memory.mood & 0x3000 == 0 { step * 0.5 } else { step };
                let downward = self.window.1.last <= 0.0 || (self.window.0.last < 0.0 && bits & 0x30 == 0);
                if downward { self.specials[0] - step } else { self.specials[0] + step }
            }
            Kind::Round => {
                let (factor, divisor) = self.units[(bits >> 4 & 3) as usize];
                (uniform / factor * divisor) as i64 as f64 * factor / divisor
            }
            Kind::LogUniform | Kind::Near => {
                let (factor, divisor) = self.decades[index!(bits, self.decades.len())];
                let mut size = (100 + (((bits >> 40 & 0xffff) * 900) >> 16)) as f64 * factor / divisor;
                if bits & 0xf0 == 0 && size < self.tiny * 1000.0 {
                    size /= 1000.0;
                    source.memory.speculative |= size < self.tiny;
                }
                if uniform < 0.0 { -size } else { size }
            }
            Kind::Echo if seen > 0 => {
                let earlier = source.memory.floats[index!(bits, if seen < 4 { seen } else { 4 })];
                match bits >> 4 & 15 {
                    // A step from a fraction could leave a few ulps where 0 is meant, or land an ulp from a bound.
                    0 | 1 if earlier == earlier as i32 as f64 => earlier + 1.0,
                    2 | 3 if earlier == earlier as i32 as f64 => earlier - 1.0,
                    4 => 0.0 - earlier,
                    5 => earlier * 2.0,
                    _ => earlier,
                }
            }
            Kind::Rising if seen > 0 => {
                let (from, top) = (source.memory.floats[(seen - 1) & 3], self.window.1.nominal);
                from + (top - from) * (1 + (bits >> 8 & 0xff)) as f64 / 1024.0
            }
            Kind::Uniform | Kind::Echo | Kind::Rising => return uniform,
        };
        if self.window.0.last <= value && value <= self.window.1.last { value } else { uniform }
    }

    fn swept(&self, turn: usize, uniform: f64, source: &mut Source) -> f64 {
        if turn & 1 == 0 && turn / 2 < self.constants.len() {
            let (value, reach) = self.constants[turn / 2];
            return self.reached(value, reach, uniform, source);
        }
        let passed = if turn / 2 < self.constants.len() { turn / 2 } else { turn - self.constants.len() };
        self.specials[passed % self.specials.len()]
    }

    fn by_constant(&self, kind: Kind, bits: u64, uniform: f64, source: &mut Source) -> f64 {
        let among = match bits >> 4 & 3 {
            0 | 1 if self.own_constants > 0 => self.own_constants,
            3 if matches!(kind, Kind::Constant) => self.constants.len(),
            _ => self.exact_constants,
        };
        let (value, reach) = self.constants[index!(bits, among)];
        if matches!(kind, Kind::Constant) {
            return self.reached(value, reach, uniform, source);
        }
        let more = source.bits();
        if more & 7 == 0 {
            return self.reached(value * (2 + index!(more, 10)) as f64, Reach::Window, uniform, source);
        }
        let share = (1 + (more >> 8 & 0xff)) as f64 / if more & 8 == 0 { 320.0 } else { 4096.0 };
        self.reached(value * if more & 0x10 == 0 { 1.0 + share } else { 1.0 - share }, reach, uniform, source)
    }

    fn reached(&self, value: f64, reach: Reach, uniform: f64, source: &mut Source) -> f64 {
        let allowed = self.in_window(value)
            || (self.may_reach(value, reach)
                && (reach == Reach::Anywhere || !std::mem::replace(&mut source.memory.went_far, true)));
        if allowed { value } else { uniform }
    }

    fn may_reach(&self, value: f64, reach: Reach) -> bool {
        let (low, high) = if reach == Reach::Window { self.window } else { self.guided };
        (low.last..=high.last).contains(&value)
    }

    fn find_window(&mut self) {
        let (reach, (least, most)) = (REACH as f64, self.guided);
        let at = |value: f64| Edge { nominal: self.rounded(value), last: self.rounded(value) };
        let low = if self.open.0 { at((-reach).min(self.limits.1.nominal - reach)) } else { self.limits.0 };
        let high = if self.open.1 { at(reach.max(self.limits.0.nominal + reach)) } else { self.limits.1 };
        let above = |a: Edge, b: Edge| if a.last > b.last { a } else { b };
        let below = |a: Edge, b: Edge| if a.last < b.last { a } else { b };
        let mut window = (above(low, least), below(high, most));
        // The guides leave little or nothing of the default window, so it moves to where they point.
        if least.last >= high.last && self.open.1 {
            window.1 = below(most, above(least, at(least.nominal + reach.max(least.nominal * 1e-3))));
        } else if most.last <= low.last && self.open.0 {
            window.0 = above(least, below(most, at(most.nominal - reach.max(most.nominal * -1e-3))));
        }
        self.window = window;
        self.middle = window.0.nominal / 2.0 + window.1.nominal / 2.0;
        self.radius = window.1.nominal / 2.0 - window.0.nominal / 2.0;
    }

    /// The powers of ten of the smallest and the largest size that is drawn on purpose.
    fn powers(&self) -> (i32, i32) {
        let (low, high) = (self.window.0.nominal, self.window.1.nominal);
        let largest = (low.abs().max(high.abs()).max(1e-300).log10().floor() as i32).min(308);
        let usual = (if self.single { -2 } else { -3 }).min(largest - 2);
        let asked =
            if low > 0.0 || high < 0.0 { low.abs().min(high.abs()).log10().floor() as i32 } else { usual };
        (asked.max(-300).min(largest), largest)
    }

    fn find_specials(&self, (smallest, largest): (i32, i32)) -> Box<[f64]> {
        let (low, high) = self.window;
        let (factor, divisor) = decade((self.radius.max(1e-300).log10().floor() as i32 - 2).min(-2));
        let step =
            |edge: Edge| (factor / divisor).max(edge.nominal.abs() * if self.single { 1e-3 } else { 1e-6 });
        let inside = [tidy(low.nominal + step(low), 12), tidy(high.nominal - step(high), 12)];
        let mut specials = Vec::new();
        let mut add = |values: &[f64]| {
            for &value in values {
                let value = self.rounded(value) + 0.0;
                if self.in_window(value) && !specials.contains(&value) {
                    specials.push(value);
                }
            }
        };
        // The first is where small values start, and what stands in for a draw that rounds out of the window.
        add(&[0.0, if low.last > 0.0 { low.last.ceil() } else { high.last.floor() }]);
        add(&[low.nominal, high.nominal, 1.0, -1.0, inside[0], inside[1], 2.0, 0.5, -2.0, -0.5]);
        let stride = 1 + (largest - smallest) / 24;
        for step in 0..(largest - smallest) / stride + 1 {
            let (factor, divisor) = decade(smallest + step * stride);
            add(&[factor / divisor, -factor / divisor]);
        }
        add(&[10.0, -10.0, 100.0, -100.0, 1000.0, -1000.0]);
        for power in -3..65 {
            let size = 2f64.powi(power);
            match power {
                2..=16 => add(&[size, -size, size - 1.0, size + 1.0]),
                ..2 | 24 | 31 | 32 | 53 | 63 | 64 => add(&[size, -size]),
                _ => {}
            }
        }
        add(&[self.middle]);
        if specials.is_empty() { Box::new([low.last]) } else { specials.into() }
    }

    fn find_constants(&mut self, hints: Hints) {
        let exact = hints.numbers();
        let mut constants: Vec<(f64, Reach)> = Vec::new();
        for &(sign, step) in &[
            (1.0, 0.0),
            (1.0, 0.01),
            (1.0, -0.01),
            (-1.0, 0.0),
            (1.0, 1.0),
            (1.0, -1.0),
            (-1.0, 0.01),
            (-1.0, -0.01),
        ] {
            for &(number, reach) in &exact {
                let value = number.float();

                // Steps are of the constant's own scale where that is small, and stay well above an ulp where it
                // is large.
                let scale = if value == 0.0 {
                    1.0
                } else {
                    value.abs().min(1.0).max(value.abs() * if self.single { 1e-2 } else { 1e-7 })
                };
                let moved = self.rounded(if step == 0.0 {
                    sign * value + 0.0
                } else {
                    tidy(sign * value + step * scale, 12)
                });
                let size = moved.abs();
                let cancelled = size != 0.0 && size < value.abs() * 1e-3;
                if self.may_reach(moved, reach) && !cancelled && !constants.contains(&(moved, reach)) {
                    constants.push((moved, reach));
                }
            }
            if self.exact_constants == 0 {
                self.exact_constants = constants.len();
            }
        }
        self.own_constants = count_own(&constants[..self.exact_constants]);
        self.constants = constants.into();
    }
}

impl Part for Floats {
    fn guide(&mut self, op: Op, bound: Number) {
        let end = if matches!(op, Op::Lt | Op::Gt) {
            Bound::Excluded(bound.float())
        } else {
            Bound::Included(bound.float())
        };
        let (mut low, mut high) = self.guided;
        let (least, most) = (Self::edge(end, -1.0, self.single), Self::edge(end, 1.0, self.single));
        if matches!(op, Op::Gt | Op::Ge | Op::Eq) && least.last > low.last {
            low = least;
        }
        if matches!(op, Op::Lt | Op::Le | Op::Eq) && most.last < high.last {
            high = most;
        }
        if low.last <= high.last {
            self.guided = (low, high);
        }
    }

    fn prepare(&mut self, hints: Hints) {
        self.find_window();
        let (smallest, largest) = self.powers();
        let mut decades = mapped(smallest..largest + 1, |power| decade(power - 2));
        // Across a very wide window, ordinary sizes get as many entries as all the others together.
        let (first, last) = (smallest.max(-3), largest.min(6));
        if largest - smallest > 24 && first <= last {
            for turn in 0..largest - smallest {
                decades.push(decade(first + turn % (last - first + 1) - 2));
            }
        }
        self.decades = decades.into();
        let spans_zero = self.window.0.nominal <= 0.0 && 0.0 <= self.window.1.nominal;
        self.tiny = if spans_zero && !self.single && smallest == -3 { 1e-3 } else { 0.0 };
        let width = (self.radius.max(1e-300) * 0.999).log10().floor() as i32;
        self.units = [
            decade(width.min(0)),
            decade((width - 1).min(0)),
            decade((width - 2).min(-2)),
            decade(width - 1),
        ];
        self.specials = self.find_specials((smallest, largest));
        self.exact_constants = 0;
        self.find_constants(hints);
    }
}
