//! Comparing outputs.

pub(crate) mod choose;
mod containers;
pub(crate) mod gaps;
mod leaves;
mod numbers;
pub(crate) mod sameness;
pub(crate) mod scales;
mod std_types;
pub(crate) mod terms;
pub(crate) mod trace;

pub use numbers::Tolerance;

use crate::arithmetic::container::take_mixed;
use crate::base::comparator::Comparator;
use gaps::{Excess, Gap, GapRule, Gaps, Place};
use std::cmp::Ordering;
use std::fmt::Debug;
use trace::{FailedComparison, Trace};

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
    pub op: Comparator,
    /// The sides as they were written. The left is empty for `eq(..)` and its kin.
    pub left: &'static str,
    pub right: &'static str,
    /// Whether `op` is the opposite of what was written, under a `!`.
    pub negated: bool,
    /// Whether it is a round trip such as `decode(&f) == n`, which `None` or `Err` violates.
    pub needs_values: bool,
    /// Whether the left side is an output, or a part of one, as the function returned it.
    pub left_is_output: bool,
    pub id: u32,
}

/// A comparison under way. It knows the tolerance, and where in the value it is.
pub struct Comparison {
    tolerance: Tolerance,
    walk: Walk,
    /// Whether a comparison of this group met only `None` or `Err`, and so showed nothing.
    pub(crate) met_no_outputs: bool,
    /// By how much the last failure exceeded the tolerance, if it was between floats.
    pub(crate) excess: Option<Excess>,
    /// How many pairs of floats were found equal with a step between them that is too small to be seen.
    pub(crate) lost_steps: u64,
    /// Only in a recorded group.
    notes: Option<Box<Notes>>,
}

/// The state of walking the two sides of one [`Site`].
#[derive(Clone, Copy)]
struct Walk {
    /// What the parts are asked. `!=` asks whether they are exactly equal.
    op: Comparator,
    site: u32,
    left_is_output: bool,
    exact: bool,
    negated: bool,
    needs_values: bool,
    /// In a precondition two `None` are simply equal.
    in_precondition: bool,
    depth: u32,
    /// Whether the arithmetic of a side met a `Some` with a `None`.
    mixed: bool,
    met_nan: bool,
}

impl Walk {
    const START: Walk = Walk {
        op: Comparator::Eq,
        site: 0,
        left_is_output: false,
        exact: false,
        negated: false,
        needs_values: false,
        in_precondition: false,
        depth: 0,
        mixed: false,
        met_nan: false,
    };

    /// Whether the values at hand are whole outputs, which show nothing if they are absent.
    fn is_at_outputs(self) -> bool {
        self.depth == 0 && !self.in_precondition
    }
}

struct Notes {
    gaps: Gaps,
    /// Only in a logged group.
    trace: Option<Trace>,
}

impl Notes {
    /// Returns the place to come back to.
    fn enter(&mut self, step: Step) -> Place {
        if let Some(trace) = &mut self.trace {
            trace.enter(step);
        }
        self.gaps.enter(step)
    }

    fn leave(&mut self, outer: Place, held: bool) {
        self.gaps.place = outer;
        if let Some(trace) = &mut self.trace {
            trace.leave(held);
        }
    }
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
            walk: Walk::START,
            met_no_outputs: false,
            excess: None,
            lost_steps: 0,
            notes: None,
        }
    }

    /// One that notes gaps by this rule, and with `traced` also the comparisons that fail.
    pub(crate) fn recording(tolerance: Tolerance, rule: GapRule, traced: bool) -> Comparison {
        let notes = Notes { gaps: Gaps::new(rule), trace: traced.then(Trace::default) };
        Comparison { notes: Some(Box::new(notes)), ..Comparison::new(tolerance) }
    }

    pub(crate) fn into_notes(self) -> (Vec<Gap>, Vec<FailedComparison>) {
        let Some(notes) = self.notes else { return Default::default() };
        (notes.gaps.noted, notes.trace.map(|trace| trace.failed).unwrap_or_default())
    }

    fn trace(&mut self) -> Option<&mut Trace> {
        self.notes.as_mut()?.trace.as_mut()
    }

    /// Runs one comparison of a relation. `parts` walks the two `sides`.
    fn at_site(
        &mut self,
        site: &'static Site,
        sides: [&dyn Debug; 2],
        parts: &dyn Fn(&mut Self) -> bool,
    ) -> bool {
        if let Some(notes) = &mut self.notes {
            notes.gaps.start(site.id);
        }
        let &Site { op, negated, needs_values, left_is_output, id, .. } = site;
        let held =
            self.whole(Walk { op, negated, needs_values, left_is_output, site: id, ..Walk::START }, parts);
        if !held && matches!(site.op, Comparator::Ne) {
            self.excess = None;
        }
        if let Some(trace) = self.trace() {
            trace.close(site, held, sides);
        }
        held
    }

    /// Compares with no tolerance.
    fn in_precondition(op: Comparator, parts: &dyn Fn(&mut Self) -> bool) -> bool {
        Comparison::new(Tolerance::Exact)
            .whole(Walk { op, exact: true, in_precondition: true, ..Walk::START }, parts)
    }

    fn whole(&mut self, walk: Walk, parts: &dyn Fn(&mut Self) -> bool) -> bool {
        let must_differ = matches!(walk.op, Comparator::Ne);
        self.walk = if must_differ { Walk { op: Comparator::Eq, exact: true, ..walk } } else { walk };
        self.walk.mixed = take_mixed();
        let met_before = std::mem::replace(&mut self.met_no_outputs, false);
        let held = parts(self);
        let met_no_outputs = self.met_no_outputs;
        self.met_no_outputs |= met_before;
        met_no_outputs || if must_differ { !held && !self.walk.met_nan } else { held }
    }

    /// Compares the parts that lie one step further in.
    pub(crate) fn step(&mut self, step: Step, parts: impl FnOnce(&mut Self) -> bool) -> bool {
        self.walk.depth += 1;
        let outer = if let Some(notes) = &mut self.notes { notes.enter(step) } else { Place::default() };
        let held = parts(self);
        if let Some(notes) = &mut self.notes {
            notes.leave(outer, held);
        }
        self.walk.depth -= 1;
        held
    }

    /// Whether all hold. A recorded group needs every gap, so there a failure does not end the walk.
    pub(crate) fn all<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut each: impl FnMut(T, &mut Self) -> bool,
    ) -> bool {
        let mut held = true;
        for part in parts {
            held &= each(part, self);
            if !held && self.notes.is_none() {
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
        if self.walk.mixed {
            self.remark("its arithmetic met `Some` with `None`, or `Ok` with `Err`");
            return self.unequal();
        }
        self.met_no_outputs |= self.walk.is_at_outputs();
        self.walk.op.holds(Some(Ordering::Equal))
    }

    /// An absent output against a bare value, as in `f2 >= 0`, which says nothing about errors.
    pub(crate) fn absent_against_value(&mut self) -> bool {
        if self.walk.is_at_outputs() && !self.walk.needs_values { self.both_absent() } else { self.unequal() }
    }

    pub(crate) fn unequal(&mut self) -> bool {
        self.excess = None;
        false
    }

    /// Notes two parts that are not equal.
    pub(crate) fn differ(&mut self, left: &dyn Debug, right: &dyn Debug) -> bool {
        if let Some(trace) = self.trace() {
            trace.differ(left, right, None);
        }
        self.unequal()
    }

    pub(crate) fn remark(&mut self, remark: impl Into<String>) {
        if let Some(trace) = self.trace() {
            trace.remark(remark.into());
        }
    }

    /// Judges by a type's own order.
    pub(crate) fn ordered(&mut self, order: Option<Ordering>) -> bool {
        self.walk.op.holds(order) || (order.is_none() && self.walk.negated) || self.unequal()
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
