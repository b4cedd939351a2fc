//! Which of a relation's inputs are axes, and where a group keeps their values.

use mr_analysis::regions::{Axis, AxisKind};

use crate::driver::{Failure, Launch, Session};
use crate::protocol::{Calls, Choice, ChoiceKind, ChoiceLabel, Group, Request, Style};
use crate::value::Value;
use crate::workspace::Test;

const MOST_AXES: usize = 32;
const MOST_OPTIONS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub axes: Vec<Axis>,
    /// The axes that have no `domain` at one end, so that only a default window is sampled.
    pub(super) windowed: Vec<usize>,
    /// The inputs that are not wholly on the axes, each with the reason, which reads on from its name.
    pub(super) left_out: Vec<(String, &'static str)>,
    /// Where each axis is on the tape, unless that varies.
    places: Option<Vec<usize>>,
}

impl Layout {
    /// Learns the layout from a few draws, without calling the function.
    pub fn of(test: &Test) -> Result<Self, Failure> {
        let request = Request {
            style: Style::Uniform,
            calls: Calls::None,
            text: true,
            labels: true,
            ..Request::default()
        };
        let mut groups = Session::new(test, Launch::default()).draw(0, 256, &request)?;
        // A draw that was given up halfway has no inputs.
        groups.retain(|group| !group.inputs.is_empty());
        let Some(first) = groups.first() else { return Ok(Self::default()) };

        let mut layout = Self::default();
        for label in first.choices.iter().filter(|label| label.low < label.high) {
            // What `Shuffle` and `Rotate` draw belongs to no input.
            let parameters = test.function.parameters.iter().map(|parameter| &parameter.name);
            let mut owners = parameters.chain(first.inputs.iter().map(|input| &input.0));
            if owners.any(|owner| is_in(&label.label, owner)) && obstacle(label, &groups).is_none() {
                layout.windowed.extend((!label.bounded).then_some(layout.axes.len()));
                layout.axes.push(axis(label));
            }
        }
        let is_too_many = layout.axes.len() > MOST_AXES;
        if is_too_many {
            layout = Self::default();
        }
        for (name, _) in &first.inputs {
            let labels = groups.iter().flat_map(|group| &group.choices);
            let mut stray = labels.filter(|it| {
                is_in(&it.label, name)
                    && it.low < it.high
                    && !layout.axes.iter().any(|axis| axis.name == it.label)
            });
            let reason = stray.next().map(|label| match obstacle(label, &groups) {
                Some(reason) => reason,
                None if is_too_many => "is among more than 32 numbers",
                None => "varies in form",
            });
            layout.left_out.extend(reason.map(|reason| (name.clone(), reason)));
        }
        let places = layout.places(first);
        layout.places =
            places.filter(|places| groups.iter().all(|it| layout.places(it).as_ref() == Some(places)));
        Ok(layout)
    }

    /// A request that brings back what [`places`](Self::places) needs.
    pub(super) fn request(&self, style: Style) -> Request {
        Request { style, labels: self.places.is_none(), ..Request::default() }
    }

    pub(super) fn fixed_places(&self) -> Option<&[usize]> {
        self.places.as_deref()
    }

    /// Where each axis is on the tape of `group`.
    pub(super) fn places(&self, group: &Group) -> Option<Vec<usize>> {
        let place = |axis: &Axis| group.choices.iter().position(|choice| choice.label == axis.name);
        self.places.clone().or_else(|| self.axes.iter().map(place).collect())
    }

    /// The value of each axis in `group`, exactly. `None` for a draw that was given up halfway.
    pub(super) fn choices(&self, group: &Group) -> Option<Vec<Choice>> {
        let places = self.places(group)?;
        let tape: Vec<Choice> = group.tape.choices().take(places.last().map_or(0, |last| last + 1)).collect();
        places.iter().map(|&place| tape.get(place).copied()).collect()
    }

    pub(super) fn point(&self, group: &Group) -> Option<Vec<f64>> {
        Some(self.choices(group)?.into_iter().map(Choice::as_f64).collect())
    }

    /// The axes with these names, if there are such.
    pub fn find(&self, names: &[String]) -> Option<Vec<usize>> {
        names.iter().map(|name| self.axes.iter().position(|axis| axis.name == *name)).collect()
    }
}

fn axis(label: &ChoiceLabel) -> Axis {
    let kind = match label.kind {
        ChoiceKind::Float => AxisKind::Float,
        ChoiceKind::Option => AxisKind::Option,
        _ => AxisKind::Int,
    };
    Axis { options: label.options.clone(), ..Axis::new(&label.label, kind, label.low, label.high) }
}

/// Why `label` can be no axis.
fn obstacle(label: &ChoiceLabel, groups: &[Group]) -> Option<&'static str> {
    let is_in_collection = groups[0].choices.iter().any(|it| {
        it.low < it.high && it.label.strip_suffix(".len()").is_some_and(|owner| is_in(&label.label, owner))
    });
    if is_in_collection || matches!(label.kind, ChoiceKind::Length | ChoiceKind::Char) {
        return Some("is not a number");
    }
    if label.kind == ChoiceKind::Option && !(1..=MOST_OPTIONS).contains(&label.options.len()) {
        return Some("has more than 32 options");
    }
    for group in groups {
        let mut own =
            group.choices.iter().zip(group.tape.choices()).filter(|(it, _)| it.label == label.label);
        let (Some((found, choice)), None) = (own.next(), own.next()) else { return Some("varies in form") };
        if found != label {
            return Some("varies in form");
        }
        // Under `map` the drawn number is not the input's, and an axis of it would mislead.
        let inputs = group.inputs.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        // A parameter that is a pattern has no text of its own to check against.
        let has_text = group.inputs.iter().any(|input| is_in(&label.label, &input.0));
        let shown = value_of(&axis(label), inputs);
        if has_text && !shown.is_some_and(|shown| (shown - choice.as_f64()).abs() <= shown.abs() * 1e-6) {
            return Some("is not drawn as a plain number");
        }
    }
    None
}

/// Whether `path` is `owner`, or a part of it.
fn is_in(path: &str, owner: &str) -> bool {
    path.strip_prefix(owner).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The value of `axis` among inputs that are given by their names and `Debug` text.
pub(super) fn value_of<'a, 'b>(
    axis: &Axis,
    mut inputs: impl Iterator<Item = (&'a str, &'b str)>,
) -> Option<f64> {
    let (name, text) = inputs.find(|(name, _)| is_in(&axis.name, name))?;
    let whole = Value::parse(text);
    let value = part(&whole, &axis.name[name.len()..])?;
    if axis.kind != AxisKind::Option {
        return value.as_f64().filter(|number| number.is_finite());
    }
    let is_it = |option: &String| match value {
        Value::Variant(name, _) | Value::Struct(name, _) if name == option => true,
        _ => *option == value.to_string(),
    };
    axis.options.iter().position(is_it).map(|index| index as f64)
}

/// The part of `value` at a path such as `.size[1]`.
fn part<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    steps.try_fold(value, |value, step| match value {
        Value::Struct(_, fields) => fields.iter().find(|(name, _)| name == step).map(|(_, field)| field),
        Value::List(items) | Value::Tuple(items) | Value::Variant(_, items) => {
            items.get(step.parse::<usize>().ok()?)
        }
        _ => None,
    })
}

#[test]
fn an_axis_is_read_from_debug_text() {
    let inputs = [("p", "7"), ("panel", "Panel { size: [1.5, 2.0], edge: Round(3) }")];
    let read = |axis: &Axis| value_of(axis, inputs.into_iter());
    assert_eq!(read(&Axis::new("panel.size[1]", AxisKind::Float, 0.0, 9.0)), Some(2.0));
    assert_eq!(read(&Axis::new("panel.depth", AxisKind::Float, 0.0, 9.0)), None);
    let options = vec!["Sharp".to_owned(), "Round".to_owned()];
    assert_eq!(read(&Axis { options, ..Axis::new("panel.edge", AxisKind::Option, 0.0, 1.0) }), Some(1.0));
}
