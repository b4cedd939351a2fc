//! What is claimed of the outputs of a group.

use mr_runtime::value::Precision;
use mr_syntax::formula::{Formula, Name};
use mr_syntax::operator::Arithmetic;
use mr_syntax::relation::Comparison;

/// The variable that holds the follow-up's output. The source's comes next, then those of any further calls,
/// then the numbers of the input.
pub(super) const FOLLOW_UP: usize = 0;
pub(super) const SOURCE: usize = 1;

/// An output relation, as a comparison of two formulas.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub left: Formula,
    pub comparison: Comparison,
    pub right: Formula,
    /// A second right side, which may hold in place of the first.
    pub otherwise: Option<Formula>,
}

/// An approximation of the attribute's tolerance. Each candidate is later verified with the real one.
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

/// A value, with the size of the terms that made it, to which its rounding error is proportional.
struct Measured {
    value: f64,
    size: f64,
}

fn measure(formula: &Formula, row: &[f64]) -> Measured {
    match formula {
        Formula::Negative(inner) => {
            let inner = measure(inner, row);
            Measured { value: -inner.value, ..inner }
        }
        Formula::Binary(left, arithmetic, right) => {
            let (left, right) = (measure(left, row), measure(right, row));
            let size = match arithmetic {
                Arithmetic::Add | Arithmetic::Sub | Arithmetic::Rem => left.size + right.size,
                Arithmetic::Mul => left.size * right.size,
                Arithmetic::Div => left.size / right.value.abs(),
            };
            Measured { value: arithmetic.apply(left.value, right.value), size }
        }
        _ => {
            let value = formula.value(row);
            Measured { value, size: value.abs() }
        }
    }
}

impl Rule {
    /// Compares the follow-up's output with the source's.
    pub fn plain(comparison: Comparison) -> Self {
        Self {
            left: Formula::Variable(FOLLOW_UP),
            comparison,
            right: Formula::Variable(SOURCE),
            otherwise: None,
        }
    }

    pub fn is_explicit(&self) -> bool {
        self.left == Formula::Variable(FOLLOW_UP) && !self.right.mentions(|&index| index == FOLLOW_UP)
    }

    /// Whether it gives the one value that the follow-up's output is compared with.
    pub fn is_single(&self) -> bool {
        self.is_explicit() && self.otherwise.is_none()
    }

    fn rights(&self) -> impl Iterator<Item = &Formula> {
        [&self.right].into_iter().chain(&self.otherwise)
    }

    pub fn holds(&self, row: &[f64], tolerance: Tolerance) -> bool {
        let left = measure(&self.left, row);
        self.rights().map(|right| measure(right, row)).any(|right| {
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
        self.rights().chain([&self.left]).any(|side| side.mentions(|&index| wanted(index)))
    }

    /// The text of `rel`. Only a rule for the `whole` output can be written as `eq(..)`.
    pub fn text(&self, names: &[Name], whole: bool) -> String {
        let text = |right: &Formula| {
            if whole && self.is_explicit() {
                format!("{}({})", self.comparison.shorthand(), right.readable(names))
            } else {
                format!("{} {} {}", self.left.readable(names), self.comparison.sign(), right.readable(names))
            }
        };
        self.rights().map(text).collect::<Vec<_>>().join(" || ")
    }
}
