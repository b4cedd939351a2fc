//! `sorted()` and `distinct()`: lists that are built in order, or with no item twice.

use super::collection::Collection;
use super::ints::Ints;
use super::sequence::{LENGTH, Lengths, check_replayed_length, fresh_length, sequence};
use super::{BoxedGenerator, Generator, Parts, Source, set_up_through};
use crate::base::dispatch::Type;
use crate::base::skip::Skip;
use crate::tape::constants::Constants;
use crate::tape::{Choice, List};
use crate::value::{CollectionKind, Nesting, Shape, ShapeKind, Step};

#[diagnostic::on_unimplemented(
    message = "`sorted()` needs items that have an order, and `{Self}` has none",
    note = "put `#[derive(PartialEq, PartialOrd)]` on the type, or sort by a key in `source`: \
            `vec(..).map(|mut xs: Vec<_>| {{ xs.sort_by_key(..); xs }})`"
)]
pub trait Sortable: PartialOrd {}

#[diagnostic::do_not_recommend]
impl<T: PartialOrd> Sortable for T {}

#[diagnostic::on_unimplemented(
    message = "`distinct()` needs items that can be told apart, and `{Self}` has no `==`",
    note = "put `#[derive(PartialEq)]` on the type"
)]
pub trait Distinguishable {
    fn is(&self, other: &Self) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq> Distinguishable for T {
    fn is(&self, other: &T) -> bool {
        self == other
    }
}

/// A list whose items may repeat.
pub fn list<T: Clone + 'static>(items: BoxedGenerator<T>, lengths: Lengths) -> BoxedGenerator<Vec<T>> {
    sequence(items, lengths)
}

/// Makes a generator of lists into one of the input's type.
pub fn collected<C: Collection>(_: Type<C>, lists: BoxedGenerator<Vec<C::Item>>) -> BoxedGenerator<C> {
    C::generator(lists)
}

/// The tape holds the items as they were before they were sorted.
struct Sorted<T> {
    lists: BoxedGenerator<Vec<T>>,
    /// A set has an order of its own, or none.
    keeps_order: bool,
}

pub fn collected_sorted<C: Collection<Item: Sortable>>(
    _: Type<C>,
    lists: BoxedGenerator<Vec<C::Item>>,
) -> BoxedGenerator<C> {
    let keeps_order = matches!(C::KIND, CollectionKind::List | CollectionKind::Text);
    C::generator(Box::new(Sorted { lists, keeps_order }))
}

impl<T: Sortable + 'static> Generator<Vec<T>> for Sorted<T> {
    set_up_through!(lists);

    fn draw(&self, source: &mut Source) -> Vec<T> {
        let mut items = self.lists.draw(source);
        // A NaN has no place in the order.
        items.sort_by(|a, b| a.partial_cmp(b).unwrap_or_else(|| Skip::Undrawable.raise()));
        items
    }

    fn contains(&self, items: &Vec<T>) -> bool {
        self.lists.contains(items) && (!self.keeps_order || items.is_sorted())
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.lists.shape(constants, nesting)
    }
}

/// A length, and then that many items, each drawn until it is new.
struct Distinct<T> {
    items: BoxedGenerator<T>,
    lengths: Ints,
}

pub fn distinct<T: Distinguishable + 'static>(
    items: BoxedGenerator<T>,
    lengths: Lengths,
) -> BoxedGenerator<Vec<T>> {
    Box::new(Distinct { items, lengths: lengths.0 })
}

impl<T: Distinguishable + 'static> Distinct<T> {
    /// `None` if the items' domain has run out. The tries miss the last value of a domain once in e^12 times.
    fn new_item(&self, earlier: &[T], source: &mut Source) -> Option<T> {
        source.retry(30 + 12 * earlier.len(), |source| {
            let item = source.within(|| Step::Index(earlier.len()), |source| self.items.draw(source));
            earlier.iter().all(|known| !known.is(&item)).then_some(item)
        })
    }
}

impl<T: Distinguishable + 'static> Generator<Vec<T>> for Distinct<T> {
    fn draw(&self, source: &mut Source) -> Vec<T> {
        let length_at = source.position();
        let length = self.lengths.dictated(source).unwrap_or_else(|| fresh_length(&self.lengths, source));
        check_replayed_length(length, &self.lengths, source);
        source.within(|| Step::Length, |source| self.lengths.record(source, length));
        let (mut items, mut edges) = (Vec::new(), vec![source.position()]);
        while items.len() < length as usize {
            match source.in_list(self.lengths.is_open(), |source| self.new_item(&items, source)) {
                Some(item) => items.push(item),
                None if source.is_replaying() || !self.lengths.allows(items.len() as i128) => {
                    Skip::Undrawable.raise()
                }
                None => break,
            }
            edges.push(source.position());
        }
        source.amend(length_at, Choice::Int(items.len() as i128));
        source.record_list(List { length_at, edges, shortest: self.lengths.least as usize });
        items
    }

    fn contains(&self, items: &Vec<T>) -> bool {
        let fits =
            |(at, item)| self.items.contains(item) && items[..at].iter().all(|known: &T| !known.is(item));
        self.lengths.allows(items.len() as i128) && items.iter().enumerate().all(fits)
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
