//! `+ - * / %` in the attribute language.
//!
//! An operator's meaning is chosen at compile time, in two dispatches. The first picks a [`Shape`], which says where
//! the operands are: numbers, containers of numbers, or a user's type that may sit inside an `Option`, `Result` or
//! sequence. The second picks an [`Way`] among those that the first allows.

pub(crate) mod layer;
pub(crate) mod native;
mod quick;
pub(crate) mod settle;
pub(crate) mod tree;

use crate::base::ladder::{Keep, NoWay, Opened, Pair, Peel, Rung, Strip, ways};
use crate::number::{Exact, Kind, Operation, Primitive, Promoted, Real, Scalar};
use layer::Layer;
use std::marker::PhantomData;
use tree::{ToTree, Tree};

/// An [`Operation`] as a type, so that a dispatch can depend on it.
pub trait Operator {
    const OPERATION: Operation;
}

macro_rules! operators {
    ($($name:ident)*) => {$(
        pub struct $name;

        impl Operator for $name {
            const OPERATION: Operation = Operation::$name;
        }
    )*};
}
operators!(Add Sub Mul Div Rem);

/// One meaning of the operator `O`.
pub trait Way<O, L: ?Sized, R: ?Sized> {
    type Out;
    fn apply(left: &L, right: &R) -> Self::Out;
}

/// Finds the operands that an `Way` acts on, and puts its results back together.
pub trait Shape<L: ?Sized, R: ?Sized> {
    /// The `Way`s to try.
    type Ways;
    type Left: ?Sized;
    type Right: ?Sized;
    type Whole<Out>;
    fn apply<O, W: Way<O, Self::Left, Self::Right>>(left: &L, right: &R) -> Self::Whole<W::Out>;
}

/// Two numbers.
pub struct Scalars;
/// Two containers of numbers, or one and a number.
pub struct Trees;
/// Item by item, in two containers of another type.
pub struct InBoth;
/// Each item on the left, with the whole right side.
pub struct InLeft;
/// The whole left side, with each item on the right.
pub struct InRight;
/// The operands themselves, each with or without a reference taken off.
pub struct Peeled<A, B>(A, B);

type Shapes = ways![
    quick::Quick,
    Scalars, Trees, InBoth, InLeft, InRight,
    Peeled<Strip, Strip>, Peeled<Strip, Keep>, Peeled<Keep, Strip>, Peeled<Keep, Keep>
];

/// Starts the two dispatches.
pub fn operands<L: ?Sized, R: ?Sized>(_: &L, _: &R) -> Rung<Shapes, Pair<L, R>> {
    Rung(PhantomData)
}

impl<S: Shape<L, R>, Rest, L: ?Sized, R: ?Sized> Rung<(S, Rest), Pair<L, R>> {
    pub fn mr_shape<O>(&self) -> Rung<S::Ways, Opened<(S, O), L, R>> {
        Rung(PhantomData)
    }
}

impl<W, Rest, S, O, L: ?Sized, R: ?Sized> Rung<(W, Rest), Opened<(S, O), L, R>>
where
    S: Shape<L, R>,
    W: Way<O, S::Left, S::Right>,
{
    pub fn mr_apply(&self, left: &L, right: &R) -> S::Whole<W::Out> {
        S::apply::<O, W>(left, right)
    }
}

/// What the dispatches choose for two numbers, where the macro knows that they are.
pub fn on_numbers<O: Operator, L: Scalar, R: Scalar>(_: O, left: L, right: R) -> Promoted<L, R> {
    Kind::combine(O::OPERATION, &left, &right)
}

/// The same for a sum, difference or product of `f64`s.
pub fn on_doubles<O, L, R>(_: O, left: L, right: R) -> Real
where
    quick::Quick: Way<O, L, R, Out = Real>,
{
    <quick::Quick as Way<O, L, R>>::apply(&left, &right)
}

#[diagnostic::on_unimplemented(
    message = "this arithmetic does not work on `{Self}` and `{R}`",
    label = "no such operator",
    note = "numbers mix freely; any other type needs the operator from `std::ops`, and `From` a number to meet one",
    note = "for a change that is not arithmetic, assign it: `dmo = \"x = change(x)\"`"
)]
pub trait HasOperator<R: ?Sized> {}

/// The result of arithmetic that does not compile. Conversions and comparisons take it, so that one error is told.
#[derive(Debug)]
pub struct Unworkable;

impl<How, L: ?Sized, R: ?Sized> Rung<NoWay, Opened<How, L, R>> {
    pub fn mr_apply(&self, _: &L, _: &R) -> Unworkable
    where
        L: HasOperator<R>,
    {
        unreachable!("nothing implements `HasOperator`")
    }
}

impl<O: Operator, L: Scalar, R: Scalar> Way<O, L, R> for Scalars {
    type Out = Promoted<L, R>;

    fn apply(left: &L, right: &R) -> Self::Out {
        Kind::combine(O::OPERATION, left, right)
    }
}

impl<O: Operator, L: ToTree + ?Sized, R: ToTree + ?Sized> Way<O, L, R> for Trees {
    type Out = Tree;

    fn apply(left: &L, right: &R) -> Tree {
        Tree::apply(O::OPERATION, &left.tree(), &right.tree())
    }
}

macro_rules! with_one_meaning {
    ($($name:ident: $bound:path),*) => {$(
        impl<L: $bound + ?Sized, R: $bound + ?Sized> Shape<L, R> for $name {
            type Ways = ways![$name];
            type Left = L;
            type Right = R;
            type Whole<Out> = Out;

            fn apply<O, W: Way<O, L, R>>(left: &L, right: &R) -> W::Out {
                W::apply(left, right)
            }
        }
    )*};
}
with_one_meaning!(Scalars: Scalar, Trees: ToTree);

impl<A: Peel<L>, B: Peel<R>, L: ?Sized, R: ?Sized> Shape<L, R> for Peeled<A, B> {
    type Ways = native::Ways;
    type Left = A::Core;
    type Right = B::Core;
    type Whole<Out> = Out;

    fn apply<O, W: Way<O, A::Core, B::Core>>(left: &L, right: &R) -> W::Out {
        W::apply(A::peel(left), B::peel(right))
    }
}

impl<L: Layer + ?Sized, R: Layer<Family = L::Family> + ?Sized> Shape<L, R> for InBoth {
    type Ways = native::Ways;
    type Left = L::Inner;
    type Right = R::Inner;
    type Whole<Out> = L::Mapped<Out>;

    fn apply<O, W: Way<O, L::Inner, R::Inner>>(left: &L, right: &R) -> L::Mapped<W::Out> {
        let (lefts, rights) = (left.items(), right.items());
        L::check_lengths(lefts.len(), rights.len());
        L::rebuild(lefts.into_iter().zip(rights).map(|(left, right)| W::apply(left, right)).collect())
    }
}

impl<L: Layer + ?Sized, R: ?Sized> Shape<L, R> for InLeft {
    type Ways = native::Ways;
    type Left = L::Inner;
    type Right = R;
    type Whole<Out> = L::Mapped<Out>;

    fn apply<O, W: Way<O, L::Inner, R>>(left: &L, right: &R) -> L::Mapped<W::Out> {
        L::rebuild(left.items().into_iter().map(|left| W::apply(left, right)).collect())
    }
}

impl<L: ?Sized, R: Layer + ?Sized> Shape<L, R> for InRight {
    type Ways = native::Ways;
    type Left = L;
    type Right = R::Inner;
    type Whole<Out> = R::Mapped<Out>;

    fn apply<O, W: Way<O, L, R::Inner>>(left: &L, right: &R) -> R::Mapped<W::Out> {
        R::rebuild(right.items().into_iter().map(|right| W::apply(left, right)).collect())
    }
}

/// Negation is written as `x * Minus`, so that it passes through containers as a product does.
pub struct Minus;

impl Scalar for Minus {
    type Kind = Exact;
    const FLOAT: bool = false;

    fn real(&self) -> Real {
        Real::from(-1.0)
    }

    fn exact(&self) -> Exact {
        Exact::from(-1)
    }
}

/// What the check of a division in a precondition or an index gives. The macro words the error for `Truncating`.
pub struct Truncating;
pub struct Unsurprising;

pub fn division<L: ?Sized, R: ?Sized>(_: &L, _: &R) -> Rung<ways![Truncating, Unsurprising], Pair<L, R>> {
    Rung(PhantomData)
}

impl<Rest, L: Scalar<Kind = Exact>, R: Scalar<Kind = Exact>> Rung<(Truncating, Rest), Pair<L, R>> {
    pub fn mr_division(&self) -> Truncating {
        Truncating
    }
}

impl<L: ?Sized, R: ?Sized> Rung<ways![Unsurprising], Pair<L, R>> {
    pub fn mr_division(&self) -> Unsurprising {
        Unsurprising
    }
}

/// `(a + b) as T`.
pub fn cast<T: Primitive>(scalar: &impl Scalar) -> T {
    T::cast(scalar.number())
}
