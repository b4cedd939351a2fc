//! Other crates that compile an instrumented file too, as a build script or a binary may with `mod util;`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::workspace::CompileError;
use crate::workspace::scratch::Edits;

/// The root of each such crate, with its text. The compiler's errors are what reveals them.
#[derive(Default)]
pub struct Sharers(BTreeMap<PathBuf, String>);

impl Sharers {
    /// Notes the crates under `root` that miss the switch, and says whether any is new.
    pub fn find(&mut self, errors: &[CompileError], root: &Path) -> bool {
        let known = self.0.len();
        for error in
            errors.iter().filter(|it| it.message.contains("find `__mr_score`") && it.crate_root.is_relative())
        {
            if let Ok(text) = fs::read_to_string(root.join(&error.crate_root)) {
                self.0.entry(error.crate_root.clone()).or_insert(text);
            }
        }
        self.0.len() > known
    }

    /// Gives each a switch of its own, which takes the original's arms while the build runs.
    pub fn add_to(&self, edits: &mut Edits, switch: &str) {
        // A proc-macro crate may export no module.
        let private = switch.replacen("pub mod", "mod", 1);
        for (path, text) in &self.0 {
            edits.entry(path.clone()).or_insert_with(|| text.clone()).push_str(&private);
        }
    }
}
