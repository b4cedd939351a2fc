//! The user's workspace: building its tests, and finding the annotated functions in them.

mod cargo;
mod catalog;
pub(crate) mod children;
mod filter;
mod program;
pub mod scratch;
mod site;
mod surroundings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, MetadataCommand};

use cargo::Output;
pub use cargo::{Build, CompileError, ErrorSpan};
pub use catalog::{Function, Test};
pub use filter::{is_named, named, nearest, select};
pub use program::Program;
pub use site::Site;
pub(crate) use surroundings::{RECORD, record};

use crate::driver::launcher::{self, Role};
use crate::jobs;
use crate::options::CargoOptions;

/// The user's cargo workspace, with the packages, targets and features that the command line selects.
#[derive(Clone)]
pub struct Workspace {
    pub options: CargoOptions,
    /// The workspace's members, without their dependencies.
    pub metadata: Metadata,
    /// The manifest that cargo starts from, which decides the default packages.
    pub(crate) manifest: PathBuf,
    /// The platform that cargo runs on.
    pub(crate) host: String,
    /// The `runner` of each platform that has been built for.
    runners: Arc<Mutex<BTreeMap<String, Vec<String>>>>,
    /// What the user's last build made or found of packages that are no members.
    dependency_files: Arc<Mutex<Vec<PathBuf>>>,
    /// Set if this is a changed copy: see [`Scratch::as_workspace`](scratch::Scratch::as_workspace).
    copy_of: Option<Arc<(Workspace, scratch::Edits)>>,
}

impl Workspace {
    pub fn load(options: &CargoOptions) -> Result<Self> {
        let given = options.manifest_path.as_deref();
        let manifest = ask_cargo(options, &["locate-project", "--message-format=plain"], given)?;
        let version = ask_cargo(options, &["--version", "--verbose"], None)?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        Ok(Self {
            options: options.clone(),
            metadata: metadata(options, given)?,
            manifest: manifest.trim_end().into(),
            host: host.context("cargo does not name its host")?.to_owned(),
            runners: Arc::default(),
            dependency_files: Arc::default(),
            copy_of: None,
        })
    }

    /// The workspace's root, to which [`Function::path`] is relative.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// `target/mr`, for whatever the command stores. It may not exist yet.
    pub fn output_folder(&self) -> PathBuf {
        self.original().metadata.target_directory.join("mr").into()
    }

    /// The user's own workspace, of which this may be a copy.
    fn original(&self) -> &Workspace {
        self.copy_of.as_ref().map_or(self, |it| &it.0)
    }

    /// Builds the tests and gives the annotated functions that `filter` selects, in source order.
    ///
    /// A failed build is an error, after cargo's own have been shown. So is finding no function.
    pub fn functions(&self, filter: Option<&str>) -> Result<Vec<Function>> {
        let functions = self.all_functions()?;
        if functions.is_empty() {
            bail!(
                "no function carries #[metamorphic] in the selected packages and targets\n  \
                 Put `#[mr_runtime::metamorphic]` on a function, or look further with --workspace, \
                 --all-targets or --features."
            );
        }
        select(functions, filter)
    }

    /// Like [`functions`](Self::functions) with no filter, but the list may be empty.
    pub fn all_functions(&self) -> Result<Vec<Function>> {
        self.built()?.functions()
    }

    /// Builds the tests. A failed build is an error, after cargo's own have been shown.
    pub fn built(&self) -> Result<Build> {
        let build = self.build(Output::Shown)?;
        if !build.succeeded {
            bail!("the tests do not build");
        }
        Ok(build)
    }

    /// Builds the tests as they now are on disk, printing nothing.
    pub fn build_quietly(&self) -> Result<Build> {
        self.build(Output::Captured)
    }

    fn build(&self, output: Output) -> Result<Build> {
        let build = self.run_build(&|| self.cargo_test(&self.manifest, &[]), &self.site(), output)?;
        jobs::lock(&self.dependency_files).clone_from(&build.dependency_files);
        Ok(build)
    }

    fn site(&self) -> Site {
        let Metadata { target_directory, build_directory, .. } = &self.metadata;
        let outputs = [target_directory].into_iter().chain(build_directory).map(PathBuf::from).collect();
        Site { root: self.root().to_owned(), outputs, shared: self.output_folder(), image: None }
    }
}

/// Cargo runs in the user's own folder, so that it finds their configuration and toolchain.
pub(crate) fn cargo(options: &CargoOptions) -> Result<Command> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    if let Some(folder) = &options.target_dir {
        command.env("CARGO_TARGET_DIR", folder);
    }
    command.envs(options.environment.iter().cloned());
    launcher::wrap(command, Role::Build).context("cannot run cargo")
}

/// The members of the workspace that `manifest` is in, without their dependencies.
fn metadata(options: &CargoOptions, manifest: Option<&Path>) -> Result<Metadata> {
    let config = options.config.iter().flat_map(|setting| ["--config", setting]);
    let arguments: Vec<&str> =
        ["metadata", "--no-deps", "--format-version=1"].into_iter().chain(config).collect();
    Ok(MetadataCommand::parse(ask_cargo(options, &arguments, manifest)?)?)
}

fn ask_cargo(options: &CargoOptions, arguments: &[&str], manifest: Option<&Path>) -> Result<String> {
    let mut command = cargo(options)?;
    command.args(arguments);
    if let Some(manifest) = manifest {
        command.arg("--manifest-path").arg(manifest);
    }
    Ok(output_of(&mut command)?.stdout)
}

/// What a run of cargo that succeeded has printed.
pub(crate) struct Printed {
    stdout: String,
    stderr: String,
}

pub(crate) fn output_of(cargo: &mut Command) -> Result<Printed> {
    let output = cargo.stdin(Stdio::null()).output().context("cannot run cargo")?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    if !output.status.success() {
        bail!("{}", console::strip_ansi_codes(&stderr).trim().trim_start_matches("error: "));
    }
    Ok(Printed { stdout: String::from_utf8(output.stdout)?, stderr })
}
