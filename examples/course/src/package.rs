//! A package of one lesson's file, made under the target folder so that the student's copy is never changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

pub struct Package {
    root: PathBuf,
}

pub enum Run {
    /// The compiler's errors, or the last words of a test program that died.
    Broken(String),
    Finished {
        relations: usize,
        failures: Vec<Failure>,
    },
}

pub struct Failure {
    /// Without its module.
    pub name: String,
    pub report: String,
}

impl Package {
    /// The package, its target and `file` are named as in the course, so that messages make sense there.
    pub fn new(target: &str, file: &str, source: &str) -> Result<Package> {
        // Cargo tells apart the packages that share a build folder only by name and version.
        let mut hasher = DefaultHasher::new();
        (file, source).hash(&mut hasher);
        let key = format!("{target}-{:x}", hasher.finish()).replace('_', "-");
        let runtime = checkout().join("mr-runtime");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"mr-course\"\nversion = \"0.0.0-{key}\"\nedition = \"2024\"\n\
             [profile.dev]\ndebug = false\nincremental = false\n\
             [dependencies]\nmr-runtime.path = {runtime:?}\n\
             [[test]]\nname = {target:?}\npath = {file:?}\n"
        );
        // The checkout's lock file names versions that are downloaded already.
        let lock = read(&checkout().join("Cargo.lock"))?;
        let root = target_folder().join("course").join(key);
        for (name, text) in [("Cargo.toml", &*manifest), ("Cargo.lock", &lock), (file, source)] {
            let path = root.join(name);
            if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
                fs::create_dir_all(path.parent().unwrap_or(&root))
                    .and_then(|()| fs::write(&path, text))
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(Package { root })
    }

    /// The file as it is now, after any `cargo mr` command.
    pub fn read(&self, file: &str) -> Result<String> {
        read(&self.root.join(file))
    }

    /// The seed is fixed, so that one file always gets one verdict.
    pub fn test(&self) -> Result<Run> {
        let output = self
            .enter(cargo())
            .args(["test", "--quiet", "--color=never", "--", "--format=pretty", "--color=never"])
            .envs([("MR_SEED", "1"), ("RUST_BACKTRACE", "0")])
            .env_remove("MR_CASES")
            .env_remove("MR_REPLAY")
            .env_remove("RUST_TEST_NOCAPTURE")
            .output()
            .context("cannot run cargo")?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let Some((listed, _)) = stdout.rsplit_once("\ntest result: ") else {
            return Ok(Run::Broken(format!("{stdout}{}", String::from_utf8_lossy(&output.stderr))));
        };
        let ran = |line: &&str| line.starts_with("test mr_") && !line.contains(" ... ignored");
        let failures = listed.split("\n---- ").skip(1).filter_map(Failure::read).collect();
        Ok(Run::Finished { relations: listed.lines().filter(ran).count(), failures })
    }

    /// The checkout's own `cargo mr`, so that a student installs nothing.
    pub fn cargo_mr(&self) -> Result<Command> {
        let mut build = cargo();
        build.args(["build", "--package=cargo-mr", "--target-dir"]).arg(target_folder());
        let built = build.current_dir(checkout()).status().context("cannot run cargo")?;
        ensure!(built.success(), "cargo-mr does not build");
        Ok(self.enter(Command::new(target_folder().join("debug/cargo-mr"))))
    }

    fn enter(&self, mut command: Command) -> Command {
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", target_folder().join("generated"));
        command
    }
}

impl Failure {
    fn read(section: &str) -> Option<Failure> {
        let (path, report) = section.split_once(" stdout ----\n")?;
        let report = report.split("\nfailures:\n").next()?.trim().to_owned();
        Some(Failure { name: path.rsplit("::").next()?.to_owned(), report })
    }

    /// A wrong known output is not, and neither is a test that checked nothing.
    pub fn is_violation(&self) -> bool {
        self.report.contains("metamorphic relation violated")
    }
}

/// With Unix line ends and no byte-order mark, whichever editor saved it.
pub fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

pub fn course() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn checkout() -> &'static Path {
    course().ancestors().nth(2).expect("the course is in examples/")
}

/// Cargo marks the folder that it builds in as a cache.
fn target_folder() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let marked = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    marked.map_or_else(|| checkout().join("target"), Path::to_path_buf)
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}
