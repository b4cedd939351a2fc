//! An output that is an iterator, and cannot be compared as it is, is collected into a `Vec`.

use super::Compare;
use crate::base::dispatch::{Dispatch, Type, candidates};
use std::fmt::Debug;
use std::marker::PhantomData;

const MOST_ITEMS: usize = 1_000_000;

/// One way to take an output.
pub trait Take<T> {
    type Taken;
    fn take(output: T) -> Self::Taken;
}

macro_rules! kept {
    ($($way:ident: $bound:path),*) => {$(
        pub struct $way;

        impl<T: $bound> Take<T> for $way {
            type Taken = T;

            fn take(output: T) -> T {
                output
            }
        }
    )*};
}
kept!(Equatable: PartialEq, Comparing: Compare, Printable: Debug, Anything: Sized);

macro_rules! drained {
    ($($way:ident: $bound:path),*) => {$(
        pub struct $way;

        impl<T: $bound> Take<T> for $way {
            type Taken = Vec<T::Item>;

            #[track_caller]
            fn take(output: T) -> Self::Taken {
                let items: Vec<_> = output.into_iter().take(MOST_ITEMS + 1).collect();
                // A panic, so that the report shows the input.
                assert!(
                    items.len() <= MOST_ITEMS,
                    "its iterator did not end within {MOST_ITEMS} items; if it is meant to be endless, put the \
                     attribute on a wrapper that returns `.take(100)` of it"
                );
                items
            }
        }
    )*};
}
drained!(Iterating: Iterator, Iterable: IntoIterator);

/// Takes what an `Option` or `Result` holds.
pub struct Within<W>(W);

impl<W: Take<T>, T> Take<Option<T>> for Within<W> {
    type Taken = Option<W::Taken>;

    #[track_caller]
    fn take(output: Option<T>) -> Self::Taken {
        Some(W::take(output?))
    }
}

impl<W: Take<T>, T, E> Take<Result<T, E>> for Within<W> {
    type Taken = Result<W::Taken, E>;

    #[track_caller]
    fn take(output: Result<T, E>) -> Self::Taken {
        Ok(W::take(output?))
    }
}

type Ways = candidates![
    Equatable,
    Comparing,
    Iterating,
    Within<Equatable>,
    Within<Iterating>,
    Printable,
    Within<Iterable>,
    Within<Anything>,
    Iterable,
    Anything
];

pub fn drainable<T>(_: &T) -> Dispatch<Ways, Type<T>> {
    Dispatch(PhantomData)
}

impl<W: Take<T>, Rest, T> Dispatch<(W, Rest), Type<T>> {
    #[track_caller]
    pub fn mr_take(&self, output: T) -> W::Taken {
        W::take(output)
    }
}
