//! Closures, macros and blocks, which are plain Rust. Only this changes in them: `f(..)`, `after(..)` and a `?` outside a
//! closure are ours, and an input is cloned where it would be moved.

use super::absent::has_try;
use super::scope::Scope;
use super::value::consumes;
use crate::ir::{Kind, Term};
use mr_syntax::relation::Comparison;
use mr_syntax::tokens::{as_ident, expressions, is_punct, unraw};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, ExprUnary, UnOp};

impl Scope<'_> {
    pub fn plain(self, expr: &Expr) -> Term {
        Rewriter::new(self).finish(expr.clone(), Rewriter::visit_expr_mut)
    }

    pub fn plain_block(self, block: &Block) -> Term {
        self.plain(&Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block: block.clone() }))
    }

    /// `Point { x: .., ..rest }`, whose parts are not plain Rust but values.
    pub fn struct_literal(self, mut record: syn::ExprStruct) -> Term {
        let mut rewriter = Rewriter::new(self);
        for field in &mut record.fields {
            field.colon_token = Some(Default::default());
            field.expr = rewriter.hole(self.value(&field.expr));
        }
        if let Some(rest) = &mut record.rest {
            **rest = rewriter.hole(self.value(rest));
        }
        rewriter.finish(Expr::Struct(record), |_, _| {})
    }
}

/// Turns plain Rust into a `Kind::Template`, by leaving a hole wherever a term has to stand.
struct Rewriter<'a> {
    outer: Scope<'a>,
    /// The names that patterns have bound so far.
    locals: Vec<String>,
    terms: Vec<Term>,
}

impl<'a> Rewriter<'a> {
    fn new(outer: Scope<'a>) -> Self {
        Rewriter {
            outer: Scope { may_shadow: true, ..outer.conditional() },
            locals: outer.locals.to_vec(),
            terms: Vec::new(),
        }
    }

    fn finish(mut self, mut expr: Expr, rewrite: fn(&mut Self, &mut Expr)) -> Term {
        let span = expr.span();
        rewrite(&mut self, &mut expr);
        Kind::Template(Box::new(expr), self.terms).at(span)
    }

    fn scope(&self) -> Scope<'_> {
        Scope { locals: &self.locals, ..self.outer }
    }

    fn hole(&mut self, term: Term) -> Expr {
        self.terms.push(term);
        Expr::Verbatim(Kind::hole(self.terms.len() - 1).into_token_stream())
    }

    /// Visits an expression that is borrowed and not moved.
    fn place(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(_) => {}
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.place(expr),
            Expr::Index(index) => {
                self.place(&mut index.expr);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Group(group) => self.place(&mut group.expr),
            Expr::Try(tried) if self.scope().owns_try() => *expr = self.hole(self.tried(tried)),
            _ if self.scope().is_source_call(expr) => *expr = self.hole(self.scope().place(expr)),
            _ => self.visit_expr_mut(expr),
        }
    }

    fn tried(&self, tried: &syn::ExprTry) -> Term {
        let scope = self.scope();
        scope.tried_place(tried, |inner| Rewriter::new(scope).finish(inner.clone(), Rewriter::place))
    }

    /// The term for an input, an output or a call of ours that is used by value.
    fn own_value(&self, expr: &Expr) -> Option<Term> {
        let scope = self.scope();
        let is_input = scope.root_of(expr).is_some_and(|root| !self.locals.contains(&root));
        match expr {
            Expr::Index(_) | Expr::Unary(_) => None,
            _ if is_input => {
                Some(scope.without_moving(expr, Rewriter::new(scope).finish(expr.clone(), Rewriter::place)))
            }
            Expr::Call(call) if !scope.is_local(as_ident(&call.func)?) => scope.counted_call(call),
            Expr::Try(tried) if scope.owns_try() => Some(self.tried(tried)),
            _ => None,
        }
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(term) = self.own_value(expr) {
            *expr = self.hole(term);
            return;
        }
        match expr {
            Expr::Call(call) => call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument)),
            Expr::MethodCall(call) if !consumes(&call.method) => {
                self.place(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Binary(binary) if Comparison::of(&binary.op).is_some() || is_assignment(binary.op) => {
                self.place(&mut binary.left);
                self.place(&mut binary.right);
            }
            Expr::Assign(assignment) => {
                self.place(&mut assignment.left);
                self.visit_expr_mut(&mut assignment.right);
            }
            Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => self.place(expr),
            Expr::Field(_) | Expr::Index(_) | Expr::Unary(ExprUnary { op: UnOp::Deref(_), .. }) => {
                self.place(expr)
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        let (position, known) = (self.outer.position, self.locals.len());
        self.outer.position.in_closure = true;
        visit_mut::visit_expr_closure_mut(self, closure);
        self.outer.position = position;
        self.locals.truncate(known);
    }

    /// The value of `Point { x }` may be replaced, so it is written out as `x: x`.
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token = Some(Default::default());
        self.visit_expr_mut(&mut field.expr);
    }

    /// In `let xs = xs;` the second `xs` is still the input.
    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.locals.push(unraw(&pattern.ident));
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    /// `vec!` moves its arguments. Any other macro is taken to borrow them, and is left alone unless it holds a call
    /// or a `?`.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        // What follows the first argument of `matches!` is a pattern.
        let mut tokens = call.tokens.clone().into_iter();
        let is_match = call.path.is_ident("matches");
        let before_pattern = tokens.by_ref().take_while(|token| !(is_match && is_punct(Some(token), ',')));
        let Ok(mut arguments) = expressions(before_pattern.collect()) else { return };
        let mut usages = arguments.iter().map(|argument| self.scope().usage(argument));
        if call.path.is_ident("vec") {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        } else if has_try(&call.tokens)
            || usages.any(|usage| !usage.calls.is_empty() || !usage.states.is_empty())
        {
            arguments.iter_mut().for_each(|argument| self.place(argument));
        } else {
            return;
        }
        call.tokens = if is_match { quote!(#(#arguments)*, #(#tokens)*) } else { quote!(#(#arguments),*) };
    }

    // Items, types and generic arguments cannot read inputs.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
}

fn is_assignment(op: BinOp) -> bool {
    use BinOp::*;
    matches!(op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(op, BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) | ShlAssign(_) | ShrAssign(_))
}
