//! Values as data: what a value is ([`Value`]), what a generator makes ([`Shape`]), and where a part lies ([`Path`]).

mod fingerprint;
#[cfg(feature = "client")]
mod inspect;
mod parse;
mod path;
mod pieces;
mod shape;

pub use parse::literals;
pub use path::{Path, Step};
pub(crate) use pieces::{Piece, leaves_out, pieces};
pub use shape::{CollectionKind, Field, Nesting, Precision, Shape, ShapeKind, VariantShape, Window};

use std::fmt;

/// A value of any type, as far as its `Debug` text shows it. It displays as that text.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i128),
    /// Also `NaN`, `inf`, and an integer too large for `Int`. An `f32` reads as its shortest decimal.
    Float(f64),
    Bool(bool),
    Char(char),
    Str(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// `{}` reads as an empty map.
    Map(Vec<(Value, Value)>),
    /// A struct, or a variant with named fields. `hides_fields` is true if its text ends in `..`.
    Struct {
        name: String,
        fields: Vec<(String, Value)>,
        hides_fields: bool,
    },
    /// `Some(1)`, `None`, `Meters(2.0)`: a variant or struct whose fields have no names.
    Variant(String, Vec<Value>),
    /// Text in a form of its own, such as `1.5s` or `1..3`. The `..` that ends a tuple or list is one too.
    Other(String),
}

impl Value {
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Value::Int(number) => write!(out, "{number}"),
            Value::Float(number) => write!(out, "{number:?}"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Char(character) => write!(out, "{character:?}"),
            Value::Str(text) => write!(out, "{text:?}"),
            Value::List(items) => write!(out, "[{}]", list(items)),
            Value::Tuple(items) if items.len() == 1 => write!(out, "({},)", items[0]),
            Value::Tuple(items) => write!(out, "({})", list(items)),
            Value::Set(items) => write!(out, "{{{}}}", list(items)),
            Value::Map(entries) => {
                let entries: Vec<String> =
                    entries.iter().map(|(key, item)| format!("{key}: {item}")).collect();
                write!(out, "{{{}}}", entries.join(", "))
            }
            Value::Struct { name, fields, hides_fields } => {
                let mut fields: Vec<String> =
                    fields.iter().map(|(key, item)| format!("{key}: {item}")).collect();
                if *hides_fields {
                    fields.push("..".to_owned());
                }
                write!(out, "{name} {{ {} }}", fields.join(", "))
            }
            Value::Variant(name, items) if items.is_empty() => write!(out, "{name}"),
            Value::Variant(name, items) => write!(out, "{name}({})", list(items)),
            Value::Other(text) => write!(out, "{text}"),
        }
    }
}
