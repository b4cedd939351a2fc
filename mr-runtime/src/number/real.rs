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

impl From<f64> for Real {
    fn from(value: f64) -> Self {
        value.real()
    }
}

impl Real {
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
        let (value, size) = match operation {
            Operation::Add => (left.value + right.value, left.size + right.size),
            Operation::Sub => (left.value - right.value, left.size + right.size),
            Operation::Mul => {
                let (a, b) = (left.size * magnitude!(right.value), right.size * magnitude!(left.value));
                (left.value * right.value, if a > b { a } else { b })
            }
            Operation::Div => {
                let value = left.value / right.value;
                (value, left.size.max(value.abs() * right.size) / right.value.abs())
            }
            Operation::Rem => (left.value % right.value, left.size),
        };
        let result = Real { value, size, single: left.single || right.single };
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
