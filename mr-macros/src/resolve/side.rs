//! One side of a comparison of outputs.

use super::named_errors::spells_error;
use super::scope::Scope;
use super::value::is_computed;
use crate::ir::{Kind, Term};
use mr_syntax::relation::Comparison;
use mr_syntax::tokens::{as_call, bare};
use syn::Expr;
use syn::spanned::Spanned;

/// The operand of `unordered(..)`.
pub fn unordered(expr: &Expr) -> Option<&Expr> {
    match as_call(expr)? {
        (name, operands) if name == "unordered" && operands.len() == 1 => Some(operands[0]),
        _ => None,
    }
}

impl Scope<'_> {
    pub fn side(self, expr: &Expr, comparison: Comparison) -> Term {
        let Some(items) = unordered(expr).filter(|_| !comparison.is_order()) else {
            return if spells_error(expr) { self.place(expr) } else { self.operand(expr) };
        };
        let may_be_iterator = matches!(bare(items), Expr::MethodCall(_) | Expr::Call(_) | Expr::Range(_))
            && !is_computed(items)
            && !self.is_source_call(items);
        let operand = self.operand(items);
        let operand = if may_be_iterator { Kind::Collected(operand).at(items.span()) } else { operand };
        Kind::Items(operand).at(items.span())
    }

    /// Whether it is a named value or a call that reads nothing of the group, and so says which errors it means.
    pub fn is_constant(self, expr: &Expr) -> bool {
        matches!(bare(expr), Expr::Path(_) | Expr::Call(_) | Expr::Reference(_))
            && !self.usage(expr).any_output()
            && self.inputs_in(expr).next().is_none()
    }
}
