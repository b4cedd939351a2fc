//! Collecting errors, and the wording that many of them share.

use std::collections::HashSet;
use std::fmt::Display;

use quote::ToTokens;
use syn::{Error, Result};

/// The errors found so far. They are collected so that one build shows them all.
#[derive(Default)]
pub struct Errors {
    combined: Option<Error>,
    messages: HashSet<String>,
}

impl Errors {
    /// A message is kept once, because a shared setting is checked again for each relation.
    pub fn push(&mut self, error: Error) {
        for error in error.into_iter().filter(|error| self.messages.insert(error.to_string())) {
            match &mut self.combined {
                Some(combined) => combined.combine(error),
                None => self.combined = Some(error),
            }
        }
    }

    /// Adds an error that points at `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(Error::new_spanned(tokens, message));
    }

    /// Gives the value, or keeps the error.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn finish(self) -> Result<()> {
        self.combined.map_or(Ok(()), Err)
    }
}

/// An error that points at `tokens`.
pub fn fail<T>(tokens: impl ToTokens, message: impl Display) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

/// Like `collect`, but it gives every error and not only the first.
pub fn collect_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut errors = Errors::default();
    let values = results.into_iter().filter_map(|result| errors.keep(result)).collect();
    errors.finish().map(|()| values)
}

/// Both values, or the errors of both.
pub fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
    match (first, second) {
        (Err(mut first), Err(second)) => {
            first.combine(second);
            Err(first)
        }
        (first, second) => Ok((first?, second?)),
    }
}

/// The number of edits between two words. Swapping two neighbours is one edit, and case is ignored.
fn edit_distance(left: &str, right: &str) -> usize {
    let [left, right] = [left, right].map(|word| word.to_lowercase().chars().collect::<Vec<_>>());
    let mut table = vec![vec![0; right.len() + 1]; left.len() + 1];
    for i in 0..=left.len() {
        for j in 0..=right.len() {
            let mut edits = i + j;
            if i > 0 && j > 0 {
                edits = table[i - 1][j - 1] + usize::from(left[i - 1] != right[j - 1]);
                edits = edits.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            }
            if i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1] {
                edits = edits.min(table[i - 2][j - 2] + 1);
            }
            table[i][j] = edits;
        }
    }
    table[left.len()][right.len()]
}

/// The name that a misspelt `word` most likely meant, if about a third of it or less must change.
pub fn nearest<'a, S: AsRef<str>>(word: &str, known: &'a [S]) -> Option<&'a str> {
    let too_far = word.len().min((word.len().max(2) + 1) / 3 + 1);
    let distances = known.iter().map(|name| (edit_distance(word, name.as_ref()), name.as_ref()));
    let (distance, name) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance < too_far).then_some(name)
}

/// "`a`, `b` and `c`".
pub fn listing<S: AsRef<str>>(names: &[S], conjunction: &str) -> String {
    let mut names: Vec<String> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
}

/// "unknown key `dom`; did you mean `dmo`?", or else a list of all that are known.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: &[S]) -> String {
    match nearest(word, known) {
        Some(near) => format!("unknown {kind} `{word}`; did you mean `{near}`?"),
        None if known.is_empty() => format!("unknown {kind} `{word}`; there are none here"),
        None => format!("unknown {kind} `{word}`; write {}", listing(known, "or")),
    }
}

/// "`Swap` is given 3 operands".
pub(crate) fn operand_count(name: impl Display, count: usize) -> String {
    format!("`{name}` is given {count} operand{}", if count == 1 { "" } else { "s" })
}

#[test]
fn only_a_close_name_is_suggested() {
    let known = ["dmo", "domain", "rel"];
    assert_eq!(nearest("dom", &known), Some("dmo"));
    assert_eq!(nearest("Domian", &known), Some("domain"));
    assert_eq!(nearest("source", &known), None);
    assert_eq!(nearest("r", &known), None);
}
