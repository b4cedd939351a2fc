//! The code that hands harvested constants to the generator.

use super::literal::literal;
use super::value::arithmetic_operator;
use crate::harvest::{Constant, Harvest};
use crate::tokens::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

fn found(expr: &Expr, rt: &TokenStream) -> TokenStream {
    let read = |value: TokenStream| quote!(#rt::constant(&#value).mr_found(&#value));
    let folded = |left, operation, right| quote!(#left.fold(#rt::Operation::#operation, #right));
    match (literal(expr, true).map(|literal| literal.code(rt)), bare(expr)) {
        (Some(literal), _) => read(literal),
        (_, Expr::Unary(negated)) => folded(found(&negated.expr, rt), quote!(Mul), read(quote!(#rt::Minus))),
        (_, Expr::Binary(binary)) => folded(
            found(&binary.left, rt),
            arithmetic_operator(binary.op).unwrap_or_default(),
            found(&binary.right, rt),
        ),
        // A literal that no number type holds is an error in the body, which need not be told twice.
        (_, Expr::Lit(_)) => read(quote!(())),
        (_, path) => read(quote!(#path)),
    }
}

pub fn code(harvest: &Harvest, constants: &TokenStream, rt: &TokenStream) -> TokenStream {
    let (mut literals, mut code) = (Vec::new(), TokenStream::new());
    for Constant { expr, directly, indirectly } in &harvest.constants {
        let compared = quote!(#rt::Compared { directly: #directly, indirectly: #indirectly });
        match literal(expr, true).filter(|literal| literal.is_exact()) {
            Some(literal) => {
                let literal = literal.code(rt);
                literals.push(quote!((#literal, #compared)));
            }
            None => {
                let found = found(expr, rt);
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
