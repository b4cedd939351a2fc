//! `history(START, STEP, ..)`: the state that a drawn sequence of steps leaves behind.

use proc_macro2::Span;
use syn::{Expr, ExprClosure, Ident, Pat, Result, ReturnType, Type};

use crate::errors::{both, collect_all, fail};
use crate::print;
use crate::tokens::{as_call, bare};

const SAMPLE: &str = "`history(Vec::new(), |xs, x: u8| xs.push(x), |xs| xs.pop())`";

/// A checked history. It borrows the expression that it was read from.
pub struct History<'e> {
    pub start: &'e Expr,
    /// At least one.
    pub steps: Vec<Step<'e>>,
}

/// One kind of step, such as `|lru, key: u8| lru.remove(key)`.
pub struct Step<'e> {
    /// What it calls the state.
    pub state: Ident,
    pub parameters: Vec<Parameter<'e>>,
    pub output: &'e ReturnType,
    pub body: &'e Expr,
}

/// A parameter of a step, which is drawn.
pub struct Parameter<'e> {
    pub pattern: &'e Pat,
    pub of_type: &'e Type,
    /// The `D` of its `#[draw(D)]`.
    pub domain: Option<Expr>,
}

/// Whether this is a call of `history`, well formed or not.
pub fn is_history(expr: &Expr) -> bool {
    as_call(expr).is_some_and(|(name, operands)| name == "history" && !operands.is_empty())
}

impl<'e> History<'e> {
    pub fn parse(expr: &'e Expr) -> Result<Self> {
        match as_call(expr).as_ref().map(|(_, operands)| &operands[..]) {
            Some([start, steps @ ..]) if !steps.is_empty() && !matches!(bare(start), Expr::Closure(_)) => {
                Ok(Self { start, steps: collect_all(steps.iter().map(|step| Step::parse(step)))? })
            }
            _ => fail(
                expr,
                format!(
                    "`history` takes a first state and then its steps, as in {SAMPLE}. For a function of your own, write `self::history`"
                ),
            ),
        }
    }
}

impl<'e> Step<'e> {
    fn parse(expr: &'e Expr) -> Result<Self> {
        let Expr::Closure(ExprClosure { inputs, output, body, .. }) = bare(expr) else {
            let text = print::expression(expr);
            return fail(
                expr,
                format!("a step is a closure, and `{text}` is none; write them as in {SAMPLE}"),
            );
        };
        let state = inputs.first().and_then(state_name).ok_or_else(|| {
            syn::Error::new_spanned(expr, format!("a step's first parameter names the state, as in {SAMPLE}"))
        });
        let (state, parameters) = both(state, collect_all(inputs.iter().skip(1).map(Parameter::parse)))?;
        Ok(Self { state, parameters, output, body })
    }
}

fn state_name(pattern: &Pat) -> Option<Ident> {
    match pattern {
        Pat::Ident(name) if name.attrs.is_empty() => Some(name.ident.clone()),
        Pat::Wild(_) => Some(Ident::new("_state", Span::call_site())),
        Pat::Type(typed) if typed.attrs.is_empty() && matches!(*typed.ty, Type::Reference(_)) => {
            state_name(&typed.pat)
        }
        _ => None,
    }
}

impl<'e> Parameter<'e> {
    fn parse(pattern: &'e Pat) -> Result<Self> {
        let Pat::Type(typed) = pattern else {
            let name = match pattern {
                Pat::Ident(name) => name.ident.to_string(),
                other => print::expression(other),
            };
            return fail(pattern, format!("`{name}` is drawn, so it needs a type, as in `{name}: u8`"));
        };
        let domain = match &typed.attrs[..] {
            [] => None,
            [only] if only.path().is_ident("draw") => Some(only.parse_args()?),
            [.., last] => {
                return fail(last, "a step's parameter takes one attribute, as in `#[draw(0..8)] key: u8`");
            }
        };
        Ok(Self { pattern: &typed.pat, of_type: &typed.ty, domain })
    }
}
