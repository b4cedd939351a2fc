//! The passes that make a tape shorter, or reset many choices at once.

use super::Shrinker;
use crate::tape::{Choice, ChoiceKind, List};

pub(super) fn delete(choices: &mut Vec<Choice>, list: &List, from: usize, count: usize) {
    choices.drain(list.edges[from]..list.edges[from + count]);
    choices[list.length_at] = Choice::Int((list.len() - count) as i128);
}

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
                    let deleted = self.accepts(|choices| delete(choices, &list, end - count, count))
                        || self.delete_from_peers(&list, end - count, count);
                    misses = if deleted { 0 } else { misses + 1 };
                    if deleted {
                        let Some(shorter) = self.list_from(place) else { return };
                        list = shorter;
                    }
                    end = (end - count).min(list.len());
                }
            }
            place += 1;
        }
    }

    /// Deletes the same items from every list of this length, for inputs whose lengths must agree.
    fn delete_from_peers(&mut self, list: &List, from: usize, count: usize) -> bool {
        let is_alike = |other: &&List| other.len() == list.len() && other.length_at >= list.length_at;
        // The outermost of them. They lose their items last first, so that each deletion leaves the others in place.
        let (mut peers, mut outer_end) = (Vec::new(), 0);
        for other in self.best.lists.iter().filter(is_alike) {
            if other.length_at >= outer_end {
                peers.push(other.clone());
            }
            outer_end = outer_end.max(other.end());
        }
        peers.len() > 1
            && self.accepts(|choices| {
                for peer in peers.iter().rev() {
                    delete(choices, peer, from, count);
                }
            })
    }

    /// Deletes a few choices at any place, for what a hand-written `Draw` makes without saying how.
    pub(super) fn delete_runs(&mut self) {
        if self.best.nodes.is_empty() {
            return;
        }
        for width in 1..=4 {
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
        self.reset_blocks_of(Self::is_unsettled);
        // Apart from the numbers, since an option may decide what the choices after it mean.
        self.reset_blocks_of(Self::is_unsettled_option);
    }

    pub(super) fn is_unsettled_option(&self, at: usize) -> bool {
        let slot = &self.best.slots[at];
        slot.kind == ChoiceKind::Option && self.best.choices[at] != slot.simplest
    }

    fn reset_blocks_of(&mut self, is_chosen: fn(&Self, usize) -> bool) {
        let chosen =
            |it: &Self| (0..it.best.choices.len()).filter(|&at| is_chosen(it, at)).collect::<Vec<_>>();
        let mut places = chosen(self);
        for size in halvings(places.len()).filter(|&size| size > 1) {
            let (mut start, mut misses) = (0, 0);
            while start < places.len() && misses < 48 && !self.is_spent() {
                let block = &places[start..places.len().min(start + size)];
                let resets: Vec<(usize, Choice)> =
                    block.iter().map(|&at| (at, self.best.slots[at].simplest)).collect();
                let reset = |choices: &mut Vec<Choice>| {
                    for &(at, simplest) in &resets {
                        choices[at] = simplest;
                    }
                };
                if self.accepts(reset) {
                    places = chosen(self);
                } else {
                    (start, misses) = (start + size, misses + 1);
                }
            }
        }
    }
}
