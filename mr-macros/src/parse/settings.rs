//! The keys that say where inputs come from and how a test runs.

use super::Written;
use super::dmo::Target;
use crate::errors::{fail, unknown};
use crate::lists::mapped;
use crate::spelling;
use crate::tokens::{as_call, bare, unraw};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use std::rc::Rc;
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
    pub tol: Option<Rc<Tolerance>>,
    pub cases: Option<Rc<Expr>>,
    pub seed: Option<Rc<Expr>>,
    pub timeout_ms: Option<Rc<Expr>>,
    pub block_on: Option<Rc<Expr>>,
    pub output: Option<Ident>,
}

impl Settings {
    pub fn var_names(&self) -> Vec<String> {
        mapped(&self.vars, |var| unraw(&var.name))
    }

    /// What `types` gives for a generic parameter, or for the parameter of this label.
    pub fn given_type(&self, name: &str) -> Option<&TokenStream> {
        let name = name.strip_prefix("r#").unwrap_or(name);
        Some(&self.types.iter().find(|(given, _)| unraw(given) == name)?.1)
    }
}

/// `a = 1..100` or `self.width = 3`.
#[derive(Clone)]
pub struct Assignment {
    pub target: Rc<Target>,
    pub value: Rc<Expr>,
}

#[derive(Clone)]
pub struct Var {
    pub name: Ident,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Typed { of_type: TokenStream, domain: Option<Rc<Expr>> },
    Like(Rc<Target>),
}

#[derive(Clone)]
pub struct Example {
    pub text: String,
    pub values: Vec<Assignment>,
}

pub struct Tolerance {
    pub tokens: TokenStream,
    pub text: String,
    /// `abs`, `rel` and `ulps`. With none of them it is exact.
    pub amounts: [Option<Rc<Expr>>; 3],
}

pub fn assignment(input: ParseStream) -> Result<Assignment> {
    let mut target = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![=]) && !input.peek(Token![,]) {
        target.append(input.parse::<TokenTree>()?);
    }
    if target.is_empty() || !input.peek(Token![=]) {
        return fail(
            &if target.is_empty() { input.parse::<TokenTree>()?.into() } else { target },
            "expected a name, `=` and a value",
        );
    }
    input.parse::<Token![=]>()?;
    let target = syn::parse2(target)?;
    match fixed_target(&target) {
        Some(target) => Ok(Assignment { target, value: Rc::new(input.parse()?) }),
        None => fail(&target, "expected a parameter, or a field of one"),
    }
}

fn fixed_target(expr: &Expr) -> Option<Rc<Target>> {
    let target = Target::read(expr)?;
    target.is_fixed().then_some(Rc::new(target))
}

pub fn var(input: ParseStream) -> Result<Var> {
    let (name, mut of_type, mut domain): (Ident, _, _) = (input.parse()?, None, None);
    if input.parse::<Option<Token![:]>>()?.is_some() {
        of_type = Some(input.parse::<Type>()?.to_token_stream());
    }
    if input.parse::<Option<Token![=]>>()?.is_some() {
        let given: Expr = input.parse()?;
        if let Some((function, operands)) = as_call(&given)
            && function == "like"
        {
            if let [operand] = operands[..]
                && let Some(target) = fixed_target(operand)
            {
                return Ok(Var { name, origin: Origin::Like(target) });
            }
            return fail(&given, "`like` takes one parameter, as in `y = like(x)`");
        }
        domain = Some(Rc::new(given));
    }
    match of_type {
        Some(of_type) => Ok(Var { name, origin: Origin::Typed { of_type, domain } }),
        None => fail(&name, &format!("`{name}` needs a type, or `= like(a)` to take a parameter's")),
    }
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

fn assignments(tokens: TokenStream) -> Result<Vec<Assignment>> {
    let mut assignments = Vec::new();
    super::list(tokens, assignment, &mut assignments)?;
    Ok(assignments)
}

pub fn example(values: TokenStream) -> Result<Example> {
    let text = format!("example({})", spelling::expression(&values));
    Ok(Example { text, values: assignments(values)? })
}

pub fn tolerance(values: TokenStream) -> Result<Tolerance> {
    const KINDS: [&str; 3] = ["abs", "rel", "ulps"];
    let mut tolerance = Tolerance {
        tokens: values.clone(),
        text: spelling::expression(&values),
        amounts: [None, None, None],
    };
    if matches!(tolerance.text.as_str(), "exact" | "exact, ") {
        return Ok(tolerance);
    }
    let misformed = |error: syn::Error| {
        syn::Error::new(error.span(), "write `tol(exact)`, or any of `tol(abs = 1e-6, rel = 1e-3, ulps = 4)`")
    };
    for Assignment { target, value } in &assignments(values).map_err(misformed)? {
        let Some(kind) = KINDS.iter().position(|kind| *kind == target.text) else {
            return fail(target, &unknown("tolerance", &target.text, &KINDS));
        };
        if tolerance.amounts[kind].replace(value.clone()).is_some() {
            return fail(target, &format!("`{}` is given twice", target.text));
        }
    }
    Ok(tolerance)
}

/// A whole number. Only a literal can be checked here; the test checks the rest.
pub fn count(value: TokenStream, least: u64) -> Result<Rc<Expr>> {
    let expr = syn::parse2(value)?;
    match bare(&expr) {
        Expr::Lit(literal) if !matches!(&literal.lit, Lit::Int(int) if int.base10_parse::<u64>().is_ok_and(|count| count >= least)) => {
            fail(literal, &format!("expected a whole number of at least {least}"))
        }
        _ => Ok(Rc::new(expr)),
    }
}
