//! Inputs: the generators that domains become, and the source of choices that they read.

pub(crate) mod chars;
pub(crate) mod collection;
pub(crate) mod combine;
pub(crate) mod floats;
pub(crate) mod foreign;
pub(crate) mod forms;
pub(crate) mod ints;
pub(crate) mod nudge;
pub(crate) mod ranges;
pub(crate) mod record;
pub(crate) mod sampler;
pub(crate) mod sequence;
mod std_types;
pub(crate) mod text;

pub use crate::tape::source::Source;

use crate::base::comparator::Op;
use crate::number::Number;
use crate::tape::constants::Hints;
use nudge::Nudger;
use std::any::Any;
use std::fmt::{self, Debug};

/// A type whose values can be drawn with no `domain` or `source`.
///
/// It is there for numbers, `bool`, `char`, strings, `Duration`, tuples, arrays, `Option`, `Result`, `Box` and the std
/// collections. [Derive it](macro@crate::Draw) for your own structs and enums. Write it by hand when the fields must
/// agree with each other:
///
/// ```
/// use mr_runtime::{Draw, Source};
///
/// #[derive(Clone, Debug)]
/// struct Stay {
///     arrival: u32,
///     departure: u32,
/// }
///
/// impl Draw for Stay {
///     fn draw(source: &mut Source) -> Self {
///         let arrival = source.range(1..=365);
///         Stay { arrival, departure: source.range(arrival + 1..=366) }
///     }
/// }
/// ```
///
/// Take every random choice from the [`Source`]. The value then shrinks and replays with no more work.
#[diagnostic::on_unimplemented(
    message = "no input of type `{Self}` can be drawn: it has neither `Draw` nor a domain",
    label = "this input cannot be drawn",
    note = "put `#[derive(Clone, Debug, mr_runtime::Draw)]` on the type",
    note = "or say where its values come from: `source(x = one_of([..]))`, `source(x = (1..100).map(make))`"
)]
pub trait Draw: Clone + Debug + 'static {
    /// Builds one value from the source's choices.
    fn draw(source: &mut Source) -> Self;

    #[doc(hidden)]
    fn __domain() -> Domain<Self> {
        Box::new(record::ByHand)
    }

    /// The domain `any()`.
    #[doc(hidden)]
    fn __any() -> Domain<Self> {
        Self::__domain()
    }

    /// Shows each number inside the value to the rounding probe.
    #[doc(hidden)]
    fn __nudge(&mut self, _: &mut Nudger) {}

    /// Writes the value as Rust, if that can be done.
    #[doc(hidden)]
    fn __write(&self, _: &mut String) -> fmt::Result {
        Err(fmt::Error)
    }
}

pub type Domain<T> = Box<dyn Generate<T>>;

pub trait Generate<T>: Part {
    fn draw(&self, source: &mut Source) -> T;

    /// False only for a value that is known to lie outside.
    fn contains(&self, _: &T) -> bool {
        true
    }
}

/// The side of a generator that does not depend on what it generates.
pub trait Part: Any {
    /// The generators inside this one, under the names by which an attribute reaches them.
    fn parts(&mut self) -> Vec<(&'static str, &mut dyn Part)> {
        Vec::new()
    }

    /// Narrows fresh draws to the values that stand in this relation to `bound`.
    fn guide(&mut self, _: Op, _bound: Number) {}

    /// Works out the special values, once the guides are known.
    fn prepare(&mut self, hints: Hints) {
        for (_, part) in self.parts() {
            part.prepare(hints);
        }
    }
}

impl<T: 'static> Part for Domain<T> {
    fn parts(&mut self) -> Vec<(&'static str, &mut dyn Part)> {
        (**self).parts()
    }

    fn guide(&mut self, op: Op, bound: Number) {
        (**self).guide(op, bound);
    }

    fn prepare(&mut self, hints: Hints) {
        (**self).prepare(hints);
    }
}

/// How far the default window reaches from zero, or from the other end of a half-open range.
pub(crate) const REACH: i128 = 1000;

/// The most items in a string or collection with no given lengths.
pub(crate) const MOST_ITEMS: i128 = 16;
