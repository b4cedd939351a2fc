//! Builds test programs and starts them.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Built {
    pub program: PathBuf,
    /// How many packages the build needed, beside the one under test.
    pub dependencies: usize,
}

pub fn build_tests(folder: &Path, arguments: &[&str]) -> Result<Built> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--no-run", "--message-format=json"]).args(arguments);
    let output = cargo.current_dir(folder).env_remove("CARGO_TARGET_DIR").output()?;
    ensure!(output.status.success(), "the build failed:\n{}", String::from_utf8_lossy(&output.stderr));
    let messages: Vec<Value> =
        String::from_utf8(output.stdout)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let mut packages: Vec<&str> =
        messages.iter().filter_map(|message| message["package_id"].as_str()).collect();
    packages.sort_unstable();
    packages.dedup();
    let mut tests = messages.iter().filter(|message| message["profile"]["test"] == true);
    let program =
        tests.find_map(|message| message["executable"].as_str()).context("no test program was built")?;
    Ok(Built { program: program.into(), dependencies: packages.len() - 1 })
}

pub fn own_tests(name: &str, profile: &str) -> Result<PathBuf> {
    Ok(build_tests(env!("CARGO_MANIFEST_DIR").as_ref(), &["--test", name, "--profile", profile])?.program)
}

/// A command with this seed, and none of the caller's settings.
pub fn seeded(program: impl AsRef<OsStr>, seed: u64) -> Command {
    let mut command = Command::new(program);
    command
        .env("MR_SEED", seed.to_string())
        .env("RUST_BACKTRACE", "0")
        .env_remove("MR_CASES")
        .env_remove("MR_REPLAY");
    command
}
