//! Picks, at compile time, the first of a list of candidates that suits the types at hand.
//!
//! Stable Rust has no specialization, but method lookup follows `Deref` and passes over an inherent `impl` whose
//! bounds do not hold. So a [`Dispatch`] has a method if its first candidate applies, and derefs to the `Dispatch` of the
//! remaining ones. The choice is made where the method is called, which is why generated code makes the call itself,
//! with concrete types. The methods start with `mr_` so that no blanket trait of the user's can capture them.

use std::marker::PhantomData;
use std::ops::Deref;

/// The candidates still to try, and the types that they are tried on.
pub struct Dispatch<Candidates, Subject>(pub(crate) PhantomData<fn() -> (Candidates, Subject)>);

/// Ends a list of candidates. Its method requires a trait that nothing implements, so a user whose types suit no
/// candidate gets that trait's `on_unimplemented` message.
pub struct NoCandidate;

impl<First, Rest, Subject> Deref for Dispatch<(First, Rest), Subject> {
    type Target = Dispatch<Rest, Subject>;

    fn deref(&self) -> &Self::Target {
        &Dispatch(PhantomData)
    }
}

/// Builds the type of a list of candidates. `..Rest` appends another list.
macro_rules! candidates {
    () => { $crate::base::dispatch::NoCandidate };
    (..$rest:ty) => { $rest };
    ($first:ty $(, $($rest:tt)*)?) => { ($first, candidates![$($($rest)*)?]) };
}
pub(crate) use candidates;

/// A subject of two types.
pub struct Pair<L: ?Sized, R: ?Sized>(PhantomData<L>, PhantomData<R>);

/// A subject of two types, after a first dispatch has chosen how to look into them.
pub struct Opened<How, L: ?Sized, R: ?Sized>(PhantomData<How>, PhantomData<L>, PhantomData<R>);

/// Carries a type that the macro cannot name, such as that of a field.
pub struct Type<T>(PhantomData<fn() -> T>);

impl<T> Clone for Type<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Type<T> {}

impl<T> Type<T> {
    pub const IT: Self = Type(PhantomData);

    pub fn of(_: &T) -> Self {
        Self::IT
    }

    pub fn of_field<Whole>(_: Type<Whole>, _: fn(&Whole) -> &T) -> Self {
        Self::IT
    }
}

/// Takes a reference off an operand, or leaves it as it is.
pub trait Peel<T: ?Sized> {
    type Core: ?Sized;
    fn peel(value: &T) -> &Self::Core;
}

/// Takes off no reference, one, or two.
pub struct Keep;
pub struct Strip;
pub struct StripTwice;

impl<T: ?Sized> Peel<T> for Keep {
    type Core = T;

    fn peel(value: &T) -> &T {
        value
    }
}

impl<T: ?Sized> Peel<&T> for Strip {
    type Core = T;

    fn peel<'a>(value: &'a &T) -> &'a T {
        value
    }
}

impl<T: ?Sized> Peel<&mut T> for Strip {
    type Core = T;

    fn peel<'a>(value: &'a &mut T) -> &'a T {
        value
    }
}

impl<T: ?Sized> Peel<&&T> for StripTwice {
    type Core = T;

    fn peel<'a>(value: &'a &&T) -> &'a T {
        value
    }
}
