//! Work on raw tokens: splitting, searching, limiting depth and mending hygiene.

use crate::errors::fail;
use crate::lists::{mapped, pieces};
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::{Expr, Result};

const DEEPEST_BRACKETS: usize = 32;
const MOST_OPERATORS: usize = 128;

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn trees(tokens: TokenStream) -> Vec<TokenTree> {
    mapped(tokens, |token| token)
}

pub fn stream(trees: &[TokenTree]) -> TokenStream {
    let mut tokens = TokenStream::new();
    for tree in trees {
        tokens.append(tree.clone());
    }
    tokens
}

pub fn expression(tokens: TokenStream) -> Expr {
    syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens))
}

/// Stands in for `clone`, which syn has only with a feature that is slow to build.
pub fn copy(expr: &dyn ToTokens) -> Expr {
    expression(expr.to_token_stream())
}

/// Splits at the commas that are outside brackets and generic arguments. Empty pieces are dropped.
pub fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut pieces, mut piece, mut angles) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        match &token {
            TokenTree::Punct(punct)
                if punct.as_char() == '<' && (angles > 0 || is_punct(piece.last(), ':')) =>
            {
                angles += 1
            }
            TokenTree::Punct(punct)
                if punct.as_char() == '>' && angles > 0 && !is_punct(piece.last(), '-') =>
            {
                angles -= 1
            }
            TokenTree::Punct(punct) if punct.as_char() == ',' && angles == 0 => {
                if !piece.is_empty() {
                    pieces.push(std::mem::take(&mut piece));
                }
                continue;
            }
            _ => {}
        }
        piece.push(token);
    }
    if !piece.is_empty() {
        pieces.push(piece);
    }
    pieces
}

pub fn too_deep() -> String {
    format!(
        "this nests deeper than the limit of {DEEPEST_BRACKETS} brackets or {MOST_OPERATORS} operators in a row; move a part into a function"
    )
}

/// Parsers recurse, and a macro that overflows its stack takes the compiler with it.
pub fn check_depth(tokens: TokenStream) -> Result<()> {
    let mut pending = vec![(tokens, 0, 0)];
    while let Some((tokens, brackets, outer)) = pending.pop() {
        let (mut operators, mut open_angles) = (outer, 0usize);
        for token in tokens {
            match &token {
                TokenTree::Punct(punct) => {
                    match punct.as_char() {
                        '<' | '|' => open_angles += 1,
                        ',' | ';' => operators = outer + open_angles,
                        _ => {}
                    }
                    operators +=
                        usize::from(punct.spacing() == Spacing::Alone || "!&*-<".contains(punct.as_char()));
                }
                TokenTree::Group(group) => {
                    operators += usize::from(group.delimiter() != Delimiter::None);
                    pending.push((group.stream(), brackets + 1, operators));
                }
                TokenTree::Ident(word) => {
                    const NESTING: [&str; 11] = [
                        "as", "break", "if", "match", "return", "while", "yield", "become", "let", "for",
                        "box",
                    ];
                    operators += usize::from(NESTING.contains(&word.to_string().as_str()));
                }
                TokenTree::Literal(_) => {}
            }
            if brackets > DEEPEST_BRACKETS || operators > MOST_OPERATORS {
                return fail(&token, &too_deep());
            }
        }
    }
    Ok(())
}

/// The same check for text, before the compiler's own recursive lexer sees it.
pub fn text_is_too_deep(text: &str) -> bool {
    let (mut depth, mut deepest) = (0usize, 0);
    for character in text.chars() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest > 2 * DEEPEST_BRACKETS
}

/// A name as it stands alone, and not as a field, a method or a part of a path.
pub struct Mention {
    pub name: String,
    /// What follows in parentheses, if the name is called.
    pub arguments: Option<TokenStream>,
}

pub fn unraw(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").unwrap_or(&name).into()
}

/// Every free-standing name in these tokens, those inside macros and format strings too.
pub fn mentions(tokens: &dyn ToTokens) -> Vec<Mention> {
    fn gather(tokens: TokenStream, found: &mut Vec<Mention>) {
        let tokens = trees(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let before = |back: usize| tokens.get(at.wrapping_sub(back));
            match token {
                TokenTree::Group(group) => gather(group.stream(), found),
                TokenTree::Ident(ident) => {
                    let is_member = is_punct(before(1), '.') && !is_punct(before(2), '.');
                    let in_path = |first, second| is_punct(first, ':') && is_punct(second, ':');
                    if !is_member
                        && !in_path(before(1), before(2))
                        && !in_path(tokens.get(at + 1), tokens.get(at + 2))
                    {
                        let arguments = match tokens.get(at + 1) {
                            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => {
                                Some(group.stream())
                            }
                            _ => None,
                        };
                        found.push(Mention { name: unraw(ident), arguments });
                    }
                }
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    for rest in &pieces(&text, |c| c == '{')[1..] {
                        if let [name, _, ..] = pieces(rest, |c| c == '}' || c == ':')[..] {
                            found.push(Mention { name: name.into(), arguments: None });
                        }
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
    let mut found = Vec::new();
    gather(tokens.to_token_stream(), &mut found);
    found
}

/// Whether any token, at any depth, passes the test.
pub fn any_token(tokens: &dyn ToTokens, test: &dyn Fn(&TokenTree) -> bool) -> bool {
    trees(tokens.to_token_stream()).iter().any(|token| {
        test(token) || matches!(token, TokenTree::Group(group) if any_token(&group.stream(), test))
    })
}

pub fn has_word(tokens: &dyn ToTokens, word: &str) -> bool {
    any_token(tokens, &|token| matches!(token, TokenTree::Ident(ident) if ident == word))
}

/// Looks through parentheses, and the invisible groups of `macro_rules!`.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

pub fn as_ident(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map_or(String::new(), |last| last.ident.to_string())
}

/// The name and the arguments of a call such as `Inc(a)`.
pub fn as_call(expr: &Expr) -> Option<(&Ident, Vec<&Expr>)> {
    match bare(expr) {
        Expr::Call(call) => Some((as_ident(&call.func)?, mapped(&call.args, |argument| argument))),
        _ => None,
    }
}

/// Gives all tokens one hygiene, and keeps where they point. Then a parameter that `macro_rules!` named meets its
/// mention in a string, and lints take the code for generated, which it is. With `outside_impl`, `self` and `Self` get
/// the names that they have in a test.
pub fn rehome(tokens: TokenStream, outside_impl: bool) -> TokenStream {
    let (mut rest, mut rehomed, home) = (tokens.into_iter(), TokenStream::new(), Span::call_site());
    while let Some(mut token) = rest.next() {
        let mut span = token.span().resolved_at(home);
        let starts_path = || matches!(rest.clone().next(), Some(TokenTree::Punct(next)) if next.as_char() == ':' && next.spacing() == Spacing::Joint);
        match &mut token {
            TokenTree::Group(group) => {
                *group = Group::new(group.delimiter(), rehome(group.stream(), outside_impl))
            }
            TokenTree::Ident(ident) => match ident.to_string().as_str() {
                "$crate" => span = ident.span(),
                "Self" if outside_impl => *ident = Ident::new("__MrSelf", span),
                "self" if outside_impl && !starts_path() => *ident = Ident::new("__mr_self", span),
                _ => {}
            },
            _ => {}
        }
        token.set_span(span);
        rehomed.append(token);
    }
    rehomed
}
