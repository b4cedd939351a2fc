//! Finds the constants in a function's body and attributes, and which parameters each is compared with.
//!
//! A named constant is read by generated code, so one is taken only if that code is sure to compile.

mod blocks;
mod expressions;
mod patterns;

use crate::signature::{Function, generic_name};
use crate::tokens::{bare, has_word, unraw};
use quote::ToTokens;
use std::collections::HashMap;
use syn::{BinOp, Block, Expr, Lit, Path, UnOp, parse_quote};

const MOST_CONSTANTS: usize = 256;

pub struct Constant {
    /// Literals and named constants, with arithmetic.
    pub expr: Expr,
    /// The parameters that it is compared with, one bit each.
    pub directly: u64,
    pub indirectly: u64,
}

/// What a value is made of.
#[derive(Clone, Default)]
struct Flow {
    /// The parameters that it is, or is a part of.
    is: u64,
    /// The parameters that it is a sum or difference of. A factor at the size of a product would overflow it.
    from: u64,
    /// The constants that it may be.
    constants: Vec<usize>,
}

impl Flow {
    fn or(mut self, other: Flow) -> Flow {
        for constant in other.constants {
            if !self.constants.contains(&constant) {
                self.constants.push(constant);
            }
        }
        Flow { is: self.is | other.is, from: self.from | other.from, ..self }
    }

    fn summed(self) -> Flow {
        Flow { is: 0, from: self.is | self.from, constants: Vec::new() }
    }
}

#[derive(Default)]
pub struct Harvest {
    pub constants: Vec<Constant>,
    pub texts: Vec<String>,
    locals: HashMap<String, Flow>,
    /// Names that mean something else, or nothing, outside the body.
    hidden: Vec<String>,
    /// While this is above 0, no name is sure to mean the same outside.
    doubts: usize,
    has_cfg: bool,
    /// The type whose constants are safe to name.
    own_type: Option<String>,
}

impl Harvest {
    pub fn of_body(function: &Function, body: &Block) -> Harvest {
        let mut harvest = Harvest::new(function);
        for name in &function.names {
            harvest
                .locals
                .insert(unraw(&name.ident), Flow { is: 1 << name.parameter.min(63), ..Flow::default() });
        }
        harvest.has_cfg = has_word(body, "cfg");
        harvest.block(&mut body.clone());
        harvest
    }

    /// An attribute's comparisons take no parameter out of its window.
    pub fn of_expressions(
        function: &Function,
        others: impl Iterator<Item = String>,
        expressions: impl Iterator<Item = Expr>,
    ) -> Harvest {
        let mut harvest = Harvest::new(function);
        harvest.hidden.extend(function.names.iter().map(|name| unraw(&name.ident)).chain(others));
        expressions.for_each(|mut expr| _ = harvest.flow(&mut expr));
        harvest
    }

    fn new(function: &Function) -> Harvest {
        let plain_owner = function
            .owner
            .as_ref()
            .filter(|owner| owner.generics.params.is_empty() && owner.of_trait.is_none());
        Harvest {
            hidden: function.generics().map(|generic| unraw(generic_name(generic))).collect(),
            own_type: plain_owner.map(|owner| owner.of_type.to_token_stream().to_string()),
            ..Harvest::default()
        }
    }

    fn is_named_constant(&self, path: &Path) -> bool {
        let names: Vec<String> = path.segments.iter().map(|segment| unraw(&segment.ident)).collect();
        let Some((last, modules)) = names.split_last() else { return false };
        // Any other type might be generic, and then its constant cannot be named without its arguments.
        let is_plain = |name: &String| {
            name.starts_with(|c: char| c.is_lowercase() || c == '$')
                || self.own_type.as_ref().is_some_and(|own| name == "Self" || name == own)
        };
        self.doubts == 0
            && last.starts_with(char::is_uppercase)
            && !last.contains(char::is_lowercase)
            && modules.iter().all(is_plain)
            && path.segments.iter().all(|segment| segment.arguments.is_none())
            && !self.hidden.contains(&names[0])
            && !self.locals.contains_key(&names[0])
    }

    /// The expression in the form that generated code can work out, if it is constant.
    fn folded(&self, expr: &Expr) -> Option<Expr> {
        let whole = |expr: &Expr| {
            if let Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) = bare(expr) {
                int.base10_parse::<u32>().ok()
            } else {
                None
            }
        };
        let literal = |value: u128| parse_quote!(#value);
        match bare(expr) {
            Expr::Lit(syn::ExprLit { lit: Lit::Byte(byte), .. }) => Some(literal(byte.value().into())),
            number @ Expr::Lit(syn::ExprLit { lit: Lit::Int(_) | Lit::Float(_), .. }) => Some(number.clone()),
            Expr::Path(path) if path.qself.is_none() && self.is_named_constant(&path.path) => {
                Some(Expr::Path(syn::ExprPath { attrs: Vec::new(), ..path.clone() }))
            }
            Expr::Cast(cast) => self.folded(&cast.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.folded(&unary.expr).map(|inner| parse_quote!(-(#inner)))
            }
            Expr::Binary(binary) => match binary.op {
                BinOp::Shl(_) => u128::from(whole(&binary.left)?)
                    .checked_mul(1u128.checked_shl(whole(&binary.right)?)?)
                    .map(literal),
                op @ (BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)) => {
                    let (right, left) = (self.folded(&binary.right)?, self.folded(&binary.left)?);
                    Some(parse_quote!((#left) #op (#right)))
                }
                _ => None,
            },
            Expr::MethodCall(call) if call.method == "pow" => {
                u128::from(whole(&call.receiver)?).checked_pow(whole(call.args.first()?)?).map(literal)
            }
            _ => None,
        }
    }

    fn constant(&mut self, expr: Expr) -> Flow {
        let text = expr.to_token_stream().to_string();
        let known = self.constants.iter().position(|known| known.expr.to_token_stream().to_string() == text);
        if known.is_none() && self.constants.len() < MOST_CONSTANTS {
            self.constants.push(Constant { expr, directly: 0, indirectly: 0 });
            return Flow { constants: vec![self.constants.len() - 1], ..Flow::default() };
        }
        Flow { constants: known.into_iter().collect(), ..Flow::default() }
    }

    fn text(&mut self, literal: &Lit) {
        let text = match literal {
            Lit::Str(string) => string.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            Lit::Char(character) => character.value().into(),
            Lit::Byte(byte) => char::from(byte.value()).into(),
            _ => return,
        };
        if text.len() <= 256 && self.texts.len() < MOST_CONSTANTS && !self.texts.contains(&text) {
            self.texts.push(text);
        }
    }

    /// Notes that two values are compared.
    fn meet(&mut self, left: &Flow, right: &Flow) {
        for (constants, other) in [(&left.constants, right), (&right.constants, left)] {
            for &at in constants {
                self.constants[at].directly |= other.is;
                self.constants[at].indirectly |= other.from;
            }
        }
    }
}
