//! The arguments of a `metamorphic` attribute in the user's source.

use std::str::FromStr;

use anyhow::anyhow;
use mr_syntax::attribute::{Argument, Attribute};
use mr_syntax::errors::Errors;
use proc_macro2::{Delimiter, Group, TokenStream};

/// What stands between an attribute's parentheses. It may have errors, if `cfg_attr` hides it from the compiler.
#[derive(Clone, Debug)]
pub struct Arguments {
    tokens: TokenStream,
    each: Vec<Argument>,
}

impl Arguments {
    pub fn new(tokens: TokenStream) -> Self {
        Self { each: Argument::split(tokens.clone()), tokens }
    }

    pub fn is_empty(&self) -> bool {
        self.each.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Argument> {
        self.each.iter().find(|argument| argument.key == key)
    }

    /// What they say, without the arguments that have an error.
    pub fn attribute(&self) -> Attribute {
        Attribute::parse(&Group::new(Delimiter::Parenthesis, self.tokens.clone()), &mut Errors::default())
    }

    /// Whether these are a relation's, as against settings for all of a function's relations.
    pub fn is_relation(&self) -> bool {
        ["dmo", "rel", "compose"].iter().any(|key| self.get(key).is_some())
    }

    /// Equal for attributes that check the same, whatever their names, spacing, quoting and order of keys.
    pub(super) fn meaning(&self) -> Vec<(String, String)> {
        let checks = self.each.iter().filter(|it| !matches!(&*it.key, "name" | "crate" | "cases" | "seed"));
        let mut meaning: Vec<_> = checks
            .map(|it| (it.key.clone(), it.content().unwrap_or_default().to_string().replace(' ', "")))
            .collect();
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

#[test]
fn meaning_ignores_name_quoting_and_order() {
    let meaning = |text: &str| text.parse::<Arguments>().unwrap().meaning();
    let quoted = meaning(r#"name = a, dmo = "Neg(a), Neg(b)", rel = "eq(2*f)""#);
    assert_eq!(quoted, meaning("rel = eq(2 * f), dmo = (Neg(a), Neg(b)),"));
    assert_ne!(quoted, meaning("rel = eq(2 * f), dmo = (Neg(a), Neg(b)), when = a > 0"));
}
