//! Inputs: the generators that domains become, and the changes that make a follow-up's input from a source's.

pub(crate) mod again;
pub(crate) mod arranged;
mod borrowed;
pub(crate) mod chars;
pub(crate) mod collection;
pub(crate) mod combine;
pub(crate) mod convert;
mod domain;
mod draw;
mod extras;
pub(crate) mod field;
mod floats;
pub(crate) mod foreign;
pub(crate) mod forms;
pub(crate) mod harvest;
pub(crate) mod history;
mod ints;
pub(crate) mod like;
pub(crate) mod linked;
pub(crate) mod mutate;
mod notable;
pub(crate) mod nudge;
pub(crate) mod ranges;
pub(crate) mod record;
mod rng;
pub(crate) mod rows;
pub(crate) mod sampler;
pub(crate) mod select;
pub(crate) mod sequence;
mod std_types;
mod system;
#[cfg(test)]
mod tests;
mod text;
mod time;

pub use crate::tape::source::Source;
pub use domain::Domain;
pub use draw::Draw;
pub use rng::SourceRng;

use crate::base::comparator::Comparator;
use crate::number::Number;
use crate::tape::constants::{Constants, Hints};
use crate::value::{Nesting, Shape, ShapeKind};
use std::any::Any;

/// Makes values of a type from the choices of a [`Source`]. Each domain form and each type's default is one of these.
///
/// A test builds its generators once. It then replaces or guides their `parts` as the attribute says, calls `prepare`,
/// and draws any number of values. A generator that takes all its choices from the source, or from other generators,
/// shrinks and replays with no more work.
pub trait Generator<T>: 'static {
    fn draw(&self, source: &mut Source) -> T;

    /// False only for a value that is known to lie outside.
    fn contains(&self, _: &T) -> bool {
        true
    }

    /// What it makes and how that lies on the tape, once it is prepared. `constants` prepare the generators of derived
    /// types, which are built on demand.
    fn shape(&self, _constants: &Constants, _: &mut Nesting) -> Shape {
        Shape::of::<T>(ShapeKind::Opaque)
    }

    /// The generators inside this one, under the names by which an attribute reaches them.
    fn parts(&mut self) -> Parts<'_> {
        Vec::new()
    }

    /// Narrows fresh draws to the values that stand in this relation to `bound`.
    fn guide(&mut self, _: Comparator, _bound: Number) {}

    /// Works out the values worth trying, once the guides are known.
    fn prepare(&mut self, hints: Hints) {
        for (_, part) in self.parts() {
            part.prepare(hints);
        }
    }
}

/// A generator of any kind for values of one type.
pub type BoxedGenerator<T> = Box<dyn Generator<T>>;

/// The generators inside another, with their names.
pub type Parts<'a> = Vec<(&'static str, &'a mut dyn AnyGenerator)>;

/// A generator whatever the type of its values, so that those of a struct's fields fit in one list. The methods are
/// those of [`Generator`].
pub trait AnyGenerator: Any {
    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape;
    fn parts(&mut self) -> Parts<'_>;
    fn guide(&mut self, op: Comparator, bound: Number);
    fn prepare(&mut self, hints: Hints);
}

impl<T: 'static> AnyGenerator for BoxedGenerator<T> {
    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        (**self).shape(constants, nesting)
    }

    fn parts(&mut self) -> Parts<'_> {
        (**self).parts()
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        (**self).guide(op, bound);
    }

    fn prepare(&mut self, hints: Hints) {
        (**self).prepare(hints);
    }
}

/// Implements the methods that set a generator up by handing them on to one of its fields.
macro_rules! set_up_through {
    ($inner:tt) => {
        fn parts(&mut self) -> $crate::generate::Parts<'_> {
            $crate::generate::AnyGenerator::parts(&mut self.$inner)
        }

        fn guide(&mut self, op: $crate::base::comparator::Comparator, bound: $crate::number::Number) {
            $crate::generate::AnyGenerator::guide(&mut self.$inner, op, bound);
        }

        fn prepare(&mut self, hints: $crate::tape::constants::Hints) {
            $crate::generate::AnyGenerator::prepare(&mut self.$inner, hints);
        }
    };
}
use set_up_through;

/// How far the window of a number with no bound reaches from zero, or from the other end of a half-open range.
const DEFAULT_WINDOW: i128 = 1000;

/// The most items in a string or collection with no given lengths.
const MOST_ITEMS: i128 = 16;
