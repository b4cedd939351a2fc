//! Paths, temp folders, and writing a file safely.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::interrupt::OnInterrupt;

/// A new folder of the system's, which is removed when this is dropped, and on an interrupt.
pub struct TempFolder {
    folder: tempfile::TempDir,
    _guard: OnInterrupt,
}

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let (folder, guard) = OnInterrupt::after(|| {
            let folder = tempfile::Builder::new().prefix("cargo-mr-").tempdir()?;
            let path = folder.path().to_owned();
            io::Result::Ok((folder, move || drop(fs::remove_dir_all(path))))
        })?;
        Ok(Self { folder, _guard: guard })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes `.` and `..` as cargo does, without following links.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}

/// `file` relative to `root`, or its absolute path if it lies outside.
pub fn relative_to(root: &Path, file: impl AsRef<Path>) -> PathBuf {
    let path = normalize(&root.join(file));
    path.strip_prefix(root).map(Path::to_owned).unwrap_or(path)
}

/// The way from `folder` to `path`, both absolute, with `/` on every system.
pub fn way_from(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// Writes the whole file or none of it, and makes its folder if need be. A link is followed, permissions are
/// kept, and a read-only file is refused.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            // Renaming over a device or a pipe would replace it.
            return Ok(fs::write(path, content)?);
        }
        ensure!(!existing.as_ref().is_some_and(|it| it.permissions().readonly()), "it is read-only");
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it names no file")?;
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this gets the permissions that any new file would.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(content)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(path).map_err(|error| error.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
