//! Reads one attribute's arguments. Names are not looked up here.

pub mod dmo;
pub mod settings;

use crate::errors::{Errors, fail, listing, nearest};
use crate::lists::{holds, joined, mapped, pieces};
use crate::spelling;
use crate::tokens::{check_depth, is_punct, split_at_commas, stream, text_is_too_deep, too_deep};
use dmo::Dmo;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use settings::Settings;
use std::rc::Rc;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};

use syn::{Error, Expr, Ident, LitStr, Path, Result, Token};

pub struct Attribute {
    pub span: Span,
    pub text: String,
    pub dmo: Option<Rc<Dmo>>,
    pub rel: Option<Written>,
    pub compose: Option<Vec<Ident>>,
    pub name: Option<Ident>,
    pub settings: Settings,
    /// The hidden keys of docs/protocol.md.
    pub discover: bool,
    pub body: Option<TokenStream>,
    /// `__ungated` drops the `cfg(test)`, since trybuild does not set it and would see no type error.
    pub ungated: bool,
}

impl Attribute {
    pub fn is_relation(&self) -> bool {
        self.dmo.is_some() || self.rel.is_some() || self.compose.is_some()
    }
}

/// An expression, and its text for messages.
#[derive(Clone)]
pub struct Written {
    pub expr: Rc<Expr>,
    pub text: String,
}

/// Each key, as an example of its form.
const FORMS: [&str; 18] = [
    "dmo = \"Inc(a)\"",
    "rel = \"eq(f)\"",
    "domain(a = 1..100)",
    "valid = \"a > 0\"",
    "source(a = 1..100)",
    "when = \"a > 0\"",
    "vars(k: u32 = 1..10)",
    "example(a = 1, b = 5)",
    "tol(abs = 1e-6)",
    "name = swap",
    "compose(swap, double)",
    "cases = 500",
    "seed = 7",
    "timeout_ms = 200",
    "types(T = f64)",
    "block_on = path",
    "output = y",
    "crate = path",
];

fn form_of(key: &str) -> Option<&'static str> {
    FORMS.iter().find(|form| form.starts_with(key) && key_of(form) == key).copied()
}

fn key_of(form: &str) -> &str {
    pieces(form, |c| c == ' ' || c == '(')[0]
}

pub fn attribute(arguments: &Group, errors: &mut Errors) -> Attribute {
    let mut attribute = Attribute {
        span: arguments.span(),
        text: String::new(),
        dmo: None,
        rel: None,
        compose: None,
        name: None,
        settings: Settings::default(),
        discover: false,
        body: None,
        ungated: false,
    };
    let mut seen: Vec<String> = Vec::new();
    for piece in split_at_commas(arguments.stream()) {
        let key = piece[0].to_string();
        let adds_up =
            ["domain", "source", "vars", "valid", "when", "example", "types"].contains(&key.as_str());
        if holds(&seen, &key) && !adds_up && form_of(&key).is_some() {
            let mend =
                if key == "dmo" || key == "rel" { "; each relation is an attribute of its own" } else { "" };
            errors.at(&piece[0], &format!("`{key}` is given twice{mend}"));
        } else if errors.keep(read_key(&mut attribute, &piece, seen.last())).is_some() && key != "__body" {
            attribute.text += &spelling::expression(&stream(&piece));
        }
        seen.push(key);
    }
    attribute
}

fn read_key(attribute: &mut Attribute, piece: &[TokenTree], previous: Option<&String>) -> Result<()> {
    let (key, settings) = (&piece[0], &mut attribute.settings);
    let name = key.to_string();
    match (name.as_str(), &piece[1..]) {
        ("__discover", []) => {
            attribute.discover = true;
            return Ok(());
        }
        ("__ungated", []) => {
            attribute.ungated = true;
            return Ok(());
        }
        ("__body", [TokenTree::Group(body)]) => {
            attribute.body = Some(body.stream());
            return Ok(());
        }
        _ => check_depth(stream(piece))?,
    }
    let Some(form) = form_of(&name) else {
        return fail(key, &unknown_key(&name, previous));
    };
    let is_assigned = form[name.len()..].starts_with(" = ");
    let value = match &piece[1..] {
        [TokenTree::Group(list)] if !is_assigned && list.delimiter() == Delimiter::Parenthesis => {
            list.stream()
        }
        [equals, value @ ..] if is_assigned && is_punct(Some(equals), '=') => stream(value),
        _ => TokenStream::new(),
    };
    if value.is_empty() {
        return fail(key, &format!("write `{name}` as `{form}`"));
    }
    match name.as_str() {
        "dmo" => attribute.dmo = Some(Rc::new(dmo::read(value)?)),
        "rel" => attribute.rel = Some(written(&name, value)?),
        "valid" => settings.valid.push(written(&name, value)?),
        "when" => settings.when.push(written(&name, value)?),
        "block_on" => settings.block_on = Some(written(&name, value)?.expr),
        "tol" => settings.tol = Some(Rc::new(settings::tolerance(value)?)),
        _ => read_value(attribute, &name, value)
            .map_err(|error| Error::new(error.span(), format!("{error}; write `{name}` as `{form}`")))?,
    }
    Ok(())
}

/// The keys whose errors are best explained by showing their form.
fn read_value(attribute: &mut Attribute, key: &str, value: TokenStream) -> Result<()> {
    let settings = &mut attribute.settings;
    match key {
        "domain" => list(value, settings::assignment, &mut settings.domain)?,
        "source" => list(value, settings::assignment, &mut settings.source)?,
        "vars" => list(value, settings::var, &mut settings.vars)?,
        "types" => list(value, settings::generic, &mut settings.types)?,
        "example" => settings.examples.push(settings::example(value)?),
        "compose" => list(value, identifier, attribute.compose.insert(Vec::new()))?,
        "name" => attribute.name = Some(identifier.parse2(value)?),
        "output" => settings.output = Some(identifier.parse2(value)?),
        "cases" => settings.cases = Some(settings::count(value, 1)?),
        "seed" => settings.seed = Some(settings::count(value, 0)?),
        "timeout_ms" => settings.timeout_ms = Some(settings::count(value, 1)?),
        _ => _ = runtime_path(value)?,
    }
    Ok(())
}

fn unknown_key(name: &str, previous: Option<&String>) -> String {
    let keys = mapped(&FORMS, |form| key_of(form));
    let synonym = match name {
        "relation" | "expect" => Some("rel"),
        "mutation" | "mutate" | "transform" | "operator" => Some("dmo"),
        "tolerance" | "epsilon" => Some("tol"),
        "timeout" => Some("timeout_ms"),
        "range" => Some("domain"),
        _ => None,
    };
    match synonym.or(nearest(name, &keys)) {
        Some(near) => format!("unknown key `{name}`; did you mean `{near}`?"),
        None if previous.is_some_and(|key| key == "dmo") => format!(
            "unknown key `{name}`; a bare list of operators goes in parentheses: `dmo = (Neg(a), b = 2*b)`"
        ),
        None => format!("unknown key `{name}`; the keys are {}", listing(&keys, "and")),
    }
}

/// Adds the items between commas to `items`.
fn list<T>(tokens: TokenStream, item: fn(ParseStream) -> Result<T>, items: &mut Vec<T>) -> Result<()> {
    between_commas(tokens, &mut |input| {
        items.push(item(input)?);
        Ok(())
    })
}

fn between_commas(tokens: TokenStream, item: &mut dyn FnMut(ParseStream) -> Result<()>) -> Result<()> {
    let items = |input: ParseStream| {
        while !input.is_empty() {
            item(input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    };
    items.parse2(tokens)
}

pub fn expressions(tokens: TokenStream) -> Result<Vec<Expr>> {
    let mut expressions = Vec::new();
    list(tokens, Expr::parse, &mut expressions)?;
    Ok(expressions)
}

/// A name, bare or in a string.
fn identifier(input: ParseStream) -> Result<Ident> {
    if !input.peek(LitStr) {
        return input.parse();
    }
    let text: LitStr = input.parse()?;
    if spelling::is_identifier(&text.value()) {
        text.parse_with(Ident::parse_any)
    } else {
        fail(&text, &format!("`{}` is no Rust name", text.value()))
    }
}

pub fn runtime_path(value: TokenStream) -> Result<Path> {
    Path::parse_mod_style.parse2(unquoted("crate", value)?.0)
}

/// The tokens of a value that may be a string, and its text.
pub fn unquoted(key: &str, value: TokenStream) -> Result<(TokenStream, String)> {
    let Ok(string) = syn::parse2::<LitStr>(value.clone()) else {
        return Ok((value.clone(), spelling::expression(&value)));
    };
    let text = joined(&mapped(pieces(&string.value(), |c| c == '\n'), |line| line.trim().to_owned()), " ")
        .trim()
        .to_owned();
    if text_is_too_deep(&text) {
        return fail(&string, &too_deep());
    }
    let Ok(tokens) = string.parse::<TokenStream>() else {
        return fail(
            &string,
            &format!("`{key}` is not Rust: `{text}` has an unmatched bracket or quote, or a stray character"),
        );
    };
    if tokens.is_empty() {
        return fail(&string, &format!("`{key}` is empty"));
    }
    check_depth(tokens.clone())?;
    // A string of several lines may hold comments, which joining the lines would spread over the rest.
    let text = if string.value().contains('\n') { spelling::expression(&tokens) } else { text };
    Ok((tokens, text))
}

/// Points a syntax error at the value, and quotes it: there is no caret inside a string.
pub fn syntax_error(key: &str, value: &TokenStream, text: &str, error: &Error) -> Error {
    let message = format!("`{key}` is not a Rust expression: {error}, in `{text}`");
    if error.to_string().contains("end of input") {
        Error::new_spanned(value as &dyn ToTokens, message.as_str())
    } else {
        Error::new(error.span(), message)
    }
}

fn written(key: &str, value: TokenStream) -> Result<Written> {
    let (tokens, text) = unquoted(key, value.clone())?;
    let expr = syn::parse2(tokens).map_err(|error| syntax_error(key, &value, &text, &error))?;
    if let Expr::Assign(assignment) = crate::tokens::bare(&expr) {
        return fail(&assignment.eq_token, &format!("`{text}` assigns; to compare, write `==`"));
    }
    Ok(Written { expr: Rc::new(expr), text })
}
