//! How much of its domain a test may draw an input from.
//!
//! A command calls a function only with the text, paths and listed values that a `source` allows, since another
//! value may name a file or a server. Numbers may range over the `domain`.

use mr_runtime::value::{Field, Precision, Shape, ShapeKind, Window};
use mr_runtime::wire::Description;

/// One input of a test, or a part of one.
#[derive(Clone)]
pub struct Part<'a> {
    /// As an attribute names it: `order.lines[..].qty`.
    pub path: String,
    pub shape: &'a Shape,
}

impl<'a> Part<'a> {
    /// The parameters among `inputs`.
    pub fn parameters(test: &Description, inputs: &'a [Field]) -> Vec<Self> {
        let parameters = inputs.iter().filter(|input| test.vars.iter().all(|var| var.name != input.name));
        parameters.map(|input| Self { path: input.name.to_string(), shape: &input.shape }).collect()
    }

    /// This part, and all that lie inside it.
    pub fn with_inner(&self) -> Vec<Self> {
        let part = |step: &str, shape| Self { path: format!("{}{step}", self.path), shape };
        let field = |field: &'a Field| part(&format!(".{}", field.name), &field.shape);
        let inner = match &self.shape.kind {
            ShapeKind::Collection { item, .. } | ShapeKind::Array { item, .. } => vec![part("[..]", item)],
            ShapeKind::Tuple(fields) => fields.iter().map(field).collect(),
            ShapeKind::Variants(variants) => variants.iter().flat_map(|it| &it.fields).map(field).collect(),
            ShapeKind::Mapped(inner) => vec![part("", inner)],
            ShapeKind::Overwritten { whole, .. } => vec![part("", whole)],
            _ => Vec::new(),
        };
        [self.clone()].into_iter().chain(inner.iter().flat_map(Self::with_inner)).collect()
    }

    /// Whether a `source` or a `#[draw]` holds it to text or listed values, which no command may leave.
    pub fn is_confined(&self, test: &Description) -> bool {
        let is_confined =
            |part: &Self| !part.shape.is_numbers() && (part.has_source(test) || part.is_narrowed(test));
        self.with_inner().iter().any(is_confined)
    }

    pub fn has_source(&self, test: &Description) -> bool {
        test.source.iter().any(|(target, _)| is_within(&self.path, target))
    }

    /// Whether its own generator leaves out values that the `domain` allows, or does not say what it draws.
    pub fn is_narrowed(&self, test: &Description) -> bool {
        let name = &*self.shape.type_name;
        let is_narrow = match &self.shape.kind {
            ShapeKind::Number(precision, window) => {
                window.bounded && !is_whole_type(name, *precision, window)
            }
            ShapeKind::Char(window) => window.bounded && window.high - window.low < 1e6,
            ShapeKind::Collection { lengths, .. } => lengths.bounded,
            ShapeKind::OneOf(options) => {
                !matches!((name, options.len()), ("()", 1) | ("bool", 2) | ("core::cmp::Ordering", 3))
            }
            ShapeKind::Opaque => true,
            _ => false,
        };
        is_narrow && !test.domain.iter().any(|(target, _)| is_within(&self.path, target))
    }
}

/// Whether `path` names `target`, or a part of it.
pub fn is_within(path: &str, target: &str) -> bool {
    path.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn is_whole_type(name: &str, precision: Precision, window: &Window) -> bool {
    let width = window.high - window.low + 1.0;
    match precision {
        Precision::Integer => {
            let bits = name.trim_start_matches(['i', 'u']).parse().unwrap_or(usize::BITS as i32);
            width >= 2f64.powi(bits.min(127))
        }
        Precision::Single | Precision::Double => width >= 2.0 * f64::from(f32::MAX),
    }
}

/// Whether `name` is a whole word of `code`.
pub fn mentions(code: &str, name: &str) -> bool {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
}
