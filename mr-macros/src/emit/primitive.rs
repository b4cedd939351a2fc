//! Literals, and the fast path for arithmetic on types that are spelt as primitive numbers.
//!
//! Elsewhere the compiler picks how to add or compare two types, by method lookup in the runtime. For primitive numbers
//! the macro names the same choice directly, which is cheaper to compile and to run; see docs/performance.md.

use super::term::operator;
use crate::ir::{Kind, Term};
use crate::signature::Primitive;
use mr_syntax::literal::{Fraction, Literal};
use mr_syntax::operator::Arithmetic;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

pub fn literal(literal: &Literal) -> TokenStream {
    let (nearest, is_negative) = (float(literal.nearest), literal.nearest < 0.0);
    match literal.exact {
        Some(Fraction { numerator, denominator }) => {
            quote_spanned!(literal.span=> __mr::Literal(#nearest, #is_negative, #numerator, #denominator))
        }
        None => quote_spanned!(literal.span=> (#nearest)),
    }
}

fn float(value: f64) -> TokenStream {
    // Clippy refuses a literal near π even in generated code, where the user cannot allow it.
    let (is_plain, bits) = ((value * 4.0).fract() == 0.0, value.to_bits());
    if is_plain { quote!(#value) } else { quote!(const { ::core::primitive::f64::from_bits(#bits) }) }
}

/// Code whose value is a number that is `Copy`.
pub struct Number {
    pub code: TokenStream,
    /// An exact literal is no float, since it stays exact beside an integer.
    is_float: bool,
    /// Its value as an `f64`, if that needs no conversion.
    as_f64: Option<TokenStream>,
}

impl Number {
    pub fn of(term: &Term) -> Option<Number> {
        match &*term.kind {
            Kind::Literal(it) => Some(Number {
                code: literal(it),
                is_float: it.exact.is_none(),
                as_f64: Some(float(it.nearest)),
            }),
            Kind::MinusOne => Some(Number::new(quote!(__mr::Minus), Primitive::Integer)),
            Kind::Primitive(place, primitive) => Some(Number::new(place.to_token_stream(), *primitive)),
            Kind::Arithmetic { operator: arithmetic, left, right, if_integers: None } => {
                let (left, right, op) = (Number::of(left)?, Number::of(right)?, operator(*arithmetic));
                let is_float = left.is_float || right.is_float;
                let code = match (left.as_f64, arithmetic, right.as_f64) {
                    (Some(left), Arithmetic::Add | Arithmetic::Sub | Arithmetic::Mul, Some(right))
                        if is_float =>
                    {
                        quote_spanned!(term.span=> __mr::on_doubles(#op, #left, #right))
                    }
                    _ => {
                        let (left, right) = (left.code, right.code);
                        quote_spanned!(term.span=> __mr::on_numbers(#op, #left, #right))
                    }
                };
                Some(Number::new(code, if is_float { Primitive::F64 } else { Primitive::Integer }))
            }
            _ => None,
        }
    }

    fn new(code: TokenStream, primitive: Primitive) -> Number {
        let as_f64 = (primitive == Primitive::F64).then(|| code.clone());
        Number { code, is_float: primitive != Primitive::Integer, as_f64 }
    }
}
