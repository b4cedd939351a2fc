//! Questions that the mutation operators ask about a piece of syntax.

use std::collections::HashSet;

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Lit, Pat, PatIdent, Stmt, UnOp};

use super::operators::is_assignment;
use crate::source::syntax::last_name;

/// A name, a field, an element or what a reference points to.
pub fn is_variable(expr: &Expr) -> bool {
    match expr {
        Expr::Path(_) | Expr::Field(_) => true,
        Expr::Index(element) => !matches!(*element.index, Expr::Range(_)),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => false,
    }
}

pub fn is_string(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }))
}

/// A literal under any signs, casts and parentheses.
pub fn is_wrapped_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. }) => is_wrapped_literal(expr),
        other => matches!(other, Expr::Lit(_)),
    }
}

/// A condition that is, or chains, a `let`.
pub fn binds(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => binds(&both.left) || binds(&both.right),
        other => matches!(other, Expr::Let(_)),
    }
}

/// The target, if this is an assignment.
pub fn assigned(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Assign(assign) => Some(assign.left.to_token_stream().to_string()),
        Expr::Binary(binary) if is_assignment(binary.op) => Some(binary.left.to_token_stream().to_string()),
        _ => None,
    }
}

/// Whether a plain `=` anywhere in `expr` sets one of `names`.
pub fn assigns_any(expr: &Expr, names: &HashSet<String>) -> bool {
    struct Assignments<'a>(&'a HashSet<String>, bool);
    impl<'ast> Visit<'ast> for Assignments<'_> {
        fn visit_expr_assign(&mut self, assign: &'ast syn::ExprAssign) {
            self.1 |= self.0.contains(&assign.left.to_token_stream().to_string());
        }
    }
    let mut assignments = Assignments(names, false);
    assignments.visit_expr(expr);
    assignments.1
}

pub fn starts_with_cfg(node: &impl ToTokens) -> bool {
    let attributes = |input: syn::parse::ParseStream| {
        let attributes = syn::Attribute::parse_outer(input)?;
        input.parse::<proc_macro2::TokenStream>().map(|_| attributes)
    };
    syn::parse::Parser::parse2(attributes, node.to_token_stream())
        .is_ok_and(|attributes| crate::source::syntax::is_conditional(&attributes))
}

/// Macros that check, log or word an error, and compute no part of the output.
pub fn is_diagnostic_macro(name: &str) -> bool {
    const NAMES: &str = "panic unreachable todo unimplemented print println eprint eprintln trace debug info warn \
        error cfg anyhow bail";
    name.starts_with("assert")
        || name.starts_with("debug_assert")
        || NAMES.split(' ').any(|known| known == name)
}

pub fn is_unreachable(expr: &Expr) -> bool {
    matches!(expr, Expr::Macro(call) if last_name(&call.mac.path) == "unreachable")
}

/// Whether a test could run this statement, so that it counts towards coverage.
pub fn is_executable(statement: &Stmt) -> bool {
    match statement {
        Stmt::Item(_) | Stmt::Expr(Expr::Verbatim(_), _) => false,
        Stmt::Local(local) => local.init.is_some(),
        Stmt::Macro(call) => last_name(&call.mac.path) != "unreachable",
        Stmt::Expr(expr, _) => !is_unreachable(expr),
    }
}

#[derive(Default)]
struct PatternParts {
    bindings: Vec<PatIdent>,
    literals: Vec<Lit>,
}

impl PatternParts {
    fn of(pattern: &Pat) -> Self {
        let mut parts = Self::default();
        parts.visit_pat(pattern);
        parts
    }
}

impl<'ast> Visit<'ast> for PatternParts {
    fn visit_type(&mut self, _: &'ast syn::Type) {}

    fn visit_pat_guard(&mut self, guarded: &'ast syn::PatGuard) {
        self.visit_pat(&guarded.pat);
    }

    fn visit_pat_ident(&mut self, name: &'ast PatIdent) {
        // `None` parses as a binding too.
        if name.ident.to_string().starts_with(|first: char| !first.is_uppercase()) {
            self.bindings.push(name.clone());
        }
        visit::visit_pat_ident(self, name);
    }

    fn visit_lit(&mut self, literal: &'ast Lit) {
        // Flipping `true` leaves a `match` without one of its cases, which never compiles.
        if !matches!(literal, Lit::Bool(_)) {
            self.literals.push(literal.clone());
        }
    }
}

pub fn bindings(pattern: &Pat) -> Vec<PatIdent> {
    PatternParts::of(pattern).bindings
}

pub fn pattern_literals(pattern: &Pat) -> Vec<Lit> {
    PatternParts::of(pattern).literals
}

/// Whether what the pattern is matched against is borrowed from, or is plainly no number.
pub fn needs_place(pattern: &Pat) -> bool {
    match pattern {
        Pat::Guard(guarded) => needs_place(&guarded.pat),
        Pat::Or(options) => options.cases.iter().any(needs_place),
        Pat::Struct(_) | Pat::TupleStruct(_) | Pat::Tuple(_) | Pat::Slice(_) => true,
        Pat::Path(path) => last_name(&path.path).contains(char::is_lowercase),
        Pat::Lit(literal) => matches!(literal.lit, Lit::Str(_) | Lit::Char(_) | Lit::Bool(_)),
        other => bindings(other).iter().any(|name| name.by_ref.is_some()),
    }
}

/// Code on one line, for people to read.
pub fn squeeze(code: &str) -> String {
    let lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    lines.collect::<Vec<_>>().join(" ")
}
