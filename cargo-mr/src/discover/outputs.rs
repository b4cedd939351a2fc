//! Reading a function's outputs from their `Debug` text.

use mr_runtime::value::{Field, ShapeKind, Value, VariantShape};
use mr_runtime::wire::Description;

use super::laws::{mentions_type, output_type};
use super::names::TypeNames;
use crate::inputs::Part;

/// What an output is if it prints as a tuple. A hand-written `Debug` often shows a point so, and a relation on `f.0`
/// would not compile.
pub enum OutputReader {
    Tuple,
    /// A struct that is also among the inputs, so its fields are known.
    Struct(VariantShape),
    Unknown,
}

impl OutputReader {
    pub fn new(test: &Description, inputs: &[Field], names: &TypeNames) -> Self {
        let written = output_type(&test.function).replace("Self", names.owner());
        if names.is_tuple(&written) {
            return Self::Tuple;
        }
        let mut parts = Part::parameters(test, inputs).into_iter().flat_map(|it| it.with_inner());
        let record = parts.find_map(|Part { shape, .. }| match &shape.kind {
            ShapeKind::Variants(variants)
                if variants.len() == 1 && mentions_type(&written, &shape.type_name) =>
            {
                Some(variants[0].clone())
            }
            _ => None,
        });
        record.map_or(Self::Unknown, Self::Struct)
    }

    pub fn read(&self, text: &str) -> Value {
        self.interpret(Value::parse(text))
    }

    fn interpret(&self, value: Value) -> Value {
        match (self, value) {
            (_, Value::Variant(name, held)) if name == "Some" || name == "Ok" => {
                Value::Variant(name, held.into_iter().map(|it| self.interpret(it)).collect())
            }
            (Self::Struct(VariantShape { name, fields }), Value::Tuple(parts))
                if fields.len() == parts.len() =>
            {
                let fields = fields.iter().map(|field| field.name.to_string()).zip(parts).collect();
                Value::Struct { name: name.to_string(), fields, hides_fields: false }
            }
            (Self::Struct(_) | Self::Unknown, tuple @ Value::Tuple(_)) => Value::Other(tuple.to_string()),
            (_, value) => value,
        }
    }
}
