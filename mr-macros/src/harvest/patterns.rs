//! Patterns, which both compare and bind, and the macros that hold them.

use super::{Flow, Harvester};
use mr_syntax::tokens::{expressions, last_name, unraw};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Expr, Lit, Macro, Pat, Token};

impl Harvester {
    pub(super) fn arms(&mut self, choice: &syn::ExprMatch) -> Flow {
        let parts: Vec<Flow> = match &*choice.expr {
            Expr::Tuple(tuple) => tuple.elems.iter().map(|part| self.flow(part)).collect(),
            _ => Vec::new(),
        };
        let (whole, mut result) = (self.flow(&choice.expr), Flow::default());
        for arm in &choice.arms {
            match &arm.pat {
                Pat::Tuple(tuple) if tuple.elems.len() == parts.len() => {
                    for (pattern, part) in tuple.elems.iter().zip(&parts) {
                        self.pattern(pattern, part, true);
                    }
                }
                pattern => self.pattern(pattern, &whole, true),
            }
            result = result.or(self.flow(&arm.body));
        }
        result
    }

    /// In a pattern that may fail, a name in capitals is a constant.
    pub(super) fn pattern(&mut self, pattern: &Pat, value: &Flow, is_refutable: bool) {
        match pattern {
            Pat::Tuple(pair) if value.is_enumerated && pair.elems.len() == 2 => {
                self.pattern(&pair.elems[0], &Flow::length(), is_refutable);
                self.pattern(&pair.elems[1], &Flow { is_enumerated: false, ..value.clone() }, is_refutable);
            }
            _ => PatternWalk { harvester: self, value, is_refutable }.visit_pat(pattern),
        }
    }

    fn is_constant(&self, path: &syn::Path) -> bool {
        self.is_named_constant(path) || self.written_value(path).is_some()
    }

    /// The inside of a `matches!`.
    fn matches(&mut self, input: ParseStream) -> syn::Result<Flow> {
        let value = self.flow(&input.parse()?);
        input.parse::<Token![,]>()?;
        self.pattern(&Pat::parse_multi_with_leading_vert(input)?, &value, true);
        let has_guard = input.parse::<Option<Token![if]>>()?.is_some();
        let guard = if has_guard { self.flow(&input.parse()?) } else { Flow::default() };
        input.parse::<Option<Token![,]>>()?;
        Ok(guard.summed())
    }

    pub(super) fn in_macro(&mut self, call: &Macro) -> Flow {
        let (name, tokens) = (last_name(&call.path), &call.tokens);
        if name == "matches" {
            return (|input: ParseStream| self.matches(input))
                .parse2(call.tokens.clone())
                .unwrap_or_default();
        }
        if name == "vec"
            && let Ok(array) = syn::parse2::<syn::ExprRepeat>(quote!([#tokens]))
        {
            return self.repeated(&array.expr, &array.len);
        }
        let mut arguments = expressions(call.tokens.clone()).unwrap_or_default();
        // A string here is a message or a format.
        arguments
            .retain(|it| name == "vec" || !matches!(it, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. })));
        if name == "vec" || name.contains("assert") || name == "ensure" {
            self.all(&arguments)
        } else {
            // Any other macro may give the names in it a meaning of its own.
            self.in_scope(true, |harvester| harvester.all(&arguments).computed())
        }
    }
}

/// Holds each part of a pattern against the value that the whole is matched with.
struct PatternWalk<'a> {
    harvester: &'a mut Harvester,
    value: &'a Flow,
    is_refutable: bool,
}

impl Visit<'_> for PatternWalk<'_> {
    fn visit_pat(&mut self, pattern: &Pat) {
        let harvester = &mut *self.harvester;
        let constant = match pattern {
            Pat::Lit(literal) => harvester.flow(&Expr::Lit(literal.clone())),
            Pat::Path(path) => harvester.flow(&Expr::Path(path.clone())),
            Pat::Range(range) => harvester.range(range),
            Pat::Ident(syn::PatIdent { ident, subpat: None, .. })
                if self.is_refutable
                    && unraw(ident).len() > 1
                    && harvester.is_constant(&ident.clone().into()) =>
            {
                harvester.flow(&syn::parse_quote!(#ident))
            }
            Pat::Type(typed) => return self.visit_pat(&typed.pat),
            _ => {
                if let Pat::Ident(named) = pattern {
                    harvester.locals.insert(unraw(&named.ident), self.value.clone());
                }
                return visit::visit_pat(self, pattern);
            }
        };
        harvester.compared(&constant, self.value);
    }

    fn visit_expr(&mut self, guard: &Expr) {
        self.harvester.flow(guard);
    }

    fn visit_path(&mut self, _: &syn::Path) {}
}
