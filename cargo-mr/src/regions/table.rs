//! The samples as CSV.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mr_analysis::regions::{Axis, AxisKind, Outcome};
use mr_runtime::wire::{Choice, Group, Verdict};

use super::{Layout, RegionMap};

/// A CSV file that is being written.
pub struct CsvFile {
    path: PathBuf,
    writer: csv::Writer<File>,
    is_empty: bool,
}

impl CsvFile {
    pub fn create(path: &Path) -> Result<Self> {
        let writer =
            csv::Writer::from_path(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), writer, is_empty: true })
    }

    /// Adds a source sample: its axes, the inputs that are no axes, its outcome, and why it was skipped.
    pub(super) fn add(&mut self, layout: &Layout, group: &Group) -> Result<()> {
        let others = || layout.left_out.iter().map(|(name, _)| name);
        if self.is_empty {
            let names = layout.axes.iter().map(|axis| &axis.name).chain(others());
            self.row(names.map(String::as_str).chain(["outcome", "skip_cause"]))?;
        }
        let text = |(axis, choice): (&Axis, Choice)| match choice {
            Choice::Int(number) if axis.kind == AxisKind::Int => number.to_string(),
            _ => axis.text(choice.float()),
        };
        let mut cells: Vec<String> =
            layout.axes.iter().zip(layout.choices(group).unwrap_or_default()).map(text).collect();
        cells.resize(layout.axes.len(), String::new());
        let input =
            |name: &String| group.inputs.iter().find(|input| input.0 == *name).map_or("", |input| &input.1);
        let outcome = match group.verdict {
            Verdict::Held | Verdict::Excused => "held",
            Verdict::Skipped => "skipped",
            Verdict::Violated => "violated",
            Verdict::Panicked => "panicked",
        };
        self.row(cells.iter().map(String::as_str).chain(others().map(input)).chain([outcome, &group.cause]))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.is_empty = false;
        let cells = cells.into_iter().map(|cell| inert(cell.as_ref()));
        self.writer.write_record(cells).with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Writes what is still buffered.
    pub fn finish(mut self) -> Result<()> {
        self.writer.flush().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl RegionMap<'_> {
    /// Writes the follow-ups behind the follow-up map to `path`, and says whether there are any.
    pub fn write_follow_ups(&self, path: &Path) -> Result<bool> {
        let Some(follow_ups) = &self.follow_ups else { return Ok(false) };
        let (mut table, axes) = (CsvFile::create(path)?, follow_ups.samples.axes());
        table.row(axes.iter().map(|axis| axis.name.as_str()).chain(["outcome"]))?;
        for (point, outcome) in follow_ups.samples.iter() {
            let outcome = match outcome {
                Outcome::Held => "held",
                Outcome::Skipped => "skipped",
                Outcome::Violated => "violated",
            };
            table.row(
                axes.iter().zip(point).map(|(axis, &value)| axis.text(value)).chain([outcome.to_owned()]),
            )?;
        }
        table.finish().map(|()| true)
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn inert(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
    [if is_formula { "'" } else { "" }, cell].concat()
}

#[test]
fn no_cell_is_a_formula() {
    assert_eq!(
        ["=1+1", "-A1", "@x", "-2.5e3", "held"].map(inert),
        ["'=1+1", "'-A1", "'@x", "-2.5e3", "held"]
    );
}
