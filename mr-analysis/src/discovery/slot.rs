//! How the search sees each part of an input: as a number, a sequence, or one of a few cases.

use mr_runtime::value::{CollectionKind, Path, Precision, Shape, ShapeKind, Value};

/// With more values than this, a slot selects no piece.
const MOST_CASES: usize = 32;

/// Gives the name by which an attribute can write a type, from [`Shape::type_name`].
pub type Spelling<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A parameter, a field of one, or an entry of `vars`.
#[derive(Clone, Debug)]
pub struct Slot {
    pub(super) path: Path,
    pub(super) kind: SlotKind,
    /// Whether a `dmo` may change it.
    pub(super) mutable: bool,
}

#[derive(Clone, Debug)]
pub(super) enum SlotKind {
    Number(Range),
    /// A `bool`, an enum, or one of a few listed values. With no cases, the value is only carried along.
    Category(Vec<Case>),
    Sequence(Element),
}

/// Where uniform draws of a number fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    pub precision: Precision,
    /// Whether a domain or the type sets these ends. If not, they are the default window's.
    pub bounded: bool,
}

/// The items of a sequence.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Element {
    /// With the name of its type, unless that only wraps the number.
    Number(Range, Option<String>),
    /// Those of a string.
    Char,
    Other,
}

/// Some values of a category, which one test in a `when` tells from the rest.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Case {
    Bool(bool),
    Number(Value),
    /// A character or a `&str`.
    Literal(Value),
    /// With its pattern: `Class::First`, `Some(_)`.
    Variant {
        name: String,
        pattern: String,
    },
    /// `Some` around a case that has a pattern.
    Some(Box<Case>),
    /// A value whose type cannot be named, which is known by its `Debug` text.
    Debug(Value),
}

impl Slot {
    /// A slot for the values of `shape`. Its cases are those among `seen`.
    pub fn new(path: Path, shape: &Shape, may_change: bool, seen: &[&Value], spelling: Spelling) -> Self {
        let (shape, mut mutable) = (shape.drawn(), may_change);
        let kind = match &shape.kind {
            ShapeKind::Collection { kind: CollectionKind::Text, .. } => SlotKind::Sequence(Element::Char),
            ShapeKind::Collection { kind, item, .. } => {
                // No operator suits a set or a map.
                mutable &= *kind == CollectionKind::List;
                SlotKind::Sequence(Element::of(item))
            }
            ShapeKind::Array { item, .. } => SlotKind::Sequence(Element::of(item)),
            _ => match Range::of(shape) {
                Some(range) => SlotKind::Number(range),
                None => SlotKind::Category(cases(shape, seen, spelling).unwrap_or_default()),
            },
        };
        Self { path, kind, mutable }
    }

    /// The index of the case that `value` belongs to.
    pub(super) fn case(&self, value: &Value) -> Option<usize> {
        let SlotKind::Category(cases) = &self.kind else { return None };
        cases.iter().position(|case| case.matches(value))
    }

    /// False only for a value that belongs to none of the slot's cases.
    pub(super) fn knows(&self, value: &Value) -> bool {
        !matches!(&self.kind, SlotKind::Category(cases) if !cases.is_empty()) || self.case(value).is_some()
    }

    /// The number that stands for the value in a formula: itself, or a sequence's length.
    pub(super) fn number(&self, value: &Value) -> Option<f64> {
        match &self.kind {
            SlotKind::Sequence(_) => value.length().map(|length| length as f64),
            SlotKind::Category(cases) if cases.is_empty() => None,
            _ => value.as_f64(),
        }
    }

    /// Whether [`number`](Self::number) always gives one.
    pub(super) fn is_numeric(&self) -> bool {
        match &self.kind {
            SlotKind::Category(cases) => cases.iter().all(|case| matches!(case, Case::Number(_))),
            _ => true,
        }
    }

    pub(super) fn number_text(&self) -> String {
        match self.kind {
            SlotKind::Sequence(Element::Char) => format!("{}.chars().count()", self.path),
            SlotKind::Sequence(_) => format!("{}.len()", self.path),
            _ => self.path.to_string(),
        }
    }

    pub(super) fn range(&self) -> Option<Range> {
        if let SlotKind::Number(range) = self.kind { Some(range) } else { None }
    }

    /// Whether it is a number with many values. One with few, such as a mode, acts more like an enum.
    pub(super) fn is_quantity(&self) -> bool {
        self.range()
            .is_some_and(|range| range.precision != Precision::Integer || range.high - range.low > 12.0)
    }

    pub(super) fn precision(&self) -> Precision {
        self.range().map_or(Precision::Integer, |range| range.precision)
    }

    /// A value like `old` whose [`number`](Self::number) is as near to `number` as can be.
    pub(super) fn with_number(&self, old: &Value, number: f64) -> Option<Value> {
        match self.kind {
            _ if !number.is_finite() => None,
            SlotKind::Number(range) => Some(range.nearest(number)),
            SlotKind::Sequence(_) if (0.0..=4096.0).contains(&number) => {
                old.with_items(old.items()?.iter().cycle().take(number.round() as usize).cloned().collect())
            }
            _ => None,
        }
    }
}

impl Range {
    fn of(shape: &Shape) -> Option<Range> {
        let ShapeKind::Number(precision, window) = shape.drawn().kind else { return None };
        Some(Range { low: window.low, high: window.high, precision, bounded: window.bounded })
    }

    /// The value of this precision that is nearest to `number`.
    pub fn nearest(self, number: f64) -> Value {
        match self.precision {
            Precision::Integer => Value::Int(number.round() as i128),
            Precision::Double => Value::Float(number),
            Precision::Single => Value::Float(f64::from(number as f32)),
        }
    }
}

impl Element {
    fn of(item: &Shape) -> Element {
        let name = (item == item.drawn()).then(|| item.type_name.to_string());
        Range::of(item).map_or(Element::Other, |range| Element::Number(range, name))
    }
}

/// The cases among `seen`, in the order of their options. `None` if there are too many, or one cannot be tested for.
fn cases(shape: &Shape, seen: &[&Value], spelling: Spelling) -> Option<Vec<Case>> {
    let mut found: Vec<(Vec<f64>, Case)> = Vec::new();
    for value in seen {
        if !found.iter().any(|(_, case)| case.matches(value)) {
            let mut choices = Vec::new();
            shape.write(value, &mut choices).filter(|()| found.len() < MOST_CASES)?;
            found.push((
                choices.iter().map(|choice| choice.float()).collect(),
                Case::of(shape, value, spelling)?,
            ));
        }
    }
    found.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    Some(found.into_iter().map(|(_, case)| case).collect())
}

impl Case {
    fn of(shape: &Shape, value: &Value, spelling: Spelling) -> Option<Case> {
        let variant = |pattern: String| Some(Case::Variant { name: value.name()?.to_owned(), pattern });
        let is_unit = matches!(value, Value::Variant(_, fields) if fields.is_empty());
        match (&shape.kind, value, spelling(&shape.type_name)) {
            (ShapeKind::Char(_) | ShapeKind::OneOf(_), Value::Char(_), _) => {
                Some(Case::Literal(value.clone()))
            }
            (ShapeKind::OneOf(_), Value::Bool(truth), _) => Some(Case::Bool(*truth)),
            (ShapeKind::OneOf(_), Value::Int(_) | Value::Float(_), _) => Some(Case::Number(value.clone())),
            (ShapeKind::OneOf(_), Value::Str(_), Some(ty)) if ty == "str" => {
                Some(Case::Literal(value.clone()))
            }
            _ if is_unit && value.name() == Some("None") => variant("None".to_owned()),
            (ShapeKind::Variants(variants), Value::Variant(name, held), _) if name == "Some" => {
                let inside = variants.last()?.fields.first()?.shape.drawn();
                let has_options = match &inside.kind {
                    ShapeKind::OneOf(options) => options.len() > 1,
                    ShapeKind::Variants(variants) => variants.len() > 1,
                    _ => false,
                };
                match Case::of(inside, held.first()?, spelling)
                    .filter(|it| has_options && it.pattern().is_some())
                {
                    Some(case) => Some(Case::Some(Box::new(case))),
                    None => variant("Some(_)".to_owned()),
                }
            }
            (ShapeKind::OneOf(_) | ShapeKind::Variants(_), _, Some(ty)) if is_unit => {
                variant(format!("{ty}::{value}"))
            }
            (ShapeKind::Variants(_), _, Some(ty)) => variant(format!("{ty}::{} {{ .. }}", value.name()?)),
            (ShapeKind::Variants(_), _, None) if is_unit => Some(Case::Debug(value.clone())),
            (ShapeKind::OneOf(_), ..) => Some(Case::Debug(value.clone())),
            _ => None,
        }
    }

    fn matches(&self, value: &Value) -> bool {
        match (self, value) {
            (Case::Bool(truth), _) => *value == Value::Bool(*truth),
            (Case::Number(own) | Case::Literal(own) | Case::Debug(own), _) => own == value,
            (Case::Variant { name, .. }, _) => value.name() == Some(name),
            (Case::Some(inside), Value::Variant(_, held)) => {
                held.first().is_some_and(|it| inside.matches(it))
            }
            (Case::Some(_), _) => false,
        }
    }

    /// What `matches!` takes, if that is how the case is tested for.
    pub fn pattern(&self) -> Option<String> {
        match self {
            Case::Literal(value) => Some(value.to_string()),
            Case::Variant { pattern, .. } => Some(pattern.clone()),
            Case::Some(inside) => Some(format!("Some({})", inside.pattern()?)),
            Case::Bool(_) | Case::Number(_) | Case::Debug(_) => None,
        }
    }
}
