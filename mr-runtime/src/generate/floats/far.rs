//! Draws toward an end of a range that is closed at an infinity. Such a range keeps the default window, since uniform
//! draws from all of it would be near the largest float.

use super::Floats;
use crate::base::float::tidy;
use crate::base::random::index;
use crate::generate::Source;

impl Floats {
    /// One time in five, that infinity or a number between it and the window.
    pub(super) fn far(&self, source: &mut Source) -> Option<f64> {
        if source.roll(5) != 0 {
            return None;
        }
        let bits = source.bits();
        let is_upward = self.limits.1.last.is_infinite() && (self.limits.0.last.is_finite() || bits & 1 == 0);
        let (sign, edge) = if is_upward { (1.0, self.window.1) } else { (-1.0, self.window.0) };
        let largest = if self.single { f32::MAX.into() } else { f64::MAX };
        let from = edge.nominal.abs().max(1.0).log10();
        let log_uniform =
            |to: f64| tidy(10f64.powf(from + (to - from) * index(bits, 1 << 16) as f64 / 65536.0), 3);
        let size = match bits >> 1 & 7 {
            0..3 => f64::INFINITY,
            3 => largest,
            4 => log_uniform(largest.log10()),
            // The limits of the integer types, and of whole floats, lie in these decades.
            _ => log_uniform(from + 18.0),
        };
        Some(sign * size).filter(|&value| (self.guided.0.last..=self.guided.1.last).contains(&value))
    }
}
