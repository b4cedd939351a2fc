//! Lists the source of mr-runtime and of the crates under it, which the command carries inside itself.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 4] = ["mr-coverage", "mr-macros", "mr-runtime", "mr-syntax"];
/// What the tests of `cargo mr wsdl` need beside them.
const COMPANIONS: [&str; 2] = ["mr-soap", "mr-xml"];

fn main() -> io::Result<()> {
    let variable = |name| env::var(name).expect("cargo sets it");
    let own = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let around = own.parent().expect("a package is in a folder");
    // They lie beside this crate: by name in a checkout, and with their version where cargo unpacks packages.
    let folder_of = |name: &str| {
        let folders = [format!("{name}-{}", variable("CARGO_PKG_VERSION")), name.to_owned()];
        folders.into_iter().map(|it| around.join(it)).find(|it| it.join("Cargo.toml").is_file())
    };
    let folders: Option<Vec<PathBuf>> = CRATES.into_iter().map(folder_of).collect();

    let mut files = Vec::new();
    let companions = COMPANIONS.iter().filter_map(|name| Some((name, folder_of(name)?)));
    for (name, folder) in folders.map(|it| CRATES.iter().zip(it).chain(companions)).into_iter().flatten() {
        for part in ["Cargo.toml", "LICENSE-APACHE", "LICENSE-MIT", "src"] {
            if folder.join(part).exists() {
                println!("cargo::rerun-if-changed={}", folder.join(part).display());
                list(format!("{name}/{part}"), &folder.join(part), &mut files)?;
            }
        }
    }
    // Cargo adds this file to a package. A checkout's manifests inherit from its workspace instead.
    if !own.join("Cargo.toml.orig").exists() && around.join("Cargo.toml").is_file() {
        list("Cargo.toml".to_owned(), &around.join("Cargo.toml"), &mut files)?;
    }
    println!("cargo::rerun-if-changed=build.rs");
    files.sort();
    let entries: String =
        files.iter().map(|(name, path)| format!("({name:?}, include_str!({path:?})),\n")).collect();
    fs::write(Path::new(&variable("OUT_DIR")).join("carried.rs"), format!("&[\n{entries}]\n"))
}

fn list(name: String, path: &Path, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if !path.is_dir() {
        files.push((name, path.to_owned()));
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|it| it == "rs" || it == "md") {
            list(format!("{name}/{}", path.file_name().unwrap_or_default().display()), &path, files)?;
        }
    }
    Ok(())
}
