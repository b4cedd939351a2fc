//! Arithmetic on types other than numbers, through their own operators.

use super::{Add, Apply, Div, Minus, Mul, OperationType, Rem, Sub};
use crate::base::dispatch::candidates;
use crate::base::skip::or_skip;
use crate::number::{Exact, Number, Operation, Primitive, Scalar};
use std::marker::PhantomData;
use std::ops;
use std::time::Duration;

/// The meanings to try for a type that is no number.
///
/// Floats come before integers, and a ratio of integers before one integer, so that `0.5*f` works wherever it can.
pub type Candidates = candidates![
    Timed,
    Checked,
    Negated,
    Cloned,
    Borrowed,
    ClonedLeft,
    AsRight<f64>,
    AsLeft<f64>,
    Commuted<f64>,
    AsRight<f32>,
    AsLeft<f32>,
    Commuted<f32>,
    Inverted<f64>,
    Inverted<f32>,
    FromRight<Ratio>,
    FromLeft<Ratio>,
    FromRight<f64>,
    FromLeft<f64>,
    FromRight<f32>,
    FromLeft<f32>,
    AsRight<i64>,
    AsLeft<i64>,
    Commuted<i64>,
    AsRight<i32>,
    AsLeft<i32>,
    Commuted<i32>,
    AsRight<u64>,
    AsLeft<u64>,
    Commuted<u64>,
    AsRight<u32>,
    AsLeft<u32>,
    Commuted<u32>,
    AsRight<usize>,
    Commuted<usize>,
    AsRight<i128>,
    Commuted<i128>,
    AsRight<u128>,
    Commuted<u128>,
    AsRight<u16>,
    Commuted<u16>,
    AsRight<u8>,
    Commuted<u8>,
    FromRight<i64>,
    FromLeft<i64>,
    FromRight<i32>,
    FromLeft<i32>,
    FromRight<u64>,
    FromLeft<u64>,
    FromRight<u32>,
    FromLeft<u32>
];

/// The `std::ops` trait that an operator stands for.
pub trait Native<L, R> {
    type Out;
    fn apply(left: L, right: R) -> Self::Out;
}

macro_rules! natives {
    ($($name:ident $method:ident),*) => {$(
        impl<L: ops::$name<R>, R> Native<L, R> for $name {
            type Out = L::Output;

            fn apply(left: L, right: R) -> L::Output {
                ops::$name::$method(left, right)
            }
        }
    )*};
}
natives!(Add add, Sub sub, Mul mul, Div div, Rem rem);

/// For the decimals and dates of other crates. Their files in `generate::extras` say what it means.
pub struct Checked;

/// `-left`.
pub struct Negated;

impl<L: Clone + ops::Neg> Apply<Mul, L, Minus> for Negated {
    type Out = L::Output;

    fn apply(left: &L, _: &Minus) -> L::Output {
        -left.clone()
    }
}

/// `left + right`, on clones.
pub struct Cloned;

impl<O: Native<L, R>, L: Clone, R: Clone> Apply<O, L, R> for Cloned {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(left.clone(), right.clone())
    }
}

/// `&left + &right`.
pub struct Borrowed;

impl<O, L: ?Sized, R: ?Sized, Out> Apply<O, L, R> for Borrowed
where
    O: for<'a> Native<&'a L, &'a R, Out = Out>,
{
    type Out = Out;

    fn apply(left: &L, right: &R) -> Out {
        O::apply(left, right)
    }
}

/// `left + &right`.
pub struct ClonedLeft;

impl<O, L: Clone, R: ?Sized, Out> Apply<O, L, R> for ClonedLeft
where
    O: for<'a> Native<L, &'a R, Out = Out>,
{
    type Out = Out;

    fn apply(left: &L, right: &R) -> Out {
        O::apply(left.clone(), right)
    }
}

fn fit<P: Primitive>(scalar: &impl Scalar) -> P {
    or_skip(P::fit(scalar))
}

/// The scalar on the right, as the primitive that the type's operator takes.
pub struct AsRight<P>(PhantomData<P>);

impl<O: Native<L, P>, P: Primitive, L: Clone, R: Scalar> Apply<O, L, R> for AsRight<P> {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(left.clone(), fit(right))
    }
}

/// The same for a scalar on the left.
pub struct AsLeft<P>(PhantomData<P>);

impl<O: Native<P, R>, P: Primitive, L: Scalar, R: Clone> Apply<O, L, R> for AsLeft<P> {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(fit(left), right.clone())
    }
}

/// An operator whose operands may change places.
pub trait Commutes {}
impl Commutes for Add {}
impl Commutes for Mul {}

/// `2*f` for a type that only has `f*2`.
pub struct Commuted<P>(PhantomData<P>);

impl<O: Native<R, P> + Commutes, P: Primitive, L: Scalar, R: Clone> Apply<O, L, R> for Commuted<P> {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(right.clone(), fit(left))
    }
}

/// `Half(v)` for a type that can only be multiplied.
pub struct Inverted<P>(PhantomData<P>);

impl<P: Primitive, L: Clone + ops::Mul<P>, R: Scalar> Apply<Div, L, R> for Inverted<P> {
    type Out = L::Output;

    fn apply(left: &L, right: &R) -> L::Output {
        left.clone() * fit::<P>(&(1.0 / right.real().value))
    }
}

/// Makes a user's number type from a scalar.
pub trait Makes<T> {
    fn make(scalar: &impl Scalar) -> Option<T>;
}

impl<P: Primitive, T: From<P>> Makes<T> for P {
    fn make(scalar: &impl Scalar) -> Option<T> {
        P::fit(scalar).map(T::from)
    }
}

/// A numerator over a denominator, for decimals and rationals, which have no `From<f64>`.
pub struct Ratio;

impl<T> Makes<T> for Ratio
where
    T: From<i64> + Clone + PartialEq + ops::Mul<Output = T> + ops::Div<Output = T>,
{
    fn make(scalar: &impl Scalar) -> Option<T> {
        let Number::Exact(exact) = scalar.number() else {
            return <i64 as Makes<T>>::make(scalar);
        };
        let numerator = T::from(i64::fit(&Exact { denominator: 1, ..exact })?);
        let denominator = T::from(i64::fit(&exact.denominator)?);
        let ratio = numerator.clone() / denominator.clone();
        // A big integer would truncate one half to nothing.
        (ratio.clone() * denominator == numerator).then_some(ratio)
    }
}

fn make<M: Makes<T>, T>(scalar: &impl Scalar) -> T {
    or_skip(M::make(scalar))
}

/// The scalar on the right, made into the left side's type.
pub struct FromRight<M>(PhantomData<M>);

impl<O: Native<L, L>, M: Makes<L>, L: Clone, R: Scalar> Apply<O, L, R> for FromRight<M> {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(left.clone(), make::<M, L>(right))
    }
}

/// The same for a scalar on the left.
pub struct FromLeft<M>(PhantomData<M>);

impl<O: Native<R, R>, M: Makes<R>, L: Scalar, R: Clone> Apply<O, L, R> for FromLeft<M> {
    type Out = O::Out;

    fn apply(left: &L, right: &R) -> O::Out {
        O::apply(make::<M, R>(left), right.clone())
    }
}

/// A `Duration` is a whole number of nanoseconds. Its own operators would panic below zero and truncate a half, and
/// either would be a false alarm, so the group is skipped as it is for an integer.
pub struct Timed;

fn timed(operation: Operation, left: &Duration, right: Number) -> Duration {
    let nanos = match left.as_nanos().number().apply(operation, right) {
        Number::Real(real) => u128::fit(&real.value.round()),
        Number::Exact(exact) => u128::fit(&exact),
    };
    or_skip(nanos.and_then(duration_of))
}

pub(crate) fn duration_of(nanos: u128) -> Option<Duration> {
    Some(Duration::new(u64::try_from(nanos / 1_000_000_000).ok()?, (nanos % 1_000_000_000) as u32))
}

macro_rules! timed {
    ($($operator:ident[$($generics:tt)*]($left:ident: $l:ty, $right:ident: $r:ty) => $span:expr, $by:expr;)*) => {$(
        impl<$($generics)*> Apply<$operator, $l, $r> for Timed {
            type Out = Duration;

            fn apply($left: &$l, $right: &$r) -> Duration {
                timed($operator::OPERATION, $span, $by)
            }
        }
    )*};
}
timed! {
    Add[](a: Duration, b: Duration) => a, b.as_nanos().number();
    Sub[](a: Duration, b: Duration) => a, b.as_nanos().number();
    Mul[S: Scalar](a: Duration, k: S) => a, k.number();
    Mul[S: Scalar](k: S, a: Duration) => a, k.number();
    Div[S: Scalar](a: Duration, k: S) => a, k.number();
}
