//! Chooses how two sides are compared. One dispatch takes references off them, and a second finds the best way that
//! their types allow: as numbers, through `Compare`, through approx, by `==` and the `Debug` forms, or by those
//! forms alone.

use super::containers::{Bare, In, InMaybe, Made, Three, Two};
use super::leaves::{
    Approx, Approx05, Displayed, Exactly, NumberTrees, OnlyPrinted, Own, OwnOrder, Printed, PrintedOrder,
};
use super::{Comparator, Comparison, Site};
use crate::arithmetic::Unworkable;
use crate::arithmetic::native::Ratio;
use crate::base::dispatch::{Dispatch, Keep, NoCandidate, Opened, Pair, Peel, Strip, StripTwice, candidates};
use crate::number::Scalar;
use std::fmt::Debug;
use std::marker::PhantomData;

/// One way to compare an `L` with an `R`.
pub trait Judge<L: ?Sized, R: ?Sized> {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool;

    /// Whether it is plain at a glance that the relation holds.
    #[inline(always)]
    fn clearly(_: &L, _: &R, _: &Comparison, _: Comparator) -> bool {
        false
    }

    fn plainly(left: &L, right: &R, op: Comparator) -> bool {
        Comparison::in_precondition(op, &|comparison| Self::judge(left, right, comparison))
    }
}

/// `==` and `!=`, or the four that need an order.
pub trait Question {
    type Candidates;
}

pub struct Equality;
pub struct Order;
/// `==` or `!=` with `Err(..)`, for which a `Result` is compared whole.
pub struct SameError;

type Deep<W> = In<In<In<W>>>;

// Containers come before what they hold, so that two `None` are seen as such and a failure can name the element.
type Tolerant<Rest> = candidates![
    Own,
    NumberTrees,
    Deep<Own>,
    In<In<Own>>,
    In<Own>,
    Bare<Own>,
    Deep<Approx>,
    In<In<Approx>>,
    In<Approx>,
    Approx,
    In<In<Approx05>>,
    In<Approx05>,
    Approx05,
    ..Rest
];

type MixedTuples<W, Rest> = candidates![
    Two<Own, W>, Two<W, Own>, Two<Scalars, W>, Two<W, Scalars>,
    In<Two<Own, W>>, In<Two<W, Own>>, In<In<Two<Own, W>>>, In<In<Two<W, Own>>>,
    Three<Own, Own, W>, Three<Own, W, Own>, Three<W, Own, Own>,
    Three<Own, W, W>, Three<W, Own, W>, Three<W, W, Own>, ..Rest
];

type Anywhere<W, Rest> = candidates![Deep<W>, In<In<W>>, In<W>, W, Bare<W>, ..Rest];

type Converted<W, Plain> = candidates![
    Made<Displayed<W>, Ratio>, Made<W, Ratio>, Made<W, f64>, Made<W, i64>, Made<W, i32>, Made<W, u64>, Made<W, u32>,
    Made<Plain, Ratio>, Made<Plain, f64>, Made<Plain, i64>, Made<Plain, i32>, Made<Plain, u64>, Made<Plain, u32>, Unworkable
];

type ByEquality<Rest> = candidates![
    Two<Own, Approx>, Two<Approx, Own>,
    ..MixedTuples<Printed, Anywhere<Displayed<Printed>, Anywhere<Printed, Anywhere<Exactly, Rest>>>>
];

type ByForm<Rest> = candidates![Two<Own, OnlyPrinted>, Two<OnlyPrinted, Own>, ..Anywhere<OnlyPrinted, Rest>];

impl Question for Equality {
    type Candidates = Tolerant<ByEquality<ByForm<Converted<Printed, Exactly>>>>;
}

impl Question for SameError {
    type Candidates = candidates![Printed, OnlyPrinted, In<Printed>, In<OnlyPrinted>, Bare<Printed>];
}

type InOrder<W, Rest> = candidates![InMaybe<W>, W, Bare<W>, ..Rest];

impl Question for Order {
    type Candidates = candidates![
        NumberTrees,
        ..InOrder<Displayed<PrintedOrder>, InOrder<PrintedOrder, InOrder<OwnOrder, Converted<PrintedOrder, OwnOrder>>>>
    ];
}

/// How the first dispatch looks into the sides.
pub trait Opening<L: ?Sized, R: ?Sized> {
    type Candidates<Q: Question>;
    type Left: ?Sized;
    type Right: ?Sized;
    fn left(left: &L) -> &Self::Left;
    fn right(right: &R) -> &Self::Right;
}

pub struct Scalars;
pub struct Alike;
pub struct Peeled<A, B>(A, B);

type Openings = candidates![
    Scalars, Alike, Peeled<StripTwice, Strip>, Peeled<Strip, StripTwice>, Peeled<Strip, Strip>,
    Peeled<StripTwice, Keep>, Peeled<Keep, StripTwice>, Peeled<Strip, Keep>, Peeled<Keep, Strip>, Peeled<Keep, Keep>
];

macro_rules! openings {
    ($([$($generics:tt)*] $opening:ty: ($l:ty, $r:ty) -> ($left:ty, $right:ty), $ways:ty, $peel_left:ty, $peel_right:ty;)*) => {$(
        impl<$($generics)*> Opening<$l, $r> for $opening {
            type Candidates<Q: Question> = $ways;
            type Left = $left;
            type Right = $right;

            #[inline(always)]
            fn left(left: &$l) -> &$left {
                <$peel_left>::peel(left)
            }

            #[inline(always)]
            fn right(right: &$r) -> &$right {
                <$peel_right>::peel(right)
            }
        }
    )*};
}
openings! {
    [L: Scalar, R: Scalar] Scalars: (L, R) -> (L, R), candidates![Scalars], Keep, Keep;
    [T: ?Sized] Alike: (T, T) -> (T, T), Q::Candidates, Keep, Keep;
    [A: Peel<L>, B: Peel<R>, L: ?Sized, R: ?Sized] Peeled<A, B>: (L, R) -> (A::Core, B::Core), Q::Candidates, A, B;
}

#[inline(always)]
pub fn sides<L: ?Sized, R: ?Sized>(_: &L, _: &R) -> Dispatch<Openings, Pair<L, R>> {
    Dispatch(PhantomData)
}

impl<O: Opening<L, R>, Rest, L: ?Sized, R: ?Sized> Dispatch<(O, Rest), Pair<L, R>> {
    #[inline(always)]
    pub fn mr_open<Q: Question>(&self) -> Dispatch<O::Candidates<Q>, Opened<O, L, R>> {
        Dispatch(PhantomData)
    }
}

impl<W: Judge<O::Left, O::Right>, Rest, O: Opening<L, R>, L: ?Sized, R: ?Sized>
    Dispatch<(W, Rest), Opened<O, L, R>>
{
    /// A comparison of outputs.
    pub fn mr_judge(&self, left: &L, right: &R, comparison: &mut Comparison, site: &'static Site) -> bool
    where
        L: Debug,
        R: Debug,
    {
        if comparison.notes.is_none() && W::clearly(O::left(left), O::right(right), comparison, site.op) {
            comparison.met_numbers = true;
            return true;
        }
        comparison.at_site(site, [&left, &right], &|comparison| {
            W::judge(O::left(left), O::right(right), comparison)
        })
    }

    /// A comparison in a precondition.
    pub fn mr_plainly(&self, left: &L, right: &R, op: Comparator) -> bool {
        W::plainly(O::left(left), O::right(right), op)
    }

    /// A field of a derived `Compare`.
    pub fn mr_part(&self, left: &L, right: &R, comparison: &mut Comparison) -> bool {
        W::judge(O::left(left), O::right(right), comparison)
    }
}

/// What the dispatches choose for two numbers, where the macro knows that they are.
pub fn judge_numbers<L: Scalar + Debug, R: Scalar + Debug>(
    left: L,
    right: R,
    comparison: &mut Comparison,
    site: &'static Site,
) -> bool {
    comparison.met_numbers = true;
    (comparison.notes.is_none() && Scalars::clearly(&left, &right, comparison, site.op))
        || comparison.at_site(site, [&left, &right], &|comparison| comparison.scalars(&left, &right))
}

/// The same in a precondition.
pub fn test_numbers(left: impl Scalar, right: impl Scalar, op: Comparator) -> bool {
    Scalars::plainly(&left, &right, op)
}

#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be compared with a `{R}` in this way",
    label = "no such comparison",
    note = "for `==` and `!=`, both sides need one type, or a `PartialEq` between them",
    note = "for `<`, `<=`, `>` and `>=`, they need `PartialOrd`; or compare a field: `f2.total >= f.total`"
)]
pub trait Comparable<R: ?Sized> {}

impl<How, L: ?Sized, R: ?Sized> Dispatch<NoCandidate, Opened<How, L, R>> {
    pub fn mr_judge(&self, _: &L, _: &R, _: &mut Comparison, _: &Site) -> bool
    where
        L: Comparable<R>,
    {
        false
    }

    pub fn mr_plainly(&self, _: &L, _: &R, _: Comparator) -> bool
    where
        L: Comparable<R>,
    {
        false
    }

    pub fn mr_part(&self, _: &L, _: &R, _: &mut Comparison) -> bool
    where
        L: Comparable<R>,
    {
        false
    }
}
