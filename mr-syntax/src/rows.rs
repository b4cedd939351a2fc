//! A mutation whose target has a `[..]`, as one of each item.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use crate::dmo::{Change, Mutation};
use crate::target::{Access, Target};

impl Mutation {
    /// Takes the target apart at its first `[..]`. Gives the sequence, and the mutation of one item, which is called
    /// `item`. In the operand too, `lines[..]` then means that item.
    pub fn of_each_item(&self, item: &Ident) -> Option<(Target, Mutation)> {
        let sequence = self.target.sequence()?;
        let in_item = |target: &Target| Target {
            root: item.clone(),
            path: target.path[sequence.path.len() + 1..].to_vec(),
            ..target.clone()
        };
        let (root, path) = (&sequence.root, &self.target.path[..=sequence.path.len()]);
        let words: Vec<String> =
            quote::quote!(#root #(#path)*).into_iter().map(|it| it.to_string()).collect();
        let mut change = self.change.clone();
        match &mut change {
            Change::By(_, operand)
            | Change::Period(operand)
            | Change::Grow(_, operand)
            | Change::Assign(operand) => {
                let tokens = replaced(operand.to_token_stream(), &words, item);
                *operand = syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens));
            }
            Change::TakeFrom(other) => *other = in_item(other),
            Change::Chain(_) | Change::Edit(_) | Change::Joint(..) => {}
        }
        let target = in_item(&self.target);
        Some((sequence, Mutation { target, change }))
    }
}

impl Target {
    /// What comes before its first `[..]`, if it has one.
    fn sequence(&self) -> Option<Target> {
        let each = self.path.iter().position(|access| matches!(access, Access::Each))?;
        Some(Target { path: self.path[..each].to_vec(), ..self.clone() })
    }

    /// Its text as far as its last `[..]`. Two targets lie in the same items if these are equal.
    pub(crate) fn items_text(&self) -> &str {
        self.text.rfind("[..]").map_or("", |at| &self.text[..at + "[..]".len()])
    }
}

/// The tokens, with `item` for each run of these words that is not a field of something else.
fn replaced(tokens: TokenStream, words: &[String], item: &Ident) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let texts: Vec<String> = tokens.iter().map(TokenTree::to_string).collect();
    let (mut result, mut at) = (TokenStream::new(), 0);
    while let Some(token) = tokens.get(at) {
        let is_field = matches!(&texts[..at], [.., before, dot] if dot == "." && before != ".");
        let is_item = texts[at..].starts_with(words) && !is_field;
        result.extend([match token {
            _ if is_item => Ident::new(&item.to_string(), token.span()).into(),
            TokenTree::Group(group) => {
                let mut inside = Group::new(group.delimiter(), replaced(group.stream(), words, item));
                inside.set_span(group.span());
                inside.into()
            }
            other => other.clone(),
        }]);
        at += if is_item { words.len() } else { 1 };
    }
    result
}
