//! Reading and changing the text of a manifest.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, value};

use crate::source::{BYTE_ORDER_MARK, line_break};

/// The keys that say where a dependency comes from, if not from a path.
const SOURCE_KEYS: [&str; 6] = ["version", "registry", "git", "branch", "tag", "rev"];

pub fn with_dev_dependency(text: &str, name: &str, entry: InlineTable) -> Result<String> {
    edited(text, |manifest| {
        let key =
            if manifest.contains_key("dev_dependencies") { "dev_dependencies" } else { "dev-dependencies" };
        manifest.entry(key).or_insert(toml_edit::table()).as_table_like_mut()?.insert(name, value(entry));
        Some(())
    })
}

/// Adds `features` to the dependency under `key`: to the dev-dependency, if it is both kinds.
pub fn with_features(text: &str, key: &str, features: &[&str]) -> Result<String> {
    edited(text, |manifest| {
        let mut tables = ["dev-dependencies", "dev_dependencies", "dependencies"].into_iter();
        let table = tables.find(|table| manifest.get(table).is_some_and(|it| it.get(key).is_some()))?;
        let entry = &mut manifest[table][key];
        if let Some(version) = entry.as_value().filter(|it| it.is_str()).cloned() {
            let mut whole = InlineTable::from_iter([("version", version.as_str()?)]);
            *whole.decor_mut() = version.decor().clone();
            *entry = value(whole);
        }
        let list = entry.as_table_like_mut()?.entry("features").or_insert(value(Array::new()));
        list.as_array_mut()?.extend(features.iter().copied());
        if let Some(inline) = entry.as_inline_table_mut() {
            inline.fmt();
        }
        Some(())
    })
}

/// Keeps `folder` out of the members, if this manifest has a workspace.
pub fn with_excluded(text: &str, folder: &str) -> Result<String> {
    edited(text, |manifest| {
        let Some(workspace) = manifest.get_mut("workspace") else { return Some(()) };
        let excluded = workspace.as_table_like_mut()?.entry("exclude").or_insert(value(Array::new()));
        let excluded = excluded.as_array_mut()?;
        if !excluded.iter().any(|it| it.as_str() == Some(folder)) {
            excluded.push(folder);
        }
        Some(())
    })
}

/// Whether `[workspace.dependencies]` has `name`.
pub fn shares(text: &str, name: &str) -> Result<bool> {
    let manifest: DocumentMut = text.parse()?;
    Ok(manifest.get("workspace").and_then(|it| it.get("dependencies")?.get(name)).is_some())
}

/// The dependency under `key`, in any table.
fn find<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.iter().find_map(|(name, item)| match name.ends_with("dependencies") {
        true => item.get(key),
        false => find(item.as_table_like()?, key),
    })
}

/// The `path` of the dependency under `key`.
pub fn path_of(text: &str, key: &str) -> Result<Option<String>> {
    let manifest: DocumentMut = text.parse()?;
    Ok(find(manifest.as_table(), key).and_then(|entry| entry.get("path")?.as_str()).map(str::to_owned))
}

/// Where the dependency under `key` comes from.
pub fn source_of(text: &str, key: &str) -> Result<Option<InlineTable>> {
    let manifest: DocumentMut = text.parse()?;
    let source = find(manifest.as_table(), key).map(|entry| match entry.as_str() {
        Some(version) => InlineTable::from_iter([("version", version)]),
        None => SOURCE_KEYS.into_iter().filter_map(|key| Some((key, entry.get(key)?.as_str()?))).collect(),
    });
    Ok(source.filter(|it| !it.is_empty()))
}

/// toml_edit drops a byte-order mark and each `\r`, so the lines around the change are taken from `text` itself.
fn edited(text: &str, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<String> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut manifest: DocumentMut = body.parse()?;
    change(&mut manifest).context("one of its tables has the wrong type")?;
    let printed = manifest.to_string();
    let (old, new) = (Vec::from_iter(body.split_inclusive('\n')), Vec::from_iter(printed.lines()));
    let is_same = |(old, new): &(&&str, &&str)| old.trim_end_matches(['\r', '\n']) == **new;
    let before = old.iter().zip(&new).take_while(is_same).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(is_same).count();

    let mut result = text[..text.len() - body.len()].to_owned() + &old[..before].concat();
    for line in &new[before..new.len() - after] {
        if before > 0 && !result.ends_with('\n') {
            result += line_break(text);
        }
        result = result + line + line_break(text);
    }
    Ok(result + &old[old.len() - after..].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `new` is the whole expected manifest, with what is added between `«` and `»`.
    #[track_caller]
    fn check(new: &str, change: impl Fn(&str) -> Result<String>) {
        let (before, rest) = new.split_once('«').unwrap();
        let old = format!("{before}{}", rest.split_once('»').unwrap().1);
        assert_eq!(change(&old).unwrap(), new.replace(['«', '»'], ""));
    }

    #[test]
    fn no_other_byte_changes() {
        let add = |text: &str| with_dev_dependency(text, "m", InlineTable::from_iter([("path", "p")]));
        check(
            "\u{feff}[package] # ours\r\nname  = 'a'\n«\r\n[dev-dependencies]\r\nm = { path = \"p\" }\r\n»",
            add,
        );
        check("[package]\nname = 'a'«\n\n[dev-dependencies]\nm = { path = \"p\" }\n»", add);
        check("[dev_dependencies]\nz = '1' # why\n«m = { path = \"p\" }\n»\n# next\n[features]", add);
        let exclude = |text: &str| with_excluded(text, "v");
        check("[workspace]\r\nexclude = ['a'«, \"v\"»] # old\r\n", exclude);
        check("[package]\r\nname = 'a'«»", exclude);
    }

    #[test]
    fn a_feature_joins_the_entry_that_is_there() {
        let add = |text| with_features(text, "m", &["b"]).unwrap();
        assert_eq!(
            add("[dependencies]\nm = '1' # why\n"),
            "[dependencies]\nm = { version = \"1\", features = [\"b\"] } # why\n"
        );
        assert_eq!(
            add("[dev-dependencies.m]\nfeatures = ['a']\n"),
            "[dev-dependencies.m]\nfeatures = ['a', \"b\"]\n"
        );
    }

    #[test]
    fn a_source_is_found_in_any_table() {
        let text = "[target.'cfg(unix)'.dependencies.m]\ngit = 'u'\nrev = 'r'\noptional = true";
        assert_eq!(source_of(text, "m").unwrap().unwrap().to_string(), r#"{ git = "u", rev = "r" }"#);
        assert!(source_of(text, "other").unwrap().is_none());
    }
}
