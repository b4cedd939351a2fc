//! Containers of numbers, in one dynamic form so that any two can meet without an `impl` for each pair.

use super::layer::{Layer, Sequence, note_mixed};
use crate::number::{Exact, Literal, Number, Operation, Primitive, Real, Scalar};
use std::collections::VecDeque;
use std::fmt;

/// A number, or numbers inside lists, tuples, `Option`s and `Result`s to any depth.
#[derive(Clone)]
pub enum Tree {
    Number(Number),
    List(Vec<Tree>),
    Tuple(Vec<Tree>),
    /// `Some` or `Ok`, with that name.
    Present(&'static str, Box<Tree>),
    /// `None` or `Err`, with that name.
    Absent(&'static str),
}

impl Tree {
    pub(crate) fn apply(operation: Operation, left: &Tree, right: &Tree) -> Tree {
        let both = |left: &Tree, right: &Tree| Tree::apply(operation, left, right);
        match (left, right) {
            (Tree::Number(left), Tree::Number(right)) => Tree::Number(left.apply(operation, *right)),
            (Tree::Absent(name), other) | (other, Tree::Absent(name)) => {
                if matches!(other, Tree::Present(..)) {
                    note_mixed();
                }
                Tree::Absent(name)
            }
            (Tree::Present(name, left), Tree::Present(_, right)) => {
                Tree::Present(name, Box::new(both(left, right)))
            }
            (Tree::Present(name, left), _) => Tree::Present(name, Box::new(both(left, right))),
            (_, Tree::Present(name, right)) => Tree::Present(name, Box::new(both(left, right))),
            (Tree::Number(_), Tree::List(items) | Tree::Tuple(items)) => {
                right.holding(items.iter().map(|item| both(left, item)))
            }
            (Tree::List(items) | Tree::Tuple(items), Tree::Number(_)) => {
                left.holding(items.iter().map(|item| both(item, right)))
            }
            (Tree::List(lefts) | Tree::Tuple(lefts), Tree::List(rights) | Tree::Tuple(rights)) => {
                <Vec<Tree> as Layer>::check_lengths(lefts.len(), rights.len());
                left.holding(lefts.iter().zip(rights).map(|(left, right)| both(left, right)))
            }
        }
    }

    /// A list or tuple, whichever this is, of other items.
    fn holding(&self, items: impl Iterator<Item = Tree>) -> Tree {
        let items = items.collect();
        if matches!(self, Tree::Tuple(_)) { Tree::Tuple(items) } else { Tree::List(items) }
    }

    fn exactly(&self, count: usize) -> Option<&[Tree]> {
        self.items().filter(|items| items.len() == count)
    }

    fn items(&self) -> Option<&[Tree]> {
        match self {
            Tree::List(items) | Tree::Tuple(items) => Some(items),
            Tree::Present(_, inner) => inner.items(),
            _ => None,
        }
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Tree::Number(number) => number.fmt(out),
            Tree::List(items) => items.fmt(out),
            Tree::Tuple(items) => {
                let mut tuple = out.debug_tuple("");
                for item in items {
                    tuple.field(item);
                }
                tuple.finish()
            }
            Tree::Present(name, inner) => write!(out, "{name}({inner:?})"),
            Tree::Absent(name) => out.write_str(name),
        }
    }
}

/// An array that holds the results of arithmetic, whose types may differ.
pub fn array(items: &[&dyn ToTree]) -> Tree {
    Tree::List(items.iter().map(|item| item.tree()).collect())
}

/// A number, or a container of numbers.
pub trait ToTree {
    fn tree(&self) -> Tree;
}

/// The way back, which fails where a number does not fit or an output is absent.
pub trait FromTree: Sized {
    fn from_tree(tree: &Tree) -> Option<Self>;
}

macro_rules! leaves {
    ($($computed:ty)*; $($primitive:ty)*) => {
        $(impl ToTree for $computed {
            fn tree(&self) -> Tree {
                Tree::Number(self.number())
            }
        })*
        $(leaves!($primitive;);
        impl FromTree for $primitive {
            fn from_tree(tree: &Tree) -> Option<Self> {
                match tree {
                    Tree::Number(number) => Self::fit_number(*number),
                    Tree::Present(_, inner) => Self::from_tree(inner),
                    _ => None,
                }
            }
        })*
    };
}
leaves!(Exact Real Literal super::Minus; i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

impl ToTree for Tree {
    fn tree(&self) -> Tree {
        self.clone()
    }
}

impl<T: ToTree + ?Sized> ToTree for &T {
    fn tree(&self) -> Tree {
        T::tree(self)
    }
}

impl<T: ToTree + ?Sized> ToTree for Box<T> {
    fn tree(&self) -> Tree {
        T::tree(self)
    }
}

fn maybe<L: Layer<Inner: ToTree>>(layer: &L) -> Tree {
    let [absent, present] = L::VARIANTS;
    layer.items().first().map_or(Tree::Absent(absent), |inner| Tree::Present(present, Box::new(inner.tree())))
}

impl<T: ToTree> ToTree for Option<T> {
    fn tree(&self) -> Tree {
        maybe(self)
    }
}

impl<T: ToTree, E> ToTree for Result<T, E> {
    fn tree(&self) -> Tree {
        maybe(self)
    }
}

impl<T: FromTree> FromTree for Option<T> {
    fn from_tree(tree: &Tree) -> Option<Self> {
        match tree {
            Tree::Absent(_) => Some(None),
            Tree::Present(_, inner) => T::from_tree(inner).map(Some),
            bare => T::from_tree(bare).map(Some),
        }
    }
}

impl<T: FromTree, E> FromTree for Result<T, E> {
    fn from_tree(tree: &Tree) -> Option<Self> {
        Option::<T>::from_tree(tree)?.map(Ok)
    }
}

impl<T: FromTree> FromTree for Box<T> {
    fn from_tree(tree: &Tree) -> Option<Self> {
        T::from_tree(tree).map(Box::new)
    }
}

fn list<L: Layer<Family = Sequence, Inner: ToTree> + ?Sized>(layer: &L) -> Tree {
    Tree::List(layer.items().into_iter().map(ToTree::tree).collect())
}

impl<T: ToTree> ToTree for [T] {
    fn tree(&self) -> Tree {
        list(self)
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<T: ToTree, $($generics)*> ToTree for $sequence {
            fn tree(&self) -> Tree {
                list(self)
            }
        }

        impl<T: FromTree, $($generics)*> FromTree for $sequence {
            fn from_tree(tree: &Tree) -> Option<Self> {
                let items: Option<Vec<T>> = tree.items()?.iter().map(T::from_tree).collect();
                items?.try_into().ok()
            }
        }
    )*};
}
sequences! { [] Vec<T>; [] VecDeque<T>; [const N: usize] [T; N]; }

macro_rules! tuple {
    ($($part:ident $index:tt)+) => {
        impl<$($part: ToTree),+> ToTree for ($($part,)+) {
            fn tree(&self) -> Tree {
                Tree::Tuple(vec![$(self.$index.tree()),+])
            }
        }

        impl<$($part: FromTree),+> FromTree for ($($part,)+) {
            fn from_tree(tree: &Tree) -> Option<Self> {
                let items = tree.exactly([$($index),+].len())?;
                Some(($($part::from_tree(&items[$index])?,)+))
            }
        }
    };
}
crate::base::tuples::for_tuples!(tuple);
