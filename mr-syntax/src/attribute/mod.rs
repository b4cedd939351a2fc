//! The arguments of one `#[metamorphic(..)]`.

mod settings;
mod value;

use std::collections::HashSet;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::{Error, Ident, Result};

pub use settings::{Assignment, Example, GivenType, Origin, Settings, Tolerance, Var};
pub(crate) use value::Unquoted;
pub use value::{Written, runtime_path};

use crate::dmo::Dmo;
use crate::errors::{Errors, fail, listing, nearest};
use crate::print;
use crate::tokens::{check_depth, in_parentheses, is_punct, list, split_at_commas};

/// One attribute: a relation, or settings for all relations of its function.
#[derive(Clone)]
pub struct Attribute {
    pub span: Span,
    /// The text of its arguments, with nothing between them. Equal attributes have equal texts.
    pub text: String,
    pub dmo: Option<Dmo>,
    pub rel: Option<Written>,
    pub compose: Option<Vec<Ident>>,
    pub name: Option<Ident>,
    pub settings: Settings,
    /// The hidden key `__discover`; see docs/protocol.md.
    pub discover: bool,
    /// The hidden key `__body(..)`; see docs/protocol.md.
    pub body: Option<TokenStream>,
    /// The hidden key `__file(..)`, which goes with it.
    pub file: Option<std::path::PathBuf>,
    /// The hidden key `__ungated` drops the `cfg(test)`, since trybuild does not set it and would see no type error.
    pub ungated: bool,
}

/// A key that users may write.
struct Key {
    name: &'static str,
    /// What follows the name in an example: ` = value` or `(list)`.
    sample: &'static str,
    /// Whether one attribute may have it several times.
    repeats: bool,
}

const KEYS: [Key; 19] = [
    Key { name: "dmo", sample: " = \"Inc(a)\"", repeats: false },
    Key { name: "rel", sample: " = \"eq(f)\"", repeats: false },
    Key { name: "domain", sample: "(a = 1..100)", repeats: true },
    Key { name: "valid", sample: " = \"a > 0\"", repeats: true },
    Key { name: "source", sample: "(a = 1..100)", repeats: true },
    Key { name: "when", sample: " = \"a > 0\"", repeats: true },
    Key { name: "vars", sample: "(k: u32 = 1..10)", repeats: true },
    Key { name: "fixture", sample: "(conn = connect())", repeats: true },
    Key { name: "example", sample: "(a = 1, b = 5)", repeats: true },
    Key { name: "tol", sample: "(abs = 1e-6)", repeats: false },
    Key { name: "name", sample: " = swap", repeats: false },
    Key { name: "compose", sample: "(swap, double)", repeats: false },
    Key { name: "cases", sample: " = 500", repeats: false },
    Key { name: "seed", sample: " = 7", repeats: false },
    Key { name: "timeout_ms", sample: " = 200", repeats: false },
    Key { name: "types", sample: "(T = f64)", repeats: true },
    Key { name: "block_on", sample: " = path", repeats: false },
    Key { name: "output", sample: " = y", repeats: false },
    Key { name: "crate", sample: " = path", repeats: false },
];

impl Key {
    fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    fn usage(&self) -> String {
        format!("write `{0}` as `{0}{1}`", self.name, self.sample)
    }
}

/// `key = value` or `key(value)`, not yet checked.
#[derive(Clone, Debug)]
pub struct Argument {
    pub key: String,
    /// All of its tokens, the key first.
    tokens: Vec<TokenTree>,
}

impl Argument {
    /// Splits what stands between an attribute's parentheses.
    pub fn split(tokens: TokenStream) -> Vec<Self> {
        split_at_commas(tokens)
            .into_iter()
            .map(|tokens| Self { key: tokens[0].to_string(), tokens })
            .collect()
    }

    pub fn tokens(&self) -> TokenStream {
        self.tokens.iter().cloned().collect()
    }

    /// What follows `=` or stands in the parentheses, if the key is known and is written in its own form.
    pub fn value(&self) -> Option<TokenStream> {
        let takes_list = Key::named(&self.key)?.sample.starts_with('(');
        let value = match &self.tokens[1..] {
            [list] if takes_list => in_parentheses(list)?,
            [equals, value @ ..] if !takes_list && is_punct(Some(equals), '=') => {
                value.iter().cloned().collect()
            }
            _ => return None,
        };
        (!value.is_empty()).then_some(value)
    }

    /// The [`value`](Self::value), out of its string or its parentheses.
    pub fn content(&self) -> Option<TokenStream> {
        let value = self.value()?;
        let listed = match &self.tokens[1..] {
            [_equals, list] => in_parentheses(list),
            _ => None,
        };
        listed.or_else(|| Some(Unquoted::new(&self.key, value).ok()?.tokens))
    }
}

impl Attribute {
    /// Reads the attribute's parentheses. An argument that has an error is left out, so that the rest can be checked.
    pub fn parse(arguments: &Group, errors: &mut Errors) -> Self {
        let mut attribute = Self {
            span: arguments.span(),
            text: String::new(),
            dmo: None,
            rel: None,
            compose: None,
            name: None,
            settings: Settings::default(),
            discover: false,
            body: None,
            file: None,
            ungated: false,
        };
        let arguments = Argument::split(arguments.stream());
        let (mut seen, mut previous) = (HashSet::new(), None);
        for argument in &arguments {
            let key = argument.key.as_str();
            if !seen.insert(key) && Key::named(key).is_some_and(|key| !key.repeats) {
                let advice = if matches!(key, "dmo" | "rel") {
                    "; each relation is an attribute of its own"
                } else {
                    ""
                };
                errors.at(&argument.tokens[0], format!("`{key}` is given twice{advice}"));
            } else if errors.keep(attribute.add(argument, previous)).is_some()
                && !matches!(key, "__body" | "__file")
            {
                attribute.text += &print::expression(&argument.tokens());
            }
            previous = Some(key);
        }
        attribute
    }

    /// Whether it states a relation, and not only settings.
    pub fn is_relation(&self) -> bool {
        self.dmo.is_some() || self.rel.is_some() || self.compose.is_some()
    }

    fn add(&mut self, argument: &Argument, previous_key: Option<&str>) -> Result<()> {
        match (argument.key.as_str(), &argument.tokens[1..]) {
            ("__discover", []) => self.discover = true,
            ("__ungated", []) => self.ungated = true,
            ("__body", [TokenTree::Group(body)]) => self.body = Some(body.stream()),
            ("__file", [TokenTree::Group(path)]) => {
                self.file = Some(syn::parse2::<syn::LitStr>(path.stream())?.value().into());
            }
            (name, _) => {
                check_depth(argument.tokens())?;
                let Some(key) = Key::named(name) else {
                    return fail(&argument.tokens[0], unknown_key(name, previous_key));
                };
                let Some(value) = argument.value() else { return fail(&argument.tokens[0], key.usage()) };
                self.set(key, value)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &Key, value: TokenStream) -> Result<()> {
        let settings = &mut self.settings;
        match key.name {
            "dmo" => self.dmo = Some(Dmo::parse(value)?),
            "rel" => self.rel = Some(Written::parse(key.name, value)?),
            "valid" => settings.valid.push(Written::parse(key.name, value)?),
            "when" => settings.when.push(Written::parse(key.name, value)?),
            "block_on" => settings.block_on = Some(Written::parse(key.name, value)?.expr),
            "tol" => settings.tol = Some(Tolerance::parse(value)?),
            _ => self
                .set_simple(key, value)
                .map_err(|error| Error::new(error.span(), format!("{error}; {}", key.usage())))?,
        }
        Ok(())
    }

    /// The keys whose errors are best explained by an example.
    fn set_simple(&mut self, key: &Key, value: TokenStream) -> Result<()> {
        let settings = &mut self.settings;
        match key.name {
            "domain" => settings.domain.extend(list(value, Assignment::parse)?),
            "source" => settings.source.extend(list(value, Assignment::parse)?),
            "fixture" => settings.fixtures.extend(list(value, Assignment::parse)?),
            "vars" => settings.vars.extend(list(value, Var::parse)?),
            "types" => settings.types.extend(list(value, GivenType::parse)?),
            "example" => settings.examples.push(Example::parse(value)?),
            "compose" => self.compose = Some(list(value, value::identifier)?),
            "name" => self.name = Some(value::identifier.parse2(value)?),
            "output" => settings.output = Some(value::identifier.parse2(value)?),
            "cases" => settings.cases = Some(value::whole_number(value, 1)?),
            "seed" => settings.seed = Some(value::whole_number(value, 0)?),
            "timeout_ms" => settings.timeout_ms = Some(value::whole_number(value, 1)?),
            // The macro needs this path before it parses the rest, so here it is only checked.
            "crate" => drop(runtime_path(value)?),
            name => unreachable!("the key `{name}` has no parser"),
        }
        Ok(())
    }
}

fn unknown_key(name: &str, previous_key: Option<&str>) -> String {
    let keys = KEYS.map(|key| key.name);
    let synonym = match name {
        "relation" | "expect" => Some("rel"),
        "mutation" | "mutate" | "transform" | "operator" => Some("dmo"),
        "tolerance" | "epsilon" => Some("tol"),
        "timeout" => Some("timeout_ms"),
        "range" => Some("domain"),
        "setup" | "given" => Some("fixture"),
        _ => None,
    };
    match synonym.or(nearest(name, &keys)) {
        Some(near) => format!("unknown key `{name}`; did you mean `{near}`?"),
        None if name == "history" => {
            "`history` is a source and no key; write `source(x = history(..))`".into()
        }
        None if previous_key == Some("dmo") => format!(
            "unknown key `{name}`; a bare list of operators goes in parentheses: `dmo = (Neg(a), b = 2*b)`"
        ),
        None => format!("unknown key `{name}`; the keys are {}", listing(&keys, "and")),
    }
}

#[test]
fn the_sample_of_every_key_is_accepted() {
    let text = KEYS.map(|key| format!("{}{}", key.name, key.sample)).join(", ");
    let mut errors = Errors::default();
    let arguments = Group::new(proc_macro2::Delimiter::Parenthesis, text.parse().unwrap());
    assert!(Attribute::parse(&arguments, &mut errors).is_relation());
    errors.finish().unwrap();
}
