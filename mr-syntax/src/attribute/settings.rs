//! The keys that say where inputs come from and how a test runs.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::parse::ParseStream;
use syn::{Error, Expr, Ident, Lit, Result, Token, Type};

use super::Written;
use crate::errors::{fail, unknown};
use crate::history::is_history;
use crate::print;
use crate::target::Target;
use crate::tokens::{as_call, list, unraw};

/// The keys that a function's relations can share. Each field is named after its key.
#[derive(Clone, Default)]
pub struct Settings {
    pub domain: Vec<Assignment>,
    pub source: Vec<Assignment>,
    pub valid: Vec<Written>,
    pub when: Vec<Written>,
    pub vars: Vec<Var>,
    pub fixtures: Vec<Assignment>,
    pub examples: Vec<Example>,
    pub types: Vec<GivenType>,
    pub tol: Option<Tolerance>,
    pub cases: Option<Expr>,
    pub seed: Option<Expr>,
    pub timeout_ms: Option<Expr>,
    pub block_on: Option<Expr>,
    pub output: Option<Ident>,
}

impl Settings {
    pub fn var_names(&self) -> Vec<String> {
        self.vars.iter().map(|var| unraw(&var.name)).collect()
    }

    /// What `fixture` gives for the parameter of this name.
    pub fn fixture(&self, name: &str) -> Option<&Expr> {
        whole_entry(&self.fixtures, name)
    }

    /// The `history(..)` that the parameter or the entry of `vars` with this name comes from, if one does.
    pub fn history(&self, name: &str) -> Option<&Expr> {
        let source = match self.vars.iter().find(|var| unraw(&var.name) == name).map(|var| &var.origin) {
            Some(Origin::Typed { domain, .. }) => domain.as_ref(),
            Some(Origin::Like(target)) => whole_entry(&self.source, &target.text),
            None => whole_entry(&self.source, name),
        };
        source.filter(|source| is_history(source))
    }

    /// What `types` gives for the generic parameter or the parameter of this name.
    pub fn given_type(&self, name: &str) -> Option<&TokenStream> {
        let name = name.strip_prefix("r#").unwrap_or(name);
        self.types.iter().find(|given| unraw(&given.name) == name).map(|given| &given.value)
    }
}

fn whole_entry<'s>(entries: &'s [Assignment], name: &str) -> Option<&'s Expr> {
    let name = name.strip_prefix("r#").unwrap_or(name);
    let is_it = |entry: &&Assignment| entry.target.path.is_empty() && unraw(&entry.target.root) == name;
    entries.iter().find(is_it).map(|entry| &entry.value)
}

/// An entry of `domain`, `source`, `fixture` or `example`: `a = 1..100` or `self.width = 3`.
#[derive(Clone)]
pub struct Assignment {
    pub target: Target,
    pub value: Expr,
}

impl Assignment {
    pub fn parse(input: ParseStream) -> Result<Self> {
        let mut target = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![=]) && !input.peek(Token![,]) {
            target.append(input.parse::<TokenTree>()?);
        }
        if target.is_empty() || !input.peek(Token![=]) {
            let found = if target.is_empty() { input.parse::<TokenTree>()?.into() } else { target };
            return fail(found, "expected a name, `=` and a value");
        }
        input.parse::<Token![=]>()?;
        let target = syn::parse2(target)?;
        match Target::parse(&target).filter(Target::is_fixed) {
            Some(target) => Ok(Self { target, value: input.parse()? }),
            None => fail(target, "expected a parameter, or a field of one"),
        }
    }
}

/// An entry of `vars`: a further value that is drawn for each group.
#[derive(Clone)]
pub struct Var {
    pub name: Ident,
    pub origin: Origin,
}

/// Where a variable's values come from.
#[derive(Clone)]
pub enum Origin {
    /// `k: u32`, or `k: u32 = 1..10`.
    Typed { of_type: Box<Type>, domain: Option<Expr> },
    /// `y = like(x)`, which has the type and the domain of `x`.
    Like(Target),
}

impl Var {
    pub fn parse(input: ParseStream) -> Result<Self> {
        let name: Ident = input.parse()?;
        let of_type = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
        let domain: Option<Expr> = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        if let Some((function, operands)) = domain.as_ref().and_then(as_call)
            && function == "like"
        {
            if let [operand] = operands[..]
                && let Some(target) = Target::parse(operand).filter(Target::is_fixed)
            {
                return Ok(Self { name, origin: Origin::Like(target) });
            }
            return fail(&domain, "`like` takes one parameter, as in `y = like(x)`");
        }
        match of_type {
            Some(of_type) => Ok(Self { name, origin: Origin::Typed { of_type, domain } }),
            None => fail(&name, format!("`{name}` needs a type, or `= like(a)` to take a parameter's")),
        }
    }
}

/// An entry of `types`: `T = f64`, or `N = 3` for a const parameter.
#[derive(Clone)]
pub struct GivenType {
    pub name: Ident,
    pub value: TokenStream,
}

impl GivenType {
    pub(super) fn parse(input: ParseStream) -> Result<Self> {
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        let value = if input.peek(Lit) || input.peek(Token![-]) || input.peek(syn::token::Brace) {
            input.parse::<Expr>()?.into_token_stream()
        } else {
            input.parse::<Type>()?.into_token_stream()
        };
        Ok(Self { name, value })
    }
}

/// `example(a = 1, b = 5)`: an input that is always tried.
#[derive(Clone)]
pub struct Example {
    pub text: String,
    pub values: Vec<Assignment>,
}

impl Example {
    pub(super) fn parse(values: TokenStream) -> Result<Self> {
        let text = format!("example({})", print::expression(&values));
        Ok(Self { text, values: list(values, Assignment::parse)? })
    }
}

/// `tol(..)`: how far apart two floats may be. With no amount, it is `tol(exact)`.
#[derive(Clone, Default)]
pub struct Tolerance {
    pub tokens: TokenStream,
    pub text: String,
    pub abs: Option<Expr>,
    pub rel: Option<Expr>,
    pub ulps: Option<Expr>,
}

impl Tolerance {
    pub(super) fn parse(tokens: TokenStream) -> Result<Self> {
        let mut tolerance =
            Self { text: print::expression(&tokens), tokens: tokens.clone(), ..Self::default() };
        if matches!(tolerance.text.as_str(), "exact" | "exact, ") {
            return Ok(tolerance);
        }
        let usage = "write `tol(exact)`, or any of `tol(abs = 1e-6, rel = 1e-3, ulps = 4)`";
        let amounts = list(tokens, Assignment::parse).map_err(|error| Error::new(error.span(), usage))?;
        for Assignment { target, value } in amounts {
            let amount = match target.text.as_str() {
                "abs" => &mut tolerance.abs,
                "rel" => &mut tolerance.rel,
                "ulps" => &mut tolerance.ulps,
                other => return fail(&target, unknown("tolerance", other, &["abs", "rel", "ulps"])),
            };
            if amount.replace(value).is_some() {
                return fail(&target, format!("`{}` is given twice", target.text));
            }
        }
        Ok(tolerance)
    }
}
