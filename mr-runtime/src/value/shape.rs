//! What a generator makes, and how that lies on the tape.

use super::Path;
use std::any::type_name;
use std::borrow::Cow;

/// The form of every value that one generator draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// As [`type_name`] gives it: with its whole path, and with no alias.
    pub type_name: Cow<'static, str>,
    pub kind: ShapeKind,
}

/// Each kind says which choices a value puts on the tape.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeKind {
    /// One choice, which is the number.
    Number(Precision, Window),
    /// One choice, which is the character's rank.
    Char(Window),
    /// The index of an option, unless there is only one. Each option is given by its `Debug` text.
    OneOf(Vec<String>),
    /// The length, then each item. A map's items are pairs.
    Collection { kind: CollectionKind, lengths: Window, item: Box<Shape> },
    /// Each item.
    Array { length: usize, item: Box<Shape> },
    /// Each field.
    Tuple(Vec<Field>),
    /// An enum, `Option` or `Result`, or a struct as its only variant. The index of the variant, unless there is only
    /// one, then its fields.
    Variants(Vec<VariantShape>),
    /// The choices of another shape, whose value a function turns into this one.
    Mapped(Box<Shape>),
    /// The choices of `whole`, then those of a field that is drawn again. `path` leads from the whole to the field.
    Overwritten { whole: Box<Shape>, path: Path, field: Box<Shape> },
    /// A value inside another of its own type.
    Recursive,
    /// Any choices, as a hand-written `Draw` or another library's generator makes them.
    Opaque,
}

/// How exactly a number is held, from the most exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Integer,
    Double,
    Single,
}

/// Where uniform draws of a number fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub low: f64,
    pub high: f64,
    /// False if an end is only the default's.
    pub bounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionKind {
    /// A `Vec`, or another collection that keeps every item.
    List,
    Text,
    Set,
    Map,
}

/// One variant of an enum, or a whole struct.
#[derive(Clone, Debug, PartialEq)]
pub struct VariantShape {
    pub name: Cow<'static, str>,
    pub fields: Vec<Field>,
}

/// A named shape: a field, a parameter or an entry of `vars`. A field with no name has its index for one.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Cow<'static, str>,
    pub shape: Shape,
}

impl Shape {
    /// The shape of a generator of `T`s.
    pub fn of<T: ?Sized>(kind: ShapeKind) -> Shape {
        Shape { type_name: type_name::<T>().into(), kind }
    }

    /// Whether its values are made of ranges of numbers alone. Only then may `cargo mr` leave a `source`: text, bytes,
    /// a listed value or what `map` builds may name a file or a server.
    pub fn is_numbers(&self) -> bool {
        let all = |fields: &[Field]| fields.iter().all(|field| field.shape.is_numbers());
        match &self.kind {
            ShapeKind::Number(..) | ShapeKind::Recursive => true,
            ShapeKind::OneOf(options) => self.type_name == "bool" && options.len() == 2,
            ShapeKind::Collection { item, .. } | ShapeKind::Array { item, .. } => {
                item.type_name != "u8" && item.is_numbers()
            }
            ShapeKind::Tuple(fields) => all(fields),
            ShapeKind::Variants(variants) => variants.iter().all(|variant| all(&variant.fields)),
            ShapeKind::Mapped(inner) => {
                const NUMBERS: &str =
                    "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 core::time::Duration";
                NUMBERS.split(' ').any(|number| number == self.type_name) && inner.is_numbers()
            }
            ShapeKind::Char(_) | ShapeKind::Overwritten { .. } | ShapeKind::Opaque => false,
        }
    }
}

/// The derived types that are being described, which keeps the shape of a recursive type finite.
#[derive(Default)]
pub struct Nesting {
    ancestors: Vec<&'static str>,
    described: usize,
}

impl Nesting {
    /// The shape that `describe` gives for the derived type `name`, unless that type is being described already.
    pub fn enter(&mut self, name: &'static str, describe: &mut dyn FnMut(&mut Nesting) -> Shape) -> Shape {
        // Types that all hold each other would otherwise be described once for every order of them.
        const MOST_DESCRIBED: usize = 1000;
        if self.ancestors.contains(&name) {
            return Shape { type_name: name.into(), kind: ShapeKind::Recursive };
        }
        if self.described > MOST_DESCRIBED && self.ancestors.len() > 1 {
            return Shape { type_name: name.into(), kind: ShapeKind::Opaque };
        }
        self.described += 1;
        self.ancestors.push(name);
        let shape = describe(self);
        self.ancestors.pop();
        shape
    }
}
