//! The five operations of arithmetic.

use proc_macro2::{Punct, Spacing, Span, TokenStream, TokenTree};
use syn::BinOp;

/// One of `+ - * / %`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Arithmetic {
    pub fn of(op: &BinOp) -> Option<Self> {
        match op {
            BinOp::Add(_) => Some(Self::Add),
            BinOp::Sub(_) => Some(Self::Sub),
            BinOp::Mul(_) => Some(Self::Mul),
            BinOp::Div(_) => Some(Self::Div),
            BinOp::Rem(_) => Some(Self::Rem),
            _ => None,
        }
    }

    /// Rust's own operator.
    pub fn sign(self) -> char {
        match self {
            Self::Add => '+',
            Self::Sub => '-',
            Self::Mul => '*',
            Self::Div => '/',
            Self::Rem => '%',
        }
    }

    /// Its sign, as a token.
    pub fn token(self, span: Span) -> TokenStream {
        let mut sign = Punct::new(self.sign(), Spacing::Alone);
        sign.set_span(span);
        TokenTree::from(sign).into()
    }

    // Discovery calls this in its innermost loop.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left * right,
            Self::Div => left / right,
            Self::Rem => left % right,
        }
    }

    /// `None` if the result is no `i128`.
    pub fn apply_exactly(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => (left.checked_rem(right)? == 0).then(|| left / right),
            Self::Rem => left.checked_rem(right),
        }
    }

    pub fn inverse(self) -> Option<Self> {
        match self {
            Self::Add => Some(Self::Sub),
            Self::Sub => Some(Self::Add),
            Self::Mul => Some(Self::Div),
            Self::Div => Some(Self::Mul),
            Self::Rem => None,
        }
    }
}
