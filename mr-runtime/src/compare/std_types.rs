//! `Compare` for the types of the standard library.

use super::containers::{Holds, maps};
use super::{Compare, Comparison, Step};
use crate::number::{Exact, Literal, Number, Operation, Real, Scalar};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

macro_rules! compare {
    ($([$($generics:tt)*] $($type:ty),+ => |$left:ident, $right:ident, $comparison:ident| $equal:expr;)*) => {
        $(compare!(@each [$($generics)*] [$($type),+] |$left, $right, $comparison| $equal);)*
    };
    (@each $generics:tt [$($type:ty),+] |$left:ident, $right:ident, $comparison:ident| $equal:expr) => {
        $(compare!(@one $generics $type, |$left, $right, $comparison| $equal);)+
    };
    (@one [$($generics:tt)*] $type:ty, |$left:ident, $right:ident, $comparison:ident| $equal:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Compare for $type {
            fn compare(&self, $right: &Self, $comparison: &mut Comparison) -> bool {
                let $left = self;
                $equal
            }
        }
    };
}

compare! {
    [] f32, f64, Real, Exact, Literal => |left, right, comparison| comparison.scalars(left, right);
    [] i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
        => |left, right, comparison| *left == *right || comparison.scalars(left, right);
    [] (), bool, char, str, String, std::cmp::Ordering, std::path::Path, std::path::PathBuf
        => |left, right, comparison| left == right || comparison.differ(&left, &right);
    [] Duration => |left, right, comparison| left == right || comparison.numbers(seconds(left), seconds(right));
    [T: Compare + ?Sized] &T, &mut T, Box<T>, Rc<T>, Arc<T> => |left, right, comparison| T::compare(left, right, comparison);
    [T: Compare + ToOwned<Owned: Debug> + ?Sized] Cow<'_, T> => |left, right, comparison| T::compare(left, right, comparison);
    [T: Compare] [T], Vec<T>, VecDeque<T>, LinkedList<T>
        => |left, right, comparison| comparison.sequences(left.iter(), right.iter(), T::compare);
    [T: Compare, const N: usize] [T; N] => |left, right, comparison| left[..].compare(right, comparison);
    [T: Compare] Option<T> => |left, right, comparison| left.pairwise(right, comparison, T::compare);
    [T: Compare, E: Debug] Result<T, E> => |left, right, comparison| left.pairwise(right, comparison, T::compare);
    [T: Compare] std::ops::Range<T>
        => |left, right, comparison| comparison.field("start", &left.start, &right.start) & comparison.field("end", &left.end, &right.end);
    [T: Compare] std::ops::RangeInclusive<T>
        => |left, right, comparison| comparison.field("start()", left.start(), right.start()) & comparison.field("end()", left.end(), right.end());
    [T: Compare + Ord] BinaryHeap<T> => |left, right, comparison| sorted(left).compare(&sorted(right), comparison);
    [T: Debug + Ord] BTreeSet<T>
        => |left, right, comparison| sets(comparison, left.difference(right), right.difference(left));
    [T: Debug + Eq + Hash, S: BuildHasher] HashSet<T, S>
        => |left, right, comparison| sets(comparison, left.difference(right), right.difference(left));
    [K: Debug + Ord, V: Compare] BTreeMap<K, V>
        => |left, right, comparison| maps(comparison, (left.iter(), right.keys()), |key| (left.get(key), right.get(key)), V::compare);
    [K: Debug + Eq + Hash, V: Compare, S: BuildHasher] HashMap<K, V, S>
        => |left, right, comparison| maps(comparison, (left.iter(), right.keys()), |key| (left.get(key), right.get(key)), V::compare);
}

fn seconds(span: &Duration) -> Number {
    span.as_nanos().number().apply(Operation::Div, 1_000_000_000.number())
}

fn sorted<T: Ord>(heap: &BinaryHeap<T>) -> Vec<&T> {
    let mut items: Vec<&T> = heap.iter().collect();
    items.sort();
    items
}

fn sets<'a, T: Debug + 'a>(
    comparison: &mut Comparison,
    mut only_left: impl Iterator<Item = &'a T>,
    mut only_right: impl Iterator<Item = &'a T>,
) -> bool {
    let (present, missing) = (format_args!("present"), format_args!("missing"));
    if let Some(item) = only_left.next() {
        return comparison.step(Step::Key(item), |comparison| comparison.differ(&present, &missing));
    }
    only_right.next().is_none_or(|item| {
        comparison.step(Step::Key(item), |comparison| comparison.differ(&missing, &present))
    })
}

macro_rules! tuple {
    ($($part:ident $index:tt)+) => {
        compare! {
            [$($part: Compare),+] ($($part,)+)
                => |left, right, comparison| $(comparison.field(stringify!($index), &left.$index, &right.$index))&+;
        }
    };
}
crate::base::tuples::for_tuples!(tuple);
