//! Generators that are made from lists of values, or from other generators.

use super::{Domain, Generate, Part, Source};
use crate::base::comparator::Op;
use crate::base::ladder::Type;
use crate::base::skip::{Skip, refuse};
use crate::number::Number;
use crate::tape::Choice;
use crate::tape::constants::Hints;
use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;

/// Makes a wrapper pass guides and fields on to the generator inside it.
macro_rules! see_through {
    ([$($generics:tt)*] $wrapper:ty) => {
        impl<$($generics)*> Part for $wrapper {
            fn parts(&mut self) -> Vec<(&'static str, &mut dyn Part)> {
                self.inner.parts()
            }

            fn guide(&mut self, op: Op, bound: Number) {
                self.inner.guide(op, bound);
            }

            fn prepare(&mut self, hints: Hints) {
                self.inner.prepare(hints);
            }
        }
    };
}

/// The same values in another type.
pub(crate) struct Adapted<A, B> {
    pub(crate) inner: Domain<A>,
    pub(crate) into: fn(A) -> Option<B>,
    pub(crate) back: fn(&B) -> A,
    /// Whether `into` may lose items, as a set does, and so leave the domain.
    pub(crate) recheck: bool,
}

see_through!([A: 'static, B: 'static] Adapted<A, B>);

impl<A: 'static, B: 'static> Generate<B> for Adapted<A, B> {
    fn draw(&self, source: &mut Source) -> B {
        match (self.into)(self.inner.draw(source)) {
            Some(value) if !self.recheck || self.contains(&value) => value,
            _ => Skip::Undrawable.raise(),
        }
    }

    fn contains(&self, value: &B) -> bool {
        self.inner.contains(&(self.back)(value))
    }
}

pub(crate) fn adapted<A: 'static, B: 'static>(
    inner: Domain<A>,
    into: fn(A) -> Option<B>,
    back: fn(&B) -> A,
) -> Domain<B> {
    Box::new(Adapted { inner, into, back, recheck: false })
}

struct Mapped<A, F> {
    inner: Domain<A>,
    map: F,
}

pub fn mapped<A: 'static, B, F: Fn(A) -> B + 'static>(inner: Domain<A>, map: F) -> Domain<B> {
    Box::new(Mapped { inner, map })
}

/// The type that a function given to `map` takes.
pub fn input_of<A, B>(_: &impl Fn(A) -> B) -> Type<A> {
    Type::IT
}

// A bound on the result says nothing about what it is made from, so guides stop here.
impl<A: 'static, F: 'static> Part for Mapped<A, F> {
    fn prepare(&mut self, hints: Hints) {
        self.inner.prepare(hints);
    }
}

impl<A: 'static, B, F: Fn(A) -> B + 'static> Generate<B> for Mapped<A, F> {
    fn draw(&self, source: &mut Source) -> B {
        (self.map)(self.inner.draw(source))
    }
}

struct OneOf<T> {
    values: Vec<T>,
    same: fn(&T, &T) -> bool,
}

pub fn one_of<T: Clone + Debug + 'static>(values: Vec<T>, same: fn(&T, &T) -> bool, text: &str) -> Domain<T> {
    if values.is_empty() {
        refuse(format!("`{text}` has no values to draw"));
    }
    Box::new(OneOf { values, same })
}

/// The values of `one_of`, each converted to the parameter's type.
pub fn listed<I: IntoIterator, T>(values: I, convert: impl FnMut(I::Item) -> T, text: &str) -> Vec<T> {
    const MOST: usize = 1 << 22;
    let values: Vec<T> = values.into_iter().take(MOST + 1).map(convert).collect();
    if values.len() > MOST {
        refuse(format!("`{text}` has more than {MOST} values; for numbers, write the range alone"));
    }
    values
}

impl<T: 'static> Part for OneOf<T> {}

impl<T: Clone + Debug + 'static> Generate<T> for OneOf<T> {
    fn draw(&self, source: &mut Source) -> T {
        if self.values.len() == 1 {
            return self.values[0].clone();
        }
        let chosen = source.option(self.values.len());
        source.name_options(|| self.values.iter().map(|value| format!("{value:?}")).collect());
        self.values[chosen].clone()
    }

    fn contains(&self, value: &T) -> bool {
        self.values.iter().any(|known| (self.same)(known, value))
    }
}

struct Maybe<T>(Domain<T>);

pub fn option<T: 'static>(inner: Domain<T>) -> Domain<Option<T>> {
    Box::new(Maybe(inner))
}

pub fn some_of<T>(_: Type<Option<T>>) -> Type<T> {
    Type::IT
}

impl<T: 'static> Part for Maybe<T> {
    fn parts(&mut self) -> Vec<(&'static str, &mut dyn Part)> {
        vec![("Some", &mut self.0)]
    }
}

impl<T: 'static> Generate<Option<T>> for Maybe<T> {
    fn draw(&self, source: &mut Source) -> Option<T> {
        let fresh = usize::from(!source.is_ending() && source.roll(4) != 0);
        let present = source.choose(2, fresh) == 1;
        source.name_options(|| vec!["None".into(), "Some".into()]);
        present.then(|| source.within(|| ".0".into(), |source| self.0.draw(source)))
    }

    fn contains(&self, value: &Option<T>) -> bool {
        value.as_ref().is_none_or(|inner| self.0.contains(inner))
    }
}

/// A whole value, with one field drawn again from a domain of its own. This is for a generator that has no parts.
pub(crate) struct Overwritten<W, F> {
    pub(crate) inner: Domain<W>,
    pub(crate) field: Domain<F>,
    pub(crate) path: String,
    pub(crate) place: fn(&mut W) -> &mut F,
}

impl<W: 'static, F: 'static> Part for Overwritten<W, F> {
    fn prepare(&mut self, hints: Hints) {
        self.inner.prepare(hints);
        self.field.prepare(hints);
    }
}

impl<W: 'static, F: 'static> Generate<W> for Overwritten<W, F> {
    fn draw(&self, source: &mut Source) -> W {
        let mut whole = self.inner.draw(source);
        *(self.place)(&mut whole) = source.within(|| self.path.clone(), |source| self.field.draw(source));
        whole
    }
}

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
struct Lent<T: ToOwned + ?Sized> {
    inner: Domain<T::Owned>,
    drawn: RefCell<Vec<Vec<Choice>>>,
}

pub(crate) fn lent<T: ToOwned<Owned: Debug + 'static> + ?Sized>(
    inner: Domain<T::Owned>,
) -> Domain<&'static T> {
    Box::new(Lent::<T> { inner, drawn: RefCell::default() })
}

see_through!([T: ToOwned + ?Sized + 'static] Lent<T>);

impl<T: ToOwned<Owned: Debug> + ?Sized + 'static> Generate<&'static T> for Lent<T> {
    fn draw(&self, source: &mut Source) -> &'static T {
        const MOST_LEAKED: usize = 1 << 14;
        source.always_record = true;
        let count = self.drawn.borrow().len();
        leak(if source.is_fed() {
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
}
