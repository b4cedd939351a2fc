//! Generators that come back to an earlier value: to equal it, or to build it anew.

use super::{BoxedGenerator, Generator, Source, set_up_through};
use crate::tape::constants::{Constants, Hints};
use crate::value::{Nesting, Shape};

/// An input of a test that has a history. It often equals another input, or an argument of a step.
pub(crate) struct Recalling<T> {
    pub(crate) inner: BoxedGenerator<T>,
    pub(crate) name: &'static str,
    /// Whether it is left to chance in a uniform group.
    pub(crate) may_be_uniform: bool,
}

impl<T: 'static> Generator<T> for Recalling<T> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> T {
        source.draw_or_recall(self.name, self.may_be_uniform, |source| self.inner.draw(source))
    }

    fn contains(&self, value: &T) -> bool {
        self.inner.contains(value)
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.inner.shape(constants, nesting)
    }
}

/// A domain that is an expression, such as `Pool::default()`. It is evaluated once, and again for each value that must
/// share nothing with the others.
struct Evaluated<T> {
    inner: BoxedGenerator<T>,
    evaluate: Box<dyn Fn() -> BoxedGenerator<T>>,
}

pub fn evaluated<T: 'static>(evaluate: impl Fn() -> BoxedGenerator<T> + 'static) -> BoxedGenerator<T> {
    Box::new(Evaluated { inner: evaluate(), evaluate: Box::new(evaluate) })
}

impl<T: 'static> Generator<T> for Evaluated<T> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> T {
        if !source.builds_anew {
            return self.inner.draw(source);
        }
        let mut anew = (self.evaluate)();
        anew.prepare(Hints::for_any_parameter(&source.constants));
        anew.draw(source)
    }

    fn contains(&self, value: &T) -> bool {
        self.inner.contains(value)
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.inner.shape(constants, nesting)
    }
}
