//! The places in a function's inputs that an operator can change.

use mr_runtime::value::{CollectionKind, Field, Shape, ShapeKind, Window};
use mr_runtime::wire::{Description, Scope, Style};
use mr_syntax::dmo::{Change, Dmo};
use mr_syntax::formula::number_text;

use crate::driver::{Failure, Session};
use crate::source::syntax::bindings;
use crate::workspace::Test;

/// Fields that lie deeper than this are not offered, though a `dmo` may name them.
const MOST_STEPS: usize = 3;

/// The parameters of a function, and their parts.
pub struct Inputs {
    /// With the values that any call may have.
    pub places: Vec<Place>,
    /// The same places, with the values that a source may have.
    sources: Vec<Place>,
}

/// A parameter, or a part of one.
#[derive(Clone, Debug)]
pub struct Place {
    /// As a `dmo` names it: `order.lines[..].qty`.
    pub path: String,
    pub type_name: String,
    pub kind: Kind,
    /// Where its numbers are drawn, if it is a number or holds only numbers.
    pub numbers: Option<Window>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    List,
    Array,
    Text,
    /// A type that is known to be none of those, such as `bool`.
    Other,
    /// A type whose generator does not say what it makes.
    Unknown,
}

impl Inputs {
    pub(super) fn of(test: &Test, session: &mut Session) -> Result<Self, Failure> {
        // In this style, simple bounds in `valid` and `when` narrow the windows.
        let mut places = |scope| session.shapes(Style::Mixed, scope).map(|inputs| places(test, &inputs));
        Ok(Self { places: places(Scope::Domain)?, sources: places(Scope::Source)? })
    }

    #[cfg(test)]
    pub fn new(places: Vec<Place>) -> Self {
        Self { sources: places.clone(), places }
    }

    pub fn place(&self, path: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.path == path)
    }

    /// Says so if the `dmo` raises some sources and lowers others. Four inequalities of the μMT paper's Table 3 overlook that.
    pub fn turning_point(&self, dmo: &Dmo) -> Option<String> {
        dmo.mutations.iter().find_map(|mutation| {
            let Change::Chain(chain) = &mutation.change else { return None };
            let (path, (factor, offset)) = (&mutation.target.text, chain.factor_and_offset());
            let (window, point) =
                (self.sources.iter().find(|it| it.path == *path)?.numbers?, offset / (1.0 - factor));
            let (below, above) = if factor > 1.0 { ("lowers", "raises") } else { ("raises", "lowers") };
            (window.low < point && point < window.high).then(|| {
                let (name, point) = (chain.name(), number_text(point));
                format!(
                    "`{name}` {below} `{path}` below {point} and {above} it above {point}, \
                     so an inequality may need a condition such as `{path} > {point}`"
                )
            })
        })
    }
}

fn places(test: &Description, inputs: &[Field]) -> Vec<Place> {
    let mut places = Vec::new();
    for parameter in test.function.parameters.iter().filter(|it| !test.histories.contains(&it.name)) {
        let Some(Field { shape, .. }) = inputs.iter().find(|input| input.name == parameter.name) else {
            continue;
        };
        match (&bindings(parameter)[..], &shape.kind) {
            ([name], _) if *name == parameter.name => add(name.clone(), shape, 0, &mut places),
            // A pattern such as `(x, y)`.
            (names, ShapeKind::Tuple(fields)) if names.len() == fields.len() => {
                names.iter().zip(fields).for_each(|(name, it)| add(name.clone(), &it.shape, 0, &mut places));
            }
            _ => {}
        }
    }
    places
}

/// Adds the place at `path`, and those inside it.
fn add(path: String, shape: &Shape, steps: usize, places: &mut Vec<Place>) {
    let is_mapped = shape.drawn() != shape;
    let (kind, fields, item): (Kind, &[Field], Option<&Shape>) = match &shape.drawn().kind {
        ShapeKind::Overwritten { whole, path: within, field } => {
            let start = places.len();
            add(path.clone(), whole, steps, places);
            let inner = places[start..].iter_mut().find(|it| it.path == format!("{path}{within}"));
            return inner.into_iter().for_each(|inner| inner.numbers = numbers(field));
        }
        ShapeKind::Collection { kind: CollectionKind::Text, .. } => (Kind::Text, &[], None),
        ShapeKind::Collection { kind: CollectionKind::List, item, .. } => (Kind::List, &[], Some(item)),
        ShapeKind::Array { item, .. } => (Kind::Array, &[], Some(item)),
        _ if numbers(shape).is_some() => (Kind::Number, &[], None),
        // What `map` builds from a tuple need not have its fields.
        ShapeKind::Tuple(fields) if !is_mapped => (Kind::Unknown, fields, None),
        ShapeKind::Variants(variants) if variants.len() == 1 => (Kind::Unknown, &variants[0].fields, None),
        ShapeKind::OneOf(_) if shape.type_name == "bool" => (Kind::Other, &[], None),
        _ => (Kind::Unknown, &[], None),
    };
    let type_name = shape.type_name.to_string();
    places.push(Place { path: path.clone(), type_name, kind, numbers: numbers(shape) });
    if steps < MOST_STEPS {
        fields.iter().for_each(|it| add(format!("{path}.{}", it.name), &it.shape, steps + 1, places));
        // An operator on a list of numbers already changes each of them.
        item.filter(|item| numbers(item).is_none()).into_iter().for_each(|item| {
            add(format!("{path}[..]"), item, steps + 1, places);
        });
    }
}

fn numbers(shape: &Shape) -> Option<Window> {
    match &shape.drawn().kind {
        ShapeKind::Number(_, window) => Some(*window),
        ShapeKind::OneOf(options) => {
            let values: Vec<f64> = options.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let (low, high) =
                (values.iter().copied().reduce(f64::min)?, values.into_iter().reduce(f64::max)?);
            Some(Window { low, high, bounded: true })
        }
        ShapeKind::Collection { kind: CollectionKind::List, item, .. } | ShapeKind::Array { item, .. } => {
            numbers(item)
        }
        ShapeKind::Variants(variants) if shape.type_name.starts_with("core::option::Option<") => {
            numbers(&variants.last()?.fields.first()?.shape)
        }
        _ => None,
    }
}
