//! The file of `--groups`, which has a row for every group that was run.
//!
//! Tests run side by side, and one may be run again. So each writes a temporary file of its own, and those of the runs
//! that gave the verdicts are joined at the end.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use mr_runtime::wire::{Call, CallRole, Description, Group, Stage, Tape};
use serde_json::{Value, json};

use super::status::{GroupStatus, TestStatus};
use crate::files::TempFolder;
use crate::regions::CsvFile;

const COLUMNS: [&str; 15] = [
    "module",
    "function",
    "relation",
    "test",
    "group",
    "origin",
    "verdict",
    "reason",
    "inputs",
    "source_arguments",
    "source_output",
    "source_state",
    "follow_up_arguments",
    "follow_up_output",
    "follow_up_state",
];

#[derive(Clone, Copy)]
enum Format {
    Csv,
    JsonLines,
}

/// The file that the user asked for.
pub struct GroupsFile {
    path: PathBuf,
    format: Format,
    folder: TempFolder,
}

/// Takes the groups of one test as they come.
pub struct GroupLog {
    folder: PathBuf,
    test: Description,
    format: Format,
    kept: KeptGroups,
    /// Or the first error in writing, which waits for [`GroupLog::finish`].
    writer: Result<Writer>,
    /// That of the latest group, if it failed.
    failing_tape: Option<Tape>,
}

/// The rows of one test, in a temporary file.
pub struct KeptGroups {
    path: PathBuf,
    count: u64,
}

enum Writer {
    Csv(Box<CsvFile>),
    JsonLines(BufWriter<File>),
}

/// One group of the file.
struct Row<'a> {
    test: &'a Description,
    number: u64,
    origin: &'static str,
    verdict: GroupStatus,
    group: &'a Group,
}

impl GroupsFile {
    /// The file's ending chooses the format. Nothing is written to it yet.
    pub fn new(path: &Path) -> Result<Self> {
        ensure!(!path.is_dir(), "--groups takes a file, and {} is a folder", path.display());
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Format::Csv,
            Some("jsonl" | "ndjson") => Format::JsonLines,
            _ => bail!(
                "--groups cannot tell the format of {}; end its name in .csv, or in .jsonl for JSON Lines",
                path.display()
            ),
        };
        let folder = TempFolder::new().context("cannot make a temporary folder for --groups")?;
        Ok(Self { path: path.to_owned(), format, folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn log(&self, test: &Description) -> GroupLog {
        GroupLog::new(self.folder.path(), test.clone(), self.format)
    }

    /// Joins `parts` into the file, and gives the number of groups.
    pub(super) fn write(&self, parts: impl Iterator<Item = Result<KeptGroups>>) -> Result<u64> {
        let parts: Vec<KeptGroups> = parts.collect::<Result<_>>()?;
        let join = || -> Result<()> {
            fs::create_dir_all(self.path.parent().unwrap_or(Path::new("")))?;
            let mut file = File::create(&self.path)?;
            if let Format::Csv = self.format {
                writeln!(file, "{}", COLUMNS.join(","))?;
            }
            for part in &parts {
                io::copy(&mut File::open(&part.path)?, &mut file)?;
            }
            Ok(())
        };
        join().with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(parts.iter().map(|part| part.count).sum())
    }
}

impl GroupLog {
    fn new(folder: &Path, test: Description, format: Format) -> Self {
        static LOGS: AtomicU64 = AtomicU64::new(0);
        let path = folder.join(LOGS.fetch_add(1, Relaxed).to_string());
        let writer = Writer::create(&path, format);
        Self {
            folder: folder.to_owned(),
            test,
            format,
            kept: KeptGroups { path, count: 0 },
            writer,
            failing_tape: None,
        }
    }

    /// Forgets the groups so far, since the test starts again.
    pub fn clear(&mut self) {
        *self = Self::new(&self.folder, self.test.clone(), self.format);
    }

    pub fn add(&mut self, stage: Stage, group: &Group) {
        let verdict = GroupStatus::from(group.verdict);
        self.failing_tape = verdict.failure().map(|_| group.tape.clone());
        let origin = match stage {
            Stage::Example => "example",
            Stage::Search => "search",
            Stage::Long => "long",
        };
        self.add_row(origin, verdict, group);
    }

    /// Adds the failing group as the page shows it, unless it is the one that the run ended with.
    pub fn add_reported(&mut self, group: &Group, ending: TestStatus) {
        let verdict = match ending {
            TestStatus::Hung => GroupStatus::Hung,
            TestStatus::Crashed => GroupStatus::Crashed,
            _ => group.verdict.into(),
        };
        if self.failing_tape.as_ref() != Some(&group.tape) {
            self.add_row("reported", verdict, group);
        }
    }

    fn add_row(&mut self, origin: &'static str, verdict: GroupStatus, group: &Group) {
        let Ok(writer) = &mut self.writer else { return };
        self.kept.count += 1;
        if let Err(error) =
            writer.write(&Row { test: &self.test, number: self.kept.count, origin, verdict, group })
        {
            self.writer = Err(error);
        }
    }

    pub fn finish(self) -> Result<KeptGroups> {
        let finished = self.writer.and_then(Writer::finish);
        finished.with_context(|| format!("cannot keep the groups of {}", self.test.test))?;
        Ok(self.kept)
    }
}

impl Writer {
    fn create(path: &Path, format: Format) -> Result<Self> {
        Ok(match format {
            Format::Csv => Self::Csv(Box::new(CsvFile::create(path)?)),
            Format::JsonLines => Self::JsonLines(BufWriter::new(File::create(path)?)),
        })
    }

    fn write(&mut self, row: &Row) -> Result<()> {
        match self {
            Self::Csv(file) => file.row(row.cells()),
            Self::JsonLines(file) => Ok(writeln!(file, "{}", row.json())?),
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::Csv(file) => file.finish(),
            Self::JsonLines(mut file) => Ok(file.flush()?),
        }
    }
}

impl Row<'_> {
    /// Why the group was skipped, or the message of its panic.
    fn reason(&self) -> Option<&str> {
        [&self.group.cause, &self.group.message].into_iter().map(String::as_str).find(|text| !text.is_empty())
    }

    fn arguments(&self, call: &Call) -> Vec<(String, String)> {
        let names = self.test.function.parameters.iter().map(|parameter| parameter.name.clone());
        names.zip(call.arguments.iter().cloned()).collect()
    }

    /// One for each of [`COLUMNS`]. Where a group has several calls of a kind, each has a line in the cell.
    fn cells(&self) -> [String; COLUMNS.len()] {
        let named = |values: &[(String, String)]| {
            Vec::from_iter(values.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
        };
        let lines = |role: CallRole, line: &dyn Fn(&Call) -> String| {
            let lines = Vec::from_iter(self.group.calls.iter().filter(|call| call.role == role).map(line));
            if lines.iter().all(String::is_empty) { String::new() } else { lines.join("\n") }
        };
        let arguments = |call: &Call| named(&self.arguments(call));
        let output = |call: &Call| call.output.clone().unwrap_or_default();
        let state = |call: &Call| named(&call.states);
        [
            self.test.function.module.clone(),
            self.test.function.name.clone(),
            self.test.name.clone(),
            self.test.test.clone(),
            self.number.to_string(),
            self.origin.to_owned(),
            self.verdict.to_string(),
            self.reason().unwrap_or_default().to_owned(),
            named(&self.group.inputs),
            lines(CallRole::Source, &arguments),
            lines(CallRole::Source, &output),
            lines(CallRole::Source, &state),
            lines(CallRole::FollowUp, &arguments),
            lines(CallRole::FollowUp, &output),
            lines(CallRole::FollowUp, &state),
        ]
    }

    fn json(&self) -> Value {
        let call = |call: &Call| {
            json!({
                "role": if call.role == CallRole::Source { "source" } else { "follow_up" },
                "arguments": Value::from_iter(self.arguments(call)),
                "output": call.output,
                "state": Value::from_iter(call.states.iter().cloned()),
            })
        };
        json!({
            "version": 1,
            "module": self.test.function.module,
            "function": self.test.function.name,
            "relation": self.test.name,
            "test": self.test.test,
            "group": self.number,
            "origin": self.origin,
            "verdict": self.verdict,
            "reason": self.reason(),
            "inputs": Value::from_iter(self.group.inputs.iter().cloned()),
            "calls": Value::from_iter(self.group.calls.iter().map(call)),
        })
    }
}
