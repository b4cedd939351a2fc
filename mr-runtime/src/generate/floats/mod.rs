//! Floats from a range.
//!
//! Unless a bound or a constant asks for them, draws keep clear of sizes below 1e-6 (`f32`: 1e-4) and of values an ulp
//! from a bound. There correct code loses a step to rounding, and a true strict inequality would fail on a tie.

mod far;
mod prepare;

use super::Source;
use super::notable::Notable;
use crate::base::random::index;
use crate::tape::constants::LeaveWindow;
use crate::tape::style::Tactic;
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::Window;

/// One end of a range.
#[derive(Clone, Copy)]
struct Edge {
    /// As it was written.
    nominal: f64,
    /// The last value inside.
    last: f64,
}

/// A range of `f64`s or `f32`s. Most draws fall in its *window*: all of it if both ends are given, and else the part
/// near zero or near the given end.
pub(crate) struct Floats {
    /// Whether the values are `f32`s.
    single: bool,
    /// What may be drawn at all.
    limits: (Edge, Edge),
    /// Whether each limit is only the type's.
    open: (bool, bool),
    /// Whether a limit is an infinity that the range holds.
    is_infinite: bool,
    /// The limits, narrowed by `when` and `valid`.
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
    /// The same for the sizes from there down to `least`, which are drawn less often.
    small_decades: Box<[(f64, f64)]>,
    /// No uniform draw is nearer to zero.
    least: f64,
    simplest: f64,
    notable: Notable<f64>,
}

impl Floats {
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

    fn window(&self) -> Window {
        Window {
            low: self.window.0.nominal,
            high: self.window.1.nominal,
            bounded: !self.open.0 && !self.open.1,
        }
    }

    fn in_window(&self, value: f64) -> bool {
        self.window.0.last <= value && value <= self.window.1.last
    }

    #[inline(always)]
    pub(crate) fn draw(&self, source: &mut Source) -> f64 {
        if source.uses_tape() { self.draw_with_tape(source) } else { self.fresh(source) }
    }

    fn draw_with_tape(&self, source: &mut Source) -> f64 {
        let read = |choice| match choice {
            Choice::Float(value) => Some(self.rounded(value)).filter(|&value| self.allows(value)),
            Choice::Int(_) => None,
        };
        let reach = source.reach;
        let is_near = |&value: &f64| {
            self.in_window(value) || reach.is_some_and(|it| it.admits(ChoiceKind::Number, value as i128))
        };
        let dictated = source.dictated(self.simplest, read, is_near);
        let value = dictated.unwrap_or_else(|| self.fresh(source));
        let simplest = if self.simplest == 0.0 { 0.0 } else { self.shortest(self.simplest) };
        let slot =
            Slot { kind: ChoiceKind::Number, simplest: Choice::Float(simplest), window: self.window() };
        source.record(Choice::Float(self.shortest(value)), slot);
        value
    }

    /// An `f32` is recorded as its shortest decimal, so that shrinking sees 0.1 and not 0.100000001490116.
    fn shortest(&self, value: f64) -> f64 {
        if !self.single {
            return value;
        }
        (value as f32).to_string().parse().ok().filter(|&short| self.rounded(short) == value).unwrap_or(value)
    }

    /// Comes up with a value, and does not record it.
    fn fresh(&self, source: &mut Source) -> f64 {
        const PER_STEP: f64 = 1.0 / (1u64 << 63) as f64;
        let bits = source.bits();
        let uniform = self.middle + self.radius * ((bits as i64 & self.grid) as f64 * PER_STEP);
        let mut value = match source.odds[(bits & 15) as usize] {
            Tactic::Uniform => uniform,
            Tactic::Special => self.notable.special(bits),
            tactic => self.unusual(tactic, bits, uniform, source),
        };
        if value == uniform && value < self.least && value > -self.least {
            value = self.least.copysign(value);
        }
        if self.single {
            value = value as f32 as f64;
        }
        if !(self.guided.0.last <= value && value <= self.guided.1.last) {
            value = self.notable.specials[0];
        }
        source.memory.floats[source.memory.floats_seen & 3] = value;
        source.memory.floats_seen += 1;
        value
    }

    fn unusual(&self, tactic: Tactic, bits: u64, uniform: f64, source: &mut Source) -> f64 {
        if self.is_infinite
            && let Some(far) = self.far(source)
        {
            return far;
        }
        let seen = source.memory.floats_seen;
        let value = match tactic {
            Tactic::Constant | Tactic::Near if self.notable.exact > 0 => {
                return self.by_constant(tactic, bits, uniform, source);
            }
            Tactic::Special | Tactic::Constant => return self.notable.special(bits),
            Tactic::Sweep => match self.notable.swept(source) {
                Some((value, leave)) => return self.reached(value, leave, uniform, source),
                None => uniform,
            },
            Tactic::Small => {
                let step = index(bits, 2 + (source.memory.shared_bits >> 8 & 7) as usize) as f64;
                let step = if source.memory.shared_bits & 0x3000 == 0 { step * 0.5 } else { step };
                let downward = self.window.1.last <= 0.0 || (self.window.0.last < 0.0 && bits & 0x30 == 0);
                if downward { self.notable.specials[0] - step } else { self.notable.specials[0] + step }
            }
            Tactic::Round => {
                let (factor, divisor) = self.units[(bits >> 4 & 3) as usize];
                (uniform / factor * divisor) as i64 as f64 * factor / divisor
            }
            Tactic::LogUniform | Tactic::Near => {
                let is_small = bits & 0x70 == 0 && !self.small_decades.is_empty();
                let decades = if is_small { &self.small_decades } else { &self.decades };
                let (factor, divisor) = decades[index(bits, decades.len())];
                let size = (100 + (((bits >> 40 & 0xffff) * 900) >> 16)) as f64 * factor / divisor;
                if uniform < 0.0 { -size } else { size }
            }
            Tactic::Echo if seen > 0 => {
                let earlier = source.memory.floats[index(bits, seen.min(4))];
                match bits >> 4 & 15 {
                    // A step from a fraction could leave a few ulps where 0 is meant, or land an ulp from a bound.
                    0 | 1 if earlier == earlier as i32 as f64 => earlier + 1.0,
                    2 | 3 if earlier == earlier as i32 as f64 => earlier - 1.0,
                    4 => 0.0 - earlier,
                    5 => earlier * 2.0,
                    _ => earlier,
                }
            }
            Tactic::Rising if seen > 0 => {
                let (from, top) = (source.memory.floats[(seen - 1) & 3], self.window.1.nominal);
                from + (top - from) * (1 + (bits >> 8 & 0xff)) as f64 / 1024.0
            }
            Tactic::Uniform | Tactic::Echo | Tactic::Rising => return uniform,
        };
        if self.in_window(value) { value } else { uniform }
    }

    fn by_constant(&self, tactic: Tactic, bits: u64, uniform: f64, source: &mut Source) -> f64 {
        let (value, leave) = self.notable.constant(tactic, bits);
        if matches!(tactic, Tactic::Constant) {
            return self.reached(value, leave, uniform, source);
        }
        let more = source.bits();
        if more & 7 == 0 {
            return self.reached(value * (2 + index(more, 10)) as f64, LeaveWindow::Never, uniform, source);
        }
        let share = (1 + (more >> 8 & 0xff)) as f64 / if more & 8 == 0 { 320.0 } else { 4096.0 };
        self.reached(value * if more & 0x10 == 0 { 1.0 + share } else { 1.0 - share }, leave, uniform, source)
    }

    /// The value if this draw may go that far, and else the uniform one.
    fn reached(&self, value: f64, leave: LeaveWindow, uniform: f64, source: &mut Source) -> f64 {
        let allowed = self.in_window(value) || (self.may_reach(value, leave) && leave.is_granted(source));
        if allowed { value } else { uniform }
    }

    fn may_reach(&self, value: f64, leave: LeaveWindow) -> bool {
        let (low, high) = if leave == LeaveWindow::Never { self.window } else { self.guided };
        (low.last..=high.last).contains(&value)
    }
}
