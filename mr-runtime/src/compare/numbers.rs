//! When two numbers count as equal.

use super::gaps::Excess;
use super::terms::{Resolution, Terms, USUAL};
use super::{Comparator, Comparison};
use crate::base::float::ulp;
use crate::base::skip::refuse;
use crate::number::{Number, Operation, Real, Scalar, smaller};

/// How far apart two floats may be.
#[derive(Clone, Copy)]
pub enum Tolerance {
    Default,
    Exact,
    /// Any one of these suffices. Those not given are 0.
    Given {
        abs: f64,
        rel: f64,
        ulps: f64,
    },
}

impl Tolerance {
    pub fn given(abs: &impl Scalar, rel: &impl Scalar, ulps: &impl Scalar) -> Tolerance {
        let checked = |name: &str, amount: f64| {
            if amount >= 0.0 && amount.is_finite() {
                amount
            } else {
                refuse(format!("`tol({name} = {amount})` must be finite and not negative"))
            }
        };
        Tolerance::Given {
            abs: checked("abs", abs.real().value),
            rel: checked("rel", rel.real().value),
            ulps: checked("ulps", ulps.real().value),
        }
    }

    /// The share of the terms' size that is allowed.
    #[inline(always)]
    fn share(&self, single: bool) -> f64 {
        match *self {
            Tolerance::Default if single => USUAL[1],
            Tolerance::Default => USUAL[0],
            Tolerance::Exact => 0.0,
            Tolerance::Given { rel, .. } => rel,
        }
    }
}

impl Comparison {
    /// The common case, with as few steps as a debug build allows. False means that it needs a closer look.
    #[inline(always)]
    pub(super) fn clearly_holds(&self, op: Comparator, left: &Real, right: &Real) -> bool {
        let gap = left.value - right.value;
        let size = if left.size > right.size { left.size } else { right.size };
        let allowed = self.tolerance.share(left.single) * size;
        let shows_steps =
            2.0 * allowed < smaller!(smaller!(left.step, right.step), smaller!(left.size, right.size));
        allowed < f64::INFINITY
            && match op {
                Comparator::Eq => shows_steps && gap <= allowed && -gap <= allowed,
                Comparator::Le => gap <= 0.0 || (shows_steps && gap <= allowed),
                Comparator::Ge => gap >= 0.0 || (shows_steps && -gap <= allowed),
                Comparator::Lt => gap < 0.0,
                Comparator::Gt => gap > 0.0,
                Comparator::Ne => gap.abs() > 0.0,
            }
    }

    #[inline(always)]
    pub(crate) fn scalars<L: Scalar, R: Scalar>(&mut self, left: &L, right: &R) -> bool {
        let quick = L::FLOAT && self.notes.is_none() && !self.walk.exact;
        (quick && self.clearly_holds(self.walk.op, &left.real(), &right.real()))
            || self.numbers(left.number(), right.number())
    }

    pub(crate) fn numbers(&mut self, left: Number, right: Number) -> bool {
        let tolerant =
            !self.walk.exact && matches!(self.walk.op, Comparator::Eq | Comparator::Le | Comparator::Ge);
        let (mut near, mut far) = (left.real(), right.real());
        let floats = matches!(left, Number::Real(_)) || matches!(right, Number::Real(_));
        let single = near.single || far.single;
        if single
            && tolerant
            && !matches!(self.tolerance, Tolerance::Default)
            && (near.value as f32).is_finite()
            && (far.value as f32).is_finite()
        {
            // What is expected of an `f32` was computed more finely than the function could give it.
            (near.value, far.value) = ((near.value as f32).into(), (far.value as f32).into());
        }
        let gap = if floats { near.value - far.value } else { left.loosely(Operation::Sub, right).float() };
        let terms = Terms::of(left, right, self.walk.left_is_output);
        let allowed = match self.tolerance {
            _ if !tolerant => 0.0,
            Tolerance::Default if floats => {
                let is_equality = matches!(self.walk.op, Comparator::Eq);
                self.lost_steps += u64::from(is_equality && terms.resolution == Resolution::LostStep);
                terms.tolerance()
            }
            Tolerance::Given { abs, rel, ulps } => {
                let step = if floats {
                    ulp(near.value.abs().max(far.value.abs()).max(f64::MIN_POSITIVE), single)
                } else {
                    0.0
                };
                abs.max(rel * terms.size).max(ulps * step)
            }
            _ => 0.0,
        };
        let measurable = tolerant && gap.is_finite();
        if self.walk.op.holds(left.order(&right)) && !(measurable && floats && self.notes.is_some()) {
            return true;
        }
        if measurable && self.within(gap, allowed, floats.then_some(terms)) {
            return true;
        }
        if !measurable || !floats {
            self.excess = None;
        }
        self.walk.met_nan |= near.value.is_nan() || far.value.is_nan();
        self.explain(left, right, gap, (measurable && (floats || allowed > 0.0)).then_some(allowed));
        false
    }

    /// Whether a gap is allowed, or excused as rounding. Only `floats` can be excused.
    pub(super) fn within(&mut self, gap: f64, allowed: f64, floats: Option<Terms>) -> bool {
        let amount = match self.walk.op {
            Comparator::Le => gap,
            Comparator::Ge => -gap,
            _ => gap.abs(),
        } - allowed;
        let Some(terms) = floats else { return amount <= 0.0 };
        let excess = Excess { site: self.walk.site, amount, allowed, terms };
        let held = self.notes.as_mut().map_or(amount <= 0.0, |notes| notes.gaps.holds(gap, excess));
        if !held {
            self.excess = Some(excess);
        }
        held
    }

    fn explain(&mut self, left: Number, right: Number, gap: f64, allowed: Option<f64>) {
        let Some(trace) = self.trace() else { return };
        let shown = match left.loosely(Operation::Sub, right) {
            Number::Exact(exact) => format!("{:?}", exact.abs()),
            Number::Real(_) if left.real().single || right.real().single => format!("{:?}", gap.abs() as f32),
            Number::Real(_) => format!("{:?}", gap.abs()),
        };
        let gap = match allowed {
            _ if !gap.is_finite() => None,
            Some(allowed) if allowed > 0.0 => Some(format!("{shown} (allowed {allowed:.1e})")),
            _ => Some(shown),
        };
        trace.differ(&left, &right, gap);
        if left.float().is_nan() || right.float().is_nan() {
            trace.remark("a NaN never satisfies a comparison; if such inputs are not meant, leave them out with `domain`".into());
        } else if left.float().is_infinite() || right.float().is_infinite() {
            trace.remark(
                "an infinity equals only itself; if such inputs are not meant, leave them out with `domain`"
                    .into(),
            );
        }
    }

    /// For a type that only says whether it is within a relative and an absolute tolerance, as approx's traits do.
    pub(crate) fn approximately(&mut self, single: bool, equal: &dyn Fn(f64, f64) -> bool) -> bool {
        let (abs, rel) = match self.tolerance {
            Tolerance::Default if !self.walk.exact => (0.0, self.tolerance.share(single)),
            Tolerance::Given { abs, rel, ulps } if !self.walk.exact => {
                (abs, rel.max(ulps * if single { f32::EPSILON.into() } else { f64::EPSILON }))
            }
            _ => (0.0, 0.0),
        };
        let held = equal(abs, rel);
        if held && (self.notes.is_none() || self.walk.exact) {
            return true;
        }
        if self.walk.exact || !matches!(self.tolerance, Tolerance::Default) || !equal(f32::MAX.into(), rel) {
            return held || self.unequal();
        }
        // The least absolute tolerance that would do is the gap, and its ratio to the least relative one is the size.
        let gap = least_that_does(|abs| equal(abs, 0.0));
        let size = if gap > 0.0 { gap / least_that_does(|rel| equal(0.0, rel)) } else { 0.0 };
        let terms = Terms { size, single, step: f64::INFINITY, resolution: Resolution::Unstated };
        self.within(gap, if held { gap } else { 0.0 }, Some(terms))
    }
}

/// The least tolerance, to nine digits, that `does`.
fn least_that_does(does: impl Fn(f64) -> bool) -> f64 {
    if does(0.0) {
        return 0.0;
    }
    let (mut too_small, mut enough) = (0, f64::from(f32::MAX).to_bits());
    while enough - too_small > 1 << 20 {
        let middle = too_small + (enough - too_small) / 2;
        *if does(f64::from_bits(middle)) { &mut enough } else { &mut too_small } = middle;
    }
    f64::from_bits(enough)
}
