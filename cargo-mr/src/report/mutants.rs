//! One function's score, laid out as a kill matrix and as marked source.

use std::collections::{BTreeMap, BTreeSet};

use std::path::Path;

use syn::spanned::Spanned;

use crate::score::{FunctionScore, KillCause, Mutant, MutantOutcome, TestScore};
use crate::source::{SourceFile, syntax};

/// A function's score, with the source that was mutated.
pub struct Mutants {
    pub score: FunctionScore,
    pub listings: Vec<Listing>,
}

/// The source of one function that was mutated.
pub struct Listing {
    pub file: String,
    pub lines: Vec<Line>,
}

/// A line of a [`Listing`], with the mutants of it that survive.
pub struct Line {
    pub number: usize,
    pub text: String,
    pub uncovered: bool,
    pub survivors: Vec<MutantOutcome>,
}

impl Mutants {
    pub fn of(score: &FunctionScore, root: &Path) -> Self {
        Self { score: score.clone(), listings: listings(score, root) }
    }

    /// The mutant's line, after its file if that is not the function's own.
    pub fn place(&self, Mutant { file, line, .. }: &Mutant) -> String {
        if *file == self.score.file { line.to_string() } else { format!("{file}:{line}") }
    }

    /// The mutant's row of the kill matrix: how each test killed it.
    pub fn kills(&self, mutant: &Mutant) -> Vec<Option<KillCause>> {
        let cause = |test: &TestScore| test.kills.iter().find(|it| it.mutant == mutant.id).map(|it| it.cause);
        self.score.tests().map(cause).collect()
    }

    pub fn change(&self, mutant: &Mutant) -> String {
        mutant.to_string().replacen("` -> `", "` → `", 1)
    }
}

fn listings(score: &FunctionScore, root: &Path) -> Vec<Listing> {
    let mut marked: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    let statements = score.statements.iter().map(|it| (&it.file, it.line));
    for (file, line) in statements.chain(score.outcomes.iter().map(|it| (&it.mutant.file, it.mutant.line))) {
        marked.entry(file).or_default().insert(line);
    }
    let uncovered = score.uncovered_lines();
    let mut listings = Vec::new();
    for (path, lines) in marked {
        let Ok(file) = SourceFile::read(root, path.as_ref()) else { continue };
        let texts: Vec<&str> = file.text.trim_start_matches('\u{feff}').lines().collect();
        let line = |number: usize| {
            let here = score.survivors().filter(|it| it.mutant.file == path && it.mutant.line == number);
            Line {
                number,
                text: texts.get(number - 1).copied().unwrap_or_default().to_owned(),
                uncovered: uncovered.get(path).is_some_and(|lines| lines.contains(&number)),
                survivors: here.cloned().collect(),
            }
        };
        for function in syntax::functions(&file.syntax) {
            let span = function.signature.span().start().line..=function.body.span().end().line;
            if lines.range(span.clone()).next().is_none() {
                continue;
            }
            listings.push(Listing { file: path.to_owned(), lines: span.map(line).collect() });
        }
    }
    listings.sort_by_key(|it| it.file != score.file || it.lines.iter().all(|line| line.number != score.line));
    listings
}
