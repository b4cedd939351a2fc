//! Values made of named parts: tuples, structs and enums.

use super::{AnyGenerator, BoxedGenerator, Generator, Parts, Source};
use crate::tape::constants::{Constants, Hints};
use crate::value::{Field, Nesting, Shape, ShapeKind, Step, VariantShape};
use std::any::{Any, TypeId, type_name};

/// The generators of one struct's or variant's fields.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Box<dyn AnyGenerator>)>);

impl Fields {
    pub fn new() -> Fields {
        Fields::default()
    }

    pub fn with<T: 'static>(mut self, name: &'static str, generator: BoxedGenerator<T>) -> Fields {
        self.0.push((name, Box::new(generator)));
        self
    }

    fn generator<T: 'static>(&self, at: usize) -> &BoxedGenerator<T> {
        let part: &dyn Any = &*self.0[at].1;
        part.downcast_ref().expect("a field is drawn with the type that it was given")
    }

    pub fn draw<T: 'static>(&self, at: usize, source: &mut Source) -> T {
        source.within(|| Step::Field(self.0[at].0.into()), |source| self.generator::<T>(at).draw(source))
    }

    fn parts(&mut self) -> Parts<'_> {
        self.0.iter_mut().map(|(name, part)| (*name, &mut **part)).collect()
    }

    fn shapes(&self, constants: &Constants, nesting: &mut Nesting) -> Vec<Field> {
        self.0
            .iter()
            .map(|(name, part)| Field { name: (*name).into(), shape: part.shape(constants, nesting) })
            .collect()
    }
}

/// One variant of an enum. `build` draws each of its fields in turn.
pub struct Variant<T> {
    pub name: &'static str,
    pub fields: Fields,
    pub build: fn(&Fields, &mut Source) -> T,
}

struct Variants<T>(Vec<Variant<T>>);

/// A struct is an enum of one variant. The first variant should end a recursion.
pub fn variants<T: 'static, const N: usize>(variants: [Variant<T>; N]) -> BoxedGenerator<T> {
    Box::new(Variants(variants.into()))
}

impl<T: 'static> Generator<T> for Variants<T> {
    fn draw(&self, source: &mut Source) -> T {
        source.node(|source| {
            let mut variant = &self.0[0];
            if self.0.len() > 1 {
                variant = &self.0[source.option(self.0.len())];
            }
            (variant.build)(&variant.fields, source)
        })
    }

    fn parts(&mut self) -> Parts<'_> {
        self.0.iter_mut().flat_map(|variant| variant.fields.parts()).collect()
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        let describe = |variant: &Variant<T>| VariantShape {
            name: variant.name.into(),
            fields: variant.fields.shapes(constants, nesting),
        };
        Shape::of::<T>(ShapeKind::Variants(self.0.iter().map(describe).collect()))
    }
}

/// A derived type's generator, which is not built until it is needed: the type may hold itself.
struct Deferred<T> {
    build: fn() -> BoxedGenerator<T>,
    /// Built early for an attribute that names one of its fields.
    own: Option<BoxedGenerator<T>>,
}

pub fn deferred<T: 'static>(build: fn() -> BoxedGenerator<T>) -> BoxedGenerator<T> {
    Box::new(Deferred { build, own: None })
}

impl<T: 'static> Generator<T> for Deferred<T> {
    fn draw(&self, source: &mut Source) -> T {
        match &self.own {
            Some(own) => own.draw(source),
            None => source.generator(TypeId::of::<Self>(), self.build).draw(source),
        }
    }

    fn parts(&mut self) -> Parts<'_> {
        self.own.get_or_insert_with(self.build).parts()
    }

    fn prepare(&mut self, hints: Hints) {
        if let Some(own) = &mut self.own {
            own.prepare(hints);
        }
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        if let Some(own) = &self.own {
            return own.shape(constants, nesting);
        }
        nesting.enter(type_name::<T>(), &mut |nesting| {
            let mut generator = (self.build)();
            generator.prepare(Hints::for_any_parameter(constants));
            generator.shape(constants, nesting)
        })
    }
}

/// A tuple of generators.
pub trait Generators {
    type Values;
    fn joined(self) -> BoxedGenerator<Self::Values>;
}

struct Tuple(Fields);

macro_rules! tuple {
    ($($part:ident $index:tt)+) => {
        impl<$($part: 'static),+> Generators for ($(BoxedGenerator<$part>,)+) {
            type Values = ($($part,)+);

            fn joined(self) -> BoxedGenerator<Self::Values> {
                Box::new(Tuple(Fields::new()$(.with(stringify!($index), self.$index))+))
            }
        }

        impl<$($part: 'static),+> Generator<($($part,)+)> for Tuple {
            fn draw(&self, source: &mut Source) -> ($($part,)+) {
                source.draw_or_echo(|source| ($(self.0.draw::<$part>($index, source),)+))
            }

            fn contains(&self, values: &($($part,)+)) -> bool {
                $(self.0.generator::<$part>($index).contains(&values.$index))&&+
            }

    fn parts(&mut self) -> Parts<'_> {
        self.0.parts()
    }

            fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
                Shape::of::<($($part,)+)>(ShapeKind::Tuple(self.0.shapes(constants, nesting)))
            }
        }
    };
}
crate::base::tuples::for_tuples!(tuple);

pub fn tuple<D: Generators>(generators: D) -> BoxedGenerator<D::Values> {
    generators.joined()
}
