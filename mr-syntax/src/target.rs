//! The places that a `dmo` changes and that a `domain` limits.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprRange, Ident, Member, UnOp};

use crate::print;
use crate::tokens::{as_ident, bare};

/// A parameter or a part of one, such as `a`, `self.width`, `xs[0]` or `lines[..].qty`.
#[derive(Clone)]
pub struct Target {
    pub root: Ident,
    /// The way from the root to the part.
    pub path: Vec<Access>,
    /// Its text, without parentheses or `*`.
    pub text: String,
    /// As it was written.
    pub expr: Expr,
}

/// One step into a value.
#[derive(Clone)]
pub enum Access {
    Field(Member),
    Index(Box<Expr>),
    /// `[..]`, which stands for every item.
    Each,
}

impl Access {
    /// The name or number of the field, or the text of the index.
    pub fn name(&self) -> String {
        match self {
            Self::Field(member) => member.to_token_stream().to_string(),
            Self::Index(index) => print::expression(index),
            Self::Each => "..".into(),
        }
    }

    fn of_index(index: &Expr) -> Self {
        match index {
            Expr::Range(ExprRange { start: None, end: None, .. }) => Self::Each,
            _ => Self::Index(Box::new(index.clone())),
        }
    }

    /// Whether the two may lead to one place.
    fn meets(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Each, _) | (_, Self::Each)) || self.name() == other.name()
    }
}

impl ToTokens for Access {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Field(member) => quote!(.#member),
            Self::Index(index) => quote!([#index]),
            Self::Each => quote!([..]),
        });
    }
}

impl Target {
    pub fn parse(expr: &Expr) -> Option<Self> {
        let (mut target, access) = match bare(expr) {
            Expr::Field(field) => (Self::parse(&field.base)?, Access::Field(field.member.clone())),
            Expr::Index(index) => (Self::parse(&index.expr)?, Access::of_index(&index.index)),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => return Self::parse(&unary.expr),
            name => {
                let root = as_ident(name)?.clone();
                return Some(Self { text: root.to_string(), root, path: Vec::new(), expr: name.clone() });
            }
        };
        target.text += &match &access {
            Access::Field(_) => format!(".{}", access.name()),
            Access::Index(_) | Access::Each => format!("[{}]", access.name()),
        };
        target.path.push(access);
        Some(Self { expr: expr.clone(), ..target })
    }

    /// Whether the two are one place, or one is a part of the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.root == other.root && self.path.iter().zip(&other.path).all(|(a, b)| a.meets(b))
    }

    /// Whether it has a `[..]`, and so is a place in every item.
    pub fn is_in_each_item(&self) -> bool {
        self.path.iter().any(|access| matches!(access, Access::Each))
    }

    /// Whether it is the same place in every group, as `xs[0]` is and `xs[i]` is not.
    pub fn is_fixed(&self) -> bool {
        self.path.iter().all(|access| match access {
            Access::Field(_) | Access::Each => true,
            Access::Index(index) => matches!(bare(index), Expr::Lit(_)),
        })
    }
}

impl ToTokens for Target {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.expr.to_tokens(tokens);
    }
}
