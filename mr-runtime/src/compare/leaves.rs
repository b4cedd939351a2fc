//! The ways to compare two values whole.

use super::choose::{Judge, Scalars};
use super::{Comparator, Compare, Comparison, Step};
use crate::arithmetic::Unworkable;
use crate::arithmetic::tree::{NumberTree, ToNumberTree};
use crate::number::{Primitive, Scalar};
use std::any::type_name;
use std::cmp::Ordering;
use std::fmt::{Debug, Display};

impl<L: Scalar, R: Scalar> Judge<L, R> for Scalars {
    fn judge(left: &L, right: &R, comparison: &mut Comparison) -> bool {
        comparison.scalars(left, right)
    }

    #[inline(always)]
    fn clearly(left: &L, right: &R, comparison: &Comparison, op: Comparator) -> bool {
        if L::FLOAT {
            comparison.clearly_holds(op, &left.real(), &right.real())
        } else {
            !R::FLOAT && left.exact().clearly(op, &right.exact())
        }
    }

    fn plainly(left: &L, right: &R, op: Comparator) -> bool {
        let order = left.number().order(&right.number());
        // As in Rust, a NaN differs from everything.
        op.holds(order) || (order.is_none() && matches!(op, Comparator::Ne))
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
    NumberTrees[L: ToNumberTree + ?Sized, R: ToNumberTree + ?Sized] (left: L, right: R, comparison) { trees(&left.tree(), &right.tree(), comparison) }
    /// `==`, and the `Debug` forms for what it finds unequal.
    Printed[L: PartialEq<R> + Debug + ?Sized, R: Debug + ?Sized] (left: L, right: R, comparison) {
        comparison.equal_but_for_rounding(left == right, [&left, &right], type_name::<L>())
    }
    PrintedOrder[L: PartialOrd<R> + Debug + ?Sized, R: Debug + ?Sized] (left: L, right: R, comparison) {
        comparison.ordered_but_for_rounding(left.partial_cmp(right), [&left, &right], type_name::<L>())
    }
    /// The `Debug` forms alone.
    OnlyPrinted[T: Debug + ?Sized] (left: T, right: T, comparison) { comparison.equal_forms([&left, &right], type_name::<T>()) }
    /// This and the next are for a precondition or a field, whose values need not be `Debug`.
    OwnOrder[L: PartialOrd<R> + ?Sized, R: ?Sized] (left: L, right: R, comparison) { comparison.ordered(left.partial_cmp(right)) }
    Exactly[L: PartialEq<R> + ?Sized, R: ?Sized] (left: L, right: R, comparison) { left == right || comparison.unequal() }
    Approx[T: approx::RelativeEq<Epsilon: Primitive> + ?Sized] (left: T, right: T, comparison) {
        let amount = |amount: f64| <T::Epsilon as Primitive>::cast(amount.number());
        comparison.approximately(amount(0.0).real().single, &|abs, rel| left.relative_eq(right, amount(abs), amount(rel)))
    }
}

/// Applies `tol` to the amount that a type displays, where its `Debug` form has none. Otherwise `W` judges.
pub struct Displayed<W>(W);

impl<W: Judge<T, T>, T: Debug + Display + ?Sized> Judge<T, T> for Displayed<W> {
    fn judge(left: &T, right: &T, comparison: &mut Comparison) -> bool {
        match comparison.displayed_amounts([left, right]) {
            Some([left, right]) => comparison.numbers(left, right),
            None => W::judge(left, right, comparison),
        }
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

fn trees(left: &NumberTree, right: &NumberTree, comparison: &mut Comparison) -> bool {
    match (left, right) {
        (NumberTree::Number(left), NumberTree::Number(right)) => comparison.numbers(*left, *right),
        (NumberTree::Absent(_), NumberTree::Absent(_)) => comparison.both_absent(),
        (NumberTree::Present(_, left), NumberTree::Present(_, right)) => trees(left, right, comparison),
        (NumberTree::Present(..), NumberTree::Absent(_))
        | (NumberTree::Absent(_), NumberTree::Present(..)) => comparison.differ(left, right),
        (NumberTree::Absent(_), _) | (_, NumberTree::Absent(_)) => comparison.absent_against_value(),
        (NumberTree::Present(_, left), _) => trees(left, right, comparison),
        (_, NumberTree::Present(_, right)) => trees(left, right, comparison),
        (NumberTree::Number(_), _) | (_, NumberTree::Number(_)) => {
            panic!("a number is compared with a sequence: {left:?} and {right:?}")
        }
        _ if !matches!(comparison.walk.op, Comparator::Eq) => {
            comparison.ordered_or_tied(tree_order(left, right), |comparison| trees(left, right, comparison))
        }
        (NumberTree::Tuple(lefts), NumberTree::Tuple(rights)) if lefts.len() == rights.len() => comparison
            .all(0..lefts.len(), |at, comparison| {
                let (left, right) = (&lefts[at], &rights[at]);
                comparison.step(Step::Field(&at.to_string()), |comparison| trees(left, right, comparison))
            }),
        (
            NumberTree::List(lefts) | NumberTree::Tuple(lefts),
            NumberTree::List(rights) | NumberTree::Tuple(rights),
        ) => comparison.sequences(lefts.iter(), rights.iter(), trees),
    }
}

/// The order that `PartialOrd` gives the containers that the trees stand for.
fn tree_order(left: &NumberTree, right: &NumberTree) -> Option<Ordering> {
    match (left, right) {
        (NumberTree::Number(left), NumberTree::Number(right)) => left.order(right),
        (NumberTree::Present(_, left), NumberTree::Present(_, right)) => tree_order(left, right),
        (NumberTree::Absent(_), NumberTree::Absent(_)) => Some(Ordering::Equal),
        (NumberTree::Absent(_), NumberTree::Present(..)) => Some(Ordering::Less),
        (NumberTree::Present(..), NumberTree::Absent(_)) => Some(Ordering::Greater),
        (
            NumberTree::List(lefts) | NumberTree::Tuple(lefts),
            NumberTree::List(rights) | NumberTree::Tuple(rights),
        ) => {
            let mut orders = lefts.iter().zip(rights).map(|(left, right)| tree_order(left, right));
            orders
                .find(|&order| order != Some(Ordering::Equal))
                .unwrap_or(Some(lefts.len().cmp(&rights.len())))
        }
        _ => None,
    }
}
