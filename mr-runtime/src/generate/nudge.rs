//! Visits the numbers in a call's arguments, to move them a little or to read them.

use crate::base::float::ulp;
use crate::tape::Choice;

/// Floats share this many buckets, and integers the rest. The probe moves one bucket at a time.
pub(crate) const FLOAT_BUCKETS: usize = 32;
pub(crate) const BUCKETS: usize = FLOAT_BUCKETS + 16;

/// What is done to the numbers in the arguments of every call of a group.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Nudge {
    #[default]
    Nothing,
    /// Notes each number.
    Read,
    /// Moves one bucket of floats by this many ulps, or one of integers by a step in that direction.
    Bucket { bucket: usize, ulps: f64 },
    /// Moves every float by about this many ulps, each in its own direction.
    All { pattern: u64, ulps: f64 },
}

impl Nudge {
    pub(crate) fn moves(self) -> bool {
        !matches!(self, Nudge::Nothing | Nudge::Read)
    }
}

/// Applies a `Nudge` to the numbers that it is shown, and counts them.
#[derive(Default)]
pub struct Nudger {
    pub(crate) nudge: Nudge,
    pub(crate) floats: usize,
    pub(crate) ints: usize,
    /// The least that an integer was moved by, in ulps of an `f64`.
    pub(crate) int_ulps: Option<f64>,
    /// Whether a moved number was kept.
    pub(crate) moved: bool,
    /// Whether an argument could not move, since it would have left its domain.
    pub(crate) held_back: bool,
    pub(crate) read: Vec<Choice>,
}

/// ±1, ±2 or ±3, and never the same for two places that follow each other.
pub(crate) fn direction(pattern: u64, place: usize) -> f64 {
    let seed = pattern.wrapping_mul(0x1_0001) ^ place as u64;
    let size = (1 + (place as u64 + pattern) % 3) as f64;
    if crate::base::random::scrambled(seed) & 1 == 0 { size } else { -size }
}

impl Nudger {
    pub(crate) fn new(nudge: Nudge) -> Nudger {
        Nudger { nudge, ..Nudger::default() }
    }

    pub(crate) fn float(&mut self, value: f64, single: bool) -> f64 {
        let place = self.floats;
        self.floats += 1;
        let ulps = match self.nudge {
            Nudge::Read => {
                self.read.push(Choice::Float(value));
                return value;
            }
            Nudge::Bucket { bucket, ulps } if bucket == place % FLOAT_BUCKETS => ulps,
            Nudge::All { pattern, ulps } => ulps * direction(pattern, place),
            _ => return value,
        };
        let moved = value + ulps * ulp(value, single);
        let finite = if single { (moved as f32).is_finite() } else { moved.is_finite() };
        self.moved |= finite;
        if finite { moved } else { value }
    }

    /// An integer is exact, but the floats that the function makes from it are not.
    pub(crate) fn int(&mut self, value: i128) -> i128 {
        let (place, step) = (self.ints, 1 + (value.unsigned_abs() >> 32) as i128);
        self.ints += 1;
        let sign = match self.nudge {
            Nudge::Read => {
                self.read.push(Choice::Int(value));
                return value;
            }
            Nudge::Bucket { bucket, ulps } if bucket == FLOAT_BUCKETS + place % (BUCKETS - FLOAT_BUCKETS) => {
                let moved_by = step as f64 / (f64::EPSILON * value.unsigned_abs() as f64);
                self.int_ulps = Some(self.int_ulps.map_or(moved_by, |least| least.min(moved_by)));
                ulps
            }
            _ => return value,
        };
        // Zero is often outside what a function accepts, even where no domain says so.
        let moved = value.saturating_add(if sign < 0.0 { -step } else { step });
        let kept = moved != 0 && value != 0;
        self.moved |= kept;
        if kept { moved } else { value }
    }
}
