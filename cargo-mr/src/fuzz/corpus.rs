//! The tapes of one relation that were worth keeping: a file with one on each line. Any of it may be lost or damaged.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;
use mr_runtime::wire::{Decode, Encode, Tape};

use crate::files::write_atomically;
use crate::workspace::{Test, Workspace};

pub(super) struct Corpus {
    file: PathBuf,
    /// Those of an earlier run, until a process has said which of them are still of use.
    pub(super) stored: Vec<Tape>,
    /// Those of this run, each with the number of the searcher that kept it.
    kept: Vec<(usize, Tape)>,
    hashes: HashSet<u64>,
    is_saved: bool,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A relative path for a file about this test. The hash tells apart the targets of a package, and names that were cut.
pub(super) fn file_name(test: &Test) -> PathBuf {
    let words = test.test.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let name = format!("{words:.100}-{:08x}", hash((test.program.target_argument(), &test.test)) as u32);
    PathBuf::from(&test.program.package).join(name)
}

impl Corpus {
    pub(super) fn load(workspace: &Workspace, test: &Test) -> Corpus {
        let file = workspace.output_folder().join("corpus").join(file_name(test));
        let text = fs::read(&file).unwrap_or_default();
        let mut stored = Vec::from_iter(String::from_utf8_lossy(&text).lines().flat_map(Tape::from_line));
        // The short ones take what they can, so that the long ones which add nothing are dropped.
        stored.sort_by_key(|tape| tape.0.len());
        Corpus { file, stored, kept: Vec::new(), hashes: HashSet::new(), is_saved: true }
    }

    /// Gives whether the tape is new.
    pub(super) fn add(&mut self, searcher: usize, tape: Tape) -> bool {
        let is_new = self.hashes.insert(hash(&tape));
        if is_new {
            self.kept.push((searcher, tape));
            self.is_saved = false;
        }
        is_new
    }

    /// What other searchers have kept since this one had seen `seen` tapes. It has then seen them all.
    pub(super) fn news_for(&self, searcher: usize, seen: &mut usize) -> Vec<Tape> {
        let news = &self.kept[std::mem::replace(seen, self.kept.len())..];
        news.iter().filter(|(by, _)| *by != searcher).map(|(_, tape)| tape.clone()).collect()
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_saved, true) {
            return Ok(());
        }
        let unmatched = self.stored.iter().filter(|tape| !self.hashes.contains(&hash(tape)));
        let tapes = unmatched.chain(self.kept.iter().map(|(_, tape)| tape));
        write_atomically(&self.file, String::from_iter(tapes.map(Tape::to_line)).as_bytes())
    }
}
