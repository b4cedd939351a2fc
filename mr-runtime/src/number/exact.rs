//! Rationals with a sign and 128-bit parts, so that the product of any two 64-bit integers is exact.

use super::{Operation, Real, Scalar};
use crate::base::comparator::Comparator;
use crate::base::skip::Skip;
use std::cmp::Ordering;
use std::fmt;

/// An integer, or the result of arithmetic on integers. It is always in lowest terms, and zero is not negative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Exact {
    pub(crate) negative: bool,
    pub(crate) numerator: u128,
    pub(crate) denominator: u128,
}

fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl From<i128> for Exact {
    fn from(value: i128) -> Self {
        Exact { negative: value < 0, numerator: value.unsigned_abs(), denominator: 1 }
    }
}

impl Exact {
    /// For parts that are already in lowest terms.
    #[inline(always)]
    pub(crate) fn reduced(negative: bool, numerator: u128, denominator: u128) -> Self {
        Exact { negative: negative && numerator != 0, numerator, denominator }
    }

    fn new(negative: bool, numerator: u128, denominator: u128) -> Self {
        let common = if denominator == 1 { 1 } else { gcd(numerator, denominator) };
        Exact::reduced(negative, numerator / common, denominator / common)
    }

    pub(crate) fn from_whole_float(value: f64) -> Option<Self> {
        let fits = value == value.trunc() && value.abs() < u128::MAX as f64;
        fits.then(|| Exact::reduced(value < 0.0, value.abs() as u128, 1))
    }

    /// Whether the relation holds, where that takes few steps. False may mean that it needs a closer look.
    #[inline(always)]
    pub(crate) fn clearly(&self, op: Comparator, other: &Exact) -> bool {
        match op {
            Comparator::Eq => {
                self.numerator == other.numerator
                    && self.denominator == other.denominator
                    && self.negative == other.negative
            }
            _ => op.holds(Some(self.cmp(other))),
        }
    }

    pub(crate) fn negated(self) -> Self {
        Exact::reduced(!self.negative, self.numerator, self.denominator)
    }

    pub(crate) fn apply(self, operation: Operation, other: Exact) -> Exact {
        self.checked(operation, other).unwrap_or_else(|skip| skip.raise())
    }

    pub(crate) fn checked(self, operation: Operation, other: Exact) -> Result<Exact, Skip> {
        let result = match operation {
            Operation::Add => self.sum(other),
            Operation::Sub => self.sum(other.negated()),
            Operation::Mul => self.product(other),
            _ if other.numerator == 0 => return Err(Skip::DivisionByZero),
            Operation::Div => {
                self.product(Exact::reduced(other.negative, other.denominator, other.numerator))
            }
            Operation::Rem => {
                self.over_common(other).map(|(a, b, over)| Exact::new(self.negative, a % b, over))
            }
        };
        result.ok_or(Skip::TooLarge)
    }

    /// Both numerators over their least common denominator, and that denominator.
    fn over_common(self, other: Exact) -> Option<(u128, u128, u128)> {
        if self.denominator == other.denominator {
            return Some((self.numerator, other.numerator, self.denominator));
        }
        let common = gcd(self.denominator, other.denominator);
        let (mine, theirs) = (other.denominator / common, self.denominator / common);
        Some((
            self.numerator.checked_mul(mine)?,
            other.numerator.checked_mul(theirs)?,
            self.denominator.checked_mul(mine)?,
        ))
    }

    fn sum(self, other: Exact) -> Option<Exact> {
        let (a, b, over) = self.over_common(other)?;
        Some(if self.negative == other.negative {
            Exact::new(self.negative, a.checked_add(b)?, over)
        } else if a >= b {
            Exact::new(self.negative, a - b, over)
        } else {
            Exact::new(other.negative, b - a, over)
        })
    }

    fn product(self, other: Exact) -> Option<Exact> {
        let negative = self.negative != other.negative;
        if self.denominator == 1 && other.denominator == 1 {
            return Some(Exact::reduced(negative, self.numerator.checked_mul(other.numerator)?, 1));
        }
        // Cancelling crosswise first means that only a result that is itself too large overflows.
        let (first, second) =
            (gcd(self.numerator, other.denominator), gcd(other.numerator, self.denominator));
        Some(Exact::reduced(
            negative,
            (self.numerator / first).checked_mul(other.numerator / second)?,
            (self.denominator / second).checked_mul(other.denominator / first)?,
        ))
    }
}

/// Orders `a/b` against `c/d` by their continued fractions, which cannot overflow.
fn order_fractions(a: u128, b: u128, c: u128, d: u128) -> Ordering {
    if b == d {
        return a.cmp(&c);
    }
    (a / b).cmp(&(c / d)).then_with(|| match (a % b, c % d) {
        (left @ 0, right) | (left, right @ 0) => left.cmp(&right),
        (left, right) => order_fractions(d, right, b, left),
    })
}

impl Ord for Exact {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.negative != other.negative {
            return if self.negative { Ordering::Less } else { Ordering::Greater };
        }
        let order = order_fractions(self.numerator, self.denominator, other.numerator, other.denominator);
        if self.negative { order.reverse() } else { order }
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Scalar for Exact {
    type Repr = Exact;
    const FLOAT: bool = false;

    fn real(&self) -> Real {
        let size = self.numerator as f64 / self.denominator as f64;
        Real { value: if self.negative { -size } else { size }, size, step: f64::INFINITY, single: false }
    }

    #[inline(always)]
    fn exact(&self) -> Exact {
        *self
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        if self.denominator == 1 {
            write!(out, "{sign}{}", self.numerator)
        } else if self.numerator < 1 << 53 {
            write!(out, "{:?}", self.real().value)
        } else {
            // A float would round the fraction away, and with it the reason for a failure.
            write!(out, "{sign}{}/{}", self.numerator, self.denominator)
        }
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Primitive;
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    fn fraction(numerator: i64, denominator: i64) -> Exact {
        numerator.exact().apply(Operation::Div, denominator.exact())
    }

    #[test]
    fn integers_agree_with_i128() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..5000 {
            let [a, b] = [(); 2].map(|()| i128::from(rng.random::<i64>() >> rng.random_range(0..64)));
            let result = |operation| a.exact().checked(operation, b.exact()).ok().and_then(|r| i128::fit(&r));
            assert_eq!(result(Operation::Add), Some(a + b));
            assert_eq!(result(Operation::Sub), Some(a - b));
            assert_eq!(result(Operation::Mul), Some(a * b));
            assert_eq!(result(Operation::Rem), a.checked_rem(b));
            assert_eq!(a.exact().cmp(&b.exact()), a.cmp(&b));
        }
    }

    #[test]
    fn fractions_obey_the_field_laws_and_cross_multiplication() {
        let mut rng = SmallRng::seed_from_u64(2);
        for _ in 0..5000 {
            let [p, r] = [(); 2].map(|()| rng.random_range(-9999..9999));
            let [q, s] = [(); 2].map(|()| rng.random_range(1..9999));
            let (x, y) = (fraction(p, q), fraction(r, s));
            assert_eq!(x.apply(Operation::Add, y), fraction(p * s + r * q, q * s));
            assert_eq!(x.apply(Operation::Mul, y), fraction(p * r, q * s));
            assert_eq!(x.apply(Operation::Add, y).apply(Operation::Sub, y), x);
            assert_eq!(x.cmp(&y), (p * s).cmp(&(r * q)));
        }
    }

    #[test]
    fn the_largest_product_is_exact_and_the_next_is_too_large() {
        let square = u64::MAX.exact().apply(Operation::Mul, u64::MAX.exact());
        assert_eq!(u128::fit(&square), Some(u128::from(u64::MAX).pow(2)));
        assert_eq!(square.checked(Operation::Mul, 2.exact()), Err(Skip::TooLarge));
        assert_eq!(i8::fit(&-128), Some(i8::MIN));
        assert_eq!((i8::fit(&128), u8::fit(&-1), u8::fit(&fraction(1, 2))), (None, None, None));
    }
}
