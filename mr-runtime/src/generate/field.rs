//! A part of an input that has a domain of its own, such as `self.width` or `lines[..].qty`.

use super::rows::Rows;
use super::{AnyGenerator, BoxedGenerator, Generator, Source};
use crate::base::dispatch::Type;
use crate::tape::constants::{Constants, Hints};
use crate::value::{Nesting, Path, Shape, ShapeKind, Step};
use std::any::Any;

/// The name of the part that draws a sequence's items.
pub(super) const ITEMS: &str = "[]";

type All<W, F> = Box<dyn Fn(&W, &dyn Fn(&F) -> bool) -> bool>;
type ForEach<W, F> = Box<dyn Fn(&mut W, &mut dyn FnMut(&mut F))>;

/// The way from a `W` to one `F` inside it, or to one in each of its items.
pub struct Field<W, F> {
    path: Vec<&'static str>,
    all: All<W, F>,
    for_each: ForEach<W, F>,
}

pub fn field<W: 'static, F: 'static>(
    _: Type<W>,
    path: &[&'static str],
    get: fn(&W) -> &F,
    place: fn(&mut W) -> &mut F,
) -> Field<W, F> {
    Field {
        path: path.to_vec(),
        all: Box::new(move |whole, test| test(get(whole))),
        for_each: Box::new(move |whole, change| change(place(whole))),
    }
}

/// Goes on into each item of a sequence, and from there along `path`.
pub fn field_of_rows<W: 'static, S: Rows<Row = T> + 'static, T: 'static, F: 'static>(
    sequence: Field<W, S>,
    path: &[&'static str],
    get: fn(&T) -> &F,
    place: fn(&mut T) -> &mut F,
) -> Field<W, F> {
    let Field { path: start, all, for_each } = sequence;
    Field {
        path: [&start[..], &[ITEMS], path].concat(),
        all: Box::new(move |whole, test| all(whole, &|rows| rows.rows().into_iter().map(get).all(test))),
        for_each: Box::new(move |whole, change| {
            for_each(whole, &mut |rows| rows.rows_mut().into_iter().map(place).for_each(&mut *change));
        }),
    }
}

impl<W: 'static, F: 'static> Field<W, F> {
    pub(crate) fn lies_in(&self, domain: &BoxedGenerator<F>, whole: &W) -> bool {
        (self.all)(whole, &|value| domain.contains(value))
    }

    /// The generator of the whole, with this field drawn from `domain`.
    pub(crate) fn drawn_from(
        self,
        domain: BoxedGenerator<F>,
        mut whole: BoxedGenerator<W>,
    ) -> BoxedGenerator<W> {
        let Some(part) = typed_part_at(&mut whole, &self.path) else {
            let step =
                |&name: &&'static str| if name == ITEMS { Step::Each } else { Step::Field(name.into()) };
            let path = Path(self.path.iter().map(step).collect());
            return Box::new(Overwritten { inner: whole, field: domain, path, for_each: self.for_each });
        };
        *part = domain;
        whole
    }
}

/// The generator that lies at the end of these names of parts.
pub(crate) fn part_at<'a>(
    whole: &'a mut dyn AnyGenerator,
    path: &[&str],
) -> Option<&'a mut dyn AnyGenerator> {
    let [step, rest @ ..] = path else { return Some(whole) };
    for (name, part) in whole.parts() {
        if name == *step {
            return part_at(part, rest);
        }
    }
    None
}

pub(super) fn typed_part_at<'a, F: 'static>(
    whole: &'a mut dyn AnyGenerator,
    path: &[&str],
) -> Option<&'a mut BoxedGenerator<F>> {
    (part_at(whole, path)? as &mut dyn Any).downcast_mut()
}

/// A whole value, with one field drawn again from a domain of its own. This is for a generator that has no parts.
struct Overwritten<W, F> {
    inner: BoxedGenerator<W>,
    field: BoxedGenerator<F>,
    path: Path,
    for_each: ForEach<W, F>,
}

impl<W, F: 'static> Overwritten<W, F> {
    fn draw_field(&self, steps: &[Step], source: &mut Source) -> F {
        match steps {
            [step, rest @ ..] => source.within(|| step.clone(), |source| self.draw_field(rest, source)),
            [] => self.field.draw(source),
        }
    }
}

impl<W: 'static, F: 'static> Generator<W> for Overwritten<W, F> {
    fn draw(&self, source: &mut Source) -> W {
        let mut whole = self.inner.draw(source);
        (self.for_each)(&mut whole, &mut |field| *field = self.draw_field(&self.path.0, source));
        whole
    }

    fn prepare(&mut self, hints: Hints) {
        self.inner.prepare(hints);
        self.field.prepare(hints);
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        // How many items there are does not show on the tape.
        if self.path.0.contains(&Step::Each) {
            return Shape::of::<W>(ShapeKind::Opaque);
        }
        let whole = Box::new(self.inner.shape(constants, nesting));
        let field = Box::new(self.field.shape(constants, nesting));
        Shape::of::<W>(ShapeKind::Overwritten { whole, path: self.path.clone(), field })
    }
}
