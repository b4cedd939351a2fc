//! Which relations are written: `--interactive` asks the user about each.

use anyhow::{Context, Result};
use console::style;

use super::{new_relations, print};
use crate::discover::{Discovery, SourceStatus};
use crate::setup::Prepared;
use crate::ui;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    All,
    Quit,
}

/// Asks about each new relation, and marks those that are not confirmed as declined.
pub fn ask(discoveries: &mut [Discovery]) -> Result<()> {
    let new = new_relations(discoveries);
    let total = new.len();
    let mut answer = Answer::No;
    for (number, (function, relation)) in (1..).zip(new) {
        if matches!(answer, Answer::Yes | Answer::No) {
            let statement = style(print::statement(&relation.candidate)).for_stderr().bold();
            ui::status(format_args!("\n({number}/{total}) {}: {statement}", function.name));
            answer = read_answer()?;
        }
        if matches!(answer, Answer::No | Answer::Quit) {
            relation.result.status = SourceStatus::Declined;
        }
    }
    Ok(())
}

/// Declines the relations of each function that has no attribute and reaches outside its process. The search was
/// confined, but `cargo test` is not.
pub fn decline_unsafe(prepared: &Prepared, discoveries: &mut [Discovery]) {
    for discovery in discoveries.iter_mut().filter(|it| !it.relations.is_empty()) {
        let Some(name) = prepared.outside(discovery.function) else { continue };
        discovery.relations.iter_mut().for_each(|it| it.result.status = SourceStatus::Declined);
        ui::note(format_args!(
            "nothing is written on `{}`, which uses `{name}`; keep its inputs safe with --with 'domain(..)', and \
             confirm each relation with --interactive",
            discovery.function.name
        ));
    }
}

fn read_answer() -> Result<Answer> {
    loop {
        ui::status(
            "Is this intended? [y]es, [n]o, yes to [a]ll the rest, or [q]uit and keep the answers so far",
        );
        let Some(line) = std::io::stdin().lines().next() else {
            ui::note("the input has ended, so the remaining relations are left out");
            return Ok(Answer::Quit);
        };
        return Ok(match &*line.context("cannot read the answer")?.trim().to_lowercase() {
            "y" | "yes" => Answer::Yes,
            "n" | "no" => Answer::No,
            "a" | "all" => Answer::All,
            "q" | "quit" => Answer::Quit,
            _ => continue,
        });
    }
}
