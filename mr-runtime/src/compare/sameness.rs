//! Whether two inputs are the same.

use super::leaves::Exactly;
use crate::base::dispatch::{Dispatch, Type, candidates};
use std::fmt::Debug;
use std::marker::PhantomData;

pub struct Sameness<T>(PhantomData<Type<T>>);
pub struct ByDebug;

/// Tells whether an input changed. Inputs need only be `Debug`.
pub fn sameness<T>(_: Type<T>) -> Dispatch<candidates![Exactly, ByDebug], Sameness<T>> {
    Dispatch(PhantomData)
}

/// The same for a primitive number. A bare `==` on floats would trip a lint in the user's crate.
pub fn is_same<T: PartialOrd>(old: T, new: T) -> bool {
    let is_nan = |number: &T| number.partial_cmp(number).is_none();
    old == new || (is_nan(&old) && is_nan(&new))
}

impl<Rest, T: PartialEq> Dispatch<(Exactly, Rest), Sameness<T>> {
    pub fn mr_same(&self) -> fn(&T, &T) -> bool {
        T::eq
    }
}

impl<T> Dispatch<candidates![ByDebug], Sameness<T>> {
    pub fn mr_same(&self) -> fn(&T, &T) -> bool
    where
        T: Debug,
    {
        |left, right| {
            format!("{left:?}").replace("-0.0", "0.0") == format!("{right:?}").replace("-0.0", "0.0")
        }
    }
}
