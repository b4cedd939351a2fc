//! Finds the errors that a relation names. Those are compared, where any other two `Err` count as equal.

use super::value::holds_computed;
use mr_syntax::tokens::{as_call, bare, expressions, has_word};
use syn::Expr;
use syn::visit::{self, Visit};

pub fn is_error(expr: &Expr) -> bool {
    as_call(expr).is_some_and(|(name, _)| name == "Err")
}

/// Whether it is `Err(..)`, or a container written out with one, such as `vec![Ok(1), Err(Empty)]`.
pub fn spells_error(expr: &Expr) -> bool {
    match (bare(expr), as_call(expr)) {
        _ if is_error(expr) => true,
        _ if holds_computed(expr) => false,
        (Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }), _) => {
            elems.iter().any(spells_error)
        }
        (
            Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Repeat(syn::ExprRepeat { expr, .. }),
            _,
        ) => spells_error(expr),
        (Expr::Macro(call), _) => is_vec_with_error(&call.mac),
        (_, Some((name, inner))) => (name == "Some" || name == "Ok") && inner.into_iter().any(spells_error),
        _ => false,
    }
}

fn is_vec_with_error(call: &syn::Macro) -> bool {
    call.path.is_ident("vec")
        && match expressions(call.tokens.clone()) {
            Ok(items) => items.iter().any(builds_error),
            Err(_) => has_word(&call.tokens, "Err"),
        }
}

/// Whether it makes an `Err` anywhere, and does not only match one.
pub fn builds_error(expr: &Expr) -> bool {
    struct Finder(bool);
    impl Visit<'_> for Finder {
        fn visit_expr(&mut self, expr: &Expr) {
            self.0 |= is_error(expr) || matches!(expr, Expr::Macro(call) if is_vec_with_error(&call.mac));
            visit::visit_expr(self, expr);
        }
    }
    let mut finder = Finder(false);
    finder.visit_expr(expr);
    finder.0
}
