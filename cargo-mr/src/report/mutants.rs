//! One function's score, laid out as a list of survivors, as marked source and as a kill matrix.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::spanned::Spanned;

use crate::score::{FunctionScore, KillCause, Mutant, MutantOutcome, MutantStatus, TestScore};
use crate::source::{SourceFile, syntax};
use crate::text;

/// How much of a mutant's line is shown on each side of it, in characters.
const CONTEXT: usize = 48;

/// A function's score, with the source that was mutated.
pub struct Mutants {
    pub score: FunctionScore,
    /// Those that survive come first, and those that are likely equivalent last.
    pub all: Vec<Placed>,
    pub listings: Vec<Listing>,
}

/// A mutant in its line of the source, which tells it from another that makes the same change.
pub struct Placed {
    pub outcome: MutantOutcome,
    /// Its line and column, after its file if that is not the function's own.
    pub place: String,
    pub line: MarkedLine,
}

/// The code that a mutant changes, with what stands around it.
#[derive(Debug, PartialEq)]
pub struct MarkedLine {
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// The source of one function that was mutated.
pub struct Listing {
    pub file: String,
    pub lines: Vec<Line>,
}

/// A line of a [`Listing`].
pub struct Line {
    pub number: usize,
    pub text: String,
    pub uncovered: bool,
    pub survivors: usize,
}

/// The files that hold a function's mutants and statements, by their paths.
type Files<'a> = BTreeMap<&'a str, SourceFile>;

impl Mutants {
    pub fn of(score: &FunctionScore, root: &Path) -> Self {
        let paths: BTreeSet<&str> = places(score).map(|(path, _)| path).collect();
        let read = |path| Some((path, SourceFile::read(root, Path::new(path)).ok()?));
        let files: Files = paths.into_iter().filter_map(read).collect();
        let mut all = Vec::from_iter(score.outcomes.iter().map(|it| Placed::of(it, &score.file, &files)));
        all.sort_by_key(|it| (!it.survives(), it.outcome.status));
        Self { score: score.clone(), all, listings: listings(score, &files) }
    }

    pub fn survivors(&self) -> impl Iterator<Item = &Placed> {
        self.all.iter().filter(|placed| placed.survives())
    }

    /// The mutant's row of the kill matrix: each test's name, and how it killed the mutant.
    pub fn kills(&self, mutant: &Mutant) -> Vec<(&str, Option<KillCause>)> {
        let cause = |test: &TestScore| test.kills.iter().find(|it| it.mutant == mutant.id).map(|it| it.cause);
        self.score.tests().map(|test| (test.name.as_str(), cause(test))).collect()
    }

    /// How many mutants the relations kill and how many the known outputs do, if there are tests of both kinds.
    pub fn kills_by_kind(&self) -> Option<(usize, usize)> {
        let killed = |tests: &[TestScore]| {
            let kills = tests.iter().flat_map(|test| &test.kills).filter(|kill| kill.counts());
            (!tests.is_empty()).then(|| BTreeSet::from_iter(kills.map(|kill| kill.mutant)).len())
        };
        killed(&self.score.relations).zip(killed(&self.score.special_values))
    }
}

impl Placed {
    fn of(outcome: &MutantOutcome, own_file: &str, files: &Files) -> Self {
        let Mutant { file, line, column, original, .. } = &outcome.mutant;
        let place =
            if file == own_file { format!("{line}:{column}") } else { format!("{file}:{line}:{column}") };
        let text = files.get(file.as_str()).and_then(|file| lines(file).nth(line - 1)).unwrap_or_default();
        Self { outcome: outcome.clone(), place, line: MarkedLine::of(text, *column, original) }
    }

    fn survives(&self) -> bool {
        matches!(self.outcome.status, MutantStatus::Survived | MutantStatus::Unreached)
    }

    pub fn change(&self) -> String {
        self.outcome.mutant.to_string().replacen("` -> `", "` → `", 1)
    }
}

impl MarkedLine {
    /// `column` counts characters from 1. Code that goes on past the line is marked to the line's end.
    fn of(line: &str, column: usize, code: &str) -> Self {
        let (before, rest) = line.split_at(line.char_indices().nth(column - 1).map_or(line.len(), |it| it.0));
        let (marked, after) = rest.strip_prefix(code).map_or((rest, ""), |after| (code, after));
        let before = before.trim_start();
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((start, _)) => format!("…{}", &before[start..]),
            None => before.to_owned(),
        };
        Self {
            before, marked: text::fit(marked, 2 * CONTEXT, "…"), after: text::fit(after, CONTEXT, "…")
        }
    }
}

fn lines(file: &SourceFile) -> impl Iterator<Item = &str> {
    file.text.trim_start_matches('\u{feff}').lines()
}

/// The file and line of each statement and mutant.
fn places(score: &FunctionScore) -> impl Iterator<Item = (&str, usize)> {
    let statements = score.statements.iter().map(|it| (it.file.as_str(), it.line));
    statements.chain(score.outcomes.iter().map(|it| (it.mutant.file.as_str(), it.mutant.line)))
}

fn listings(score: &FunctionScore, files: &Files) -> Vec<Listing> {
    let uncovered = score.uncovered_lines();
    let mut listings = Vec::new();
    for (&path, file) in files {
        let texts = Vec::from_iter(lines(file));
        let line = |number: usize| Line {
            number,
            text: texts.get(number - 1).copied().unwrap_or_default().to_owned(),
            uncovered: uncovered.get(path).is_some_and(|lines| lines.contains(&number)),
            survivors: score
                .survivors()
                .filter(|it| it.mutant.file == path && it.mutant.line == number)
                .count(),
        };
        for function in syntax::functions(&file.syntax) {
            let span = function.signature.span().start().line..=function.body.span().end().line;
            if places(score).any(|(file, line)| file == path && span.contains(&line)) {
                listings.push(Listing { file: path.to_owned(), lines: span.map(line).collect() });
            }
        }
    }
    listings.sort_by_key(|it| it.file != score.file || it.lines.iter().all(|line| line.number != score.line));
    listings
}

#[test]
fn the_mark_tells_equal_code_on_one_line_apart() {
    let marked = |line, column, code| {
        let MarkedLine { before, marked, after } = MarkedLine::of(line, column, code);
        format!("{before}[{marked}]{after}")
    };
    let line = "    if größe <= 20 { 0 } else { größe - 20 }";
    assert_eq!(marked(line, 17, "20"), "if größe <= [20] { 0 } else { größe - 20 }");
    assert_eq!(marked(line, 41, "20"), "if größe <= 20 { 0 } else { größe - [20] }");
    assert_eq!(marked("  if a > 1 {", 3, "if a > 1 { b }"), "[if a > 1 {]");
    let long = format!("{0} + 1 + {0}", "é".repeat(100));
    assert_eq!(marked(&long, 104, "1"), format!("…{} + [1] + {}…", "é".repeat(46), "é".repeat(44)));
}
