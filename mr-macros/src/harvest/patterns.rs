//! Patterns, which both compare and bind, and the macros that hold them.

use super::{Flow, Harvest};
use crate::lists::each;
use crate::tokens::{copy, last_name, unraw};
use crate::walk::{self, Visitor};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Lit, Macro, Pat, Token};

impl Harvest {
    pub(super) fn arms(&mut self, choice: &mut syn::ExprMatch) -> Flow {
        let mut parts = Vec::new();
        if let Expr::Tuple(tuple) = &mut *choice.expr {
            each(&mut tuple.elems, |part| parts.push(self.flow(part)));
        }
        let (whole, mut result) = (self.flow(&mut choice.expr), Flow::default());
        for arm in &mut choice.arms {
            match &mut arm.pat {
                Pat::Tuple(tuple) if tuple.elems.len() == parts.len() => {
                    for (at, part) in parts.iter().enumerate() {
                        self.pattern(&mut tuple.elems[at], part, true);
                    }
                }
                pattern => self.pattern(pattern, &whole, true),
            }
            result.add(self.flow(&mut arm.body));
        }
        result
    }

    /// In a pattern that may fail, a name in capitals is a constant.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, value: &Flow, refutable: bool) {
        let compared = match pattern {
            Pat::Lit(_) | Pat::Path(_) => self.flow(&mut copy(pattern)),
            Pat::Range(range) => self.range(range),
            Pat::Ident(named)
                if refutable
                    && named.subpat.is_none()
                    && unraw(&named.ident).len() > 1
                    && self.is_named_constant(&named.ident.clone().into()) =>
            {
                self.constant(named.ident.to_token_stream())
            }
            _ => {
                if let Pat::Ident(named) = pattern {
                    self.bind(&named.ident, value.clone());
                }
                return walk::parts_of_pattern(pattern, &mut InPattern { harvest: self, value, refutable });
            }
        };
        self.meet(&compared, value);
    }

    /// The inside of a `matches!`.
    fn tested(&mut self, input: ParseStream) -> syn::Result<Flow> {
        let value = self.flow(&mut input.parse()?);
        input.parse::<Token![,]>()?;
        self.pattern(&mut Pat::parse_multi_with_leading_vert(input)?, &value, true);
        let has_guard = input.parse::<Option<Token![if]>>()?.is_some();
        let guard = if has_guard { self.flow(&mut input.parse()?) } else { Flow::default() };
        input.parse::<Option<Token![,]>>()?;
        Ok(guard.summed())
    }

    pub(super) fn in_macro(&mut self, call: &Macro) -> Flow {
        let name = last_name(&call.path);
        if name == "matches" {
            return (|input: ParseStream| self.tested(input)).parse2(call.tokens.clone()).unwrap_or_default();
        }
        let mut arguments = crate::parse::expressions(call.tokens.clone()).unwrap_or_default();
        let mut all = |harvest: &mut Self| {
            let mut all = Flow::default();
            for argument in &mut arguments {
                // A string here is a message or a format.
                if name == "vec" || !matches!(argument, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. })) {
                    all.add(harvest.flow(argument));
                }
            }
            all
        };
        // Any other macro may give the names in it a meaning of its own.
        if name == "vec" || name.contains("assert") || name == "ensure" {
            all(self)
        } else {
            self.in_doubt(&mut |harvest| _ = all(harvest))
        }
    }
}

/// Hands the patterns inside a pattern, and its guard, back to the harvest.
struct InPattern<'a> {
    harvest: &'a mut Harvest,
    value: &'a Flow,
    refutable: bool,
}

impl Visitor for InPattern<'_> {
    fn visit_pattern(&mut self, pattern: &mut Pat) {
        self.harvest.pattern(pattern, self.value, self.refutable);
    }

    fn visit_expr(&mut self, guard: &mut Expr) {
        self.harvest.flow(guard);
    }

    fn visit_block(&mut self, _: &mut Block) {}
}
