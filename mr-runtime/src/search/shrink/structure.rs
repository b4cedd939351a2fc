//! The passes that make a tape shorter, or reset many choices at once.

use super::{Shrinker, TINY, is_unsettled, is_unsettled_option};
use crate::tape::{Choice, List, Tape};
use std::ops::Range;

/// `length`, then half of it, and so on down to 1.
pub(super) fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |length| Some(length / 2)).take_while(|&length| length > 0)
}

impl Shrinker<'_> {
    /// The first list whose length is at or after this place. Edits leave what comes before them in place.
    pub(super) fn list_from(&self, place: usize) -> Option<List> {
        let lists = &self.best.lists;
        lists.get(lists.partition_point(|list| list.length_at < place)).cloned()
    }

    pub(super) fn delete_items(&mut self) {
        let mut place = 0;
        while let Some(mut list) = self.list_from(place).filter(|_| !self.is_spent()) {
            place = list.length_at;
            for count in halvings(list.len() - list.shortest) {
                // Where every item is needed, single deletions from a long list would use up the budget for nothing.
                let (mut end, mut misses) = (list.len(), 0);
                while end >= count && list.len() >= list.shortest + count && misses < self.patience() {
                    let deleted = self.deletes(&list, end - count..end, |_| ());
                    misses = if deleted { 0 } else { misses + 1 };
                    if deleted {
                        let Some(shorter) = self.list_from(place) else { return };
                        list = shorter;
                    }
                    end = (end - count).min(list.len());
                }
            }
            self.reset_items(place);
            place += 1;
        }
    }

    /// Puts the simplest item in the place of many at once, where a list stays long and its items have parts.
    fn reset_items(&mut self, place: usize) {
        let is_worth_it = |list: &List| list.len() > 32 && list.end() - list.edges[0] > list.len();
        let Some(list) = self.list_from(place).filter(is_worth_it) else { return };
        // Where a tape ends early, the simplest is drawn.
        let (_, tape) = self.run(self.best.choices[..list.edges[0]].to_vec());
        let Some(drawn) = tape.lists.iter().find(|it| it.length_at == place && it.len() > 0) else { return };
        let simplest = &tape.choices[drawn.edges[0]..drawn.edges[1]];
        let others = |best: &Tape| -> Vec<Range<usize>> {
            let list = best.lists.iter().find(|it| it.length_at == place);
            let items =
                list.into_iter().flat_map(|list| list.edges.windows(2)).map(|edges| edges[0]..edges[1]);
            items.filter(|item| best.choices[item.clone()] != *simplest).collect()
        };
        self.in_blocks(others, |best, block| {
            let (mut choices, mut from) = (Vec::new(), 0);
            for item in block {
                choices.extend_from_slice(&best.choices[from..item.start]);
                choices.extend_from_slice(simplest);
                from = item.end;
            }
            choices.extend_from_slice(&best.choices[from..]);
            choices
        });
    }

    /// Makes an edit that keeps every place, and deletes items of a list. Failing that, it deletes them from every list
    /// of that length, for inputs whose lengths must agree.
    pub(super) fn deletes(&mut self, list: &List, items: Range<usize>, edit: impl Fn(&mut [Choice])) -> bool {
        let delete_from = |choices: &mut Vec<Choice>, lists: &[List]| {
            edit(choices);
            // The last goes first, so that each deletion leaves the others in place.
            for list in lists.iter().rev() {
                choices.drain(list.edges[items.start]..list.edges[items.end]);
                choices[list.length_at] = Choice::Int((list.len() - items.len()) as i128);
            }
        };
        self.accepts(|choices| delete_from(choices, std::slice::from_ref(list))) || {
            let peers = self.peers(list);
            peers.len() > 1 && self.accepts(|choices| delete_from(choices, &peers))
        }
    }

    /// The outermost lists of this one's length, from itself on.
    fn peers(&self, list: &List) -> Vec<List> {
        let is_alike = |other: &&List| other.len() == list.len() && other.length_at >= list.length_at;
        let (mut peers, mut outer_end) = (Vec::new(), 0);
        for other in self.best.lists.iter().filter(is_alike) {
            if other.length_at >= outer_end {
                peers.push(other.clone());
            }
            outer_end = outer_end.max(other.end());
        }
        peers
    }

    /// Deletes a few choices at any place, for what a hand-written `Draw` makes without saying how.
    pub(super) fn delete_runs(&mut self) {
        if self.best.nodes.is_empty() {
            return;
        }
        let widest = if self.best.choices.len() <= TINY { 12 } else { 4 };
        for width in 1..=widest {
            let mut start = 0;
            while start + width <= self.best.choices.len() {
                if !self.accepts(|choices| _ = choices.drain(start..start + width)) {
                    start += 1;
                }
            }
        }
    }

    /// Sets runs of choices to their simplest, which settles a long collection in a few steps.
    pub(super) fn reset_blocks(&mut self) {
        // Options go first and apart. One may decide what the choices after it mean, and a shuffle is easier to undo
        // while its items differ.
        for is_chosen in [is_unsettled_option, is_unsettled] {
            let chosen = |best: &Tape| (0..best.choices.len()).filter(|&at| is_chosen(best, at)).collect();
            self.in_blocks(chosen, |best, block: &[usize]| {
                let mut choices = best.choices.clone();
                for &at in block {
                    choices[at] = best.slots[at].simplest;
                }
                choices
            });
        }
    }

    /// Tries `without` on all the `parts` that are left, then on each half of them, and so on down to pairs.
    fn in_blocks<P>(
        &mut self,
        parts: impl Fn(&Tape) -> Vec<P>,
        without: impl Fn(&Tape, &[P]) -> Vec<Choice>,
    ) {
        let mut left = parts(&self.best);
        for size in halvings(left.len()).filter(|&size| size > 1) {
            let (mut start, mut misses) = (0, 0);
            while start < left.len() && misses < 48 && !self.is_spent() {
                let candidate = without(&self.best, &left[start..left.len().min(start + size)]);
                if self.accepts(|choices| *choices = candidate) {
                    left = parts(&self.best);
                } else {
                    (start, misses) = (start + size, misses + 1);
                }
            }
        }
    }
}
