//! Which mutants the user asks for.

use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use super::mutate::Change;
use crate::source::diff::Diff;
use crate::source::index::Definition;

/// The default selects them all.
#[derive(Default)]
pub struct MutantSelection {
    pub shard: Option<Shard>,
    /// Only the lines that this changes are mutated.
    pub diff: Option<Diff>,
    /// Functions that get no mutants, each by its name or the end of its path.
    pub skipped: Vec<String>,
}

impl MutantSelection {
    pub fn excludes(&self, function: &Definition) -> bool {
        function.is_excluded || self.skipped.iter().any(|name| is_called(function, name))
    }

    /// Whether some of the function's lines may be mutated.
    pub fn touches(&self, file: &Path, function: &Definition) -> bool {
        let body = function.body.brace_token.span.join();
        self.diff.as_ref().is_none_or(|diff| diff.touches(file, body.start().line..=body.end().line))
    }

    pub fn keeps(&self, file: &Path, change: &Change) -> bool {
        self.diff.as_ref().is_none_or(|diff| diff.touches(file, change.start.line..=change.last_line))
    }
}

/// Whether `name` is the function's path, or the end of it.
pub fn is_called(function: &Definition, name: &str) -> bool {
    let path = format!("::{}::{}", function.module.join("::"), function.title());
    path.ends_with(&format!("::{}", name.trim_start_matches("crate::")))
}

/// One of several equal parts of the mutants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shard {
    /// Counts from 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub fn holds(self, mutant: usize) -> bool {
        mutant % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N with K from 1 to N, such as 1/4"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mutant_is_in_exactly_one_shard() {
        for count in 1..6 {
            let shards: Vec<Shard> = (1..=count).map(|k| format!("{k}/{count}").parse().unwrap()).collect();
            assert!((0..50).all(|mutant| shards.iter().filter(|shard| shard.holds(mutant)).count() == 1));
        }
    }

    #[test]
    fn a_shard_out_of_range_is_refused() {
        for text in ["0/4", "5/4", "1/0", "1", "a/b", "-1/2", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
