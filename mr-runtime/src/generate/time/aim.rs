//! Comes up with dates, times and spans, and favours those at which calendar code goes wrong.

use super::civil::{date, day_number, is_leap};
use super::moments::Moments;
use super::{DAY, HOUR, MINUTE, Measure, SECOND};
use crate::base::random::scrambled;
use crate::generate::Source;
use crate::tape::style::Tactic;
use std::ops::RangeInclusive;

/// Centuries with and without a leap day, the ends of 32-bit Unix time, and years with a 53rd week.
const YEARS: [i128; 10] = [1900, 1969, 1970, 1999, 2000, 2020, 2024, 2026, 2038, 2100];

fn pick(options: &[i128], source: &mut Source) -> i128 {
    options[source.roll(options.len())]
}

fn within(range: &RangeInclusive<i128>, bits: [u64; 2]) -> i128 {
    let wide = i128::from(bits[0] >> 1) << 64 | i128::from(bits[1]);
    range.start() + wide % (range.end() - range.start() + 1)
}

fn floor_to(nanos: i128, unit: i128) -> i128 {
    nanos - nanos.rem_euclid(unit)
}

impl Moments {
    pub(super) fn fresh(&self, source: &mut Source) -> i128 {
        let (tactic, earlier) = (source.odds[source.roll(16)], source.originals().moment);
        let aimed = match (tactic, earlier) {
            (Tactic::Uniform | Tactic::LogUniform, _) => self.uniform(source),
            (Tactic::Echo, Some(earlier)) => earlier + pick(&[0, 0, 1, -1], source) * self.step(source),
            (Tactic::Rising, Some(earlier)) => earlier + self.step(source),
            (Tactic::Special | Tactic::Sweep, _) if source.roll(5) == 0 => self.near_an_end(source),
            (Tactic::Small, _) => self.in_cluster(source),
            _ => self.notable(matches!(tactic, Tactic::Constant | Tactic::Near), source),
        };
        let aimed = floor_to(aimed, self.measure.grain());
        let nanos = if self.window.contains(&aimed) { aimed } else { self.uniform(source) };
        source.originals().moment = Some(nanos);
        nanos
    }

    /// Most are whole seconds, as most real ones are.
    fn uniform(&self, source: &mut Source) -> i128 {
        let (low, high, grain) = (*self.window.start(), *self.window.end(), self.measure.grain());
        let nanos = floor_to(within(&(low..=high + grain - 1), [source.bits(), source.bits()]), grain);
        let rounded = floor_to(nanos, pick(&[1, SECOND / 1000, SECOND, SECOND, SECOND, MINUTE], source));
        if rounded >= low { rounded } else { nanos }
    }

    fn near_an_end(&self, source: &mut Source) -> i128 {
        let inward = pick(&[0, 0, self.measure.grain()], source);
        pick(&[self.window.start() + inward, self.window.end() - inward], source)
    }

    /// A constant that lies in the range, if there is one.
    fn constant(&self, range: RangeInclusive<i128>, source: &mut Source) -> Option<i128> {
        let fitting: Vec<i128> = self.constants.iter().copied().filter(|it| range.contains(it)).collect();
        (!fitting.is_empty()).then(|| pick(&fitting, source))
    }

    /// A distance that code may compare with: one or a few of some unit, or as many as a constant says.
    fn step(&self, source: &mut Source) -> i128 {
        let units: &[i128] = match self.measure {
            Measure::Date => &[DAY],
            Measure::TimeOfDay => &[1, SECOND, MINUTE, HOUR],
            Measure::Instant | Measure::Span => &[1, SECOND / 1000, SECOND, SECOND, MINUTE, HOUR, DAY, DAY],
        };
        let count = match self.constant(1..=1 << 32, source) {
            Some(constant) if source.roll(2) == 0 => constant + pick(&[0, 0, 1, -1], source),
            _ => pick(&[1, 1, 1, 2, 3, 7, 24, 28, 30, 31, 60, 365, 366], source),
        };
        count * pick(units, source)
    }

    /// All values of the group lie close together, so that some are equal and some share a day.
    fn in_cluster(&self, source: &mut Source) -> i128 {
        let shared = source.memory.shared_bits;
        let anchor = within(&self.window, [scrambled(shared), scrambled(!shared)]);
        let (anchor, unit) = match self.measure {
            Measure::Date => (anchor, DAY),
            Measure::Span => (0, SECOND),
            Measure::TimeOfDay => (floor_to(anchor, HOUR), 30 * MINUTE),
            Measure::Instant => {
                (floor_to(anchor, DAY), [SECOND, HOUR, 12 * HOUR, DAY][(shared >> 8 & 3) as usize])
            }
        };
        anchor + unit * source.roll(5) as i128
    }

    fn notable(&self, by_constants: bool, source: &mut Source) -> i128 {
        match self.measure {
            Measure::Span => pick(&[0, 1, 1, 1, 1, -1, -1], source) * self.step(source),
            Measure::TimeOfDay => self.notable_time(by_constants, source),
            Measure::Date | Measure::Instant => {
                let (day, time) =
                    (self.notable_day(by_constants, source), self.notable_time(by_constants, source));
                // A short window has few such days, but it has midnights.
                let is_inside = self.window.contains(&(day * DAY));
                time + if is_inside { day * DAY } else { floor_to(self.uniform(source), DAY) }
            }
        }
    }

    fn notable_day(&self, by_constants: bool, source: &mut Source) -> i128 {
        let [any_year, month, day] = date(self.uniform(source).div_euclid(DAY));
        let year = match source.roll(4) {
            0 => pick(&YEARS, source),
            1 => self
                .constant(1000..=9999, source)
                .map_or(any_year, |year| year + pick(&[0, 0, 1, -1], source)),
            _ => any_year,
        };
        if by_constants && source.roll(4) != 0 {
            let month = self.constant(1..=12, source).filter(|_| source.roll(4) != 0).unwrap_or(month);
            let day = self.constant(1..=31, source).filter(|_| source.roll(4) != 0).unwrap_or(day);
            return day_number([year, month, day]) + pick(&[0, 0, 0, 0, 1, -1], source);
        }
        day_number(match source.roll(10) {
            0 | 1 => [(year..).find(|&year| is_leap(year)).unwrap_or(year), 2, 29],
            2 => [year, 2, 28],
            3 => [year, 3, 1],
            4 => [year, 12, 31],
            5 => [year, 1, 1],
            6 => [year, month, 1],
            7 => [year, month, pick(&[28, 29, 30], source)],
            _ => [year, month, 31],
        })
    }

    fn notable_time(&self, by_constants: bool, source: &mut Source) -> i128 {
        let (hour, minute) = (source.roll(24) as i128, source.roll(60) as i128);
        let time = match source.roll(8) {
            _ if by_constants => {
                let hour = self.constant(0..=24, source).unwrap_or(hour);
                let minute = self.constant(0..=59, source).filter(|_| source.roll(2) == 0).unwrap_or(0);
                hour * HOUR + minute * MINUTE + pick(&[0, 0, SECOND, -SECOND], source)
            }
            0..=2 => 0,
            3 => DAY - 1,
            4 => DAY - SECOND,
            5 => 12 * HOUR,
            6 => hour * HOUR,
            _ => hour * HOUR + minute * MINUTE,
        };
        time.rem_euclid(DAY)
    }
}
