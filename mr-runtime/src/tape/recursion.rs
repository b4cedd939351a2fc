//! Keeps the values of a recursive type finite.

use super::script::Reach;
use crate::base::skip::Skip;
use std::any::TypeId;

/// A recursive value starts to end at this depth, or after this many nodes.
const DEEPEST: usize = 6;
const MOST_NODES: usize = 48;
/// A type that has not ended by this depth never will.
const HOPELESS_DEPTH: usize = 48;

/// How deep inside values of the user's types the current draw is.
#[derive(Default)]
pub(crate) struct Recursion {
    /// The types being drawn, outermost first.
    ancestors: Vec<TypeId>,
    /// How many values inside the outermost one have the type of one of their ancestors.
    recursions: usize,
}

impl Recursion {
    pub(super) fn enter(&mut self, of_type: TypeId) {
        if self.ancestors.is_empty() {
            self.recursions = 0;
        } else if self.ancestors.len() > HOPELESS_DEPTH {
            Skip::Undrawable.raise();
        } else if self.ancestors.contains(&of_type) {
            self.recursions += 1;
        }
        self.ancestors.push(of_type);
    }

    pub(super) fn leave(&mut self) {
        self.ancestors.pop();
    }

    pub(super) fn clear(&mut self) {
        self.ancestors.clear();
    }

    /// Whether the value being drawn is a part of one that holds its own type.
    pub(crate) fn is_under_way(&self) -> bool {
        self.recursions > 0 && !self.ancestors.is_empty()
    }

    pub(super) fn is_within(&self, reach: Reach) -> bool {
        // The cost of a call may be exponential in the depth, so that grows more slowly.
        self.recursions <= reach.length && self.ancestors.len() <= (reach.length / 4).max(2 * DEEPEST)
    }

    pub(super) fn is_deep(&self) -> bool {
        self.ancestors.len() >= DEEPEST
    }

    /// Whether a recursive value has grown enough. If first options do not end it, others are tried now and then.
    pub(crate) fn should_end(&self) -> bool {
        self.is_under_way() && {
            let depth = self.ancestors.len();
            (depth >= DEEPEST || self.recursions >= MOST_NODES)
                && (depth < 2 * DEEPEST || depth.is_multiple_of(3))
        }
    }
}
