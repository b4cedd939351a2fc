//! Finds the numbers that code uses, to draw inputs around them.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Lit;

use super::index::Index;

/// The finite numbers written in `tokens`, and in the constants that they name.
pub fn numbers(index: &Index, tokens: TokenStream) -> Vec<f64> {
    let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![tokens];
    while let Some(tokens) = pending.pop() {
        let mut sign = "";
        for token in tokens {
            match &token {
                TokenTree::Group(group) => pending.push(group.stream()),
                TokenTree::Ident(name) if seen.insert(name.to_string()) => {
                    let values = index.constants.get(&name.to_string()).into_iter().flatten();
                    pending.extend(values.map(|(_, value)| value.to_token_stream()));
                }
                TokenTree::Literal(literal) => {
                    let digits = match Lit::new(literal.clone()) {
                        Lit::Int(int) => int.base10_digits().to_owned(),
                        Lit::Float(float) => float.base10_digits().to_owned(),
                        _ => continue,
                    };
                    found.extend([format!("{sign}{digits}"), digits]);
                }
                _ => {}
            }
            sign = if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '-') { "-" } else { "" };
        }
    }
    found.iter().filter_map(|digits| digits.parse().ok()).filter(|it: &f64| it.is_finite()).collect()
}

#[test]
fn numbers_include_those_of_named_constants() {
    let index = Index::of(&[("lib.rs", "const LIMIT: i32 = BASE * 1_000; const BASE: i32 = -0x10;")]);
    assert_eq!(numbers(&index, "x > LIMIT && y < 2.5f32".parse().unwrap()), [-16.0, 1000.0, 16.0, 2.5]);
}
