//! Adding another of our crates, which must come from where the package's mr-runtime does.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use toml_edit::{InlineTable, Value};

use super::{RUNTIME, edit, manifest, table, usable};
use crate::files::{normalize, relative_to, way_from};
use crate::source::Changes;
use crate::workspace::Workspace;

/// Makes `name` a dev-dependency with these `features` and those that it has. Gives a sentence if that is a change.
///
/// [`add_runtime`](super::add_runtime) comes first.
pub fn add_companion(
    workspace: &Workspace,
    package: &Package,
    name: &str,
    features: &BTreeSet<&str>,
    changes: &mut Changes,
) -> Result<Option<String>> {
    let present = Vec::from_iter(package.dependencies.iter().filter(|it| it.name == name));
    let had: BTreeSet<&str> = present.iter().flat_map(|it| &it.features).map(String::as_str).collect();
    if !present.is_empty() && features.is_subset(&had) {
        return Ok(None);
    }
    let mut entry = source(workspace, package, name, changes)?;
    if !features.is_empty() {
        entry.insert("features", Value::from_iter(had.union(features).copied()));
    }
    entry.fmt();
    let path = relative_to(workspace.root(), &package.manifest_path);
    let verb = if present.is_empty() { "Added" } else { "Changed" };
    let said = format!("{verb} the dev-dependency `{name} = {entry}` in {}.", path.display());
    edit(changes, &path, |text| manifest::with_dev_dependency(text, name, entry))?;
    Ok(Some(said))
}

fn source(workspace: &Workspace, package: &Package, name: &str, changes: &Changes) -> Result<InlineTable> {
    let root = workspace.root();
    let read = |path: &Path| changes.text(&relative_to(root, path)).map(Option::unwrap_or_default);
    let (own, shared) = (read(package.manifest_path.as_std_path())?, read("Cargo.toml".as_ref())?);
    if manifest::shares(&shared, name)? {
        return Ok(InlineTable::from_iter([("workspace", true)]));
    }
    let folder = package.manifest_path.parent().context("a manifest is in a folder")?.as_std_path();
    let key = usable(package).and_then(|it| it.rename.as_deref()).unwrap_or(RUNTIME);
    for (text, base) in [(own, folder), (shared, root)] {
        if let Some(path) = manifest::path_of(&text, key)? {
            let beside = normalize(&base.join(&path)).with_file_name(name);
            ensure!(
                !read(&beside.join("Cargo.toml"))?.is_empty(),
                "{name} is not beside the {RUNTIME} at {path}; take both from one checkout"
            );
            let is_absolute = Path::new(&path).is_absolute();
            let way = if is_absolute { beside.display().to_string() } else { way_from(folder, &beside) };
            return Ok(table([("path", &way)]));
        }
        if let Some(entry) = manifest::source_of(&text, key)? {
            return Ok(entry);
        }
    }
    bail!("cannot tell where {RUNTIME} comes from; add the dev-dependency {name} yourself")
}
