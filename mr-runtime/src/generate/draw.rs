//! The public side of drawing: the `Draw` trait, and the methods of `Source` that a hand-written one calls.

use super::nudge::Nudger;
use super::ranges::{End, Ranged, bounds_of};
use super::{BoxedGenerator, Generator, Source};
use crate::base::skip::refuse;
use crate::tape::constants::Hints;
use std::any::{Any, TypeId};
use std::fmt::{self, Debug};
use std::ops::{Bound, RangeBounds};
use std::rc::Rc;

/// A type whose values can be drawn with no `domain` or `source`.
///
/// It is there for numbers, `bool`, `char`, strings, `Duration`, tuples, arrays, `Option`, `Result`, `Box`, the std
/// collections, paths, addresses and `SystemTime`, and behind [features](crate) for the types of some other crates.
/// [Derive it](macro@crate::Draw) for your own structs and enums. Write it by hand when the fields must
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
    note = "or say where its values come from: `source(x = one_of([..]))`, `source(x = (1..100).map(make))`",
    note = "for a type of rust_decimal, chrono, jiff, uuid or serde_json, turn on mr-runtime's feature of that name"
)]
pub trait Draw: Clone + Debug + 'static {
    /// Builds one value from the source's choices.
    fn draw(source: &mut Source) -> Self;

    /// The generator of a parameter that has no domain.
    #[doc(hidden)]
    fn __domain() -> BoxedGenerator<Self> {
        Box::new(ByHand)
    }

    /// The domain `any()`.
    #[doc(hidden)]
    fn __any() -> BoxedGenerator<Self> {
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

/// The generator of a type with a hand-written `Draw`.
struct ByHand;

impl<T: Draw> Generator<T> for ByHand {
    fn draw(&self, source: &mut Source) -> T {
        source.node(T::draw)
    }
}

impl Source {
    /// Draws a value as if it were a parameter with no domain.
    pub fn draw<T: Draw>(&mut self) -> T {
        self.generator(TypeId::of::<T>(), T::__domain).draw(self)
    }

    /// Draws until `attempt` gives a value, as for a constructor that refuses some arguments:
    /// `source.draw_valid(|source| Percent::new(source.draw()))`. After 200 tries the group is skipped.
    pub fn draw_valid<T>(&mut self, attempt: impl FnMut(&mut Source) -> Option<T>) -> T {
        super::select::first_kept(self, attempt)
    }

    /// Draws a number, `char` or `Duration` from a range, with the usual share of bounds and special values.
    ///
    /// The test fails if the range is empty.
    pub fn range<T: Ranged + End<T>>(&mut self, range: impl RangeBounds<T>) -> T {
        const MOST_KEPT: usize = 64;
        let (low, high) = bounds_of(&range);
        let spelt = |end| match end {
            Bound::Included(end) | Bound::Excluded(end) => format!("{end:?}"),
            Bound::Unbounded => String::new(),
        };
        let marks = [
            if matches!(low, Bound::Excluded(_)) { "<" } else { "" },
            if matches!(high, Bound::Included(_)) { "=" } else { "" },
        ];
        let text = format!("{}{}..{}{}", spelt(low), marks[0], marks[1], spelt(high));
        let generator = kept(&self.of_ranges, &text).unwrap_or_else(|| {
            let generator = self.prepared(T::range(low, high, &text));
            // Ranges that depend on earlier draws are endless, so a new one takes the last place.
            self.of_ranges.truncate(MOST_KEPT);
            self.of_ranges.push((text, generator.clone()));
            generator
        });
        generator.draw(self)
    }

    /// Picks one of the options. Shrinking prefers the earlier ones, so put first the one that ends a recursion.
    ///
    /// The test fails if there are none.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        if options.is_empty() {
            refuse("`Source::pick` was given no options".into());
        }
        options[self.option(options.len())].clone()
    }

    /// The one generator that is kept under `key`. Building them on demand is what lets a type hold itself.
    pub(super) fn generator<T: 'static>(
        &mut self,
        key: TypeId,
        build: fn() -> BoxedGenerator<T>,
    ) -> Rc<BoxedGenerator<T>> {
        kept(&self.of_types, &key).unwrap_or_else(|| {
            let generator = self.prepared(build());
            self.of_types.push((key, generator.clone()));
            generator
        })
    }

    fn prepared<T: 'static>(&self, mut generator: BoxedGenerator<T>) -> Rc<BoxedGenerator<T>> {
        generator.prepare(Hints::for_any_parameter(&self.constants));
        Rc::new(generator)
    }
}

fn kept<K: PartialEq, T: 'static>(generators: &[(K, Rc<dyn Any>)], key: &K) -> Option<Rc<BoxedGenerator<T>>> {
    generators.iter().filter(|(of, _)| of == key).find_map(|(_, kept)| Rc::clone(kept).downcast().ok())
}
