//! `vars(ys = like(xs))`. In about half of all groups the sequences in `ys` get the lengths of those in `xs`, so that
//! arithmetic between the two is seldom skipped.

use super::field::typed_part_at;
use super::{AnyGenerator, BoxedGenerator, Generator, Source, set_up_through};
use crate::tape::Choice;
use crate::tape::constants::Constants;
use crate::tape::style::Style;
use crate::value::{Nesting, Shape};
use std::cell::RefCell;
use std::rc::Rc;

/// One of two generators that share the lengths of the last value that the first drew.
struct Paired<T> {
    inner: BoxedGenerator<T>,
    is_first: bool,
    lengths: Rc<RefCell<Vec<Option<Choice>>>>,
}

/// Holds a place while its generator is being wrapped.
struct Vacant;

impl<T> Generator<T> for Vacant {
    fn draw(&self, _: &mut Source) -> T {
        unreachable!("the place is filled again at once")
    }
}

/// Has `follower` take lengths from the part of `model` at `path`, if that has a generator of its own.
pub(crate) fn follow<T: 'static>(
    follower: &mut BoxedGenerator<T>,
    model: &mut dyn AnyGenerator,
    path: &[&str],
) {
    let Some(model) = typed_part_at::<T>(model, path) else { return };
    let lengths = Rc::default();
    for (place, is_first) in [(model, true), (follower, false)] {
        let inner = std::mem::replace(place, Box::new(Vacant));
        *place = Box::new(Paired { inner, is_first, lengths: Rc::clone(&lengths) });
    }
}

impl<T: 'static> Generator<T> for Paired<T> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> T {
        // An echo is often a copy already. The bit is the group's, so that all its pairs agree.
        if source.is_dictated() || source.style == Style::Echo || source.memory.shared_bits & 1 << 40 == 0 {
            return self.inner.draw(source);
        }
        if !self.is_first {
            return source.imitate(self.lengths.take(), |source| self.inner.draw(source));
        }
        let (value, lengths) = source.capture_lengths(|source| self.inner.draw(source));
        self.lengths.replace(lengths);
        value
    }

    fn contains(&self, value: &T) -> bool {
        self.inner.contains(value)
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.inner.shape(constants, nesting)
    }
}
