//! What is claimed of the outputs of a group.

use super::expr::{Expr, Name};
use super::subject::Precision;

/// The variable that holds the follow-up's output. The source's comes next, then those of any further calls,
/// then the numbers of the input.
pub(super) const FOLLOW_UP: usize = 0;
pub(super) const SOURCE: usize = 1;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub left: Expr,
    pub comparison: Comparison,
    pub right: Expr,
    /// A second right side, which may hold in place of the first.
    pub otherwise: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A stand-in for the attribute's tolerance, which has the last word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    pub relative: f64,
    /// The attribute has no floor, but excuses what the rounding of inputs explains. This takes its place.
    pub floor: f64,
}

impl Tolerance {
    /// `typical` is the usual size of an output.
    pub fn new(precision: Precision, typical: f64) -> Self {
        match precision {
            Precision::Integer => Self { relative: 1e-14, floor: 0.0 },
            Precision::Double => Self { relative: 1e-9, floor: 1e-11 * typical.min(10.0) },
            Precision::Single => Self { relative: 1e-5, floor: 3e-4 * typical.min(1.0) },
        }
    }
}

impl Comparison {
    pub fn name(self) -> &'static str {
        self.spellings().0
    }

    pub fn sign(self) -> &'static str {
        self.spellings().1
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Equal => ("eq", "=="),
            Self::Unequal => ("ne", "!="),
            Self::Less => ("lt", "<"),
            Self::AtMost => ("le", "<="),
            Self::Greater => ("gt", ">"),
            Self::AtLeast => ("ge", ">="),
        }
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::Unequal | Self::Less | Self::Greater)
    }

    /// Compares exactly.
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

impl Rule {
    /// Compares the follow-up's output with the source's.
    pub fn plain(comparison: Comparison) -> Self {
        Self { left: Expr::Variable(FOLLOW_UP), comparison, right: Expr::Variable(SOURCE), otherwise: None }
    }

    pub fn is_explicit(&self) -> bool {
        self.left == Expr::Variable(FOLLOW_UP) && !self.right.mentions(&|index| index == FOLLOW_UP)
    }

    /// Whether it gives the one value that the follow-up's output is compared with.
    pub fn is_single(&self) -> bool {
        self.is_explicit() && self.otherwise.is_none()
    }

    fn rights(&self) -> impl Iterator<Item = &Expr> {
        [&self.right].into_iter().chain(&self.otherwise)
    }

    pub fn holds(&self, row: &[f64], tolerance: Tolerance) -> bool {
        let left = self.left.measure(row);
        self.rights().map(|right| right.measure(row)).any(|right| {
            let gap = (left.value - right.value).abs();
            let is_near = gap <= tolerance.relative * (left.size + right.size) + tolerance.floor;
            gap.is_finite()
                && (self.comparison.holds(left.value, right.value)
                    || (is_near && !self.comparison.is_strict()))
        })
    }

    /// The algebraic complexity: additions, multiplications and comparisons. A call counts as one.
    pub fn complexity(&self) -> usize {
        self.rights().map(|right| self.left.operations() + right.operations() + 1).sum()
    }

    pub fn mentions(&self, wanted: impl Fn(usize) -> bool) -> bool {
        self.rights().chain([&self.left]).any(|side| side.mentions(&wanted))
    }

    /// The text of `rel`. Only a rule for the `whole` output can be written as `eq(..)`.
    pub fn text(&self, names: &[Name], whole: bool) -> String {
        let text = |right: &Expr| {
            if whole && self.is_explicit() {
                format!("{}({})", self.comparison.name(), right.text(names))
            } else {
                format!("{} {} {}", self.left.text(names), self.comparison.sign(), right.text(names))
            }
        };
        self.rights().map(text).collect::<Vec<_>>().join(" || ")
    }
}
