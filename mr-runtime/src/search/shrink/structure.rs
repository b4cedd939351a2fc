//! The passes that make a tape shorter, or reset many choices at once.

use super::{Answer, Shrinker};
use crate::tape::{Choice, ChoiceKind, List, Node, STEPS_PER_WORD, WALK_WORDS, Walk};

fn delete(choices: &mut Vec<Choice>, list: &List, from: usize, count: usize) {
    choices.drain(list.edges[from]..list.edges[from + count]);
    choices[list.length_at] = Choice::Int((list.len() - count) as i128);
}

/// `length`, then half of it, and so on down to 1.
pub(super) fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |length| Some(length / 2)).take_while(|&length| length > 0)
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
        let is_alike = |other: &&List| other.len() == list.len() && other.length_at >= list.length_at;
        let mut alike: Vec<&List> = self.best.lists.iter().filter(is_alike).collect();
        alike.sort_by_key(|other| other.length_at);
        // The outermost of them, last first, so that each deletion leaves the others in place.
        let (mut peers, mut outer_end) = (Vec::new(), 0);
        for other in alike {
            if other.length_at >= outer_end {
                peers.insert(0, other.clone());
            }
            outer_end = outer_end.max(other.edges[list.len()]);
        }
        peers.len() > 1
            && self.accepts(|choices| {
                for peer in &peers {
                    delete(choices, peer, from, count);
                }
            })
    }

    /// Deletes an item and lowers a number by one, for an index into the list or a count of it.
    pub(super) fn delete_with_counts(&mut self) {
        for list in &self.best.lists.clone() {
            if list.len() <= list.shortest || list.len() > 32 || self.is_spent() {
                continue;
            }
            for at in (0..list.length_at).chain(list.edges[list.len()]..self.best.choices.len()) {
                let Choice::Int(number @ 1..=32) = self.best.choices[at] else { continue };
                let edit = |choices: &mut Vec<Choice>, item| {
                    choices[at] = Choice::Int(number - 1);
                    delete(choices, list, item, 1);
                };
                if self.best.slots[at].kind != ChoiceKind::Length
                    && (0..list.len()).any(|item| self.accepts(|choices| edit(choices, item)))
                {
                    return;
                }
            }
        }
    }

    /// Moves simpler items forward, so that one fault ends at one input whatever the seed.
    pub(super) fn swap_items(&mut self) {
        for list in &self.best.lists.clone() {
            if list.len() > 32 {
                continue;
            }
            for item in 1..list.len() {
                let (start, middle, end) = (list.edges[item - 1], list.edges[item], list.edges[item + 1]);
                if self.accepts(|choices| choices[start..end].rotate_left(middle - start)) {
                    return;
                }
            }
        }
    }

    /// Puts a value in the place of the larger one of its type that holds it.
    pub(super) fn hoist_subtrees(&mut self) {
        let mut at = self.best.nodes.len();
        while at > 0 && !self.is_spent() {
            at -= 1;
            let Node { of_type, choices: outer } = self.best.nodes[at].clone();
            for earlier in 0..at {
                let Node { of_type: inner_type, choices: inner } = self.best.nodes[earlier].clone();
                if inner_type == of_type
                    && inner.start >= outer.start
                    && inner.len() < outer.len()
                    && self.accepts(|choices| {
                        *choices = [&choices[..outer.start], &choices[inner], &choices[outer.end..]].concat();
                    })
                {
                    at = self.best.nodes.len();
                    break;
                }
            }
        }
    }

    /// Sets runs of choices to their simplest, which settles a long collection in a few steps.
    pub(super) fn reset_blocks(&mut self) {
        for size in halvings(self.best.choices.len()) {
            let (mut start, mut misses) = (0, 0);
            while size > 1 && start < self.best.choices.len() && misses < 48 && !self.is_spent() {
                let resets: Vec<(usize, Choice)> = (start..self.best.choices.len().min(start + size))
                    .filter(|&at| self.is_unsettled(at))
                    .map(|at| (at, self.best.slots[at].simplest))
                    .collect();
                if !resets.is_empty()
                    && !self.accepts(|choices| {
                        for &(at, simplest) in &resets {
                            choices[at] = simplest;
                        }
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
        while let Some(&Walk { count_at: at, .. }) = self.best.walks.get(tree) {
            let Choice::Int(first_step) = self.best.choices[at] else { return };
            let (mut walk, mut complicate) = (self.best.choices.clone(), false);
            for step in first_step as usize..WALK_WORDS * STEPS_PER_WORD {
                walk[at] = Choice::Int(step as i128 + 1);
                if let Choice::Int(word) = &mut walk[at + 1 + step / STEPS_PER_WORD] {
                    *word |= i128::from(complicate) << (step % STEPS_PER_WORD);
                }
                let (answer, tape) = self.run(walk.clone());
                if tape.walks.get(tree).is_none_or(|walk| walk.stuck) {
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
