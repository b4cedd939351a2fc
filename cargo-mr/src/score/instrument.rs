//! Writes all the mutants into the source at once, each behind the run-time switch.
//!
//! A site becomes `match at(point) { 0 => original, 1 => first mutant, .. }`. Only one mutant is ever live, so the
//! mutants' arms hold plain copies, and only the original holds further sites. Nothing is inserted that has a line
//! break, so line numbers are kept.

use std::cmp::Reverse;
use std::ops::Range;

use super::mutate::{Mutations, SiteForm};

/// A function to be instrumented: an annotated one, or one that it may call.
pub struct Unit {
    /// An index into the functions of the [`Index`](crate::source::index::Index).
    pub definition: usize,
    /// An index into the files of the [`Index`](crate::source::index::Index).
    pub file: usize,
    pub title: String,
    pub line: usize,
    /// Where its first attribute, or else its signature, starts.
    pub start: usize,
    pub body: Range<usize>,
    /// Where the first statement starts.
    pub entry: usize,
    /// For an annotated function, the attribute that keeps its draws as they were.
    pub attribute: Option<String>,
    pub mutations: Mutations,
    /// Its points are numbered from here: the entry, the statements, two for each comparison, then the sites.
    pub first_point: usize,
    /// Why it is left as it was, if it is.
    pub skipped: Option<&'static str>,
    /// Whether the user has excluded it. It keeps its probes, so that a hang in it is found, but counts nowhere.
    pub is_excluded: bool,
}

impl Unit {
    pub fn statement_point(&self, statement: usize) -> usize {
        self.first_point + 1 + statement
    }

    pub fn comparison_point(&self, comparison: usize, outcome: bool) -> usize {
        self.statement_point(self.mutations.statements.len()) + 2 * comparison + usize::from(outcome)
    }

    pub fn site_point(&self, site: usize) -> usize {
        self.comparison_point(self.mutations.comparisons.len(), false) + site
    }
}

/// What a stretch of the instrumented text is. The numbers index the units, their sites and their changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Mutant { unit: usize, site: usize, change: usize },
    Site { unit: usize, site: usize },
    Unit(usize),
}

impl Part {
    pub fn unit(self) -> usize {
        let (Part::Mutant { unit, .. } | Part::Site { unit, .. } | Part::Unit(unit)) = self;
        unit
    }
}

/// The text of a file with its switches, and what each stretch of it is.
pub struct Instrumented {
    pub text: String,
    pub parts: Vec<(Range<usize>, Part)>,
}

/// Text to go before and after a range of the source.
struct Wrap {
    range: Range<usize>,
    before: String,
    after: Vec<(String, Option<Part>)>,
    part: Option<Part>,
}

impl Wrap {
    fn new(range: Range<usize>, before: String, after: &str) -> Self {
        Self { range, before, after: vec![(after.to_owned(), None)], part: None }
    }

    fn insert(at: usize, text: String) -> Self {
        Self::new(at..at, text, "")
    }
}

/// Instruments one file. Each of `units` comes with the number by which its parts name it.
pub fn instrument<'a>(source: &str, units: impl Iterator<Item = (usize, &'a Unit)>) -> Instrumented {
    let mut wraps = Vec::new();
    for (id, unit) in units {
        add_wraps(id, unit, &mut wraps);
    }
    // Insertions come before what starts where they stand, and outer wraps before inner ones. The sort is stable.
    wraps.sort_by_key(|wrap| (wrap.range.start, !wrap.range.is_empty(), Reverse(wrap.range.end)));

    let mut out = Instrumented { text: String::new(), parts: Vec::new() };
    let mut open: Vec<(&Wrap, usize)> = Vec::new();
    let mut copied = 0;
    let end = Wrap::insert(source.len(), String::new());
    for wrap in wraps.iter().chain([&end]) {
        while let Some((done, start)) = open.pop_if(|(outer, _)| outer.range.end <= wrap.range.start) {
            out.text += &source[copied..done.range.end];
            copied = done.range.end;
            for (text, part) in &done.after {
                out.parts.extend(part.map(|part| (out.text.len()..out.text.len() + text.len(), part)));
                out.text += text;
            }
            out.parts.extend(done.part.map(|part| (start..out.text.len(), part)));
        }
        out.text += &source[copied..wrap.range.start];
        copied = wrap.range.start;
        open.push((wrap, out.text.len()));
        out.text += &wrap.before;
    }
    out
}

fn add_wraps(id: usize, unit: &Unit, wraps: &mut Vec<Wrap>) {
    let attribute = unit.attribute.clone().unwrap_or_default();
    wraps.push(Wrap { part: Some(Part::Unit(id)), ..Wrap::new(unit.start..unit.body.end, attribute, "") });
    let enter = match unit.attribute {
        Some(_) => format!("let __mr_call = crate::__mr_score::call({}); ", unit.first_point),
        None => format!("crate::__mr_score::enter({}); ", unit.first_point),
    };
    wraps.push(Wrap::insert(unit.entry, enter));
    for (number, statement) in unit.mutations.statements.iter().enumerate() {
        let probe = format!("crate::__mr_score::at({}); ", unit.statement_point(number));
        wraps.push(if statement.needs_braces {
            Wrap::new(statement.range.clone(), format!("{{ {probe}("), ") }")
        } else {
            Wrap::insert(statement.range.start, probe)
        });
    }
    // Around one range, the switch of a statement comes first, then the probe of a comparison, then other switches.
    let sites = unit.mutations.sites.iter().enumerate().filter(|(_, site)| !site.changes.is_empty());
    let (statements, others): (Vec<_>, Vec<_>) =
        sites.partition(|(_, site)| site.form == SiteForm::Statement);
    wraps.extend(statements.into_iter().map(|(number, _)| switch(id, unit, number)));
    for (number, range) in unit.mutations.comparisons.iter().enumerate() {
        let probe = format!("crate::__mr_score::truth({}, ", unit.comparison_point(number, false));
        wraps.push(Wrap::new(range.clone(), probe, ")"));
    }
    wraps.extend(others.into_iter().map(|(number, _)| switch(id, unit, number)));
}

/// The `match` for the site of this number.
fn switch(id: usize, unit: &Unit, number: usize) -> Wrap {
    let site = &unit.mutations.sites[number];
    let (outside, inside) = match site.form {
        SiteForm::Statement => (("", ""), ("{ ", "; }")),
        SiteForm::Braced => (("", ""), ("", "")),
        SiteForm::Operand => (("(", ")"), ("(", ")")),
    };
    let before =
        format!("{}match crate::__mr_score::at({}) {{ 0 => {}", outside.0, unit.site_point(number), inside.0);
    let mut after = vec![(format!("{}, ", inside.1), None)];
    for (change, mutant) in site.changes.iter().enumerate() {
        let pattern =
            if change + 1 == site.changes.len() { "_".to_owned() } else { (change + 1).to_string() };
        after.push((
            format!("{pattern} => ({}), ", mutant.code),
            Some(Part::Mutant { unit: id, site: number, change }),
        ));
    }
    after.push((format!("}}{}", outside.1), None));
    Wrap { range: site.range.clone(), before, after, part: Some(Part::Site { unit: id, site: number }) }
}
