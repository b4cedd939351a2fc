//! The code that hands harvested constants to the generator.

use super::literal::literal;
use super::value::{Operator, arithmetic_operator};
use crate::harvest::{Constant, Harvest};
use crate::tokens::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

fn found(expr: &Expr) -> TokenStream {
    let read = |value: TokenStream| quote!(__mr::constant(&#value).mr_found(&#value));
    let folded = |left, operator: Option<Operator>, right| quote!(#left.fold(#operator, #right));
    match (literal(expr, true), bare(expr)) {
        (Some(literal), _) => read(literal.code()),
        (_, Expr::Unary(negated)) => {
            folded(found(&negated.expr), Some(Operator::Mul), read(quote!(__mr::Minus)))
        }
        (_, Expr::Binary(binary)) => {
            folded(found(&binary.left), arithmetic_operator(&binary.op), found(&binary.right))
        }
        // A literal that no number type holds is an error in the body, which need not be told twice.
        (_, Expr::Lit(_)) => read(quote!(())),
        (_, path) => read(quote!(#path)),
    }
}

pub fn code(harvest: &Harvest, constants: &TokenStream) -> TokenStream {
    let (mut literals, mut code) = (Vec::new(), TokenStream::new());
    for Constant { expr, directly, indirectly, .. } in &harvest.constants {
        let compared = quote!(#directly, #indirectly);
        match literal(expr, true) {
            Some(literal) if literal.is_exact() => {
                let literal = literal.code();
                literals.push(quote!((#literal, #compared)));
            }
            _ => {
                let found = found(expr);
                code.extend(quote!(#constants.add(#found, #compared);));
            }
        }
    }
    let texts = &harvest.texts;
    if !literals.is_empty() || !texts.is_empty() {
        code.extend(quote!(#constants.literals(&[#(#literals),*], &[#(#texts),*]);));
    }
    code
}
