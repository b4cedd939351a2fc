//! Floats that carry the size of the terms they were computed from, which is what rounding scales with.

use super::{Exact, Operation, Scalar};
use crate::base::skip::Skip;
use std::fmt;

/// A float, or the result of arithmetic on one.
#[derive(Clone, Copy)]
pub struct Real {
    pub(crate) value: f64,
    /// At least `|value|`, and far more after terms have cancelled.
    pub(crate) size: f64,
    /// The smallest addend, as the 1 of `f + 1`. It is infinite if nothing was added.
    pub(crate) step: f64,
    /// Whether any term was an `f32`.
    pub(crate) single: bool,
}

/// `f64::abs` with no call. In a debug build that saves the benchmark's `area` 3% of its instructions.
macro_rules! magnitude {
    ($value:expr) => {
        if $value < 0.0 { -$value } else { $value }
    };
}
pub(crate) use magnitude;

/// The smaller of two floats, for the same reason.
macro_rules! smaller {
    ($one:expr, $other:expr) => {{
        let (one, other) = ($one, $other);
        if other < one { other } else { one }
    }};
}
pub(crate) use smaller;

impl From<f64> for Real {
    fn from(value: f64) -> Self {
        value.real()
    }
}

impl Real {
    #[inline(always)]
    pub(crate) fn plain(operation: Operation, left: f64, right: f64) -> f64 {
        match operation {
            Operation::Add => left + right,
            Operation::Sub => left - right,
            Operation::Mul => left * right,
            Operation::Div => left / right,
            Operation::Rem => left % right,
        }
    }

    pub(crate) fn apply(operation: Operation, left: &Real, right: &Real) -> Real {
        let (near, far) = (magnitude!(left.value), magnitude!(right.value));
        let (size, step) = match operation {
            Operation::Add | Operation::Sub => {
                (left.size + right.size, smaller!(smaller!(near, left.step), smaller!(far, right.step)))
            }
            Operation::Mul => {
                let (one, other) = (left.size * far, right.size * near);
                let step = smaller!(smaller!(f64::INFINITY, left.step * far), right.step * near);
                (if one > other { one } else { other }, step)
            }
            Operation::Div => (left.size.max(near / far * right.size) / far, left.step / far),
            Operation::Rem => (left.size, left.step),
        };
        let value = Real::plain(operation, left.value, right.value);
        let result = Real { value, size, step, single: left.single || right.single };
        if size < f64::INFINITY { result } else { result.beyond_range(operation, left, right) }
    }

    /// Our own overflow says nothing about the function. An infinity that came from an operand, or from dividing by
    /// zero, stands.
    #[cold]
    fn beyond_range(self, operation: Operation, left: &Real, right: &Real) -> Real {
        let by_zero = operation == Operation::Div && right.value == 0.0;
        if self.value.is_infinite() && left.value.is_finite() && right.value.is_finite() && !by_zero {
            Skip::TooLarge.raise();
        }
        Real { size: self.value.abs(), ..self }
    }
}

impl Scalar for Real {
    type Repr = Real;
    const FLOAT: bool = true;

    #[inline(always)]
    fn real(&self) -> Real {
        *self
    }

    fn exact(&self) -> Exact {
        unreachable!("a float is never exact")
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.single {
            fmt::Debug::fmt(&(self.value as f32), out)
        } else {
            fmt::Debug::fmt(&self.value, out)
        }
    }
}
