//! The last pass over generated code.

use mr_syntax::tokens::is_punct;
use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};

/// Gives all tokens one hygiene, and keeps where they point. Then a parameter that `macro_rules!` named can be used in
/// a string, and lints take the code for generated. A method's test stands outside its `impl` block, so there `self`
/// and `Self` are renamed.
pub fn with_one_hygiene(tokens: TokenStream, is_method: bool) -> TokenStream {
    let (mut rest, mut result) = (tokens.into_iter().peekable(), Vec::new());
    while let Some(mut token) = rest.next() {
        // The span of a `::` that starts a path says where the path starts: under edition 2015, at the crate's root.
        if is_joined_colon(Some(&token)) {
            let mut colons = [Some(token), rest.next_if(|next| is_punct(Some(next), ':'))];
            if matches!(rest.peek(), Some(TokenTree::Ident(next)) if next == "core") {
                for colon in colons.iter_mut().flatten() {
                    colon.set_span(colon.span().resolved_at(Span::call_site()));
                }
            }
            result.extend(colons.into_iter().flatten());
            continue;
        }
        let mut span = token.span().resolved_at(Span::call_site());
        let starts_path = is_joined_colon(rest.peek());
        match &mut token {
            TokenTree::Group(group) => {
                *group = Group::new(group.delimiter(), with_one_hygiene(group.stream(), is_method))
            }
            TokenTree::Ident(ident) => match ident.to_string().as_str() {
                "$crate" => span = ident.span(),
                "Self" if is_method => *ident = Ident::new("__MrSelf", span),
                "self" if is_method && !starts_path => *ident = Ident::new("__mr_self", span),
                _ => {}
            },
            _ => {}
        }
        token.set_span(span);
        result.push(token);
    }
    result.into_iter().collect()
}

fn is_joined_colon(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Punct(colon)) if colon.as_char() == ':' && colon.spacing() == Spacing::Joint)
}
