//! Laws on whole values, such as idempotence or "the same items in any order".
//!
//! Each module makes follow-ups in one way, and lists the `Claim`s that might hold of them, strongest
//! first. The first that holds is proposed. A law that follows from one already found is not tried.

mod algebra;
mod claim;
mod contents;
mod effects;
mod growth;
mod joining;
mod linear;
mod lookups;
mod numerals;
mod outline;
mod points;
mod search;
mod sequences;
mod switches;
mod texts;
mod values;

pub use claim::{Change, Standing};
pub use effects::{Answers, Question, effect};
pub use outline::{Operand, Outline};
pub use values::usual;

use mr_runtime::value::Value;

use super::{Candidate, Law, Options, Stopped, Subject};
use search::Search;

/// A value that a function accepts for one operand, though it refuses most that are drawn.
pub struct Seed {
    pub operand: usize,
    pub value: Value,
}

/// Finds the laws of a function. The subject's inputs have one value for each operand of `outline`.
pub fn find(
    subject: &mut dyn Subject,
    outline: &Outline,
    seeds: &[Seed],
    options: &Options,
) -> Vec<Candidate> {
    let Ok(Some(mut search)) = Search::start(subject, outline, seeds, options) else { return Vec::new() };
    // The subject knows why it stopped, and what was found until then stands.
    let (Ok(()) | Err(Stopped)) = try_all(&mut search);
    search.found
}

fn try_all(search: &mut Search) -> Result<(), Stopped> {
    algebra::try_laws(search)?;
    contents::try_laws(search);
    // `f == [a, b].concat()` leaves nothing more to say.
    if search.found.iter().any(|it| it.law == Some(Law::Concatenation)) {
        return Ok(());
    }
    numerals::try_laws(search)?;
    texts::try_laws(search);
    joining::try_laws(search)?;
    growth::try_laws(search)?;
    lookups::try_laws(search)?;
    sequences::try_laws(search)?;
    points::try_laws(search)?;
    switches::try_laws(search)
}
