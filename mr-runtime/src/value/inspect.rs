//! Looking inside values, paths and shapes, which only `cargo mr` needs.

use super::{Path, Shape, ShapeKind, Step, Value};
use std::borrow::Cow;

impl Value {
    /// The name of a struct or variant.
    pub fn name(&self) -> Option<&str> {
        match self {
            Value::Struct { name, .. } | Value::Variant(name, _) => Some(name),
            _ => None,
        }
    }

    /// What `Some` and `Ok` hold, at any depth, or the value itself. `None` for `None` and `Err`.
    pub fn unwrapped(&self) -> Option<&Value> {
        match self {
            Value::Variant(name, _) if name == "None" || name == "Err" => None,
            Value::Variant(name, held) if held.len() == 1 && (name == "Some" || name == "Ok") => {
                held[0].unwrapped()
            }
            _ => Some(self),
        }
    }

    /// The items of a list or set, or the characters of a string.
    pub fn items(&self) -> Option<Cow<'_, [Value]>> {
        match self {
            Value::List(items) | Value::Set(items) => Some(Cow::Borrowed(items)),
            Value::Str(text) => Some(text.chars().map(Value::Char).collect()),
            _ => None,
        }
    }

    /// A value of this one's kind that has these [`items`](Self::items).
    pub fn with_items(&self, items: Vec<Value>) -> Option<Value> {
        match self {
            Value::List(_) => Some(Value::List(items)),
            Value::Set(_) => Some(Value::Set(items)),
            Value::Str(_) => Value::text_of(&items),
            _ => None,
        }
    }

    /// The string of these characters. `None` if an item is no character.
    pub(crate) fn text_of(items: &[Value]) -> Option<Value> {
        let character = |item: &Value| if let Value::Char(it) = *item { Some(it) } else { None };
        items.iter().map(character).collect::<Option<_>>().map(Value::Str)
    }

    /// How many items, entries or characters a collection or string has.
    pub fn length(&self) -> Option<usize> {
        match self {
            Value::List(items) | Value::Set(items) => Some(items.len()),
            Value::Map(entries) => Some(entries.len()),
            Value::Str(text) => Some(text.chars().count()),
            _ => None,
        }
    }

    /// One field, or one item of a list.
    pub fn part(&self, step: &Step) -> Option<&Value> {
        match (self, step) {
            (Value::Struct { fields, .. }, Step::Field(name)) => {
                fields.iter().find(|it| it.0 == *name).map(|it| &it.1)
            }
            (Value::Tuple(fields) | Value::Variant(_, fields), Step::Field(index)) => {
                fields.get(index.parse::<usize>().ok()?)
            }
            (Value::List(items), Step::Index(index)) => items.get(*index),
            _ => None,
        }
    }

    /// Every number inside, with its path. `Some` and `Ok` add nothing to a path, as arithmetic in a relation passes
    /// through them, and `Err` has no numbers.
    pub fn numbers(&self) -> Vec<(Path, &Value)> {
        let mut found = Vec::new();
        self.collect_numbers(&mut Path::default(), &mut found);
        found
    }

    fn collect_numbers<'a>(&'a self, path: &mut Path, found: &mut Vec<(Path, &'a Value)>) {
        let field = |name: String| Step::Field(name.into());
        let parts: Vec<(Step, &Value)> = match self.unwrapped() {
            Some(number @ (Value::Int(_) | Value::Float(_))) => return found.push((path.clone(), number)),
            Some(Value::Tuple(fields) | Value::Variant(_, fields)) => {
                (0..).map(|it: usize| field(it.to_string())).zip(fields).collect()
            }
            Some(Value::Struct { fields, .. }) => {
                fields.iter().map(|(name, it)| (field(name.clone()), it)).collect()
            }
            Some(Value::List(items) | Value::Set(items)) => (0..).map(Step::Index).zip(items).collect(),
            Some(Value::Map(entries)) => {
                entries.iter().map(|(key, it)| (Step::Key(key.to_string()), it)).collect()
            }
            _ => return,
        };
        for (step, part) in parts {
            path.0.push(step);
            part.collect_numbers(path, found);
            path.0.pop();
        }
    }

    /// Whether none of its [`numbers`](Self::numbers) is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        match self.unwrapped() {
            Some(Value::Float(number)) => number.is_finite(),
            Some(Value::List(parts) | Value::Set(parts) | Value::Tuple(parts) | Value::Variant(_, parts)) => {
                parts.iter().all(Value::is_finite)
            }
            Some(Value::Struct { fields, .. }) => fields.iter().all(|(_, field)| field.is_finite()),
            Some(Value::Map(entries)) => entries.iter().all(|(_, item)| item.is_finite()),
            _ => true,
        }
    }
}

impl Path {
    /// The path of a whole parameter, or of an entry of `vars`.
    pub fn root(name: impl Into<Cow<'static, str>>) -> Path {
        Path(vec![Step::Root(name.into())])
    }

    pub fn root_name(&self) -> Option<&str> {
        if let Step::Root(name) = self.0.first()? { Some(name) } else { None }
    }

    /// This path, one step further.
    pub fn join(&self, step: Step) -> Path {
        self.concat(&Path(vec![step]))
    }

    /// This path, and then `rest`.
    pub fn concat(&self, rest: &Path) -> Path {
        Path([&self.0[..], &rest.0].concat())
    }

    /// Whether this is `whole`, or a part of it.
    pub fn starts_with(&self, whole: &Path) -> bool {
        self.0.starts_with(&whole.0)
    }
}

impl Shape {
    /// The shape of what is drawn, before any `map`.
    pub fn drawn(&self) -> &Shape {
        match &self.kind {
            ShapeKind::Mapped(inner) => inner.drawn(),
            _ => self,
        }
    }

    /// Takes structs and tuples apart, down to the parts that put choices on the tape. `path` is this shape's own.
    pub fn leaves(&self, path: Path) -> Vec<(Path, &Shape)> {
        let fields = match &self.drawn().kind {
            ShapeKind::OneOf(options) if options.len() == 1 => return Vec::new(),
            ShapeKind::Tuple(fields) => fields,
            ShapeKind::Variants(variants) if variants.len() == 1 => &variants[0].fields,
            ShapeKind::Overwritten { whole, path: within, field } => {
                let (mut leaves, at) = (whole.leaves(path.clone()), path.concat(within));
                // A leaf that holds the field could not be told apart from it.
                if leaves.iter().any(|(leaf, _)| at.starts_with(leaf)) {
                    return vec![(path, self)];
                }
                leaves.extend(field.leaves(at));
                return leaves;
            }
            _ => return vec![(path, self)],
        };
        fields.iter().flat_map(|it| it.shape.leaves(path.join(Step::Field(it.name.clone())))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_with_their_paths() {
        let text = r#"Ok(Bill { total: 2.5, wait: 1.5s, parts: [(1, Some(-2))], tax: {"vat": 1e21}, .. })"#;
        let bill = Value::parse(text);
        let numbers: Vec<String> =
            bill.numbers().iter().map(|(path, it)| format!("f{path} = {it}")).collect();
        assert_eq!(
            numbers,
            ["f.total = 2.5", "f.parts[0].0 = 1", "f.parts[0].1 = -2", "f.tax[\"vat\"] = 1e21"]
        );
        assert!(bill.is_finite() && !Value::parse("[Some(NaN)]").is_finite());
    }

    #[test]
    fn a_fingerprint_overlooks_only_the_order_of_sets_and_maps_and_the_sign_of_zero() {
        let matches = |a, b| Value::parse(a).fingerprint() == Value::parse(b).fingerprint();
        assert!(matches("Ok({1: {2, 3}, 4: {5}})", "Ok({4: {5}, 1: {3, 2}})"));
        assert!(matches("NaN", "NaN") && matches("0.0", "-0.0"));
        assert!(!matches("[1, 2]", "[2, 1]") && !matches("{1: 2, 3: 4}", "{1: 4, 3: 2}"));
        assert!(!matches("0.3", "0.30000000000000004"));
    }
}
