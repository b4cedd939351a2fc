//! Builds and starts the program of specimens.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| build("specimens"));

/// Builds the test program of this name.
fn build(name: &str) -> PathBuf {
    // `--workspace` picks the features that the running tests were built with, so that little is built again.
    let arguments = ["test", "--workspace", "--test", name, "--no-run", "--message-format=json"];
    let built =
        Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let messages = String::from_utf8_lossy(&built.stdout).into_owned();
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut programs = messages.filter(|message| message["target"]["name"] == name);
    let program = programs.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    program.unwrap_or_else(|| panic!("`{name}` does not build: {}", String::from_utf8_lossy(&built.stderr)))
}

/// The program in a target folder of its own, so that tests do not share a cache.
pub struct Specimens {
    folder: TempDir,
    program: PathBuf,
}

pub struct Printed {
    pub text: String,
    pub passed: usize,
    pub failed: usize,
}

impl Specimens {
    pub fn new() -> Specimens {
        Specimens::of(&PROGRAM)
    }

    /// The program of tests/holds, in place of the specimens.
    pub fn holds() -> Specimens {
        Specimens::of(&build("holds"))
    }

    fn of(built: &Path) -> Specimens {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        std::fs::write(folder.path().join("CACHEDIR.TAG"), "").unwrap();
        let program = folder.path().join(built.file_name().unwrap());
        std::fs::hard_link(built, &program).unwrap();
        Specimens { folder, program }
    }

    pub fn target(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, arguments: &str, variables: &[(&str, &str)]) -> Command {
        let mut command = Command::new(&self.program);
        for name in ["CI", "MR_SEED", "MR_CASES", "MR_REPLAY", "NEXTEST", "RUST_TEST_NOCAPTURE"] {
            command.env_remove(name);
        }
        command.args(arguments.split_whitespace()).env("RUST_BACKTRACE", "0").envs(variables.iter().copied());
        command
    }

    pub fn run(&self, arguments: &str, variables: &[(&str, &str)]) -> Printed {
        let output = self.command(arguments, variables).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let result =
            text.lines().find(|line| line.starts_with("test result")).unwrap_or_else(|| panic!("{text}"));
        let count = |what| result.split_once(what).unwrap().0.rsplit(' ').next().unwrap().parse().unwrap();
        Printed { passed: count(" passed"), failed: count(" failed"), text }
    }
}

/// Runs the tests that these arguments select, on a fixed seed.
pub fn seeded(arguments: &str, seed: u64) -> Printed {
    Specimens::new().run(arguments, &[("MR_SEED", &seed.to_string())])
}

impl Printed {
    #[track_caller]
    pub fn says(&self, wanted: &[&str]) -> &Self {
        for text in wanted {
            assert!(self.text.contains(text), "wanted `{text}` in:\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn has(&self, passed: usize, failed: usize) -> &Self {
        assert_eq!((self.passed, self.failed), (passed, failed), "{}", self.text);
        self
    }

    /// The rest of the first line that starts with this label.
    #[track_caller]
    pub fn row(&self, label: &str) -> &str {
        let row = self.text.lines().find_map(|line| line.trim_start().strip_prefix(label));
        row.unwrap_or_else(|| panic!("no `{label}` in:\n{}", self.text)).trim()
    }

    pub fn token(&self) -> &str {
        self.row("replay").trim_start_matches("MR_REPLAY=").split(' ').next().unwrap()
    }
}
