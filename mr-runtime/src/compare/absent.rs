//! What `None` and `Err` mean in a relation: a violation, or a group that shows nothing.

use super::{Comparison, Site};
use crate::arithmetic::container::{Container, Maybe};
use crate::base::dispatch::{Dispatch, Type, candidates};
use std::cmp::Ordering;
use std::fmt::Debug;
use std::marker::PhantomData;

/// The outputs that a relation reads. They are counted only if there are several, and their absence can matter.
#[derive(Default)]
pub struct Outputs {
    read: usize,
    present: usize,
    absent: usize,
}

impl Outputs {
    pub fn reading(read: usize) -> Outputs {
        Outputs { read, present: 0, absent: 0 }
    }

    pub fn note(&mut self, is_absent: bool) {
        *if is_absent { &mut self.absent } else { &mut self.present } += 1;
    }

    /// A call that the relation has not reached may be absent too.
    fn several_may_be_absent(&self) -> bool {
        self.absent > 1 || (self.absent == 1 && self.absent + self.present < self.read)
    }

    fn all_may_be_absent(&self) -> bool {
        self.absent > 0 && self.present == 0
    }
}

impl Comparison {
    /// Compares two `Option`s or `Result`s, each given with the names of its variants.
    pub(crate) fn maybes<L, R>(
        &mut self,
        (left, left_names): (Option<L>, [&str; 2]),
        (right, right_names): (Option<R>, [&str; 2]),
        each: impl FnOnce(L, R, &mut Self) -> bool,
    ) -> bool {
        match (left, right) {
            (Some(left), Some(right)) => each(left, right, self),
            (None, None) => self.both_absent(),
            (left, _) => {
                let present = usize::from(left.is_some());
                self.differ(
                    &format_args!("{}", left_names[present]),
                    &format_args!("{}", right_names[1 - present]),
                )
            }
        }
    }

    pub(crate) fn both_absent(&mut self) -> bool {
        if self.walk.names_errors { self.walk.op.holds(Some(Ordering::Equal)) } else { self.shows_nothing() }
    }

    /// An absent value against a plain one. It does not equal that, but `f2 >= 0` says nothing about errors.
    pub(crate) fn absent_against_value(&mut self) -> bool {
        let violates = self.walk.needs_value && !self.outputs.several_may_be_absent();
        if !self.walk.is_at_outputs() {
            self.unequal()
        } else if violates && !self.walk.mixed {
            self.remark(
                "`None` or `Err` does not equal a plain value; if such inputs are not meant, leave them out with \
                 `domain` or `when`",
            );
            self.unequal()
        } else {
            self.shows_nothing()
        }
    }

    fn shows_nothing(&mut self) -> bool {
        if self.walk.mixed {
            self.remark("its arithmetic met `Some` with `None`, or `Ok` with `Err`");
            return self.unequal();
        }
        self.met_no_outputs |= self.walk.is_at_outputs();
        self.walk.op.holds(Some(Ordering::Equal))
    }

    /// Whether a `?` that met this `None` or `Err` violates the relation. If not, the group shows nothing.
    #[doc(hidden)]
    pub fn is_violated_by(&mut self, absent: &dyn Debug, site: &'static Site) -> bool {
        if self.outputs.all_may_be_absent() {
            return false;
        }
        self.remark(
            "`?` needs a value; if such inputs are not meant, leave them out with `domain` or `when`",
        );
        if let Some(trace) = self.trace() {
            trace.close(site, false, [absent, absent]);
        }
        !self.unequal()
    }
}

/// What `?` looks inside.
#[diagnostic::on_unimplemented(
    message = "`?` looks inside an `Option` or a `Result`, and this is neither",
    label = "leave out the `?`"
)]
pub trait Fallible {
    type Value;
    /// Prints as `None` or `Err(..)`.
    type Absent;
    fn split(self) -> Result<Self::Value, Self::Absent>;
}

pub fn split<F: Fallible<Value = V, Absent = A>, V, A>(value: F) -> Result<V, A> {
    value.split()
}

macro_rules! fallible {
    ($([$($generics:tt)*] $type:ty => $value:ty, $absent:ty, |$it:ident| $split:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Fallible for $type {
            type Value = $value;
            type Absent = $absent;

            fn split(self) -> Result<$value, $absent> {
                let $it = self;
                $split
            }
        }
    )*};
}
fallible! {
    [T] Option<T> => T, Option<()>, |it| it.ok_or(None);
    ['a, T] &'a Option<T> => &'a T, Option<()>, |it| it.as_ref().split();
    ['a, T] &&'a Option<T> => &'a T, Option<()>, |it| it.as_ref().split();
    [T, E] Result<T, E> => T, Result<(), E>, |it| it.map_err(Err);
    ['a, T, E] &'a Result<T, E> => &'a T, Result<(), &'a E>, |it| it.as_ref().split();
    ['a, T, E] &&'a Result<T, E> => &'a T, Result<(), &'a E>, |it| it.as_ref().split();
}

/// An output such as `Result<Option<T>, E>`, one such as `Option<T>`, and any other.
pub struct Twice;
pub struct Once;
pub struct Never;

type Depths = candidates![Twice, Once, Never];

/// Tells whether an output is absent.
pub fn presence<T>(_: &T) -> Dispatch<Depths, Type<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Container<Family = Maybe, Inner: Container<Family = Maybe>>> Dispatch<(Twice, Rest), Type<T>> {
    pub fn mr_is_absent(&self, output: &T) -> bool {
        output.items().iter().all(|inner| inner.items().is_empty())
    }
}

impl<Rest, T: Container<Family = Maybe>> Dispatch<(Once, Rest), Type<T>> {
    pub fn mr_is_absent(&self, output: &T) -> bool {
        output.items().is_empty()
    }
}

impl<Rest, T> Dispatch<(Never, Rest), Type<T>> {
    pub fn mr_is_absent(&self, _: &T) -> bool {
        false
    }
}
