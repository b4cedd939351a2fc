//! The command that runs a failing group again.

use std::path::Path;

use crate::workspace::{Test, Workspace};

const VARIABLE: &str = "MR_REPLAY=";
/// What a test prints after the token when it cannot tell how it was built, as under `cargo mr`.
const UNKNOWN_COMMAND: &str = "(with the same command)";

/// Puts the `cargo test` command into the `replay` row of `message`, and gives that row's text.
///
/// The token is taken from the row, since there a very long one is the name of a file that holds it.
pub fn complete(message: &mut String, workspace: &Workspace, test: &Test) -> Option<String> {
    // A value in another row may hold the same words, but never at the start of a line.
    let row = message.find(&format!("\n  replay      {VARIABLE}"))?;
    let start = row + message[row..].find(VARIABLE)?;
    let end = start + message[start..].find(UNKNOWN_COMMAND)?;
    let replay = format!("{}{}", &message[start..end], cargo_test(workspace, test));
    message.replace_range(start..end + UNKNOWN_COMMAND.len(), &replay);
    Some(replay)
}

/// Unlike the test itself, we know the target and the features that it was built with.
fn cargo_test(workspace: &Workspace, test: &Test) -> String {
    let (options, program) = (&workspace.options, &test.program);
    let flag = |name: &str, value: &str| Some(format!("{name} {}", shlex::try_quote(value).ok()?));
    let mut words = vec![format!("cargo test -p {}", program.package)];
    let manifest = options.manifest_path.as_deref().and_then(Path::to_str);
    words.extend(manifest.and_then(|manifest| flag("--manifest-path", manifest)));
    words.extend(Some(program.target_argument()).filter(|target| target != "--lib"));
    words.extend(options.no_default_features.then(|| "--no-default-features".to_owned()));
    if (options.all_features || !options.features.is_empty()) && !program.features.is_empty() {
        words.push(format!("--features {}", program.features.join(",")));
    }
    words.extend(options.release.then(|| "--release".to_owned()));
    words.extend(options.profile.as_ref().and_then(|profile| flag("--profile", profile)));
    words.extend(options.target.as_ref().and_then(|target| flag("--target", target)));
    words.extend(options.config.iter().filter_map(|config| flag("--config", config)));
    words.push(format!("{} -- --exact", test.test));
    words.join(" ")
}
