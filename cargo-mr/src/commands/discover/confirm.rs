//! `--interactive`: the stepwise confirmation of μMT.

use anyhow::{Context, Result};
use console::style;

use super::{Fate, print};
use crate::discover::Discovery;
use crate::ui;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    All,
    Quit,
}

/// Asks about each new relation, and marks those that are not confirmed as declined.
pub fn ask(discoveries: &[Discovery], fates: &mut [Vec<Fate>]) -> Result<()> {
    let total = fates.iter().flatten().filter(|fate| **fate == Fate::New).count();
    let relations =
        discoveries.iter().flat_map(|it| it.relations.iter().map(|relation| (it.function, relation)));
    let new = relations.zip(fates.iter_mut().flatten()).filter(|(_, fate)| **fate == Fate::New);
    let mut answer = Answer::No;
    for (number, ((function, relation), fate)) in (1..).zip(new) {
        if matches!(answer, Answer::Yes | Answer::No) {
            let statement = style(print::statement(&relation.candidate)).for_stderr().bold();
            ui::status(format_args!("\n({number}/{total}) {}: {statement}", function.name));
            answer = read_answer()?;
        }
        if matches!(answer, Answer::No | Answer::Quit) {
            *fate = Fate::Declined;
        }
    }
    Ok(())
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
