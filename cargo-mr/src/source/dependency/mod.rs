//! Making mr-runtime a dev-dependency of the user's package.

mod carried;
mod companion;
mod manifest;
mod origin;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Dependency, DependencyKind, Package};
use toml_edit::{InlineTable, Value};

use super::Changes;
use crate::files::{relative_to, way_from};
use crate::workspace::Workspace;
pub use companion::add_companion;
use origin::Origin;

const RUNTIME: &str = "mr-runtime";
/// Where the user's workspace gets its own copy of the runtime.
const VENDORED: &str = "mr-vendored";

/// Who the dependency must work for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// This run, in a scratch copy.
    Scratch,
    /// Everybody who checks the user's workspace out.
    Team,
}

/// What the tests of `package` call the runtime: `mr_runtime`, unless it is renamed.
pub fn runtime_name(package: &Package) -> String {
    usable(package).and_then(|it| it.rename.as_deref()).unwrap_or(RUNTIME).replace('-', "_")
}

fn usable(package: &Package) -> Option<&Dependency> {
    let is_always_there =
        |it: &Dependency| it.kind != DependencyKind::Build && !it.optional && it.target.is_none();
    package.dependencies.iter().find(|it| it.name == RUNTIME && is_always_there(it))
}

/// Makes sure that the tests of `package` have the runtime, with these `features`. Gives a sentence on each change.
pub fn add_runtime(
    workspace: &Workspace,
    package: &Package,
    features: &[&str],
    audience: Audience,
    changes: &mut Changes,
) -> Result<Vec<String>> {
    let path = relative_to(workspace.root(), &package.manifest_path);
    if let Some(present) = usable(package) {
        let all = package.dependencies.iter().filter(|it| it.name == RUNTIME).flat_map(|it| &it.features);
        let missing = Vec::from_iter(features.iter().copied().filter(|it| all.clone().all(|had| had != it)));
        if missing.is_empty() {
            return Ok(Vec::new());
        }
        let key = present.rename.as_deref().unwrap_or(RUNTIME);
        edit(changes, &path, |text| manifest::with_features(text, key, &missing))?;
        return Ok(vec![format!(
            "Turned on `{}` for {RUNTIME} in {}.",
            missing.join("`, `"),
            path.display()
        )]);
    }
    ensure!(
        audience == Audience::Scratch || !workspace.options.locked,
        "`{}` needs {RUNTIME} as a dev-dependency, and --locked forbids that change to Cargo.lock",
        package.name
    );
    let folder = package.manifest_path.parent().context("a manifest is in a folder")?.as_std_path();
    let mut said = Vec::new();
    let mut entry = match (in_use(workspace, folder, changes)?, Origin::of_command(), audience) {
        (Some(entry), ..) => entry,
        (None, _, Audience::Scratch) if carried::is_present() => {
            table([("path", &carried::unpacked(&workspace.output_folder())?.join(RUNTIME).to_string_lossy())])
        }
        (None, Origin::Git { url, commit }, _) => table([("git", &url), ("rev", &commit)]),
        (None, Origin::Elsewhere, _) if carried::is_present() => {
            said.extend(vendor(workspace, changes)?);
            table([("path", &way_from(folder, &workspace.root().join(VENDORED).join(RUNTIME)))])
        }
        _ => table([("version", env!("CARGO_PKG_VERSION"))]),
    };
    if !features.is_empty() {
        entry.insert("features", Value::from_iter(features.iter().copied()));
    }
    entry.fmt();
    said.push(format!("Added the dev-dependency `{RUNTIME} = {entry}` to {}.", path.display()));
    edit(changes, &path, |text| manifest::with_dev_dependency(text, RUNTIME, entry))?;
    Ok(said)
}

fn table<const N: usize>(pairs: [(&str, &str); N]) -> InlineTable {
    pairs.into_iter().collect()
}

fn edit(changes: &mut Changes, manifest: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let context = || format!("cannot change {}", manifest.display());
    let old = changes.text(manifest)?.with_context(context)?;
    let new = change(&old).with_context(context)?;
    if new == old { Ok(()) } else { changes.write(manifest, new) }
}

/// The runtime that the workspace has already, as a manifest in `folder` names it. Cargo refuses a second one.
fn in_use(workspace: &Workspace, folder: &Path, changes: &Changes) -> Result<Option<InlineTable>> {
    let read =
        |path: &Path| changes.text(&relative_to(workspace.root(), path)).map(Option::unwrap_or_default);
    if manifest::shares(&read("Cargo.toml".as_ref())?, RUNTIME)? {
        return Ok(Some(InlineTable::from_iter([("workspace", true)])));
    }
    for package in &workspace.metadata.packages {
        let Some(dependency) = package.dependencies.iter().find(|it| it.name == RUNTIME) else { continue };
        if let Some(path) = &dependency.path {
            return Ok(Some(table([("path", &way_from(folder, path.as_std_path()))])));
        }
        let key = dependency.rename.as_deref().unwrap_or(RUNTIME);
        if let Some(entry) = manifest::source_of(&read(package.manifest_path.as_std_path())?, key)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// Copies the runtime into the workspace, unless it is there.
fn vendor(workspace: &Workspace, changes: &mut Changes) -> Result<Option<String>> {
    let mut is_new = false;
    for (name, text) in carried::files()? {
        let path = PathBuf::from(VENDORED).join(name);
        let old = changes.text(&path)?;
        ensure!(
            old.as_ref().is_none_or(|old| *old == text),
            "{} is in the way of a copy of {RUNTIME}; move {VENDORED}, or add the dev-dependency yourself",
            workspace.root().join(path).display()
        );
        if old.is_none() {
            is_new = true;
            changes.write(&path, text)?;
        }
    }
    // Otherwise the copy's crates would be members, and `cargo test --workspace` would run their tests.
    edit(changes, "Cargo.toml".as_ref(), |text| manifest::with_excluded(text, VENDORED))?;
    Ok(is_new.then(|| {
        format!(
            "Copied {RUNTIME} to {VENDORED}/, outside the workspace's members, since this command did not come from a \
             source that others can fetch. Commit that folder too."
        )
    }))
}
