//! Gives a result of arithmetic a Rust type again, where it is handed to the user's code.

use super::tree::{Fitting, FromNumberTree, NumberTree, ToNumberTree};
use crate::base::dispatch::{Dispatch, Type, candidates};
use crate::base::skip::or_skip;
use crate::number::{Exact, Literal, Real};
use std::marker::PhantomData;

/// A result of our arithmetic, which is of no use to the user's code until it has a Rust type again.
pub trait Computed: ToNumberTree {}
impl Computed for Exact {}
impl Computed for Real {}
impl Computed for Literal {}
impl Computed for NumberTree {}

pub struct Settled;
pub struct AsItIs;

/// Gives a computed argument the type that is expected where it stands.
pub fn argument<S>(_: &S) -> Dispatch<candidates![Settled, AsItIs], Type<S>> {
    Dispatch(PhantomData)
}

impl<Rest, S: Computed> Dispatch<(Settled, Rest), Type<S>> {
    pub fn mr_settle<T: FromNumberTree>(&self, value: S) -> T {
        or_skip(T::from_tree(&value.tree(), Fitting::Finite))
    }
}

impl<S> Dispatch<candidates![AsItIs], Type<S>> {
    pub fn mr_settle(&self, value: S) -> S {
        value
    }
}

/// Tells inference that an argument is some integer, where the callee (`get`) would also take a range.
pub fn same_type_as<T>(value: T, _: T) -> T {
    value
}
