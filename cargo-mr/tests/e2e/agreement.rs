//! The command runs what `cargo test` would, in the way that it would, and nothing else.

use serde_json::Value;

use crate::harness::{Fixture, Run, manifest};

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
#[cfg(unix)]
fn our_tests_get_what_cargo_gives_them_and_no_other_test_runs() {
    let library = r#"
        #[mr_runtime::metamorphic(example(name = "FROM_CONFIG", f = "it's\nset"))]
        #[mr_runtime::metamorphic(example(name = "FROM_RUNNER", f = "a b"))]
        #[mr_runtime::metamorphic(example(name = "MR_OF_THE_USER", f = "kept"))]
        #[mr_runtime::metamorphic(example(name = "CARGO_PKG_VERSION_MINOR", f = "1"))]
        pub fn variable(name: &str) -> String { std::env::var(name).unwrap_or_default() }

        #[cfg(test)]
        mod mr_lookalike {
            #[test] fn plain() { std::fs::write("harm", "").unwrap() }
            #[test] #[ignore] fn discover() { std::fs::write("harm", "").unwrap() }
        }"#;
    let relation = r#"
        #[cfg(test)]
        mod r#type {
            #[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "gt(f)")]
            fn capped(n: u8) -> u8 { n.min(9) }
        }"#;
    let fixture = Fixture::new("agreement_cargo", library);
    let targets = "[[test]]\nname = \"own\"\nharness = false\n";
    let workspace = "[workspace]\nmembers = [\"macros\"]\n";
    let config = "[env]\nFROM_CONFIG = \"it's\\nset\"\nMR_OF_THE_USER = \"kept\"\nMR_CASES = \"300\"\n\
                  [target.'cfg(unix)']\nrunner = [\"env\", \"FROM_RUNNER=a b\"]\n";
    fixture
        .write("Cargo.toml", [workspace, &manifest("agreement_cargo"), targets].concat())
        .write(".cargo/config.toml", config)
        .write("tests/own.rs", r#"fn main() { std::fs::write("harm", "").unwrap() }"#)
        .write("macros/Cargo.toml", manifest("agreement-macros") + "[lib]\nproc-macro = true\n")
        .write("macros/src/lib.rs", relation);

    let report = ["report", "--out=report.html", "--json"];
    assert_eq!(fixture.mr(&report).expect(0).json()["held"], 4);
    let overridden = [&report[..], &["--config", "target.'cfg(unix)'.runner=['env']"]].concat();
    assert_eq!(fixture.mr(&overridden).expect(1).json()["failed"], 1);
    fixture.mr(&["list", "--target=no-such-platform"]).expect(2).complains("no-such-platform");
    // A runner may also be set for one platform, as a string or by a variable.
    let version = fixture.cargo(&["-vV"]).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let setting = format!("--config=target.{host}.runner='env FROM_RUNNER=string'");
    fixture.mr(&[&report[..], &[&setting]].concat()).expect(1).says(r#"\"string\""#);
    let variable = format!("CARGO_TARGET_{}_RUNNER", host.to_uppercase().replace('-', "_"));
    let mut command = fixture.mr_command();
    Run::of(command.args(report).env(variable, "env FROM_RUNNER=variable"))
        .expect(1)
        .says(r#"= \"variable\""#);
    assert!(!fixture.root.join("harm").exists());

    // A proc-macro crate needs cargo's library path. Its failure shows which seed was used.
    for (name, value) in [("CI", "true"), ("MR_SEED", "1_000")] {
        let package = ["-p", "agreement-macros"];
        let document =
            Run::of(fixture.mr_command().args(report).args(package).env(name, value)).expect(1).json();
        let message = document["functions"][0]["relations"][0]["message"].as_str().unwrap();
        let seed = &message[message.find("(seed ").unwrap()..].lines().next().unwrap();
        Run::of(fixture.command(env!("CARGO")).args(["test", "--lib"]).args(package).env(name, value))
            .says(seed);
    }
}

#[test]
fn a_function_that_is_safe_only_between_threads_is_not_blamed() {
    // The first process to call it keeps the lock, so a second one always gives a wrong answer.
    let library = r#"
        macro_rules! alone { () => {{
            static LOCK: std::sync::OnceLock<(std::fs::File, bool)> = std::sync::OnceLock::new();
            LOCK.get_or_init(|| {
                let file = std::fs::File::create("scratch.lock").unwrap();
                let is_ours = file.try_lock().is_ok();
                std::thread::sleep(std::time::Duration::from_millis(20));
                (file, is_ours)
            }).1
        }}}
        macro_rules! or_zero { ($value:expr) => { if alone!() { $value } else { 0 } } }

        #[mr_runtime::metamorphic(domain(n = 1..1000), cases = 50)]
        #[mr_runtime::metamorphic(name = one, dmo = "Inc(n)", rel = "gt(f)")]
        #[mr_runtime::metamorphic(name = two, dmo = "Double(n)", rel = "gt(f)")]
        pub fn solve(n: u32) -> u32 { let value = n + 7; or_zero!(value) }"#;
    let fixture = Fixture::new("agreement_threads", library);
    fixture.write(".gitignore", "scratch.lock");
    let regions = fixture.mr(&["regions", "--samples=300", "--jobs=3", "--json"]).expect(0).json();
    assert!(items(&regions["relations"]).iter().all(|relation| relation["rate"] == 0.0));
    fixture.mr(&["report", "--out=report.html", "--jobs=2"]).expect(0);
    fixture.mr(&["list", "--jobs=0"]).expect(2).complains("--jobs");

    let statuses = |flags: &[&str]| -> Vec<Value> {
        let document = fixture.mr(&[&["score", "--json"], flags].concat()).expect(0).json();
        items(&document["functions"][0]["outcomes"]).iter().map(|it| it["status"].clone()).collect()
    };
    let one_by_one = statuses(&["--jobs=1", "--unconfined"]);
    assert!(one_by_one.contains(&"survived".into()));
    assert_eq!(statuses(&["--jobs=3", "--unconfined"]), one_by_one);
    #[cfg(target_os = "linux")]
    {
        fixture.write(".gitignore", "");
        assert_eq!(statuses(&["--jobs=3"]), one_by_one);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_copy_builds_whatever_the_original_builds() {
    let library = r#"mod util;
        #[mr_runtime::metamorphic(dmo = "Inc(kg)", rel = "gt(f)", cases = 20)]
        pub fn fee(kg: u32) -> u32 { util::weigh(kg) }
        pub const ABOVE: &str = include_str!("../../rate.txt");
        pub const IGNORED: &str = include_str!("../.env");
        #[test] fn helped() { agreement_helper::help() }"#;
    let outer = Fixture::empty("agreement_copy");
    let package =
        |name: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n");
    let helpers = format!(
        "[workspace]\nmembers = [\"near\", \"far\"]\ndependencies.agreement_copy.path = {:?}\n",
        outer.root.join("backend")
    );
    let helper = "[dev-dependencies]\nagreement_helper.path = \"../helpers/near\"\n";
    outer
        .write("rate.txt", "3")
        .write("helpers/Cargo.toml", helpers)
        .write(
            "helpers/near/Cargo.toml",
            package("agreement_helper") + "[dependencies]\nagreement_far.path = \"../far\"",
        )
        .write("helpers/near/src/lib.rs", "pub use agreement_far::help;")
        .write(
            "helpers/far/Cargo.toml",
            package("agreement_far") + "workspace = \"..\"\n[dependencies]\nagreement_copy.workspace = true",
        )
        .write("helpers/far/src/lib.rs", "pub fn help() { agreement_copy::fee(1); }")
        .write("backend/Cargo.toml", ["[workspace]\n", &manifest("agreement_copy"), helper].concat())
        .write("backend/Cargo.lock", outer.read("Cargo.lock"))
        .write("backend/.gitignore", ".env\n")
        .write("backend/.env", "KEY=secret")
        .write("backend/src/lib.rs", library)
        .write("backend/src/util.rs", "pub fn weigh(kg: u32) -> u32 { kg + 2 }")
        .write("backend/build.rs", "include!(\"src/util.rs\");\nfn main() { assert_eq!(weigh(1), 3) }");
    let fixture = Fixture { root: outer.root.join("backend") };
    let document = fixture.mr(&["score", "--json"]).expect(0).json();
    let outcomes = items(&document["functions"][0]["outcomes"]);
    assert!(
        outcomes.iter().any(|it| it["file"] == "src/util.rs" && it["status"] == "killed"),
        "{document:#}"
    );
}
