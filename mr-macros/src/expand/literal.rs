//! Numbers as they are written, which the language reads as exact decimals.

use crate::lists::pieces;
use crate::tokens::{any_token, bare};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit, UnOp};

/// A number as it was written.
pub struct Literal {
    pub nearest: f64,
    /// Its numerator and denominator, unless it has too many digits or too wide an exponent for exact arithmetic.
    exact: Option<(u128, u128)>,
    span: Span,
}

impl Literal {
    pub fn whole(value: u8) -> Literal {
        Literal { nearest: value.into(), exact: Some((value.into(), 1)), span: Span::call_site() }
    }

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    pub fn float(&self) -> TokenStream {
        let (value, bits) = (self.nearest, self.nearest.to_bits());
        // Clippy refuses a literal near π even in generated code, where the user cannot allow it.
        let is_plain = (value * 4.0).fract() == 0.0;
        if is_plain { quote!(#value) } else { quote!(const { ::core::primitive::f64::from_bits(#bits) }) }
    }

    pub fn code(&self) -> TokenStream {
        let (nearest, negative) = (self.float(), self.nearest < 0.0);
        match self.exact {
            Some((numerator, denominator)) => {
                quote_spanned!(self.span=> __mr::Literal(#nearest, #negative, #numerator, #denominator))
            }
            None => quote_spanned!(self.span=> (#nearest)),
        }
    }
}

fn fraction(decimal: &str) -> Option<(u128, u128)> {
    let halves = |text, is_gap| {
        let pieces = pieces(text, is_gap);
        (pieces[0], pieces.get(1).copied())
    };
    let (digits, exponent) = halves(decimal, |c| c == 'e' || c == 'E');
    let (whole, places) = halves(digits, |c| c == '.');
    let (exponent, places) = (exponent.unwrap_or("0"), places.unwrap_or(""));
    let power = exponent.parse::<i32>().ok()?.checked_sub(places.len() as i32)?;
    let (digits, scale): (u128, _) =
        (format!("{whole}{places}").parse().ok()?, 10u128.checked_pow(power.unsigned_abs())?);
    let (numerator, denominator) = if power < 0 { (digits, scale) } else { (digits.checked_mul(scale)?, 1) };
    let (mut common, mut rest) = (numerator, denominator);
    while rest != 0 {
        (common, rest) = (rest, common % rest);
    }
    let (numerator, denominator) = (numerator / common, denominator / common);
    (numerator.max(denominator) <= 10u128.pow(19)).then_some((numerator, denominator))
}

/// A suffix gives a literal a Rust type, so it counts here only `with_suffix`.
pub fn literal(expr: &Expr, with_suffix: bool) -> Option<Literal> {
    let (digits, exact, suffix) = match bare(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            return literal(&unary.expr, with_suffix)
                .map(|inner| Literal { nearest: -inner.nearest, ..inner });
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => {
            (int.base10_digits(), Some((int.base10_parse().ok()?, 1)), int.suffix())
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Float(float), .. }) => {
            (float.base10_digits(), fraction(float.base10_digits().trim_start_matches('-')), float.suffix())
        }
        _ => return None,
    };
    let nearest = digits.parse().ok().filter(|nearest: &f64| nearest.is_finite())?;
    (with_suffix || suffix.is_empty()).then(|| Literal { nearest, exact, span: expr.span() })
}

pub fn has_float_literal(expr: &Expr) -> bool {
    any_token(
        expr,
        &|token| matches!(token, TokenTree::Literal(literal) if matches!(Lit::new(literal.clone()), Lit::Float(_))),
    )
}
