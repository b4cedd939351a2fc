//! Closures, macros and blocks, which are plain Rust. Only two things change in them: `f(..)` and `after(..)` are ours,
//! and an input is cloned where it would be moved.

use super::scope::Emitter;
use crate::lists::{each, holds};
use crate::tokens::{as_ident, copy, unraw};
use crate::walk::{self, Visitor};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use syn::{BinOp, Block, Expr, Ident, Pat, Stmt};

/// Whether a method of this name usually takes `self` by value.
pub fn consumes(method: &Ident) -> bool {
    let name = method.to_string();
    [
        "into",
        "unwrap",
        "expect",
        "map",
        "and",
        "or",
        "ok",
        "is_some_and",
        "is_ok_and",
        "is_none_or",
        "is_err_and",
        "try_into",
        "err",
        "zip",
        "filter",
        "flatten",
    ]
    .iter()
    .any(|word| name.strip_prefix(*word).is_some_and(|rest| rest.is_empty() || rest.starts_with('_')))
}

struct Plain<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    /// The names that patterns have bound, which hide inputs.
    locals: Vec<String>,
}

impl Emitter<'_> {
    /// `code` is an expression or a block.
    pub(super) fn plain(&mut self, code: &dyn ToTokens) -> TokenStream {
        let mut expr = copy(code);
        let outer = std::mem::replace(&mut self.may_shadow, true);
        Plain { emitter: self, locals: Vec::new() }.visit_expr(&mut expr);
        self.may_shadow = outer;
        expr.into_token_stream()
    }
}

impl Plain<'_, '_> {
    fn is_input(&self, expr: &Expr) -> bool {
        self.emitter.root_of(expr).is_some_and(|root| !holds(&self.locals, &root))
    }

    fn is_local(&self, expr: &Expr) -> bool {
        as_ident(expr).is_some_and(|name| holds(&self.locals, &unraw(name)))
    }

    /// Visits an expression that is borrowed and not moved.
    fn place(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(_) => {}
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => self.place(expr),
            Expr::Index(index) => {
                self.place(&mut index.expr);
                self.visit_expr(&mut index.index);
            }
            _ if self.emitter.is_source_call(expr) => *expr = Expr::Verbatim(self.emitter.place(expr)),
            _ => self.visit_expr(expr),
        }
    }

    fn in_macro(&mut self, call: &mut syn::Macro) {
        let (usage, is_vec) = (self.emitter.usage(&call.tokens), call.path.is_ident("vec"));
        if let Ok(mut arguments) = crate::parse::expressions(call.tokens.clone())
            && (is_vec || usage.calls > 0 || usage.states)
        {
            for argument in &mut arguments {
                if is_vec { self.visit_expr(argument) } else { self.place(argument) }
            }
            call.tokens = quote!(#(#arguments),*);
        }
    }

    fn own_call(&mut self, call: &mut syn::ExprCall) -> Option<TokenStream> {
        if self.is_local(&call.func) {
            return None;
        }
        // The arguments may name a closure's variables, which hide inputs of the same name.
        let frame = self.emitter.frame.clone();
        self.emitter.frame.bindings.clear();
        for binding in &frame.bindings {
            if !holds(&self.locals, &unraw(&binding.ident)) {
                self.emitter.frame.bindings.push(binding.clone());
            }
        }
        self.emitter.locals = self.locals.clone();
        let code = self.emitter.own_call(call);
        (self.emitter.frame, self.emitter.locals) = (frame, Vec::new());
        code
    }
}

impl Visitor for Plain<'_, '_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        let is_hidden_call =
            matches!(expr, Expr::Call(call) if call.args.iter().any(|argument| self.is_local(argument)));
        if self.is_input(expr) && !is_hidden_call && !matches!(expr, Expr::Index(_) | Expr::Unary(_)) {
            let whole = copy(expr);
            self.place(expr);
            return *expr = Expr::Verbatim(self.emitter.without_moving(&whole, expr.to_token_stream()));
        }
        match expr {
            Expr::Call(call) => match self.own_call(call) {
                Some(code) => *expr = Expr::Verbatim(quote!((#code))),
                None => each(&mut call.args, |argument| self.visit_expr(argument)),
            },
            Expr::MethodCall(call) => {
                if consumes(&call.method) {
                    self.visit_expr(&mut call.receiver)
                } else {
                    self.place(&mut call.receiver)
                }
                each(&mut call.args, |argument| self.visit_expr(argument));
            }
            Expr::Binary(binary)
                if super::relation::comparison_of(&binary.op).is_some() || is_assignment(&binary.op) =>
            {
                self.place(&mut binary.left);
                self.place(&mut binary.right);
            }
            Expr::Assign(assignment) => {
                self.place(&mut assignment.left);
                self.visit_expr(&mut assignment.right);
            }
            Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => self.place(expr),
            Expr::Field(_) | Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), .. }) => {
                self.place(expr)
            }
            Expr::Closure(_) => {
                let (outer, known) =
                    (std::mem::replace(&mut self.emitter.in_closure, true), self.locals.len());
                walk::parts_of_expr(expr, self);
                self.emitter.in_closure = outer;
                self.locals.truncate(known);
            }
            Expr::Struct(record) => {
                each(&mut record.fields, |field| field.colon_token = Some(Default::default()));
                walk::parts_of_expr(expr, self);
            }
            Expr::Macro(call) => self.in_macro(&mut call.mac),
            _ => walk::parts_of_expr(expr, self),
        }
    }

    fn visit_block(&mut self, block: &mut Block) {
        for statement in &mut block.stmts {
            match statement {
                Stmt::Expr(expr, _) => self.visit_expr(expr),
                Stmt::Macro(call) => self.in_macro(&mut call.mac),
                Stmt::Local(local) => {
                    // In `let xs = xs;` the second `xs` is still the input.
                    if let Some(init) = &mut local.init {
                        self.visit_expr(&mut init.expr);
                        if let Some((_, otherwise)) = &mut init.diverge {
                            self.visit_expr(otherwise);
                        }
                    }
                    self.visit_pattern(&mut local.pat);
                }
                Stmt::Item(_) => {}
            }
        }
    }

    fn visit_pattern(&mut self, pattern: &mut Pat) {
        if let Pat::Ident(named) = pattern {
            self.locals.push(unraw(&named.ident));
        }
        walk::parts_of_pattern(pattern, self);
    }
}

fn is_assignment(op: &BinOp) -> bool {
    op.to_token_stream().to_string().ends_with('=')
}
