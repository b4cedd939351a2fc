//! One level of `Option`, `Result` or sequence around a user's type.

use crate::base::skip::Skip;
use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt;

/// Stands for the error in a `Result` that arithmetic passed through. Errors need not be `Clone`.
#[derive(Clone, Copy)]
pub struct ErasedError;

impl fmt::Debug for ErasedError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("..")
    }
}

thread_local! {
    static MIXED: Cell<bool> = const { Cell::new(false) };
}

/// Notes that arithmetic met a `Some` with a `None`, or an `Ok` with an `Err`. Its result is absent, as if both had
/// been, but the comparison that it reaches must not take it for a group that shows nothing.
pub(crate) fn note_mixed() {
    MIXED.set(true);
}

pub(crate) fn take_mixed() -> bool {
    MIXED.replace(false)
}

/// `Option` and `Result`.
pub struct Maybe;
/// Slices, arrays, `Vec` and `VecDeque`.
pub struct Sequence;

/// Containers that can be paired item by item.
pub trait Family {
    const MAYBE: bool;
}

impl Family for Maybe {
    const MAYBE: bool = true;
}

impl Family for Sequence {
    const MAYBE: bool = false;
}

/// A type that arithmetic and comparison look into. A `Maybe` holds one item or none.
pub trait Container {
    type Family: Family;
    type Inner;
    /// What holds the results of arithmetic on the items.
    type Mapped<Out>;
    /// What to call this when it is empty and when it is not, if it is a `Maybe`.
    const VARIANTS: [&'static str; 2] = ["", ""];
    fn items(&self) -> Vec<&Self::Inner>;
    fn rebuild<Out>(items: Vec<Out>) -> Self::Mapped<Out>;

    fn check_lengths(left: usize, right: usize) {
        if left != right {
            if !Self::Family::MAYBE {
                Skip::UnequalLengths.raise();
            }
            note_mixed();
        }
    }
}

impl<T> Container for Option<T> {
    type Family = Maybe;
    type Inner = T;
    type Mapped<Out> = Option<Out>;
    const VARIANTS: [&'static str; 2] = ["None", "Some"];

    fn items(&self) -> Vec<&T> {
        self.iter().collect()
    }

    fn rebuild<Out>(mut items: Vec<Out>) -> Option<Out> {
        items.pop()
    }
}

impl<T, E> Container for Result<T, E> {
    type Family = Maybe;
    type Inner = T;
    type Mapped<Out> = Result<Out, ErasedError>;
    const VARIANTS: [&'static str; 2] = ["Err", "Ok"];

    fn items(&self) -> Vec<&T> {
        self.iter().collect()
    }

    fn rebuild<Out>(mut items: Vec<Out>) -> Result<Out, ErasedError> {
        items.pop().ok_or(ErasedError)
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<$($generics)*> Container for $sequence {
            type Family = Sequence;
            type Inner = T;
            type Mapped<Out> = Vec<Out>;

            fn items(&self) -> Vec<&T> {
                self.iter().collect()
            }

            fn rebuild<Out>(items: Vec<Out>) -> Vec<Out> {
                items
            }
        }
    )*};
}
sequences! { [T] [T]; [T] Vec<T>; [T] VecDeque<T>; [T] Box<[T]>; [T, const N: usize] [T; N]; }

impl<L: Container + ?Sized> Container for &L {
    type Family = L::Family;
    type Inner = L::Inner;
    type Mapped<Out> = L::Mapped<Out>;
    const VARIANTS: [&'static str; 2] = L::VARIANTS;

    fn items(&self) -> Vec<&L::Inner> {
        L::items(self)
    }

    fn rebuild<Out>(items: Vec<Out>) -> L::Mapped<Out> {
        L::rebuild(items)
    }
}
