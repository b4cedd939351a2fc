//! The CPU time of `cargo mr score` and of cargo-mutants, against one clean rebuild and run of a crate's own tests.

use crate::build_cost::children_seconds;
use crate::{print_heading, print_row};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const KURBO: &str = "=0.13.2";
const WRAPPER: &str = r#"
#[cfg(test)]
#[mr_runtime::metamorphic(dmo = "Swap(a, b)", rel = "eq(-f)")]
fn triangle_area(a: (f64, f64), b: (f64, f64), c: (f64, f64)) -> f64 {
    Triangle::new(a, b, c).area()
}
"#;

/// A library in a folder of its own, with no other target.
struct Subject {
    title: &'static str,
    package: &'static str,
    folder: PathBuf,
    /// What cargo-mutants is to mutate, and which tests it is to run.
    filter: &'static [&'static str],
    tests: &'static str,
    /// It builds once for each mutant, so it runs every so many, and its time is scaled up.
    every: usize,
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the benchmarks lie in the checkout")
}

fn work_folder() -> PathBuf {
    checkout().join("benchmarks/target/score")
}

fn runtime_dependency() -> String {
    format!("mr-runtime = {{ path = {:?} }}", checkout().join("mr-runtime"))
}

/// Gives the CPU seconds that a command took, and its output. Some mutants survive, so `allowed` lists statuses.
fn timed(command: &mut Command, allowed: &[i32]) -> Result<(f64, String)> {
    let before = children_seconds()?;
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
    let is_fine = output.status.code().is_some_and(|code| code == 0 || allowed.contains(&code));
    ensure!(is_fine, "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok((children_seconds()? - before, String::from_utf8(output.stdout)?))
}

fn in_folder(program: impl Into<OsString>, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program.into());
    command.args(arguments).current_dir(folder).env("CARGO_TARGET_DIR", work_folder().join("target"));
    command.env("MR_SEED", "0").env_remove("MR_CASES").env_remove("MR_REPLAY");
    command
}

/// A fresh library with the Rust files that lie directly in `source`.
fn new_library(name: &str, manifest: &str, source: &Path) -> Result<PathBuf> {
    let folder = work_folder().join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("src"))?;
    fs::write(
        folder.join("Cargo.toml"),
        format!("[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n{manifest}\n"),
    )?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::write(folder.join("src").join(entry.file_name()), fs::read(entry.path())?)?;
        }
    }
    Ok(folder)
}

fn study() -> Result<Subject> {
    let manifest = format!("[dependencies]\n{}", runtime_dependency());
    let folder = new_library("study", &manifest, &checkout().join("examples/study/src"))?;
    Ok(Subject { title: "the whole study", package: "study", folder, filter: &[], tests: "", every: 32 })
}

fn kurbo() -> Result<Subject> {
    let manifest = format!("[dependencies]\nkurbo = \"{KURBO}\"");
    let fetcher = new_library("fetcher", &manifest, &checkout().join("src"))?;
    let (_, metadata) =
        timed(&mut in_folder(env!("CARGO"), &fetcher, &["metadata", "--format-version=1"]), &[])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let published = packages.find(|it| it["name"] == "kurbo").and_then(|it| it["manifest_path"].as_str());
    let source = Path::new(published.context("kurbo was not fetched")?).with_file_name("src");

    // What its library and unit tests need, without its benchmarks and optional features.
    let manifest = format!(
        "[features]\ndefault = [\"std\"]\nstd = []\n[dependencies]\narrayvec = \"0.7\"\npolycool = \"0.4\"\n\
         smallvec = {{ version = \"1\", features = [\"const_new\"] }}\n[dev-dependencies]\nrand = \"0.9\"\n{}",
        runtime_dependency()
    );
    let folder = new_library("kurbo", &manifest, &source)?;
    fs::write(folder.join("src/lib.rs"), fs::read_to_string(source.join("lib.rs"))? + WRAPPER)?;
    // The functions that the wrapper runs. Left to itself, cargo-mutants would take the whole crate.
    let filter = &[
        "--file=src/{point,triangle,vec2}.rs",
        "--re",
        r"(replace|in) (Triangle::(new|area)|Vec2::(new|cross)|<impl (Sub<Point>|From<\(f64, f64\)>) for Point>::\w+)( |$)",
    ];
    Ok(Subject {
        title: "kurbo's `Triangle::area`",
        package: "kurbo",
        folder,
        filter,
        tests: "mr_triangle_area",
        every: 2,
    })
}

/// The program in `CARGO_MR`, or else a release build of the checkout's.
fn cargo_mr() -> Result<OsString> {
    if let Some(given) = std::env::var_os("CARGO_MR") {
        return Ok(given);
    }
    timed(&mut in_folder(env!("CARGO"), checkout(), &["build", "--release", "-p", "cargo-mr"]), &[])?;
    Ok(work_folder().join("target/release/cargo-mr").into())
}

fn print_subject(subject: &Subject, cargo_mr: &OsString) -> Result<()> {
    let cargo = |arguments: &[&str]| in_folder(env!("CARGO"), &subject.folder, arguments);
    timed(&mut cargo(&["test", "--lib", "--no-run"]), &[])?;
    // This also removes what an earlier run of `cargo mr` built of the crate.
    timed(&mut cargo(&["clean", "-p", subject.package]), &[])?;
    let (rebuild, _) = timed(&mut cargo(&["test", "--lib", "--no-run"]), &[])?;
    let (run, _) = timed(&mut cargo(&["test", "--lib"]), &[])?;
    let print = |tool: &str, mutants: u64, seconds: f64| {
        let cells = [
            mutants.to_string(),
            format!("{seconds:.1}"),
            format!("{:.1}", seconds / (rebuild + run)),
            format!("{:.1}", seconds / rebuild),
            format!("{:.2}", mutants as f64 / seconds),
        ];
        print_row(tool, &cells);
    };
    print_heading(
        &format!(
            "Scoring {}, whose rebuild takes {rebuild:.1} CPU seconds and whose tests take {run:.1}",
            subject.title
        ),
        &["mutants", "CPU seconds", "rebuilds and runs", "rebuilds alone", "mutants per CPU second"],
    );

    let (seconds, json) =
        timed(&mut in_folder(cargo_mr, &subject.folder, &["score", "--lib", "--json"]), &[])?;
    print(
        "`cargo mr score`",
        serde_json::from_str::<Value>(&json)?["mutants"].as_u64().unwrap_or(0),
        seconds,
    );

    let mutants = |more: &[&str]| cargo(&[&["mutants"], subject.filter, more].concat());
    let Ok((_, list)) = timed(&mut mutants(&["--list"]), &[]) else {
        println!("\ncargo-mutants is not installed.");
        return Ok(());
    };
    let (all, shard) = (list.lines().count(), format!("--shard=0/{}", subject.every));
    let flags = ["--in-place", "--baseline=skip", "--timeout=400", "--sharding=round-robin", &shard];
    let (seconds, _) = timed(
        &mut mutants(&[&flags[..], &["--cargo-arg=--lib", "--", "--", subject.tests]].concat()),
        &[2, 3],
    )?;
    let tried = all.div_ceil(subject.every);
    print(
        &format!("cargo-mutants, scaled up from {tried} mutants"),
        all as u64,
        seconds * all as f64 / tried as f64,
    );
    Ok(())
}

pub fn measure() -> Result<()> {
    let cargo_mr = cargo_mr()?;
    print_subject(&kurbo()?, &cargo_mr)?;
    print_subject(&study()?, &cargo_mr)
}
