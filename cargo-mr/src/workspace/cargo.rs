//! Running `cargo test --no-run` and reading what it says.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, CompilerMessage, Message, PackageId};

use super::{Function, Program, Site, Workspace, catalog};
use crate::jobs;
use crate::workspace::children::Child;

/// Whether cargo's progress and errors are shown to the user, or captured in the [`Build`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Shown,
    Captured,
}

/// The outcome of a build.
#[derive(Debug, Default)]
pub struct Build {
    pub succeeded: bool,
    pub programs: Vec<Arc<Program>>,
    /// The compiler's errors. A build can fail with none, on a bad manifest for instance: see `log`.
    pub errors: Vec<CompileError>,
    /// What cargo itself printed.
    pub log: String,
    /// What it made or found of the packages that every copy of the workspace shares.
    pub(super) dependency_files: Vec<PathBuf>,
}

/// An error of the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub message: String,
    /// Such as `E0308`.
    pub code: Option<String>,
    /// As the compiler prints it.
    pub rendered: String,
    /// The root file of the crate that was being compiled, written like an [`ErrorSpan::path`].
    pub crate_root: PathBuf,
    /// The primary spans come first. A span inside a macro is followed by those of the calls that led there.
    pub spans: Vec<ErrorSpan>,
}

/// A place that a [`CompileError`] points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorSpan {
    /// Relative to the workspace's root if it lies inside, like [`Function::path`].
    pub path: PathBuf,
    /// Offsets into the file as it is on disk.
    pub bytes: Range<usize>,
    pub primary: bool,
}

impl Build {
    /// Every annotated function in the programs built, in source order.
    pub fn functions(&self) -> Result<Vec<Function>> {
        catalog::functions(&self.programs)
    }

    /// Why the build failed, as cargo would print it.
    pub fn failure_text(&self) -> String {
        // Several crates may share the file that is at fault.
        let mut seen = BTreeSet::new();
        let errors: String =
            self.errors.iter().map(|it| it.rendered.as_str()).filter(|it| seen.insert(*it)).collect();
        if errors.is_empty() { self.log.trim_end().to_owned() } else { errors.trim_end().to_owned() }
    }
}

impl ErrorSpan {
    pub fn overlaps(&self, path: &Path, bytes: &Range<usize>) -> bool {
        let Range { start, end } = self.bytes;
        self.path == path && start < bytes.end && bytes.start < end.max(start + 1)
    }
}

impl CompileError {
    fn new(CompilerMessage { message: diagnostic, target, .. }: CompilerMessage, site: &Site) -> Self {
        let notes = diagnostic.children.iter().flat_map(|child| &child.spans).map(|span| (span, false));
        let mut spans = Vec::new();
        for (span, primary) in diagnostic.spans.iter().map(|span| (span, span.is_primary)).chain(notes) {
            let calls =
                std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|call| &call.span));
            spans.extend(calls.map(|span: &DiagnosticSpan| ErrorSpan {
                path: site.relative(&span.file_name),
                bytes: span.byte_start as usize..span.byte_end as usize,
                primary,
            }));
        }
        spans.sort_by_key(|span| !span.primary);
        let rendered = diagnostic.rendered.unwrap_or_else(|| format!("error: {}\n", diagnostic.message));
        let (code, crate_root) = (diagnostic.code.map(|code| code.code), site.relative(target.src_path));
        Self { message: diagnostic.message, code, rendered, crate_root, spans }
    }
}

impl Workspace {
    /// `cargo test` for the user's selection from `manifest`, narrowed to the targets of `only`, if any.
    pub(super) fn cargo_test(&self, manifest: &Path, only: &[&Program]) -> Result<Command> {
        let mut command = super::cargo(&self.options)?;
        command.args(["test", "--manifest-path"]).arg(manifest);
        command.args(self.options.build_arguments()).args(jobs::given().map(|jobs| format!("--jobs={jobs}")));
        if only.is_empty() {
            command.args(self.options.targets.arguments());
        }
        command.args(BTreeSet::from_iter(only.iter().map(|program| program.target_argument())));
        Ok(command)
    }

    /// Builds the programs of the command that `cargo_test` makes, and runs none of them.
    pub(super) fn run_build(
        &self,
        cargo_test: &dyn Fn() -> Result<Command>,
        site: &Site,
        output: Output,
    ) -> Result<Build> {
        let mut command = cargo_test()?;
        command.arg("--no-run");
        let colored = output == Output::Shown && console::colors_enabled_stderr();
        command.arg(if colored { "--color=always" } else { "--color=never" });
        match output {
            Output::Shown => command.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()),
            Output::Captured => command.arg("--message-format=json").stderr(Stdio::piped()),
        };
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        let mut child = Child::spawn(&mut command).context("cannot run cargo")?;
        let log = child.stderr.take().map(|log| std::thread::spawn(|| std::io::read_to_string(log)));

        let mut build = Build::default();
        let (mut artifacts, mut dependency_files) = (Vec::new(), Vec::new());
        let mut own = self.metadata.workspace_members.clone();
        for message in Message::parse_stream(BufReader::new(child.stdout.take().expect("it is piped"))) {
            let message = message.context("cannot read cargo's output")?;
            if let (Message::CompilerArtifact(artifact), Some(image)) = (&message, &site.image)
                && artifact.manifest_path.starts_with(&image.folder)
            {
                own.push(artifact.package_id.clone());
            }
            let is_member = |package: &PackageId| own.contains(package);
            match message {
                Message::CompilerArtifact(artifact) if artifact.profile.test => artifacts.push(artifact),
                Message::CompilerArtifact(artifact) if !is_member(&artifact.package_id) => {
                    dependency_files.extend(artifact.filenames)
                }
                Message::BuildScriptExecuted(script) if !is_member(&script.package_id) => {
                    dependency_files.push(script.out_dir)
                }
                Message::CompilerMessage(said)
                    if matches!(said.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) =>
                {
                    // A library is compiled both with and without its tests, so its errors can come twice.
                    let error = CompileError::new(said, site);
                    if !error.message.starts_with("aborting due to") && !build.errors.contains(&error) {
                        build.errors.push(error);
                    }
                }
                _ => {}
            }
        }
        build.succeeded = child.wait(Duration::MAX)?.is_some_and(|status| status.success());
        build.log = log.and_then(|reader| reader.join().ok()?.ok()).unwrap_or_default();
        build.dependency_files = dependency_files.into_iter().map(PathBuf::from).collect();
        if build.succeeded {
            build.programs = self.programs(cargo_test, site, artifacts)?;
        }
        Ok(build)
    }

    fn programs(
        &self,
        cargo_test: &dyn Fn() -> Result<Command>,
        site: &Site,
        artifacts: Vec<Artifact>,
    ) -> Result<Vec<Arc<Program>>> {
        let executable = |artifact: &Artifact| artifact.executable.clone().map(PathBuf::from);
        let executables: Vec<PathBuf> = artifacts.iter().filter_map(executable).collect();
        if executables.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.surroundings(cargo_test, site, &executables);
        let mut found = found.context("cannot learn from cargo how it runs the tests")?;
        let mut programs = Vec::new();
        for artifact in artifacts {
            let Some(executable) = executable(&artifact) else { continue };
            let missing = || format!("cargo did not say how it runs {}", executable.display());
            let surroundings = found.remove(&executable).with_context(missing)?;
            programs.extend(Program::new(self, site, artifact, surroundings).map(Arc::new));
        }
        Ok(programs)
    }
}
