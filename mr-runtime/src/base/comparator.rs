//! The six comparisons.

use std::cmp::Ordering;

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
