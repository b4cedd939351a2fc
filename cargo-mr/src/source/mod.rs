//! Reading and changing the user's source.
//!
//! - [`SourceFile`] parses a file, turns spans into byte ranges, and [locates](SourceFile::locate) a function.
//! - [`Located::insertion`](locate::Located::insertion) and [`splice`] make a changed text, for a scratch copy.
//! - [`Changes`] and [`add_attributes`] change the user's own files, safely. [`dependency`] adds mr-runtime to them.
//! - [`index`] lists what whole crates define, and [`reach`] finds what a function may call.

mod arguments;
pub mod attributes;
mod changes;
pub mod dependency;
pub mod diff;
mod edit;
pub mod index;
mod locate;
pub mod numbers;
pub mod reach;
pub mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use proc_macro2::Span;

pub use arguments::Arguments;
pub use changes::Changes;
pub use edit::{Added, Addition, add_attributes, plan_attributes, take_name};
pub use locate::{Marker, Placement};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A parsed file, with its text.
pub struct SourceFile {
    /// As it was given to [`read`](Self::read): relative to the workspace's root.
    pub path: PathBuf,
    /// Every byte of the file, a byte-order mark too.
    pub text: String,
    pub syntax: syn::File,
    /// How much of the start of `text` the parser did not see.
    skipped: usize,
}

impl SourceFile {
    pub fn read(root: &Path, path: &Path) -> Result<Self> {
        Self::parse(path, read(&root.join(path), path)?)
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let syntax = parse(path, &text)?;
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let skipped = mark + syntax.shebang.as_ref().map_or(0, String::len);
        Ok(Self { path: path.to_owned(), text, syntax, skipped })
    }

    /// Where a span of [`syntax`](Self::syntax) lies in [`text`](Self::text). Spans work only on the thread
    /// that parsed them.
    pub fn range(&self, span: Span) -> Range<usize> {
        let bytes = span.byte_range();
        bytes.start + self.skipped..bytes.end + self.skipped
    }

    /// The text of a span, as written.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.range(span)]
    }
}

/// What ends the first line of `text`.
pub fn line_break(text: &str) -> &'static str {
    if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Reads the file at `path`, which errors call `name`.
fn read(path: &Path, name: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", name.display()))
}

fn parse(name: &Path, text: &str) -> Result<syn::File> {
    syn::parse_file(text)
        .map_err(|error| anyhow!("cannot parse {}:{}: {error}", name.display(), error.span().start().line))
}

/// Replaces `range` by `text`. An empty range inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// Applies splices that do not overlap; insertions at one place keep their order. Gives the new text, and
/// where in it each splice's text now lies.
pub fn splice(text: &str, splices: &[Splice]) -> (String, Vec<Range<usize>>) {
    let mut order: Vec<usize> = (0..splices.len()).collect();
    order.sort_by_key(|&index| (splices[index].range.start, splices[index].range.end));
    let (mut result, mut places, mut copied) = (String::new(), vec![0..0; splices.len()], 0);
    for index in order {
        let Splice { range, text: new } = &splices[index];
        result += &text[copied..range.start];
        places[index] = result.len()..result.len() + new.len();
        result += new;
        copied = range.end;
    }
    (result + &text[copied..], places)
}
