//! `<`, `<=`, `>` and `>=` on values that are no plain numbers.

use super::{Comparator, Comparison};
use std::cmp::Ordering;

impl Comparison {
    pub(super) fn allows_near_ties(&self) -> bool {
        !self.walk.exact && matches!(self.walk.op, Comparator::Le | Comparator::Ge)
    }

    /// Judges by a type's own order, but `<=` and `>=` also hold if `parts` finds the sides equal.
    pub(super) fn ordered_or_tied(
        &mut self,
        order: Option<Ordering>,
        parts: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        if !self.allows_near_ties() || order.is_none() || self.walk.op.holds(order) {
            return self.ordered(order);
        }
        let op = std::mem::replace(&mut self.walk.op, Comparator::Eq);
        let held = parts(self);
        self.walk.op = op;
        held
    }

    /// Judges by a type's own order.
    pub(crate) fn ordered(&mut self, order: Option<Ordering>) -> bool {
        self.walk.op.holds(order) || (order.is_none() && self.walk.negated) || self.unequal()
    }
}
