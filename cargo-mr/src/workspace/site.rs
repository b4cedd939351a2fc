//! Where a build takes place: in the user's workspace, or in a scratch copy.

use std::path::{Path, PathBuf};

use crate::files::relative_to;

/// The folders of a build.
#[derive(Clone, Debug)]
pub struct Site {
    /// The root of the workspace that is built.
    pub root: PathBuf,
    /// Cargo's target folder, and then its build folder if it names one.
    pub(super) outputs: Vec<PathBuf>,
    /// See [`Program::shared_folder`](super::Program::shared_folder).
    pub(super) shared: PathBuf,
    /// `None` in the user's own workspace.
    pub(super) image: Option<Image>,
}

impl Site {
    /// A file that the build names, relative to the root. One outside it gets the absolute path of its original.
    pub fn relative(&self, file: impl AsRef<Path>) -> PathBuf {
        let path = relative_to(&self.root, file);
        self.image.as_ref().and_then(|image| image.original(&path)).unwrap_or(path)
    }
}

/// A folder that stands for the whole file system, so that a relative path in a copy leads where it did before.
#[derive(Clone, Debug)]
pub(super) struct Image {
    /// `/`, or the drive that the workspace is on.
    pub top: PathBuf,
    pub folder: PathBuf,
}

impl Image {
    /// What stands for `original`. A path on another drive stands for itself.
    pub fn of(&self, original: &Path) -> PathBuf {
        original.strip_prefix(&self.top).map_or(original.to_owned(), |inside| self.folder.join(inside))
    }

    fn original(&self, path: &Path) -> Option<PathBuf> {
        Some(self.top.join(path.strip_prefix(&self.folder).ok()?))
    }
}
