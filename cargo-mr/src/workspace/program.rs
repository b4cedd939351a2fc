//! A built test program, and how to start it as `cargo test` would.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Target};
use mr_syntax::names::TEST_MARK;

use super::scratch::Snapshot;
use super::surroundings::Surroundings;
use super::{Site, Workspace};
use crate::driver::Confinement;
use crate::files::relative_to;

/// The command decides all that these would.
const OUR_VARIABLES: [&str; 5] = ["MR_SEED", "MR_CASES", "MR_REPLAY", "MR_SCORE", "MR_SCORE_TRACE"];

/// A test executable that cargo has built.
#[derive(Clone, Debug)]
pub struct Program {
    pub executable: PathBuf,
    pub package: String,
    pub target: Target,
    /// The features that it was built with.
    pub features: Vec<String>,
    /// The user's workspace, or a scratch copy.
    pub site: Site,
    /// The user's `--memory-limit`, in bytes.
    pub(crate) memory_limit: Option<u64>,
    pub(crate) confinement: Option<Arc<Confinement>>,
    /// What its folder is put back to before each start, where nothing else undoes what a process writes.
    pub(crate) snapshot: Option<Arc<Snapshot>>,
    surroundings: Surroundings,
}

impl Program {
    pub(super) fn new(
        workspace: &Workspace,
        site: &Site,
        artifact: Artifact,
        surroundings: Surroundings,
    ) -> Option<Self> {
        let manifest = site.relative(&artifact.manifest_path);
        let mut packages = workspace.metadata.packages.iter();
        let package = packages.find(|it| relative_to(workspace.root(), &it.manifest_path) == manifest)?;
        Some(Self {
            executable: artifact.executable?.into(),
            package: package.name.to_string(),
            target: artifact.target,
            features: artifact.features,
            site: site.clone(),
            memory_limit: workspace.options.running.memory_limit.map(|mebibytes| mebibytes << 20),
            confinement: None,
            snapshot: None,
            surroundings,
        })
    }

    /// A command that runs the program as cargo would, with no limits. The driver adds those.
    pub fn command(&self) -> Command {
        let Surroundings { folder, variables, runner, .. } = &self.surroundings;
        let mut words = runner.iter().map(Path::new).chain([&*self.executable]);
        let mut command = Command::new(words.next().expect("the executable is there"));
        command.args(words).current_dir(folder).envs(variables.iter().cloned());
        for name in OUR_VARIABLES {
            command.env_remove(name);
        }
        // Backtraces are slow to make, and would push the cause of a crash out of the output that is kept.
        command.env("RUST_BACKTRACE", "0");
        command
    }

    /// The value that `cargo test` would give an environment variable.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let from_cargo = self.surroundings.variables.iter().find(|(other, _)| other == name);
        from_cargo.map(|(_, value)| value.clone()).or_else(|| env::var_os(name))
    }

    /// A folder for files that both the command and the program write, even if the program is confined.
    pub fn shared_folder(&self) -> &Path {
        &self.site.shared
    }

    /// A paragraph for the end of a message that says that unchanged code failed. It is empty if unconfined.
    pub fn confinement_advice(&self) -> String {
        self.confinement.as_ref().map(|it| format!("\n\n{}", it.advice())).unwrap_or_default()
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

    /// The names of the tests that our macro made, read from the marks that it leaves in the executable.
    ///
    /// No other test is ever run. A program without one is never started: with `harness = false` it might do anything.
    pub(super) fn marked_tests(&self) -> Result<Vec<String>> {
        let code = std::fs::read(&self.executable).context("cannot read the program")?;
        let start = format!("{TEST_MARK}{}::", self.target.name.replace('-', "_"));
        let name_at = |at: usize| {
            let rest = &code[at + start.len()..];
            String::from_utf8(rest[..memchr::memchr(b'\n', rest)?].to_vec()).ok()
        };
        let mut names: Vec<String> = memchr::memmem::find_iter(&code, &start).filter_map(name_at).collect();
        names.sort();
        names.dedup();
        if names.is_empty() && memchr::memmem::find(&code, b"MR_PROTOCOL is `").is_some() {
            crate::ui::warn(format_args!(
                "`{}` seems to use an older mr-runtime; update mr-runtime and cargo-mr together",
                self.target.name
            ));
        }
        Ok(names)
    }
}
