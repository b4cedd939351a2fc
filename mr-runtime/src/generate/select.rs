//! `or`, `filter` and `filter_map`: domains that take some of their values from others.

use super::{BoxedGenerator, Generator, Source, set_up_through};
use crate::base::comparator::Comparator;
use crate::base::skip::Skip;
use crate::number::Number;
use crate::tape::constants::{Constants, Hints};
use crate::value::{Nesting, Shape, ShapeKind};

/// `D.or(D)`. The tape holds the index of the domain, then that domain's choices.
struct Either<T>(Vec<BoxedGenerator<T>>);

pub fn either<T: 'static, const N: usize>(domains: [BoxedGenerator<T>; N]) -> BoxedGenerator<T> {
    Box::new(Either(domains.into()))
}

impl<T: 'static> Generator<T> for Either<T> {
    fn draw(&self, source: &mut Source) -> T {
        let chosen = source.below(self.0.len());
        self.0[chosen].draw(source)
    }

    fn contains(&self, value: &T) -> bool {
        self.0.iter().any(|domain| domain.contains(value))
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        self.0.iter_mut().for_each(|domain| domain.guide(op, bound));
    }

    fn prepare(&mut self, hints: Hints) {
        self.0.iter_mut().for_each(|domain| domain.prepare(hints));
    }
}

/// The first value that `draw` lets through. The group is skipped if there is none in many tries.
pub(super) fn first_kept<T>(source: &mut Source, draw: impl FnMut(&mut Source) -> Option<T>) -> T {
    const TRIES: usize = 200;
    source.retry(TRIES, draw).unwrap_or_else(|| Skip::Filtered.raise())
}

/// `D.filter(keep)`.
struct Filtered<T, F> {
    inner: BoxedGenerator<T>,
    keep: F,
}

pub fn filtered<T: 'static, F: Fn(&T) -> bool + 'static>(
    inner: BoxedGenerator<T>,
    keep: F,
) -> BoxedGenerator<T> {
    Box::new(Filtered { inner, keep })
}

impl<T: 'static, F: Fn(&T) -> bool + 'static> Generator<T> for Filtered<T, F> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> T {
        first_kept(source, |source| Some(self.inner.draw(source)).filter(&self.keep))
    }

    fn contains(&self, value: &T) -> bool {
        self.inner.contains(value) && (self.keep)(value)
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.inner.shape(constants, nesting)
    }
}

/// What the function given to `filter_map` returns.
#[diagnostic::on_unimplemented(
    message = "`filter_map` needs a function that gives an `Option` or a `Result`, and this gives a `{Self}`",
    note = "for a function that always gives a value, write `map`; for one that gives a `bool`, write `filter`"
)]
pub trait Fallible {
    type Value;
    fn value(self) -> Option<Self::Value>;
}

impl<T> Fallible for Option<T> {
    type Value = T;

    fn value(self) -> Option<T> {
        self
    }
}

impl<T, E> Fallible for Result<T, E> {
    type Value = T;

    fn value(self) -> Option<T> {
        self.ok()
    }
}

/// `D.filter_map(map)`. Like `map`, it shows no parts.
struct FilterMapped<A, F> {
    inner: BoxedGenerator<A>,
    map: F,
}

pub fn filter_mapped<A: 'static, R: Fallible, F: Fn(A) -> R + 'static>(
    inner: BoxedGenerator<A>,
    map: F,
) -> BoxedGenerator<R::Value> {
    Box::new(FilterMapped { inner, map })
}

impl<A: 'static, R: Fallible, F: Fn(A) -> R + 'static> Generator<R::Value> for FilterMapped<A, F> {
    fn draw(&self, source: &mut Source) -> R::Value {
        first_kept(source, |source| (self.map)(self.inner.draw(source)).value())
    }

    fn prepare(&mut self, hints: Hints) {
        self.inner.prepare(hints);
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        Shape::of::<R::Value>(ShapeKind::Mapped(Box::new(self.inner.shape(constants, nesting))))
    }
}

/// Calls a function of the attribute's. The argument comes first, so that a closure knows its type.
pub fn applied<A, B>(argument: A, function: impl FnOnce(A) -> B) -> B {
    function(argument)
}
