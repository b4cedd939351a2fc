//! Changing several of the user's files at once, or none of them.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{SourceFile, Splice, splice};
use crate::files::write_atomically;
use crate::interrupt::OnInterrupt;
use crate::ui;
use crate::workspace::Workspace;
use crate::workspace::scratch::Edits;

/// Changes that are not yet made. Every path is relative to the workspace's root.
#[derive(Clone)]
pub struct Changes {
    root: PathBuf,
    files: BTreeMap<PathBuf, Change>,
}

#[derive(Clone)]
struct Change {
    /// `None` for a new file.
    old: Option<String>,
    /// The text that `splices` point into.
    base: String,
    splices: Vec<Splice>,
}

impl Change {
    fn new_text(&self) -> String {
        splice(&self.base, &self.splices).0
    }
}

impl Changes {
    pub fn new(workspace: &Workspace) -> Self {
        Self { root: workspace.root().to_owned(), files: BTreeMap::new() }
    }

    /// What a file will hold. `None` if there will be no such file.
    pub fn text(&self, path: &Path) -> Result<Option<String>> {
        self.files.get(path).map_or_else(|| on_disk(&self.root.join(path)), |it| Ok(Some(it.new_text())))
    }

    /// Makes a file, or replaces the whole of one.
    pub fn write(&mut self, path: &Path, text: String) -> Result<()> {
        let old = match self.files.remove(path) {
            Some(change) => change.old,
            None => on_disk(&self.root.join(path))?,
        };
        self.files.insert(path.to_owned(), Change { old, base: text, splices: Vec::new() });
        Ok(())
    }

    /// Changes a part of a file, as it was read from disk.
    pub fn splice(&mut self, file: &SourceFile, splice: Splice) {
        let unchanged =
            || Change { old: Some(file.text.clone()), base: file.text.clone(), splices: Vec::new() };
        self.files.entry(file.path.clone()).or_insert_with(unchanged).splices.push(splice);
    }

    /// The same changes, for a scratch copy.
    pub fn edits(&self) -> Edits {
        self.files.iter().map(|(path, change)| (path.clone(), change.new_text())).collect()
    }

    /// Writes the files and builds the tests. If that fails or is interrupted, every file is put back.
    pub fn apply(self, workspace: &Workspace) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let lock_file = on_disk(&self.root.join("Cargo.lock"))?;
        let changes = Arc::new(self);
        let restore = {
            let changes = Arc::clone(&changes);
            move || changes.restore(lock_file.as_deref())
        };
        let ((), _guard) = OnInterrupt::after(|| {
            changes.replace_all().inspect_err(|_| restore())?;
            anyhow::Ok(((), restore.clone()))
        })?;

        let _spinner = ui::spinner("checking that the changes compile");
        let build = workspace.build_quietly().inspect_err(|_| restore())?;
        if !build.succeeded {
            restore();
            ui::status(build.failure_text());
            bail!("the new attributes do not compile, so the source has been put back as it was");
        }
        Ok(())
    }

    /// Writes all the files, or none.
    pub fn apply_without_building(self) -> Result<()> {
        let write = || self.replace_all().inspect_err(|_| self.restore(None));
        OnInterrupt::after(|| write().map(|()| ((), || {}))).map(drop)
    }

    fn replace_all(&self) -> Result<()> {
        self.files
            .iter()
            .try_for_each(|(path, it)| self.replace(path, it.old.as_deref(), Some(&it.new_text())))
    }

    /// `lock_file` is the old Cargo.lock, which cargo changes to follow a manifest.
    fn restore(&self, lock_file: Option<&str>) {
        let has_manifest = self.files.keys().any(|path| path.ends_with("Cargo.toml"));
        if let Some(text) = lock_file.filter(|_| has_manifest)
            && let Err(error) = write_atomically(&self.root.join("Cargo.lock"), text.as_bytes())
        {
            ui::warn(format_args!("{error:#}"));
        }
        for (path, change) in &self.files {
            let untouched = on_disk(&self.root.join(path)).is_ok_and(|text| text == change.old);
            if !untouched
                && let Err(error) = self.replace(path, Some(&change.new_text()), change.old.as_deref())
            {
                ui::warn(format_args!("the changes are still in {}: {error:#}", path.display()));
            }
        }
    }

    /// Refuses a file that no longer holds `expected`, so that an edit made meanwhile is not lost.
    fn replace(&self, path: &Path, expected: Option<&str>, new: Option<&str>) -> Result<()> {
        let path = self.root.join(path);
        ensure!(
            on_disk(&path)?.as_deref() == expected,
            "{} was changed while the command ran",
            path.display()
        );
        if let Some(new) = new {
            return write_atomically(&path, new.as_bytes());
        }
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        // The folders that held nothing else go too.
        let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        Ok(())
    }
}

fn on_disk(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}
