//! The methods that can be called on the result of arithmetic, as in `(f2 - f).abs()`.

use super::{Exact, Operation, Promoted, Real, Repr, Scalar};
use crate::base::skip::Skip;
use std::cmp::Ordering;
use std::ops::Deref;

/// Every other method of `f64`.
impl Deref for Real {
    type Target = f64;

    fn deref(&self) -> &f64 {
        &self.value
    }
}

/// The left one, unless it stands to the right in the order `loser`.
fn pick<L: Scalar, R: Scalar>(left: &L, right: &R, loser: Ordering) -> Promoted<L, R> {
    if left.number().order(&right.number()) == Some(loser) {
        Repr::from_scalar(right)
    } else {
        Repr::from_scalar(left)
    }
}

// The macro passes the arguments of these as it computed them, so their types mix as those of operators do.
macro_rules! mixing_methods {
    ($($number:ty),*) => {$(
        impl $number {
            pub fn min<S: Scalar>(self, other: S) -> Promoted<Self, S> {
                pick(&self, &other, Ordering::Greater)
            }

            pub fn max<S: Scalar>(self, other: S) -> Promoted<Self, S> {
                pick(&self, &other, Ordering::Less)
            }

            pub fn clamp<A: Scalar, B: Scalar>(self, low: A, high: B) -> Promoted<Promoted<Self, A>, B> {
                pick(&self.max(low), &high, Ordering::Greater)
            }

            pub fn rem_euclid<S: Scalar>(self, divisor: S) -> Promoted<Self, S> {
                let rest: Promoted<Self, S> = Repr::combine(Operation::Rem, &self, &divisor);
                let toward_zero = if divisor.real().value < 0.0 { Operation::Sub } else { Operation::Add };
                if rest.real().value < 0.0 { Repr::combine(toward_zero, &rest, &divisor) } else { rest }
            }
        }
    )*};
}
mixing_methods!(Exact, Real);

impl Real {
    pub fn abs(self) -> Real {
        Real { value: self.value.abs(), ..self }
    }
}

macro_rules! float_methods {
    ($($name:ident)*) => {$(
        pub fn $name(self) -> f64 {
            self.real().value.$name()
        }
    )*};
}

impl Exact {
    float_methods!(sqrt cbrt exp ln log2 log10 sin cos tan to_radians to_degrees);

    pub fn abs(self) -> Exact {
        Exact { negative: false, ..self }
    }

    pub fn signum(self) -> Exact {
        Exact::reduced(self.negative, u128::from(self.numerator != 0), 1)
    }

    pub fn trunc(self) -> Exact {
        Exact::reduced(self.negative, self.numerator / self.denominator, 1)
    }

    pub fn floor(self) -> Exact {
        if self.negative {
            Exact::reduced(true, self.numerator.div_ceil(self.denominator), 1)
        } else {
            self.trunc()
        }
    }

    pub fn ceil(self) -> Exact {
        self.negated().floor().negated()
    }

    pub fn round(self) -> Exact {
        self.apply(Operation::Add, Exact::reduced(self.negative, 1, 2)).trunc()
    }

    pub fn pow(self, exponent: u32) -> Exact {
        match (self.numerator.checked_pow(exponent), self.denominator.checked_pow(exponent)) {
            (Some(numerator), Some(denominator)) => {
                Exact::reduced(self.negative && exponent % 2 == 1, numerator, denominator)
            }
            _ => Skip::TooLarge.raise(),
        }
    }

    pub fn powi(self, exponent: i32) -> Exact {
        let power = self.pow(exponent.unsigned_abs());
        if exponent < 0 { 1.exact().apply(Operation::Div, power) } else { power }
    }

    pub fn powf(self, exponent: f64) -> f64 {
        self.real().value.powf(exponent)
    }
}
