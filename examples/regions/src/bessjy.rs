//! The Bessel function of the first kind, of order `y` at `x`.
//!
//! The paper's routine returns four values, of which its relation uses only this one. Each of three methods
//! serves a part of the domain: the power series, Hankel's expansion, and Miller's backward recurrence.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The power series does not alternate.
    UnsignedSeries,
    /// The power series has too few terms.
    ShortSeries,
    /// The gamma function lacks the corrections to Stirling's formula.
    RoughGamma,
    /// Hankel's expansion adds π/4 to the phase where it should subtract it.
    WrongPhase,
    /// Hankel's expansion is also used for orders that are far too high.
    EagerExpansion,
    /// The recurrence starts from no higher than order 110.
    CappedStart,
    /// The recurrence starts above the order, but not always above `x`.
    LowStart,
    /// The recurrence's sum counts its last term twice.
    DoubledTerm,
    /// A step of the recurrence that nearly cancels is taken for zero.
    FlushedStep,
    /// Order 0 gives 0.
    ZeroOrder,
}

#[metamorphic(source(x = 1.0..=100.0, y = 1.0..=100.0))]
#[metamorphic(name = recurrence, rel = "f(x, y - 1) + f(x, y + 1) == 2*y/x * f")]
pub fn bessjy(x: f64, y: f64) -> f64 {
    with_fault(None, x, y)
}

/// For `x` from 1 to 100 and `order` from 0 to 101.
pub fn with_fault(fault: Option<Fault>, x: f64, order: f64) -> f64 {
    let version = Version(fault);
    let reach = if version.is(Fault::EagerExpansion) { 100.0 } else { 16.0 };
    if version.is(Fault::ZeroOrder) && order == 0.0 {
        0.0
    } else if x * x < 8.0 * (order + 1.0) {
        version.series(x, order)
    } else if x > 30.0 + order * order / reach {
        version.expansion(x, order)
    } else {
        version.recurrence(x, order)
    }
}

struct Version(Option<Fault>);

impl Version {
    fn is(&self, fault: Fault) -> bool {
        self.0 == Some(fault)
    }

    /// (x/2)^order / Γ(order + 1), with Stirling's series for the gamma function.
    fn leading_term(&self, x: f64, order: f64) -> f64 {
        let (mut z, mut product) = (order + 1.0, 1.0);
        while z < 30.0 {
            (z, product) = (z + 1.0, product * z);
        }
        let coefficients = [-1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
        let correction = coefficients.iter().fold(0.0, |sum, coefficient| sum / (z * z) + coefficient) / z;
        let correction = if self.is(Fault::RoughGamma) { 0.0 } else { correction };
        product * (order * (x / 2.0).ln() - (z - 0.5) * z.ln() + z - TAU.ln() / 2.0 - correction).exp()
    }

    fn series(&self, x: f64, order: f64) -> f64 {
        let terms = if self.is(Fault::ShortSeries) { 10 } else { 25 };
        let step = x * x / if self.is(Fault::UnsignedSeries) { 4.0 } else { -4.0 };
        let sum = (1..terms).rev().map(f64::from).fold(1.0, |sum, k| 1.0 + sum * step / (k * (k + order)));
        self.leading_term(x, order) * sum
    }

    fn expansion(&self, x: f64, order: f64) -> f64 {
        let (mut term, mut sums) = (1.0, [1.0, 0.0, 0.0, 0.0]);
        for k in 1..50 {
            let odd = (2 * k - 1) as f64;
            term *= (4.0 * order * order - odd * odd) / (8.0 * x * k as f64);
            sums[k % 4] += term;
        }
        let phase = x - order * FRAC_PI_2 + if self.is(Fault::WrongPhase) { FRAC_PI_4 } else { -FRAC_PI_4 };
        (2.0 / (PI * x)).sqrt() * ((sums[0] - sums[2]) * phase.cos() - (sums[1] - sums[3]) * phase.sin())
    }

    /// Recurs down from a high order with any starting values, and scales the result by Neumann's sum of
    /// every other order.
    fn recurrence(&self, x: f64, order: f64) -> f64 {
        let (whole, fraction) = (order as u32, order.fract());
        let start = match if self.is(Fault::LowStart) { order } else { order.max(x) } as u32 + 60 {
            start if self.is(Fault::CappedStart) => start.min(110),
            start => start,
        };
        let (mut above, mut here, mut wanted, mut sum) = (0.0, 1e-100_f64, 0.0, 0.0);
        for n in (1..=start).rev() {
            if n == whole {
                wanted = here;
            }
            if n % 2 == 0 {
                let k = f64::from(n / 2);
                sum = (fraction + 2.0 * k) * here + sum * (fraction + k) / (k + 1.0);
            }
            let below = 2.0 * (fraction + f64::from(n)) / x * here - above;
            let is_flushed = self.is(Fault::FlushedStep) && n == whole + 1 && below.abs() < 0.02 * here.abs();
            (above, here) = (here, if is_flushed { 0.0 } else { below });
        }
        sum += if self.is(Fault::DoubledTerm) { 2.0 * here } else { here };
        self.leading_term(x, fraction) * if whole == 0 { here } else { wanted } / sum
    }
}

#[test]
fn half_orders_have_their_closed_forms() {
    for x in (10..=1000).map(|step| f64::from(step) * 0.1) {
        let scale = (2.0 / (PI * x)).sqrt();
        assert!((bessjy(x, 0.5) - scale * x.sin()).abs() < 1e-12, "{x}");
        assert!((bessjy(x, 1.5) - scale * (x.sin() / x - x.cos())).abs() < 1e-12, "{x}");
    }
}
