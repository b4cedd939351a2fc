//! The passes that make a tape shorter, or reset many choices at once.

use super::{Answer, Shrinker};
use crate::draw::tape::{Choice, List, Role, STEPS_PER_WORD, WALK_WORDS};

fn delete(choices: &mut Vec<Choice>, list: &List, from: usize, count: usize) {
    choices.drain(list.edges[from]..list.edges[from + count]);
    choices[list.length_at] = Choice::Int((list.len() - count) as i128);
}

/// `length`, then half of it, and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 0)
}

impl Shrinker<'_> {
    /// The first list whose length is at or after this place. Edits leave what comes before them in place.
    fn list_from(&self, place: usize) -> Option<List> {
        self.best
            .lists
            .iter()
            .filter(|list| list.length_at >= place)
            .min_by_key(|list| list.length_at)
            .cloned()
    }

    pub(super) fn delete_items(&mut self) {
        let mut place = 0;
        while let Some(mut list) = self.list_from(place).filter(|_| !self.is_spent()) {
            place = list.length_at;
            for count in halvings(list.len() - list.shortest) {
                // Where every item is needed, single deletions from a long list would use up the budget for nothing.
                let (mut end, mut misses) = (list.len(), 0);
                while end >= count && list.len() >= list.shortest + count && misses < 48 {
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
        let mut peers: Vec<List> = self
            .best
            .lists
            .iter()
            .filter(|peer| peer.len() == list.len() && peer.length_at >= list.length_at)
            .cloned()
            .collect();
        peers = crate::sorting::sorted(peers, |a, b| a.length_at.cmp(&b.length_at));
        let mut outer_end = 0;
        peers.retain(|peer| {
            let is_outermost = peer.length_at >= outer_end;
            outer_end = outer_end.max(peer.edges[peer.len()]);
            is_outermost
        });
        peers.len() > 1
            && self.accepts(|choices| peers.iter().rev().for_each(|peer| delete(choices, peer, from, count)))
    }

    /// Deletes an item and lowers a number by one, for an index into the list or a count of it.
    pub(super) fn delete_with_counts(&mut self) {
        for list in
            self.best.lists.clone().iter().filter(|list| list.len() > list.shortest && list.len() <= 32)
        {
            let outside = (0..self.best.choices.len())
                .filter(|&at| at < list.length_at || at >= list.edges[list.len()]);
            for at in outside.collect::<Vec<_>>() {
                let Choice::Int(number @ 1..=32) = self.best.choices[at] else { continue };
                let edit = |choices: &mut Vec<Choice>, item| {
                    choices[at] = Choice::Int(number - 1);
                    delete(choices, list, item, 1);
                };
                if self.best.slots[at].role != Role::Length
                    && (0..list.len()).any(|item| self.accepts(|choices| edit(choices, item)))
                {
                    return;
                }
            }
        }
    }

    /// Moves simpler items forward, so that one fault ends at one input whatever the seed.
    pub(super) fn swap_items(&mut self) {
        for list in self.best.lists.clone().iter().filter(|list| list.len() <= 32) {
            let mut pairs = list.edges.windows(3);
            if pairs
                .any(|edge| self.accepts(|choices| choices[edge[0]..edge[2]].rotate_left(edge[1] - edge[0])))
            {
                return;
            }
        }
    }

    /// Puts a value in the place of the larger one of its type that holds it.
    pub(super) fn hoist_subtrees(&mut self) {
        let mut at = self.best.nodes.len();
        while at > 0 && !self.is_spent() {
            at -= 1;
            let (id, outer) = self.best.nodes[at].clone();
            let inside = self.best.nodes[..at]
                .iter()
                .filter(|(of, inner)| *of == id && inner.start >= outer.start && inner.len() < outer.len());
            let inside: Vec<_> = inside.map(|(_, inner)| self.best.choices[inner.clone()].to_vec()).collect();
            if inside
                .into_iter()
                .any(|inner| self.accepts(|choices| _ = choices.splice(outer.clone(), inner)))
            {
                at = self.best.nodes.len();
            }
        }
    }

    /// Sets runs of choices to their simplest, which settles a long collection in a few steps.
    pub(super) fn reset_blocks(&mut self) {
        for size in halvings(self.best.choices.len()).filter(|&size| size > 1) {
            let (mut start, mut misses) = (0, 0);
            while start < self.best.choices.len() && misses < 48 && !self.is_spent() {
                let block = start..(start + size).min(self.best.choices.len());
                let slots = self.best.slots[block.clone()]
                    .iter()
                    .zip(block)
                    .filter(|(slot, _)| matches!(slot.role, Role::Number | Role::Char));
                let resets: Vec<_> = slots
                    .filter(|(slot, at)| slot.simplest != self.best.choices[*at])
                    .map(|(slot, at)| (at, slot.simplest))
                    .collect();
                if !resets.is_empty()
                    && !self.accepts(|choices| {
                        resets.into_iter().for_each(|(at, simplest)| choices[at] = simplest)
                    })
                {
                    misses += 1;
                }
                start += size;
            }
        }
    }

    /// Shrinks a proptest value as proptest does: simplify after a failure, and complicate after a pass.
    pub(super) fn walk_foreign_trees(&mut self) {
        let mut tree = 0;
        while let Some(&(at, _)) = self.best.walks.get(tree) {
            let Choice::Int(first_step) = self.best.choices[at] else { return };
            let (mut walk, mut complicate) = (self.best.choices.clone(), false);
            for step in first_step as usize..WALK_WORDS * STEPS_PER_WORD {
                walk[at] = Choice::Int(step as i128 + 1);
                if let Choice::Int(word) = &mut walk[at + 1 + step / STEPS_PER_WORD] {
                    *word |= i128::from(complicate) << (step % STEPS_PER_WORD);
                }
                let (answer, tape) = self.run(walk.clone());
                if tape.walks.get(tree).is_none_or(|&(_, stuck)| stuck) {
                    break;
                }
                complicate = answer != Answer::Fails;
                if !complicate {
                    self.best = tape;
                }
            }
            tree += 1;
        }
    }
}
