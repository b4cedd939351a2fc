//! The values of keys, most of which may be written bare or in a string.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Ident, Lit, LitStr, Path, Result};

use crate::errors::fail;
use crate::names::is_identifier;
use crate::print;
use crate::tokens::{bare, check_depth, check_text_depth};

/// An expression, and its text for messages.
#[derive(Clone)]
pub struct Written {
    pub expr: Expr,
    pub text: String,
}

impl Written {
    pub fn parse(key: &str, value: TokenStream) -> Result<Self> {
        let unquoted = Unquoted::new(key, value)?;
        let (expr, text) = (unquoted.parse(syn::parse2)?, unquoted.text);
        if let Expr::Assign(assignment) = bare(&expr) {
            return fail(assignment.eq_token, format!("`{text}` assigns; to compare, write `==`"));
        }
        Ok(Self { expr, text })
    }
}

/// A key's value, taken out of its string if it was in one.
pub(crate) struct Unquoted<'k> {
    key: &'k str,
    /// As it was written.
    pub value: TokenStream,
    pub tokens: TokenStream,
    pub text: String,
}

impl<'k> Unquoted<'k> {
    pub fn new(key: &'k str, value: TokenStream) -> Result<Self> {
        let Ok(string) = syn::parse2::<LitStr>(value.clone()) else {
            return Ok(Self { key, tokens: value.clone(), text: print::expression(&value), value });
        };
        check_text_depth(&string)?;
        let text = print::one_line(&string.value());
        let Ok(tokens) = string.parse::<TokenStream>() else {
            let cause = "has an unmatched bracket or quote, or a stray character";
            return fail(&string, format!("`{key}` is not Rust: `{text}` {cause}"));
        };
        if tokens.is_empty() {
            return fail(&string, format!("`{key}` is empty"));
        }
        check_depth(tokens.clone())?;
        // A string of several lines may hold a comment, which would hide the rest once the lines are joined.
        let text = if string.value().contains('\n') { print::expression(&tokens) } else { text };
        Ok(Self { key, value, tokens, text })
    }

    /// A syntax error quotes the text, because the compiler cannot point inside a string.
    pub fn parse<T>(&self, parser: fn(TokenStream) -> Result<T>) -> Result<T> {
        parser(self.tokens.clone()).map_err(|error| {
            let message = format!("`{}` is not a Rust expression: {error}, in `{}`", self.key, self.text);
            if error.to_string().contains("end of input") {
                Error::new_spanned(&self.value, message)
            } else {
                Error::new(error.span(), message)
            }
        })
    }
}

/// The value of `crate`: the path of the runtime.
pub fn runtime_path(value: TokenStream) -> Result<Path> {
    Path::parse_mod_style.parse2(Unquoted::new("crate", value)?.tokens)
}

/// A name, bare or in a string.
pub(super) fn identifier(input: ParseStream) -> Result<Ident> {
    if !input.peek(LitStr) {
        return input.parse();
    }
    let string: LitStr = input.parse()?;
    if is_identifier(&string.value()) {
        string.parse_with(Ident::parse_any)
    } else {
        fail(&string, format!("`{}` is no Rust name", string.value()))
    }
}

/// Only a literal can be checked here. The test checks any other expression when it runs.
pub(super) fn whole_number(value: TokenStream, least: u64) -> Result<Expr> {
    let expr = syn::parse2(value)?;
    if let Expr::Lit(literal) = bare(&expr)
        && !matches!(&literal.lit, Lit::Int(int) if int.base10_parse().is_ok_and(|number: u64| number >= least))
    {
        return fail(literal, format!("expected a whole number of at least {least}"));
    }
    Ok(expr)
}
