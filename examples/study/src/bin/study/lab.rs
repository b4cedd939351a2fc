//! A package of changed copies of the programs, made under the target folder for one experiment.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;

use crate::programs::{PROGRAMS, Program};

pub struct Lab {
    root: PathBuf,
}

pub struct Test {
    pub module: String,
    pub name: String,
    pub passed: bool,
}

impl Lab {
    /// `modules` are names and sources. Their example tests are left out.
    pub fn new(experiment: &str, modules: &[(String, String)]) -> Result<Lab> {
        let lab = Lab { root: target_folder().join("study").join(experiment) };
        let runtime = checkout().join("mr-runtime");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"study-{experiment}\"\nedition = \"2024\"\n\
             [profile.dev]\ndebug = false\nincremental = false\n[dependencies]\nmr-runtime.path = {runtime:?}\n"
        );
        lab.write("Cargo.toml", &manifest)?;
        lab.write("Cargo.lock", &fs::read_to_string(checkout().join("Cargo.lock"))?)?;
        let mut root = "#![allow(unused)]\n".to_owned();
        for (name, source) in modules {
            root += &format!("pub mod {name};\n");
            let source = source.replace("\r\n", "\n");
            lab.write(
                &format!("src/{name}.rs"),
                source.split("#[cfg(test)]\nmod tests").next().unwrap_or(""),
            )?;
        }
        lab.write("src/lib.rs", &root)?;
        Ok(lab)
    }

    /// The six programs, each as `source` gives it.
    pub fn of_programs(experiment: &str, source: impl Fn(&Program) -> String) -> Result<Lab> {
        Lab::new(experiment, &PROGRAMS.each_ref().map(|program| (program.module.to_owned(), source(program))))
    }

    /// A test that fails for any cause but a finding, such as too few groups, is an error.
    pub fn test(&self, cases: u32) -> Result<Vec<Test>> {
        let mut command = self.enter(cargo());
        command.args(["test", "--lib", "--quiet", "--", "--format=pretty", "--color=never"]);
        let output = command.env("MR_CASES", cases.to_string()).output().context("cannot run cargo")?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(
            printed.contains("\ntest result: "),
            "the tests in {} did not run:\n{errors}",
            self.root.display()
        );
        let is_finding = |report: &&str| FINDINGS.iter().any(|words| report.contains(words));
        if let Some(report) = printed.split("\n---- ").skip(1).find(|report| !is_finding(report)) {
            bail!("a test failed without finding anything: {report}");
        }
        let test = |line: &str| {
            let (path, verdict) = line.strip_prefix("test ")?.split_once(" ... ")?;
            let (module, name) = (path.split("::").next()?.into(), path.rsplit("::").next()?.into());
            ["ok", "FAILED"].contains(&verdict).then_some(Test { module, name, passed: verdict == "ok" })
        };
        let mut tests: Vec<Test> = printed.lines().filter_map(test).collect();
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(tests)
    }

    /// Runs the checkout's own `cargo mr`, and keeps its JSON in the package for a closer look.
    pub fn cargo_mr<T: DeserializeOwned>(&self, arguments: &[&str]) -> Result<T> {
        let mut command = self.enter(Command::new(build_cargo_mr()?));
        command.stderr(Stdio::inherit());
        let output = command.args(arguments).arg("--json").output().context("cannot run cargo mr")?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "`cargo mr {}` failed", arguments.join(" "));
        let json = String::from_utf8(output.stdout)?;
        self.write(&format!("{}.json", arguments[0]), &json)?;
        serde_json::from_str(&json).context("cannot read the JSON of cargo mr")
    }

    fn enter(&self, mut command: Command) -> Command {
        command.current_dir(&self.root);
        command.env("CARGO_TARGET_DIR", target_folder().join("generated")).env("MR_SEED", "0");
        command.env_remove("MR_CASES").env_remove("MR_REPLAY").env_remove("RUST_TEST_NOCAPTURE");
        command
    }

    /// An unchanged file is left alone, so that cargo does not build it again.
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.root.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(self.root.join("src"))?;
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// How a failing test says that the program is wrong.
const FINDINGS: [&str; 2] = ["metamorphic relation violated", "special value violated"];

/// The program in `CARGO_MR`, or else a build of the checkout's.
fn build_cargo_mr() -> Result<PathBuf> {
    if let Some(given) = env::var_os("CARGO_MR") {
        return Ok(given.into());
    }
    let mut command = cargo();
    command.current_dir(checkout()).env("CARGO_TARGET_DIR", target_folder());
    let status = command.args(["build", "--quiet", "-p", "cargo-mr"]).status().context("cannot run cargo")?;
    ensure!(status.success(), "cargo-mr does not build");
    Ok(target_folder().join("debug/cargo-mr"))
}

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the study is in examples/").into()
}

fn target_folder() -> PathBuf {
    checkout().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}
