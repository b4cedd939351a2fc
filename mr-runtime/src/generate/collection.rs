//! Sequences, strings, sets and maps seen as lists of items, and the operators on them.

use crate::arithmetic::convert::Addition;
use crate::base::lists::{characters, spelt};
use crate::generate::combine::{Adapted, lent};
use crate::generate::{Domain, Source};
use crate::number::{Primitive, Scalar};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sequence or a string",
    note = "`vec(..)`, `text(..)` and operators such as `Reverse` need one; for another type, use `D.map(..)` in \
            `source`, or an assignment in `dmo`"
)]
pub trait Collection: Sized + 'static {
    type Item: Clone + 'static;
    /// Whether equal items or keys collapse, so that it may hold fewer than were drawn.
    const COLLAPSES: bool = false;
    fn items(&self) -> Vec<Self::Item>;
    /// `None` if an array cannot hold that many.
    fn from_items(items: Vec<Self::Item>) -> Option<Self>;

    fn domain(items: Domain<Vec<Self::Item>>) -> Domain<Self> {
        Box::new(Adapted {
            inner: items,
            into: Self::from_items,
            back: Self::items,
            recheck: Self::COLLAPSES,
        })
    }
}

impl<T: Clone + 'static> Collection for Vec<T> {
    type Item = T;

    #[inline]
    fn items(&self) -> Vec<T> {
        self.clone()
    }

    #[inline]
    fn from_items(items: Vec<T>) -> Option<Self> {
        Some(items)
    }

    fn domain(items: Domain<Self>) -> Domain<Self> {
        items
    }
}

impl<T: Clone + 'static, const N: usize> Collection for [T; N] {
    type Item = T;

    #[inline]
    fn items(&self) -> Vec<T> {
        self.to_vec()
    }

    #[inline]
    fn from_items(items: Vec<T>) -> Option<Self> {
        items.try_into().ok()
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty, $item:ty, $collapses:literal;)*) => {$(
        impl<$($generics)*> Collection for $collection {
            type Item = $item;
            const COLLAPSES: bool = $collapses;

            #[inline]
            fn items(&self) -> Vec<$item> {
                self.clone().into_iter().collect()
            }

            #[inline]
            fn from_items(items: Vec<$item>) -> Option<Self> {
                Some(items.into_iter().collect())
            }
        }
    )*};
}
collections! {
    [T: Clone + 'static] VecDeque<T>, T, false;
    [T: Clone + 'static] LinkedList<T>, T, false;
    [T: Clone + 'static] Box<[T]>, T, false;
    [T: Clone + Ord + 'static] BinaryHeap<T>, T, false;
    [T: Clone + Ord + 'static] BTreeSet<T>, T, true;
    [T: Clone + Eq + Hash + 'static, S: BuildHasher + Default + Clone + 'static] HashSet<T, S>, T, true;
    [K: Clone + Ord + 'static, V: Clone + 'static] BTreeMap<K, V>, (K, V), true;
    [K: Clone + Eq + Hash + 'static, V: Clone + 'static, S: BuildHasher + Default + Clone + 'static]
        HashMap<K, V, S>, (K, V), true;
}

macro_rules! strings {
    ($($string:ty),*) => {$(
        impl Collection for $string {
            type Item = char;

            #[inline]
            fn items(&self) -> Vec<char> {
                characters(self)
            }

            #[inline]
            fn from_items(items: Vec<char>) -> Option<Self> {
                Some(spelt(&items).into())
            }
        }
    )*};
}
strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>);

impl Collection for PathBuf {
    type Item = char;

    #[inline]
    fn items(&self) -> Vec<char> {
        characters(&self.to_string_lossy())
    }

    #[inline]
    fn from_items(items: Vec<char>) -> Option<Self> {
        Some(spelt(&items).into())
    }
}

/// A reference inside another type, as in `Option<&str>`.
impl<T: ToOwned<Owned: Collection + std::fmt::Debug> + ?Sized> Collection for &'static T {
    type Item = <T::Owned as Collection>::Item;

    #[inline]
    fn items(&self) -> Vec<Self::Item> {
        T::to_owned(self).items()
    }

    #[inline]
    fn from_items(items: Vec<Self::Item>) -> Option<Self> {
        T::Owned::from_items(items).map(crate::generate::combine::leak)
    }

    fn domain(items: Domain<Vec<Self::Item>>) -> Domain<Self> {
        lent(T::Owned::domain(items))
    }
}

fn edited<C: Collection>(collection: &C, edit: impl FnOnce(&mut Vec<C::Item>)) -> Option<C> {
    let mut items = collection.items();
    edit(&mut items);
    C::from_items(items)
}

pub fn reverse<C: Collection>(collection: &C) -> Option<C> {
    edited(collection, |items| items.reverse())
}

/// Each step swaps an item with a later one or with itself, so simpler choices disturb less.
pub fn shuffle<C: Collection>(collection: &C, source: &mut Source) -> Option<C> {
    edited(collection, |items| {
        for at in 0..items.len().saturating_sub(1) {
            let with = at + source.within(|| "Shuffle".into(), |source| source.below(items.len() - at));
            items.swap(at, with);
        }
    })
}

pub fn rotate<C: Collection>(collection: &C, source: &mut Source) -> Option<C> {
    edited(collection, |items| {
        if items.len() > 1 {
            let by = 1 + source.within(|| "Rotate".into(), |source| source.below(items.len() - 1));
            items.rotate_left(by);
        }
    })
}

pub fn append<C: Collection>(collection: &C, added: Option<Addition<C>>) -> Option<C> {
    let Addition(added) = added?;
    edited(collection, |items| items.extend(added))
}

pub fn prepend<C: Collection>(collection: &C, added: Option<Addition<C>>) -> Option<C> {
    let Addition(mut items) = added?;
    items.extend(collection.items());
    C::from_items(items)
}

pub fn repeat<C: Collection>(collection: &C, times: &impl Scalar) -> Option<C> {
    const MOST_ITEMS: usize = 1 << 24;
    let items = collection.items();
    let length = items.len().checked_mul(usize::fit(times)?).filter(|&length| length <= MOST_ITEMS)?;
    C::from_items(items.iter().cycle().take(length).cloned().collect())
}

/// Text, or containers of it, for `Upper` and `Lower`.
#[diagnostic::on_unimplemented(message = "`Upper` and `Lower` need text, and `{Self}` is none")]
pub trait Cased: Sized {
    fn recased(&self, recase: fn(&str) -> String) -> Option<Self>;
}

macro_rules! cased_strings {
    ($($string:ty),*) => {$(
        impl Cased for $string {
            #[inline]
            fn recased(&self, recase: fn(&str) -> String) -> Option<Self> {
                Self::from_items(characters(&recase(self)))
            }
        }
    )*};
}
cased_strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>, &'static str);

impl Cased for char {
    #[inline]
    fn recased(&self, recase: fn(&str) -> String) -> Option<char> {
        recase(&self.to_string()).parse().ok()
    }
}

impl<T: Cased> Cased for Vec<T> {
    #[inline]
    fn recased(&self, recase: fn(&str) -> String) -> Option<Self> {
        self.iter().map(|item| item.recased(recase)).collect()
    }
}

impl<T: Cased> Cased for Option<T> {
    #[inline]
    fn recased(&self, recase: fn(&str) -> String) -> Option<Self> {
        self.as_ref().map_or(Some(None), |inner| inner.recased(recase).map(Some))
    }
}

pub fn upper<T: Cased>(text: &T) -> Option<T> {
    text.recased(str::to_uppercase)
}

pub fn lower<T: Cased>(text: &T) -> Option<T> {
    text.recased(str::to_lowercase)
}
