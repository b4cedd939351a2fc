//! The user's workspace: building its tests, and finding the annotated functions in them.

mod cargo;
mod catalog;
pub(crate) mod children;
mod filter;
mod program;
pub mod scratch;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, MetadataCommand};

use cargo::Output;
pub use cargo::{Build, CompileError, ErrorSpan};
pub use catalog::{Function, Test};
pub use filter::{named, select};
pub use program::Program;

use crate::options::CargoOptions;

/// The user's cargo workspace, with the packages, targets and features that the command line selects.
pub struct Workspace {
    pub options: CargoOptions,
    /// The workspace's members, without their dependencies.
    pub metadata: Metadata,
    /// The manifest that cargo starts from, which decides the default packages.
    pub(crate) manifest: PathBuf,
}

impl Workspace {
    pub fn load(options: &CargoOptions) -> Result<Self> {
        let ask_cargo = |arguments: &[&str]| -> Result<String> {
            let mut command = cargo(options);
            command.args(arguments).stdin(Stdio::null());
            if let Some(manifest) = &options.manifest_path {
                command.arg("--manifest-path").arg(manifest);
            }
            let output = command.output().context("cannot run cargo")?;
            if !output.status.success() {
                let message = String::from_utf8_lossy(&output.stderr);
                bail!("{}", console::strip_ansi_codes(&message).trim().trim_start_matches("error: "));
            }
            Ok(String::from_utf8(output.stdout)?)
        };
        let manifest = ask_cargo(&["locate-project", "--message-format=plain"])?.trim_end().into();
        let metadata = MetadataCommand::parse(ask_cargo(&["metadata", "--no-deps", "--format-version=1"])?)?;
        Ok(Self { options: options.clone(), metadata, manifest })
    }

    /// The workspace's root, to which [`Function::path`] is relative.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// `target/mr`, for whatever the command stores. It may not exist yet.
    pub fn output_folder(&self) -> PathBuf {
        self.metadata.target_directory.join("mr").into()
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
        let build = self.run_build(self.build_command(&self.manifest, &[]), self.root(), Output::Shown)?;
        if !build.succeeded {
            bail!("the tests do not build");
        }
        build.functions()
    }

    /// Builds the tests as they now are on disk, printing nothing.
    pub fn build_quietly(&self) -> Result<Build> {
        self.run_build(self.build_command(&self.manifest, &[]), self.root(), Output::Captured)
    }
}

/// Cargo runs in the user's own folder, so that it finds their configuration and toolchain.
fn cargo(options: &CargoOptions) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    if let Some(folder) = &options.target_dir {
        command.env("CARGO_TARGET_DIR", folder);
    }
    command
}
