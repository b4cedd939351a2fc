//! Reading a description with the local files that it imports.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use mr_xml::{Element, MAX_SIZE, excerpt};
use percent_encoding::percent_decode_str;

use super::{WSDL, XSD};
use crate::files::normalize;

pub struct Document {
    pub path: PathBuf,
    pub root: Element,
    /// The namespace of the schema that included this one, which it takes if it has none.
    pub adopted: Option<String>,
}

/// An import by URL, which is not followed.
pub struct Remote {
    pub namespace: String,
    pub location: String,
}

/// The first document is the one that the user named.
#[derive(Default)]
pub struct Documents {
    pub all: Vec<Document>,
    pub remote: Vec<Remote>,
}

impl Documents {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        ensure!(path.exists() || !name.contains("://"), "{name} is not fetched; save it, and name the file");
        let (mut documents, mut size) = (Self::default(), 0);
        let mut waiting = VecDeque::from([(path.to_owned(), None)]);
        let mut seen = HashSet::from([(path.canonicalize().unwrap_or_default(), None)]);
        while let Some((path, adopted)) = waiting.pop_front() {
            let bytes = mr_xml::load(&path)?;
            size += bytes.len() as u64;
            ensure!(
                size <= MAX_SIZE,
                "{name} and its imports are larger than the limit of {} MiB",
                MAX_SIZE >> 20
            );
            let root = mr_xml::tree(&bytes).map_err(|fault| fault.in_file(&path))?;
            check_root(&root, documents.all.is_empty()).map_err(|cause| root.fault(cause).in_file(&path))?;
            for (import, location, own) in imports(&root, adopted.as_deref()) {
                let adopted = (import.name == "include").then(|| own.to_owned());
                if is_remote(location) {
                    let namespace = import.attribute("namespace", Some("")).unwrap_or(own).to_owned();
                    documents.remote.push(Remote { namespace, location: location.to_owned() });
                    continue;
                }
                let file = beside(&path, location).map_err(|cause| import.fault(cause).in_file(&path))?;
                if seen.insert((file.canonicalize()?, adopted.clone())) {
                    waiting.push_back((file, adopted));
                }
            }
            documents.all.push(Document { path, root, adopted });
        }
        Ok(documents)
    }
}

fn check_root(root: &Element, is_first: bool) -> Result<()> {
    match (&*root.namespace, &*root.name) {
        (WSDL, "definitions") => Ok(()),
        (XSD, "schema") if !is_first => Ok(()),
        ("http://www.w3.org/ns/wsdl", _) => bail!("this is WSDL 2.0, and only WSDL 1.1 is read"),
        (_, "definitions") => bail!("this is not WSDL 1.1: <definitions> is not in the namespace {WSDL}"),
        (_, name) => bail!("this is not WSDL 1.1: the root is <{}>, not <definitions>", excerpt(name)),
    }
}

/// The schemas that a document is or holds.
pub fn schemas(root: &Element) -> impl Iterator<Item = &Element> {
    let embedded = root.children.iter().filter(|it| it.name == "types").flat_map(|it| &it.children);
    [root].into_iter().chain(embedded).filter(|it| it.namespace == XSD && it.name == "schema")
}

/// Each element that names another file, with that location and the namespace of the element's parent.
fn imports<'a>(root: &'a Element, adopted: Option<&'a str>) -> Vec<(&'a Element, &'a str, &'a str)> {
    let mut found = Vec::new();
    for parent in Some(root).filter(|it| it.namespace == WSDL).into_iter().chain(schemas(root)) {
        let own = parent.attribute("targetNamespace", Some("")).or(adopted).unwrap_or_default();
        for child in &parent.children {
            let location = match (&*child.namespace, &*child.name) {
                (WSDL, "import") => child.attribute("location", Some("")),
                (XSD, "import" | "include") => child.attribute("schemaLocation", Some("")),
                _ => None,
            };
            found.extend(location.filter(|it| !it.is_empty()).map(|location| (child, location, own)));
        }
    }
    found
}

/// A URL, or a share of another machine. One letter before a colon is a drive.
fn is_remote(location: &str) -> bool {
    let location = decoded(location);
    let scheme = location.split_once(':').map_or("", |(scheme, _)| scheme);
    location.starts_with("//") || (scheme.len() > 1 && !scheme.contains('/'))
}

fn decoded(location: &str) -> String {
    percent_decode_str(location).decode_utf8_lossy().replace('\\', "/")
}

/// The file that `location` means in the file at `path`. A pipe or a device might never end.
fn beside(path: &Path, location: &str) -> Result<PathBuf> {
    let file = normalize(&path.with_file_name(decoded(location)));
    let missing = || anyhow!("it imports `{}`, and there is no such file beside it", excerpt(location));
    Some(file).filter(|file| file.is_file()).ok_or_else(missing)
}
