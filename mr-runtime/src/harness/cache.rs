//! The last failure of each test, kept under the target folder as a replay token. Any of it may be lost or damaged.

use crate::exec::{Case, Test, Token};
use std::fs;
use std::path::PathBuf;

fn file(test: &Test) -> Option<PathBuf> {
    test.file_in("failures")
}

pub(super) fn load(test: &Test) -> Option<Case> {
    let token: Token = fs::read_to_string(file(test)?).ok()?.trim().parse().ok()?;
    (token.is_for(test) && token.fits_types_of(test)).then_some(token.case)
}

pub(super) fn store(test: &Test, case: &Case) {
    let Some(file) = file(test) else { return };
    let draft = file.with_extension(std::process::id().to_string());
    let written = file.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok())
        && fs::write(&draft, format!("{}\n", Token::new(test, case.clone()))).is_ok()
        && fs::rename(&draft, &file).is_ok();
    if !written {
        _ = fs::remove_file(draft);
    }
}

pub(super) fn forget(test: &Test) {
    _ = file(test).map(fs::remove_file);
}
