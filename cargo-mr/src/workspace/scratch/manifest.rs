//! Making the paths in manifests work from the copy.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, Item, TableLike};

use super::Edits;
use crate::files::normalize;
use crate::workspace::Workspace;

const DEPENDENCY_TABLES: [&str; 7] = [
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
    "patch",
    "replace",
];

/// Adds to `files` each manifest of the workspace, as the copy at `copy` needs it.
pub(super) fn relocate_all(workspace: &Workspace, copy: &Path, files: &mut Edits) -> Result<()> {
    let root = workspace.root();
    let packages = workspace.metadata.packages.iter();
    let mut members: Vec<PathBuf> =
        packages.filter_map(|it| it.manifest_path.parent()).map(Into::into).collect();
    if !members.iter().any(|member| member == root) {
        members.push(root.to_owned());
    }
    for member in &members {
        let Ok(inside) = member.strip_prefix(root) else {
            bail!("cannot copy the workspace: its member {} lies outside its root", member.display());
        };
        let path = inside.join("Cargo.toml");
        let text = files.get(&path).cloned().map_or_else(|| fs::read_to_string(root.join(&path)), Ok);
        let context = || format!("cannot read {}", root.join(&path).display());
        let mut document: DocumentMut = text.with_context(context)?.parse().with_context(context)?;

        // Members are taken from the copy. All else is used where it is, and so is not built again.
        relocate(document.as_table_mut(), false, &|path, is_dependency| {
            let original = normalize(&member.join(path));
            match original.strip_prefix(root) {
                Ok(inside) if !is_dependency || members.contains(&original) => {
                    Path::new(path).is_absolute().then(|| copy.join(inside))
                }
                _ => Some(original),
            }
        });
        if member == root {
            // Without this, cargo would look for a workspace in the folders above, and find the user's.
            document.entry("workspace").or_insert(toml_edit::table());
        }
        files.insert(path, document.to_string());
    }
    Ok(())
}

/// Replaces each `path` for which `new_path` gives another.
fn relocate(
    table: &mut dyn TableLike,
    in_dependencies: bool,
    new_path: &dyn Fn(&str, bool) -> Option<PathBuf>,
) {
    for (key, item) in table.iter_mut() {
        let is_path = key == "path" || (key == "build" && !in_dependencies);
        let in_dependencies = in_dependencies || DEPENDENCY_TABLES.contains(&key.get());
        if let Some(path) = item.as_str().filter(|_| is_path).and_then(|path| new_path(path, in_dependencies))
        {
            *item = toml_edit::value(path.to_string_lossy().as_ref());
        } else if let Item::ArrayOfTables(tables) = item {
            tables.iter_mut().for_each(|table| relocate(table, in_dependencies, new_path));
        } else if let Some(table) = item.as_table_like_mut().filter(|_| in_dependencies || key != "metadata")
        {
            relocate(table, in_dependencies, new_path);
        }
    }
}
