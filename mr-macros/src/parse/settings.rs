//! The keys that say where inputs come from and how a test runs.

use super::Written;
use super::dmo::Target;
use crate::errors::{fail, unknown};
use crate::spelling;
use crate::tokens::{as_call, bare};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Expr, Ident, Lit, Result, Token, Type};

#[derive(Clone, Default)]
pub struct Settings {
    pub domain: Vec<Assignment>,
    pub source: Vec<Assignment>,
    pub valid: Vec<Written>,
    pub when: Vec<Written>,
    pub vars: Vec<Var>,
    pub examples: Vec<Example>,
    pub types: Vec<(Ident, TokenStream)>,
    pub tol: Option<Tolerance>,
    pub cases: Option<Expr>,
    pub seed: Option<Expr>,
    pub timeout_ms: Option<Expr>,
    pub block_on: Option<Expr>,
    pub output: Option<Ident>,
}

/// `a = 1..100` or `self.width = 3`.
#[derive(Clone)]
pub struct Assignment {
    pub target: Target,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Var {
    pub name: Ident,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Typed { of_type: Box<Type>, domain: Option<Box<Expr>> },
    Like(Target),
}

#[derive(Clone)]
pub struct Example {
    pub text: String,
    pub values: Vec<Assignment>,
}

#[derive(Clone)]
pub struct Tolerance {
    pub tokens: TokenStream,
    pub text: String,
    /// `abs`, `rel` and `ulps`. With none of them it is exact.
    pub amounts: [Option<Expr>; 3],
}

pub fn assignment(input: ParseStream) -> Result<Assignment> {
    let mut target = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![=]) && !input.peek(Token![,]) {
        target.extend([input.parse::<TokenTree>()?]);
    }
    if target.is_empty() || !input.peek(Token![=]) {
        return fail(
            if target.is_empty() { input.parse::<TokenTree>()?.into() } else { target },
            "expected a name, `=` and a value",
        );
    }
    input.parse::<Token![=]>()?;
    let target = syn::parse2(target)?;
    match Target::read(&target).filter(Target::is_fixed) {
        Some(target) => Ok(Assignment { target, value: input.parse()? }),
        None => fail(target, "expected a parameter, or a field of one"),
    }
}

pub fn var(input: ParseStream) -> Result<Var> {
    let name: Ident = input.parse()?;
    let of_type = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
    let domain: Option<Box<Expr>> = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
    let like = domain.as_deref().and_then(as_call).filter(|(function, _)| *function == "like");
    let origin = match (like, of_type) {
        (Some((_, operands)), _) => {
            match operands[..].first().and_then(|operand| Target::read(operand)).filter(Target::is_fixed) {
                Some(target) if operands.len() == 1 => Origin::Like(target),
                _ => return fail(domain, "`like` takes one parameter, as in `y = like(x)`"),
            }
        }
        (None, Some(of_type)) => Origin::Typed { of_type, domain },
        (None, None) => {
            return fail(&name, format!("`{name}` needs a type, or `= like(a)` to take a parameter's"));
        }
    };
    Ok(Var { name, origin })
}

/// `T = f64`, or `N = 3` for a const parameter.
pub fn generic(input: ParseStream) -> Result<(Ident, TokenStream)> {
    let name = input.parse()?;
    input.parse::<Token![=]>()?;
    let is_constant = input.peek(Lit) || input.peek(Token![-]) || input.peek(syn::token::Brace);
    Ok((
        name,
        if is_constant {
            input.parse::<Expr>()?.into_token_stream()
        } else {
            input.parse::<Type>()?.into_token_stream()
        },
    ))
}

pub fn example(values: TokenStream) -> Result<Example> {
    let text = format!("example({})", spelling::expression(&values));
    Ok(Example { text, values: super::list(values, assignment)? })
}

pub fn tolerance(values: TokenStream) -> Result<Tolerance> {
    const KINDS: [&str; 3] = ["abs", "rel", "ulps"];
    let mut tolerance = Tolerance {
        tokens: values.clone(),
        text: spelling::expression(&values),
        amounts: [None, None, None],
    };
    if tolerance.text.trim_end_matches([',', ' ']) == "exact" {
        return Ok(tolerance);
    }
    let misformed = |error: syn::Error| {
        syn::Error::new(error.span(), "write `tol(exact)`, or any of `tol(abs = 1e-6, rel = 1e-3, ulps = 4)`")
    };
    for Assignment { target, value } in super::list(values, assignment).map_err(misformed)? {
        let Some(kind) = KINDS.iter().position(|kind| *kind == target.text) else {
            return fail(&target, unknown("tolerance", &target.text, &KINDS));
        };
        if tolerance.amounts[kind].replace(value).is_some() {
            return fail(&target, format!("`{}` is given twice", target.text));
        }
    }
    Ok(tolerance)
}

/// A whole number. Only a literal can be checked here; the test checks the rest.
pub fn count(value: TokenStream, least: u64) -> Result<Expr> {
    let expr = syn::parse2(value)?;
    match bare(&expr) {
        Expr::Lit(literal) if !matches!(&literal.lit, Lit::Int(int) if int.base10_parse::<u64>().is_ok_and(|count| count >= least)) => {
            fail(literal, format!("expected a whole number of at least {least}"))
        }
        _ => Ok(expr),
    }
}
