//! The passes that move items, within a list and from one list to another.

use super::Shrinker;
use crate::tape::{Choice, List};

/// How many of the lists that follow one are tried as a home for its items.
const NEIGHBOURS: usize = 4;

/// Moves the last `count` items of a list to the start of a later one.
fn transfer(choices: &mut [Choice], from: &List, to: &List, count: usize) {
    let moved = from.edges[from.len() - count]..from.end();
    choices[from.length_at] = Choice::Int((from.len() - count) as i128);
    choices[to.length_at] = Choice::Int((to.len() + count) as i128);
    choices[moved.start..to.edges[0]].rotate_left(moved.len());
}

impl Shrinker<'_> {
    /// Joins two items of a list that each hold a list.
    pub(super) fn merge_lists(&mut self) {
        let mut place = 0;
        while let Some(outer) = self.list_from(place) {
            let merged =
                outer.len() > outer.shortest && (1..outer.len()).any(|item| self.merge_into(&outer, item));
            place = outer.length_at + usize::from(!merged);
        }
    }

    /// Gives this item the inner items of the one before, and deletes what is left of that.
    fn merge_into(&mut self, outer: &List, item: usize) -> bool {
        let list_in =
            |item: usize| self.list_from(outer.edges[item]).filter(|it| it.length_at < outer.edges[item + 1]);
        let (Some(from), Some(to)) = (list_in(item - 1), list_in(item)) else { return false };
        self.accepts(|choices| {
            transfer(choices, &from, &to, from.len());
            choices.drain(outer.edges[item - 1]..outer.edges[item] - (from.end() - from.edges[0]));
            choices[outer.length_at] = Choice::Int(outer.len() as i128 - 1);
        })
    }

    /// Empties earlier lists into later ones, where they can be merged or deleted.
    pub(super) fn move_items(&mut self) {
        let mut place = 0;
        while let Some(from) = self.list_from(place) {
            let later = self.best.lists.iter().filter(|to| to.length_at >= from.end());
            let later: Vec<List> = later.take(NEIGHBOURS).cloned().collect();
            let spare = from.len() - from.shortest;
            let moved = spare > 0
                && [spare, 1].into_iter().any(|count| {
                    later.iter().rev().any(|to| self.accepts(|choices| transfer(choices, &from, to, count)))
                });
            place = from.length_at + usize::from(!moved);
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
}
