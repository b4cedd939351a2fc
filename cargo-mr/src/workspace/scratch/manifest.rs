//! Making the paths in manifests work from the copy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Package};
use toml_edit::{DocumentMut, Item, TableLike};

use crate::files::normalize;
use crate::workspace::site::Image;
use crate::workspace::{Workspace, metadata};

const DEPENDENCY_TABLES: [&str; 7] = [
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
    "patch",
    "replace",
];

/// The packages that are built from the copy: the members, and each path dependency that depends on one of these.
/// All others are used where they are, and so are not built again.
pub(super) struct Packages {
    folders: BTreeSet<PathBuf>,
    /// The roots of their workspaces, from which they may inherit a path.
    roots: BTreeSet<PathBuf>,
}

/// A path dependency that is no member.
struct Outsider {
    root: PathBuf,
    needs: Vec<PathBuf>,
}

impl Packages {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let mut folders: BTreeSet<PathBuf> = workspace.metadata.packages.iter().map(folder_of).collect();
        let mut waiting = Vec::new();
        for folder in folders.iter().map(PathBuf::as_path).chain([workspace.root()]) {
            let mut document = read(&folder.join("Cargo.toml"), &BTreeMap::new())?;
            replace_paths(document.as_table_mut(), false, &mut |path, is_dependency| {
                waiting.extend(is_dependency.then(|| normalize(&folder.join(path))));
                None
            });
        }
        let mut outsiders = BTreeMap::new();
        let mut seen = folders.clone();
        while let Some(folder) = waiting.pop() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            // A package that cargo cannot read is not in the build.
            if !outsiders.contains_key(&folder)
                && let Ok(found) = metadata(&workspace.options, Some(&folder.join("Cargo.toml")))
            {
                let outsider =
                    |it: &Package| Outsider { root: found.workspace_root.clone().into(), needs: needs(it) };
                outsiders.extend(found.packages.iter().map(|it| (folder_of(it), outsider(it))));
            }
            waiting.extend(outsiders.get(&folder).into_iter().flat_map(|it| it.needs.clone()));
        }

        outsiders.retain(|folder, _| seen.contains(folder));
        let mut roots = BTreeSet::from([workspace.root().to_owned()]);
        while let Some((folder, outsider)) = outsiders
            .iter()
            .find(|(folder, it)| !folders.contains(*folder) && it.needs.iter().any(|it| folders.contains(it)))
        {
            folders.insert(folder.clone());
            roots.insert(outsider.root.clone());
        }
        Ok(Self { folders, roots })
    }

    /// Adds to `files` each manifest, as the copy of the workspace at `root` needs it.
    pub fn relocate(&self, root: &Path, image: &Image, files: &mut BTreeMap<PathBuf, String>) -> Result<()> {
        for folder in self.folders.union(&self.roots) {
            let manifest = folder.join("Cargo.toml");
            let mut document = read(&manifest, files)?;
            replace_paths(document.as_table_mut(), false, &mut |path, is_dependency| {
                let original = normalize(&folder.join(path));
                let is_copied = match is_dependency {
                    true => self.folders.contains(&original),
                    false => original.starts_with(root) || original.starts_with(folder),
                };
                if is_copied {
                    Path::new(path).is_absolute().then(|| image.of(&original))
                } else {
                    Some(original)
                }
            });
            if self.roots.contains(folder) {
                // Without this, cargo would look for a workspace in the folders above, and find the user's.
                document.entry("workspace").or_insert(toml_edit::table());
            }
            files.insert(manifest, document.to_string());
        }
        Ok(())
    }
}

fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.parent().expect("a manifest is in a folder").into()
}

/// The folders of the path dependencies without which `package` does not build.
fn needs(package: &Package) -> Vec<PathBuf> {
    let needed = package.dependencies.iter().filter(|it| it.kind != DependencyKind::Development);
    needed.filter_map(|it| Some(normalize(it.path.as_ref()?.as_std_path()))).collect()
}

fn read(manifest: &Path, files: &BTreeMap<PathBuf, String>) -> Result<DocumentMut> {
    let context = || format!("cannot read {}", manifest.display());
    let text = files.get(manifest).cloned().map_or_else(|| fs::read_to_string(manifest), Ok);
    text.with_context(context)?.parse().with_context(context)
}

/// Replaces each `path` for which `new_path` gives another. That is also told whether the path is a dependency's.
fn replace_paths(
    table: &mut dyn TableLike,
    in_dependencies: bool,
    new_path: &mut dyn FnMut(&str, bool) -> Option<PathBuf>,
) {
    for (key, item) in table.iter_mut() {
        let is_path = key == "path" || (key == "build" && !in_dependencies);
        let in_dependencies = in_dependencies || DEPENDENCY_TABLES.contains(&key.get());
        if let Some(path) = item.as_str().filter(|_| is_path).and_then(|path| new_path(path, in_dependencies))
        {
            *item = toml_edit::value(path.to_string_lossy().as_ref());
        } else if let Item::ArrayOfTables(tables) = item {
            tables.iter_mut().for_each(|table| replace_paths(table, in_dependencies, new_path));
        } else if let Some(table) = item.as_table_like_mut().filter(|_| in_dependencies || key != "metadata")
        {
            replace_paths(table, in_dependencies, new_path);
        }
    }
}
