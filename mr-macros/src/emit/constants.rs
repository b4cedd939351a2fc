//! Hands harvested constants to the generators.

use super::primitive::literal;
use super::term::operator;
use crate::harvest::{Constant, Harvest};
use mr_syntax::literal::Literal;
use mr_syntax::operator::Arithmetic;
use mr_syntax::tokens::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

/// Statements that add a harvest to the runtime's `Constants`. Exact literals go in one call, which compiles faster.
pub fn add_to(constants: &TokenStream, harvest: &Harvest) -> TokenStream {
    let (mut literals, mut code) = (Vec::new(), TokenStream::new());
    for Constant { expr, directly, indirectly } in &harvest.constants {
        if let Some(exact) = Literal::parse(expr).filter(|it| it.exact.is_some()).as_ref().map(literal) {
            literals.push(quote!((#exact, #directly, #indirectly)));
        } else {
            let value = value_of(expr);
            code.extend(quote!(#constants.add(#value, #directly, #indirectly);));
        }
    }
    for length in harvest.lengths.iter().map(value_of) {
        code.extend(quote!(#constants.add_lengths(#length);));
    }
    if harvest.is_cut_short {
        code.extend(quote!(#constants.is_cut_short = true;));
    }
    let texts = &harvest.texts;
    if !literals.is_empty() || !texts.is_empty() {
        code.extend(quote!(#constants.literals(&[#(#literals),*], &[#(#texts),*]);));
    }
    code
}

/// Works a constant out at run time, when the types of the named ones are known.
fn value_of(expr: &Expr) -> TokenStream {
    let read = |value: TokenStream| quote!(__mr::constant(&#value).mr_found(&#value));
    let folded = |left, arithmetic: Option<Arithmetic>, right| {
        let operator = arithmetic.map(operator);
        quote!(#left.fold(#operator, #right))
    };
    match (Literal::parse(expr), bare(expr)) {
        (Some(number), _) => read(literal(&number)),
        (_, Expr::Unary(negated)) => {
            folded(value_of(&negated.expr), Some(Arithmetic::Mul), read(quote!(__mr::Minus)))
        }
        (_, Expr::Binary(binary)) => {
            folded(value_of(&binary.left), Arithmetic::of(&binary.op), value_of(&binary.right))
        }
        // A literal that no number type holds is an error in the body, which need not be told twice.
        (_, Expr::Lit(_)) => read(quote!(())),
        (_, path) => read(quote!(#path)),
    }
}
