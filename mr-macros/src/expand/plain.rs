//! Closures, macros and blocks, which are plain Rust. Only two things change in them: `f(..)` and `after(..)` are ours,
//! and an input is cloned where it would be moved.

use super::scope::Emitter;
use crate::tokens::{as_ident, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Ident, Token};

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
    .any(|word| name.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('_')))
}

struct Plain<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    /// The names that patterns have bound, which hide inputs.
    locals: Vec<String>,
}

impl Emitter<'_> {
    pub(super) fn plain(&mut self, expr: &Expr) -> TokenStream {
        let mut expr = expr.clone();
        Plain { emitter: self, locals: Vec::new() }.visit_expr_mut(&mut expr);
        expr.into_token_stream()
    }

    pub(super) fn plain_block(&mut self, block: &Block) -> TokenStream {
        let mut block = block.clone();
        Plain { emitter: self, locals: Vec::new() }.visit_block_mut(&mut block);
        block.into_token_stream()
    }
}

impl Plain<'_, '_> {
    fn is_input(&self, expr: &Expr) -> bool {
        self.emitter.root_of(expr).is_some_and(|root| !self.locals.contains(&root))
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
                self.visit_expr_mut(&mut index.index);
            }
            _ if self.emitter.is_source_call(expr) => *expr = Expr::Verbatim(self.emitter.place(expr)),
            _ => self.visit_expr_mut(expr),
        }
    }

    fn own_call(&mut self, call: &mut syn::ExprCall) -> Option<TokenStream> {
        as_ident(&call.func).filter(|name| !self.locals.contains(&unraw(name)))?;
        // The arguments may name a closure's variables, which hide inputs of the same name.
        let frame = self.emitter.frame.clone();
        self.emitter.frame.bindings.retain(|binding| !self.locals.contains(&unraw(&binding.ident)));
        self.emitter.locals = self.locals.clone();
        let code = self.emitter.own_call(call);
        (self.emitter.frame, self.emitter.locals) = (frame, Vec::new());
        code
    }
}

impl VisitMut for Plain<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_hidden_call = matches!(expr, Expr::Call(call) if call.args.iter().filter_map(as_ident).any(|name| self.locals.contains(&unraw(name))));
        if self.is_input(expr) && !is_hidden_call && !matches!(expr, Expr::Index(_) | Expr::Unary(_)) {
            let whole = expr.clone();
            self.place(expr);
            return *expr = Expr::Verbatim(self.emitter.without_moving(&whole, expr.to_token_stream()));
        }
        match expr {
            Expr::Call(call) => match self.own_call(call) {
                Some(code) => *expr = Expr::Verbatim(quote!((#code))),
                None => call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument)),
            },
            Expr::MethodCall(call) => {
                if consumes(&call.method) {
                    self.visit_expr_mut(&mut call.receiver)
                } else {
                    self.place(&mut call.receiver)
                }
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::Binary(binary)
                if super::relation::comparison_of(binary.op).is_some() || is_assignment(binary.op) =>
            {
                self.place(&mut binary.left);
                self.place(&mut binary.right);
            }
            Expr::Assign(assignment) => {
                self.place(&mut assignment.left);
                self.visit_expr_mut(&mut assignment.right);
            }
            Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => self.place(expr),
            Expr::Field(_) | Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), .. }) => {
                self.place(expr)
            }
            Expr::Closure(_) => {
                let (outer, known) =
                    (std::mem::replace(&mut self.emitter.in_closure, true), self.locals.len());
                visit_mut::visit_expr_mut(self, expr);
                self.emitter.in_closure = outer;
                self.locals.truncate(known);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        // In `let xs = xs;` the second `xs` is still the input.
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.locals.push(unraw(&pattern.ident));
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token = Some(Default::default());
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let usage = self.emitter.usage(&call.tokens);
        let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else {
            return;
        };
        if call.path.is_ident("vec") {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        } else if usage.calls > 0 || usage.states {
            arguments.iter_mut().for_each(|argument| self.place(argument));
        } else {
            return;
        }
        call.tokens = arguments.into_token_stream();
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_path_mut(&mut self, _: &mut syn::Path) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn is_assignment(op: BinOp) -> bool {
    op.to_token_stream().to_string().ends_with('=')
}
