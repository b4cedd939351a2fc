//! Bringing a copy of a folder up to date, writing only what differs, as cargo rebuilds by time stamps.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Edits;

/// Past this size a file is compared by length and time, not by content.
const LARGE: u64 = 4 << 20;
/// Cargo reads its configuration from where it is run, which is the user's own folder.
const NEVER_COPIED: [&str; 6] = [".git", ".hg", ".jj", ".svn", ".cargo", "node_modules"];

/// Makes `to` hold what `from` does, but for the `skipped` folders, with `edits` applied.
pub(super) fn mirror(from: &Path, to: &Path, edits: &Edits, skipped: &[&Path]) -> Result<()> {
    let skipped = skipped.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    Mirror { from, to, edits, skipped }.folder(Path::new(""))
}

/// One pass that brings the copy up to date.
struct Mirror<'a> {
    from: &'a Path,
    to: &'a Path,
    edits: &'a Edits,
    /// Also holds the folders being copied, so that a link to one of them is no endless loop.
    skipped: Vec<PathBuf>,
}

impl Mirror<'_> {
    fn folder(&mut self, inside: &Path) -> Result<()> {
        let (from, to) = (self.from.join(inside), self.to.join(inside));
        if to.is_file() {
            fs::remove_file(&to)?;
        }
        fs::create_dir_all(&to).with_context(|| format!("cannot create {}", to.display()))?;

        // A folder that cannot be read is left empty. If the build needs it, the compiler will say so.
        let mut names = names_in(&from);
        let edited = self.edits.keys().filter_map(|path| path.strip_prefix(inside).ok()?.iter().next());
        names.extend(edited.map(OsString::from));

        let depth = self.skipped.len();
        self.skipped.extend(from.canonicalize());
        let mut stale = names_in(&to);
        for name in names {
            if self.entry(&inside.join(&name))? {
                stale.remove(&name);
            }
        }
        self.skipped.truncate(depth);
        stale.iter().try_for_each(|name| remove(&to.join(name)))?;
        Ok(())
    }

    /// Copies one entry, and says whether the copy has it. Links are followed, so nothing written in the copy can
    /// reach the user's files.
    fn entry(&mut self, inside: &Path) -> Result<bool> {
        let (from, to) = (self.from.join(inside), self.to.join(inside));
        if let Some(text) = self.edits.get(inside) {
            return write_if_changed(&to, text.as_bytes()).map(|()| true);
        }
        if from.is_file() {
            return match copy_if_changed(&from, &to) {
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound) => {
                    Ok(false)
                }
                copied => copied.map(|()| true).with_context(|| format!("cannot copy {}", from.display())),
            };
        }
        let wanted = self.edits.keys().any(|path| path.starts_with(inside)) || self.is_source_folder(&from);
        if wanted {
            self.folder(inside)?;
        }
        Ok(wanted)
    }

    fn is_source_folder(&self, path: &Path) -> bool {
        path.is_dir()
            && !NEVER_COPIED.iter().any(|name| path.ends_with(name))
            // Target folders and other caches mark themselves with this file.
            && !path.join("CACHEDIR.TAG").exists()
            && path.canonicalize().is_ok_and(|real| !self.skipped.contains(&real))
    }
}

fn names_in(folder: &Path) -> BTreeSet<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

fn copy_if_changed(from: &Path, to: &Path) -> io::Result<()> {
    let original = from.metadata()?;
    let same = match to.metadata() {
        Ok(copy) if copy.is_file() && copy.len() == original.len() => {
            if original.len() > LARGE {
                copy.modified()? > original.modified()?
            } else {
                fs::read(from)? == fs::read(to)?
            }
        }
        _ => false,
    };
    if !same {
        remove(to)?;
        // `fs::copy` keeps the old time stamp on some systems, which would hide the change from cargo.
        io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
        fs::set_permissions(to, original.permissions())?;
    }
    Ok(())
}

pub(super) fn write_if_changed(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    remove(path)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(entry) if entry.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(all(test, unix))]
#[test]
fn the_copy_follows_the_original_and_keeps_unchanged_files() {
    let folder = tempfile::tempdir().unwrap();
    let (from, target) = (folder.path(), folder.path().join("target"));
    let to = target.join("copy");
    fs::create_dir_all(&to).unwrap();
    for name in ["kept", "edited", "gone"] {
        fs::write(from.join(name), "old").unwrap();
    }
    std::os::unix::fs::symlink(from.join("kept"), from.join("link")).unwrap();
    std::os::unix::fs::symlink(from, from.join("loop")).unwrap();
    let read = |path: PathBuf| fs::read_to_string(path).unwrap();

    let edits = ["edited", "link", "new/file"].map(|path| (path.into(), "new".to_owned()));
    mirror(from, &to, &Edits::from(edits), &[&target]).unwrap();
    assert_eq!(
        [read(to.join("edited")), read(to.join("new/file")), read(from.join("kept"))],
        ["new", "new", "old"]
    );

    fs::File::open(to.join("kept")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::remove_file(from.join("gone")).unwrap();
    mirror(from, &to, &Edits::new(), &[&target]).unwrap();
    assert_eq!(Vec::from_iter(names_in(&to)), ["edited", "kept", "link"]);
    assert_eq!(read(to.join("edited")), "old");
    assert_eq!(to.join("kept").metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}
