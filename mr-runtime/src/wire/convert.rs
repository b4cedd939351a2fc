//! Turns the choices of a tape into a [`Value`] of a known [`Shape`], and back.
//!
//! The value is what was drawn, so under `map` it is the value before the function. Where a shape does not say what
//! its choices mean, the value holds the choices themselves.

use super::Choice;
use crate::generate::chars::{rank, ranked};
use crate::value::{CollectionKind, Field, Path, Precision, Shape, ShapeKind, Step, Value, VariantShape};

/// The name of a [`Value::Variant`] that holds choices. No `Debug` text is read as this name.
const CHOICES: &str = "#choices";

impl Shape {
    /// The value at `path`, taken from the start of `choices`, which have these `paths`. Both are advanced past it.
    pub fn read(&self, path: &Path, choices: &mut &[Choice], paths: &mut &[Path]) -> Option<Value> {
        let mut reader = Reader { path: path.clone(), choices, paths };
        reader.value(self)
    }

    /// Adds the choices that give `value`. `None` if it is not of this shape, or a number is of the wrong kind.
    pub fn write(&self, value: &Value, choices: &mut Vec<Choice>) -> Option<()> {
        let index = |index: usize| Choice::Int(index as i128);
        match (&self.kind, value) {
            (ShapeKind::Mapped(inner), _) => inner.write(value, choices)?,
            (ShapeKind::Number(Precision::Integer, _), Value::Int(int)) => choices.push(Choice::Int(*int)),
            (ShapeKind::Number(Precision::Double | Precision::Single, _), Value::Float(float)) => {
                choices.push(Choice::Float(*float));
            }
            (ShapeKind::Char(_), Value::Char(character)) => {
                choices.push(Choice::Int(rank(*character).into()))
            }
            (ShapeKind::OneOf(options), _) => {
                let text = value.to_string();
                let chosen = options.iter().position(|option| *option == text)?;
                choices.extend((options.len() > 1).then_some(index(chosen)));
            }
            (ShapeKind::Collection { item, .. }, _) => {
                let items = value.items()?;
                choices.push(index(items.len()));
                items.iter().try_for_each(|value| item.write(value, choices))?;
            }
            (ShapeKind::Array { length, item }, Value::List(items)) if items.len() == *length => {
                items.iter().try_for_each(|value| item.write(value, choices))?;
            }
            (ShapeKind::Tuple(fields), Value::Tuple(_)) => write_fields(fields, value, choices)?,
            (ShapeKind::Variants(variants), _) => {
                let chosen = variants.iter().position(|variant| Some(&*variant.name) == value.name())?;
                choices.extend((variants.len() > 1).then_some(index(chosen)));
                write_fields(&variants[chosen].fields, value, choices)?;
            }
            (_, Value::Variant(name, numbers)) if name == CHOICES => {
                for number in numbers {
                    choices.push(match *number {
                        Value::Int(int) => Choice::Int(int),
                        _ => Choice::Float(number.as_f64()?),
                    });
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn write_fields(fields: &[Field], whole: &Value, choices: &mut Vec<Choice>) -> Option<()> {
    fields
        .iter()
        .try_for_each(|field| field.shape.write(whole.part(&Step::Field(field.name.clone()))?, choices))
}

impl From<Choice> for Value {
    fn from(choice: Choice) -> Value {
        match choice {
            Choice::Int(int) => Value::Int(int),
            Choice::Float(float) => Value::Float(float),
        }
    }
}

struct Reader<'a, 'b, 'c> {
    /// That of the value being read.
    path: Path,
    choices: &'a mut &'b [Choice],
    paths: &'a mut &'c [Path],
}

impl Reader<'_, '_, '_> {
    fn choice(&mut self) -> Option<Choice> {
        self.paths.split_off_first()?;
        self.choices.split_off_first().copied()
    }

    fn index(&mut self) -> Option<usize> {
        self.choice()?.int()?.try_into().ok()
    }

    /// A single option takes no choice.
    fn option<'o, T>(&mut self, options: &'o [T]) -> Option<&'o T> {
        options.get(if options.len() > 1 { self.index()? } else { 0 })
    }

    fn value(&mut self, shape: &Shape) -> Option<Value> {
        Some(match &shape.kind {
            ShapeKind::Mapped(inner) => self.value(inner)?,
            ShapeKind::Number(..) => self.choice()?.into(),
            ShapeKind::Char(_) => Value::Char(ranked(self.index()?.try_into().ok()?)),
            ShapeKind::OneOf(options) => {
                // An option is found again by its text, so the value must display as exactly that.
                let text = self.option(options)?;
                Some(Value::parse(text))
                    .filter(|it| it.to_string() == *text)
                    .unwrap_or_else(|| Value::Other(text.clone()))
            }
            ShapeKind::Collection { kind, item, .. } => {
                let length = self.index()?;
                let items = self.items(length, item)?;
                match kind {
                    CollectionKind::List => Value::List(items),
                    CollectionKind::Text => Value::text_of(&items).unwrap_or(Value::List(items)),
                    // As they were drawn, so a map is a set of pairs, and equal items have not collapsed.
                    CollectionKind::Set | CollectionKind::Map => Value::Set(items),
                }
            }
            ShapeKind::Array { length, item } => Value::List(self.items(*length, item)?),
            ShapeKind::Tuple(fields) => Value::Tuple(self.fields(fields)?),
            ShapeKind::Variants(variants) => {
                let VariantShape { name, fields } = self.option(variants)?;
                let (name, values) = (name.to_string(), self.fields(fields)?);
                if fields.first().is_none_or(|field| field.name == "0") {
                    Value::Variant(name, values)
                } else {
                    let fields = fields.iter().map(|field| field.name.to_string()).zip(values).collect();
                    Value::Struct { name, fields, hides_fields: false }
                }
            }
            ShapeKind::Overwritten { .. } | ShapeKind::Recursive | ShapeKind::Opaque => {
                let count = self.paths.iter().take_while(|path| path.starts_with(&self.path)).count();
                let choices = (0..count).map(|_| self.choice().map(Value::from)).collect::<Option<_>>()?;
                Value::Variant(CHOICES.to_owned(), choices)
            }
        })
    }

    fn part(&mut self, step: Step, shape: &Shape) -> Option<Value> {
        self.path.0.push(step);
        let value = self.value(shape);
        self.path.0.pop();
        value
    }

    fn items(&mut self, length: usize, item: &Shape) -> Option<Vec<Value>> {
        (0..length).map(|index| self.part(Step::Index(index), item)).collect()
    }

    fn fields(&mut self, fields: &[Field]) -> Option<Vec<Value>> {
        fields.iter().map(|field| self.part(Step::Field(field.name.clone()), &field.shape)).collect()
    }
}
