//! The scores, for people.

use std::collections::HashSet;

use console::style;

use crate::score::{FunctionScore, Mutant, MutantOutcome, MutantStatus, Scores, TestScore, Totals};
use crate::{say, text, ui};

/// Prints one function after another, and then the totals.
pub struct Printer {
    show_equivalent: bool,
    /// The ids of the mutants that the functions so far have killed, and of those listed as alive.
    killed: HashSet<usize>,
    listed: HashSet<usize>,
}

impl Printer {
    pub fn new(show_equivalent: bool) -> Self {
        Self { show_equivalent, killed: HashSet::new(), listed: HashSet::new() }
    }

    pub fn function(&mut self, function: &FunctionScore) {
        let with_status = |status| function.outcomes.iter().filter(move |outcome| outcome.status == status);
        summary(function);
        if function.tests().next().is_some() {
            let (elsewhere, alive): (Vec<_>, Vec<_>) =
                function.survivors().partition(|it| self.killed.contains(&it.mutant.id));
            alive.iter().for_each(|outcome| survivor(outcome, function));
            self.listed.extend(alive.iter().map(|outcome| outcome.mutant.id));
            if !elsewhere.is_empty() {
                say!(
                    "  killed only by the tests of other functions: {}",
                    text::count(elsewhere.len(), "mutant")
                );
            }
        }
        for outcome in with_status(MutantStatus::Equivalent).filter(|_| self.show_equivalent) {
            say!("  {}  {}", style("equivalent").dim(), change(&outcome.mutant));
        }
        say!();
        self.killed.extend(with_status(MutantStatus::Killed).map(|outcome| outcome.mutant.id));
    }

    pub fn totals(&self, scores: &Scores) {
        if !scores.not_mutated.is_empty() {
            say!("{}", style("not mutated").bold());
            for it in &scores.not_mutated {
                say!("  {}:{}  {}: {}", it.file, it.line, it.what, it.why);
            }
            say!();
        }
        let shard = scores.shard.map_or(String::new(), |it| format!(" of shard {}/{}", it.index, it.count));
        let cut = if scores.interrupted { " until the interrupt" } else { "" };
        say!("{}: {}", style(format!("total{shard}{cut}")).bold(), figures(&scores.total));
        if scores.total.killed > 0 {
            say!("killed: {}", scores.total.causes);
        }
        if let later @ 1.. = self.listed.intersection(&self.killed).count() {
            say!("The tests of a later function kill {} listed above.", text::count(later, "mutant"));
        }
        let mut outcomes = scores.functions.iter().flat_map(|function| &function.outcomes);
        if outcomes.any(|outcome| outcome.difference.is_some() && !self.killed.contains(&outcome.mutant.id)) {
            say!(
                "To kill a survivor, add a relation that its input would break, or paste its `example` with `f = <output>`."
            );
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}", text::percent_down(share))
}

fn figures(totals: &Totals) -> String {
    if totals.mutants == 0 {
        return "no mutants".to_owned();
    }
    format!(
        "score {} ({} of {} killed), coverage {}; {} likely equivalent, raw {} of {}",
        style(percent(totals.score)).bold(),
        totals.killed,
        totals.killable(),
        percent(totals.coverage),
        totals.equivalent,
        percent(totals.raw_score),
        totals.mutants,
    )
}

fn summary(function: &FunctionScore) {
    ui::heading(&function.name, format_args!("{}:{}", function.file, function.line));
    say!("  {}", figures(&function.totals));
    if function.tests().next().is_none() {
        return say!("  no relation yet: try `cargo mr discover {}`", function.name);
    }
    if function.totals.mutants == 0 {
        return;
    }
    let row = |test: &TestScore| {
        let alone = function.outcomes.iter().filter(|it| it.killed_by == [test.name.as_str()]).count();
        let [killed, violated, alone] =
            [test.killed, test.causes.violation, alone].map(|count| count.to_string());
        let cells = [killed, violated, alone, percent(test.score), percent(test.coverage)];
        table_row(&test.name, cells.each_ref().map(String::as_str))
    };
    let head = table_row("relation", ["killed", "by violation", "alone", "score", "coverage"])
        .map(|cell| style(cell).dim().to_string());
    ui::table("  ", [head].into_iter().chain(function.tests().map(row)));
    if !function.special_values.is_empty() {
        say!("  without known outputs: {}", percent(function.relation_score));
    }
    if !function.smallest_set.is_empty() && function.relations.len() > 1 {
        say!("  smallest set that kills as much: {}", function.smallest_set.join(", "));
    }
    if function.totals.killed > 0 {
        say!("  killed: {}", function.totals.causes);
    }
    for (file, lines) in function.uncovered_lines() {
        say!("  never run: {file}:{}", lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", "));
    }
    function.notes.iter().for_each(|note| say!("  note: {note}"));
}

fn table_row(name: &str, [killed, violated, alone, score, coverage]: [&str; 5]) -> [String; 2] {
    [name.to_owned(), format!("{killed:>6}  {violated:>12}  {alone:>5}  {score:>6}  {coverage:>8}")]
}

fn survivor(outcome: &MutantOutcome, function: &FunctionScore) {
    let is_run = outcome.status == MutantStatus::Survived;
    let label = if is_run { style("survived ").red() } else { style("unreached").yellow() };
    say!("  {label}  {}", change(&outcome.mutant));
    if let Some(difference) = &outcome.difference {
        let [mutant, original] =
            [&difference.mutant, &difference.original].map(|it| text::fit(it, 100, ".."));
        say!("             {}  gives {mutant}, not {original}", style(&difference.example).cyan());
    }
    let is_noted = |doubt: &&String| function.notes.iter().any(|note| note.ends_with(*doubt));
    if let Some(doubt) = outcome.doubt.as_ref().filter(|doubt| is_run && !is_noted(doubt)) {
        say!("             {}", style(format!("no difference was found, but {doubt}")).dim());
    }
}

fn change(mutant: &Mutant) -> String {
    format!("{}:{}:{}  {mutant}", mutant.file, mutant.line, mutant.column)
}
