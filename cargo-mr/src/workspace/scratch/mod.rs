//! A copy of the user's workspace, in which changed source can be built and run.

mod manifest;
mod mirror;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{Build, Output, Program, Workspace};

/// The new text of files, by their path relative to the workspace's root. A file may be new.
pub type Edits = BTreeMap<PathBuf, String>;

/// A copy of the workspace under `target/mr`, locked for this process. Keep it for as long as its programs run.
pub struct Scratch<'a> {
    workspace: &'a Workspace,
    folder: PathBuf,
    _lock: File,
}

impl<'a> Scratch<'a> {
    /// Takes the copy kept for `purpose`, or a further one if that is in use.
    pub fn open(workspace: &'a Workspace, purpose: &str) -> Result<Self> {
        // Several workspaces may share one target folder.
        let mut hasher = DefaultHasher::new();
        workspace.root().hash(&mut hasher);
        let mut slot = 0;
        loop {
            let name = format!("{purpose}-{:08x}-{slot}", hasher.finish() as u32);
            let folder = workspace.output_folder().join("scratch").join(name);
            let context = || format!("cannot make a scratch copy in {}", folder.display());
            fs::create_dir_all(&folder).with_context(context)?;
            let lock = File::create(folder.join("lock")).with_context(context)?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { workspace, folder, _lock: lock }),
                Err(TryLockError::WouldBlock) => slot += 1,
                Err(TryLockError::Error(error)) => return Err(error).with_context(context),
            }
        }
    }

    /// The copy's root.
    pub fn root(&self) -> PathBuf {
        self.folder.join("workspace")
    }

    /// Makes the copy equal to the user's workspace with `edits` applied, and builds its tests, printing
    /// nothing. Edits of earlier calls are gone, and the programs of earlier builds are replaced.
    ///
    /// Only the targets of `only` are built, or the user's whole selection if it is empty. Lints are off, so
    /// `#![deny(warnings)]` rejects nothing. A failed build is no `Err`: see [`Build::succeeded`].
    pub fn build(&mut self, edits: &Edits, only: &[&Program]) -> Result<Build> {
        let (workspace, root) = (self.workspace, self.root());
        for path in edits.keys() {
            ensure!(
                path.components().all(|part| matches!(part, std::path::Component::Normal(_))),
                "{} lies outside the workspace, so it cannot be changed in a copy",
                path.display()
            );
        }
        let mut files = edits.clone();
        manifest::relocate_all(workspace, &root, &mut files)?;
        let skipped =
            [Some(&workspace.metadata.target_directory), workspace.metadata.build_directory.as_ref()];
        let skipped: Vec<&Path> = skipped.into_iter().flatten().map(|folder| folder.as_std_path()).collect();
        mirror::mirror(workspace.root(), &root, &files, &skipped)?;

        let start = workspace.manifest.strip_prefix(workspace.root()).unwrap_or(Path::new("Cargo.toml"));
        let mut command = workspace.build_command(&root.join(start), only);
        command.arg("--target-dir").arg(self.folder.join("target"));
        self.share_dependencies(&mut command)?;
        workspace.run_build(command, &root, Output::Captured)
    }

    /// Shares the user's build folder, so that no dependency is built twice. The copy's own crates must not
    /// overwrite the originals there, so they go through a wrapper, whose path cargo hashes into their file names.
    /// A cargo older than 1.91 ignores the build folder, and builds everything in the copy's target folder.
    #[cfg(unix)]
    fn share_dependencies(&self, command: &mut Command) -> Result<()> {
        use std::os::unix::fs::PermissionsExt;
        const WRAPPER: &str =
            "#!/bin/sh\ncase \"$*\" in *--cap-lints*) exec \"$@\";; esac\nexec \"$@\" --cap-lints=allow\n";
        let wrapper = self.folder.join("rustc-wrapper");
        mirror::write_if_changed(&wrapper, WRAPPER.as_bytes())?;
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
        let metadata = &self.workspace.metadata;
        let shared = metadata.build_directory.as_ref().unwrap_or(&metadata.target_directory);
        command.env("RUSTC_WORKSPACE_WRAPPER", wrapper).env("CARGO_BUILD_BUILD_DIR", shared);
        Ok(())
    }

    #[cfg(not(unix))]
    fn share_dependencies(&self, command: &mut Command) -> Result<()> {
        command.env("CARGO_BUILD_BUILD_DIR", self.folder.join("target"));
        command.args(["--config", "build.rustflags=['--cap-lints=allow']"]);
        Ok(())
    }
}
