//! One function's score, laid out as a kill matrix and as marked source.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use crate::score::{Cause, Difference, FunctionScore, Outcome, Status, Tally};
use crate::source::SourceFile;

pub struct Mutants {
    pub tally: Tally,
    pub smallest_set: Vec<String>,
    pub notes: Vec<String>,
    /// The columns of the matrix: each test's name and score.
    pub tests: Vec<(String, f64)>,
    pub rows: Vec<Row>,
    pub listings: Vec<Listing>,
}

pub struct Row {
    pub place: String,
    pub change: String,
    pub status: &'static str,
    /// For each test, how it killed the mutant.
    pub kills: Vec<Option<Cause>>,
}

/// The source of one function that was mutated.
pub struct Listing {
    pub file: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub number: usize,
    pub text: String,
    pub uncovered: bool,
    pub survivors: Vec<Survivor>,
}

pub struct Survivor {
    pub change: String,
    pub status: &'static str,
    pub difference: Option<Difference>,
}

fn status(outcome: &Outcome) -> &'static str {
    match outcome.status {
        Status::Killed => "killed",
        Status::Survived => "survived",
        Status::Unreached => "unreached",
        Status::Equivalent => "equivalent",
    }
}

impl Mutants {
    pub fn of(score: &FunctionScore, root: &Path) -> Self {
        let row = |outcome: &Outcome| {
            let mutant = &outcome.mutant;
            let kills = score.tests().map(|test| {
                let kill = test.kills.iter().find(|kill| kill.mutant == mutant.id);
                kill.map(|kill| kill.cause)
            });
            let place = if mutant.file == score.file { String::new() } else { format!("{}:", mutant.file) };
            let place = format!("{place}{}", mutant.line);
            Row { place, change: change(outcome), status: status(outcome), kills: kills.collect() }
        };
        Self {
            tally: score.tally,
            smallest_set: score.smallest_set.clone(),
            notes: score.notes.clone(),
            tests: score.tests().map(|test| (test.name.clone(), test.score)).collect(),
            rows: score.outcomes.iter().map(row).collect(),
            listings: listings(score, root),
        }
    }
}

fn change(outcome: &Outcome) -> String {
    outcome.mutant.to_string().replacen("` -> `", "` → `", 1)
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
            let survivor = |it: &Outcome| Survivor {
                change: change(it),
                status: status(it),
                difference: it.difference.clone(),
            };
            Line {
                number,
                text: texts.get(number - 1).copied().unwrap_or_default().to_owned(),
                uncovered: uncovered.get(path).is_some_and(|lines| lines.contains(&number)),
                survivors: here.map(survivor).collect(),
            }
        };
        let mut functions = Functions(Vec::new());
        functions.visit_file(&file.syntax);
        for span in functions.0.into_iter().filter(|span| lines.range(span.clone()).next().is_some()) {
            listings.push(Listing { file: path.to_owned(), lines: span.map(line).collect() });
        }
    }
    listings.sort_by_key(|it| it.file != score.file || it.lines.iter().all(|line| line.number != score.line));
    listings
}

/// The lines of each function that is inside no other, without its attributes.
struct Functions(Vec<RangeInclusive<usize>>);

impl Functions {
    fn add(&mut self, signature: &syn::Signature, body: &syn::Block) {
        self.0.push(signature.span().start().line..=body.span().end().line);
    }
}

impl<'ast> Visit<'ast> for Functions {
    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        self.add(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        self.add(&item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'ast syn::TraitItemFn) {
        match &item.default {
            Some(body) => self.add(&item.sig, body),
            None => visit::visit_trait_item_fn(self, item),
        }
    }
}
