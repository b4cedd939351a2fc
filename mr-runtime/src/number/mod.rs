//! The numbers of the attribute language: exact rationals for integers, and floats that know the size of their terms.
//!
//! In a debug build, `#[inline(always)]` on the conversions saves the benchmark's `gcd` 5% of its instructions.

mod exact;
mod methods;
mod real;

pub use exact::Exact;
pub use real::Real;
pub(crate) use real::{magnitude, smaller};

use std::cmp::Ordering;
use std::fmt;

/// `+`, `-`, `*`, `/` or `%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

/// A literal with no suffix: its nearest float, whether it is negative, its numerator and its denominator.
#[derive(Clone, Copy)]
pub struct Literal(pub f64, pub bool, pub u128, pub u128);

impl fmt::Debug for Literal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.exact().fmt(out)
    }
}

/// A primitive number, or the result of arithmetic on them.
pub trait Scalar {
    type Repr: Repr;
    const FLOAT: bool;
    fn real(&self) -> Real;
    /// Only asked of a scalar that is no float.
    fn exact(&self) -> Exact;

    fn number(&self) -> Number {
        if Self::FLOAT { Number::Real(self.real()) } else { Number::Exact(self.exact()) }
    }
}

/// The form in which a scalar is computed with: [`Exact`] or [`Real`]. [`Number`] makes the same choice at run time.
pub trait Repr: Scalar + Copy {
    /// `Real` if either is.
    type With<Other: Repr>: Repr;
    fn from_scalar<S: Scalar>(scalar: &S) -> Self;
    fn combine<L: Scalar, R: Scalar>(operation: Operation, left: &L, right: &R) -> Self;
}

/// The type of arithmetic on an `L` and an `R`.
pub type Promoted<L, R> = <<L as Scalar>::Repr as Repr>::With<<R as Scalar>::Repr>;

impl Repr for Exact {
    type With<Other: Repr> = Other;

    fn from_scalar<S: Scalar>(scalar: &S) -> Self {
        scalar.exact()
    }

    fn combine<L: Scalar, R: Scalar>(operation: Operation, left: &L, right: &R) -> Self {
        left.exact().apply(operation, right.exact())
    }
}

impl Repr for Real {
    type With<Other: Repr> = Real;

    fn from_scalar<S: Scalar>(scalar: &S) -> Self {
        scalar.real()
    }

    #[inline(always)]
    fn combine<L: Scalar, R: Scalar>(operation: Operation, left: &L, right: &R) -> Self {
        Real::apply(operation, &left.real(), &right.real())
    }
}

impl Scalar for Literal {
    type Repr = Exact;
    const FLOAT: bool = false;

    #[inline(always)]
    fn real(&self) -> Real {
        Real {
            value: self.0,
            size: if self.1 { -self.0 } else { self.0 },
            step: f64::INFINITY,
            single: false,
        }
    }

    fn exact(&self) -> Exact {
        Exact::reduced(self.1, self.2, self.3)
    }
}

impl<S: Scalar> Scalar for &S {
    type Repr = S::Repr;
    const FLOAT: bool = S::FLOAT;

    fn real(&self) -> Real {
        S::real(self)
    }

    fn exact(&self) -> Exact {
        S::exact(self)
    }
}

/// A primitive number type, which a computed value converts to if it fits.
#[diagnostic::on_unimplemented(message = "a computed number cannot become a `{Self}`")]
pub trait Primitive: Scalar + Copy {
    /// `None` for a fraction as an integer, a value out of range, an infinity or NaN.
    fn fit<S: Scalar>(scalar: &S) -> Option<Self>;
    /// Rust's `as`.
    fn cast(number: Number) -> Self;

    fn fit_number(number: Number) -> Option<Self> {
        match number {
            Number::Exact(exact) => Self::fit(&exact),
            Number::Real(real) => Self::fit(&real),
        }
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Scalar for $int {
            type Repr = Exact;
            const FLOAT: bool = false;

            fn real(&self) -> Real {
                Real::from(*self as f64)
            }

            #[inline(always)]
            fn exact(&self) -> Exact {
                if *self > 0 { Exact::reduced(false, *self as u128, 1) } else { Exact::from(*self as i128) }
            }
        }

        impl Primitive for $int {
            fn fit<S: Scalar>(scalar: &S) -> Option<Self> {
                let exact = if S::FLOAT { Exact::from_whole_float(scalar.real().value)? } else { scalar.exact() };
                if exact.denominator != 1 {
                    None
                } else if exact.negative {
                    let limit = (<$int>::MIN as i128).unsigned_abs();
                    if exact.numerator <= limit { Some(exact.numerator.wrapping_neg() as $int) } else { None }
                } else if exact.numerator <= <$int>::MAX as u128 {
                    Some(exact.numerator as $int)
                } else {
                    None
                }
            }

            fn cast(number: Number) -> Self {
                match number {
                    Number::Real(real) => real.value as $int,
                    Number::Exact(exact) => {
                        let whole = exact.numerator / exact.denominator;
                        (if exact.negative { whole.wrapping_neg() } else { whole }) as $int
                    }
                }
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($float:ty: $single:literal),*) => {$(
        impl Scalar for $float {
            type Repr = Real;
            const FLOAT: bool = true;

            #[inline(always)]
            fn real(&self) -> Real {
                let value = *self as f64;
                // Below the least normal float the spacing no longer shrinks, so neither does the size.
                let size = magnitude!(value) + <$float>::MIN_POSITIVE as f64;
                Real { value, size, step: f64::INFINITY, single: $single }
            }

            fn exact(&self) -> Exact {
                unreachable!("a float is never exact")
            }
        }

        impl Primitive for $float {
            #[inline(always)]
            fn fit<S: Scalar>(scalar: &S) -> Option<Self> {
                let value = scalar.real().value as $float;
                if value > <$float>::NEG_INFINITY && value < <$float>::INFINITY { Some(value) } else { None }
            }

            fn cast(number: Number) -> Self {
                number.real().value as $float
            }
        }
    )*};
}
floats!(f32: true, f64: false);

/// A number that is exact or a float, as is known only at run time.
#[derive(Clone, Copy)]
pub enum Number {
    Exact(Exact),
    Real(Real),
}

impl Number {
    pub(crate) fn real(&self) -> Real {
        match self {
            Number::Exact(exact) => exact.real(),
            Number::Real(real) => *real,
        }
    }

    pub(crate) fn float(&self) -> f64 {
        self.real().value
    }

    pub(crate) fn apply(self, operation: Operation, other: Number) -> Number {
        match (self, other) {
            (Number::Exact(left), Number::Exact(right)) => Number::Exact(left.apply(operation, right)),
            _ => Number::Real(Real::apply(operation, &self.real(), &other.real())),
        }
    }

    /// Arithmetic that never skips, for the constants that guide draws: what cannot be exact becomes a float.
    pub(crate) fn loosely(self, operation: Operation, other: Number) -> Number {
        if let (Number::Exact(left), Number::Exact(right)) = (self, other)
            && let Ok(exact) = left.checked(operation, right)
        {
            return Number::Exact(exact);
        }
        Number::Real(Real::from(Real::plain(operation, self.float(), other.float())))
    }

    /// The order with no tolerance. A fraction meets a float at the float's precision, as a Rust literal would.
    pub(crate) fn order(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Exact(left), Number::Exact(right)) => Some(left.cmp(right)),
            (Number::Real(left), Number::Real(right)) => left.value.partial_cmp(&right.value),
            (Number::Real(_), Number::Exact(_)) => other.order(self).map(Ordering::reverse),
            (Number::Exact(left), Number::Real(right)) => {
                let near = left.real().value;
                if left.denominator != 1 {
                    let as_single = right.single && f64::from(right.value as f32) == right.value;
                    return (if as_single { f64::from(near as f32) } else { near }).partial_cmp(&right.value);
                }
                if near != right.value {
                    return near.partial_cmp(&right.value);
                }
                Some(Exact::from_whole_float(right.value).map_or(Ordering::Less, |right| left.cmp(&right)))
            }
        }
    }

    /// The greatest integer at or below this number, cut to the range of an `i128`.
    pub(crate) fn floor(self) -> i128 {
        match self {
            Number::Real(real) => real.value.floor() as i128,
            Number::Exact(exact) => {
                i128::fit(&exact.floor()).unwrap_or(if exact.negative { i128::MIN } else { i128::MAX })
            }
        }
    }

    pub(crate) fn is_whole(self) -> bool {
        match self {
            Number::Real(real) => real.value == real.value.floor(),
            Number::Exact(exact) => exact.denominator == 1,
        }
    }

    pub(crate) fn ceil(self) -> i128 {
        self.floor().saturating_add(i128::from(!self.is_whole()))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Exact(exact) => exact.fmt(out),
            Number::Real(real) => real.fmt(out),
        }
    }
}
