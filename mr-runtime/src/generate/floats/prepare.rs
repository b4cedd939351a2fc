//! What is worked out once for a range of floats: its ends, its window and the values worth trying.

use super::{Edge, Floats};
use crate::base::comparator::Comparator;
use crate::base::float::tidy;
use crate::generate::notable::Notable;
use crate::generate::{AnyGenerator, DEFAULT_WINDOW, Parts};
use crate::number::Number;
use crate::tape::constants::{Constants, Hints, LeaveWindow};
use crate::value::{Nesting, Precision, Shape, ShapeKind};
use std::ops::Bound;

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
            is_infinite: limits.0.last.is_infinite() || limits.1.last.is_infinite(),
            guided: limits,
            window: limits,
            middle: 0.0,
            radius: 0.0,
            grid: if single { -1 << 42 } else { -1 },
            decades: Box::default(),
            units: [(1.0, 1.0); 4],
            small_decades: Box::default(),
            least: 0.0,
            simplest: 0.0,
            notable: Notable::default(),
        };
        floats.simplest = floats.find_simplest();
        (limits.0.last <= limits.1.last).then_some(floats)
    }

    /// `side` is -1 for the lower end and 1 for the upper.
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
            Bound::Included(end) if end == side * f64::INFINITY => end,
            _ => nominal,
        };
        Edge { nominal, last }
    }

    /// Zero, or else the value nearest to it among those with the fewest decimal places.
    fn find_simplest(&self) -> f64 {
        let (low, high) = (self.limits.0.last, self.limits.1.last);
        if low <= 0.0 && 0.0 <= high {
            return 0.0;
        }
        let (near, sign) = if low > 0.0 { (low, 1.0) } else { (-high, -1.0) };
        for places in 0..309 {
            let (_, divisor) = decade(-places);
            for step in [0.0, 1.0] {
                let value = self.rounded(sign * ((near * divisor).floor() + step) / divisor);
                if self.allows(value) {
                    return value;
                }
            }
        }
        sign * near
    }

    fn find_window(&mut self) {
        let (reach, (least, most)) = (DEFAULT_WINDOW as f64, self.guided);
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

    fn find_specials(&self, (smallest, largest): (i32, i32)) -> Vec<f64> {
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
        for power in (smallest..=largest).step_by(stride as usize) {
            let (factor, divisor) = decade(power);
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
        if specials.is_empty() { vec![low.last] } else { specials }
    }

    /// The constants that a draw may reach, then their neighbours and negatives, and how many count as exact.
    fn find_constants(&self, hints: Hints) -> (Vec<(f64, LeaveWindow)>, usize) {
        const SIGNS: [f64; 8] = [1.0, 1.0, 1.0, -1.0, 1.0, 1.0, -1.0, -1.0];
        const STEPS: [f64; 8] = [0.0, 0.01, -0.01, 0.0, 1.0, -1.0, 0.01, -0.01];
        let (named, mut constants, mut exact) = (hints.numbers(), Vec::new(), 0);
        for (sign, step) in SIGNS.into_iter().zip(STEPS) {
            for &(number, leave) in &named {
                if let Some(value) = self.beside(sign * number.float(), step)
                    && self.may_reach(value, leave)
                    && !constants.contains(&(value, leave))
                {
                    constants.push((value, leave));
                }
            }
            if exact == 0 {
                exact = constants.len();
            }
        }
        (constants, exact)
    }

    /// A step away from a constant, unless the step all but cancels it.
    fn beside(&self, constant: f64, step: f64) -> Option<f64> {
        // Steps are of the constant's own scale where that is small, and stay well above an ulp where it is large.
        let size = constant.abs();
        let scale =
            if size == 0.0 { 1.0 } else { size.min(1.0).max(size * if self.single { 1e-2 } else { 1e-7 }) };
        let value =
            self.rounded(if step == 0.0 { constant + 0.0 } else { tidy(constant + step * scale, 12) });
        (value == 0.0 || value.abs() >= size * 1e-3).then_some(value)
    }
}

impl AnyGenerator for Floats {
    fn parts(&mut self) -> Parts<'_> {
        Vec::new()
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        let end = if matches!(op, Comparator::Lt | Comparator::Gt) {
            Bound::Excluded(bound.float())
        } else {
            Bound::Included(bound.float())
        };
        let (mut low, mut high) = self.guided;
        let (least, most) = (Self::edge(end, -1.0, self.single), Self::edge(end, 1.0, self.single));
        if matches!(op, Comparator::Gt | Comparator::Ge | Comparator::Eq) && least.last > low.last {
            low = least;
        }
        if matches!(op, Comparator::Lt | Comparator::Le | Comparator::Eq) && most.last < high.last {
            high = most;
        }
        if low.last <= high.last {
            self.guided = (low, high);
        }
    }

    fn prepare(&mut self, hints: Hints) {
        self.find_window();
        let (smallest, largest) = self.powers();
        let mut powers: Vec<_> = (smallest..=largest).collect();
        // Across a very wide window, ordinary sizes get as many entries as all the others together.
        let (first, last) = (smallest.max(-3), largest.min(6));
        if largest - smallest > 24 && first <= last {
            powers.extend((first..=last).cycle().take((largest - smallest) as usize));
        }
        self.decades = powers.into_iter().map(|power| decade(power - 2)).collect();
        let spans_zero = self.window.0.nominal <= 0.0 && 0.0 <= self.window.1.nominal;
        let lowest = if spans_zero { smallest.min(if self.single { -4 } else { -6 }) } else { smallest };
        self.small_decades = (lowest..smallest).map(|power| decade(power - 2)).collect();
        // A narrow window asks for small numbers.
        self.least = if spans_zero { 10f64.powi(lowest).min(self.radius / 500.0) } else { 0.0 };
        let width = (self.radius.max(1e-300) * 0.999).log10().floor() as i32;
        self.units = [
            decade(width.min(0)),
            decade((width - 1).min(0)),
            decade((width - 2).min(-2)),
            decade(width - 1),
        ];
        let (constants, exact) = self.find_constants(hints);
        self.notable = Notable::new(constants, exact, self.find_specials((lowest, largest)));
    }

    fn shape(&self, _: &Constants, _: &mut Nesting) -> Shape {
        let precision = if self.single { Precision::Single } else { Precision::Double };
        Shape::of::<f64>(ShapeKind::Number(precision, self.window()))
    }
}
