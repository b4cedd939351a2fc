//! What an input's type needs, as traits that give one clear error.
//!
//! Each `Input` is made as an associated type. For a type that lacks the trait it is then unknown, and the compiler
//! reports nothing further about that input or its values. That takes a second `impl`, which suits no type: the compiler
//! would go on with an only one, whatever its bounds.

use super::input::{Abilities, Input, drawable};
use crate::base::dispatch::Type;
use crate::generate::Draw;
use std::fmt::Debug;

/// Tell the two `impl`s of each trait apart.
pub struct Real;
pub struct Decoy;

/// No type implements it.
pub trait Nothing {}

#[diagnostic::on_unimplemented(
    message = "no input of type `{Self}` can be drawn: it has no `Draw`, `source` or `fixture`",
    label = "this input cannot be drawn",
    note = "put `#[derive(Clone, Debug, mr_runtime::Draw)]` on the type",
    note = "or say where its values come from: `source(x = (1..100).map(make))`, `source(x = history(..))`",
    note = "or build it for each call, which needs neither `Clone` nor `Debug`: `fixture(x = make())`",
    note = "for a type of rust_decimal, chrono, jiff, uuid or serde_json, turn on mr-runtime's feature of that name"
)]
pub trait Drawable<Impl> {
    type Input;
    fn input(name: &'static str) -> Self::Input;
}

#[diagnostic::do_not_recommend]
impl<T: Draw> Drawable<Real> for T {
    type Input = Input<T>;

    fn input(name: &'static str) -> Input<T> {
        Input::new(name, drawable())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Nothing> Drawable<Decoy> for T {
    type Input = ();

    fn input(_: &'static str) {}
}

pub fn drawable_input<T: Drawable<Impl>, Impl>(name: &'static str, _: Type<T>) -> T::Input {
    T::input(name)
}

#[diagnostic::on_unimplemented(
    message = "no input of type `{Self}` can be drawn from a `source` or a `domain`: like `Draw`, they need `Clone` and `Debug`",
    label = "this input cannot be drawn",
    note = "derive those two, or build it for each call, which needs neither: `fixture(x = make())`"
)]
pub trait Cloneable<Impl>: Sized {
    type Input;
    fn input(name: &'static str, abilities: Abilities<Self>) -> Self::Input;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Debug + 'static> Cloneable<Real> for T {
    type Input = Input<T>;

    fn input(name: &'static str, abilities: Abilities<T>) -> Input<T> {
        Input::new(name, abilities)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Nothing> Cloneable<Decoy> for T {
    type Input = ();

    fn input(_: &'static str, _: Abilities<T>) {}
}

/// An input that is given a domain for its whole, and so need not be `Draw`.
pub fn input_with_domain<T: Cloneable<Impl>, Impl>(name: &'static str, abilities: Abilities<T>) -> T::Input {
    T::input(name, abilities)
}
