//! Which of a relation's inputs are axes, and where a group keeps their values.

use mr_analysis::regions::{Axis, AxisKind};
use mr_runtime::value::{Field, Path, Precision, Shape, ShapeKind, Step, Value, Window};
use mr_runtime::wire::{Calls, Choice, Group, Request, Scope, Style};

use crate::driver::{Failure, Launch, Session};
use crate::workspace::Test;

const MOST_AXES: usize = 32;
const MOST_OPTIONS: usize = 32;
const VARIES: &str = "varies in form";
const NOT_PLAIN: &str = "is not drawn as a plain number";

/// The axes of one relation's map.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub axes: Vec<Axis>,
    /// The part of the inputs that each axis shows.
    paths: Vec<Path>,
    /// The axes that have no `domain` at one end, so that only a default window is sampled.
    pub(super) windowed: Vec<usize>,
    /// The inputs that are not wholly on the axes, each with the reason, which reads on from its name.
    pub(super) left_out: Vec<(String, &'static str)>,
    /// Where each axis is on the tape, unless that varies.
    places: Option<Vec<usize>>,
}

/// A part of an input that differs from draw to draw.
enum Part {
    /// One choice, which may become an axis. The flag is [`Window::bounded`].
    Choice(Axis, bool),
    /// Choices whose meaning is not known.
    Opaque,
    Unfit(&'static str),
}

impl Layout {
    /// Learns the layout from the inputs' shapes and a few draws, without calling the function.
    pub fn of(test: &Test) -> Result<Self, Failure> {
        let request = Request {
            style: Style::Uniform,
            calls: Calls::None,
            text: true,
            paths: true,
            ..Request::default()
        };
        let mut session = Session::new(test, Launch::default());
        let mut parts = Vec::new();
        for Field { name, shape } in session.shapes(Style::Uniform, Scope::Source)? {
            find_parts(Path::root(name), &shape, &mut parts);
        }
        let mut groups = session.draw(0, 256, &request)?;
        // A draw that was given up halfway has no inputs.
        groups.retain(|group| !group.inputs.is_empty());
        let Some(first) = groups.first() else { return Ok(Self::default()) };

        let is_drawn = |path: &Path| groups.iter().flat_map(|it| &it.paths).any(|it| it.starts_with(path));
        parts.retain(|(path, _)| is_drawn(path));
        let mut obstacles: Vec<_> = parts.iter().map(|(path, part)| obstacle(path, part, &groups)).collect();
        if obstacles.iter().filter(|it| it.is_none()).count() > MOST_AXES {
            obstacles.iter_mut().for_each(|it| _ = it.get_or_insert("is among more than 32 numbers"));
        }
        let mut layout = Self::default();
        for (name, _) in &first.inputs {
            let mut own =
                parts.iter().zip(&obstacles).filter(|((path, _), _)| path.root_name() == Some(name));
            layout.left_out.extend(own.find_map(|(_, obstacle)| Some((name.clone(), (*obstacle)?))));
        }
        for ((path, part), obstacle) in parts.into_iter().zip(obstacles) {
            if let (Part::Choice(axis, is_bounded), None) = (part, obstacle) {
                layout.windowed.extend((!is_bounded).then_some(layout.axes.len()));
                layout.axes.push(axis);
                layout.paths.push(path);
            }
        }
        let places = layout.places(first);
        layout.places =
            places.filter(|places| groups.iter().all(|it| layout.places(it).as_ref() == Some(places)));
        Ok(layout)
    }

    /// A request that brings back what [`places`](Self::places) needs.
    pub(super) fn request(&self, style: Style) -> Request {
        Request { style, paths: self.places.is_none(), ..Request::default() }
    }

    pub(super) fn fixed_places(&self) -> Option<&[usize]> {
        self.places.as_deref()
    }

    /// Where each axis is on the tape of `group`.
    pub(super) fn places(&self, group: &Group) -> Option<Vec<usize>> {
        let place = |path: &Path| group.paths.iter().position(|other| other == path);
        self.places.clone().or_else(|| self.paths.iter().map(place).collect())
    }

    /// The value of each axis in `group`, exactly. `None` for a draw that was given up halfway.
    pub(super) fn choices(&self, group: &Group) -> Option<Vec<Choice>> {
        self.places(group)?.iter().map(|&place| group.tape.0.get(place).copied()).collect()
    }

    pub(super) fn point(&self, group: &Group) -> Option<Vec<f64>> {
        Some(self.choices(group)?.into_iter().map(Choice::float).collect())
    }

    /// The value on the axis with this index, among inputs that are given by their names and `Debug` text.
    pub(super) fn value_of<'a>(
        &self,
        axis: usize,
        inputs: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> Option<f64> {
        value_of(&self.paths[axis], &self.axes[axis], inputs)
    }

    /// The axes with these names, if there are such.
    pub fn find(&self, names: &[String]) -> Option<Vec<usize>> {
        names.iter().map(|name| self.axes.iter().position(|axis| axis.name == *name)).collect()
    }
}

/// Adds the parts of `shape` that vary, in the order of their choices.
fn find_parts(path: Path, shape: &Shape, parts: &mut Vec<(Path, Part)>) {
    let varies = |window: &Window| window.low < window.high;
    let mut add = |part| parts.push((path.clone(), part));
    let options = |options: Vec<String>| match options.len() {
        count @ ..=MOST_OPTIONS => {
            let axis = Axis::new(path.to_string(), AxisKind::Option, 0.0, count as f64 - 1.0);
            Part::Choice(Axis { options, ..axis }, true)
        }
        _ => Part::Unfit("has more than 32 options"),
    };
    let field = |field: &Field| path.join(Step::Field(field.name.clone()));
    // Past the last axis, more items change nothing.
    let items = |count: usize| (0..count.min(MOST_AXES + 1)).map(|index| path.join(Step::Index(index)));
    match &shape.kind {
        ShapeKind::Number(precision, window) if varies(window) => {
            let kind = if *precision == Precision::Integer { AxisKind::Int } else { AxisKind::Float };
            add(Part::Choice(Axis::new(path.to_string(), kind, window.low, window.high), window.bounded));
        }
        ShapeKind::Char(window) | ShapeKind::Collection { lengths: window, .. } if varies(window) => {
            add(Part::Unfit("is not a number"));
        }
        ShapeKind::OneOf(texts) if texts.len() > 1 => add(options(texts.clone())),
        ShapeKind::Number(..) | ShapeKind::Char(_) | ShapeKind::OneOf(_) => {}
        ShapeKind::Collection { lengths, item, .. } => {
            items(lengths.low as usize).for_each(|path| find_parts(path, item, parts))
        }
        ShapeKind::Array { length, item } => items(*length).for_each(|path| find_parts(path, item, parts)),
        ShapeKind::Tuple(fields) => fields.iter().for_each(|it| find_parts(field(it), &it.shape, parts)),
        ShapeKind::Variants(variants) => {
            if variants.len() > 1 {
                add(options(variants.iter().map(|variant| variant.name.to_string()).collect()));
            }
            let start = parts.len();
            variants.iter().flat_map(|it| &it.fields).for_each(|it| find_parts(field(it), &it.shape, parts));
            // Fields of different variants may share a path.
            for (_, part) in parts[start..].iter_mut().filter(|_| variants.len() > 1) {
                if !matches!(part, Part::Unfit(_)) {
                    *part = Part::Unfit(VARIES);
                }
            }
        }
        ShapeKind::Mapped(inner) => find_parts(path, inner, parts),
        ShapeKind::Overwritten { whole, path: within, field } => {
            find_parts(path.clone(), whole, parts);
            find_parts(path.concat(within), field, parts);
        }
        ShapeKind::Recursive | ShapeKind::Opaque => add(Part::Opaque),
    }
}

/// Why the part at `path` can be no axis.
fn obstacle(path: &Path, part: &Part, groups: &[Group]) -> Option<&'static str> {
    if let Part::Unfit(reason) = part {
        return Some(reason);
    }
    groups.iter().find_map(|group| {
        let mut own = group.paths.iter().zip(&group.tape.0).filter(|(other, _)| *other == path);
        let (Some((_, choice)), None) = (own.next(), own.next()) else { return Some(VARIES) };
        let Part::Choice(axis, _) = part else { return Some(NOT_PLAIN) };
        // A parameter that is a pattern has no text of its own to check against.
        group.inputs.iter().find(|(name, _)| path.root_name() == Some(name))?;
        // Under `map` the drawn number is not the input's, and an axis of it would mislead.
        let shown = value_of(path, axis, group.inputs.iter().map(|(name, text)| (name, text)));
        (!shown.is_some_and(|shown| (shown - choice.float()).abs() <= shown.abs() * 1e-6))
            .then_some(NOT_PLAIN)
    })
}

fn value_of<'a>(
    path: &Path,
    axis: &Axis,
    mut inputs: impl Iterator<Item = (&'a String, &'a String)>,
) -> Option<f64> {
    let whole = Value::parse(inputs.find(|(name, _)| path.root_name() == Some(name))?.1);
    let value = path.0[1..].iter().try_fold(&whole, Value::part)?;
    if axis.kind != AxisKind::Option {
        return value.as_f64().filter(|number| number.is_finite());
    }
    let is_it = |option: &String| value.name() == Some(option) || *option == value.to_string();
    axis.options.iter().position(is_it).map(|index| index as f64)
}

#[test]
fn an_axis_is_read_from_debug_text() {
    let inputs = [("p", "7"), ("panel", "Panel { size: [1.5, 2.0], edge: Round(3) }")];
    let inputs = inputs.map(|(name, text)| (name.to_owned(), text.to_owned()));
    let read =
        |path: Path, axis: &Axis| value_of(&path, axis, inputs.iter().map(|(name, text)| (name, text)));
    let field = |name: &'static str| Path::root("panel").join(Step::Field(name.into()));
    let number = Axis::new("", AxisKind::Float, 0.0, 9.0);
    assert_eq!(read(field("size").join(Step::Index(1)), &number), Some(2.0));
    assert_eq!(read(field("depth"), &number), None);
    let options = vec!["Sharp".to_owned(), "Round".to_owned()];
    assert_eq!(
        read(field("edge"), &Axis { options, ..Axis::new("", AxisKind::Option, 0.0, 1.0) }),
        Some(1.0)
    );
}
