//! The passes that make a tape shorter, or reset many choices at once.

use super::{Answer, Shrinker};
use crate::base::lists::{mapped, places, sorted};
use crate::tape::{Choice, List, Role, STEPS_PER_WORD, WALK_WORDS};
use std::ops::Range;

fn pieced(choices: &[Choice], pieces: &[Range<usize>]) -> Vec<Choice> {
    let mut pieced = Vec::new();
    for piece in pieces {
        pieced.extend_from_slice(&choices[piece.clone()]);
    }
    pieced
}

fn delete(choices: &mut Vec<Choice>, list: &List, from: usize, count: usize) {
    *choices = pieced(choices, &[0..list.edges[from], list.edges[from + count]..choices.len()]);
    choices[list.length_at] = Choice::Int((list.len() - count) as i128);
}

/// `length`, then half of it, and so on down to 1.
fn halvings(length: usize) -> Vec<usize> {
    mapped(0..(usize::BITS - length.leading_zeros()) as usize, |times| length >> times)
}

impl Shrinker<'_> {
    /// The first list whose length is at or after this place. Edits leave what comes before them in place.
    fn list_from(&self, place: usize) -> Option<List> {
        let mut first: Option<&List> = None;
        for list in &self.best.lists {
            if list.length_at >= place && first.is_none_or(|first| list.length_at < first.length_at) {
                first = Some(list);
            }
        }
        first.cloned()
    }

    pub(super) fn delete_items(&mut self) {
        let mut place = 0;
        while let Some(mut list) = self.list_from(place).filter(|_| !self.is_spent()) {
            place = list.length_at;
            for &count in &halvings(list.len() - list.shortest) {
                // Where every item is needed, single deletions from a long list would use up the budget for nothing.
                let (mut end, mut misses) = (list.len(), 0);
                while end >= count && list.len() >= list.shortest + count && misses < 48 {
                    let deleted = self.accepts(&|choices| delete(choices, &list, end - count, count))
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
        let lists = &self.best.lists;
        let alike =
            places(lists.len(), &|at| lists[at].len() == list.len() && lists[at].length_at >= list.length_at);
        // The outermost of them, last first, so that each deletion leaves the others in place.
        let (mut peers, mut outer_end) = (Vec::new(), 0);
        for &at in &sorted(&alike, &|a, b| lists[a].length_at.cmp(&lists[b].length_at)) {
            if lists[at].length_at >= outer_end {
                peers.insert(0, lists[at].clone());
            }
            outer_end = outer_end.max(lists[at].edges[list.len()]);
        }
        peers.len() > 1
            && self.accepts(&|choices| {
                for peer in &peers {
                    delete(choices, peer, from, count);
                }
            })
    }

    /// Deletes an item and lowers a number by one, for an index into the list or a count of it.
    pub(super) fn delete_with_counts(&mut self) {
        for list in &self.best.lists.clone() {
            if list.len() <= list.shortest || list.len() > 32 {
                continue;
            }
            for &at in
                &places(self.best.choices.len(), &|at| at < list.length_at || at >= list.edges[list.len()])
            {
                let Choice::Int(number @ 1..=32) = self.best.choices[at] else { continue };
                let edit = |choices: &mut Vec<Choice>, item| {
                    choices[at] = Choice::Int(number - 1);
                    delete(choices, list, item, 1);
                };
                if self.best.slots[at].role != Role::Length
                    && (0..list.len()).any(|item| self.accepts(&|choices| edit(choices, item)))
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
                if self.accepts(&|choices| {
                    *choices = pieced(choices, &[0..start, middle..end, start..middle, end..choices.len()])
                }) {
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
            let (id, outer) = self.best.nodes[at].clone();
            for earlier in 0..at {
                let (of, inner) = self.best.nodes[earlier].clone();
                if of == id
                    && inner.start >= outer.start
                    && inner.len() < outer.len()
                    && self.accepts(&|choices| {
                        *choices = pieced(choices, &[0..outer.start, inner.clone(), outer.end..choices.len()])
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
        for &size in &halvings(self.best.choices.len()) {
            let (mut start, mut misses) = (0, 0);
            while size > 1 && start < self.best.choices.len() && misses < 48 && !self.is_spent() {
                let mut resets = Vec::new();
                for at in start..(start + size).min(self.best.choices.len()) {
                    let slot = &self.best.slots[at];
                    if matches!(slot.role, Role::Number | Role::Char)
                        && slot.simplest != self.best.choices[at]
                    {
                        resets.push((at, slot.simplest));
                    }
                }
                if !resets.is_empty()
                    && !self.accepts(&|choices| {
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
