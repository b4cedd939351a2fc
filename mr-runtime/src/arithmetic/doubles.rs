//! Sums and products of `f64`s, which most relations are made of. They mean what `Real::apply` does, written out for
//! each pair of types. In a debug build the benchmark's `area` takes 38% more instructions without them, and so more
//! than in quickcheck.

use super::{Add, Apply, Broadcast, Mul, OperationType, Sub};
use crate::base::dispatch::candidates;
use crate::number::{Literal, Real, Scalar, magnitude, smaller};

/// Two operands of which each is an `f64`, a `Real` or a literal.
pub struct Doubles;

/// What `Scalar::real` would give, one part at a time.
macro_rules! part {
    (value $operand:ident: f64) => { *$operand };
    (value $operand:ident: Real) => { $operand.value };
    (value $operand:ident: Literal) => { $operand.0 };
    (magnitude $operand:ident: Literal) => { (if $operand.1 { -$operand.0 } else { $operand.0 }) };
    (magnitude $operand:ident: $of:ident) => { magnitude!(part!(value $operand: $of)) };
    (size $operand:ident: Real) => { $operand.size };
    (size $operand:ident: f64) => { (magnitude!(*$operand) + f64::MIN_POSITIVE) };
    (size $operand:ident: Literal) => { part!(magnitude $operand: Literal) };
    (addend $operand:ident: Real) => { smaller!(magnitude!($operand.value), $operand.step) };
    (addend $operand:ident: $of:ident) => { part!(magnitude $operand: $of) };
    (single $operand:ident: Real) => { $operand.single };
    (single $operand:ident: $of:ident) => { false };
}

macro_rules! product {
    (size $left:ident: Literal, $right:ident: $r:ident) => { part!(size $right: $r) * part!(magnitude $left: Literal) };
    (size $left:ident: $l:ident, $right:ident: Literal) => { product!(size $right: Literal, $left: $l) };
    (size $left:ident: $l:ident, $right:ident: $r:ident) => {{
        let one = part!(size $left: $l) * part!(magnitude $right: $r);
        let other = part!(size $right: $r) * part!(magnitude $left: $l);
        if one > other { one } else { other }
    }};
    (step $left:ident: Real, $right:ident: Real) => {
        smaller!(product!(step $left: Real, times magnitude!($right.value)), $right.step * magnitude!($left.value))
    };
    (step $left:ident: Real, times $factor:expr) => { smaller!(f64::INFINITY, $left.step * $factor) };
    (step $left:ident: Real, $right:ident: $r:ident) => { product!(step $left: Real, times part!(magnitude $right: $r)) };
    (step $left:ident: $l:ident, $right:ident: Real) => { product!(step $right: Real, $left: $l) };
    (step $left:ident: $l:ident, $right:ident: $r:ident) => { f64::INFINITY };
}

macro_rules! sum {
    (size $left:ident: $l:ident, $right:ident: $r:ident) => { part!(size $left: $l) + part!(size $right: $r) };
    (step $left:ident: $l:ident, $right:ident: $r:ident) => { smaller!(part!(addend $left: $l), part!(addend $right: $r)) };
}

macro_rules! doubles {
    ($($l:ident $r:ident,)*) => {$(
        impl Broadcast<$l, $r> for Doubles {
            type Candidates = candidates![Doubles, super::Scalars];
            type Left = $l;
            type Right = $r;
            type Whole<Out> = Out;

            #[inline(always)]
            fn apply<O, W: Apply<O, $l, $r>>(left: &$l, right: &$r) -> W::Out {
                W::apply(left, right)
            }
        }

        doubles!(Add, $l + $r, sum);
        doubles!(Sub, $l - $r, sum);
        doubles!(Mul, $l * $r, product);
    )*};
    ($operator:ident, $l:ident $sign:tt $r:ident, $rule:ident) => {
        impl Apply<$operator, $l, $r> for Doubles {
            type Out = Real;

            #[inline(always)]
            fn apply(left: &$l, right: &$r) -> Real {
                let value = part!(value left: $l) $sign part!(value right: $r);
                let size = $rule!(size left: $l, right: $r);
                if size < f64::INFINITY {
                    let step = $rule!(step left: $l, right: $r);
                    Real { value, size, step, single: part!(single left: $l) | part!(single right: $r) }
                } else {
                    general::<$operator>(left, right)
                }
            }
        }
    };
}
doubles! { f64 f64, f64 Real, f64 Literal, Real f64, Real Real, Real Literal, Literal f64, Literal Real, }

fn general<O: OperationType>(left: &impl Scalar, right: &impl Scalar) -> Real {
    Real::apply(O::OPERATION, &left.real(), &right.real())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    fn agrees<O: OperationType, L: Scalar, R: Scalar>(left: L, right: R)
    where
        Doubles: Apply<O, L, R, Out = Real>,
    {
        let parts = |real: Real| (real.value, real.size, real.step, real.single);
        assert_eq!(
            parts(<Doubles as Apply<O, L, R>>::apply(&left, &right)),
            parts(general::<O>(&left, &right))
        );
    }

    #[test]
    fn it_agrees_with_the_general_arithmetic() {
        let mut rng = SmallRng::seed_from_u64(3);
        for _ in 0..2000 {
            let [x, y]: [f64; 2] = [(); 2].map(|()| rng.random_range(-1e3..1e3));
            let (size, step) = (y.abs() + rng.random_range(0.0..1e3), rng.random_range(0.0..1e3));
            let real = Real { value: y, size, step, single: rng.random() };
            let whole = rng.random_range(-9i8..9);
            let literal = Literal(whole.into(), whole < 0, whole.unsigned_abs().into(), 1);
            agrees::<Add, _, _>(x, real);
            agrees::<Sub, _, _>(literal, x);
            agrees::<Sub, _, _>(real, real);
            agrees::<Mul, _, _>(real, x);
            agrees::<Mul, _, _>(literal, real);
            agrees::<Mul, _, _>(real, real);
            agrees::<Mul, _, _>(x, y);
        }
    }
}
