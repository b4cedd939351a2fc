//! Comparing outputs.

pub(crate) mod absent;
pub(crate) mod any_order;
pub(crate) mod choose;
mod containers;
mod forms;
pub(crate) mod gaps;
pub(crate) mod iterators;
mod leaves;
mod numbers;
mod order;
pub(crate) mod sameness;
pub(crate) mod scales;
mod std_types;
pub(crate) mod terms;
pub(crate) mod trace;

pub use numbers::Tolerance;

use crate::arithmetic::container::take_mixed;
use crate::base::comparator::Comparator;
use absent::Outputs;
use gaps::{Excess, Gap, GapRule, Gaps, Place};
use std::fmt::Debug;
use trace::{FailedComparison, Trace};

/// A type whose values are compared part by part.
///
/// An output does not need it: one without it is compared by `PartialEq` and its `Debug` form. It is there for numbers,
/// strings, tuples and the std containers, and can be [derived](macro@crate::Compare).
/// Write it by hand to leave a field out, or to compare what a value means rather than how it is stored:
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
#[diagnostic::on_unimplemented(note = "a type of your own can derive it; for another, compare its parts")]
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
    /// Whether `None` or `Err` against a plain value is a violation.
    pub needs_value: bool,
    /// Whether a side spells out its errors, so that they are compared too.
    pub names_errors: bool,
    /// Whether a side is `unordered(..)`.
    pub any_order: bool,
    /// Whether the left side is an output, or a part of one, as the function returned it.
    pub left_is_output: bool,
    pub id: u32,
}

/// A comparison under way. It knows the tolerance, and where in the value it is.
pub struct Comparison {
    tolerance: Tolerance,
    #[doc(hidden)]
    pub outputs: Outputs,
    walk: Walk,
    /// Whether a comparison met a number, without which a `tol` means nothing.
    pub(crate) met_numbers: bool,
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
    /// These three are as in the [`Site`]. Only the outermost sequence is in any order.
    needs_value: bool,
    names_errors: bool,
    any_order: bool,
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
        needs_value: false,
        names_errors: false,
        any_order: false,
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
            outputs: Outputs::default(),
            walk: Walk::START,
            met_numbers: false,
            met_no_outputs: false,
            excess: None,
            lost_steps: 0,
            notes: None,
        }
    }

    /// For a `tol` that reads the group's inputs.
    #[doc(hidden)]
    pub fn set_tolerance(&mut self, tolerance: Tolerance) {
        self.tolerance = tolerance;
    }

    /// One that tries parts out, and leaves no mark on this one.
    fn trial(&self, exact: bool) -> Comparison {
        Comparison { walk: Walk { exact, depth: 1, ..self.walk }, ..Comparison::new(self.tolerance) }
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
        if !self.met_numbers && matches!(self.tolerance, Tolerance::Given { .. }) {
            self.met_numbers = sides.into_iter().any(forms::holds_number);
        }
        let &Site { op, negated, needs_value, names_errors, any_order, left_is_output, id, .. } = site;
        let walk = Walk {
            op,
            negated,
            needs_value,
            names_errors,
            any_order,
            left_is_output,
            site: id,
            ..Walk::START
        };
        let held = self.whole(walk, &|it| parts(it) && (!names_errors || it.same_errors(sides)));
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

    pub(crate) fn sequences<L: Copy, R: Copy>(
        &mut self,
        left: impl ExactSizeIterator<Item = L>,
        right: impl ExactSizeIterator<Item = R>,
        mut each: impl FnMut(L, R, &mut Self) -> bool,
    ) -> bool {
        if self.walk.any_order {
            self.walk.any_order = false;
            let held = self.in_any_order(&Vec::from_iter(left), &Vec::from_iter(right), each);
            self.walk.any_order = true;
            return held;
        }
        let lengths = (left.len(), right.len());
        let pairs = left.zip(right).enumerate();
        self.all(pairs, |(at, (left, right)), comparison| {
            comparison.step(Step::Index(at), |comparison| each(left, right, comparison))
        }) && (lengths.0 == lengths.1
            || self.step(Step::Field("len()"), |comparison| comparison.differ(&lengths.0, &lengths.1)))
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

    /// Says why a given `tol` did not help.
    fn remark_on_tol(&mut self, why: impl FnOnce() -> String) {
        if matches!(self.tolerance, Tolerance::Given { .. }) && self.trace().is_some() {
            self.remark(format!("`tol` is given, but {}", why()));
        }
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
