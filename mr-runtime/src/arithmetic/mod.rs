//! `+ - * / %` in the attribute language.
//!
//! An operator's meaning is chosen at compile time, in two dispatches. The first picks a [`Broadcast`], which says where
//! the operands are: numbers, containers of numbers, or a user's type that may sit inside an `Option`, `Result` or
//! sequence. The second picks an [`Apply`] among those that the first allows.

pub(crate) mod container;
mod doubles;
pub(crate) mod native;
pub(crate) mod settle;
pub(crate) mod tree;

use crate::base::dispatch::{Dispatch, Keep, NoCandidate, Opened, Pair, Peel, Strip, candidates};
use crate::number::{Exact, Operation, Primitive, Promoted, Real, Repr, Scalar};
use container::Container;
use std::marker::PhantomData;
use tree::{NumberTree, ToNumberTree};

/// An [`Operation`] as a type, so that a dispatch can depend on it.
pub trait OperationType {
    const OPERATION: Operation;
}

macro_rules! operators {
    ($($name:ident)*) => {$(
        pub struct $name;

        impl OperationType for $name {
            const OPERATION: Operation = Operation::$name;
        }
    )*};
}
operators!(Add Sub Mul Div Rem);

/// One meaning of the operator `O`.
pub trait Apply<O, L: ?Sized, R: ?Sized> {
    type Out;
    fn apply(left: &L, right: &R) -> Self::Out;
}

/// Finds the operands that an `Apply` acts on, and puts its results back together.
pub trait Broadcast<L: ?Sized, R: ?Sized> {
    /// The meanings to try.
    type Candidates;
    type Left: ?Sized;
    type Right: ?Sized;
    type Whole<Out>;
    fn apply<O, W: Apply<O, Self::Left, Self::Right>>(left: &L, right: &R) -> Self::Whole<W::Out>;
}

/// Two numbers.
pub struct Scalars;
/// Two containers of numbers, or one and a number.
pub struct NumberTrees;
/// Item by item, in two containers of another type.
pub struct InBoth;
/// Each item on the left, with the whole right side.
pub struct InLeft;
/// The whole left side, with each item on the right.
pub struct InRight;
/// The operands themselves, each with or without a reference taken off.
pub struct Peeled<A, B>(A, B);

type Broadcasts = candidates![
    doubles::Doubles,
    Scalars, NumberTrees, InBoth, InLeft, InRight,
    Peeled<Strip, Strip>, Peeled<Strip, Keep>, Peeled<Keep, Strip>, Peeled<Keep, Keep>
];

/// Starts the two dispatches.
pub fn operands<L: ?Sized, R: ?Sized>(_: &L, _: &R) -> Dispatch<Broadcasts, Pair<L, R>> {
    Dispatch(PhantomData)
}

impl<S: Broadcast<L, R>, Rest, L: ?Sized, R: ?Sized> Dispatch<(S, Rest), Pair<L, R>> {
    pub fn mr_shape<O>(&self) -> Dispatch<S::Candidates, Opened<(S, O), L, R>> {
        Dispatch(PhantomData)
    }
}

impl<W, Rest, S, O, L: ?Sized, R: ?Sized> Dispatch<(W, Rest), Opened<(S, O), L, R>>
where
    S: Broadcast<L, R>,
    W: Apply<O, S::Left, S::Right>,
{
    pub fn mr_apply(&self, left: &L, right: &R) -> S::Whole<W::Out> {
        S::apply::<O, W>(left, right)
    }
}

/// What the dispatches choose for two numbers, where the macro knows that they are.
pub fn on_numbers<O: OperationType, L: Scalar, R: Scalar>(_: O, left: L, right: R) -> Promoted<L, R> {
    Repr::combine(O::OPERATION, &left, &right)
}

/// The same for a sum, difference or product of `f64`s.
pub fn on_doubles<O, L, R>(_: O, left: L, right: R) -> Real
where
    doubles::Doubles: Apply<O, L, R, Out = Real>,
{
    <doubles::Doubles as Apply<O, L, R>>::apply(&left, &right)
}

#[diagnostic::on_unimplemented(
    message = "this arithmetic does not work on `{Self}` and `{R}`",
    label = "no such operator",
    note = "numbers mix freely; any other type needs the operator from `std::ops`, and `From` a number to meet one",
    note = "an instant moves by a span, as in `Add(at, Duration::from_secs(1))`",
    note = "for a change that is not arithmetic, assign it: `dmo = \"x = change(x)\"`"
)]
pub trait HasOperator<R: ?Sized> {}

/// The result of arithmetic that does not compile. Conversions and comparisons take it, so that one error is told.
#[derive(Debug)]
pub struct Unworkable;

impl<How, L: ?Sized, R: ?Sized> Dispatch<NoCandidate, Opened<How, L, R>> {
    pub fn mr_apply(&self, _: &L, _: &R) -> Unworkable
    where
        L: HasOperator<R>,
    {
        unreachable!("nothing implements `HasOperator`")
    }
}

impl<O: OperationType, L: Scalar, R: Scalar> Apply<O, L, R> for Scalars {
    type Out = Promoted<L, R>;

    fn apply(left: &L, right: &R) -> Self::Out {
        Repr::combine(O::OPERATION, left, right)
    }
}

impl<O: OperationType, L: ToNumberTree + ?Sized, R: ToNumberTree + ?Sized> Apply<O, L, R> for NumberTrees {
    type Out = NumberTree;

    fn apply(left: &L, right: &R) -> NumberTree {
        NumberTree::apply(O::OPERATION, &left.tree(), &right.tree())
    }
}

macro_rules! with_one_meaning {
    ($($name:ident: $bound:path),*) => {$(
        impl<L: $bound + ?Sized, R: $bound + ?Sized> Broadcast<L, R> for $name {
            type Candidates = candidates![$name];
            type Left = L;
            type Right = R;
            type Whole<Out> = Out;

            fn apply<O, W: Apply<O, L, R>>(left: &L, right: &R) -> W::Out {
                W::apply(left, right)
            }
        }
    )*};
}
with_one_meaning!(Scalars: Scalar, NumberTrees: ToNumberTree);

impl<A: Peel<L>, B: Peel<R>, L: ?Sized, R: ?Sized> Broadcast<L, R> for Peeled<A, B> {
    type Candidates = native::Candidates;
    type Left = A::Core;
    type Right = B::Core;
    type Whole<Out> = Out;

    fn apply<O, W: Apply<O, A::Core, B::Core>>(left: &L, right: &R) -> W::Out {
        W::apply(A::peel(left), B::peel(right))
    }
}

impl<L: Container + ?Sized, R: Container<Family = L::Family> + ?Sized> Broadcast<L, R> for InBoth {
    type Candidates = native::Candidates;
    type Left = L::Inner;
    type Right = R::Inner;
    type Whole<Out> = L::Mapped<Out>;

    fn apply<O, W: Apply<O, L::Inner, R::Inner>>(left: &L, right: &R) -> L::Mapped<W::Out> {
        let (lefts, rights) = (left.items(), right.items());
        L::check_lengths(lefts.len(), rights.len());
        L::rebuild(lefts.into_iter().zip(rights).map(|(left, right)| W::apply(left, right)).collect())
    }
}

impl<L: Container + ?Sized, R: ?Sized> Broadcast<L, R> for InLeft {
    type Candidates = native::Candidates;
    type Left = L::Inner;
    type Right = R;
    type Whole<Out> = L::Mapped<Out>;

    fn apply<O, W: Apply<O, L::Inner, R>>(left: &L, right: &R) -> L::Mapped<W::Out> {
        L::rebuild(left.items().into_iter().map(|left| W::apply(left, right)).collect())
    }
}

impl<L: ?Sized, R: Container + ?Sized> Broadcast<L, R> for InRight {
    type Candidates = native::Candidates;
    type Left = L;
    type Right = R::Inner;
    type Whole<Out> = R::Mapped<Out>;

    fn apply<O, W: Apply<O, L, R::Inner>>(left: &L, right: &R) -> R::Mapped<W::Out> {
        R::rebuild(right.items().into_iter().map(|right| W::apply(left, right)).collect())
    }
}

/// Negation is written as `x * Minus`, so that it passes through containers as a product does.
pub struct Minus;

impl Scalar for Minus {
    type Repr = Exact;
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

pub fn division<L: ?Sized, R: ?Sized>(
    _: &L,
    _: &R,
) -> Dispatch<candidates![Truncating, Unsurprising], Pair<L, R>> {
    Dispatch(PhantomData)
}

impl<Rest, L: Scalar<Repr = Exact>, R: Scalar<Repr = Exact>> Dispatch<(Truncating, Rest), Pair<L, R>> {
    pub fn mr_division(&self) -> Truncating {
        Truncating
    }
}

impl<L: ?Sized, R: ?Sized> Dispatch<candidates![Unsurprising], Pair<L, R>> {
    pub fn mr_division(&self) -> Unsurprising {
        Unsurprising
    }
}

/// `(a + b) as T`.
pub fn cast<T: Primitive>(scalar: &impl Scalar) -> T {
    T::cast(scalar.number())
}
