//! The names that one function body uses.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Expr;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};

use crate::source::syntax::{last_name, macro_arguments, type_name};

/// What a visit of a body has found.
#[derive(Default)]
pub struct Uses {
    pub paths: BTreeSet<Vec<String>>,
    /// Variables, which hide functions of the same name unless they are called.
    pub bound: BTreeSet<String>,
    called: BTreeSet<String>,
    pub methods: BTreeSet<String>,
    /// Those called on `self`.
    pub own_methods: BTreeSet<String>,
    /// Macro calls and constants, whose names are all that can be known.
    pub unparsed: TokenStream,
}

impl<'ast> Visit<'ast> for Uses {
    fn visit_item(&mut self, _: &'ast syn::Item) {}

    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        let name = pattern.ident.unraw().to_string();
        if !self.called.contains(&name) {
            self.bound.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_call(&mut self, call: &'ast syn::ExprCall) {
        if let Expr::Path(callee) = &*call.func {
            self.bound.remove(&last_name(&callee.path));
            self.called.insert(last_name(&callee.path));
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_path(&mut self, expr: &'ast syn::ExprPath) {
        let mut path: Vec<_> = expr.path.segments.iter().map(|step| step.ident.unraw().to_string()).collect();
        if let (Some(qself), 1) = (&expr.qself, path.len()) {
            path.insert(0, type_name(&qself.ty));
        }
        if !last_name(&expr.path).contains(char::is_lowercase) {
            expr.path.segments.last().to_tokens(&mut self.unparsed);
        }
        self.paths.insert(path);
    }

    fn visit_expr_method_call(&mut self, call: &'ast syn::ExprMethodCall) {
        let name = call.method.unraw().to_string();
        if matches!(&*call.receiver, Expr::Path(receiver) if receiver.path.is_ident("self")) {
            self.own_methods.insert(name.clone());
        }
        self.methods.insert(name);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        call.path.segments.last().to_tokens(&mut self.unparsed);
        match macro_arguments(call) {
            Some(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            None => call.tokens.to_tokens(&mut self.unparsed),
        }
    }
}
