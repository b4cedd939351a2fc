//! Undoing what one process did to the copy, so that the next does not fail because of it.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Result;

use super::mirror::{Mirror, remove};
use crate::jobs;

/// What tells that an entry has changed. A folder has no length and time here.
type Stamps = BTreeMap<PathBuf, (Permissions, Option<(u64, SystemTime)>)>;

/// A copy as it was after its build.
#[derive(Debug)]
pub struct Snapshot {
    root: PathBuf,
    mirror: Mirror,
    stamps: Mutex<Stamps>,
    users: Arc<()>,
}

impl Snapshot {
    pub(super) fn take(root: PathBuf, mirror: Mirror) -> Self {
        Self { stamps: Mutex::new(stamps(&root)), root, mirror, users: Arc::default() }
    }

    /// Puts the copy back, unless it is in use, which it is for as long as an earlier result is kept.
    pub fn restore(&self) -> Result<Arc<()>> {
        let mut before = jobs::lock(&self.stamps);
        if Arc::strong_count(&self.users) == 1 {
            let now = stamps(&self.root);
            now.keys().filter(|path| !before.contains_key(*path)).try_for_each(|path| remove(path))?;
            if before.iter().any(|(path, stamp)| now.get(path) != Some(stamp)) {
                self.mirror.repair()?;
                *before = stamps(&self.root);
            }
        }
        Ok(Arc::clone(&self.users))
    }
}

fn stamps(root: &Path) -> Stamps {
    let (mut stamps, mut folders) = (Stamps::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(found) = entry.metadata() else { continue };
            let content = found.modified().ok().filter(|_| !found.is_dir()).map(|time| (found.len(), time));
            stamps.insert(entry.path(), (found.permissions(), content));
            folders.extend(found.is_dir().then(|| entry.path()));
        }
    }
    stamps
}
