//! The source of the command's own mr-runtime, which build.rs puts inside it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, value};

use crate::files::write_atomically;

/// Each file's path, such as `mr-runtime/src/lib.rs`, and its text. `Cargo.toml` is the workspace's, if there was one.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));

/// False if the command was built from a package that had none of the others beside it.
pub fn is_present() -> bool {
    FILES.iter().any(|(name, _)| name.contains('/'))
}

/// The crates as they build anywhere, side by side.
pub fn files() -> Result<Vec<(&'static str, String)>> {
    let workspace: DocumentMut =
        FILES.iter().find(|(name, _)| *name == "Cargo.toml").map_or("", |(_, text)| text).parse()?;
    // `cargo fmt --all` follows path dependencies.
    let mut files = vec![("rustfmt.toml", "disable_all_formatting = true\n".to_owned())];
    for &(name, text) in FILES.iter().filter(|(name, _)| name.contains('/')) {
        let is_manifest = name.ends_with("/Cargo.toml");
        files.push((name, if is_manifest { standing_alone(text, &workspace)? } else { text.to_owned() }));
    }
    Ok(files)
}

/// Writes the crates below `output`, unless they are there, and gives their folder.
pub fn unpacked(output: &Path) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    FILES.hash(&mut hasher);
    let folder = output.join("runtime").join(format!("{:016x}", hasher.finish()));
    for (name, text) in files()? {
        if fs::read_to_string(folder.join(name)).ok().as_ref() != Some(&text) {
            write_atomically(&folder.join(name), text.as_bytes())?;
        }
    }
    Ok(folder)
}

/// The manifest with nothing inherited, and with our other crates found beside it.
fn standing_alone(text: &str, workspace: &DocumentMut) -> Result<String> {
    let mut manifest: DocumentMut = text.parse()?;
    manifest.retain(|key, _| !matches!(key, "lints" | "dev-dependencies"));
    let package = manifest["package"].as_table_mut().context("a manifest has a package")?;
    package.remove("readme");
    for (key, item) in package.iter_mut().filter(|(_, item)| item.get("workspace").is_some()) {
        *item = workspace["workspace"]["package"][key.get()].clone();
    }
    let dependencies = manifest.get_mut("dependencies").and_then(Item::as_table_mut);
    for (name, item) in dependencies.into_iter().flat_map(|it| it.iter_mut()) {
        if let Some(entry) = item.as_table_like_mut().filter(|_| name.starts_with("mr-")) {
            for key in ["workspace", "registry-index"] {
                entry.remove(key);
            }
            entry.insert("path", value(format!("../{}", name.get())));
        }
    }
    Ok(manifest.to_string())
}

#[test]
fn the_carried_crates_need_no_workspace() {
    let files = files().unwrap();
    let text = |name| &files.iter().find(|(other, _)| *other == name).unwrap().1;
    let manifest: DocumentMut = text("mr-runtime/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["package"]["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
    assert_eq!(manifest["dependencies"]["mr-macros"]["path"].as_str(), Some("../mr-macros"));
    assert_eq!(text("mr-coverage/src/lib.rs"), mr_coverage::SOURCE);
    assert!(
        !files.iter().any(|(name, text)| name.ends_with("Cargo.toml") && text.contains("workspace = true"))
    );
}

#[test]
fn a_packaged_manifest_finds_its_sibling_too() {
    let packaged = "[package]\nname = 'mr-runtime'\nreadme = 'README.md'\n[dependencies.mr-macros]\nversion = '=0.1.0'\n";
    let expected = "[package]\nname = 'mr-runtime'\n[dependencies.mr-macros]\nversion = '=0.1.0'\npath = \"../mr-macros\"\n";
    assert_eq!(standing_alone(packaged, &DocumentMut::new()).unwrap(), expected);
}
