//! Containers of numbers, in one dynamic form so that any two can meet without an `impl` for each pair.

use super::container::{Container, Sequence, note_mixed};
use crate::number::{Exact, Literal, Number, Operation, Primitive, Real, Scalar};
use std::collections::VecDeque;
use std::fmt;

/// A number, or numbers inside lists, tuples, `Option`s and `Result`s to any depth.
#[derive(Clone)]
pub enum NumberTree {
    Number(Number),
    List(Vec<NumberTree>),
    Tuple(Vec<NumberTree>),
    /// `Some` or `Ok`, with that name.
    Present(&'static str, Box<NumberTree>),
    /// `None` or `Err`, with that name.
    Absent(&'static str),
}

impl NumberTree {
    pub(crate) fn apply(operation: Operation, left: &NumberTree, right: &NumberTree) -> NumberTree {
        let both = |left: &NumberTree, right: &NumberTree| NumberTree::apply(operation, left, right);
        match (left, right) {
            (NumberTree::Number(left), NumberTree::Number(right)) => {
                NumberTree::Number(left.apply(operation, *right))
            }
            (NumberTree::Absent(name), other) | (other, NumberTree::Absent(name)) => {
                if matches!(other, NumberTree::Present(..)) {
                    note_mixed();
                }
                NumberTree::Absent(name)
            }
            (NumberTree::Present(name, left), NumberTree::Present(_, right)) => {
                NumberTree::Present(name, Box::new(both(left, right)))
            }
            (NumberTree::Present(name, left), _) => NumberTree::Present(name, Box::new(both(left, right))),
            (_, NumberTree::Present(name, right)) => NumberTree::Present(name, Box::new(both(left, right))),
            (_, NumberTree::List(items) | NumberTree::Tuple(items)) if right.has_items_like(left) => {
                right.holding(items.iter().map(|item| both(left, item)))
            }
            (NumberTree::List(items) | NumberTree::Tuple(items), _) if left.has_items_like(right) => {
                left.holding(items.iter().map(|item| both(item, right)))
            }
            _ => {
                let (lefts, rights) = (left.items().unwrap_or_default(), right.items().unwrap_or_default());
                <Vec<NumberTree> as Container>::check_lengths(lefts.len(), rights.len());
                left.holding(lefts.iter().zip(rights).map(|(left, right)| both(left, right)))
            }
        }
    }

    /// Whether `other` meets each item of this list or tuple, as a vector meets each of many points. If not, the items
    /// of the two meet in pairs.
    fn has_items_like(&self, other: &NumberTree) -> bool {
        let is_like = |item: &NumberTree| match (item.unwrapped(), other) {
            (NumberTree::Absent(_), _) => true,
            (NumberTree::List(_), NumberTree::List(_)) | (NumberTree::Tuple(_), NumberTree::Tuple(_)) => true,
            (item, _) => item.has_items_like(other),
        };
        match (self, other) {
            (NumberTree::Number(_), _) => false,
            (_, NumberTree::Number(_)) => true,
            // A list with no number does not show the type of its items.
            (NumberTree::List(_), NumberTree::Tuple(_)) if self.is_vacant() => true,
            _ => self.depth() > other.depth() && self.items().is_some_and(|items| items.iter().all(is_like)),
        }
    }

    fn unwrapped(&self) -> &NumberTree {
        if let NumberTree::Present(_, inner) = self { inner.unwrapped() } else { self }
    }

    /// How many lists and tuples lie around its deepest part.
    fn depth(&self) -> usize {
        self.items().map_or(0, |items| 1 + items.iter().map(NumberTree::depth).max().unwrap_or(0))
    }

    /// Whether it holds no number.
    fn is_vacant(&self) -> bool {
        self.all_numbers(|_| false)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.all_numbers(|number| number.float().is_finite())
    }

    fn all_numbers(&self, test: fn(&Number) -> bool) -> bool {
        match self.unwrapped() {
            NumberTree::Number(number) => test(number),
            other => other.items().unwrap_or_default().iter().all(|item| item.all_numbers(test)),
        }
    }

    /// A list or tuple, whichever this is, of other items.
    fn holding(&self, items: impl Iterator<Item = NumberTree>) -> NumberTree {
        let items = items.collect();
        if matches!(self, NumberTree::Tuple(_)) { NumberTree::Tuple(items) } else { NumberTree::List(items) }
    }

    fn exactly(&self, count: usize) -> Option<&[NumberTree]> {
        self.items().filter(|items| items.len() == count)
    }

    fn items(&self) -> Option<&[NumberTree]> {
        match self {
            NumberTree::List(items) | NumberTree::Tuple(items) => Some(items),
            NumberTree::Present(_, inner) => inner.items(),
            _ => None,
        }
    }
}

impl fmt::Debug for NumberTree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            NumberTree::Number(number) => number.fmt(out),
            NumberTree::List(items) => items.fmt(out),
            NumberTree::Tuple(items) => {
                let mut tuple = out.debug_tuple("");
                for item in items {
                    tuple.field(item);
                }
                tuple.finish()
            }
            NumberTree::Present(name, inner) => write!(out, "{name}({inner:?})"),
            NumberTree::Absent(name) => out.write_str(name),
        }
    }
}

/// An array that holds the results of arithmetic, whose types may differ.
pub fn array(items: &[&dyn ToNumberTree]) -> NumberTree {
    NumberTree::List(items.iter().map(|item| item.tree()).collect())
}

/// A number, or a container of numbers.
pub trait ToNumberTree {
    fn tree(&self) -> NumberTree;
}

/// Which values fit a float.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fitting {
    Finite,
    AnyFloat,
}

/// The way back, which fails where a number does not fit or an output is absent.
pub trait FromNumberTree: ToNumberTree + Sized {
    fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self>;
}

macro_rules! leaves {
    ($($computed:ty)*; $($primitive:ty)*) => {
        $(impl ToNumberTree for $computed {
            fn tree(&self) -> NumberTree {
                NumberTree::Number(self.number())
            }
        })*
        $(leaves!($primitive;);
        impl FromNumberTree for $primitive {
            fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
                match tree {
                    NumberTree::Number(number) if Self::FLOAT && fitting == Fitting::AnyFloat => Some(Self::cast(*number)),
                    NumberTree::Number(number) => Self::fit_number(*number),
                    NumberTree::Present(_, inner) => Self::from_tree(inner, fitting),
                    _ => None,
                }
            }
        })*
    };
}
leaves!(Exact Real Literal super::Minus; i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

impl ToNumberTree for NumberTree {
    fn tree(&self) -> NumberTree {
        self.clone()
    }
}

impl<T: ToNumberTree + ?Sized> ToNumberTree for &T {
    fn tree(&self) -> NumberTree {
        T::tree(self)
    }
}

impl<T: ToNumberTree + ?Sized> ToNumberTree for Box<T> {
    fn tree(&self) -> NumberTree {
        T::tree(self)
    }
}

fn maybe<L: Container<Inner: ToNumberTree>>(container: &L) -> NumberTree {
    let [absent, present] = L::VARIANTS;
    container
        .items()
        .first()
        .map_or(NumberTree::Absent(absent), |inner| NumberTree::Present(present, Box::new(inner.tree())))
}

impl<T: ToNumberTree> ToNumberTree for Option<T> {
    fn tree(&self) -> NumberTree {
        maybe(self)
    }
}

impl<T: ToNumberTree, E> ToNumberTree for Result<T, E> {
    fn tree(&self) -> NumberTree {
        maybe(self)
    }
}

impl<T: FromNumberTree> FromNumberTree for Option<T> {
    fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
        match tree {
            NumberTree::Absent(_) => Some(None),
            NumberTree::Present(_, inner) => T::from_tree(inner, fitting).map(Some),
            bare => T::from_tree(bare, fitting).map(Some),
        }
    }
}

impl<T: FromNumberTree, E> FromNumberTree for Result<T, E> {
    fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
        Option::<T>::from_tree(tree, fitting)?.map(Ok)
    }
}

impl<T: FromNumberTree> FromNumberTree for Box<T> {
    fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
        T::from_tree(tree, fitting).map(Box::new)
    }
}

fn list<L: Container<Family = Sequence, Inner: ToNumberTree> + ?Sized>(container: &L) -> NumberTree {
    NumberTree::List(container.items().into_iter().map(ToNumberTree::tree).collect())
}

impl<T: ToNumberTree> ToNumberTree for [T] {
    fn tree(&self) -> NumberTree {
        list(self)
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<T: ToNumberTree, $($generics)*> ToNumberTree for $sequence {
            fn tree(&self) -> NumberTree {
                list(self)
            }
        }

        impl<T: FromNumberTree, $($generics)*> FromNumberTree for $sequence {
            fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
                let items: Option<Vec<T>> = tree.items()?.iter().map(|item| T::from_tree(item, fitting)).collect();
                items?.try_into().ok()
            }
        }
    )*};
}
sequences! { [] Vec<T>; [] VecDeque<T>; [const N: usize] [T; N]; }

macro_rules! tuple {
    ($($part:ident $index:tt)+) => {
        impl<$($part: ToNumberTree),+> ToNumberTree for ($($part,)+) {
            fn tree(&self) -> NumberTree {
                NumberTree::Tuple(vec![$(self.$index.tree()),+])
            }
        }

        impl<$($part: FromNumberTree),+> FromNumberTree for ($($part,)+) {
            fn from_tree(tree: &NumberTree, fitting: Fitting) -> Option<Self> {
                let items = tree.exactly([$($index),+].len())?;
                Some(($($part::from_tree(&items[$index], fitting)?,)+))
            }
        }
    };
}
crate::base::tuples::for_tuples!(tuple);
