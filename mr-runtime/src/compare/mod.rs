//! Comparing outputs.

mod containers;
pub(crate) mod gaps;
mod leaves;
mod numbers;
pub(crate) mod places;
pub(crate) mod sameness;
mod std_types;
pub(crate) mod trace;
pub(crate) mod ways;

pub use numbers::Tolerance;

use crate::arithmetic::layer::take_mixed;
use crate::base::comparator::Op;
use gaps::Gaps;
use std::cmp::Ordering;
use std::fmt::Debug;
use trace::Trace;

/// A type whose values are compared part by part, so that the floats inside get the usual tolerance.
///
/// It is there for numbers, strings, tuples and the std containers. [Derive it](macro@crate::Compare) for your own
/// types. Write it by hand to leave a field out, or to compare what a value means rather than how it is stored:
///
/// ```
/// use mr_runtime::{Compare, Comparison};
///
/// #[derive(Debug)]
/// struct Quote {
///     total: f64,
///     issued: std::time::SystemTime,
/// }
///
/// impl Compare for Quote {
///     fn compare(&self, other: &Self, comparison: &mut Comparison) -> bool {
///         comparison.field("total", &self.total, &other.total)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(note = "put `#[derive(mr_runtime::Compare)]` on the type")]
pub trait Compare: Debug {
    /// Whether the two are equal. Hand each part to [`Comparison::field`].
    fn compare(&self, other: &Self, comparison: &mut Comparison) -> bool;
}

/// One comparison in a relation.
pub struct Site {
    pub op: Op,
    /// The sides as they were written. The left is empty for `eq(..)` and its kin.
    pub left: &'static str,
    pub right: &'static str,
    /// Whether `op` is the opposite of what was written, under a `!`.
    pub negated: bool,
    pub id: u32,
}

/// A comparison under way. It knows the tolerance, and where in the value it is.
pub struct Comparison {
    tolerance: Tolerance,
    /// The share of the terms' size that is allowed, for `f64` and for `f32`.
    shares: (f64, f64),
    /// What the parts are asked. `!=` asks whether they are exactly equal.
    op: Op,
    exact: bool,
    negated: bool,
    /// Whether this is a precondition or the like, where two `None` are simply equal.
    plain: bool,
    /// Whether there is a trace to keep or gaps to note. The passing path tests this one flag.
    pub(crate) careful: bool,
    depth: usize,
    mixed: bool,
    nan: bool,
    /// Whether a comparison met only `None` or `Err`, and so showed nothing.
    pub(crate) blank: bool,
    /// The gap and the size of the terms, if the last failure was between floats and allowed a tolerance.
    pub(crate) last_gap: Option<(f64, f64)>,
    pub(crate) gaps: Gaps,
    pub(crate) trace: Option<Trace>,
}

/// A step into a value.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Field(&'a str),
    Index(usize),
    Key(&'a dyn Debug),
}

impl Comparison {
    /// Compares one part of two values. `name` is how a failure points to the part.
    pub fn field<T: Compare + ?Sized>(&mut self, name: &str, left: &T, right: &T) -> bool {
        self.step(Step::Field(name), |comparison| left.compare(right, comparison))
    }

    pub(crate) fn new(tolerance: Tolerance) -> Comparison {
        Comparison {
            tolerance,
            shares: tolerance.shares(),
            op: Op::Eq,
            exact: false,
            negated: false,
            plain: false,
            careful: false,
            depth: 0,
            mixed: false,
            nan: false,
            blank: false,
            last_gap: None,
            gaps: Gaps::default(),
            trace: None,
        }
    }

    pub(crate) fn may_excuse(&self) -> bool {
        matches!(self.tolerance, Tolerance::Default)
    }

    /// Runs a comparison of anything but two numbers.
    fn whole(&mut self, op: Op, negated: bool, parts: impl FnOnce(&mut Self) -> bool) -> bool {
        let differs = matches!(op, Op::Ne);
        (self.op, self.exact, self.negated) =
            (if differs { Op::Eq } else { op }, differs || self.plain, negated);
        (self.depth, self.nan, self.mixed) = (0, false, take_mixed());
        let was_blank = std::mem::replace(&mut self.blank, false);
        let held = parts(self);
        let blank = self.blank;
        self.blank |= was_blank;
        blank || if differs { !held && !self.nan } else { held }
    }

    /// Compares with no tolerance, as preconditions do.
    fn plainly(op: Op, parts: impl FnOnce(&mut Self) -> bool) -> bool {
        Comparison { plain: true, ..Comparison::new(Tolerance::Exact) }.whole(op, false, parts)
    }

    pub(crate) fn step(&mut self, step: Step, parts: impl FnOnce(&mut Self) -> bool) -> bool {
        self.depth += 1;
        let outer = if self.careful { self.enter(step) } else { 0 };
        let held = parts(self);
        if self.careful {
            self.leave(outer, held);
        }
        self.depth -= 1;
        held
    }

    fn enter(&mut self, step: Step) -> u64 {
        if let Some(trace) = &mut self.trace {
            trace.enter(step);
        }
        self.gaps.enter(step)
    }

    fn leave(&mut self, outer: u64, held: bool) {
        self.gaps.place = outer;
        if let Some(trace) = &mut self.trace {
            trace.leave(held);
        }
    }

    /// Whether all hold. The probe needs every gap, so then a failure does not end the walk.
    pub(crate) fn all<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut each: impl FnMut(T, &mut Self) -> bool,
    ) -> bool {
        let mut held = true;
        for part in parts {
            held &= each(part, self);
            if !held && !self.careful {
                break;
            }
        }
        held
    }

    pub(crate) fn sequences<L, R>(
        &mut self,
        left: impl ExactSizeIterator<Item = L>,
        right: impl ExactSizeIterator<Item = R>,
        mut each: impl FnMut(L, R, &mut Self) -> bool,
    ) -> bool {
        let lengths = (left.len(), right.len());
        let pairs = left.zip(right).enumerate();
        self.all(pairs, |(at, (left, right)), comparison| {
            comparison.step(Step::Index(at), |comparison| each(left, right, comparison))
        }) && (lengths.0 == lengths.1
            || self.step(Step::Field("len()"), |comparison| comparison.differ(&lengths.0, &lengths.1)))
    }

    /// Compares two `Option`s or `Result`s, each given with the names of its variants.
    pub(crate) fn maybes<L, R>(
        &mut self,
        (left, left_names): (Option<L>, [&str; 2]),
        (right, right_names): (Option<R>, [&str; 2]),
        each: impl FnOnce(L, R, &mut Self) -> bool,
    ) -> bool {
        match (left, right) {
            (Some(left), Some(right)) => each(left, right, self),
            (None, None) => self.both_absent(),
            (left, _) => {
                let present = usize::from(left.is_some());
                self.differ(
                    &format_args!("{}", left_names[present]),
                    &format_args!("{}", right_names[1 - present]),
                )
            }
        }
    }

    pub(crate) fn both_absent(&mut self) -> bool {
        if self.mixed {
            self.remark("its arithmetic met `Some` with `None`, or `Ok` with `Err`");
            return self.unequal();
        }
        self.blank |= self.depth == 0 && !self.plain;
        self.op.holds(Some(Ordering::Equal))
    }

    /// An absent output against a bare value, as in `f2 >= 0`, which says nothing about errors.
    pub(crate) fn absent_against_value(&mut self) -> bool {
        if self.depth == 0 && !self.plain { self.both_absent() } else { self.unequal() }
    }

    pub(crate) fn unequal(&mut self) -> bool {
        self.last_gap = None;
        false
    }

    /// Notes two parts that are not equal.
    pub(crate) fn differ(&mut self, left: &dyn Debug, right: &dyn Debug) -> bool {
        if let Some(trace) = &mut self.trace {
            trace.differ(left, right, None);
        }
        self.unequal()
    }

    pub(crate) fn remark(&mut self, remark: impl Into<String>) {
        if let Some(trace) = &mut self.trace {
            trace.remark(remark.into());
        }
    }

    /// Judges by a type's own order.
    pub(crate) fn ordered(&mut self, order: Option<Ordering>) -> bool {
        self.op.holds(order) || (order.is_none() && self.negated) || self.unequal()
    }
}

/// For the derive, whose fields need not implement `Compare`.
pub fn field_by(
    comparison: &mut Comparison,
    name: &str,
    parts: impl FnOnce(&mut Comparison) -> bool,
) -> bool {
    comparison.step(Step::Field(name), parts)
}

pub fn variants_differ(comparison: &mut Comparison, left: &dyn Debug, right: &dyn Debug) -> bool {
    comparison.differ(left, right)
}
