//! The cargo command that started this program, for a failure's `replay` line.
//!
//! A test cannot see the features of its dependencies, its profile or which packages were built with it. So the command
//! is taken from the parent process, and only if every word of it is understood.

use crate::report::Invocation;
use std::env;
use std::path::Path;

/// What the replay does with a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    /// It decides what is built, or how.
    Keep,
    /// It only decides which tests run, or what is shown.
    Drop,
}

/// Flags of `cargo test` and `cargo nextest run`, and whether they take a value.
const FLAGS: [(&str, Treatment, bool); 4] = [
    (
        "--workspace --all --lib --bins --tests --examples --benches --all-targets --all-features \
         --no-default-features --release -r --locked --frozen --offline --ignore-rust-version",
        Treatment::Keep,
        false,
    ),
    (
        "--package -p --exclude --bin --test --example --bench --features -F --profile -P --cargo-profile --target \
         --target-dir --manifest-path -Z",
        Treatment::Keep,
        true,
    ),
    (
        "--quiet -q --verbose -v -vv --no-fail-fast --fail-fast --no-capture --nocapture --timings",
        Treatment::Drop,
        false,
    ),
    (
        "--jobs -j --color --message-format --test-threads --retries --filterset -E --partition --status-level",
        Treatment::Drop,
        true,
    ),
];

/// The starts of variables that change the build. They may have been set for that one command.
const BUILD_VARIABLES: [&str; 4] =
    ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_PROFILE_", "CARGO_BUILD_RUSTFLAGS"];

pub(super) fn of_this_run() -> Option<Invocation> {
    let changes_build = |name: &str| BUILD_VARIABLES.iter().any(|start| name.starts_with(start));
    if env::vars_os().any(|(name, value)| !value.is_empty() && changes_build(&name.to_string_lossy())) {
        return None;
    }
    let mut words = without_filters(&parent_command()?)?;
    // rustup takes `+nightly` out of the command.
    if env::var("RUSTUP_TOOLCHAIN_SOURCE").is_ok_and(|source| source == "cli") {
        words.insert(1, format!("+{}", env::var("RUSTUP_TOOLCHAIN").ok()?));
    }
    let names_packages =
        words.iter().any(|word| matches!(&**word, "--workspace" | "--all" | "--package" | "-p"));
    let may_span_packages = names_packages || env::var_os("PWD") != env::var_os("CARGO_MANIFEST_DIR");
    Some(Invocation { words, may_span_packages })
}

#[cfg(unix)]
fn parent_command() -> Option<Vec<String>> {
    let parent = std::os::unix::process::parent_id().to_string();
    if let Ok(command) = std::fs::read_to_string(format!("/proc/{parent}/cmdline")) {
        return Some(command.split_terminator('\0').map(String::from).collect());
    }
    let listed =
        std::process::Command::new("ps").args(["-ww", "-o", "args=", "-p", &parent]).output().ok()?;
    split_unquoted(&String::from_utf8(listed.stdout).ok()?)
}

#[cfg(not(unix))]
fn parent_command() -> Option<Vec<String>> {
    None
}

/// `ps` drops quotes, so a plain word after a flag's value may be a filter or the rest of that value.
#[cfg(any(unix, test))]
fn split_unquoted(command: &str) -> Option<Vec<String>> {
    let words: Vec<String> =
        command.split_whitespace().take_while(|word| *word != "--").map(String::from).collect();
    let is_in_doubt = |words: &[String]| match words {
        [flag, next, ..] if flag.contains('=') && !next.starts_with('-') => true,
        [flag, value, next, ..] => flag.starts_with('-') && !value.starts_with('-') && !next.starts_with('-'),
        _ => false,
    };
    (!(0..words.len()).any(|at| is_in_doubt(&words[at..]))).then_some(words)
}

/// The command that builds the same programs, ready for a test's name to be added.
fn without_filters(command: &[String]) -> Option<Vec<String>> {
    let (program, arguments) = command.split_first()?;
    let mut arguments = arguments.iter().map(String::as_str).take_while(|word| *word != "--");
    let (mut plain, mut flags) = (Vec::new(), Vec::new());
    while let Some(word) = arguments.next() {
        if !word.starts_with('-') {
            plain.push(word);
            continue;
        }
        let (flag, attached) = split_flag(word);
        let &(_, treatment, takes_value) =
            FLAGS.iter().find(|(names, ..)| names.split(' ').any(|name| name == flag))?;
        let value = match (takes_value, attached) {
            (true, None) => Some(arguments.next()?),
            (false, Some(_)) => return None,
            _ => attached,
        };
        if treatment == Treatment::Keep {
            flags.extend([flag].into_iter().chain(value));
        }
    }
    let start: &[&str] = match (Path::new(program).file_stem()?.to_str()?, &plain[..]) {
        ("cargo", ["test" | "t", ..]) => &["cargo", "test"],
        ("cargo-nextest", ["nextest", "run" | "r", ..]) => &["cargo", "nextest", "run"],
        _ => return None,
    };
    Some(start.iter().chain(&flags).map(|&word| word.to_owned()).collect())
}

/// Takes the value off `--features=fast` or `-j4`.
fn split_flag(word: &str) -> (&str, Option<&str>) {
    if word.starts_with("--") || word == "-vv" {
        return word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
    }
    match word.split_at_checked(2) {
        Some((flag, value)) if !value.is_empty() => (flag, Some(value.trim_start_matches('='))),
        _ => (word, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replayed(command: &str) -> Option<String> {
        let words: Vec<String> = command.split(' ').map(String::from).collect();
        without_filters(&words).map(|words| words.join(" "))
    }

    #[test]
    fn what_decides_the_build_is_kept_and_filters_are_not() {
        for (command, wanted) in [
            ("/opt/bin/cargo test", "cargo test"),
            ("cargo -q t area -j2 -- --skip slow --nocapture", "cargo test"),
            ("cargo test --release --features=dep/fast", "cargo test --release --features dep/fast"),
            ("cargo test --profile quick --test slow slow", "cargo test --profile quick --test slow"),
            ("cargo test area -parea --no-default-features", "cargo test -p area --no-default-features"),
            (
                "cargo-nextest nextest run -E all() --partition count:1/2 --cargo-profile quick one two",
                "cargo nextest run --cargo-profile quick",
            ),
        ] {
            assert_eq!(replayed(command).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn a_command_that_is_not_understood_in_full_is_not_given() {
        for command in [
            "bash",
            "cargo alias",
            "cargo test --config a=1",
            "cargo test -rq",
            "cargo test --test",
            "make test",
        ] {
            assert_eq!(replayed(command), None, "{command}");
        }
    }

    #[test]
    fn a_command_that_has_lost_its_quotes_is_not_guessed_at() {
        assert_eq!(
            split_unquoted("cargo test area -p a --lib -- x y\n").unwrap().join(" "),
            "cargo test area -p a --lib"
        );
        assert_eq!(split_unquoted("cargo test --features a b"), None);
        assert_eq!(split_unquoted("cargo test --features=a b"), None);
    }
}
