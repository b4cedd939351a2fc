//! Finds the constants in a function's body and attributes, and which parameters each is compared with.
//!
//! A named constant is read by generated code, so one is taken only if that code is sure to compile.

mod blocks;
mod expressions;
mod patterns;

use crate::lists::{holds, lacks, mapped};
use crate::signature::{Function, generic_name};
use crate::tokens::{bare, copy, expression, has_word, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Block, Expr, Ident, Lit, Path, UnOp};

const MOST_CONSTANTS: usize = 256;

pub struct Constant {
    /// Literals and named constants, with arithmetic.
    pub expr: Expr,
    text: String,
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
    fn add(&mut self, other: Flow) {
        for &constant in &other.constants {
            if !self.constants.contains(&constant) {
                self.constants.push(constant);
            }
        }
        self.is |= other.is;
        self.from |= other.from;
    }

    fn or(mut self, other: Flow) -> Flow {
        self.add(other);
        self
    }

    fn summed(self) -> Flow {
        Flow { is: 0, from: self.is | self.from, constants: Vec::new() }
    }
}

#[derive(Default)]
pub struct Harvest {
    pub constants: Vec<Constant>,
    pub texts: Vec<String>,
    locals: Vec<(String, Flow)>,
    /// Names that mean something else, or nothing, outside the body.
    hidden: Vec<String>,
    /// While this is above 0, no name is sure to mean the same outside.
    doubts: usize,
    has_cfg: bool,
    /// The type whose constants are safe to name.
    own_type: Option<String>,
}

fn is_in_capitals(name: &str) -> bool {
    name.chars().next().is_some_and(char::is_uppercase) && lacks(name, char::is_lowercase)
}

fn block_with_attributes(input: ParseStream) -> syn::Result<Block> {
    let inside;
    let brace_token = syn::braced!(inside in input);
    syn::Attribute::parse_inner(&inside)?;
    Ok(Block { brace_token, stmts: Block::parse_within(&inside)? })
}

impl Harvest {
    /// A body that does not parse has no constants, and the compiler says what is wrong with it.
    pub fn of_body(function: &Function, body: &TokenStream) -> Harvest {
        let mut harvest = Harvest::new(function);
        for name in &function.names {
            harvest.bind(&name.ident, Flow { is: 1 << name.parameter.min(63), ..Flow::default() });
        }
        harvest.has_cfg = has_word(body, "cfg");
        if let Ok(mut body) = block_with_attributes.parse2(body.clone()) {
            harvest.block(&mut body);
        }
        harvest
    }

    /// An attribute's comparisons take no parameter out of its window.
    pub fn of_expressions(function: &Function, mut others: Vec<String>, expressions: &[&Expr]) -> Harvest {
        let mut harvest = Harvest::new(function);
        harvest.hidden.append(&mut mapped(&function.names, |name| unraw(&name.ident)));
        harvest.hidden.append(&mut others);
        for expr in expressions {
            harvest.flow(&mut copy(*expr));
        }
        harvest
    }

    fn new(function: &Function) -> Harvest {
        let own_type = match &function.owner {
            Some(owner) if owner.generics.params.is_empty() && owner.of_trait.is_none() => {
                Some(owner.of_type.to_string())
            }
            _ => None,
        };
        let hidden = mapped(function.generics(), |generic| unraw(generic_name(generic)));
        Harvest { hidden, own_type, ..Harvest::default() }
    }

    /// Where `locals` has the value that a name was last given.
    fn local(&self, name: &Ident) -> Option<usize> {
        let name = unraw(name);
        self.locals.iter().position(|(known, _)| *known == name)
    }

    fn bind(&mut self, name: &Ident, value: Flow) {
        match self.local(name) {
            Some(at) => self.locals[at].1 = value,
            None => self.locals.push((unraw(name), value)),
        }
    }

    fn is_named_constant(&self, path: &Path) -> bool {
        let names = mapped(&path.segments, |segment| unraw(&segment.ident));
        let Some((last, modules)) = names.split_last() else { return false };
        // Any other type might be generic, and then its constant cannot be named without its arguments.
        let is_plain = |name: &String| {
            name.chars().next().is_some_and(|first| first.is_lowercase() || first == '$')
                || self.own_type.as_ref().is_some_and(|own| name == "Self" || name == own)
        };
        self.doubts == 0
            && is_in_capitals(last)
            && modules.iter().all(is_plain)
            && path.segments.iter().all(|segment| segment.arguments.is_none())
            && !holds(&self.hidden, &names[0])
            && self.local(&path.segments[0].ident).is_none()
    }

    /// The expression in the form that generated code can work out, if it is constant.
    fn folded(&self, expr: &Expr) -> Option<TokenStream> {
        let whole = |expr: &Expr| {
            if let Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) = bare(expr) {
                int.base10_parse::<u32>().ok()
            } else {
                None
            }
        };
        let literal = |value: u128| quote!(#value);
        match bare(expr) {
            Expr::Lit(syn::ExprLit { lit: Lit::Byte(byte), .. }) => Some(literal(byte.value().into())),
            number @ Expr::Lit(syn::ExprLit { lit: Lit::Int(_) | Lit::Float(_), .. }) => {
                Some(number.to_token_stream())
            }
            Expr::Path(path) if path.qself.is_none() && self.is_named_constant(&path.path) => {
                Some(path.path.to_token_stream())
            }
            Expr::Cast(cast) => self.folded(&cast.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.folded(&unary.expr).map(|inner| quote!(-(#inner)))
            }
            Expr::Binary(binary) => match &binary.op {
                BinOp::Shl(_) => u128::from(whole(&binary.left)?)
                    .checked_mul(1u128.checked_shl(whole(&binary.right)?)?)
                    .map(literal),
                op @ (BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)) => {
                    let (right, left) = (self.folded(&binary.right)?, self.folded(&binary.left)?);
                    Some(quote!((#left) #op (#right)))
                }
                _ => None,
            },
            Expr::MethodCall(call) if call.method == "pow" => {
                u128::from(whole(&call.receiver)?).checked_pow(whole(call.args.first()?)?).map(literal)
            }
            _ => None,
        }
    }

    fn constant(&mut self, folded: TokenStream) -> Flow {
        let text = folded.to_string();
        let at = self.constants.iter().position(|known| known.text == text).unwrap_or(self.constants.len());
        if at == MOST_CONSTANTS {
            return Flow::default();
        }
        if at == self.constants.len() {
            self.constants.push(Constant { expr: expression(folded), text, directly: 0, indirectly: 0 });
        }
        Flow { constants: vec![at], ..Flow::default() }
    }

    fn text(&mut self, literal: &Lit) {
        let text = match literal {
            Lit::Str(string) => string.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            Lit::Char(character) => character.value().into(),
            Lit::Byte(byte) => char::from(byte.value()).into(),
            _ => return,
        };
        if text.len() <= 256 && self.texts.len() < MOST_CONSTANTS && !holds(&self.texts, &text) {
            self.texts.push(text);
        }
    }

    /// Notes that two values are compared.
    fn meet(&mut self, left: &Flow, right: &Flow) {
        for (one, other) in &[(left, right), (right, left)] {
            for &at in &one.constants {
                self.constants[at].directly |= other.is;
                self.constants[at].indirectly |= other.from;
            }
        }
    }
}
