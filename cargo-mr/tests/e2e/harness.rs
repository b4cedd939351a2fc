//! Makes a crate on disk and runs `cargo mr` in it.
//!
//! ```ignore
//! let fixture = Fixture::new("list_basic", "#[mr_runtime::metamorphic] fn id(x: u8) -> u8 { x }");
//! fixture.mr(&["list"]).expect(0).says("1 function");
//! let document = fixture.mr(&["list", "--json"]).expect(0).json();
//! ```
#![allow(dead_code, reason = "each helper serves only some platforms and tests")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_mr::options::CargoOptions;
use cargo_mr::workspace::Workspace;

pub struct Fixture {
    pub root: PathBuf,
}

/// All fixtures share a target folder, so that the runtime is built once.
fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("target")
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The manifest of a package that depends on our runtime. `[dependencies]` is its last table.
pub fn manifest(name: &str) -> String {
    let runtime = checkout().join("mr-runtime");
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\nmr-runtime = {{ path = {runtime:?} }}\n"
    )
}

impl Fixture {
    /// A fresh library with this `src/lib.rs`. No two tests may use one package name, as cargo would take
    /// one's build for the other's.
    pub fn new(name: &str, library: &str) -> Self {
        let fixture = Self::empty(name);
        fixture
            .write("Cargo.toml", format!("[workspace]\n\n{}", manifest(name)))
            .write("src/lib.rs", library);
        fixture
    }

    /// A fresh folder with only a lock file, which keeps the dependencies at the checkout's versions.
    pub fn empty(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixtures").join(name);
        let _ = fs::remove_dir_all(&root);
        let fixture = Self { root };
        fixture.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
        fixture
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Runs `cargo mr`.
    pub fn mr(&self, arguments: &[&str]) -> Run {
        Run::of(self.mr_command().args(arguments))
    }

    /// Runs cargo itself: `fixture.cargo(&["test"])`.
    pub fn cargo(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(env!("CARGO")).args(arguments))
    }

    /// `cargo mr`, for a test that needs its own environment or pipes. Finish with [`Run::of`].
    pub fn mr_command(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_cargo-mr"))
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", target_folder())
            .env("CARGO_NET_OFFLINE", "true");
        for name in ["MR_SEED", "MR_CASES", "MR_REPLAY", "CI", "CLICOLOR_FORCE", "CARGO_TERM_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    /// The fixture as the command's own modules see it.
    pub fn workspace(&self) -> Workspace {
        cargo_mr::driver::set_own_program(env!("CARGO_BIN_EXE_cargo-mr"));
        let (manifest_path, target_dir) = (Some(self.root.join("Cargo.toml")), Some(target_folder()));
        Workspace::load(&CargoOptions { manifest_path, target_dir, offline: true, ..Default::default() })
            .unwrap()
    }
}

/// A finished command. A failed check shows all of its output.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    fn check(self, holds: bool, expectation: &str) -> Self {
        let Self { status, stdout, stderr } = &self;
        assert!(
            holds,
            "expected {expectation}\nstatus: {status:?}\n--- stdout\n{stdout}\n--- stderr\n{stderr}"
        );
        self
    }

    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        let holds = self.status == Some(status);
        self.check(holds, &format!("exit status {status}"))
    }

    /// Standard output contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.check(holds, &format!("{text:?} on standard output"))
    }

    /// Standard error contains `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.check(holds, &format!("{text:?} on standard error"))
    }

    /// The whole of standard output, which must be one document of version 1.
    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        let document: serde_json::Value = serde_json::from_str(&self.stdout).unwrap_or_default();
        self.check(document["version"] == 1, "one JSON document of version 1");
        document
    }
}
