//! Translating between tapes and the search's inputs.

use mr_analysis::discovery::{Case, Datum, Element, Input, Precision, Range, Scalar, Slot, SlotKind};

use super::types::{Types, inner};
use crate::protocol::{Choice, ChoiceKind, ChoiceLabel, Group, Tape};
use crate::value::Value;

/// With more values than this, a parameter selects no piece.
const MOST_CASES: usize = 32;
/// A tape numbers the characters without the surrogates.
const SURROGATES: std::ops::Range<i128> = 0xD800..0xE000;

/// How the tapes of one test divide into slots.
pub struct Layout {
    pub slots: Vec<Slot>,
    shapes: Vec<Shape>,
    /// The parameters and `vars`.
    names: Vec<String>,
}

enum Shape {
    Number,
    /// The leading choices that select each case.
    Cases(Vec<Vec<Scalar>>),
    List,
    /// Has no length on the tape.
    Array(usize),
    Opaque,
}

/// The choices that build one slot.
#[derive(Clone, Copy)]
struct Segment<'a> {
    path: &'a str,
    labels: &'a [ChoiceLabel],
    scalars: &'a [Scalar],
}

fn is_within(label: &str, path: &str) -> bool {
    label.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn scalars(tape: &Tape) -> Vec<Scalar> {
    let scalar = |choice| match choice {
        Choice::Int(number) => Scalar::Int(number),
        Choice::Float(number) => Scalar::Float(number),
    };
    tape.choices().map(scalar).collect()
}

/// The last segment has no path, and holds whatever `Shuffle` and `Rotate` drew.
fn segments<'a>(
    names: &[String],
    mut labels: &'a [ChoiceLabel],
    mut scalars: &'a [Scalar],
) -> Vec<Segment<'a>> {
    let mut found = Vec::new();
    while let Some(first) = labels.first().filter(|it| names.iter().any(|name| is_within(&it.label, name))) {
        let path = first.label.split('[').next().unwrap_or_default().trim_end_matches(".len()");
        let length = labels.iter().take_while(|it| is_within(&it.label, path)).count().min(scalars.len());
        if length == 0 {
            break;
        }
        found.push(Segment { path, labels: &labels[..length], scalars: &scalars[..length] });
        (labels, scalars) = (&labels[length..], &scalars[length..]);
    }
    found.push(Segment { path: "", labels, scalars });
    found
}

impl Segment<'_> {
    fn items(&self) -> Vec<Vec<Scalar>> {
        let mut items: Vec<Vec<Scalar>> = Vec::new();
        for (label, scalar) in self.labels.iter().zip(self.scalars) {
            let index = label.label[self.path.len()..].strip_prefix('[').and_then(|it| it.split(']').next());
            if let Some(index) = index.and_then(|it| it.parse::<usize>().ok()) {
                items.resize(items.len().max(index + 1), Vec::new());
                items[index].push(*scalar);
            }
        }
        items
    }

    /// The choices that select a case, and how to test for it.
    fn case(&self, ty: Option<&str>) -> Option<(Vec<Scalar>, Case)> {
        let (label, first) = (self.labels.first()?, self.scalars[0]);
        if label.kind == ChoiceKind::Char {
            let character = char::from_u32(to_code_point(first).as_f64() as u32)?;
            return Some((vec![first], Case::Pattern(format!("{character:?}"))));
        }
        let text = label.options.get(first.as_f64() as usize)?;
        let has_fields = self.labels.len() > 1;
        let case = match (Value::parse(text), ty) {
            (Value::Bool(truth), _) => Case::Bool(truth),
            (number @ (Value::Int(_) | Value::Float(_)), _) => Case::Number(number.as_f64()?),
            (Value::Char(_), _) | (Value::Str(_), Some("str")) => Case::Pattern(text.clone()),
            _ if text == "None" => Case::Pattern(text.clone()),
            _ if text == "Some" => {
                let held = Segment { labels: &self.labels[1..], scalars: &self.scalars[1..], ..*self };
                let is_option = held.labels.first().is_some_and(|it| it.kind == ChoiceKind::Option);
                return Some(match held.case(ty.and_then(inner)).filter(|_| is_option) {
                    Some((key, Case::Pattern(inner))) => {
                        ([&[first], &key[..]].concat(), Case::Pattern(format!("Some({inner})")))
                    }
                    _ => (vec![first], Case::Pattern("Some(_)".to_owned())),
                });
            }
            (Value::Variant(name, fields), Some(ty)) if fields.is_empty() => {
                let owner = ty.split('<').next()?.trim();
                Case::Pattern(format!("{owner}::{name}{}", if has_fields { " { .. }" } else { "" }))
            }
            _ if has_fields => return None,
            _ => Case::Debug(text.clone()),
        };
        Some((vec![first], case))
    }
}

fn range(label: &ChoiceLabel, ty: Option<&str>) -> Option<Range> {
    let precision = match label.kind {
        ChoiceKind::Int => Precision::Integer,
        ChoiceKind::Float if ty == Some("f32") => Precision::Single,
        ChoiceKind::Float => Precision::Double,
        _ => return None,
    };
    Some(Range { low: label.low, high: label.high, precision })
}

/// What a slot is, from how it was drawn in many groups.
fn classify(drawn: &[Segment], ty: Option<&str>) -> Option<(SlotKind, Shape)> {
    let first = drawn[0].labels.first().filter(|_| !drawn[0].path.is_empty())?;
    if first.kind == ChoiceKind::Length || first.label.contains('[') {
        let is_flat = drawn.iter().all(|segment| segment.items().iter().all(|item| item.len() == 1));
        let item =
            drawn.iter().flat_map(|it| it.labels).find(|it| it.label.ends_with(']')).filter(|_| is_flat);
        let element_type = ty.and_then(inner);
        let element = match (item, item.and_then(|item| range(item, element_type))) {
            (_, Some(range)) => Element::Number(range, element_type.map(str::to_owned)),
            (Some(_), _) if matches!(ty, Some("str" | "String")) => Element::Char,
            _ => Element::Other,
        };
        let shape =
            if first.kind == ChoiceKind::Length { Shape::List } else { Shape::Array(drawn[0].items().len()) };
        return Some((SlotKind::Sequence(element), shape));
    }
    if let Some(range) = range(first, ty) {
        return drawn
            .iter()
            .all(|it| it.labels.len() == 1)
            .then_some((SlotKind::Number(range), Shape::Number));
    }
    let mut cases: Vec<(Vec<Scalar>, Case)> = Vec::new();
    for segment in drawn {
        let case = segment.case(ty)?;
        if !cases.contains(&case) {
            cases.push(case);
        }
    }
    let order = |key: &[Scalar]| key.iter().map(|it| it.as_f64() as i64).collect::<Vec<_>>();
    cases.sort_by_key(|(key, _)| order(key));
    let (keys, cases): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    (cases.len() <= MOST_CASES).then_some((SlotKind::Category(cases), Shape::Cases(keys)))
}

impl Layout {
    /// `groups` have labels, and are not skipped. The first `parameters` of `names` may be mutated.
    pub fn new(groups: &[Group], names: Vec<String>, parameters: usize, types: &Types) -> Self {
        let tapes: Vec<Vec<Scalar>> = groups.iter().map(|group| scalars(&group.tape)).collect();
        let divided: Vec<Vec<Segment>> =
            groups.iter().zip(&tapes).map(|(it, tape)| segments(&names, &it.choices, tape)).collect();
        let (mut slots, mut shapes) = (Vec::new(), Vec::new());
        for (index, &Segment { path, .. }) in divided.first().into_iter().flatten().enumerate() {
            let drawn: Vec<Segment> =
                divided.iter().filter_map(|it| it.get(index).filter(|it| it.path == path)).copied().collect();
            let ty = types.of(path);
            let (kind, shape) =
                classify(&drawn, ty).unwrap_or((SlotKind::Category(Vec::new()), Shape::Opaque));
            let is_unordered = ty.is_some_and(|ty| ty.contains("Set<") || ty.contains("Map<"));
            let mutable = !is_unordered && names[..parameters].iter().any(|name| is_within(path, name));
            slots.push(Slot { path: path.to_owned(), kind, mutable });
            shapes.push(shape);
        }
        Self { slots, shapes, names }
    }

    /// `None` for a tape of a shape that the layout has not seen.
    pub fn input(&self, group: &Group) -> Option<Input> {
        let tape = scalars(&group.tape);
        let segments = segments(&self.names, &group.choices, &tape);
        let datum = |((slot, shape), segment): ((&Slot, &Shape), &Segment)| {
            Some(match shape {
                _ if segment.path != slot.path => return None,
                Shape::Number => Datum::Number(*segment.scalars.first()?),
                Shape::Cases(keys) => Datum::Case(
                    keys.iter().position(|key| segment.scalars.starts_with(key))?,
                    segment.scalars.to_vec(),
                ),
                Shape::List | Shape::Array(_) => Datum::Items(convert(slot, &segment.items(), to_code_point)),
                Shape::Opaque => Datum::Case(0, segment.scalars.to_vec()),
            })
        };
        (segments.len() == self.slots.len())
            .then(|| self.slots.iter().zip(&self.shapes).zip(&segments).map(datum).collect())?
    }

    /// `None` for an input that no tape can hold.
    pub fn tape(&self, input: &Input) -> Option<Tape> {
        let mut tape = Vec::new();
        for ((slot, shape), datum) in self.slots.iter().zip(&self.shapes).zip(input) {
            match datum {
                Datum::Number(scalar) => tape.push(*scalar),
                Datum::Case(_, scalars) => tape.extend(scalars),
                Datum::Items(items) => {
                    match shape {
                        Shape::Array(length) if *length != items.len() => return None,
                        Shape::Array(_) => {}
                        _ => tape.push(Scalar::Int(items.len() as i128)),
                    }
                    tape.extend(convert(slot, items, from_code_point).concat());
                }
            }
        }
        let choice = |scalar| match scalar {
            Scalar::Int(number) => Choice::Int(number),
            Scalar::Float(number) => Choice::Float(number),
        };
        Some(tape.into_iter().map(choice).collect())
    }
}

fn convert(slot: &Slot, items: &[Vec<Scalar>], character: fn(Scalar) -> Scalar) -> Vec<Vec<Scalar>> {
    match slot.kind {
        SlotKind::Sequence(Element::Char) => {
            items.iter().map(|item| item.iter().copied().map(character).collect()).collect()
        }
        _ => items.to_vec(),
    }
}

fn to_code_point(choice: Scalar) -> Scalar {
    match choice {
        Scalar::Int(number) if number >= SURROGATES.start => {
            Scalar::Int(number + SURROGATES.end - SURROGATES.start)
        }
        _ => choice,
    }
}

fn from_code_point(code: Scalar) -> Scalar {
    match code {
        Scalar::Int(number) if number >= SURROGATES.end => {
            Scalar::Int(number + SURROGATES.start - SURROGATES.end)
        }
        _ => code,
    }
}
