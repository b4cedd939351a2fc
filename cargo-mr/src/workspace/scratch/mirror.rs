//! Bringing a copy up to date, writing only what differs, as cargo rebuilds by time stamps.
//!
//! The workspace's own files are copied. All else is linked: what git ignores, which may be secret or large, and what
//! lies beside the folders above the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::workspace::site::Image;

/// Past this size a file is compared by length and time, not by content.
const LARGE: u64 = 4 << 20;
const NEVER_COPIED: [&str; 6] = [".git", ".hg", ".jj", ".svn", ".cargo", "node_modules"];

/// What a copy should hold. Every path here is that of an original.
#[derive(Debug)]
pub(super) struct Mirror {
    root: PathBuf,
    image: Image,
    /// The text of the files that differ from their originals, or are new.
    edits: BTreeMap<PathBuf, String>,
    /// The files and folders that are no links.
    copied: BTreeSet<PathBuf>,
}

/// What becomes of an entry of the copy that has no original.
#[derive(Clone, Copy, PartialEq)]
enum Strays {
    Removed,
    Kept,
}

impl Mirror {
    /// `outputs` are cargo's folders, which may lie under `root`.
    pub fn new(root: &Path, outputs: &[PathBuf], image: Image, edits: BTreeMap<PathBuf, String>) -> Self {
        let outputs: Vec<PathBuf> = outputs.iter().flat_map(|folder| folder.canonicalize()).collect();
        let is_output = move |folder: &Path| {
            // Target folders and other caches mark themselves with this file.
            folder.join("CACHEDIR.TAG").exists()
                || folder.canonicalize().is_ok_and(|it| outputs.contains(&it))
        };
        let mut walk = ignore::WalkBuilder::new(root);
        walk.hidden(false).ignore(false).require_git(false).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !(NEVER_COPIED.iter().any(|name| entry.file_name() == *name)
                || is_folder && is_output(entry.path()))
        });
        let own =
            walk.build().flatten().filter(|it| it.file_type().is_some_and(|it| it.is_dir() || it.is_file()));
        let mut copied: BTreeSet<PathBuf> = own.map(ignore::DirEntry::into_path).collect();
        // Libraries often ignore it, and cargo would write to the user's through a link.
        copied.insert(root.join("Cargo.lock"));
        copied.extend(
            edits.keys().flat_map(|path| path.ancestors()).chain(root.ancestors()).map(Path::to_owned),
        );
        Self { root: root.to_owned(), image, edits, copied }
    }

    pub fn update(&self) -> Result<()> {
        self.folder(&self.image.top, Strays::Removed)
    }

    /// Like [`update`](Self::update), but keeps what a build script has added.
    pub fn repair(&self) -> Result<()> {
        self.folder(&self.root, Strays::Kept)
    }

    fn folder(&self, from: &Path, strays: Strays) -> Result<()> {
        let to = self.image.of(from);
        make_folder(from, &to).with_context(|| format!("cannot create {}", to.display()))?;
        // A folder that cannot be read is left empty. If the build needs it, the compiler will say so.
        let mut names = names_in(from);
        let needed = self.edits.keys().chain([&self.root]);
        names.extend(
            needed.filter_map(|path| path.strip_prefix(from).ok()?.iter().next()).map(OsString::from),
        );
        if strays == Strays::Removed {
            names_in(&to).difference(&names).try_for_each(|name| remove(&to.join(name)))?;
        }
        names.iter().try_for_each(|name| self.entry(&from.join(name), strays))
    }

    fn entry(&self, from: &Path, strays: Strays) -> Result<()> {
        let to = self.image.of(from);
        let done = if let Some(text) = self.edits.get(from) {
            write_if_changed(&to, text.as_bytes(), from.metadata().ok().map(|it| it.permissions()))
        } else if !self.copied.contains(from) {
            link(&self.destination(from), &to)
        } else if from.is_file() {
            match copy_if_changed(from, &to) {
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound) => {
                    Ok(())
                }
                copied => copied,
            }
        } else {
            return self.folder(from, strays);
        };
        done.with_context(|| format!("cannot copy {}", from.display()))
    }

    /// Where the link for `from` leads. One of the user's that stays in the workspace stays in the copy.
    fn destination(&self, from: &Path) -> PathBuf {
        let inside =
            || Some(from.canonicalize().ok()?.strip_prefix(self.root.canonicalize().ok()?).ok()?.to_owned());
        let real = from.is_symlink().then(inside).flatten().map(|inside| self.root.join(inside));
        real.filter(|real| self.copied.contains(real)).map_or(from.to_owned(), |real| self.image.of(&real))
    }
}

fn names_in(folder: &Path) -> BTreeSet<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

fn make_folder(from: &Path, to: &Path) -> io::Result<()> {
    if !to.symlink_metadata().is_ok_and(|it| it.is_dir()) {
        remove(to)?;
        fs::create_dir(to)?;
    }
    #[cfg(unix)]
    if let Ok(original) = from.metadata() {
        use std::os::unix::fs::PermissionsExt;
        // The owner must be able to fill it, and a folder that all may write, such as /tmp, is no model.
        fs::set_permissions(to, Permissions::from_mode(original.permissions().mode() & 0o775 | 0o700))?;
    }
    #[cfg(not(unix))]
    let _ = from;
    Ok(())
}

fn link(destination: &Path, at: &Path) -> io::Result<()> {
    if fs::read_link(at).is_ok_and(|old| old == destination) {
        return Ok(());
    }
    remove(at)?;
    #[cfg(unix)]
    return std::os::unix::fs::symlink(destination, at);
    // Few users may make links on Windows. If the build needs this one, the compiler will say so.
    #[cfg(windows)]
    match destination.is_dir() {
        true => std::os::windows::fs::symlink_dir(destination, at).or(Ok(())),
        false => std::os::windows::fs::symlink_file(destination, at).or(Ok(())),
    }
}

fn copy_if_changed(from: &Path, to: &Path) -> io::Result<()> {
    let original = from.metadata()?;
    if original.len() <= LARGE {
        return write_if_changed(to, &fs::read(from)?, Some(original.permissions()));
    }
    let time = original.modified()?;
    match to.symlink_metadata() {
        Ok(copy) if copy.is_file() && copy.len() == original.len() && copy.modified()? > time => {
            fs::set_permissions(to, original.permissions())
        }
        _ => replace(to, File::open(from)?, Some(original.permissions())),
    }
}

pub(super) fn write_if_changed(
    path: &Path,
    content: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    if !path.is_symlink() && fs::read(path).is_ok_and(|old| old == content) {
        return permissions.map_or(Ok(()), |permissions| fs::set_permissions(path, permissions));
    }
    replace(path, content, permissions)
}

/// `fs::copy` keeps the old time stamp on some systems, which would hide the change from cargo.
fn replace(path: &Path, mut content: impl Read, permissions: Option<Permissions>) -> io::Result<()> {
    remove(path)?;
    let mut file = File::create_new(path)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    io::copy(&mut content, &mut file).map(drop)
}

/// Removes whatever is at `path`, and never what a link leads to.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(entry) if entry.is_dir() => fs::remove_dir_all(path),
        // Windows takes a link to a folder for a folder.
        Ok(_) => fs::remove_file(path).or_else(|error| fs::remove_dir(path).or(Err(error))),
        Err(_) => Ok(()),
    }
}

pub(super) fn remove_links(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => remove_links(&entry.path()),
            // One that stays is removed by the next run.
            Ok(kind) if kind.is_symlink() => drop(remove(&entry.path())),
            _ => {}
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    /// A workspace with these files, each of which holds "old", and a function that brings its copy up to date.
    fn workspace(folder: &Path, files: &[&str]) -> (PathBuf, impl Fn(&[&str]) -> PathBuf) {
        let root = folder.join("root");
        let image = Image { top: folder.to_owned(), folder: root.join("target/image") };
        fs::create_dir_all(&image.folder).unwrap();
        for path in files.iter().map(|name| root.join(name)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "old").unwrap();
        }
        (root.clone(), move |edited: &[&str]| {
            let edits = edited.iter().map(|path| (root.join(path), "new".to_owned())).collect();
            Mirror::new(&root, &[root.join("target")], image.clone(), edits).update().unwrap();
            image.of(&root)
        })
    }

    fn read(path: PathBuf) -> String {
        fs::read_to_string(path).unwrap()
    }

    #[test]
    fn the_copy_follows_the_original_and_keeps_unchanged_files() {
        let folder = tempfile::tempdir().unwrap();
        let (from, update) = workspace(folder.path(), &["kept", "edited", "gone"]);
        symlink("kept", from.join("link")).unwrap();
        symlink(&from, from.join("loop")).unwrap();

        let to = update(&["edited", "link", "new/file"]);
        assert_eq!(
            [to.join("loop/edited"), to.join("new/file"), from.join("kept")].map(read),
            ["new", "new", "old"]
        );

        File::open(to.join("kept")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        fs::remove_file(from.join("gone")).unwrap();
        update(&[]);
        assert_eq!(Vec::from_iter(names_in(&to)), ["edited", "kept", "link", "loop", "target"]);
        assert_eq!(read(to.join("edited")), "old");
        assert_eq!(to.join("kept").metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
    }

    #[test]
    fn what_git_ignores_is_linked_and_permissions_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let files =
            ["../above", "Cargo.lock", "keys/id", "private/.env", "private/key", "made/a.rs", "made/b.rs"];
        let (from, update) = workspace(folder.path(), &files);
        symlink("private/.env", from.join("settings")).unwrap();
        let to = update(&[]);

        fs::write(from.join(".gitignore"), "/keys\n/made\nCargo.lock").unwrap();
        fs::write(from.join("private/.gitignore"), ".env").unwrap();
        let modes = [("private", 0o700), ("private/key", 0o600), ("made/a.rs", 0o640)];
        for (path, mode) in modes {
            fs::set_permissions(from.join(path), Permissions::from_mode(mode)).unwrap();
        }
        update(&["made/a.rs"]);
        let linked =
            ["../above", "keys/id", "private/.env", "settings", "made/b.rs"].map(|path| to.join(path));
        assert_eq!(linked.clone().map(read), ["old"; 5]);
        for (path, mode) in modes {
            assert_eq!(to.join(path).metadata().unwrap().permissions().mode() & 0o777, mode, "{path}");
        }

        remove_links(to.parent().unwrap());
        assert_eq!(linked.map(|path| path.exists()), [false; 5]);
        assert_eq!(
            [to.join("Cargo.lock"), from.join("made/a.rs"), from.join("keys/id")].map(read),
            ["old"; 3]
        );
    }
}
