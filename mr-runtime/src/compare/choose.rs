//! Chooses how two sides are compared. One dispatch takes references off them, and a second finds the best way that
//! their types allow: as numbers, through `Compare`, through approx, or exactly.

use super::containers::{Bare, In, InMaybe, Made, Three, Two};
use super::leaves::{Approx, Approx05, Exactly, NumberTrees, Own, OwnOrder};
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

type MixedTuples<Rest> = candidates![
    Two<Own, Approx>, Two<Approx, Own>, Two<Own, Exactly>, Two<Exactly, Own>, Two<Scalars, Exactly>, Two<Exactly, Scalars>,
    In<Two<Own, Exactly>>, In<Two<Exactly, Own>>, In<In<Two<Own, Exactly>>>, In<In<Two<Exactly, Own>>>,
    Three<Own, Own, Exactly>, Three<Own, Exactly, Own>, Three<Exactly, Own, Own>,
    Three<Own, Exactly, Exactly>, Three<Exactly, Own, Exactly>, Three<Exactly, Exactly, Own>, ..Rest
];

type Converted<W> = candidates![Made<W, Ratio>, Made<W, f64>, Made<W, i64>, Made<W, i32>, Made<W, u64>, Made<W, u32>, Unworkable];

impl Question for Equality {
    type Candidates = Tolerant<
        MixedTuples<
            candidates![Deep<Exactly>, In<In<Exactly>>, In<Exactly>, Exactly, Bare<Exactly>, ..Converted<Exactly>],
        >,
    >;
}

impl Question for Order {
    type Candidates =
        candidates![NumberTrees, InMaybe<OwnOrder>, OwnOrder, Bare<OwnOrder>, ..Converted<OwnOrder>];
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
        (comparison.notes.is_none() && W::clearly(O::left(left), O::right(right), comparison, site.op))
            || comparison.at_site(site, [&left, &right], &|comparison| {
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
    note = "for `==` and `!=`, put `#[derive(mr_runtime::Compare)]` on the type, or implement `approx::RelativeEq` or `PartialEq`",
    note = "for `<`, `<=`, `>` and `>=`, implement `PartialOrd`, or compare a field: `f2.total >= f.total`"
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
