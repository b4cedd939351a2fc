//! Turns a value written in the attribute into the type that a parameter, field or argument has.

use super::collection::Collection;
use crate::arithmetic::Unworkable;
use crate::arithmetic::container::{Container, Maybe};
use crate::arithmetic::native::{Makes, Ratio};
use crate::arithmetic::tree::{Fitting, FromNumberTree, ToNumberTree};
use crate::base::dispatch::{Dispatch, NoCandidate, Pair, Type, candidates};
use crate::number::{Primitive, Scalar};
use std::marker::PhantomData;

/// One way to make a `T` from an `S`. `None` means that this value does not fit.
pub trait Convert<S, T> {
    fn convert(value: S) -> Option<T>;

    /// The same for a value that takes the place of `old`.
    fn replace(value: S, _old: &T) -> Option<T> {
        Self::convert(value)
    }
}

macro_rules! conversions {
    ($($(#[$doc:meta])* $way:ident[$($generics:tt)*] ($value:ident: $from:ty) -> $to:ty $body:block $(, |$old:ident| $replaced:block)?)*) => {$(
        $(#[$doc])*
        pub struct $way;

        impl<$($generics)*> Convert<$from, $to> for $way {
            fn convert($value: $from) -> Option<$to> $body

            $(fn replace($value: $from, $old: &$to) -> Option<$to> $replaced)?
        }
    )*};
}

conversions! {
    /// Comes early so that it settles a type that is still open, as that of `collect()` is.
    Same[T] (value: T) -> T { Some(value) }
    Finite[T: Primitive] (value: T) -> T { T::fit(&value) }, |old| { fitted(value, *old) }
    Numbers[S: Scalar, T: Primitive] (value: S) -> T { T::fit(&value) }, |old| { fitted(value, *old) }
    Cloned[T: Clone] (value: &T) -> T { Some(value.clone()) }
    Standard[S: Into<T>, T] (value: S) -> T { Some(value.into()) }
    ClonedStandard[S: Clone + Into<T>, T] (value: &S) -> T { Some(value.clone().into()) }
    ClonedTwice[T: Clone] (value: &&T) -> T { Some(T::clone(value)) }
    NumberTrees[S: ToNumberTree, T: FromNumberTree] (value: S) -> T { from_numbers(&value, Fitting::Finite) }, |old| {
        from_numbers(&value, Fitting::Finite)
            .or_else(|| from_numbers(&value, Fitting::AnyFloat).filter(|_| !old.tree().is_finite()))
    }
    /// An output fed back as an input, as in `f(f)`.
    Unwrapped[S: Container<Family = Maybe, Inner: Clone + Into<T>>, T] (value: S) -> T {
        value.items().pop().map(|inner| inner.clone().into())
    }
    InOption[S: Into<T>, T] (value: Option<S>) -> Option<T> { Some(value.map(Into::into)) }
    InResult[T, E, F] (value: Result<T, F>) -> Result<T, E> { value.ok().map(Ok) }
    Collected[S: IntoIterator<Item: Into<T::Item>>, T: Collection] (value: S) -> T {
        T::from_items(value.into_iter().map(Into::into).collect())
    }
    ClonedItems[S: Container<Inner: Clone + Into<T::Item>>, T: Collection] (value: S) -> T {
        T::from_items(value.items().into_iter().map(|item| item.clone().into()).collect())
    }
    /// For a `&'static str` that is built from a `String`.
    Respelt[T: Collection<Item = char>] (value: String) -> T { T::from_items(value.chars().collect()) }
}

fn from_numbers<T: FromNumberTree>(value: &impl ToNumberTree, fitting: Fitting) -> Option<T> {
    // A mix of `Some` and `None` here is no part of a comparison.
    crate::arithmetic::container::take_mixed();
    T::from_tree(&value.tree(), fitting)
}

impl<T> Convert<Unworkable, T> for Unworkable {
    fn convert(_: Unworkable) -> Option<T> {
        None
    }
}

/// A number, as a user's number type.
pub struct Made<M>(PhantomData<M>);

impl<M: Makes<T>, S: Scalar, T> Convert<S, T> for Made<M> {
    fn convert(value: S) -> Option<T> {
        M::make(&value)
    }
}

pub type Written = candidates![
    Same,
    Numbers,
    Cloned,
    Standard,
    ClonedStandard,
    ClonedTwice,
    NumberTrees,
    Unwrapped,
    InOption,
    InResult,
    Collected,
    ClonedItems,
    Respelt,
    Made<Ratio>,
    Made<f64>,
    Made<i64>,
    Made<i32>,
    Made<u64>,
    Made<u32>,
    Unworkable
];

/// For a value that is written out, as in an `example`, where a NaN or an infinity is meant.
pub fn written<S, T>(_: &S, _: Type<T>) -> Dispatch<Written, Pair<S, T>> {
    Dispatch(PhantomData)
}

/// For a follow-up that Rust code gives, where a NaN or an infinity means that there is no follow-up.
pub fn derived<S, T>(_: &S, _: Type<T>) -> Dispatch<candidates![Finite, ..Written], Pair<S, T>> {
    Dispatch(PhantomData)
}

/// For the result of our arithmetic.
pub fn computed<S, T>(_: &S, _: Type<T>) -> Dispatch<candidates![Numbers, ..Written], Pair<S, T>> {
    Dispatch(PhantomData)
}

/// What `computed` chooses for a number that replaces a primitive one. A NaN or an infinity is an overflow, and does not
/// fit, unless the old value was one too: those are drawn only if a domain asks for them.
pub fn fitted<T: Primitive>(value: impl Scalar, old: T) -> Option<T> {
    match T::fit(&value) {
        None if !old.real().value.is_finite() => Some(T::cast(value.number())),
        fitted => fitted,
    }
}

impl<W: Convert<S, T>, Rest, S, T> Dispatch<(W, Rest), Pair<S, T>> {
    pub fn mr_convert(&self, value: S) -> Option<T> {
        W::convert(value)
    }

    pub fn mr_replace(&self, value: S, old: &T) -> Option<T> {
        W::replace(value, old)
    }
}

#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot stand for a `{T}`",
    label = "this gives a `{Self}`",
    note = "write a `{T}`, its borrowed or owned form, or a value that it is `From`"
)]
pub trait StandsFor<T> {}

impl<S, T> Dispatch<NoCandidate, Pair<S, T>> {
    pub fn mr_convert(&self, _: S) -> Option<T>
    where
        S: StandsFor<T>,
    {
        None
    }

    pub fn mr_replace(&self, _: S, _: &T) -> Option<T>
    where
        S: StandsFor<T>,
    {
        None
    }
}

/// What `Append` and `Prepend` add: one item, or else a whole sequence.
pub struct One<W>(PhantomData<W>);
pub struct Many<W>(PhantomData<W>);

impl<W: Convert<S, C::Item>, S, C: Collection> Convert<S, Addition<C>> for One<W> {
    fn convert(value: S) -> Option<Addition<C>> {
        W::convert(value).map(|item| Addition(vec![item]))
    }
}

impl<W: Convert<S, C>, S, C: Collection> Convert<S, Addition<C>> for Many<W> {
    fn convert(value: S) -> Option<Addition<C>> {
        W::convert(value).map(|whole| Addition(whole.items()))
    }
}

/// The items that `Append` or `Prepend` adds to a `C`.
pub struct Addition<C: Collection>(pub(crate) Vec<C::Item>);

type Additions = candidates![
    One<Same>,
    One<Numbers>,
    One<Cloned>,
    Many<Same>,
    Many<Cloned>,
    One<Standard>,
    One<ClonedStandard>,
    Many<Standard>,
    Many<ClonedStandard>,
    One<NumberTrees>,
    Many<Collected>
];

pub fn addition<S, C: Collection>(_: &S, _: &C) -> Dispatch<Additions, Pair<S, Addition<C>>> {
    Dispatch(PhantomData)
}
