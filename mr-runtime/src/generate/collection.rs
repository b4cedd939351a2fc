//! Sequences, strings, sets and maps, seen as lists of items.

use super::BoxedGenerator;
use super::borrowed::{leak, references};
use super::combine::Adapted;
use crate::value::CollectionKind;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

/// A type that can be taken apart into a list of items, and built from one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sequence or a string",
    note = "`vec(..)`, `text(..)` and operators such as `Reverse` need one; for another type, use `D.map(..)` in \
            `source`, or an assignment in `dmo`"
)]
pub trait Collection: Sized + 'static {
    type Item: Clone + 'static;
    const KIND: CollectionKind = CollectionKind::List;
    fn items(&self) -> Vec<Self::Item>;
    /// `None` if an array cannot hold that many.
    fn from_items(items: Vec<Self::Item>) -> Option<Self>;

    /// Makes a generator of lists into one of this type.
    fn generator(items: BoxedGenerator<Vec<Self::Item>>) -> BoxedGenerator<Self> {
        Box::new(Adapted {
            inner: items,
            into: Self::from_items,
            back: Self::items,
            collection: Some(Self::KIND),
        })
    }
}

impl<T: Clone + 'static> Collection for Vec<T> {
    type Item = T;

    fn items(&self) -> Vec<T> {
        self.clone()
    }

    fn from_items(items: Vec<T>) -> Option<Self> {
        Some(items)
    }

    fn generator(items: BoxedGenerator<Self>) -> BoxedGenerator<Self> {
        items
    }
}

impl<T: Clone + 'static, const N: usize> Collection for [T; N] {
    type Item = T;

    fn items(&self) -> Vec<T> {
        self.to_vec()
    }

    fn from_items(items: Vec<T>) -> Option<Self> {
        items.try_into().ok()
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty, $item:ty, $kind:ident;)*) => {$(
        impl<$($generics)*> Collection for $collection {
            type Item = $item;
            const KIND: CollectionKind = CollectionKind::$kind;

            fn items(&self) -> Vec<$item> {
                self.clone().into_iter().collect()
            }

            fn from_items(items: Vec<$item>) -> Option<Self> {
                Some(items.into_iter().collect())
            }
        }
    )*};
}
collections! {
    [T: Clone + 'static] VecDeque<T>, T, List;
    [T: Clone + 'static] LinkedList<T>, T, List;
    [T: Clone + 'static] Box<[T]>, T, List;
    [T: Clone + Ord + 'static] BinaryHeap<T>, T, List;
    [T: Clone + Ord + 'static] BTreeSet<T>, T, Set;
    [T: Clone + Eq + Hash + 'static, S: BuildHasher + Default + Clone + 'static] HashSet<T, S>, T, Set;
    [K: Clone + Ord + 'static, V: Clone + 'static] BTreeMap<K, V>, (K, V), Map;
    [K: Clone + Eq + Hash + 'static, V: Clone + 'static, S: BuildHasher + Default + Clone + 'static]
        HashMap<K, V, S>, (K, V), Map;
}

macro_rules! strings {
    ($($string:ty),*) => {$(
        impl Collection for $string {
            type Item = char;
            const KIND: CollectionKind = CollectionKind::Text;

            fn items(&self) -> Vec<char> {
                self.chars().collect()
            }

            fn from_items(items: Vec<char>) -> Option<Self> {
                Some(String::from_iter(items).into())
            }
        }
    )*};
}
strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>);

impl Collection for PathBuf {
    type Item = char;
    const KIND: CollectionKind = CollectionKind::Text;

    fn items(&self) -> Vec<char> {
        self.to_string_lossy().chars().collect()
    }

    fn from_items(items: Vec<char>) -> Option<Self> {
        Some(String::from_iter(items).into())
    }
}

/// A reference inside another type, as in `Option<&str>`.
impl<T: ToOwned<Owned: Collection + std::fmt::Debug> + ?Sized> Collection for &'static T {
    type Item = <T::Owned as Collection>::Item;

    fn items(&self) -> Vec<Self::Item> {
        T::to_owned(self).items()
    }

    fn from_items(items: Vec<Self::Item>) -> Option<Self> {
        T::Owned::from_items(items).map(leak)
    }

    fn generator(items: BoxedGenerator<Vec<Self::Item>>) -> BoxedGenerator<Self> {
        references(T::Owned::generator(items))
    }
}
