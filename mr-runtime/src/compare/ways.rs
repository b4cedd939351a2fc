//! Chooses how two sides are compared. One ladder takes references off them, and a second finds the best way that
//! their types allow: as numbers, through `Compare`, through approx, or exactly.

use super::{Compare, Comparison, Op, Site, Step};
use crate::arithmetic::Unworkable;
use crate::arithmetic::layer::{Family, Layer, Maybe};
use crate::arithmetic::native::{Makes, Ratio};
use crate::arithmetic::tree::{ToTree, Tree};
use crate::ladder::{Keep, NoWay, Opened, Pair, Peel, Rung, Strip, StripTwice, Type, ways};
use crate::number::{Primitive, Scalar};
use std::any::type_name;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

/// One way to compare an `L` with an `R`.
pub trait Judge<L: ?Sized, R: ?Sized> {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool;

    /// Whether it is plain at a glance that the relation holds.
    #[inline(always)]
    fn clearly(_: &L, _: &R, _: &Comparison, _: Op) -> bool {
        false
    }

    fn plainly(left: &L, right: &R, op: Op) -> bool {
        Comparison::plainly(op, |comparison| Self::judge(left, right, comparison))
    }
}

/// `==` and `!=`, or the four that need an order.
pub trait Question {
    type Ways;
}

pub struct Equality;
pub struct Order;

type Deep<W> = In<In<In<W>>>;

// Containers come before what they hold, so that two `None` are seen as such and a failure can name the element.
type Tolerant<Rest> = ways![
    Own,
    Trees,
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

type MixedTuples<Rest> = ways![
    Two<Own, Approx>, Two<Approx, Own>, Two<Own, Exactly>, Two<Exactly, Own>, Two<Scalars, Exactly>, Two<Exactly, Scalars>,
    In<Two<Own, Exactly>>, In<Two<Exactly, Own>>, In<In<Two<Own, Exactly>>>, In<In<Two<Exactly, Own>>>,
    Three<Own, Own, Exactly>, Three<Own, Exactly, Own>, Three<Exactly, Own, Own>,
    Three<Own, Exactly, Exactly>, Three<Exactly, Own, Exactly>, Three<Exactly, Exactly, Own>, ..Rest
];

type Converted<W> =
    ways![Made<W, Ratio>, Made<W, f64>, Made<W, i64>, Made<W, i32>, Made<W, u64>, Made<W, u32>, Unworkable];

impl Question for Equality {
    type Ways = Tolerant<
        MixedTuples<
            ways![Deep<Exactly>, In<In<Exactly>>, In<Exactly>, Exactly, Bare<Exactly>, ..Converted<Exactly>],
        >,
    >;
}

impl Question for Order {
    type Ways = ways![Trees, InMaybe<OwnOrder>, OwnOrder, Bare<OwnOrder>, ..Converted<OwnOrder>];
}

/// How the first ladder looks into the sides.
pub trait Opening<L: ?Sized, R: ?Sized> {
    type Ways<Q: Question>;
    type Left: ?Sized;
    type Right: ?Sized;
    fn left(left: &L) -> &Self::Left;
    fn right(right: &R) -> &Self::Right;
}

pub struct Scalars;
pub struct Alike;
pub struct Peeled<A, B>(A, B);

type Openings = ways![
    Scalars, Alike, Peeled<StripTwice, Strip>, Peeled<Strip, StripTwice>, Peeled<Strip, Strip>,
    Peeled<StripTwice, Keep>, Peeled<Keep, StripTwice>, Peeled<Strip, Keep>, Peeled<Keep, Strip>, Peeled<Keep, Keep>
];

macro_rules! openings {
    ($([$($generics:tt)*] $opening:ty: ($l:ty, $r:ty) -> ($left:ty, $right:ty), $ways:ty, $peel_left:ty, $peel_right:ty;)*) => {$(
        impl<$($generics)*> Opening<$l, $r> for $opening {
            type Ways<Q: Question> = $ways;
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
    [L: Scalar, R: Scalar] Scalars: (L, R) -> (L, R), ways![Scalars], Keep, Keep;
    [T: ?Sized] Alike: (T, T) -> (T, T), Q::Ways, Keep, Keep;
    [A: Peel<L>, B: Peel<R>, L: ?Sized, R: ?Sized] Peeled<A, B>: (L, R) -> (A::Core, B::Core), Q::Ways, A, B;
}

#[inline(always)]
pub fn sides<L: ?Sized, R: ?Sized>(_: &L, _: &R) -> Rung<Openings, Pair<L, R>> {
    Rung(PhantomData)
}

impl<O: Opening<L, R>, Rest, L: ?Sized, R: ?Sized> Rung<(O, Rest), Pair<L, R>> {
    #[inline(always)]
    pub fn mr_open<Q: Question>(&self) -> Rung<O::Ways<Q>, Opened<O, L, R>> {
        Rung(PhantomData)
    }
}

impl<W: Judge<O::Left, O::Right>, Rest, O: Opening<L, R>, L: ?Sized, R: ?Sized>
    Rung<(W, Rest), Opened<O, L, R>>
{
    /// A comparison of outputs.
    pub fn mr_judge(&self, left: &L, right: &R, comparison: &mut Comparison, site: &'static Site) -> bool
    where
        L: Debug,
        R: Debug,
    {
        (!comparison.careful && W::clearly(O::left(left), O::right(right), comparison, site.op))
            || closely(comparison, site, (&left, &right), &|comparison| {
                W::judge(O::left(left), O::right(right), comparison)
            })
    }

    /// A comparison in a precondition.
    pub fn mr_plainly(&self, left: &L, right: &R, op: Op) -> bool {
        W::plainly(O::left(left), O::right(right), op)
    }

    /// A field of a derived `Compare`.
    pub fn mr_part(&self, left: &L, right: &R, comparison: &mut Comparison) -> bool {
        W::judge(O::left(left), O::right(right), comparison)
    }
}

fn closely(
    comparison: &mut Comparison,
    site: &'static Site,
    sides: (&dyn Debug, &dyn Debug),
    parts: &dyn Fn(&mut Comparison) -> bool,
) -> bool {
    comparison.gaps.start(site.id);
    let held = comparison.whole(site.op, site.negated, parts);
    if !held && matches!(site.op, Op::Ne) {
        comparison.last_gap = None;
    }
    if let Some(trace) = &mut comparison.trace {
        trace.close(site, held, sides.0, sides.1);
    }
    held
}

#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be compared with a `{R}` in this way",
    label = "no such comparison",
    note = "for `==` and `!=`, put `#[derive(mr_runtime::Compare)]` on the type, or implement `approx::RelativeEq` or `PartialEq`",
    note = "for `<`, `<=`, `>` and `>=`, implement `PartialOrd`, or compare a field: `f2.total >= f.total`"
)]
pub trait Comparable<R: ?Sized> {}

impl<How, L: ?Sized, R: ?Sized> Rung<NoWay, Opened<How, L, R>> {
    pub fn mr_judge(&self, _: &L, _: &R, _: &mut Comparison, _: &Site) -> bool
    where
        L: Comparable<R>,
    {
        false
    }

    pub fn mr_plainly(&self, _: &L, _: &R, _: Op) -> bool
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

impl<L: Scalar, R: Scalar> Judge<L, R> for Scalars {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        comparison.scalars(left, right)
    }

    #[inline(always)]
    fn clearly(left: &L, right: &R, comparison: &Comparison, op: Op) -> bool {
        if L::FLOAT || R::FLOAT {
            comparison.clearly_holds(op, &left.real(), &right.real())
        } else {
            left.exact().clearly(op, &right.exact())
        }
    }

    fn plainly(left: &L, right: &R, op: Op) -> bool {
        let order = left.number().order(&right.number());
        // As in Rust, a NaN differs from everything.
        op.holds(order) || (order.is_none() && matches!(op, Op::Ne))
    }
}

macro_rules! judges {
    ($($(#[$doc:meta])* $way:ident[$($generics:tt)*] ($left:ident: $l:ty, $right:ident: $r:ty, $comparison:ident) $body:block)*) => {$(
        $(#[$doc])*
        pub struct $way;

        impl<$($generics)*> Judge<$l, $r> for $way {
            fn judge($left: &$l, $right: &$r, $comparison: &mut Comparison) -> bool $body
        }
    )*};
}

judges! {
    Own[T: Compare + ?Sized] (left: T, right: T, comparison) { left.compare(right, comparison) }
    Trees[L: ToTree + ?Sized, R: ToTree + ?Sized] (left: L, right: R, comparison) { trees(&left.tree(), &right.tree(), comparison) }
    OwnOrder[L: PartialOrd<R> + ?Sized, R: ?Sized] (left: L, right: R, comparison) { comparison.ordered(left.partial_cmp(right)) }
    Exactly[L: PartialEq<R> + ?Sized, R: ?Sized] (left: L, right: R, comparison) { left == right || not_equal(type_name::<L>(), comparison) }
    Approx[T: approx::RelativeEq<Epsilon: Primitive> + ?Sized] (left: T, right: T, comparison) {
        let amount = |amount: f64| <T::Epsilon as Primitive>::cast(amount.number());
        comparison.approximately(amount(0.0).real().single, &|abs, rel| left.relative_eq(right, amount(abs), amount(rel)))
    }
}

impl<L: ?Sized> Judge<L, Unworkable> for Unworkable {
    fn judge(_: &L, _: &Unworkable, _: &mut Comparison) -> bool {
        false
    }
}

pub struct Approx05;

#[cfg(feature = "approx05")]
impl<T: approx05::RelativeEq<Epsilon: Primitive> + ?Sized> Judge<T, T> for Approx05 {
    fn judge(left: &T, right: &T, comparison: &mut Comparison) -> bool {
        let amount = |amount: f64| <T::Epsilon as Primitive>::cast(amount.number());
        comparison.approximately(amount(0.0).real().single, &|abs, rel| {
            left.relative_eq(right, amount(abs), amount(rel))
        })
    }
}

fn not_equal(type_name: &str, comparison: &mut Comparison) -> bool {
    let is_foreign = |word: &str| {
        word.contains("::") && !["core::", "alloc::", "std::"].iter().any(|std| word.starts_with(std))
    };
    if comparison.trace.is_some()
        && !comparison.exact
        && type_name.split(|c: char| !c.is_alphanumeric() && c != ':' && c != '_').any(is_foreign)
    {
        comparison.remark(format!(
            "`{type_name}` was compared exactly, with `PartialEq`; to give its floats a tolerance, use `#[derive(mr_runtime::Compare)]`, or the feature `approx05` if it implements approx 0.5"
        ));
    }
    comparison.unequal()
}

fn trees(left: &Tree, right: &Tree, comparison: &mut Comparison) -> bool {
    match (left, right) {
        (Tree::Number(left), Tree::Number(right)) => comparison.numbers(*left, *right),
        (Tree::Absent(_), Tree::Absent(_)) => comparison.both_absent(),
        (Tree::Present(_, left), Tree::Present(_, right)) => trees(left, right, comparison),
        (Tree::Present(..), Tree::Absent(_)) | (Tree::Absent(_), Tree::Present(..)) => {
            comparison.differ(left, right)
        }
        (Tree::Absent(_), _) | (_, Tree::Absent(_)) => comparison.absent_against_value(),
        (Tree::Present(_, left), _) => trees(left, right, comparison),
        (_, Tree::Present(_, right)) => trees(left, right, comparison),
        (Tree::Number(_), _) | (_, Tree::Number(_)) => {
            panic!("a number is compared with a sequence: {left:?} and {right:?}")
        }
        _ if !matches!(comparison.op, Op::Eq) => comparison.ordered(tree_order(left, right)),
        (Tree::Tuple(lefts), Tree::Tuple(rights)) if lefts.len() == rights.len() => {
            comparison.all(lefts.iter().zip(rights).enumerate(), |(at, (left, right)), comparison| {
                comparison.step(Step::Field(&at.to_string()), |comparison| trees(left, right, comparison))
            })
        }
        (Tree::List(lefts) | Tree::Tuple(lefts), Tree::List(rights) | Tree::Tuple(rights)) => {
            comparison.sequences(lefts.iter(), rights.iter(), trees)
        }
    }
}

/// The order that `PartialOrd` gives the containers that the trees stand for.
fn tree_order(left: &Tree, right: &Tree) -> Option<Ordering> {
    match (left, right) {
        (Tree::Number(left), Tree::Number(right)) => left.order(right),
        (Tree::Present(_, left), Tree::Present(_, right)) => tree_order(left, right),
        (Tree::Absent(_), Tree::Absent(_)) => Some(Ordering::Equal),
        (Tree::Absent(_), Tree::Present(..)) => Some(Ordering::Less),
        (Tree::Present(..), Tree::Absent(_)) => Some(Ordering::Greater),
        (Tree::List(lefts) | Tree::Tuple(lefts), Tree::List(rights) | Tree::Tuple(rights)) => {
            let orders = lefts.iter().zip(rights).map(|(left, right)| tree_order(left, right));
            orders
                .into_iter()
                .find(|order| *order != Some(Ordering::Equal))
                .unwrap_or(Some(lefts.len().cmp(&rights.len())))
        }
        _ => None,
    }
}

/// Two containers whose elements can be paired.
pub trait Holds<R: ?Sized> {
    type Left: ?Sized;
    type Right: ?Sized;
    fn pairwise(
        &self,
        right: &R,
        comparison: &mut Comparison,
        each: fn(&Self::Left, &Self::Right, &mut Comparison) -> bool,
    ) -> bool;
}

fn layers<L: Layer + ?Sized, R: Layer + ?Sized>(
    left: &L,
    right: &R,
    comparison: &mut Comparison,
    each: fn(&L::Inner, &R::Inner, &mut Comparison) -> bool,
) -> bool {
    if L::Family::MAYBE {
        comparison.maybes((left.items().pop(), L::VARIANTS), (right.items().pop(), R::VARIANTS), each)
    } else {
        comparison.sequences(left.items().into_iter(), right.items().into_iter(), each)
    }
}

pub(super) fn maps<'a, K: Debug + 'a, L: 'a, R: 'a>(
    comparison: &mut Comparison,
    (left, mut right_keys): (impl Iterator<Item = (&'a K, &'a L)>, impl Iterator<Item = &'a K>),
    look_up: impl Fn(&K) -> (Option<&'a L>, Option<&'a R>),
    each: fn(&L, &R, &mut Comparison) -> bool,
) -> bool {
    let (present, missing) = (format_args!("present"), format_args!("missing"));
    comparison.all(left, |(key, value), comparison| {
        comparison.step(Step::Key(key), |comparison| match look_up(key).1 {
            Some(other) => each(value, other, comparison),
            None => comparison.differ(&present, &missing),
        })
    }) && right_keys
        .find(|key| look_up(key).0.is_none())
        .is_none_or(|key| comparison.step(Step::Key(key), |comparison| comparison.differ(&missing, &present)))
}

macro_rules! holds {
    ($([$($generics:tt)*] ($left:ident: $l:ty, $right:ident: $r:ty) -> ($inner_left:ty, $inner_right:ty) |$comparison:ident, $each:ident| $body:expr;)*) => {$(
        impl<$($generics)*> Holds<$r> for $l {
            type Left = $inner_left;
            type Right = $inner_right;

            fn pairwise(&self, $right: &$r, $comparison: &mut Comparison, $each: fn(&$inner_left, &$inner_right, &mut Comparison) -> bool) -> bool {
                let $left = self;
                $body
            }
        }
    )*};
}

macro_rules! layers_hold {
    ($([$($generics:tt)*] $layer:ty, $family:ident;)*) => {$(
        holds! {
            [$($generics)*, R: Layer<Family = crate::arithmetic::layer::$family> + ?Sized] (left: $layer, right: R) -> (T, R::Inner)
                |comparison, each| layers(left, right, comparison, each);
        }
    )*};
}
layers_hold! {
    [T] Option<T>, Maybe; [T, E] Result<T, E>, Maybe; [T] [T], Sequence; [T] Vec<T>, Sequence; [T] Box<[T]>, Sequence;
    [T] std::collections::VecDeque<T>, Sequence; [T, const N: usize] [T; N], Sequence;
}

holds! {
    [L: Holds<R> + ?Sized, R: ?Sized] (left: &L, right: &R) -> (L::Left, L::Right) |comparison, each| L::pairwise(left, right, comparison, each);
    [L, R] (left: Box<L>, right: Box<R>) -> (L, R) |comparison, each| each(left, right, comparison);
    [L: ?Sized, R: ?Sized] (left: Rc<L>, right: Rc<R>) -> (L, R) |comparison, each| each(left, right, comparison);
    [L: ?Sized, R: ?Sized] (left: Arc<L>, right: Arc<R>) -> (L, R) |comparison, each| each(left, right, comparison);
    [K: Debug + Ord, L, R] (left: BTreeMap<K, L>, right: BTreeMap<K, R>) -> (L, R)
        |comparison, each| maps(comparison, (left.iter(), right.keys()), |key| (left.get(key), right.get(key)), each);
    [K: Debug + Eq + Hash, L, R, S: BuildHasher] (left: HashMap<K, L, S>, right: HashMap<K, R, S>) -> (L, R)
        |comparison, each| maps(comparison, (left.iter(), right.keys()), |key| (left.get(key), right.get(key)), each);
}

pub struct In<W>(PhantomData<W>);

impl<W: Judge<L::Left, L::Right>, L: Holds<R> + ?Sized, R: ?Sized> Judge<L, R> for In<W> {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        left.pairwise(right, comparison, W::judge)
    }
}

pub struct InMaybe<W>(PhantomData<W>);

impl<W: Judge<L::Inner, R::Inner>, L: Layer<Family = Maybe>, R: Layer<Family = Maybe>> Judge<L, R>
    for InMaybe<W>
{
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        layers(left, right, comparison, W::judge)
    }
}

/// An `Option` or `Result` against a bare value.
pub struct Bare<W>(PhantomData<W>);

impl<W: Judge<L::Inner, R>, L: Layer<Family = Maybe>, R: ?Sized> Judge<L, R> for Bare<W> {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        match left.items().pop() {
            Some(inner) => W::judge(inner, right, comparison),
            None => comparison.absent_against_value(),
        }
    }
}

/// A user's number type against a scalar, as in `f2 >= 0`.
pub struct Made<W, M>(PhantomData<(W, M)>);

impl<W: Judge<L, L>, M: Makes<L>, L, R: Scalar> Judge<L, R> for Made<W, M> {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        W::judge(left, &crate::arithmetic::convert::or_skip(M::make(right)), comparison)
    }
}

macro_rules! mixed_tuples {
    ($($name:ident: $($way:ident $l:ident $r:ident $index:tt),+;)*) => {$(
        /// A tuple in which only some parts implement `Compare`.
        pub struct $name<$($way),+>(PhantomData<($($way),+)>);

        impl<$($way: Judge<$l, $r>, $l, $r),+> Judge<($($l),+), ($($r),+)> for $name<$($way),+> {
            fn judge(left: &($($l),+), right: &($($r),+), comparison: &mut Comparison) -> bool {
                $(comparison.step(Step::Field(stringify!($index)), |comparison| $way::judge(&left.$index, &right.$index, comparison)))&+
            }
        }
    )*};
}
mixed_tuples! { Two: A LA RA 0, B LB RB 1; Three: A LA RA 0, B LB RB 1, C LC RC 2; }

pub struct Sameness<T>(PhantomData<Type<T>>);
pub struct ByDebug;

/// Tells whether an input changed. Inputs need only be `Debug`.
pub fn sameness<T>(_: Type<T>) -> Rung<ways![Exactly, ByDebug], Sameness<T>> {
    Rung(PhantomData)
}

impl<Rest, T: PartialEq> Rung<(Exactly, Rest), Sameness<T>> {
    pub fn mr_same(&self) -> fn(&T, &T) -> bool {
        T::eq
    }
}

impl<T> Rung<ways![ByDebug], Sameness<T>> {
    pub fn mr_same(&self) -> fn(&T, &T) -> bool
    where
        T: Debug,
    {
        |left, right| {
            format!("{left:?}").replace("-0.0", "0.0") == format!("{right:?}").replace("-0.0", "0.0")
        }
    }
}
