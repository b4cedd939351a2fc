//! Numbers as they are written, which the language reads as exact decimals.

use proc_macro2::{Span, TokenTree};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, UnOp};

use crate::tokens::{any_token, bare};

/// A numeric literal, with its sign.
#[derive(Clone, Copy)]
pub struct Literal {
    /// The nearest float.
    pub nearest: f64,
    /// Its magnitude, unless it has too many digits or too wide an exponent for exact arithmetic.
    pub exact: Option<Fraction>,
    /// A suffix, as in `1u8`, gives a literal a Rust type.
    pub has_suffix: bool,
    pub span: Span,
}

/// A fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub numerator: u128,
    pub denominator: u128,
}

impl Literal {
    pub fn whole(value: u32) -> Self {
        let exact = Some(Fraction { numerator: value.into(), denominator: 1 });
        Self { nearest: value.into(), exact, has_suffix: false, span: Span::call_site() }
    }

    /// The number that `expr` is, with or without a suffix.
    pub fn parse(expr: &Expr) -> Option<Self> {
        let (digits, exact, suffix) = match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                return Self::parse(&unary.expr).map(|inner| Self { nearest: -inner.nearest, ..inner });
            }
            Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => {
                let exact = Fraction { numerator: int.base10_parse().ok()?, denominator: 1 };
                (int.base10_digits(), Some(exact), int.suffix())
            }
            Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) => {
                let digits = float.base10_digits();
                (digits, Fraction::of_decimal(digits.trim_start_matches('-')), float.suffix())
            }
            _ => return None,
        };
        let nearest = digits.parse().ok().filter(|nearest: &f64| nearest.is_finite())?;
        Some(Self { nearest, exact, has_suffix: !suffix.is_empty(), span: expr.span() })
    }

    /// The number that `expr` is, if it has no suffix and so can take any numeric type.
    pub fn untyped(expr: &Expr) -> Option<Self> {
        Self::parse(expr).filter(|literal| !literal.has_suffix)
    }
}

impl Fraction {
    fn of_decimal(decimal: &str) -> Option<Self> {
        let (digits, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
        let (whole, places) = digits.split_once('.').unwrap_or((digits, ""));
        let power = exponent.parse::<i32>().ok()?.checked_sub(places.len() as i32)?;
        let digits: u128 = format!("{whole}{places}").parse().ok()?;
        let scale = 10u128.checked_pow(power.unsigned_abs())?;
        let (above, below) = if power < 0 { (digits, scale) } else { (digits.checked_mul(scale)?, 1) };
        let common = greatest_common_divisor(above, below);
        let (numerator, denominator) = (above / common, below / common);
        (numerator.max(denominator) <= 10u128.pow(19)).then_some(Self { numerator, denominator })
    }
}

fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

pub fn has_float_literal(expr: &Expr) -> bool {
    any_token(
        expr,
        &|token| matches!(token, TokenTree::Literal(literal) if matches!(Lit::new(literal.clone()), Lit::Float(_))),
    )
}

#[test]
fn a_decimal_is_an_exact_fraction_while_it_fits() {
    let exact = |text| Literal::parse(&syn::parse_str(text).unwrap()).unwrap().exact;
    assert_eq!(exact("-0.125"), Some(Fraction { numerator: 1, denominator: 8 }));
    assert_eq!(exact("2.5e3f32"), Some(Fraction { numerator: 2500, denominator: 1 }));
    assert_eq!(exact("1e-30"), None);
}
