//! What the macro knows of a function and of each of its tests.

use super::Setup;
use crate::base::hash::stable_hash;
use crate::tape::constants::Constants;
use std::path::PathBuf;

/// An annotated function.
pub struct Function {
    /// `area`, `Panel::price` or `<Panel as Outline>::outline`.
    pub name: &'static str,
    pub module: &'static str,
    /// The module of its tests, such as `mr_area`.
    pub tests: &'static str,
    pub package: Option<&'static str>,
    pub file: &'static str,
    pub line: u32,
    /// Each name and type.
    pub parameters: &'static [(&'static str, &'static str)],
    pub output: &'static str,
    pub constants: fn(&mut Constants),
    pub all_tests: fn() -> &'static [Test],
}

/// What a test is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Relation,
    /// An `example` with a known output.
    Special,
    /// Only makes the source call, for `cargo mr discover`.
    Discover,
}

/// One generated `#[test]`.
pub struct Test {
    pub function: &'static Function,
    pub name: &'static str,
    pub purpose: Purpose,
    pub line: u32,
    pub column: u32,
    /// The relation in one line, as a report names it.
    pub title: &'static str,
    /// The types of all that is drawn. A replay token only fits the same ones.
    pub drawn: &'static str,
    /// The text of each `example` that applies.
    pub examples: &'static [&'static str],
    /// Whether a follow-up that changed nothing makes the relation false, as it does `gt(f)`.
    pub strict: bool,
    /// Whether the relation says what an output is, so that it may be the same in every group.
    pub names_output: bool,
    /// Whether the relation is about infinite or absent outputs, so that there need be no others.
    pub names_blank: bool,
    pub attribute: Attribute,
    pub body: fn(&mut Setup),
}

/// The text of the settings that apply to a test. [`Description`](crate::wire::Description) says what each field means.
pub struct Attribute {
    pub dmo: &'static str,
    pub rel: &'static str,
    pub compose: &'static [&'static str],
    pub output: &'static str,
    pub domain: &'static [(&'static str, &'static str)],
    pub source: &'static [(&'static str, &'static str)],
    pub valid: &'static [&'static str],
    pub when: &'static [&'static str],
    /// Each name, type and domain.
    pub vars: &'static [(&'static str, &'static str, &'static str)],
    pub fixtures: &'static [(&'static str, &'static str)],
    pub histories: &'static [&'static str],
    pub hides_state: bool,
    pub tol: &'static str,
    pub cases: Option<u64>,
    pub sources: usize,
    pub follow_ups: usize,
    pub deterministic: bool,
}

impl Test {
    /// Whether a group is the source call alone, so that there is no follow-up to differ from it.
    pub(crate) fn has_one_call(&self) -> bool {
        self.attribute.sources + self.attribute.follow_ups == 1
    }

    /// The name that the test harness knows it by.
    pub(crate) fn path(&self) -> String {
        let Function { module, tests, .. } = self.function;
        module.split("::").skip(1).chain([*tests, self.name]).collect::<Vec<_>>().join("::")
    }

    /// Its file in a folder of `target/mr`. Each test has its own, so tests that fail at once share nothing.
    pub(crate) fn file_in(&self, folder: &str) -> Option<PathBuf> {
        let program = std::env::current_exe().ok()?;
        // Cargo marks its target folder, and the folder of each cross-compiled target within it.
        let beside = program.parent()?;
        let target =
            beside.ancestors().take(5).find(|it| it.join("CACHEDIR.TAG").is_file()).unwrap_or(beside);
        Some(target.join("mr").join(folder).join(format!("{:016x}", self.identity())))
    }

    /// Tells it from every other test of a workspace, and is the same in every build.
    pub(crate) fn identity(&self) -> u64 {
        let Function { package, module, tests, .. } = self.function;
        stable_hash(format!("{} {module}::{tests}::{}", package.unwrap_or_default(), self.name).as_bytes())
    }
}
