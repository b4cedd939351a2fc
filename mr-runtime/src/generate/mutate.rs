//! The operators of a `dmo` that are no arithmetic. Each gives `None` if its result does not fit the type.

use super::Source;
use super::collection::Collection;
use super::convert::Addition;
use crate::base::skip::Skip;
use crate::number::{Primitive, Scalar};
use crate::value::{CollectionKind, Step};
use std::borrow::Cow;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::Arc;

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
            let with =
                at + source.within(|| Step::Root("Shuffle".into()), |source| source.below(items.len() - at));
            items.swap(at, with);
        }
    })
}

pub fn rotate<C: Collection>(collection: &C, source: &mut Source) -> Option<C> {
    edited(collection, |items| {
        if items.len() > 1 {
            let by =
                1 + source.within(|| Step::Root("Rotate".into()), |source| source.below(items.len() - 1));
            items.rotate_left(by);
        }
    })
}

pub fn remove<C: Collection<Item: Debug>>(collection: &C, source: &mut Source) -> Option<C> {
    edited(collection, |items| {
        if items.is_empty() {
            Skip::NothingToRemove.raise();
        }
        // The order of a hash table differs from run to run, and a place must mean the same item in each.
        if matches!(C::KIND, CollectionKind::Set | CollectionKind::Map) {
            items.sort_by_cached_key(|item| format!("{item:?}"));
        }
        items.remove(source.within(|| Step::Root("Remove".into()), |source| source.below(items.len())));
    })
}

pub fn insert<C: Collection>(collection: &C, added: Option<Addition<C>>, source: &mut Source) -> Option<C> {
    let Addition(added) = added?;
    edited(collection, |items| {
        let at = source.within(|| Step::Root("Insert".into()), |source| source.below(items.len() + 1));
        items.splice(at..at, added);
    })
}

/// One sequence of `Shuffle((xs, ys))` or the like. The operator is applied once, to their [`places`].
pub struct Movable<C> {
    pub length: usize,
    pick: Pick<C>,
}

type Pick<C> = Box<dyn Fn(&[usize]) -> Option<C>>;

pub fn movable<C: Collection>(collection: &C) -> Movable<C> {
    let items = collection.items();
    let length = items.len();
    Movable {
        length,
        pick: Box::new(move |order| C::from_items(order.iter().map(|&at| items[at].clone()).collect())),
    }
}

/// The indices of sequences of these lengths. Skips the group unless they are all the same.
pub fn places<const N: usize>(lengths: [usize; N]) -> Vec<usize> {
    if lengths.iter().any(|&length| length != lengths[0]) {
        Skip::UnequalLengths.raise();
    }
    (0..lengths[0]).collect()
}

pub fn in_order<C>(sequence: &Movable<C>, order: &[usize]) -> Option<C> {
    (sequence.pick)(order)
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
            fn recased(&self, recase: fn(&str) -> String) -> Option<Self> {
                Self::from_items(recase(self).chars().collect())
            }
        }
    )*};
}
cased_strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>, &'static str);

impl Cased for char {
    fn recased(&self, recase: fn(&str) -> String) -> Option<char> {
        recase(&self.to_string()).parse().ok()
    }
}

impl<T: Cased> Cased for Vec<T> {
    fn recased(&self, recase: fn(&str) -> String) -> Option<Self> {
        self.iter().map(|item| item.recased(recase)).collect()
    }
}

impl<T: Cased> Cased for Option<T> {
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
