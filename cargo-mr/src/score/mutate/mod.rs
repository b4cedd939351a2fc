//! Finds the mutants and the statements of one function.

mod inspect;
mod operators;
mod rules;
#[cfg(test)]
mod tests;
mod types;
mod walker;

use std::ops::Range;

use proc_macro2::{LineColumn, TokenStream, TokenTree};

use super::model::MutationOperator;
use crate::source::index::{Definition, Index};

/// The mutants and statements of one function. Ranges and offsets are bytes of its file.
#[derive(Default)]
pub struct Mutations {
    pub sites: Vec<Site>,
    pub statements: Vec<Executable>,
    /// Each gets a probe, which records whether it was true or false.
    pub comparisons: Vec<Range<usize>>,
    pub omissions: Vec<Omission>,
}

/// An expression or statement that is switched as a whole between the original and its mutants.
pub struct Site {
    pub range: Range<usize>,
    pub form: SiteForm,
    pub changes: Vec<Change>,
}

/// What a site is to the code around it, which decides how its switch is bracketed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteForm {
    /// Its value is dropped.
    Statement,
    /// It ends in a brace, so it may stand without a semicolon.
    Braced,
    Operand,
}

/// One mutant of a [`Site`].
pub struct Change {
    pub operator: MutationOperator,
    /// What is replaced, which may be less than the site.
    pub range: Range<usize>,
    pub start: LineColumn,
    pub last_line: usize,
    /// The two versions, as they are shown.
    pub original: String,
    pub replacement: String,
    /// The whole site with this change, on one line.
    pub code: String,
    /// The numbers of both versions of the surrounding expression.
    pub thresholds: Vec<f64>,
    /// Whether it changes a comparison only where the two sides are equal, as `<=` for `<` does.
    pub moves_an_edge: bool,
}

/// A statement that counts towards coverage. It gets a probe, which records that it ran.
pub struct Executable {
    pub range: Range<usize>,
    pub line: usize,
    /// Whether it is the body of a `match` arm that has no braces to hold a probe.
    pub needs_braces: bool,
    /// Whether it is a `return` or a `panic!`.
    pub exits: bool,
}

/// Code that gets no mutants, with the reason that the user is given.
pub struct Omission {
    pub line: usize,
    pub what: String,
    pub why: &'static str,
}

pub fn find(index: &Index, function: &Definition) -> Mutations {
    walker::Walker::walk(index, function)
}

/// Where a statement may be put at the top of a block, after any inner attributes.
pub fn block_start(block: &syn::Block) -> usize {
    let first = block.stmts.first().map(syn::spanned::Spanned::span);
    first.unwrap_or_else(|| block.brace_token.span.close()).byte_range().start
}

/// The same code without line breaks, so that a copy of it moves no later line.
pub fn one_line(code: &str) -> String {
    match code.parse() {
        Ok(tokens) if code.contains('\n') => escape_line_breaks(tokens).to_string(),
        _ => code.to_owned(),
    }
}

fn escape_line_breaks(tokens: TokenStream) -> TokenStream {
    let escape = |token| match token {
        TokenTree::Group(group) => {
            proc_macro2::Group::new(group.delimiter(), escape_line_breaks(group.stream())).into()
        }
        TokenTree::Literal(literal) if literal.to_string().contains('\n') => {
            match syn::Lit::new(literal.clone()) {
                syn::Lit::Str(text) => proc_macro2::Literal::string(&text.value()).into(),
                syn::Lit::ByteStr(bytes) => proc_macro2::Literal::byte_string(&bytes.value()).into(),
                _ => literal.into(),
            }
        }
        other => other,
    };
    tokens.into_iter().map(escape).collect()
}
