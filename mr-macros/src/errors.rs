//! Gathers errors, so that one build shows them all, and finds the name that a misspelt one meant.

use quote::ToTokens;
use std::fmt::Display;
use syn::{Error, Result};

#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub fn push(&mut self, error: Error) {
        // A shared setting is expanded once for each relation, and its fault should be told once.
        for error in error {
            if !self.0.iter().any(|known| known.to_string() == error.to_string()) {
                self.0.push(error);
            }
        }
    }

    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(Error::new_spanned(tokens, message));
    }

    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn finish(self) -> Result<()> {
        let combine = |mut all: Error, error| {
            all.combine(error);
            all
        };
        self.0.into_iter().reduce(combine).map_or(Ok(()), Err)
    }
}

pub fn fail<T>(tokens: impl ToTokens, message: impl Display) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

/// Edits between two words, where swapping two neighbours is one and case costs nothing.
fn distance(left: &str, right: &str) -> usize {
    let [left, right] = [left, right].map(|word| word.to_lowercase().chars().collect::<Vec<_>>());
    let mut rows = vec![(0..=right.len()).collect::<Vec<_>>()];
    for i in 1..=left.len() {
        let mut row = vec![i];
        for j in 1..=right.len() {
            let replace = rows[i - 1][j - 1] + usize::from(left[i - 1] != right[j - 1]);
            let swapped = i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1];
            let swap = if swapped { rows[i - 2][j - 2] + 1 } else { replace };
            row.push(replace.min(swap).min(rows[i - 1][j] + 1).min(row[j - 1] + 1));
        }
        rows.push(row);
    }
    rows[left.len()][right.len()]
}

pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let scored = known.into_iter().map(|name| (distance(word, name.as_ref()), name));
    scored
        .filter(|(distance, _)| 3 * distance <= word.len().max(2) + 1 && *distance < word.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// "`a`, `b` and `c`".
pub fn listing<S: AsRef<str>>(names: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
}

/// "unknown key `dom`; did you mean `dmo`?", or else the list of all.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: &[S]) -> String {
    match nearest(word, known) {
        Some(near) => format!("unknown {kind} `{word}`; did you mean `{}`?", near.as_ref()),
        None if known.is_empty() => format!("unknown {kind} `{word}`; there are none here"),
        None => format!("unknown {kind} `{word}`; write {}", listing(known, "or")),
    }
}
