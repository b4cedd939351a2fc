//! Reads one attribute's arguments. Names are not looked up here.

pub mod dmo;
pub mod settings;

use crate::errors::{Errors, fail, listing, nearest};
use crate::spelling;
use crate::tokens::{check_depth, is_punct, split_at_commas, text_is_too_deep, too_deep};
use dmo::Dmo;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use settings::Settings;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Block, Error, Expr, Ident, LitStr, Path, Result, Token};

pub struct Attribute {
    pub span: Span,
    pub text: String,
    pub dmo: Option<Dmo>,
    pub rel: Option<Written>,
    pub compose: Option<Vec<Ident>>,
    pub name: Option<Ident>,
    pub settings: Settings,
    /// The hidden keys of docs/protocol.md.
    pub discover: bool,
    pub body: Option<Block>,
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
    pub expr: Expr,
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

fn key_of(form: &str) -> &str {
    form.split([' ', '(']).next().unwrap_or(form)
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
        if seen.contains(&key) && !adds_up && FORMS.iter().any(|form| key_of(form) == key) {
            let mend =
                if key == "dmo" || key == "rel" { "; each relation is an attribute of its own" } else { "" };
            errors.at(&piece[0], format!("`{key}` is given twice{mend}"));
        } else if errors.keep(read_key(&mut attribute, &piece, seen.last())).is_some() && key != "__body" {
            attribute.text += &spelling::expression(&piece.iter().cloned().collect::<TokenStream>());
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
            return syn::parse2(body.stream()).map(|body| attribute.body = Some(body));
        }
        _ => check_depth(piece.iter().cloned().collect())?,
    }
    let Some(form) = FORMS.iter().find(|form| key_of(form) == name) else {
        return fail(key, unknown_key(&name, previous));
    };
    let value: TokenStream = match &piece[1..] {
        [TokenTree::Group(list)]
            if !form.contains(&format!("{name} = ")) && list.delimiter() == Delimiter::Parenthesis =>
        {
            list.stream()
        }
        [equals, value @ ..] if form.contains(&format!("{name} = ")) && is_punct(Some(equals), '=') => {
            value.iter().cloned().collect()
        }
        _ => TokenStream::new(),
    };
    if value.is_empty() {
        return fail(key, format!("write `{name}` as `{form}`"));
    }
    let misformed = |error: Error| Error::new(error.span(), format!("{error}; write `{name}` as `{form}`"));
    match name.as_str() {
        "dmo" => attribute.dmo = Some(dmo::read(value)?),
        "rel" => attribute.rel = Some(written(&name, value)?),
        "valid" => settings.valid.push(written(&name, value)?),
        "when" => settings.when.push(written(&name, value)?),
        "domain" => settings.domain.extend(list(value, settings::assignment).map_err(misformed)?),
        "source" => settings.source.extend(list(value, settings::assignment).map_err(misformed)?),
        "vars" => settings.vars.extend(list(value, settings::var).map_err(misformed)?),
        "types" => settings.types.extend(list(value, settings::generic).map_err(misformed)?),
        "example" => settings.examples.push(settings::example(value).map_err(misformed)?),
        "tol" => settings.tol = Some(settings::tolerance(value)?),
        "compose" => attribute.compose = Some(list(value, identifier).map_err(misformed)?),
        "name" => attribute.name = Some(identifier.parse2(value).map_err(misformed)?),
        "output" => settings.output = Some(identifier.parse2(value).map_err(misformed)?),
        "cases" => settings.cases = Some(settings::count(value, 1).map_err(misformed)?),
        "seed" => settings.seed = Some(settings::count(value, 0).map_err(misformed)?),
        "timeout_ms" => settings.timeout_ms = Some(settings::count(value, 1).map_err(misformed)?),
        "block_on" => settings.block_on = Some(written(&name, value)?.expr),
        _ => _ = runtime_path(value).map_err(misformed)?,
    }
    Ok(())
}

fn unknown_key(name: &str, previous: Option<&String>) -> String {
    let keys = FORMS.map(key_of);
    let synonym = match name {
        "relation" | "expect" => Some("rel"),
        "mutation" | "mutate" | "transform" | "operator" => Some("dmo"),
        "tolerance" | "epsilon" => Some("tol"),
        "timeout" => Some("timeout_ms"),
        "range" => Some("domain"),
        _ => None,
    };
    match synonym.or_else(|| nearest(name, keys)) {
        Some(near) => format!("unknown key `{name}`; did you mean `{near}`?"),
        None if previous.is_some_and(|key| key == "dmo") => format!(
            "unknown key `{name}`; a bare list of operators goes in parentheses: `dmo = (Neg(a), b = 2*b)`"
        ),
        None => format!("unknown key `{name}`; the keys are {}", listing(keys, "and")),
    }
}

fn list<T>(tokens: TokenStream, item: fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let items = |input: ParseStream| Punctuated::<T, Token![,]>::parse_terminated_with(input, item);
    Ok(items.parse2(tokens)?.into_iter().collect())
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
        fail(&text, format!("`{}` is no Rust name", text.value()))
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
    let text = string.value().lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned();
    if text_is_too_deep(&text) {
        return fail(string, too_deep());
    }
    let Ok(tokens) = string.parse::<TokenStream>() else {
        return fail(
            string,
            format!("`{key}` is not Rust: `{text}` has an unmatched bracket or quote, or a stray character"),
        );
    };
    if tokens.is_empty() {
        return fail(string, format!("`{key}` is empty"));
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
        Error::new_spanned(value, message)
    } else {
        Error::new(error.span(), message)
    }
}

fn written(key: &str, value: TokenStream) -> Result<Written> {
    let (tokens, text) = unquoted(key, value.clone())?;
    let expr = syn::parse2(tokens).map_err(|error| syntax_error(key, &value, &text, &error))?;
    if let Expr::Assign(assignment) = crate::tokens::bare(&expr) {
        return fail(assignment.eq_token, format!("`{text}` assigns; to compare, write `==`"));
    }
    Ok(Written { expr, text })
}
