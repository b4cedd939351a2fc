//! Learning from cargo how `cargo test` would start each test program, without running any.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Site, Workspace, output_of};
use crate::driver::launcher::own_program;
use crate::{jobs, ui};

/// The first argument when cargo runs the command in place of a test program.
pub(crate) const RECORD: &str = "__record";

/// What cargo gives a test program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Surroundings {
    pub executable: PathBuf,
    pub folder: PathBuf,
    /// What differs from the command's own environment.
    pub variables: Vec<(OsString, OsString)>,
    /// The user's `runner` and its arguments, if there is one.
    pub runner: Vec<String>,
}

/// Acts as cargo's `runner`: prints what the program in `arguments` would be given, and leaves it alone.
pub(crate) fn record(arguments: &[OsString]) -> ExitCode {
    let print = || {
        let (executable, folder) = (arguments.first()?.into(), env::current_dir().ok()?);
        let found =
            Surroundings { executable, folder, variables: env::vars_os().collect(), runner: Vec::new() };
        crate::say!("{}", serde_json::to_string(&found).ok()?);
        Some(ExitCode::SUCCESS)
    };
    print().unwrap_or(ExitCode::FAILURE)
}

impl Workspace {
    /// `cargo_test` makes the command that has just built `executables`, less its `--no-run`.
    pub(super) fn surroundings(
        &self,
        cargo_test: &dyn Fn() -> Result<Command>,
        site: &Site,
        executables: &[PathBuf],
    ) -> Result<BTreeMap<PathBuf, Surroundings>> {
        let platforms = executables.iter().map(|it| Ok((it.as_path(), self.platform_of(site, it)?)));
        let platforms: BTreeMap<&Path, String> = platforms.collect::<Result<_>>()?;
        self.find_runners(cargo_test, &platforms)?;

        let record_with = |recorder: toml_edit::Value| {
            let mut command = cargo_test()?;
            // This wins over any runner of the user's, wherever it is set.
            for platform in BTreeSet::from_iter(platforms.values()) {
                command.arg("--config").arg(format!("target.'{platform}'.runner={recorder}"));
            }
            anyhow::Ok((output_of(command.args(["--", "--list"]))?, command))
        };
        let own = own_program()?.to_string_lossy().into_owned();
        let (output, command) = record_with(toml_edit::Value::from_iter([&own, RECORD])).or_else(|_| {
            // Cargo lets no list replace a string, and splits a string at its spaces.
            let own = if own.contains(char::is_whitespace) { "cargo-mr" } else { &own };
            record_with(format!("{own} {RECORD}").into())
        })?;

        let is_from_cargo = |(name, value): &(OsString, OsString)| {
            env::var_os(name).as_ref() != Some(value) && command.get_envs().all(|(ours, _)| ours != name)
        };
        let mut all = BTreeMap::new();
        for mut found in output.stdout.lines().flat_map(serde_json::from_str::<Surroundings>) {
            let Some(platform) = platforms.get(&*found.executable) else { continue };
            found.variables.retain(is_from_cargo);
            found.runner = jobs::lock(&self.runners)[platform].clone();
            all.insert(found.executable.clone(), found);
        }
        Ok(all)
    }

    /// Cargo keeps what it builds for a named platform in a folder of that name, and the rest in the profile's.
    fn platform_of(&self, site: &Site, executable: &Path) -> Result<String> {
        let inside = site.outputs.iter().rev().find_map(|folder| executable.strip_prefix(folder).ok());
        let first = inside.and_then(|path| path.iter().next()?.to_str());
        let first = first.with_context(|| format!("{} is not in cargo's folder", executable.display()))?;
        Ok(if first == self.options.profile_folder() { &self.host } else { first }.to_owned())
    }

    /// Only cargo knows which of its settings holds, and it says so only in its verbose output.
    fn find_runners(
        &self,
        cargo_test: &dyn Fn() -> Result<Command>,
        platforms: &BTreeMap<&Path, String>,
    ) -> Result<()> {
        let mut runners = jobs::lock(&self.runners);
        if platforms.values().all(|platform| runners.contains_key(platform)) {
            return Ok(());
        }
        let log = output_of(cargo_test()?.args(["--no-run", "--verbose", "--color=never"]))?.stderr;
        let lines = || log.lines().filter_map(|it| it.trim().strip_prefix("Executable `")?.strip_suffix('`'));
        for (executable, platform) in platforms {
            let runner = lines().find_map(|line| runner_in(line, executable));
            runners.entry(platform.clone()).or_insert_with(|| {
                runner.unwrap_or_else(|| {
                    ui::warn(format_args!("cargo did not say if {platform} has a `runner`, so none is used"));
                    Vec::new()
                })
            });
        }
        Ok(())
    }
}

/// The words before `executable`, if this command line runs it. Cargo quotes each word but the first.
fn runner_in(line: &str, executable: &Path) -> Option<Vec<String>> {
    if Path::new(line) == executable {
        return Some(Vec::new());
    }
    let spaces = || line.match_indices(' ').map(|(at, _)| at);
    let end = spaces().rfind(|&at| Path::new(&line[..at]).is_file()).or(spaces().next())?;
    let (program, arguments) = line.split_at(end);
    // On Windows a backslash is part of a path.
    let mut words =
        shlex::split(&if cfg!(windows) { arguments.replace('\\', r"\\") } else { arguments.into() })?;
    words.pop_if(|last| Path::new(last) == executable)?;
    words.insert(0, program.to_owned());
    Some(words)
}

#[cfg(all(test, unix))]
#[test]
fn a_runner_is_read_from_cargos_line() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("my runner").display().to_string();
    std::fs::write(&script, "").unwrap();
    let runner = |line: &str| runner_in(line, Path::new("/a b/test"));
    assert_eq!(runner("/a b/test").unwrap(), [""; 0]);
    assert_eq!(runner(r"env 'A=it'\''s' '' '/a b/test'").unwrap(), ["env", "A=it's", ""]);
    assert_eq!(runner(&format!("{script} -q '/a b/test'")).unwrap(), [&script, "-q"]);
    assert_eq!(runner("env /other/test"), None);
}
