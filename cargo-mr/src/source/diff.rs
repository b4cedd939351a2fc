//! Reads which lines a unified diff changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// The changes of a diff, by the path that it gives each file's new version.
#[derive(Debug, Default)]
pub struct Diff(BTreeMap<PathBuf, FileChanges>);

/// Lines count from 1, in the new version.
#[derive(Debug, Default)]
struct FileChanges {
    /// Those that were added, and the two on either side of a removal that nothing replaces.
    changed: BTreeSet<usize>,
    /// The text of every line that the diff shows.
    shown: BTreeMap<usize, String>,
}

impl Diff {
    pub fn parse(text: &str) -> Result<Self> {
        let (mut diff, mut path, mut is_diff) = (Self::default(), None, text.trim().is_empty());
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            is_diff |= line.starts_with("diff ");
            if let Some(name) = line.strip_prefix("+++ ") {
                (path, is_diff) = (Some(file_name(name)), true);
            } else if let (Some(ranges), Some(path)) = (line.strip_prefix("@@ "), &path) {
                let changes = diff.0.entry(path.clone()).or_default();
                changes
                    .add_hunk(ranges, &mut lines)
                    .with_context(|| format!("the hunk `{line}` is damaged"))?;
            }
        }
        ensure!(is_diff, "it is not a unified diff, such as `git diff --no-color` prints");
        Ok(diff)
    }

    /// Renames each Rust file by its path from `root`, and checks that it is as the diff leaves it.
    ///
    /// Git gives paths from the top of the repository, which may lie above the workspace, and puts `b/` before them.
    pub fn resolve(self, root: &Path) -> Result<Self> {
        let top = root.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        let mut resolved = Self::default();
        for (path, changes) in
            self.0.into_iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "rs"))
        {
            let unprefixed: PathBuf = path.components().skip(1).collect();
            let places = root.ancestors().take(top + 1).flat_map(|it| [it.join(&unprefixed), it.join(&path)]);
            let fits = |place: &PathBuf| std::fs::read_to_string(place).is_ok_and(|text| changes.fits(&text));
            let Some(place) = places.into_iter().find(fits) else {
                bail!(
                    "the diff does not match {}: its new side must be the source as it is now",
                    path.display()
                )
            };
            resolved.0.insert(crate::files::relative_to(root, place), changes);
        }
        Ok(resolved)
    }

    pub fn touches(&self, file: &Path, lines: RangeInclusive<usize>) -> bool {
        self.0.get(file).is_some_and(|changes| changes.changed.range(lines).next().is_some())
    }
}

impl FileChanges {
    /// `ranges` is `-3,2 +3,4 @@`.
    fn add_hunk<'a>(&mut self, ranges: &str, lines: &mut impl Iterator<Item = &'a str>) -> Option<()> {
        let mut ranges = ranges.split(' ').map(|range| {
            let (start, count) = range.get(1..)?.split_once(',').unwrap_or((range.get(1..)?, "1"));
            Some((start.parse::<usize>().ok()?, count.parse::<usize>().ok()?))
        });
        let ((_, mut old), (start, mut new)) = (ranges.next()??, ranges.next()??);
        // An empty range is given by the line before it.
        let (mut number, mut has_removed) = (start + usize::from(new == 0), false);
        while old + new > 0 {
            let line = lines.next()?;
            let (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
            match mark {
                "\\" => continue,
                "-" => {
                    (old, has_removed) = (old.checked_sub(1)?, true);
                    continue;
                }
                "+" => self.changed.extend([number]),
                " " => {
                    old = old.checked_sub(1)?;
                    self.changed
                        .extend([number.saturating_sub(1), number].into_iter().filter(|_| has_removed));
                }
                _ => return None,
            }
            self.shown.insert(number, text.to_owned());
            (number, new, has_removed) = (number + 1, new.checked_sub(1)?, false);
        }
        self.changed.extend([number.saturating_sub(1), number].into_iter().filter(|_| has_removed));
        Some(())
    }

    fn fits(&self, text: &str) -> bool {
        let lines: Vec<&str> = text.lines().collect();
        let line = |number: usize| Some(lines.get(number.checked_sub(1)?)?.trim_end());
        self.shown.iter().all(|(&number, shown)| line(number) == Some(shown.trim_end()))
    }
}

/// The path in `b/src/lib.rs<tab>date`. Git quotes an unusual one, with its bytes in octal.
fn file_name(text: &str) -> PathBuf {
    let name = text.split('\t').next().unwrap_or_default();
    let Some(mut rest) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.into();
    };
    let mut bytes = Vec::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(plain.bytes().chain(octal.or(escaped.bytes().next())));
        rest = escaped.get(if octal.is_some() { 3 } else { 1 }..).unwrap_or_default();
    }
    (String::from_utf8_lossy(&bytes) + rest).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(hunks: &str) -> Vec<usize> {
        let diff = Diff::parse(&format!("--- a/x.rs\n+++ b/x.rs\n{hunks}")).unwrap();
        (1..20).filter(|&line| diff.touches("b/x.rs".as_ref(), line..=line)).collect()
    }

    #[test]
    fn added_lines_and_the_sides_of_a_removal_are_changed() {
        assert_eq!(changed("@@ -2,3 +2,4 @@ fn f() {\n a\n-b\n+c\n+++ d\n\n"), [3, 4]);
        assert_eq!(changed("@@ -2,3 +2,2 @@\n a\n-b\n c\n"), [2, 3]);
        assert_eq!(
            changed("@@ -5 +4,0 @@\n-b\n@@ -9 +8 @@\n-x\n\\ No newline at end of file\n+y\n"),
            [4, 5, 8]
        );
    }

    #[test]
    fn what_is_no_diff_is_refused() {
        assert!(Diff::parse("fn main() {}").is_err());
        assert!(Diff::parse("+++ b/x.rs\n@@ -1,2 +1,2 @@\n a\n").is_err());
        assert!(Diff::parse("").is_ok() && Diff::parse("diff --git a/x b/y\nrename from x").is_ok());
    }

    #[test]
    fn a_path_is_found_from_the_top_of_the_repository() {
        let top = tempfile::tempdir().unwrap();
        let root = top.path().join("back end");
        std::fs::create_dir_all(top.path().join(".git")).unwrap();
        std::fs::create_dir_all(&root).unwrap();
        std::fs::write(root.join("é.rs"), "a\r\nb\r\n").unwrap();
        let diff = |line| {
            Diff::parse(&format!("+++ \"b/back end/\\303\\251.rs\"\t\n@@ -1,0 +2 @@\n+{line}\n")).unwrap()
        };
        assert!(diff("b").resolve(&root).unwrap().touches("é.rs".as_ref(), 2..=2));
        assert!(diff("c").resolve(&root).unwrap_err().to_string().contains("does not match"));
    }
}
