//! Small questions about tokens and expressions, and the limit on how deeply they nest.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Result, Token};

use crate::errors::fail;

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

/// A name without its `r#`.
pub fn unraw(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").unwrap_or(&name).into()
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

/// The last name in a path.
pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map_or(String::new(), |last| last.ident.to_string())
}

/// The name and the arguments of a call such as `Inc(a)`, whose function is one word.
pub fn as_call(expr: &Expr) -> Option<(&Ident, Vec<&Expr>)> {
    match bare(expr) {
        Expr::Call(call) => Some((as_ident(&call.func)?, call.args.iter().collect())),
        _ => None,
    }
}

/// Parses items with commas between them.
pub fn list<T>(tokens: TokenStream, item: fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let items = |input: ParseStream| input.parse_terminated(item, Token![,]);
    Ok(items.parse2(tokens)?.into_iter().collect())
}

/// Parses expressions with commas between them.
pub fn expressions(tokens: TokenStream) -> Result<Vec<Expr>> {
    list(tokens, |input| input.parse())
}

/// Splits at the commas that are outside brackets and generic arguments. Empty pieces are dropped.
pub fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut pieces, mut piece, mut open_angles) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        if let TokenTree::Punct(punct) = &token {
            match punct.as_char() {
                '<' if open_angles > 0 || is_punct(piece.last(), ':') => open_angles += 1,
                '>' if open_angles > 0 && !is_punct(piece.last(), '-') => open_angles -= 1,
                ',' if open_angles == 0 => {
                    pieces.push(std::mem::take(&mut piece));
                    continue;
                }
                _ => {}
            }
        }
        piece.push(token);
    }
    pieces.push(piece);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// Whether any token, at any depth, passes the test.
pub fn any_token(tokens: &dyn ToTokens, test: &dyn Fn(&TokenTree) -> bool) -> bool {
    tokens.to_token_stream().into_iter().any(|token| {
        test(&token) || matches!(token, TokenTree::Group(group) if any_token(&group.stream(), test))
    })
}

pub fn has_word(tokens: &dyn ToTokens, word: &str) -> bool {
    any_token(tokens, &|token| matches!(token, TokenTree::Ident(ident) if ident == word))
}

/// A use of a name that stands alone, and not as a field, a method or a part of a path.
pub struct Mention {
    pub name: String,
    /// What follows in parentheses, if the name is called.
    pub arguments: Option<TokenStream>,
}

/// Every mention in these tokens. It reads tokens and not a syntax tree, to see into macros and format strings.
pub fn mentions(tokens: &dyn ToTokens) -> Vec<Mention> {
    let tokens: Vec<TokenTree> = tokens.to_token_stream().into_iter().collect();
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is = |offset, mark| is_punct(tokens.get(at.wrapping_add_signed(offset)), mark);
        match token {
            TokenTree::Group(group) => found.extend(mentions(&group.stream())),
            TokenTree::Ident(ident) => {
                let is_member = is(-1, '.') && !is(-2, '.');
                let is_in_path = (is(-1, ':') && is(-2, ':')) || (is(1, ':') && is(2, ':'));
                if !is_member && !is_in_path {
                    let arguments = tokens.get(at + 1).and_then(in_parentheses);
                    found.push(Mention { name: unraw(ident), arguments });
                }
            }
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                let placeholders = text.split('{').skip(1).filter_map(|rest| rest.split_once(['}', ':']));
                found.extend(placeholders.map(|(name, _)| Mention { name: name.into(), arguments: None }));
            }
            TokenTree::Punct(_) => {}
        }
    }
    found
}

/// What stands between the parentheses, if the token is such a group.
pub fn in_parentheses(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => Some(group.stream()),
        _ => None,
    }
}

const MAX_BRACKETS: usize = 32;
const MAX_OPERATORS: usize = 128;
/// The keywords that make syn's parser call itself.
const NESTING_KEYWORDS: [&str; 11] =
    ["as", "break", "if", "match", "return", "while", "yield", "become", "let", "for", "box"];

fn too_deep(tokens: impl ToTokens) -> Result<()> {
    let limit = format!("{MAX_BRACKETS} brackets or {MAX_OPERATORS} operators in a row");
    fail(tokens, format!("this nests deeper than the limit of {limit}; move a part into a function"))
}

/// Refuses deep nesting. Parsers recurse, and a macro that overflows its stack crashes the compiler.
pub fn check_depth(tokens: TokenStream) -> Result<()> {
    let mut pending = vec![(tokens, 0, 0)];
    while let Some((tokens, brackets, outer_operators)) = pending.pop() {
        let (mut operators, mut open_angles) = (outer_operators, 0);
        for token in tokens {
            match &token {
                TokenTree::Punct(punct) => {
                    match punct.as_char() {
                        '<' | '|' => open_angles += 1,
                        ',' | ';' => operators = outer_operators + open_angles,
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
                    operators += usize::from(NESTING_KEYWORDS.contains(&word.to_string().as_str()));
                }
                TokenTree::Literal(_) => {}
            }
            if brackets > MAX_BRACKETS || operators > MAX_OPERATORS {
                return too_deep(token);
            }
        }
    }
    Ok(())
}

/// A rough check of a string's content, before the compiler's own recursive lexer sees it.
pub(crate) fn check_text_depth(string: &syn::LitStr) -> Result<()> {
    let mut depth = 0usize;
    for character in string.value().chars() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 2 * MAX_BRACKETS {
            return too_deep(string);
        }
    }
    Ok(())
}
