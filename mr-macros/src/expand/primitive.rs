//! Arithmetic whose types the signature spells out as primitive numbers.
//!
//! It means what the runtime's ladders would choose for those types. Naming that choice directly takes a fraction of
//! the time to compile, and less to run. Whatever is not recognised here goes through the ladders.

use super::literal::{Literal, literal};
use super::scope::{Emitter, Use, View};
use super::value::{Operator, arithmetic_operator};
use crate::signature::Primitive;
use crate::tokens::{as_ident, bare};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, UnOp};

/// An expression whose value is a number that is `Copy`.
pub struct Number {
    pub code: TokenStream,
    kind: Kind,
}

enum Kind {
    /// The result of arithmetic on integers counts as an integer, and on any float as a double.
    Like(Primitive),
    /// A literal, with its code as an `f64`.
    Literal(TokenStream),
}

impl Number {
    pub fn of(code: TokenStream, primitive: Primitive) -> Number {
        Number { code, kind: Kind::Like(primitive) }
    }

    pub fn literal(literal: &Literal) -> Number {
        let kind =
            if literal.is_exact() { Kind::Literal(literal.float()) } else { Kind::Like(Primitive::Double) };
        Number { code: literal.code(), kind }
    }

    pub fn minus() -> Number {
        Number::of(quote!(__mr::Minus), Primitive::Integer)
    }

    fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Like(Primitive::Single | Primitive::Double))
    }

    fn as_double(&self) -> Option<&TokenStream> {
        match &self.kind {
            Kind::Like(Primitive::Double) => Some(&self.code),
            Kind::Literal(float) => Some(float),
            Kind::Like(_) => None,
        }
    }

    pub fn apply(&self, operator: Operator, other: &Number, span: Span) -> Number {
        let is_float = self.is_float() || other.is_float();
        let code = match (self.as_double(), operator, other.as_double()) {
            (Some(left), Operator::Add | Operator::Sub | Operator::Mul, Some(right)) if is_float => {
                quote_spanned!(span=> __mr::on_doubles(#operator, #left, #right))
            }
            _ => {
                let (left, right) = (&self.code, &other.code);
                quote_spanned!(span=> __mr::on_numbers(#operator, #left, #right))
            }
        };
        Number::of(code, if is_float { Primitive::Double } else { Primitive::Integer })
    }
}

impl Emitter<'_> {
    /// `None` too for an expression that has a fault, which the general code then tells.
    pub(super) fn primitive(&self, expr: &Expr) -> Option<Number> {
        if let Some(literal) = literal(expr, false) {
            return Some(Number::literal(&literal));
        }
        match bare(expr) {
            Expr::Binary(binary) if !self.is_doubtful_division(binary) => {
                let (operator, left) = (arithmetic_operator(&binary.op)?, self.primitive(&binary.left)?);
                Some(left.apply(operator, &self.primitive(&binary.right)?, binary.op.span()))
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Some(self.primitive(&unary.expr)?.apply(Operator::Mul, &Number::minus(), unary.op.span()))
            }
            _ if self.may_shadow || self.purpose == Use::Setting => None,
            _ => {
                let name = as_ident(expr)?;
                let primitive = match self.binding(name) {
                    Some(binding) if matches!(binding.view, View::Value) => binding.primitive,
                    None if self.purpose == Use::Relation && self.is_output(name) => self.callee().returns,
                    _ => None,
                };
                Some(Number::of(name.to_token_stream(), primitive?))
            }
        }
    }
}
