//! Lists of drawn items, from which every collection is built.

use super::collection::Collection;
use super::ints::Ints;
use super::{BoxedGenerator, Generator, Parts, Source};
use crate::base::dispatch::Type;
use crate::base::skip::Skip;
use crate::tape::constants::Constants;
use crate::tape::{Choice, ChoiceKind, List};
use crate::value::{CollectionKind, Nesting, Shape, ShapeKind, Step};

/// The name of the part that draws a collection's length.
pub(crate) const LENGTH: &str = "len()";

pub(crate) const LENGTHS_OF_TYPE: (i128, i128) = (0, isize::MAX as i128);

/// The lengths that a string or collection may have.
pub struct Lengths(pub(crate) Ints);

impl Lengths {
    pub(crate) fn between(least: Option<i128>, most: Option<i128>) -> Lengths {
        let ints = Ints::new(least, most, LENGTHS_OF_TYPE, ChoiceKind::Length);
        Lengths(ints.expect("the lengths are in order"))
    }
}

/// A length, and then that many items.
struct Sequence<T> {
    items: BoxedGenerator<T>,
    lengths: Ints,
}

pub(crate) fn sequence<C: Collection>(items: BoxedGenerator<C::Item>, lengths: Lengths) -> BoxedGenerator<C> {
    C::generator(Box::new(Sequence { items, lengths: lengths.0 }))
}

pub fn sequence_of<C: Collection>(
    _: Type<C>,
    items: BoxedGenerator<C::Item>,
    lengths: Lengths,
) -> BoxedGenerator<C> {
    sequence(items, lengths)
}

pub fn item_of<C: Collection>(_: Type<C>) -> Type<C::Item> {
    Type::IT
}

/// While a tape shrinks, a large number can slide into the place of a length that has no limit.
pub(crate) fn check_replayed_length(length: i128, lengths: &Ints, source: &Source) {
    if length > lengths.high.max(4096) && length > source.longest_meant() as i128 {
        Skip::Undrawable.raise();
    }
}

/// A length that keeps a recursive value small.
pub(super) fn fresh_length(lengths: &Ints, source: &mut Source) -> i128 {
    match source.recursion.is_under_way() {
        true if source.recursion.should_end() => lengths.low,
        true => lengths.fresh(source).min(lengths.low + source.roll(4) as i128),
        false => lengths.stretched(source).unwrap_or_else(|| lengths.fresh(source)),
    }
}

impl<T: 'static> Sequence<T> {
    fn draw_items(&self, source: &mut Source) -> Vec<T> {
        if source.uses_tape() {
            return self.draw_with_tape(source);
        }
        (0..fresh_length(&self.lengths, source) as usize).map(|_| self.items.draw(source)).collect()
    }

    fn draw_with_tape(&self, source: &mut Source) -> Vec<T> {
        let (length_at, replayed) = (source.position(), source.next_replayed());
        let length = self.lengths.dictated(source).unwrap_or_else(|| fresh_length(&self.lengths, source));
        check_replayed_length(length, &self.lengths, source);
        source.within(|| Step::Length, |source| self.lengths.record(source, length));
        let (mut items, mut edges) = (Vec::new(), vec![source.position()]);
        source.in_list(self.lengths.is_open(), |source| {
            for at in 0..length as usize {
                items.push(source.within(|| Step::Index(at), |source| self.items.draw(source)));
                edges.push(source.position());
            }
        });
        source.record_list(List { length_at, edges, shortest: self.lengths.least as usize });
        if let Some(Choice::Int(replayed)) = replayed {
            self.pass_over(replayed.saturating_sub(length), source);
        }
        items
    }

    /// When shrinking lowers the input that gives this list its length, the tape has items to spare. Passing over them
    /// keeps the later inputs as they were.
    fn pass_over(&self, spare: i128, source: &mut Source) {
        const MOST_SPARE: i128 = 256;
        if self.lengths.least == self.lengths.most && (1..=MOST_SPARE).contains(&spare) {
            source.tentatively(|source| {
                (0..spare).for_each(|_| drop(self.items.draw(source)));
                None::<()>
            });
        }
    }
}

impl<T: 'static> Generator<Vec<T>> for Sequence<T> {
    fn draw(&self, source: &mut Source) -> Vec<T> {
        source.draw_or_echo(|source| self.draw_items(source))
    }

    fn contains(&self, items: &Vec<T>) -> bool {
        self.lengths.allows(items.len() as i128) && items.iter().all(|item| self.items.contains(item))
    }

    fn parts(&mut self) -> Parts<'_> {
        vec![(LENGTH, &mut self.lengths), ("[]", &mut self.items)]
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        let item = Box::new(self.items.shape(constants, nesting));
        let lengths = self.lengths.window();
        Shape::of::<Vec<T>>(ShapeKind::Collection { kind: CollectionKind::List, lengths, item })
    }
}

/// An array, whose length is no choice.
struct Each<T>(BoxedGenerator<T>);

pub fn each<T: 'static, const N: usize>(items: BoxedGenerator<T>) -> BoxedGenerator<[T; N]> {
    Box::new(Each(items))
}

impl<T: 'static, const N: usize> Generator<[T; N]> for Each<T> {
    fn draw(&self, source: &mut Source) -> [T; N] {
        source.draw_or_echo(|source| {
            std::array::from_fn(|at| source.within(|| Step::Index(at), |source| self.0.draw(source)))
        })
    }

    fn contains(&self, items: &[T; N]) -> bool {
        items.iter().all(|item| self.0.contains(item))
    }

    fn parts(&mut self) -> Parts<'_> {
        vec![("[]", &mut self.0)]
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        Shape::of::<[T; N]>(ShapeKind::Array { length: N, item: Box::new(self.0.shape(constants, nesting)) })
    }
}
