//! Generators that are made from lists of values, or from other generators.

use super::field::ITEMS;
use super::{BoxedGenerator, Generator, Parts, Source, set_up_through};
use crate::base::dispatch::Type;
use crate::base::skip::{Skip, refuse};
use crate::tape::constants::{Constants, Hints};
use crate::value::{CollectionKind, Field, Nesting, Shape, ShapeKind, Step, VariantShape};
use std::fmt::Debug;

/// The same values in another type.
pub(crate) struct Adapted<A, B> {
    pub(crate) inner: BoxedGenerator<A>,
    pub(crate) into: fn(A) -> Option<B>,
    pub(crate) back: fn(&B) -> A,
    /// Set if `A` is a list, and `B` a collection of its items.
    pub(crate) collection: Option<CollectionKind>,
}

impl<A: 'static, B: 'static> Generator<B> for Adapted<A, B> {
    set_up_through!(inner);

    fn draw(&self, source: &mut Source) -> B {
        // Equal items or keys collapse, which may leave too few.
        let may_shrink = matches!(self.collection, Some(CollectionKind::Set | CollectionKind::Map));
        match (self.into)(self.inner.draw(source)) {
            Some(value) if !may_shrink || self.contains(&value) => value,
            _ => Skip::Undrawable.raise(),
        }
    }

    fn contains(&self, value: &B) -> bool {
        self.inner.contains(&(self.back)(value))
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        let inner = self.inner.shape(constants, nesting);
        Shape::of::<B>(match (self.collection, &inner.kind) {
            (Some(kind), ShapeKind::Collection { lengths, item, .. }) => {
                ShapeKind::Collection { kind, lengths: *lengths, item: item.clone() }
            }
            _ => ShapeKind::Mapped(Box::new(inner)),
        })
    }
}

pub(crate) fn adapted<A: 'static, B: 'static>(
    inner: BoxedGenerator<A>,
    into: fn(A) -> Option<B>,
    back: fn(&B) -> A,
) -> BoxedGenerator<B> {
    Box::new(Adapted { inner, into, back, collection: None })
}

/// `D.map(f)`. It shows no parts, since a bound on the result says nothing about what it is made from.
struct Mapped<A, F> {
    inner: BoxedGenerator<A>,
    map: F,
}

pub fn mapped<A: 'static, B, F: Fn(A) -> B + 'static>(inner: BoxedGenerator<A>, map: F) -> BoxedGenerator<B> {
    Box::new(Mapped { inner, map })
}

/// The type that a function given to `map` takes.
pub fn input_of<A, B>(_: &impl Fn(A) -> B) -> Type<A> {
    Type::IT
}

impl<A: 'static, B, F: Fn(A) -> B + 'static> Generator<B> for Mapped<A, F> {
    fn draw(&self, source: &mut Source) -> B {
        (self.map)(self.inner.draw(source))
    }

    fn prepare(&mut self, hints: Hints) {
        self.inner.prepare(hints);
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        Shape::of::<B>(ShapeKind::Mapped(Box::new(self.inner.shape(constants, nesting))))
    }
}

/// `one_of([..])`, and any type with few values.
struct OneOf<T> {
    values: Vec<T>,
    same: fn(&T, &T) -> bool,
}

pub fn one_of<T: Clone + Debug + 'static>(
    values: Vec<T>,
    same: fn(&T, &T) -> bool,
    text: &str,
) -> BoxedGenerator<T> {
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

impl<T: Clone + Debug + 'static> Generator<T> for OneOf<T> {
    fn draw(&self, source: &mut Source) -> T {
        if self.values.len() == 1 {
            return self.values[0].clone();
        }
        let chosen = source.option(self.values.len());
        self.values[chosen].clone()
    }

    fn contains(&self, value: &T) -> bool {
        if (self.same)(value, value) {
            return self.values.iter().any(|known| (self.same)(known, value));
        }
        // It holds a NaN, which equals nothing.
        let text = format!("{value:?}");
        self.values.iter().any(|known| !(self.same)(known, known) && format!("{known:?}") == text)
    }

    fn shape(&self, _: &Constants, _: &mut Nesting) -> Shape {
        Shape::of::<T>(ShapeKind::OneOf(self.values.iter().map(|value| format!("{value:?}")).collect()))
    }
}

/// `option(D)`.
struct Optional<T>(BoxedGenerator<T>);

pub fn option<T: 'static>(inner: BoxedGenerator<T>) -> BoxedGenerator<Option<T>> {
    Box::new(Optional(inner))
}

pub fn some_of<T>(_: Type<Option<T>>) -> Type<T> {
    Type::IT
}

impl<T: 'static> Generator<Option<T>> for Optional<T> {
    fn draw(&self, source: &mut Source) -> Option<T> {
        let fresh = usize::from(!source.recursion.should_end() && source.roll(4) != 0);
        let (start, present) = (source.position(), source.choose(2, fresh) == 1);
        let value = present.then(|| source.within(|| Step::Field("0".into()), |source| self.0.draw(source)));
        source.record_node(std::any::TypeId::of::<Option<T>>(), start);
        value
    }

    fn contains(&self, value: &Option<T>) -> bool {
        value.as_ref().is_none_or(|inner| self.0.contains(inner))
    }

    fn parts(&mut self) -> Parts<'_> {
        vec![(ITEMS, &mut self.0)]
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        let inside = Field { name: "0".into(), shape: self.0.shape(constants, nesting) };
        let none = VariantShape { name: "None".into(), fields: Vec::new() };
        let some = VariantShape { name: "Some".into(), fields: vec![inside] };
        Shape::of::<Option<T>>(ShapeKind::Variants(vec![none, some]))
    }
}
