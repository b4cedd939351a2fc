//! What depends on how cargo builds and starts a test. All of it is tried in one small workspace.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const WRONG: &str = r#"
#[mr_runtime::metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
pub fn area(a: f64, b: f64) -> f64 { a * b + a }
"#;

/// It has the same test as `WRONG`, on other types.
const TWIN: &str = r#"
#[mr_runtime::metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
pub fn area(a: u8, b: u8) -> u8 { a.max(b) }
"#;

const FEATURES: &str = r#"
[features]
fast = []
[[test]]
name = "slow"
test = false
[[test]]
name = "own"
harness = false
test = false
[[bin]]
name = "a-tool"
path = "tool.rs"
test = false
"#;

const EDITION_2015: &str = r#"
extern crate mr_runtime;
#[derive(Clone, Debug, PartialEq, mr_runtime::Draw, mr_runtime::Compare)]
pub struct Side(pub u8);
pub const TWO: u32 = 2;
pub mod shapes {
    #[::mr_runtime::metamorphic(dmo = "Inc(side.0)", rel = "eq(f + Some(::TWO))", source(side.0 = 0..9))]
    pub fn doubled(side: &::Side, _unit: ::std::string::String) -> Option<u32> { Some(::TWO * side.0 as u32) }
}
#[mr_runtime::metamorphic]
impl Side {
    #[metamorphic(dmo = "Neg(x)", rel = "eq(-f)")]
    pub fn scaled(&self, x: f64) -> f64 { x * self.0 as f64 }
}
"#;

static WORKSPACE: LazyLock<PathBuf> = LazyLock::new(|| {
    let (root, checkout) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("workspace"), env!("CARGO_MANIFEST_DIR"));
    let package = |name: &str, edition: u32, more: &str| {
        format!(
            "[package]\nname = '{name}'\nedition = '{edition}'\n\
             [dependencies]\nmr-runtime.path = '{checkout}/mr-runtime'\n{more}"
        )
    };
    let members =
        "[workspace]\nresolver = '3'\nmembers = ['another', 'old', 'shapes']\n[profile.dev]\ndebug = false";
    for (path, text) in [
        ("Cargo.toml", members.into()),
        ("Cargo.lock", std::fs::read_to_string(Path::new(checkout).join("Cargo.lock")).unwrap()),
        ("another/Cargo.toml", package("another", 2024, "")),
        ("another/src/lib.rs", TWIN.into()),
        ("old/Cargo.toml", package("old", 2015, "")),
        ("old/src/lib.rs", EDITION_2015.into()),
        ("shapes/Cargo.toml", package("shapes", 2024, FEATURES)),
        ("shapes/src/lib.rs", format!("#[cfg(feature = \"fast\")] {WRONG}")),
        ("shapes/tests/slow.rs", WRONG.into()),
        ("shapes/tests/own.rs", format!("{WRONG} fn main() {{ area(1.0, 2.0); }}")),
        ("shapes/tool.rs", format!("{WRONG} fn main() {{}}")),
        ("shapes/examples/demo.rs", format!("{WRONG} fn main() {{}}")),
    ] {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    root
});

/// Runs a line as a user would type it, and gives all that it prints.
fn shell(line: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(&*WORKSPACE).env("CARGO_TARGET_DIR", WORKSPACE.join("target"));
    let is_inherited =
        |name: &str| ["MR_", "NEXTEST", "CARGO_PROFILE_"].iter().any(|it| name.starts_with(it));
    for (name, _) in std::env::vars().filter(|(name, _)| is_inherited(name) || name.ends_with("RUSTFLAGS")) {
        command.env_remove(name);
    }
    let output = command.env("MR_SEED", "1").env("CARGO_TERM_COLOR", "never").output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

fn replay_line(printed: &str) -> &str {
    let row = printed.lines().find_map(|line| line.strip_prefix("  replay"));
    row.unwrap_or_else(|| panic!("{printed}")).trim()
}

#[test]
fn the_replay_line_fails_again_however_the_test_was_built() {
    for flags in [
        "-p shapes --features 'fast fast' area",
        "--workspace --lib --features shapes/fast",
        "--test slow -- --nocapture",
        "--bin a-tool",
        "--example demo --profile dev",
    ] {
        let printed = shell(&format!("cargo test {flags}"));
        let again = shell(replay_line(&printed));
        assert!(
            again.contains("found with  MR_REPLAY") && !again.contains("cannot run"),
            "{printed}\n{again}"
        );
    }
}

#[test]
fn the_token_stands_alone_where_the_command_is_not_known() {
    for line in [
        "cargo test --test slow --config term.quiet=true",
        "CARGO_PROFILE_DEV_DEBUG=false cargo test --test slow",
    ] {
        let printed = shell(line);
        assert!(replay_line(&printed).ends_with(" (with the same command)"), "{printed}");
    }
}

#[test]
fn edition_2015_compiles() {
    let printed = shell("cargo test -p old --lib");
    assert!(printed.contains("2 passed") && !printed.contains("warning"), "{printed}");
}

#[test]
fn only_a_target_without_a_harness_is_warned_of() {
    let (without, with) = (shell("cargo test --test own"), shell("cargo test --test slow"));
    assert!(without.contains("`harness = false`, so the relations"), "{without}");
    assert!(!with.contains("harness"), "{with}");
}
