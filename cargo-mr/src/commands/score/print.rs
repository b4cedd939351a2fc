//! The scores, for people.

use std::collections::{BTreeMap, HashSet};

use console::style;

use crate::score::{FunctionScore, Mutant, MutantOutcome, MutantStatus, Scores, TestScore, Totals};
use crate::{say, text, ui};

pub fn scores(scores: &Scores, show_equivalent: bool) {
    let outcomes = || scores.functions.iter().flat_map(|function| &function.outcomes);
    let killed: HashSet<usize> =
        outcomes().filter(|it| it.status == MutantStatus::Killed).map(|it| it.mutant.id).collect();
    for function in &scores.functions {
        summary(function);
        survivors(function, &killed);
        if show_equivalent {
            for outcome in
                function.outcomes.iter().filter(|outcome| outcome.status == MutantStatus::Equivalent)
            {
                say!("  {}  {}", style("equivalent").dim(), change(&outcome.mutant));
            }
        }
        say!();
    }
    if !scores.not_mutated.is_empty() {
        say!("{}", style("not mutated").bold());
        for it in &scores.not_mutated {
            say!("  {}:{}  {}: {}", it.file, it.line, it.what, it.why);
        }
        say!();
    }
    let shard =
        scores.shard.map_or(String::new(), |shard| format!(" of shard {}/{}", shard.index, shard.count));
    say!("{}: {}", style(format!("total{shard}")).bold(), figures(&scores.total));
    if outcomes().any(|outcome| outcome.difference.is_some() && !killed.contains(&outcome.mutant.id)) {
        say!(
            "To kill a survivor, add a relation that its input would break, or paste its `example` with `f = <output>`."
        );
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
        let cells = [test.killed.to_string(), alone.to_string(), percent(test.score), percent(test.coverage)];
        table_row(&test.name, cells.each_ref().map(String::as_str))
    };
    let head = table_row("relation", ["killed", "alone", "score", "coverage"])
        .map(|cell| style(cell).dim().to_string());
    ui::table("  ", [head].into_iter().chain(function.tests().map(row)));
    if !function.special_values.is_empty() {
        say!("  without known outputs: {}", percent(function.relation_score));
    }
    if !function.smallest_set.is_empty() && function.relations.len() > 1 {
        say!("  smallest set that kills as much: {}", function.smallest_set.join(", "));
    }
    let mut causes = BTreeMap::new();
    for cause in function.outcomes.iter().filter_map(|outcome| outcome.cause) {
        *causes.entry(cause).or_insert(0) += 1;
    }
    if !causes.is_empty() {
        let counts: Vec<String> = causes.iter().map(|(cause, count)| format!("{cause} {count}")).collect();
        say!("  killed by: {}", counts.join(", "));
    }
    for (file, lines) in function.uncovered_lines() {
        say!("  never run: {file}:{}", lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", "));
    }
    function.notes.iter().for_each(|note| say!("  note: {note}"));
}

fn table_row(name: &str, cells: [&str; 4]) -> [String; 2] {
    [name.to_owned(), format!("{:>6}  {:>5}  {:>6}  {:>8}", cells[0], cells[1], cells[2], cells[3])]
}

/// `killed` holds what any function's tests killed.
fn survivors(function: &FunctionScore, killed: &HashSet<usize>) {
    if function.tests().next().is_none() {
        return;
    }
    let (elsewhere, alive): (Vec<&MutantOutcome>, _) =
        function.survivors().partition(|it| killed.contains(&it.mutant.id));
    for outcome in alive {
        let label = if outcome.status == MutantStatus::Survived {
            style("survived ").red()
        } else {
            style("unreached").yellow()
        };
        say!("  {label}  {}", change(&outcome.mutant));
        if let Some(difference) = &outcome.difference {
            let [mutant, original] =
                [&difference.mutant, &difference.original].map(|it| text::fit(it, 100, ".."));
            say!("             {}  gives {mutant}, not {original}", style(&difference.example).cyan());
        }
    }
    if !elsewhere.is_empty() {
        say!("  killed only by the tests of other functions: {}", text::count(elsewhere.len(), "mutant"));
    }
}

fn change(mutant: &Mutant) -> String {
    format!("{}:{}:{}  {mutant}", mutant.file, mutant.line, mutant.column)
}
