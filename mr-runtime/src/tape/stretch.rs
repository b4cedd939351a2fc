//! Groups in which strings and collections are longer than their windows.

use super::source::Source;
use super::{ChoiceKind, Tape};

/// So many lists of one group may be long. A history or an array of strings has many more.
const MOST_LISTS: usize = 4;

/// Gives a length to some of the lists whose domains leave their lengths open.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) length: usize,
    pub(crate) lists: Lists,
}

/// Which of the open lists are long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lists {
    /// All that lie in no other, since their lengths may have to agree.
    Outer,
    SomeOuter,
    /// One that lies in another.
    Inner,
}

/// What a source knows of the open lists.
#[derive(Default)]
pub(crate) struct OpenLists {
    /// Whether any group so far has drawn one, and whether a stretched group has drawn one inside another.
    pub(crate) exist: bool,
    pub(crate) nest: bool,
    /// The rest is of the running group.
    stretch: Option<Stretch>,
    stretched: usize,
    depth: usize,
}

impl OpenLists {
    pub(super) fn end_group(&mut self) {
        (self.stretch, self.stretched, self.depth) = (None, 0, 0);
    }

    pub(super) fn length(&self) -> Option<usize> {
        self.stretch.map(|stretch| stretch.length)
    }
}

impl Source {
    /// Has the group that has just started draw long lists.
    pub(crate) fn stretch(&mut self, stretch: Stretch) {
        self.open_lists.stretch = Some(stretch);
    }

    /// The length of the open list that is being drawn, if it is to be a long one.
    pub(crate) fn stretched_length(&mut self) -> Option<usize> {
        self.open_lists.exist = true;
        let Stretch { length, lists } = self.open_lists.stretch?;
        let OpenLists { stretched, depth, .. } = self.open_lists;
        self.open_lists.nest |= depth > 0;
        let is_chosen = match lists {
            Lists::Outer => depth == 0 && stretched < MOST_LISTS,
            Lists::SomeOuter => depth == 0 && stretched < MOST_LISTS && self.roll(2) == 0,
            Lists::Inner => depth > 0 && stretched == 0 && self.roll(2) == 0,
        };
        self.open_lists.stretched += usize::from(is_chosen);
        is_chosen.then_some(length)
    }

    /// Draws items of a list.
    pub(crate) fn in_list<T>(&mut self, is_open: bool, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.open_lists.depth += usize::from(is_open);
        let items = draw(self);
        self.open_lists.depth -= usize::from(is_open);
        items
    }
}

impl Tape {
    /// Each open list's length, and the end of its window.
    fn open_lengths(&self) -> impl Iterator<Item = (f64, f64)> {
        let lengths = self.choices.iter().zip(&self.slots);
        let open = lengths.filter(|(_, slot)| slot.kind == ChoiceKind::Length && !slot.window.bounded);
        open.map(|(length, slot)| (length.float(), slot.window.high))
    }

    pub(crate) fn longest_open_list(&self) -> usize {
        self.open_lengths().map(|(length, _)| length as usize).max().unwrap_or(0)
    }

    /// How many times as long as its window a list is, if one has a length that no domain asked for.
    pub(crate) fn overlength(&self) -> Option<f64> {
        let beyond = self.open_lengths().filter(|(length, high)| length > high);
        beyond.map(|(length, high)| length / high.max(1.0)).reduce(f64::max)
    }
}
