//! The six comparisons.

use std::cmp::Ordering;

/// `==`, `!=`, `<`, `<=`, `>` or `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparator {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparator {
    /// Whether it is true of two values in this order. Of two that have no order, none is.
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        match order {
            None => false,
            Some(Ordering::Less) => matches!(self, Comparator::Ne | Comparator::Lt | Comparator::Le),
            Some(Ordering::Equal) => matches!(self, Comparator::Eq | Comparator::Le | Comparator::Ge),
            Some(Ordering::Greater) => matches!(self, Comparator::Ne | Comparator::Gt | Comparator::Ge),
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}
