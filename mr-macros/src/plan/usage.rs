//! Which outputs an expression reads.

use mr_syntax::print;
use mr_syntax::relation::is_shorthand;
use mr_syntax::tokens::{expressions, mentions, split_at_commas};
use proc_macro2::TokenStream;
use syn::Expr;
use syn::visit::{self, Visit};

/// The outputs that an expression reads.
#[derive(Default)]
pub struct Usage {
    /// `f`, `after(x)`, or `f(..)` with the source's own arguments.
    pub source: bool,
    /// `f2`, `after2(x)`, or `eq(..)` and the like.
    pub follow_up: bool,
    /// The `x` of each `after(x)` and `after2(x)`.
    pub states: Vec<String>,
    /// The text of the arguments of each other `f(..)`.
    pub calls: Vec<Vec<String>>,
}

impl Usage {
    /// `output` is the name of `f`, and `labels` are those of the function's parameters.
    pub fn of(expr: &Expr, output: &str, labels: &[String]) -> Usage {
        let mut usage = Usage::default();
        for mention in mentions(expr) {
            usage.follow_up |= is_shorthand(&mention) && mention.name != output;
            match (mention.name.as_str(), mention.arguments) {
                (name, None) if name == output => usage.source = true,
                (name, _) if name.strip_suffix('2') == Some(output) => usage.follow_up = true,
                (name, Some(arguments)) if name == output => {
                    let arguments = split_at_commas(arguments).into_iter().map(TokenStream::from_iter);
                    let arguments: Vec<String> =
                        arguments.map(|argument| print::expression(&argument)).collect();
                    if arguments == labels
                        && !Binders::of(expr).names.iter().any(|name| labels.contains(name))
                    {
                        usage.source = true;
                    } else {
                        usage.calls.push(arguments);
                    }
                }
                (name @ ("after" | "after2"), Some(state)) => {
                    usage.states.push(state.to_string());
                    usage.source |= name == "after";
                    usage.follow_up |= name == "after2";
                }
                _ => {}
            }
        }
        usage
    }

    pub fn any_follow_up(&self) -> bool {
        self.follow_up || !self.calls.is_empty()
    }

    pub fn any_output(&self) -> bool {
        self.source || self.any_follow_up()
    }
}

/// What an expression declares, also in the arguments of its macros.
#[derive(Default)]
pub struct Binders {
    /// The names that its patterns bind.
    pub names: Vec<String>,
    pub has_closure: bool,
}

impl Binders {
    pub fn of(expr: &Expr) -> Binders {
        let mut binders = Binders::default();
        binders.visit_expr(expr);
        binders
    }
}

impl Visit<'_> for Binders {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.names.push(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        self.has_closure = true;
        visit::visit_expr_closure(self, closure);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        for argument in &expressions(call.tokens.clone()).unwrap_or_default() {
            self.visit_expr(argument);
        }
    }
}
