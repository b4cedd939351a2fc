//! Patterns, which both compare and bind, and the macros that hold them.

use super::{Flow, Harvest};
use crate::tokens::unraw;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Lit, Macro, Pat, Path, Token, parse_quote};

impl Harvest {
    pub(super) fn arms(&mut self, choice: &mut syn::ExprMatch) -> Flow {
        let parts: Vec<Flow> = if let Expr::Tuple(tuple) = &mut *choice.expr {
            tuple.elems.iter_mut().map(|part| self.flow(part)).collect()
        } else {
            Vec::new()
        };
        let (whole, mut result) = (self.flow(&mut choice.expr), Flow::default());
        for arm in &mut choice.arms {
            match &mut arm.pat {
                Pat::Tuple(tuple) if tuple.elems.len() == parts.len() => tuple
                    .elems
                    .iter_mut()
                    .zip(&parts)
                    .for_each(|(pattern, part)| self.pattern(pattern, part, true)),
                pattern => self.pattern(pattern, &whole, true),
            }
            result = result.or(self.flow(&mut arm.body));
        }
        result
    }

    /// In a pattern that may fail, a name in capitals is a constant.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, value: &Flow, refutable: bool) {
        let compared = match pattern {
            Pat::Lit(literal) => self.flow(&mut Expr::Lit(literal.clone())),
            Pat::Range(range) => self.flow(&mut Expr::Range(range.clone())),
            Pat::Path(path) => self.flow(&mut Expr::Path(path.clone())),
            Pat::Ident(named)
                if refutable
                    && named.subpat.is_none()
                    && unraw(&named.ident).len() > 1
                    && self.is_named_constant(&named.ident.clone().into()) =>
            {
                let name = &named.ident;
                self.constant(parse_quote!(#name))
            }
            _ => {
                if let Pat::Ident(named) = pattern {
                    self.locals.insert(unraw(&named.ident), value.clone());
                }
                return visit_mut::visit_pat_mut(&mut InPattern { harvest: self, value, refutable }, pattern);
            }
        };
        self.meet(&compared, value);
    }

    pub(super) fn in_macro(&mut self, call: &Macro) -> Flow {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let tested = |input: ParseStream| {
            let (value, _, pattern): (Expr, Token![,], _) =
                (input.parse()?, input.parse()?, Pat::parse_multi_with_leading_vert(input)?);
            let guard: Option<Expr> =
                input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
            input.parse::<Option<Token![,]>>().map(|_| (value, pattern, guard))
        };
        if name == "matches"
            && let Ok((mut value, mut pattern, mut guard)) = tested.parse2(call.tokens.clone())
        {
            let value = self.flow(&mut value);
            self.pattern(&mut pattern, &value, true);
            return self.all(&mut guard).summed();
        }
        let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else {
            return Flow::default();
        };
        // A string here is a message or a format.
        let arguments = arguments.iter_mut().filter(|argument| {
            name == "vec" || !matches!(argument, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }))
        });
        // Any other macro may give the names in it a meaning of its own.
        if name == "vec" || name.contains("assert") || name == "ensure" {
            self.all(arguments)
        } else {
            self.in_doubt(|harvest| _ = harvest.all(arguments))
        }
    }
}

/// Hands the patterns inside a pattern, and its guard, back to the harvest.
struct InPattern<'a> {
    harvest: &'a mut Harvest,
    value: &'a Flow,
    refutable: bool,
}

impl VisitMut for InPattern<'_> {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.harvest.pattern(pattern, self.value, self.refutable);
    }

    fn visit_expr_mut(&mut self, guard: &mut Expr) {
        self.harvest.flow(guard);
    }

    fn visit_path_mut(&mut self, _: &mut Path) {}

    fn visit_block_mut(&mut self, _: &mut Block) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
