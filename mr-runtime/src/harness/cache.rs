//! The last failure of each test, kept under the target folder as a replay token. Any of it may be lost or damaged.

use crate::base::lists::places;
use crate::exec::describe::Test;
use crate::exec::judge::{Care, Case, Runner, Start};
use crate::exec::token::Token;
use crate::tape::Role;
use std::fs;
use std::path::PathBuf;

/// Each test has a file of its own, so tests that fail at once share nothing.
fn file(test: &Test) -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    // Cargo marks its target folder, and the folder of each cross-compiled target within it.
    let (mut folder, mut target) = (program.parent()?, program.parent()?);
    for _ in 0..5 {
        if folder.join("CACHEDIR.TAG").is_file() {
            target = folder;
            break;
        }
        folder = folder.parent().unwrap_or(folder);
    }
    Some(target.join("mr").join("failures").join(format!("{:016x}", test.identity()).as_str()))
}

pub(crate) fn load(test: &Test) -> Option<Case> {
    let token: Token = fs::read_to_string(file(test)?).ok()?.trim().parse().ok()?;
    (token.is_for(test) && token.fits_types_of(test)).then_some(token.case)
}

/// A group from before an edit may lie where no draw goes now, and correct code need not work there.
pub(crate) fn could_be_drawn(runner: &mut Runner, case: &Case) -> bool {
    runner.once(Start::Replay(case), Care::NO_CALLS);
    let source = &runner.group.source;
    let is_near_constant = |value: f64| {
        source.constants.numbers.iter().any(|(constant, how)| {
            how.is_compared() && (value.abs() - constant.float().abs()).abs() <= constant.float().abs() + 8.0
        })
    };
    let is_out_of_reach = |at: usize| {
        let (value, slot) = (source.tape.choices[at].float(), &source.tape.slots[at]);
        slot.role == Role::Number && !slot.covers(value) && !is_near_constant(value)
    };
    !source.misfit && places(source.tape.slots.len(), &is_out_of_reach).is_empty()
}

pub(crate) fn store(test: &Test, case: &Case) {
    let Some(file) = file(test) else { return };
    let draft = file.with_extension(std::process::id().to_string());
    let written = file.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok())
        && fs::write(&draft, format!("{}\n", Token::new(test, case.clone()))).is_ok()
        && fs::rename(&draft, &file).is_ok();
    if !written {
        _ = fs::remove_file(draft);
    }
}

pub(crate) fn forget(test: &Test) {
    _ = file(test).map(fs::remove_file);
}
