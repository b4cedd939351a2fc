//! The passes for values that hold other values: enums, options, recursive types and proptest's trees.

use super::{Answer, Shrinker, TINY, is_unsettled_option};
use crate::tape::{Choice, ChoiceKind, Node, STEPS_PER_WORD, WALK_WORDS, Walk};
use std::ops::Range;

impl Shrinker<'_> {
    /// Puts a value in the place of the larger one of its type that holds it.
    pub(super) fn hoist_subtrees(&mut self) {
        let mut at = self.best.nodes.len();
        while at > 0 && !self.is_spent() {
            at -= 1;
            let Node { of_type, choices: outer } = self.best.nodes[at].clone();
            let inside =
                self.best.nodes[..at].iter().rev().take_while(|inner| inner.choices.start >= outer.start);
            let inside = inside.filter(|inner| inner.of_type == of_type && inner.choices.len() < outer.len());
            let inside: Vec<Range<usize>> = inside.map(|inner| inner.choices.clone()).collect();
            let hoist = |choices: &mut Vec<Choice>, inner: Range<usize>| {
                choices.drain(inner.end..outer.end);
                choices.drain(outer.start..inner.start);
            };
            if inside.into_iter().rev().any(|inner| self.accepts(|choices| hoist(choices, inner))) {
                at = self.best.nodes.len();
            }
        }
    }

    /// Puts the simplest value of its type in the place of a value. That is what is drawn where a tape ends early.
    pub(super) fn reset_subtrees(&mut self) {
        for at in (0..self.best.nodes.len()).rev() {
            let Some(Node { of_type, choices: old }) = self.best.nodes.get(at).cloned() else { continue };
            if old.clone().all(|at| self.best.choices[at] == self.best.slots[at].simplest) {
                continue;
            }
            let (_, tape) = self.run(self.best.choices[..old.start].to_vec());
            let new = tape.nodes.iter().rfind(|new| new.of_type == of_type && new.choices.start == old.start);
            if let Some(new) = new {
                self.accepts(|choices| _ = choices.splice(old, tape.choices[new.choices.clone()].to_vec()));
            }
        }
    }

    /// The ends of the values and lists that start at this place.
    fn ends_from(&self, start: usize) -> impl Iterator<Item = usize> {
        let nodes = self.best.nodes.iter().filter(move |node| node.choices.start == start);
        let lists = self.best.lists.iter().filter(move |list| list.length_at == start);
        nodes.map(|node| node.choices.end).chain(lists.map(|list| list.end()))
    }

    /// Makes a `Some` a `None`, and deletes what it held, so that later choices keep their meaning.
    pub(super) fn cut_options(&mut self) {
        for at in (0..self.best.choices.len()).rev() {
            if at >= self.best.choices.len() || !is_unsettled_option(&self.best, at) {
                continue;
            }
            let (simplest, length) = (self.best.slots[at].simplest, self.best.choices.len());
            let ends: Vec<usize> = self.ends_from(at + 1).chain(at + 2..=length.min(at + 4)).collect();
            _ = ends.into_iter().any(|end| self.accepts(|choices| _ = choices.splice(at..end, [simplest])));
        }
    }

    /// Swaps a value with its next sibling. Either may be inside an option, whose choice then goes with it.
    pub(super) fn swap_subtrees(&mut self) {
        for Node { choices: Range { start, end: middle }, .. } in self.best.nodes.clone() {
            let ends = self.ends_from(middle).chain(self.ends_from(middle + 1)).chain([middle + 1]);
            let ends: Vec<usize> = ends.filter(|&end| end <= self.best.choices.len()).collect();
            for start in start.saturating_sub(1)..=start {
                if ends
                    .iter()
                    .any(|&end| self.accepts(|choices| choices[start..end].rotate_left(middle - start)))
                {
                    return;
                }
            }
        }
    }

    /// Moves a `None` ahead of a `Some`, for a tree that one hand-written `Draw` builds whole, with no nodes inside.
    pub(super) fn advance_empty_branches(&mut self) {
        let length = self.best.choices.len();
        if self.best.nodes.is_empty() || length > TINY {
            return;
        }
        let options = (0..length).filter(|&at| self.best.slots[at].kind == ChoiceKind::Option);
        let (full, empty): (Vec<usize>, Vec<usize>) =
            options.partition(|&at| is_unsettled_option(&self.best, at));
        for start in full {
            let mut later = empty.iter().filter(|&&end| end > start);
            if later.any(|&end| self.accepts(|choices| choices[start..=end].rotate_right(1))) {
                return;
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
                    self.adopt(tape);
                }
            }
            tree += 1;
        }
    }
}
