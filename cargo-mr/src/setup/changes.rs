//! Putting the plans of several functions together, as changes to files.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;

use super::insertions::{Insertion, Writer};
use super::plan::Plan;
use super::select::{Bare, Crate};
use crate::source::dependency::{Audience, add_runtime, runtime_name};
use crate::source::{BYTE_ORDER_MARK, Changes, Placement, SourceFile, Splice};
use crate::workspace::Workspace;

/// The runtime's features that draw other crates' types: the crate, which has the same name, and its types.
const FEATURES: [(&str, &[&str]); 5] = [
    ("chrono", &["NaiveDate", "NaiveTime", "NaiveDateTime", "DateTime", "TimeDelta", "Weekday", "Month"]),
    (
        "jiff",
        &["Date", "Time", "DateTime", "Timestamp", "ZonedDateTime", "SignedDuration", "Weekday", "Span"],
    ),
    ("rust_decimal", &["Decimal"]),
    ("serde_json", &["Value", "Map"]),
    ("uuid", &["Uuid"]),
];

/// A function that is to get attributes.
pub struct Planned {
    pub bare: Bare,
    pub plan: Plan,
}

/// The changes that some functions need.
pub struct Setup {
    pub changes: Changes,
    /// A sentence on each change, but for the functions' own attributes.
    pub said: Vec<String>,
    /// For each file, the offset and the length of each insertion, in the terms of the index's text.
    inserted: BTreeMap<PathBuf, Vec<(usize, usize)>>,
    /// Each with the length of its byte-order mark.
    files: BTreeMap<PathBuf, (SourceFile, usize)>,
}

pub fn writer<'a>(workspace: &Workspace, of: &'a Crate) -> Result<Writer<'a>> {
    Ok(Writer { of, runtime: runtime_name(package(workspace, of)?) })
}

fn package<'a>(workspace: &'a Workspace, of: &Crate) -> Result<&'a Package> {
    let found = workspace.metadata.packages.iter().find(|it| it.name == of.program.package);
    found.context("a test program belongs to a package")
}

impl Setup {
    /// Each function comes with the arguments of the attributes that it gets after its settings.
    pub fn new(
        workspace: &Workspace,
        functions: &[(&Planned, Vec<String>)],
        audience: Audience,
    ) -> Result<Self> {
        let (said, inserted, files) = Default::default();
        let mut setup = Self { changes: Changes::new(workspace), said, inserted, files };
        // In a scratch copy the line numbers stay the user's.
        let placement = if audience == Audience::Scratch { Placement::SameLine } else { Placement::OwnLine };
        let mut foreign: BTreeMap<&str, (&Package, BTreeSet<&str>)> = BTreeMap::new();
        for of_crate in functions.chunk_by(|(a, _), (b, _)| Rc::ptr_eq(&a.bare.of, &b.bare.of)) {
            let (of, all) = (&*of_crate[0].0.bare.of, || of_crate.iter().map(|(planned, _)| *planned));
            let (writer, package) = (writer(workspace, of)?, package(workspace, of)?);
            let names = &mut foreign.entry(&package.name).or_insert((package, BTreeSet::new())).1;
            names.extend(all().flat_map(|it| &it.plan.foreign).map(String::as_str));

            let mut insertions = writer.for_types(&all().flat_map(|it| &it.plan.needs).collect());
            let blocks: BTreeSet<usize> = all().filter_map(|it| it.bare.definition().block).collect();
            insertions.extend(blocks.into_iter().filter_map(|block| writer.on_block(block)));
            for (Planned { bare, plan }, further) in of_crate {
                insertions
                    .extend(plan.settings.iter().chain(further).map(|it| writer.on_function(bare.id, it)));
            }
            insertions.extend(writer.extern_crates(&insertions));
            insertions.iter().try_for_each(|it| setup.insert(workspace.root(), of, it, placement))?;
        }
        for (package, names) in foreign.into_values() {
            let said =
                add_runtime(workspace, package, &features(package, &names), audience, &mut setup.changes)?;
            setup.said.splice(..0, said);
        }
        Ok(setup)
    }

    fn insert(&mut self, root: &Path, of: &Crate, insertion: &Insertion, placement: Placement) -> Result<()> {
        let (path, indexed) = (&of.paths[insertion.file], &of.index.files[insertion.file].text);
        let (file, mark) = match self.files.entry(path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let file = SourceFile::read(root, path)?;
                // The index has no byte-order mark, and reads a first line `#!` as a comment.
                let body = file.text.trim_start_matches(BYTE_ORDER_MARK);
                let is_same = body.as_bytes().get(2..) == indexed.as_bytes().get(2..);
                ensure!(is_same, "{} was changed while the command ran", path.display());
                let mark = file.text.len() - body.len();
                new.insert((file, mark))
            }
        };
        let summary = format!("{} in {}.", insertion.summary, path.display());
        let (at, text) = insertion.laid_out(indexed, placement);
        let inserted = self.inserted.entry(path.clone()).or_default();
        // Two targets may share the file of a type.
        if !insertion.summary.is_empty()
            && inserted.contains(&(at, text.len()))
            && self.said.contains(&summary)
        {
            return Ok(());
        }
        self.said.extend((!insertion.summary.is_empty()).then_some(summary));
        inserted.push((at, text.len()));
        self.changes.splice(file, Splice { range: at + *mark..at + *mark, text });
        Ok(())
    }

    /// The offset in the index's text that an offset of a changed file comes from. Inside an insertion, that is its place.
    pub fn original_offset(&self, path: &Path, offset: usize) -> usize {
        let mut offset = offset.saturating_sub(self.files.get(path).map_or(0, |(_, mark)| *mark));
        let mut inserted = self.inserted.get(path).cloned().unwrap_or_default();
        inserted.sort_unstable();
        for (at, length) in inserted {
            if offset > at {
                offset = offset.saturating_sub(length).max(at);
            }
        }
        offset
    }
}

/// The features for the types of these `names`, of the crates that `package` uses.
fn features(package: &Package, names: &BTreeSet<&str>) -> Vec<&'static str> {
    let needed = FEATURES.iter().filter(|(_, types)| types.iter().any(|it| names.contains(it)));
    let features = needed.filter_map(|&(name, _)| {
        let version = package.dependencies.iter().find(|it| it.name == name)?.req.comparators.first();
        Some(if name == "jiff" && version.is_some_and(|it| it.major == 0) { "jiff02" } else { name })
    });
    features.collect()
}
