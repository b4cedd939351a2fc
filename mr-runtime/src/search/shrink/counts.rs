//! The passes that delete items along with a change to the numbers that count them or point at them.

use super::Shrinker;
use super::structure::halvings;
use crate::tape::{Choice, ChoiceKind, List};

/// How many choices an item is taken to have at most, once it is simple.
const WIDEST_ITEM: usize = 6;

fn lower_by(choices: &mut [Choice], at: usize, amount: usize) {
    if let Choice::Int(number) = &mut choices[at] {
        *number -= amount as i128;
    }
}

impl Shrinker<'_> {
    /// For a number that is drawn first, and then that many items: the tape has no list for those.
    pub(super) fn delete_counted_items(&mut self) {
        let (mut at, mut misses) = (0, 0);
        while at < self.best.choices.len() && misses < self.patience() && !self.is_spent() {
            if self.spare_count(at) > 0 {
                // A count shows itself by changing how much is drawn after it.
                let (mut lowered, length) = (self.best.choices.clone(), self.best.choices.len());
                lower_by(&mut lowered, at, 1);
                match self.run(lowered).1.choices.len() {
                    drawn if drawn == length => misses += 1,
                    drawn => self.delete_counted_by(at, length.saturating_sub(drawn).max(1)),
                }
            }
            at += 1;
        }
    }

    /// How far the number at this place can be lowered, if it could be a count of what follows.
    fn spare_count(&self, at: usize) -> usize {
        let Some(slot) = self.best.slots.get(at) else { return 0 };
        let following = (self.best.choices.len() - at - 1) as i128;
        match (slot.kind, slot.simplest, self.best.choices[at]) {
            (ChoiceKind::Number, Choice::Int(least @ 0..), Choice::Int(count)) if count <= following => {
                usize::try_from(count.saturating_sub(least)).unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// `lost` is how many choices went unused when the count was one less.
    fn delete_counted_by(&mut self, at: usize, lost: usize) {
        for count in halvings(self.spare_count(at)) {
            self.delete_counted(at, count, lost);
        }
        if self.is_short() {
            // The last item need not be as wide as the others.
            for width in 1..=WIDEST_ITEM {
                self.delete_counted(at, 1, width);
            }
            self.delete_column(at, lost);
        }
    }

    /// Deletes `count` items at a time, of `width` choices each.
    fn delete_counted(&mut self, at: usize, count: usize, width: usize) {
        let (mut from, mut misses, size) = (at + 1, 0, count * width);
        while from + size <= self.best.choices.len()
            && self.spare_count(at) >= count
            && misses < self.patience()
        {
            let edit = |choices: &mut Vec<Choice>| {
                lower_by(choices, at, count);
                choices.drain(from..from + size);
            };
            // Something else may be drawn between the count and the first item, so single items are sought everywhere.
            (from, misses) = match self.accepts(edit) {
                true => (from, 0),
                false => (from + if count == 1 { 1 } else { size }, misses + 1),
            };
        }
    }

    /// For a count of the columns of a table that follows row by row.
    fn delete_column(&mut self, at: usize, rows: usize) {
        let Some(&Choice::Int(columns)) = self.best.choices.get(at).filter(|_| self.spare_count(at) > 0)
        else {
            return;
        };
        let columns = columns as usize;
        // The count of the rows may come between.
        for first in at + 1..=at + 1 + columns {
            let edit = |choices: &mut Vec<Choice>| {
                lower_by(choices, at, 1);
                for row in (0..rows).rev() {
                    choices.remove(first + row * columns);
                }
            };
            if first + (rows - 1) * columns >= self.best.choices.len() || self.accepts(edit) {
                return;
            }
        }
    }

    /// Deletes an item, and lowers all that could be the index of a later one: numbers, or the choices of a shuffle.
    pub(super) fn delete_with_indices(&mut self) {
        for kind in [ChoiceKind::Number, ChoiceKind::Option] {
            let mut place = 0;
            while let Some(list) = self.list_from(place) {
                let deleted = list.len() > list.shortest
                    && (0..list.len().min(self.patience()))
                        .any(|item| self.delete_indexed(&list, item, kind));
                place = list.length_at + usize::from(!deleted);
            }
        }
    }

    fn delete_indexed(&mut self, list: &List, item: usize, kind: ChoiceKind) -> bool {
        let later = item as i128 + 1..=list.len() as i128;
        let is_index = |&at: &usize| {
            self.best.slots[at].kind == kind
                && self.best.choices[at].int().is_some_and(|it| later.contains(&it))
        };
        let indices: Vec<usize> = (0..self.best.choices.len()).filter(is_index).collect();
        self.deletes(list, item..item + 1, |choices| {
            for &at in &indices {
                lower_by(choices, at, 1);
            }
        })
    }

    /// Deletes an item and lowers a number by one, for an index into the list or a count of it.
    pub(super) fn delete_with_counts(&mut self) {
        for list in &self.best.lists.clone() {
            if list.len() <= list.shortest || list.len() > 32 || self.is_spent() {
                continue;
            }
            for at in (0..list.length_at).chain(list.end()..self.best.choices.len()) {
                if matches!(self.best.choices[at], Choice::Int(1..=32))
                    && self.best.slots[at].kind != ChoiceKind::Length
                    && (0..list.len())
                        .any(|item| self.deletes(list, item..item + 1, |choices| lower_by(choices, at, 1)))
                {
                    return;
                }
            }
        }
    }
}
