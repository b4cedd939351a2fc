//! Running `cargo test --no-run` and reading what it says.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use super::{Function, Program, Workspace, catalog};
use crate::files::relative_to;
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
}

/// An error of the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub message: String,
    /// Such as `E0308`.
    pub code: Option<String>,
    /// As the compiler prints it.
    pub rendered: String,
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
        let errors: String = self.errors.iter().map(|error| error.rendered.as_str()).collect();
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
    fn new(diagnostic: Diagnostic, root: &Path) -> Self {
        let notes = diagnostic.children.iter().flat_map(|child| &child.spans).map(|span| (span, false));
        let mut spans = Vec::new();
        for (span, primary) in diagnostic.spans.iter().map(|span| (span, span.is_primary)).chain(notes) {
            let calls =
                std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|call| &call.span));
            spans.extend(calls.map(|span: &DiagnosticSpan| ErrorSpan {
                path: relative_to(root, &span.file_name),
                bytes: span.byte_start as usize..span.byte_end as usize,
                primary,
            }));
        }
        spans.sort_by_key(|span| !span.primary);
        let rendered = diagnostic.rendered.unwrap_or_else(|| format!("error: {}\n", diagnostic.message));
        Self { message: diagnostic.message, code: diagnostic.code.map(|code| code.code), rendered, spans }
    }
}

impl Workspace {
    /// The command that builds the user's selection from `manifest`, narrowed to the targets of `only`, if any.
    pub(crate) fn build_command(&self, manifest: &Path, only: &[&Program]) -> Command {
        let mut command = super::cargo(&self.options);
        command.args(["test", "--no-run", "--manifest-path"]).arg(manifest);
        command.args(self.options.build_arguments());
        if only.is_empty() {
            command.args(self.options.targets.arguments());
        }
        command.args(BTreeSet::from_iter(only.iter().map(|program| program.target_argument())));
        command
    }

    /// Runs a [`build_command`](Self::build_command) for the workspace at `root`.
    pub(crate) fn run_build(&self, mut command: Command, root: &Path, output: Output) -> Result<Build> {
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
        let (mut artifacts, mut scripts) = (Vec::new(), Vec::new());
        for message in Message::parse_stream(BufReader::new(child.stdout.take().expect("it is piped"))) {
            match message.context("cannot read cargo's output")? {
                Message::CompilerArtifact(artifact) if artifact.profile.test => artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => scripts.push(script),
                Message::CompilerMessage(said)
                    if matches!(said.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) =>
                {
                    // A library is compiled both with and without its tests, so its errors can come twice.
                    let error = CompileError::new(said.message, root);
                    if !error.message.starts_with("aborting due to") && !build.errors.contains(&error) {
                        build.errors.push(error);
                    }
                }
                _ => {}
            }
        }
        build.succeeded = child.wait(Duration::MAX)?.is_some_and(|status| status.success());
        build.log = log.and_then(|reader| reader.join().ok()?.ok()).unwrap_or_default();
        let programs =
            artifacts.into_iter().filter_map(|artifact| Program::new(self, root, artifact, &scripts));
        build.programs = programs.map(Arc::new).collect();
        Ok(build)
    }
}
