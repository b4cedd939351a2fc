//! The edits that add, remove and move the items of a collection.

use super::numbers::{holds_value, is_like};
use super::{Mutation, scripted};
use crate::tape::{Choice, List, Slot, Tape};
use std::ops::Range;

/// Items with several choices each would otherwise make a long list cost more than any run is worth.
const MOST_CHOICES: usize = 400_000;

/// The choices of a list, with its length.
pub(super) fn span(list: &List) -> Range<usize> {
    list.length_at..list.edges[list.len()]
}

fn choices_of(list: &List, items: Range<usize>) -> Range<usize> {
    list.edges[items.start]..list.edges[items.end]
}

fn first_slot<'t>(tape: &'t Tape, list: &List) -> Option<&'t Slot> {
    tape.slots[span(list)].get(1)
}

/// What becomes of the numbers in the copies by which a list grows.
#[derive(Clone, Copy)]
enum Filling {
    Same,
    Fresh,
    /// Each round of copies is this much above the one before.
    Rising(i128),
    /// Each gains a random number of this many bits.
    Scattered(usize),
}

impl<'a> Mutation<'a> {
    pub(super) fn change_list(&mut self) -> Option<()> {
        let list = self.list()?;
        let (items, at) = (self.some_items(list), self.dice.below(list.len() + 1));
        let chosen = self.script.choices[choices_of(list, items.clone())].to_vec();
        match self.dice.below(12) {
            0 | 1 => self.resize_afresh(list, list.len() + 1),
            2 | 3 => self.splice(list, items, 0, Vec::new()),
            4 => self.splice(list, at..at, items.len(), chosen),
            5 => {
                let slots = &self.tape.slots[choices_of(list, items.clone())];
                let blanked =
                    chosen.iter().zip(slots).map(|(&choice, slot)| choice.filter(|_| !holds_value(slot)));
                self.splice(list, at..at, items.len(), blanked.collect())
            }
            6 | 7 => self.borrow_items(list, items),
            8 => self.move_items(list, items),
            9 => {
                let length = self.dice.size(2 * list.len() + 4);
                self.resize(list, length)
            }
            _ => {
                let length = self.some_length(list);
                self.resize(list, length)
            }
        }
    }

    /// A list of the tape. The outermost are favoured, or one of many lists would hardly ever be chosen.
    pub(super) fn list(&mut self) -> Option<&'a List> {
        let lists = &self.tape.lists;
        let list = self.dice.pick(lists)?;
        if self.dice.one_in(2) {
            return Some(list);
        }
        lists.iter().rfind(|outer| span(outer).contains(&list.length_at))
    }

    /// A run of items, mostly short.
    fn some_items(&mut self, list: &List) -> Range<usize> {
        let count = self.dice.size(list.len()).min(list.len());
        let start = self.dice.below(list.len() - count + 1);
        start..start + count
    }

    fn longest(&self, list: &List) -> usize {
        let window = self.tape.slots[list.length_at].window;
        (window.high as usize).max(if window.bounded { 0 } else { self.script.reach.length })
    }

    /// Buffers and blocks mostly hold a power of two, so half of the lengths are next to one.
    fn some_length(&mut self, list: &List) -> usize {
        let length = self.dice.size(self.longest(list));
        if self.dice.one_in(2) { length } else { (1 << length.ilog2()) + self.dice.below(3) - 1 }
    }

    /// Puts `count` items in the place of some of the list's own.
    pub(super) fn splice(
        &mut self,
        list: &List,
        items: Range<usize>,
        count: usize,
        choices: Vec<Option<Choice>>,
    ) -> Option<()> {
        let length = list.len() - items.len() + count;
        ((list.shortest..=self.longest(list)).contains(&length) && items.len() + count > 0).then(|| {
            self.script.choices[list.length_at] = Some(Choice::Int(length as i128));
            self.replace(choices_of(list, items), choices);
        })
    }

    /// Takes items from a list that looks alike, of this tape or of the donor.
    fn borrow_items(&mut self, list: &List, own: Range<usize>) -> Option<()> {
        let tape = if self.dice.one_in(3) { self.tape } else { self.donor };
        let own_slot = first_slot(self.tape, list);
        let other = self.dice.find(&tape.lists, |other| {
            first_slot(tape, other).is_some_and(|slot| own_slot.is_none_or(|own| is_like(own, slot)))
        })?;
        let (replaced, items) = match self.dice.below(4) {
            0 => (0..list.len(), 0..other.len()),
            1 => (own, self.some_items(other)),
            2 => (own.start..own.start, self.some_items(other)),
            _ => (list.len()..list.len(), self.some_items(other)),
        };
        self.splice(list, replaced, items.len(), scripted(&tape.choices[choices_of(other, items)]).collect())
    }

    /// Reverses a run of items, or turns it round by one.
    fn move_items(&mut self, list: &List, items: Range<usize>) -> Option<()> {
        let mut order: Vec<usize> = (items.len() > 1).then(|| items.clone().collect())?;
        if self.dice.one_in(2) {
            order.reverse()
        } else {
            order.rotate_left(1)
        }
        let moved = order.iter().flat_map(|&item| &self.script.choices[choices_of(list, item..item + 1)]);
        self.splice(list, items, order.len(), moved.copied().collect())
    }

    /// Gives a list this length. At times its peers of the same length get it too, as the inputs' lengths may have to agree.
    pub(super) fn resize(&mut self, list: &List, length: usize) -> Option<()> {
        if list.len() == 0 || (length > list.len() && self.dice.one_in(6)) {
            return self.resize_afresh(list, length);
        }
        if !self.dice.one_in(3) {
            return self.resize_by_copies(list, length);
        }
        // From the last to the first, so that each edit leaves the places of the others as they are.
        let (mut edited_from, mut resized) = (usize::MAX, None);
        for peer in self.tape.lists.iter().rev().filter(|peer| peer.len() == list.len()) {
            if span(peer).end <= edited_from {
                edited_from = peer.length_at;
                resized = self.resize_by_copies(peer, length).or(resized);
            }
        }
        resized
    }

    fn resize_afresh(&mut self, list: &List, length: usize) -> Option<()> {
        (list.len() < length && length <= self.longest(list)).then(|| {
            self.script.choices[list.length_at] = Some(Choice::Int(length as i128));
            self.draw_afresh(list.length_at, span(list).end..span(list).end);
        })
    }

    fn resize_by_copies(&mut self, list: &List, length: usize) -> Option<()> {
        let Some(count) = length.checked_sub(list.len()) else {
            return self.splice(list, length..list.len(), 0, Vec::new());
        };
        let (pattern, bits) = (self.some_items(list), self.bits_for(first_slot(self.tape, list)?));
        let size = choices_of(list, pattern.clone()).len().saturating_mul(count.div_ceil(pattern.len()));
        if length > self.longest(list) || size > MOST_CHOICES.saturating_sub(self.script.choices.len()) {
            return None;
        }
        let filling = match self.dice.below(8) {
            0 | 1 => Filling::Same,
            2 => Filling::Fresh,
            3 | 4 => Filling::Rising(pattern.len() as i128),
            5 => Filling::Rising(self.dice.sign() * self.dice.size(256) as i128),
            _ => Filling::Scattered(1 + self.dice.below(bits.min(32))),
        };
        let mut copies = Vec::with_capacity(size);
        for copy in 0..count {
            let (round, item) = (1 + copy / pattern.len(), pattern.start + copy % pattern.len());
            copies.extend(choices_of(list, item..item + 1).map(|at| self.filled(at, filling, round)));
        }
        let at = if self.dice.one_in(2) { list.len() } else { pattern.end };
        self.splice(list, at..at, count, copies)
    }

    fn filled(&mut self, at: usize, filling: Filling, round: usize) -> Option<Choice> {
        match (filling, self.tape.choices[at]) {
            (_, choice) if !holds_value(&self.tape.slots[at]) => Some(choice),
            (Filling::Same, choice) => Some(choice),
            (Filling::Rising(step), Choice::Int(int)) => {
                Some(Choice::Int(int.saturating_add(step * round as i128)))
            }
            (Filling::Scattered(bits), Choice::Int(int)) => {
                Some(Choice::Int(int.saturating_add(self.dice.of_bits(bits))))
            }
            _ => None,
        }
    }
}
