//! The last pass over generated code.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};

/// Gives all tokens one hygiene, and keeps where they point. Then a parameter that `macro_rules!` named can be used in
/// a string, and lints take the code for generated. A method's test stands outside its `impl` block, so there `self`
/// and `Self` are renamed.
pub fn with_one_hygiene(tokens: TokenStream, is_method: bool) -> TokenStream {
    let (mut rest, mut result) = (tokens.into_iter().peekable(), Vec::new());
    while let Some(mut token) = rest.next() {
        let mut span = token.span().resolved_at(Span::call_site());
        let starts_path = matches!(rest.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':' && next.spacing() == Spacing::Joint);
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
