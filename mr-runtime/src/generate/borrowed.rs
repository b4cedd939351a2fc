//! References inside a drawn value, as in `Option<&str>`. What they point to is leaked.

use super::{BoxedGenerator, Generator, Source, set_up_through};
use crate::tape::Choice;
use crate::tape::constants::Constants;
use crate::value::{Nesting, Shape};
use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;

thread_local! {
    static LEAKED: RefCell<HashMap<(TypeId, String), &'static dyn Any>> = RefCell::default();
}

/// Gives a value the lifetime that a reference inside a drawn value needs. Equal values are leaked once.
pub(crate) fn leak<T: ToOwned<Owned: Debug + 'static> + ?Sized>(owned: T::Owned) -> &'static T {
    let key = (TypeId::of::<T::Owned>(), format!("{owned:?}"));
    let leaked =
        LEAKED.with_borrow_mut(|leaked| *leaked.entry(key).or_insert_with(|| Box::leak(Box::new(owned))));
    leaked.downcast_ref::<T::Owned>().expect("the key holds the type").borrow()
}

/// References to drawn values. Once many are leaked it draws the same ones again, so that memory stops growing.
struct References<T: ToOwned + ?Sized> {
    inner: BoxedGenerator<T::Owned>,
    /// The choices behind each value that was leaked.
    drawn: RefCell<Vec<Vec<Choice>>>,
}

pub(crate) fn references<T: ToOwned<Owned: Debug + 'static> + ?Sized>(
    inner: BoxedGenerator<T::Owned>,
) -> BoxedGenerator<&'static T> {
    Box::new(References::<T> { inner, drawn: RefCell::default() })
}

impl<T: ToOwned<Owned: Debug> + ?Sized + 'static> Generator<&'static T> for References<T> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> &'static T {
        const MOST_LEAKED: usize = 1 << 14;
        source.require_recording();
        let count = self.drawn.borrow().len();
        leak(if source.is_dictated() {
            self.inner.draw(source)
        } else if count < MOST_LEAKED {
            let (value, choices) = source.capture(|source| self.inner.draw(source));
            self.drawn.borrow_mut().push(choices);
            value
        } else {
            let script = self.drawn.borrow()[source.roll(count)].iter().copied().map(Some).collect();
            source.imitate(script, |source| self.inner.draw(source))
        })
    }

    fn contains(&self, value: &&'static T) -> bool {
        self.inner.contains(&T::to_owned(value))
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        Shape::of::<&T>(self.inner.shape(constants, nesting).kind)
    }
}
