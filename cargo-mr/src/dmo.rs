//! Reading the text of a `dmo`, which the compiler has accepted already.

use anyhow::{Result, anyhow};
use proc_macro2::{Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Token};

const STEPS: [&str; 5] = ["Inc", "Dec", "Double", "Half", "Neg"];
const UNARY: [&str; 5] = ["Reverse", "Shuffle", "Rotate", "Upper", "Lower"];
const WITH_OPERAND: [&str; 6] = ["PeriT", "Add", "Scale", "Append", "Prepend", "Repeat"];

/// One item of a `dmo`.
pub enum Mutation {
    Swap(Box<[Expr; 2]>),
    /// `Add(x, k)`. An operator with several targets gives one of these for each.
    Apply {
        operator: String,
        target: Box<Expr>,
        operand: Option<Box<Expr>>,
    },
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
}

/// The items of a `dmo`. Their spans lie in `text`.
pub fn parse(text: &str) -> Result<Vec<Mutation>> {
    let mut mutations = Vec::new();
    for item in list(text.parse().map_err(|_| anyhow!("`{text}` is not Rust"))?)? {
        match item {
            Expr::Assign(it) => mutations.push(Mutation::Assign { target: it.left, value: it.right }),
            item => mutations
                .extend(operator(&item).ok_or_else(|| anyhow!("`{}` is no operator", written(&item)))?),
        }
    }
    Ok(mutations)
}

/// Expressions with commas between, in parentheses or not.
pub fn list(tokens: TokenStream) -> syn::Result<Vec<Expr>> {
    let items = syn::parse::Parser::parse2(Punctuated::<Expr, Token![,]>::parse_terminated, tokens)?;
    let opened = items.into_iter().flat_map(|item| match item {
        Expr::Tuple(tuple) => tuple.elems.into_iter().collect(),
        Expr::Paren(inner) => vec![*inner.expr],
        item => vec![item],
    });
    Ok(opened.collect())
}

/// What `expression` does, if it is a call of one of our operators.
pub fn operator(expression: &Expr) -> Option<Vec<Mutation>> {
    let (name, arguments) = call(expression)?;
    let apply = |target: &Expr, operand: Option<&Expr>| Mutation::Apply {
        operator: name.clone(),
        target: Box::new(target.clone()),
        operand: operand.cloned().map(Box::new),
    };
    match arguments[..] {
        [first, second] if name == "Swap" => {
            Some(vec![Mutation::Swap(Box::new([first.clone(), second.clone()]))])
        }
        [ref targets @ .., operand] if WITH_OPERAND.contains(&&*name) => {
            Some(targets.iter().map(|target| apply(target, Some(operand))).collect())
        }
        _ if UNARY.contains(&&*name) || name.split('_').all(|step| STEPS.contains(&step)) => {
            Some(arguments.iter().map(|target| apply(target, None)).collect())
        }
        _ => None,
    }
}

/// The name and arguments of a call such as `eq(f)`, whose function is one word.
pub fn call(expression: &Expr) -> Option<(String, Vec<&Expr>)> {
    let Expr::Call(call) = expression else { return None };
    let Expr::Path(function) = &*call.func else { return None };
    Some((function.path.get_ident()?.to_string(), call.args.iter().collect()))
}

/// The text that `node` was parsed from.
pub fn written(node: &impl Spanned) -> String {
    let span: Span = node.span();
    span.source_text().unwrap_or_default()
}
