//! Visits the numbers in a call's arguments, to move them a little or to read them.

use crate::base::float::ulp;
use crate::tape::Choice;

/// Floats share this many buckets, and integers the rest. The probe moves one bucket at a time.
pub(crate) const FLOAT_BUCKETS: usize = 32;
pub(crate) const BUCKETS: usize = FLOAT_BUCKETS + 16;

/// How many ulps of each input the rounding of a call may stand for.
const ULPS_ALLOWED: f64 = 8.0;

/// What is done to the numbers in the arguments of every call of a group.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Nudge {
    #[default]
    Nothing,
    /// Notes each number.
    Read,
    /// Moves one bucket up or down by a long step, which shows the slope above the noise.
    Bucket { bucket: usize, sign: f64 },
    /// Moves every number by a long step, each in its own direction.
    All { pattern: u64, sign: f64 },
    /// Moves every float by a few ulps, each in its own direction.
    Ulps { pattern: u64, ulps: f64 },
}

impl Nudge {
    pub(crate) fn moves(self) -> bool {
        !matches!(self, Nudge::Nothing | Nudge::Read)
    }
}

/// Applies a [`Nudge`] to the numbers that it is shown, and counts them.
#[derive(Default)]
pub struct Nudger {
    pub(crate) nudge: Nudge,
    pub(crate) floats: usize,
    pub(crate) ints: usize,
    /// The share of a long step that rounding explains.
    pub(crate) share: f64,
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
        let (place, long) = (self.floats, if single { 128.0 } else { f64::from(1 << 20) });
        self.floats += 1;
        let ulps = match self.nudge {
            Nudge::Read => {
                self.read.push(Choice::Float(value));
                return value;
            }
            Nudge::Bucket { bucket, sign } if bucket == place % FLOAT_BUCKETS => {
                self.share = self.share.max(ULPS_ALLOWED / long);
                sign * long
            }
            Nudge::All { pattern, sign } => sign * long * direction(pattern, place),
            Nudge::Ulps { pattern, ulps } => ulps * direction(pattern, place),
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
            Nudge::Bucket { bucket, sign } if bucket == FLOAT_BUCKETS + place % (BUCKETS - FLOAT_BUCKETS) => {
                self.share =
                    self.share.max(ULPS_ALLOWED * f64::EPSILON * value.unsigned_abs() as f64 / step as f64);
                sign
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
