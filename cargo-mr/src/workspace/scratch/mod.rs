//! A copy of the user's workspace, in which changed source can be built and run.

mod dependencies;
mod manifest;
mod mirror;
mod snapshot;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::site::{Image, Site};
use super::{Build, Output, Program, Workspace};
use crate::driver::{Confinement, Folders};
use crate::interrupt::OnInterrupt;
use crate::jobs::{self, OneAtATime};
use manifest::Packages;
use mirror::Mirror;
pub(crate) use snapshot::Snapshot;

/// The new text of files, by their path relative to the workspace's root. A file may be new.
pub type Edits = BTreeMap<PathBuf, String>;

/// A copy of the workspace under `target/mr`, locked for this process. Keep it for as long as its programs run.
pub struct Scratch<'a> {
    /// The user's own.
    workspace: &'a Workspace,
    /// What it was opened for: the same, or a changed copy whose changes and dependencies it takes over.
    model: &'a Workspace,
    folder: PathBuf,
    image: Image,
    packages: Packages,
    confinement: Option<Arc<Confinement>>,
    is_confined: bool,
    /// Set if processes may do anything to the copy, and nothing keeps them apart.
    taking_turns: Option<OneAtATime>,
    _unlink: OnInterrupt,
    _lock: File,
}

impl<'a> Scratch<'a> {
    /// Takes the copy kept for `purpose`, or a further one if that is in use.
    pub fn open(model: &'a Workspace, purpose: &str) -> Result<Self> {
        let workspace = model.original();
        let (folder, lock) = lock_a_folder(workspace, purpose)?;
        let top = workspace.root().ancestors().last().expect("a path has a start").to_owned();
        let image = Image { top, folder: folder.join("workspace") };
        let linked = image.folder.clone();
        let ((), unlink) = OnInterrupt::after(|| anyhow::Ok(((), move || mirror::remove_links(&linked))))?;
        let scratch = Self {
            workspace,
            model,
            is_confined: false,
            folder,
            image,
            packages: Packages::of(workspace)?,
            confinement: None,
            taking_turns: None,
            _unlink: unlink,
            _lock: lock,
        };
        let context = || format!("cannot make a scratch copy in {}", scratch.folder.display());
        // An interrupted run may have left files there.
        mirror::remove(&scratch.site().shared).with_context(context)?;
        for folder in [&scratch.site().shared, &scratch.image.folder] {
            fs::create_dir_all(folder).with_context(context)?;
        }
        if model.copy_of.is_some() { scratch.confined() } else { Ok(scratch) }
    }

    /// Makes this a copy for code that nobody vouches for. Its programs are confined unless the user says otherwise,
    /// and none meets what another has written.
    pub fn confined(mut self) -> Result<Self> {
        if std::mem::replace(&mut self.is_confined, true) {
            return Ok(self);
        }
        let folders = Folders {
            // The second is `CARGO_TARGET_TMPDIR`.
            own: vec![self.image.folder.clone(), self.target_folder().join("tmp")],
            linked: self.workspace.root().to_owned(),
            shared: self.site().shared,
        };
        self.confinement = Confinement::new(folders, &self.workspace.options.running)?.map(Arc::new);
        if !self.confinement.as_ref().is_some_and(|it| it.isolates()) {
            self.taking_turns = Some(jobs::one_at_a_time());
        }
        Ok(self)
    }

    /// The copy's root.
    pub fn root(&self) -> PathBuf {
        self.image.of(self.workspace.root())
    }

    /// Makes the copy equal to the user's workspace with `edits` applied, and builds its tests, printing
    /// nothing. Edits of earlier calls are gone, and the programs of earlier builds are replaced.
    ///
    /// Only the targets of `only` are built, or the user's whole selection if it is empty. Lints are off, so
    /// `#![deny(warnings)]` rejects nothing. A failed build is no `Err`: see [`Build::succeeded`].
    pub fn build(&mut self, edits: &Edits, only: &[&Program]) -> Result<Build> {
        let mut workspace = self.workspace.clone();
        // The copy has a lock file of its own, which must follow a changed manifest.
        workspace.options.locked &= !edits.keys().any(|path| path.ends_with("Cargo.toml"));
        let mut files = BTreeMap::new();
        for (path, text) in self.model.copy_of.iter().flat_map(|it| &it.1).chain(edits) {
            ensure!(
                path.components().all(|part| matches!(part, Component::Normal(_))),
                "{} lies outside the workspace, so it cannot be changed in a copy",
                path.display()
            );
            files.insert(workspace.root().join(path), text.clone());
        }
        self.packages.relocate(workspace.root(), &self.image, &mut files)?;
        let mirror = Mirror::new(workspace.root(), &workspace.site().outputs, self.image.clone(), files);
        mirror.update()?;
        dependencies::borrow(self.model, &self.target_folder());

        let cargo_test = || {
            let mut command = workspace.cargo_test(&self.image.of(&workspace.manifest), only)?;
            command.arg("--target-dir").arg(self.target_folder());
            command.env("CARGO_BUILD_BUILD_DIR", self.target_folder());
            self.turn_lints_off(&mut command)?;
            Ok(command)
        };
        let mut build = workspace.run_build(&cargo_test, &self.site(), Output::Captured)?;
        let snapshot = self.taking_turns.as_ref().map(|_| Arc::new(Snapshot::take(self.root(), mirror)));
        for program in build.programs.iter_mut().map(Arc::make_mut) {
            (program.confinement, program.snapshot) = (self.confinement.clone(), snapshot.clone());
        }
        Ok(build)
    }

    /// The copy as `build` made it from `edits`, as a workspace whose source can be read. Each scratch copy of that
    /// starts from the same edits, and is confined. This one must stay as it is meanwhile.
    pub fn as_workspace(&self, mut edits: Edits, build: &Build) -> Result<Workspace> {
        // With this, cargo need not resolve the dependencies again for each build.
        let lock_file =
            fs::read_to_string(self.root().join("Cargo.lock")).context("the copy has no Cargo.lock")?;
        edits.insert("Cargo.lock".into(), lock_file);
        let manifest = self.image.of(&self.workspace.manifest);
        let mut metadata = super::metadata(&self.workspace.options, Some(&manifest))?;
        (metadata.target_directory, metadata.build_directory) = (self.target_folder().try_into()?, None);
        Ok(Workspace {
            metadata,
            manifest,
            dependency_files: Arc::new(Mutex::new(build.dependency_files.clone())),
            copy_of: Some(Arc::new((self.workspace.clone(), edits))),
            ..self.workspace.clone()
        })
    }

    fn target_folder(&self) -> PathBuf {
        self.folder.join("target")
    }

    fn site(&self) -> Site {
        let (outputs, shared) = (vec![self.target_folder()], self.folder.join("shared"));
        Site { root: self.root(), outputs, shared, image: Some(self.image.clone()) }
    }

    /// Only the workspace's own crates go through this wrapper. `RUSTFLAGS` would rebuild every dependency.
    /// No backtrace of the copy is shown, so it is built without debug information too.
    #[cfg(unix)]
    fn turn_lints_off(&self, command: &mut Command) -> Result<()> {
        use std::os::unix::fs::PermissionsExt;
        const WRAPPER: &str = "#!/bin/sh\ncase \"$*\" in *--cap-lints*) exec \"$@\";; esac\nexec \"$@\" --cap-lints=allow -Cdebuginfo=0\n";
        let wrapper = self.folder.join("rustc-wrapper");
        mirror::write_if_changed(&wrapper, WRAPPER.as_bytes(), Some(fs::Permissions::from_mode(0o755)))?;
        command.env("RUSTC_WORKSPACE_WRAPPER", wrapper);
        Ok(())
    }

    #[cfg(not(unix))]
    fn turn_lints_off(&self, command: &mut Command) -> Result<()> {
        command.args(["--config", "build.rustflags=['--cap-lints=allow']"]);
        Ok(())
    }
}

/// A tool that archives `target` may follow links, so none is left there.
impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        mirror::remove_links(&self.image.folder);
    }
}

fn lock_a_folder(workspace: &Workspace, purpose: &str) -> Result<(PathBuf, File)> {
    // Several workspaces may share one target folder.
    let mut hasher = DefaultHasher::new();
    Path::hash(workspace.root(), &mut hasher);
    let mut slot = 0;
    loop {
        let name = format!("{purpose}-{:08x}-{slot}", hasher.finish() as u32);
        let folder = workspace.output_folder().join("scratch").join(name);
        let context = || format!("cannot make a scratch copy in {}", folder.display());
        fs::create_dir_all(&folder).with_context(context)?;
        let lock = File::create(folder.join("lock")).with_context(context)?;
        match lock.try_lock() {
            Ok(()) => return Ok((folder, lock)),
            Err(TryLockError::WouldBlock) => slot += 1,
            Err(TryLockError::Error(error)) => return Err(error).with_context(context),
        }
    }
}
