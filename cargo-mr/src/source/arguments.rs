//! The arguments of a `metamorphic` attribute, split into keys and values but not checked.

use std::str::FromStr;

use anyhow::anyhow;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

#[derive(Clone, Debug, Default)]
pub struct Arguments(pub Vec<Argument>);

/// `key = value` or `key(value)`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub key: String,
    /// The value's tokens. For a string, those of its content.
    pub value: TokenStream,
    /// The whole argument, key included.
    pub span: Span,
}

impl Arguments {
    pub fn new(tokens: TokenStream) -> Self {
        let mut parts: Vec<Vec<TokenTree>> = vec![Vec::new()];
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            // A comma may also lie inside a bare value, in `::<A, B>` or `|a, b|`, where no key follows it.
            let ends_argument = is_punct(token, ',')
                && match &tokens[index + 1..] {
                    [] | [TokenTree::Ident(_)] | [TokenTree::Ident(_), TokenTree::Group(_), ..] => true,
                    [TokenTree::Ident(_), next, ..] => is_punct(next, '='),
                    _ => false,
                };
            match parts.last_mut() {
                Some(part) if !ends_argument => part.push(token.clone()),
                _ => parts.push(Vec::new()),
            }
        }
        Self(parts.iter().filter_map(|part| Argument::new(part)).collect())
    }

    pub fn get(&self, key: &str) -> Option<&Argument> {
        self.0.iter().find(|argument| argument.key == key)
    }

    /// Whether these are a relation's, as against settings for all of a function's relations.
    pub fn is_relation(&self) -> bool {
        ["dmo", "rel", "compose"].iter().any(|key| self.get(key).is_some())
    }

    /// Equal for attributes that check the same, whatever their names, spacing, quoting and order of keys.
    pub(super) fn meaning(&self) -> Vec<(String, String)> {
        let checks = self.0.iter().filter(|it| !matches!(&*it.key, "name" | "crate" | "cases" | "seed"));
        let mut meaning: Vec<_> =
            checks.map(|it| (it.key.clone(), it.value.to_string().replace(' ', ""))).collect();
        meaning.sort();
        meaning
    }
}

impl FromStr for Arguments {
    type Err = anyhow::Error;
    fn from_str(text: &str) -> anyhow::Result<Self> {
        text.parse().map(Self::new).map_err(|_| anyhow!("`{text}` is not a list of attribute arguments"))
    }
}

impl Argument {
    fn new(tokens: &[TokenTree]) -> Option<Self> {
        let (first, last) = (tokens.first()?, tokens.last()?);
        let value = match &tokens[1..] {
            [TokenTree::Group(list)] | [_, TokenTree::Group(list)]
                if list.delimiter() == Delimiter::Parenthesis =>
            {
                list.stream()
            }
            [] => TokenStream::new(),
            [_equals, value @ ..] => {
                let tokens: TokenStream = value.iter().cloned().collect();
                let text = syn::parse2::<syn::LitStr>(tokens.clone()).ok();
                text.and_then(|text| text.value().parse().ok()).unwrap_or(tokens)
            }
        };
        Some(Self { key: first.to_string(), value, span: first.span().join(last.span())? })
    }
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

#[test]
fn meaning_ignores_name_quoting_and_order() {
    let meaning = |text: &str| text.parse::<Arguments>().unwrap().meaning();
    let quoted = meaning(r#"name = a, dmo = "Neg(a), Neg(b)", rel = "eq(2*f)""#);
    assert_eq!(quoted, meaning("rel = eq(2 * f), dmo = (Neg(a), Neg(b)),"));
    assert_ne!(quoted, meaning("rel = eq(2 * f), dmo = (Neg(a), Neg(b)), when = a > 0"));
}
