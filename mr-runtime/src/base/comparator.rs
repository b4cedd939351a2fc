//! The six comparisons.

use std::cmp::Ordering;

/// `==`, `!=`, `<`, `<=`, `>` or `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Op {
    /// Whether it is true of two values in this order. Of two that have no order, none is.
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        match order {
            None => false,
            Some(Ordering::Less) => matches!(self, Op::Ne | Op::Lt | Op::Le),
            Some(Ordering::Equal) => matches!(self, Op::Eq | Op::Le | Op::Ge),
            Some(Ordering::Greater) => matches!(self, Op::Ne | Op::Gt | Op::Ge),
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}
