//! A function's inputs as whole values, and how an attribute writes them.

use mr_runtime::value::{CollectionKind, Field, Path, Precision, Shape, ShapeKind, Step, Value};

use crate::discovery::Spelling;

/// What the search for laws knows of a function before it starts.
pub struct Outline<'a> {
    /// In the order of an input's values.
    pub operands: Vec<Operand>,
    /// The names of the parameters that `f(..)` takes, in order.
    pub parameters: Vec<String>,
    /// What relations call the source output.
    pub output: String,
    /// As written. For a function that returns nothing, it is the type of its `&mut` parameter.
    pub output_type: String,
    pub spelling: Spelling<'a>,
}

/// A parameter, or an entry of `vars`.
pub struct Operand {
    pub name: String,
    /// As written. Empty for an entry of `vars`.
    pub ty: String,
    pub shape: Shape,
    /// Whether a follow-up may have another value for it.
    pub may_change: bool,
    /// Whether it may at least change places with another that is drawn alike.
    pub may_swap: bool,
}

/// An operand, or a part of one that a `dmo` can name.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub operand: usize,
    pub path: Path,
    pub shape: &'a Shape,
}

impl Operand {
    /// Whether the value that is drawn is the one that the function gets, so that it compares with an output.
    pub fn is_transparent(&self) -> bool {
        is_transparent(&self.shape)
    }

    pub(super) fn collection(&self) -> Option<CollectionKind> {
        match self.shape.kind {
            ShapeKind::Collection { kind, .. } => Some(kind),
            ShapeKind::Array { .. } => Some(CollectionKind::List),
            _ => None,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.shape.kind, ShapeKind::Number(..))
    }

    /// `value` as this parameter's argument.
    pub(super) fn lent(&self, value: &str) -> String {
        if self.ty.starts_with('&') { format!("&{value}") } else { value.to_owned() }
    }
}

fn is_transparent(shape: &Shape) -> bool {
    let all = |fields: &[Field]| fields.iter().all(|field| is_transparent(&field.shape));
    match &shape.kind {
        ShapeKind::Number(..) | ShapeKind::Char(_) | ShapeKind::OneOf(_) => true,
        ShapeKind::Collection { item, .. } | ShapeKind::Array { item, .. } => is_transparent(item),
        ShapeKind::Tuple(fields) => all(fields),
        ShapeKind::Variants(variants) => variants.iter().all(|variant| all(&variant.fields)),
        ShapeKind::Mapped(_) | ShapeKind::Overwritten { .. } | ShapeKind::Recursive | ShapeKind::Opaque => {
            false
        }
    }
}

/// The fields of a struct or a tuple.
pub(super) fn fields(shape: &Shape) -> &[Field] {
    match &shape.kind {
        ShapeKind::Tuple(fields) => fields,
        ShapeKind::Variants(variants) if variants.len() == 1 => &variants[0].fields,
        _ => &[],
    }
}

impl<'a> Place<'a> {
    /// The way from the operand's value to this part.
    pub fn steps(&self) -> &[Step] {
        &self.path.0[1..]
    }

    pub fn is_in_every_item(&self) -> bool {
        self.path.0.contains(&Step::Each)
    }

    pub fn part(&self, step: Step, shape: &'a Shape) -> Self {
        Self { operand: self.operand, path: self.path.join(step), shape }
    }

    /// This place, and all that lie inside it.
    fn with_inner(self) -> Vec<Self> {
        let inner = match &self.shape.kind {
            ShapeKind::Collection { kind: CollectionKind::List, item, .. }
            | ShapeKind::Array { item, .. } => {
                vec![self.part(Step::Each, item)]
            }
            _ => fields(self.shape)
                .iter()
                .map(|it| self.part(Step::Field(it.name.clone()), &it.shape))
                .collect(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Self::with_inner)).collect()
    }
}

impl Outline<'_> {
    /// The operands that a follow-up may change, with their indices.
    pub(super) fn changeable(&self) -> impl Iterator<Item = (usize, &Operand)> + Clone {
        self.operands.iter().enumerate().filter(|(_, operand)| operand.may_change)
    }

    /// Those operands and all their parts.
    pub(super) fn places(&self) -> Vec<Place<'_>> {
        let whole = self.changeable().map(|(operand, Operand { name, shape, .. })| Place {
            operand,
            path: Path::root(name.clone()),
            shape,
        });
        whole.flat_map(Place::with_inner).collect()
    }

    /// The operands that a follow-up may only swap.
    pub(super) fn only_swappable(&self) -> impl Iterator<Item = Place<'_>> {
        let operands = self.operands.iter().enumerate().filter(|(_, it)| it.may_swap && !it.may_change);
        operands.map(|(operand, it)| Place { operand, path: Path::root(it.name.clone()), shape: &it.shape })
    }

    /// `f(&f, width)`: a call in which these operands have these arguments, and the others keep theirs.
    pub(super) fn call(&self, arguments: &[(usize, &str)]) -> String {
        let argument = |name: &String| match arguments.iter().find(|(at, _)| self.operands[*at].name == *name)
        {
            Some((_, given)) => (*given).to_owned(),
            None if name.chars().all(|it| it.is_alphanumeric() || it == '_') => name.clone(),
            None => "_".to_owned(),
        };
        format!("{}({})", self.output, self.parameters.iter().map(argument).collect::<Vec<_>>().join(", "))
    }

    /// `wanted`, or a name like it that is not taken.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while name == self.output
            || self.parameters.contains(&name)
            || self.operands.iter().any(|it| it.name == name)
        {
            name.push('_');
        }
        name
    }

    pub(super) fn has_singles(&self) -> bool {
        let is_single = |place: &Place| matches!(place.shape.kind, ShapeKind::Number(Precision::Single, _));
        self.output_type.contains("f32") || self.places().iter().any(is_single)
    }

    /// A value of this shape as Rust. `None` if its type has no name in the function's module.
    pub(super) fn literal(&self, value: &Value, shape: &Shape) -> Option<String> {
        let parts = |fields: &[Field]| -> Option<Vec<String>> {
            let part = |field: &Field| {
                let text = self.literal(value.part(&Step::Field(field.name.clone()))?, &field.shape)?;
                Some(if matches!(value, Value::Struct { .. }) {
                    format!("{}: {text}", field.name)
                } else {
                    text
                })
            };
            fields.iter().map(part).collect()
        };
        let ty = || (self.spelling)(&shape.type_name);
        Some(match (&shape.kind, value) {
            (_, Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Char(_) | Value::Str(_)) => {
                value.to_string()
            }
            (ShapeKind::Array { item, .. }, Value::List(items)) => {
                let items: Option<Vec<String>> = items.iter().map(|it| self.literal(it, item)).collect();
                format!("[{}]", items?.join(", "))
            }
            (ShapeKind::Collection { .. }, _) if value.length() == Some(0) => {
                let is_vec = shape.type_name.starts_with("alloc::vec::Vec<");
                if is_vec { "Vec::new()" } else { "Default::default()" }.to_owned()
            }
            (ShapeKind::Tuple(fields), _) if fields.len() > 1 => format!("({})", parts(fields)?.join(", ")),
            (_, Value::Variant(name, held)) if held.is_empty() && name == "None" => name.clone(),
            (ShapeKind::Variants(variants), _) if variants.len() == 1 => {
                match (value, parts(&variants[0].fields)?) {
                    (Value::Struct { .. }, parts) => format!("{} {{ {} }}", ty()?, parts.join(", ")),
                    (_, parts) => format!("{}({})", ty()?, parts.join(", ")),
                }
            }
            (_, Value::Variant(name, held)) if held.is_empty() => format!("{}::{name}", ty()?),
            _ => return None,
        })
    }
}
