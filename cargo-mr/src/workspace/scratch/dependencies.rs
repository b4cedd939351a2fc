//! Giving a copy the dependencies that the user's own build has compiled.
//!
//! A copy has a target folder of its own, so that no changed program lands among the user's. Cargo accepts its
//! files in another folder if their times are kept. Whatever is not brought over here, it builds again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::mirror::remove;
use crate::jobs;
use crate::workspace::Workspace;

/// Where cargo keeps what belongs to a unit, under a name with the unit's hash.
const STORES: [&str; 3] = ["deps", "build", ".fingerprint"];
/// These are large, and are replaced and never changed in place, so two folders can share them.
const LINKED: [&str; 5] = ["rlib", "rmeta", "so", "dylib", "dll"];

/// Brings over what the user's build has made of dependencies since the last call.
pub(super) fn borrow(workspace: &Workspace, to: &Path) {
    let site = workspace.site();
    let from = site.outputs.last().expect("there is a target folder");
    let (mut profiles, mut hashes) = (BTreeSet::new(), BTreeSet::new());
    let files = jobs::lock(&workspace.dependency_files).clone();
    for file in files.iter().filter_map(|file| file.strip_prefix(from).ok()) {
        let is_store = |folder: &Path| STORES.iter().any(|store| folder.ends_with(store));
        let Some(unit) = file.ancestors().find(|it| it.parent().is_some_and(is_store)) else { continue };
        profiles.extend(unit.ancestors().nth(2));
        hashes.extend(hash_of(unit));
    }
    for store in profiles.iter().flat_map(|profile| STORES.map(|store| profile.join(store))) {
        for entry in fs::read_dir(from.join(&store)).into_iter().flatten().flatten() {
            let (original, borrowed) = (entry.path(), to.join(&store).join(entry.file_name()));
            if hash_of(&original).is_some_and(|hash| hashes.contains(hash))
                && bring(&original, &borrowed).is_err()
            {
                // Cargo notices a unit that is missing, but not one that is half there.
                let _ = remove(&borrowed);
            }
        }
    }
}

/// `1f2e`, for `deps/libsyn-1f2e.rlib` or `build/syn-1f2e`.
fn hash_of(unit: &Path) -> Option<&str> {
    Some(unit.file_stem()?.to_str()?.rsplit_once('-')?.1)
}

fn bring(from: &Path, to: &Path) -> io::Result<()> {
    let original = from.metadata()?;
    if original.is_dir() {
        fs::create_dir_all(to)?;
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            bring(&from.join(&name), &to.join(&name))
        });
    }
    let time = original.modified()?;
    if to.metadata().and_then(|copy| copy.modified()).is_ok_and(|other| other == time) {
        return Ok(());
    }
    remove(to)?;
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    if is_replaced_whole(from) && fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    let mut copy = File::create(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.set_modified(time)?;
    copy.set_permissions(original.permissions())
}

/// A library, or a compiled build script. What a build script writes is neither.
fn is_replaced_whole(file: &Path) -> bool {
    let is_in = |store: &str, depth: usize| file.ancestors().nth(depth).is_some_and(|it| it.ends_with(store));
    let is_script = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"build"));
    match file.extension() {
        Some(extension) => is_in("deps", 1) && LINKED.iter().any(|it| extension == *it),
        None => is_in("build", 2) && is_script,
    }
}
