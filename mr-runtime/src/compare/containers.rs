//! The ways to compare containers, each of which hands their elements to another way.

use super::choose::Judge;
use super::{Comparison, Step};
use crate::arithmetic::container::{Container, Family, Maybe};
use crate::arithmetic::native::Makes;
use crate::number::Scalar;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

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

fn items_of<L: Container + ?Sized, R: Container + ?Sized>(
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

macro_rules! containers_hold {
    ($([$($generics:tt)*] $container:ty, $family:ident;)*) => {$(
        holds! {
            [$($generics)*, R: Container<Family = crate::arithmetic::container::$family> + ?Sized] (left: $container, right: R) -> (T, R::Inner)
                |comparison, each| items_of(left, right, comparison, each);
        }
    )*};
}
containers_hold! {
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

impl<W: Judge<L::Inner, R::Inner>, L: Container<Family = Maybe>, R: Container<Family = Maybe>> Judge<L, R>
    for InMaybe<W>
{
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        items_of(left, right, comparison, W::judge)
    }
}

/// An `Option` or `Result` against a bare value.
pub struct Bare<W>(PhantomData<W>);

impl<W: Judge<L::Inner, R>, L: Container<Family = Maybe>, R: ?Sized> Judge<L, R> for Bare<W> {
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
        W::judge(left, &crate::base::skip::or_skip(M::make(right)), comparison)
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
