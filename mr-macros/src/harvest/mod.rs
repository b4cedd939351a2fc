//! Finds the constants in a function's body and attributes, and which parameters each is compared with.
//!
//! A named constant is read by generated code, so one is taken only if that code is sure to compile.

mod blocks;
mod expressions;
mod patterns;

use crate::signature::{Function, generic_name};
use mr_syntax::tokens::{bare, has_word, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::{BTreeSet, HashMap, HashSet};
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Block, Expr, Lit, Path, UnOp};

const MOST_CONSTANTS: usize = 256;
const LONGEST_TEXT: usize = 256;

/// The values that some code mentions, which make good inputs for it.
#[derive(Default)]
pub struct Harvest {
    pub constants: Vec<Constant>,
    pub texts: Vec<String>,
}

/// A number in the code. The sets of parameters have one bit each, as `parameter_bit` gives.
pub struct Constant {
    /// Literals and named constants, with arithmetic.
    pub expr: Expr,
    /// The parameters that it is compared with.
    pub directly: u64,
    /// The parameters whose sum or difference it is compared with.
    pub indirectly: u64,
}

/// Parameters past the 64th share the last bit.
pub fn parameter_bit(parameter: usize) -> u64 {
    1 << parameter.min(63)
}

impl Harvest {
    /// A body that does not parse has no constants, and the compiler says what is wrong with it.
    pub fn of_body(function: &Function, body: &TokenStream) -> Harvest {
        let mut harvester = Harvester::new(function);
        for name in &function.names {
            let flow = Flow { parameters: parameter_bit(name.parameter), ..Flow::default() };
            harvester.locals.insert(unraw(&name.ident), flow);
        }
        harvester.has_cfg = has_word(body, "cfg");
        if let Ok(body) = block_with_attributes.parse2(body.clone()) {
            harvester.block(&body);
        }
        harvester.found
    }

    /// The constants in an attribute's expressions, which can also name `vars` and outputs. They count as compared
    /// with no parameter, so that an attribute never widens the range that a parameter is drawn from.
    pub fn of_expressions(function: &Function, other_names: Vec<String>, expressions: &[&Expr]) -> Harvest {
        let mut harvester = Harvester::new(function);
        harvester.hidden.extend(function.names.iter().map(|name| unraw(&name.ident)).chain(other_names));
        for expr in expressions {
            harvester.flow(expr);
        }
        harvester.found
    }

    pub fn is_empty(&self) -> bool {
        self.constants.is_empty() && self.texts.is_empty()
    }
}

/// Where a value may come from.
#[derive(Clone, Default)]
struct Flow {
    /// The parameters that it is, or is a part of.
    parameters: u64,
    /// The parameters that it is a sum or difference of. Products are not followed, since a factor as large as the
    /// constant would overflow them.
    summands: u64,
    /// The constants that it may be, as places in `Harvest::constants`.
    constants: BTreeSet<usize>,
}

impl Flow {
    fn or(mut self, other: Flow) -> Flow {
        self.constants.extend(other.constants);
        self.parameters |= other.parameters;
        self.summands |= other.summands;
        self
    }

    fn summed(self) -> Flow {
        Flow { summands: self.parameters | self.summands, ..Flow::default() }
    }
}

/// Walks code once, in order, and follows each value to where it is compared.
#[derive(Default)]
struct Harvester {
    found: Harvest,
    /// The place in `found.constants` of each constant's text.
    places: HashMap<String, usize>,
    /// The value that each local name was last given.
    locals: HashMap<String, Flow>,
    /// Names that mean something else, or nothing, outside the body.
    hidden: HashSet<String>,
    /// How many of the scopes around this point may give any name a meaning of their own, as a glob import does.
    opaque_scopes: usize,
    has_cfg: bool,
    /// The type whose constants are safe to name.
    own_type: Option<String>,
}

fn is_in_capitals(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn block_with_attributes(input: ParseStream) -> syn::Result<Block> {
    let inside;
    let brace_token = syn::braced!(inside in input);
    syn::Attribute::parse_inner(&inside)?;
    Ok(Block { brace_token, stmts: Block::parse_within(&inside)? })
}

impl Harvester {
    fn new(function: &Function) -> Harvester {
        let owner =
            function.owner.as_ref().filter(|it| it.generics.params.is_empty() && it.of_trait.is_none());
        let own_type = owner.map(|owner| owner.self_type.to_token_stream().to_string());
        let hidden = function.generics().map(|generic| unraw(generic_name(generic))).collect();
        Harvester { hidden, own_type, ..Harvester::default() }
    }

    /// Runs `walk` without taking named constants, if the scope `is_opaque`.
    fn in_scope(&mut self, is_opaque: bool, walk: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.opaque_scopes += usize::from(is_opaque);
        let flow = walk(self);
        self.opaque_scopes -= usize::from(is_opaque);
        flow
    }

    /// Walks code whose names may mean nothing outside it, and whose value is not followed.
    fn opaquely(&mut self, walk: impl FnOnce(&mut Self)) -> Flow {
        self.in_scope(true, |harvester| {
            walk(harvester);
            Flow::default()
        })
    }

    fn is_named_constant(&self, path: &Path) -> bool {
        let names: Vec<String> = path.segments.iter().map(|segment| unraw(&segment.ident)).collect();
        let Some((last, modules)) = names.split_last() else { return false };
        // Any other type might be generic, and then its constant cannot be named without its arguments.
        let is_plain = |name: &String| {
            name.starts_with(|first: char| first.is_lowercase() || first == '$')
                || self.own_type.as_ref().is_some_and(|own| name == "Self" || name == own)
        };
        self.opaque_scopes == 0
            && is_in_capitals(last)
            && modules.iter().all(is_plain)
            && path.segments.iter().all(|segment| segment.arguments.is_none())
            && !self.hidden.contains(&names[0])
            && !self.locals.contains_key(&names[0])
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
        if !self.places.contains_key(&text) && self.places.len() < MOST_CONSTANTS {
            self.places.insert(text.clone(), self.found.constants.len());
            let expr = syn::parse2(folded.clone()).unwrap_or(Expr::Verbatim(folded));
            self.found.constants.push(Constant { expr, directly: 0, indirectly: 0 });
        }
        Flow { constants: self.places.get(&text).copied().into_iter().collect(), ..Flow::default() }
    }

    fn text(&mut self, literal: &Lit) {
        let text = match literal {
            Lit::Str(string) => string.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            Lit::Char(character) => character.value().into(),
            Lit::Byte(byte) => char::from(byte.value()).into(),
            _ => return,
        };
        let texts = &mut self.found.texts;
        if text.len() <= LONGEST_TEXT && texts.len() < MOST_CONSTANTS && !texts.contains(&text) {
            texts.push(text);
        }
    }

    /// Notes that two values are compared.
    fn compared(&mut self, left: &Flow, right: &Flow) {
        for (one, other) in [(left, right), (right, left)] {
            for &at in &one.constants {
                self.found.constants[at].directly |= other.parameters;
                self.found.constants[at].indirectly |= other.summands;
            }
        }
    }
}
