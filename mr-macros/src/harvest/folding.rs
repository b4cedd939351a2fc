//! Tells which expressions are constants, and writes them in the form that generated code can work out.

use super::Harvester;
use mr_syntax::tokens::{bare, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Lit, Path, UnOp};

/// The value of a constant may name another, this many times over.
pub(super) const MOST_NAMES: usize = 6;

fn is_in_capitals(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// As `u16::MAX`, which means the same everywhere.
fn is_limit_of_integer(path: &Path) -> bool {
    let names: Vec<String> = path.segments.iter().map(|segment| unraw(&segment.ident)).collect();
    let is_integer = |name: &str| {
        name.strip_prefix(['i', 'u']).is_some_and(|it| ["8", "16", "32", "64", "128", "size"].contains(&it))
    };
    matches!(&names[..], [of_type, limit] if is_integer(of_type) && (limit == "MAX" || limit == "MIN"))
}

impl Harvester {
    /// Whether generated code can name it.
    pub(super) fn is_named_constant(&self, path: &Path) -> bool {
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

    /// The value that the file gives a constant, unless a local name hides it.
    pub(super) fn written_value(&self, path: &Path) -> Option<Expr> {
        let is_local = path.get_ident().is_some_and(|name| self.locals.contains_key(&unraw(name)));
        self.callees.constant(Some(path).filter(|_| !is_local)?)
    }

    /// `None` if it is not constant.
    pub(super) fn folded(&self, expr: &Expr) -> Option<TokenStream> {
        self.folded_through(expr, MOST_NAMES)
    }

    fn folded_through(&self, expr: &Expr, names: usize) -> Option<TokenStream> {
        let folded = |expr| self.folded_through(expr, names);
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
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => {
                // What a value from the file names may mean something else here.
                let is_own = self.callees.is_in_body() && names == MOST_NAMES;
                if (is_own && self.is_named_constant(path)) || (!is_own && is_limit_of_integer(path)) {
                    return Some(path.to_token_stream());
                }
                self.folded_through(&self.written_value(path)?, names.checked_sub(1)?)
            }
            Expr::Cast(cast) => folded(&cast.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                folded(&unary.expr).map(|inner| quote!(-(#inner)))
            }
            Expr::Binary(binary) => match &binary.op {
                BinOp::Shl(_) => u128::from(whole(&binary.left)?)
                    .checked_mul(1u128.checked_shl(whole(&binary.right)?)?)
                    .map(literal),
                op @ (BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)) => {
                    let (right, left) = (folded(&binary.right)?, folded(&binary.left)?);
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
}
