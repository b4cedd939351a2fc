//! Comparing values by their `Debug` forms, which is the one way into a type that knows nothing of this crate.

mod numerals;
#[cfg(test)]
mod tests;
mod walk;

use super::{Comparator, Comparison, Tolerance};
use crate::base::skip::refuse;
use crate::number::Number;
use crate::value::{Piece, leaves_out, pieces};
use numerals::{both, displayed, is_integer};
use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use walk::{Form, Walker};

fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(Piece::number)
}

pub(super) fn holds_number(value: &dyn Debug) -> bool {
    numbers_in(&format!("{value:?}")).next().is_some()
}

impl Comparison {
    /// For two values of which `==` has said whether they `are_equal`. A difference stands unless their forms show it,
    /// and show it only in numbers that are near enough.
    pub(super) fn equal_but_for_rounding(
        &mut self,
        are_equal: bool,
        sides: [&dyn Debug; 2],
        type_name: &'static str,
    ) -> bool {
        if are_equal {
            return self.notes.is_none() || self.walk.exact || self.note_floats(sides[0], type_name);
        }
        if self.walk.exact && !self.walk.any_order {
            return self.unequal();
        }
        let [left, right] = sides.map(Form::of);
        if !(leaves_out(&left.text) || leaves_out(&right.text)) && left.tree != right.tree {
            return Walker::new([&left, &right], type_name).whole(self);
        }
        // The walk only finds a place to name in the report. Its gaps must not be excused.
        let mut trial = self.trial(false);
        if self.trace().is_some() && Walker::new([&left, &right], type_name).whole(&mut trial) {
            self.remark(format!(
                "`==` says that they differ, and the `Debug` form of `{type_name}` does not show all that it holds, so \
                 neither rounding nor `tol` can be allowed for; compare the parts that matter, as in `f2.x == f.x`"
            ));
        } else if left.text.contains("NaN") {
            self.remark("a NaN never satisfies a comparison");
        }
        self.unequal()
    }

    /// The rule for rounding needs the size of each float, also where nothing differs.
    fn note_floats(&mut self, value: &dyn Debug, type_name: &'static str) -> bool {
        let text = format!("{value:?}");
        if !text.contains(['.', '-']) || numbers_in(&text).all(is_integer) {
            return true;
        }
        let form = Form::new(value, text);
        Walker::new([&form, &form], type_name).whole(self)
    }

    /// For a type that has no `==`.
    pub(super) fn equal_forms(&mut self, sides: [&dyn Debug; 2], type_name: &'static str) -> bool {
        let [left, right] = sides.map(|side| format!("{side:?}"));
        if let Some(text) = [&left, &right].into_iter().find(|text| leaves_out(text)) {
            let text: String = text.chars().take(200).collect();
            refuse(format!(
                "`{type_name}` has no `PartialEq`, so it is compared by its `Debug` form, but that hides fields: \
                 `{text}`; compare the parts that matter, as in `f2.x == f.x`"
            ));
        }
        if left == right && self.notes.is_none() && !left.contains("NaN") {
            return true;
        }
        Walker::new([&Form::new(sides[0], left), &Form::new(sides[1], right)], type_name).whole(self)
    }

    /// For two values in their type's own `order`. `<=` and `>=` also hold if they are equal but for rounding.
    pub(super) fn ordered_but_for_rounding(
        &mut self,
        order: Option<Ordering>,
        sides: [&dyn Debug; 2],
        type_name: &'static str,
    ) -> bool {
        if !self.allows_near_ties() || order.is_none() || (self.notes.is_none() && self.walk.op.holds(order))
        {
            return self.ordered(order);
        }
        // One float in a wrapper is measured on both sides of the tie, as a plain float is.
        let [left, right] = sides.map(Form::of);
        let only_float = |text: &str| match numbers_in(text).collect::<Vec<_>>()[..] {
            [number] if !is_integer(number) => {
                Some((number.parse::<f64>().ok()?, text.replacen(number, "", 1)))
            }
            _ => None,
        };
        if let Some([(near, wrapper), (far, other)]) = both([&left.text, &right.text], only_float)
            && wrapper == other
            && !leaves_out(&wrapper)
            && near.partial_cmp(&far) == order
        {
            return Walker::new([&left, &right], type_name).whole(self);
        }
        self.ordered_or_tied(order, |comparison| comparison.equal_but_for_rounding(false, sides, type_name))
    }

    /// Under `tol`, the amounts that two values display, if their `Debug` forms show only the parts of those amounts,
    /// as for a big decimal or a fraction.
    pub(super) fn displayed_amounts<T: Debug + Display + ?Sized>(
        &self,
        sides: [&T; 2],
    ) -> Option<[Number; 2]> {
        if self.walk.exact || !matches!(self.tolerance, Tolerance::Given { .. }) {
            return None;
        }
        let is_in_parts = |side: &&T| {
            let text = format!("{side:?}");
            numbers_in(&text).count() > 1 && numbers_in(&text).all(is_integer)
        };
        let [left, right] = sides.map(T::to_string);
        both([&left, &right], displayed).filter(|_| left != right && sides.iter().any(is_in_parts))
    }

    /// Whether the errors in two values are the same, where both have one in the same place.
    pub(super) fn same_errors(&mut self, sides: [&dyn Debug; 2]) -> bool {
        let [left, right] = sides.map(|side| format!("{side:?}"));
        if self.walk.op != Comparator::Eq || left == right || !left.contains("Err(") {
            return true;
        }
        let (left, right) = (Form::new(sides[0], left), Form::new(sides[1], right));
        Walker::new([&left, &right], "").errors(&left.tree, &right.tree, self)
    }
}
