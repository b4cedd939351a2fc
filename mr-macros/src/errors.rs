//! Gathers errors, so that one build shows them all, and finds the name that a misspelt one meant.

use crate::lists::{holds, joined, mapped};
use quote::ToTokens;
use syn::{Error, Result};

#[derive(Default)]
pub struct Errors {
    all: Option<Error>,
    messages: Vec<String>,
}

impl Errors {
    pub fn push(&mut self, error: Error) {
        // A shared setting is expanded once for each relation, and its fault should be told once.
        for error in error {
            if holds(&self.messages, &error.to_string()) {
                continue;
            }
            self.messages.push(error.to_string());
            match &mut self.all {
                Some(all) => all.combine(error),
                None => self.all = Some(error),
            }
        }
    }

    pub fn at(&mut self, tokens: &dyn ToTokens, message: &str) {
        self.push(Error::new_spanned(tokens, message));
    }

    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(error) => self.push(error),
        }
        None
    }

    pub fn finish(self) -> Result<()> {
        self.all.map_or(Ok(()), Err)
    }
}

pub fn fail<T>(tokens: &dyn ToTokens, message: &str) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

/// Edits between two words, where swapping two neighbours is one and case costs nothing.
fn distance(left: &str, right: &str) -> usize {
    let letters = |word: &str| mapped(word.to_lowercase().chars(), |letter| letter);
    let (left, right) = (letters(left), letters(right));
    let width = right.len() + 1;
    let mut table = Vec::new();
    for at in 0..(left.len() + 1) * width {
        let (i, j) = (at / width, at % width);
        let mut edits = i + j;
        if i > 0 && j > 0 {
            edits = table[at - width - 1] + usize::from(left[i - 1] != right[j - 1]);
            edits = edits.min(table[at - width] + 1).min(table[at - 1] + 1);
        }
        if i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1] {
            edits = edits.min(table[at - 2 * width - 2] + 1);
        }
        table.push(edits);
    }
    table[table.len() - 1]
}

pub fn nearest<'a, S: AsRef<str>>(word: &str, known: &'a [S]) -> Option<&'a str> {
    let (mut nearest, mut too_far) = (None, word.len().min((word.len().max(2) + 1) / 3 + 1));
    for name in known {
        let distance = distance(word, name.as_ref());
        if distance < too_far {
            (nearest, too_far) = (Some(name.as_ref()), distance);
        }
    }
    nearest
}

/// "`a`, `b` and `c`".
pub fn listing<S: AsRef<str>>(names: &[S], conjunction: &str) -> String {
    let mut names = mapped(names, |name| format!("`{}`", name.as_ref()));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", joined(&names, ", ")) }
}

/// "unknown key `dom`; did you mean `dmo`?", or else the list of all.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: &[S]) -> String {
    match nearest(word, known) {
        Some(near) => format!("unknown {kind} `{word}`; did you mean `{near}`?"),
        None if known.is_empty() => format!("unknown {kind} `{word}`; there are none here"),
        None => format!("unknown {kind} `{word}`; write {}", listing(known, "or")),
    }
}
