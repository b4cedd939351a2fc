//! The pass for lists whose length another input gives, as in `vars(n: usize), domain(xs = vec(D, n))`.

use super::Shrinker;
use super::structure::halvings;
use crate::tape::{Choice, ChoiceKind, List};

/// Deletes the same items from each of the lists, which have one length and may lie inside each other.
fn delete_from_all(choices: &mut Vec<Choice>, lists: &[List], from: usize, count: usize) {
    let mut kept = vec![true; choices.len()];
    for list in lists {
        choices[list.length_at] = Choice::Int((list.len() - count) as i128);
        kept[list.edges[from]..list.edges[from + count]].fill(false);
    }
    let mut kept = kept.into_iter();
    choices.retain(|_| kept.next() == Some(true));
}

impl Shrinker<'_> {
    /// The lists after this place that can have no other length than the number there.
    fn lists_sized_by(&self, at: usize) -> Vec<List> {
        let is_sized = |list: &&List| {
            list.length_at > at
                && list.len() == list.shortest
                && self.best.choices[list.length_at] == self.best.choices[at]
        };
        self.best.lists.iter().filter(is_sized).cloned().collect()
    }

    /// Lowers a number, and deletes as many items from every list that it gives the length of.
    pub(super) fn shorten_linked_lists(&mut self) {
        let mut at = 0;
        while self.best.lists.iter().any(|list| list.length_at > at) && !self.is_spent() {
            if self.best.slots[at].kind != ChoiceKind::Number || !self.shorten_by(at) {
                at += 1;
            }
        }
    }

    fn shorten_by(&mut self, at: usize) -> bool {
        const MOST_PLACES: usize = 48;
        let lists = self.lists_sized_by(at);
        let length = lists.first().map_or(0, List::len);
        halvings(length).any(|count| {
            (0..=length - count).rev().step_by(count).take(MOST_PLACES).any(|from| {
                self.accepts(|choices| {
                    choices[at] = Choice::Int((length - count) as i128);
                    delete_from_all(choices, &lists, from, count);
                })
            })
        })
    }
}
