//! A built test program, and the surroundings that `cargo test` would give it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Artifact, BuildScript, Target};

use super::Workspace;
use crate::files::relative_to;

const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// A test executable that cargo has built.
#[derive(Clone, Debug)]
pub struct Program {
    pub executable: PathBuf,
    pub package: String,
    /// The package's folder, where the program runs.
    folder: PathBuf,
    /// The root of the workspace that it was built in: the user's, or a scratch copy.
    pub root: PathBuf,
    pub target: Target,
    /// The features that it was built with.
    pub features: Vec<String>,
    environment: Vec<(String, OsString)>,
}

impl Program {
    pub(super) fn new(
        workspace: &Workspace,
        root: &Path,
        artifact: Artifact,
        scripts: &[BuildScript],
    ) -> Option<Self> {
        let executable = PathBuf::from(artifact.executable?);
        let manifest = relative_to(root, artifact.manifest_path.as_str());
        let is_its_package = |path: &str| relative_to(workspace.root(), path) == manifest;
        let package =
            workspace.metadata.packages.iter().find(|it| is_its_package(it.manifest_path.as_str()))?;
        let folder = PathBuf::from(artifact.manifest_path.parent()?);

        let mut environment = vec![
            ("CARGO_MANIFEST_DIR".to_owned(), folder.clone().into()),
            ("CARGO_MANIFEST_PATH".to_owned(), artifact.manifest_path.into()),
            ("CARGO_PKG_NAME".to_owned(), package.name.as_str().into()),
            ("CARGO_PKG_VERSION".to_owned(), package.version.to_string().into()),
        ];
        for script in scripts.iter().filter(|script| script.package_id == artifact.package_id) {
            environment.push(("OUT_DIR".to_owned(), script.out_dir.clone().into()));
            environment.extend(script.env.iter().map(|(name, value)| (name.clone(), value.into())));
        }
        environment.extend(library_path(&executable, scripts).map(|path| (LIBRARY_PATH.to_owned(), path)));

        let (package, root) = (package.name.to_string(), root.to_owned());
        let Artifact { target, features, .. } = artifact;
        Some(Self { executable, package, folder, root, target, features, environment })
    }

    /// A command that runs the program in its package's folder, with no `MR_*` variable set.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"MR_")) {
            command.env_remove(name);
        }
        // Backtraces are slow to make, and would push the cause of a crash out of the output that is kept.
        command.current_dir(&self.folder).envs(self.environment.iter().cloned()).env("RUST_BACKTRACE", "0");
        command
    }

    /// The argument that makes cargo choose this target: `--lib`, `--bin=name` and so on.
    pub fn target_argument(&self) -> String {
        let target = &self.target;
        let kinds = [
            ("bin", target.is_bin()),
            ("example", target.is_example()),
            ("test", target.is_test()),
            ("bench", target.is_bench()),
        ];
        let kind = kinds.iter().find(|(_, is)| *is);
        kind.map_or("--lib".to_owned(), |(kind, _)| format!("--{kind}={}", target.name))
    }
}

/// Where the shared libraries that the build made are to be found.
fn library_path(executable: &Path, scripts: &[BuildScript]) -> Option<OsString> {
    let profile = executable.parent()?.parent()?;
    let linked = scripts.iter().flat_map(|script| &script.linked_paths).map(|path| {
        PathBuf::from(path.as_str().split_once('=').map_or(path.as_str(), |(_kind, folder)| folder))
    });
    let inherited = env::var_os(LIBRARY_PATH).filter(|paths| !paths.is_empty());
    let built = linked.filter(|folder| folder.starts_with(profile)).chain([profile.join("deps")]);
    env::join_paths(built.chain(inherited.iter().flat_map(env::split_paths))).ok()
}
