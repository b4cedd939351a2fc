//! Building the tests with the coverage callbacks in them.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::wrapper;
use crate::driver::launcher::own_program;
use crate::files::write_atomically;
use crate::options::CargoOptions;
use crate::ui;
use crate::workspace::scratch::{Edits, Scratch};
use crate::workspace::{self, Function, Program, Workspace};

/// The callbacks run at every branch and must not panic, so they have a profile that the user's settings leave alone.
const MANIFEST: &str = r#"[workspace]

[package]
name = "mr-coverage"
edition = "2024"

[lib]
path = "lib.rs"

[profile.callbacks]
inherits = "release"
opt-level = 3
debug-assertions = false
overflow-checks = false
incremental = false
lto = "off"
panic = "unwind"
"#;

/// The same workspace, with the options that make a build of it an instrumented one.
pub(super) fn instrumented(workspace: &Workspace) -> Result<Workspace> {
    let mut options = workspace.options.clone();
    // With a named platform, cargo builds macros and build scripts apart, and the wrapper can leave them alone.
    let platform = options.target.get_or_insert_with(|| workspace.host.clone()).clone();

    // Cargo cannot see what a wrapper adds, so each version of that gets a profile, and with it a folder, of its own.
    let mut hasher = DefaultHasher::new();
    (MANIFEST, mr_coverage::SOURCE, wrapper::FLAGS, wrapper::FLAGS_OF_LINUX).hash(&mut hasher);
    let profile = format!("mr-fuzz-{:08x}", hasher.finish() as u32);
    let callbacks =
        build_callbacks(&options, &workspace.output_folder().join("callbacks").join(&profile), &platform)
            .context("cannot build the coverage callbacks")?;

    // Arithmetic that wraps at the ends of a type would pass for a violation. The user's own `--config` comes later.
    options.config.insert(0, "profile.release.overflow-checks=true".to_owned());
    let chosen = options.profile.replace(profile.clone()).or(options.release.then(|| "release".to_owned()));
    let inherits = format!("inherits='{}'", chosen.as_deref().unwrap_or("test"));
    let optimised = chosen.is_none().then_some("opt-level=2");
    let settings = [&inherits, "lto='off'", "debug=false", "incremental=false"].into_iter().chain(optimised);
    options.config.extend(settings.map(|setting| format!("profile.{profile}.{setting}")));
    options.release = false;
    options.environment = vec![("RUSTC_WRAPPER", own_program()?), (wrapper::CALLBACKS, callbacks)];
    Workspace::load(&options)
}

/// Builds mr-coverage in `folder` with the user's compiler, and gives the library.
fn build_callbacks(options: &CargoOptions, folder: &Path, platform: &str) -> Result<PathBuf> {
    for (name, text) in [("Cargo.toml", MANIFEST), ("lib.rs", mr_coverage::SOURCE)] {
        if fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
            write_atomically(&folder.join(name), text.as_bytes())?;
        }
    }
    let target = folder.join("target");
    let mut cargo = workspace::cargo(options)?;
    cargo.args(["build", "--profile=callbacks", "--offline", "--target", platform]);
    cargo.args(options.config.iter().flat_map(|setting| ["--config", setting]));
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    workspace::output_of(cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target))?;
    Ok(target.join(platform).join("callbacks/libmr_coverage.rlib"))
}

/// Builds the copy, and gives its counterpart of each function that has a relation.
pub(super) fn copies(scratch: &mut Scratch, functions: &[Function]) -> Result<Vec<Function>> {
    let _spinner = ui::spinner("building the tests with coverage");
    let wanted = || functions.iter().filter(|function| function.relations().next().is_some());
    let programs: Vec<&Program> = wanted().map(|function| &*function.program).collect();
    let build = scratch.build(&Edits::new(), &programs)?;
    ensure!(build.succeeded, "the tests do not build with coverage\n\n{}", build.failure_text());
    let built = build.functions()?;
    let copy_of = |function: &Function| {
        let copy = built.iter().find(|copy| copy.is_same(function) && copy.line == function.line);
        copy.cloned().with_context(|| format!("the build with coverage has no tests for `{}`", function.name))
    };
    wanted().map(copy_of).collect()
}
