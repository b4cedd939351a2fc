//! The command as cargo's `RUSTC_WRAPPER`. Plain `RUSTFLAGS` would instrument the callbacks too, and the search.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

/// The variable that makes the command a wrapper. It names the library of callbacks.
pub(crate) const CALLBACKS: &str = "MR_FUZZ_CALLBACKS";

/// A call at every edge and every comparison of integers. These work on stable Rust.
pub(super) const FLAGS: [&str; 4] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-trace-pc-guard",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];
/// These keep a comparison of bytes a call of `memcmp` or `bcmp`, and send that to the callbacks.
pub(super) const FLAGS_OF_LINUX: [&str; 3] = [
    "-Cllvm-args=-max-loads-per-memcmp=0",
    "-Cllvm-args=-max-loads-per-memcmp-opt-size=0",
    "-Clink-arg=-Wl,--wrap=memcmp,--wrap=bcmp",
];

/// Runs the compiler that `command_line` starts with.
pub(crate) fn main(command_line: &[OsString], callbacks: &Path) -> ExitCode {
    let Some((compiler, arguments)) = command_line.split_first() else { return ExitCode::FAILURE };
    match Command::new(compiler).args(arguments).args(additions(&words(arguments), callbacks)).status() {
        Ok(status) => status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)),
        Err(error) => {
            crate::ui::status(format_args!("cannot run {}: {error}", compiler.display()));
            ExitCode::FAILURE
        }
    }
}

/// Cargo puts a very long command line in a file, and passes `@FILE`.
fn words(arguments: &[OsString]) -> Vec<String> {
    let expanded = arguments.iter().map(|argument| {
        let word = argument.to_string_lossy();
        word.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok()).unwrap_or_else(|| word.into())
    });
    expanded.flat_map(|text| Vec::from_iter(text.lines().map(str::to_owned))).collect()
}

fn additions(words: &[String], callbacks: &Path) -> Vec<OsString> {
    let value_of = |flag: &str| words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].as_str());
    let with_path = |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
    let (Some(platform), Some(name), Some(_)) =
        (value_of("--target"), value_of("--crate-name"), value_of("--out-dir"))
    else {
        return Vec::new();
    };
    let mut added = vec![with_path("-Ldependency=", callbacks.parent().unwrap_or(callbacks))];
    if !matches!(name, "mr_runtime" | "mr_coverage") {
        added.extend(FLAGS.map(OsString::from));
    } else if name == "mr_runtime" && !words.iter().any(|word| word == r#"feature="fuzz""#) {
        added.extend([r#"--cfg=feature="fuzz""#.into(), with_path("--extern=mr_coverage=", callbacks)]);
    }
    if platform.contains("-linux-") && name != "mr_coverage" {
        added.extend(FLAGS_OF_LINUX.map(OsString::from));
    }
    // A program that does not use our runtime calls the callbacks all the same.
    added.push(with_path("-Clink-arg=", callbacks));
    added
}

#[test]
fn only_the_code_under_test_is_instrumented() {
    let added =
        |line: &str| additions(&Vec::from_iter(line.split(' ').map(str::to_owned)), Path::new("/lib/c.rlib"));
    let has = |line: &str, flag: &str| added(line).contains(&flag.into());
    assert!(has("--crate-name shop --out-dir x --target a-b-c", FLAGS[0]));
    assert!(added("--crate-name syn --out-dir x").is_empty() && added("-vV").is_empty());
    let runtime = "--crate-name mr_runtime --out-dir x --target a-b-c";
    assert!(has(runtime, "--extern=mr_coverage=/lib/c.rlib") && !has(runtime, FLAGS[0]));
    assert!(!has(&format!(r#"{runtime} --cfg feature="fuzz""#), "--extern=mr_coverage=/lib/c.rlib"));
}
