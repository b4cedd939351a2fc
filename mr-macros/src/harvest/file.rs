//! The functions and constants of one source file, by name.
//!
//! They are kept as text, since tokens last only for one call of a macro, and reading the file anew for each annotated
//! function would make the build quadratic.

use mr_syntax::tokens::{is_punct, unraw};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub struct SourceFile {
    text: String,
    pub(super) functions: Vec<Definition>,
    pub(super) constants: Vec<Definition>,
}

/// A function, or a `const` or `static`.
pub(super) struct Definition {
    pub(super) name: String,
    pub(super) scope: Scope,
    /// A function from `fn` on, or a constant's value.
    pub(super) code: String,
}

/// Where in its file an item stands.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Scope {
    /// The modules and functions around it, outermost first.
    pub(super) path: Vec<String>,
    /// The type or trait of the block that holds it.
    pub(super) owner: Option<String>,
}

impl SourceFile {
    /// A file that cannot be read has nothing in it.
    pub fn read(path: &Path) -> Arc<SourceFile> {
        static READ: Mutex<BTreeMap<PathBuf, Arc<SourceFile>>> = Mutex::new(BTreeMap::new());
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        let file = read.entry(path.into()).or_default();
        // An editor keeps the macro loaded while the file changes.
        if file.text != text {
            *file = Arc::new(SourceFile::of(text));
        }
        Arc::clone(file)
    }

    pub(super) fn of(text: String) -> SourceFile {
        let tokens = text.parse().unwrap_or_default();
        let mut file = SourceFile { text, ..SourceFile::default() };
        file.scan(tokens, &Scope::default());
        file
    }

    /// Goes by keywords, which is far quicker than parsing, and is not stopped by an error elsewhere in the file.
    fn scan(&mut self, tokens: TokenStream, scope: &Scope) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (keyword, name, rest) = (word(Some(token)), word(tokens.get(at + 1)), &tokens[at..]);
            let is_parameter = at > 0 && ['<', ',', '*'].iter().any(|&it| is_punct(tokens.get(at - 1), it));
            at += 1;
            match (keyword.as_deref(), name) {
                (Some("const" | "static"), Some(name)) if is_punct(rest.get(2), ':') && !is_parameter => {
                    let item = rest.split(|token| is_punct(Some(token), ';')).next().unwrap_or_default();
                    let value = item.iter().skip_while(|token| !is_punct(Some(token), '=')).skip(1);
                    self.constants.push(Definition { name, scope: scope.clone(), code: text_of(value) });
                }
                (Some(keyword @ ("fn" | "mod")), Some(name)) => {
                    let Some((header, body)) = with_braces(rest) else { continue };
                    let path = [&scope.path[..], std::slice::from_ref(&name)].concat();
                    if keyword == "fn" {
                        let code = text_of(&rest[..=header.len()]);
                        self.functions.push(Definition { name, scope: scope.clone(), code });
                    }
                    self.scan(body.stream(), &Scope { path, owner: None });
                    at += header.len();
                }
                (Some(keyword @ ("impl" | "trait")), name) => {
                    let Some((header, body)) = with_braces(rest) else { continue };
                    let owner = if keyword == "trait" { name } else { implementor(header) };
                    self.scan(body.stream(), &Scope { path: scope.path.clone(), owner });
                    at += header.len();
                }
                _ => {}
            }
        }
    }
}

/// Those of the definitions that a path may name from inside `scope`, the nearest first.
pub(super) fn named<'d>(
    definitions: &'d [Definition],
    path: &syn::Path,
    scope: &Scope,
) -> Vec<(usize, &'d Definition)> {
    let mut names = path.segments.iter().rev().map(|segment| unraw(&segment.ident));
    let (name, qualifier) = (names.next().unwrap_or_default(), names.next());
    let is_meant = |Scope { path, owner }: &Scope| match qualifier.as_deref() {
        None | Some("self" | "super" | "crate") => owner.is_none(),
        Some("Self") => owner.is_some() && *owner == scope.owner,
        Some(qualifier) => owner.as_ref().or(path.last()).is_some_and(|it| it == qualifier),
    };
    let all = definitions.iter().enumerate();
    let mut found: Vec<_> = all.filter(|(_, it)| it.name == name && is_meant(&it.scope)).collect();
    let shared = |it: &Definition| it.scope.path.iter().zip(&scope.path).take_while(|(a, b)| a == b).count();
    found.sort_by_key(|(_, it)| (std::cmp::Reverse(shared(it)), it.scope.path.len()));
    found
}

fn word(token: Option<&TokenTree>) -> Option<String> {
    if let TokenTree::Ident(ident) = token? { Some(unraw(ident)) } else { None }
}

fn text_of<'t>(tokens: impl IntoIterator<Item = &'t TokenTree>) -> String {
    tokens.into_iter().cloned().collect::<TokenStream>().to_string()
}

/// The tokens of an item before its braces, and those, unless it ends with a semicolon.
fn with_braces(item: &[TokenTree]) -> Option<(&[TokenTree], &Group)> {
    let mut tokens = item.iter().take_while(|token| !is_punct(Some(token), ';')).enumerate();
    tokens.find_map(|(at, token)| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some((&item[..at], group)),
        _ => None,
    })
}

/// The `Stack` of `impl<T> Default for Stack<T> where T: Ord`.
fn implementor(header: &[TokenTree]) -> Option<String> {
    let (mut depth, mut last) = (0, None);
    for (at, token) in header.iter().enumerate().skip(1) {
        match word(Some(token)) {
            Some(word) if word == "where" => break,
            Some(word) if depth == 0 => last = Some(word),
            _ if is_punct(Some(token), '<') => depth += 1,
            _ if is_punct(Some(token), '>') && !is_punct(header.get(at - 1), '-') => depth -= 1,
            _ => {}
        }
    }
    last
}
