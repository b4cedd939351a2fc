//! The default tolerance of two floats, which follows from the terms that they were computed from.

use crate::number::{Number, Real};

/// The default tolerance as a share of the terms' size, for `f64` and for `f32`.
pub(super) const USUAL: [f64; 2] = [1e-9, 1e-4];
/// The least that it is narrowed to, for the sake of a step.
const NARROWEST: [f64; 2] = [1e-12, 1e-5];

/// The smallest difference that a comparison asserts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resolution {
    /// Nothing was added that is far smaller than the rest.
    Unstated,
    /// An addend that is small beside the rest, as the 1 of `eq(f + 1)` on a large output.
    Step,
    /// An addend too small to be told from rounding.
    LostStep,
    /// The output is an integer.
    Unit,
}

/// What is known of two compared numbers besides their difference.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) size: f64,
    /// Whether they have only the precision of an `f32`.
    pub(crate) single: bool,
    /// The smallest addend. It is infinite if nothing was added.
    pub(crate) step: f64,
    pub(crate) resolution: Resolution,
}

impl Terms {
    /// `left_is_output` says that the function returned `left` as it is.
    pub(super) fn of(left: Number, right: Number, left_is_output: bool) -> Terms {
        let (near, far) = (left.real(), right.real());
        // An `f32` parameter in a formula does not make an `f64` output any less precise.
        let is_diluted = left_is_output && f64::from(far.value as f32) != far.value;
        let single = near.single || (far.single && !is_diluted);
        let size = near.size.max(far.size);
        // In `f2 - f == 1` the other side is an addend too.
        let step_of = |sum: Real, other: Real| match sum.step.is_finite() && !left_is_output {
            true => sum.step.min(other.value.abs()),
            false => sum.step,
        };
        let step = step_of(near, far).min(step_of(far, near));
        let resolution = match step {
            _ if left_is_output && matches!(left, Number::Exact(_)) => Resolution::Unit,
            _ if step == 0.0 || step > size / 100.0 || step.is_nan() => Resolution::Unstated,
            _ if step > size * NARROWEST[usize::from(single)] => Resolution::Step,
            _ => Resolution::LostStep,
        };
        Terms { size, single, step, resolution }
    }

    /// The tolerance if no step were asserted.
    pub(crate) fn usual_tolerance(&self) -> f64 {
        self.size * USUAL[usize::from(self.single)]
    }

    /// The widest gap that still tells the step from no step.
    pub(crate) fn widest_gap(&self) -> f64 {
        let narrowest = self.size * NARROWEST[usize::from(self.single)];
        match self.resolution {
            Resolution::Step => narrowest.max(self.step / 2.0),
            Resolution::Unit => narrowest.max(0.5),
            Resolution::Unstated | Resolution::LostStep => f64::INFINITY,
        }
    }

    pub(super) fn tolerance(&self) -> f64 {
        self.usual_tolerance().min(self.widest_gap())
    }
}
