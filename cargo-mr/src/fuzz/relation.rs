//! What the search has learnt of one relation.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use mr_runtime::wire::RunVerdict;
use mr_runtime::wire::fuzz::{Finding, Progress, Reach};
use serde::Serialize;

use super::Settings;
use super::corpus::{Corpus, file_name};
use super::searcher::Culprit;
use crate::driver::Failure;
use crate::files::write_atomically;
use crate::options::CargoOptions;
use crate::text;
use crate::workspace::{Test, Workspace};

/// The first limit on one group. It is short, since a search that goes beyond the windows may meet many hangs.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_KEEP: usize = 4000;
/// A longer token may not fit in a variable, and a confined program cannot put it in a file.
const LONGEST_TOKEN: usize = 30_000;

pub struct Relation {
    pub test: Test,
    pub checked: u64,
    /// Counts by cause.
    pub skipped: BTreeMap<String, u64>,
    /// The most that any one process has reached, and has kept.
    pub edges: usize,
    pub kept: usize,
    /// How far its groups may go. It narrows with each hang or crash.
    pub limit: Reach,
    pub fault: Option<Fault>,
    /// By their places.
    pub missing_domains: BTreeMap<String, MissingDomain>,
    /// The last crash that no input repeated.
    pub unexplained: Option<Failure>,
    changed: bool,
    pub(super) corpus: Corpus,
    pub(super) patience: Duration,
    /// The command that replays a failure.
    pub(super) cargo_test: Vec<String>,
    token_file: PathBuf,
}

/// How the search of a relation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Held,
    Violated,
    Panicked,
    Hung,
    Crashed,
    /// The attribute is at fault.
    Error,
    /// No group was checked, or no follow-up differed from its source.
    Unchecked,
}

/// What fails the run.
pub struct Fault {
    pub verdict: Verdict,
    pub report: String,
    pub inputs: Vec<(String, String)>,
    pub replay: Option<String>,
    pub keep: Option<String>,
}

/// Something that went wrong only beyond the windows.
pub struct MissingDomain {
    pub what: String,
    pub inputs: Vec<(String, String)>,
}

impl Relation {
    pub(super) fn new(workspace: &Workspace, test: &Test, settings: &Settings) -> Relation {
        let package = vec![test.program.package.clone()];
        let options =
            CargoOptions { package, workspace: false, exclude: Vec::new(), ..workspace.options.clone() };
        let mut cargo_test =
            [vec!["cargo".to_owned(), "test".to_owned()], options.build_arguments()].concat();
        cargo_test.extend(options.manifest_path.map(|path| format!("--manifest-path={}", path.display())));
        cargo_test.push(test.program.target_argument());
        let token_file = workspace.output_folder().join("tokens").join(file_name(test));
        Relation {
            token_file,
            test: test.clone(),
            checked: 0,
            skipped: BTreeMap::new(),
            edges: 0,
            kept: 0,
            limit: Reach::WIDEST,
            fault: None,
            missing_domains: BTreeMap::new(),
            unexplained: None,
            changed: false,
            corpus: Corpus::load(workspace, test),
            patience: FIRST_PATIENCE.min(settings.timeout),
            cargo_test,
        }
    }

    pub fn verdict(&self) -> Verdict {
        let unfailed = if self.changed { Verdict::Held } else { Verdict::Unchecked };
        self.fault.as_ref().map_or(unfailed, |fault| fault.verdict)
    }

    pub fn all_skipped(&self) -> u64 {
        self.skipped.values().sum()
    }

    /// Gives how many groups the turn drew.
    pub(super) fn add_progress(&mut self, progress: Progress) -> u64 {
        let before = self.checked + self.all_skipped();
        self.checked += progress.checked;
        for (cause, count) in progress.skipped {
            *self.skipped.entry(cause).or_default() += count;
        }
        self.changed |= progress.changed;
        (self.edges, self.kept) = (self.edges.max(progress.edges), self.kept.max(progress.kept));
        self.checked + self.all_skipped() - before
    }

    /// Whether this adds nothing to what was found before.
    pub(super) fn knows(&self, finding: &Finding) -> bool {
        let is_listed = |(_, place): &(String, String)| self.missing_domains.contains_key(place);
        self.fault.is_some() || finding.missing_domain.as_ref().is_some_and(is_listed)
    }

    /// A later finding takes the place of an earlier one, since it is the same one shrunk.
    pub(super) fn add_finding(&mut self, finding: Finding) {
        let Finding { verdict, missing_domain, mut report, replay, keep, inputs, .. } = finding;
        if let Some((what, place)) = missing_domain {
            self.missing_domains.insert(place, MissingDomain { what, inputs });
            return;
        }
        let verdict = match verdict {
            RunVerdict::Violated => Verdict::Violated,
            RunVerdict::Panicked => Verdict::Panicked,
            _ => Verdict::Error,
        };
        if replay.len() > LONGEST_TOKEN && write_atomically(&self.token_file, replay.as_bytes()).is_ok() {
            let named = format!("file:{}", self.token_file.display());
            report = report.replace(&replay, &shlex::try_quote(&named).unwrap_or_default());
        }
        // A first group that panics may only have met the confinement. Then no run has kept any group but that one.
        let is_at_once = verdict != Verdict::Violated && self.checked == 0 && self.corpus.stored.len() <= 1;
        let report = if is_at_once { report + &self.test.program.confinement_advice() } else { report };
        self.fault = Some(Fault { verdict, report, inputs, replay: Some(replay), keep });
    }

    pub(super) fn add_culprit(&mut self, culprit: Culprit) {
        let (reach, Culprit { failure, inputs: drawn }) = (culprit.reach(), culprit);
        let inputs = Vec::from_iter(drawn.iter().map(|input| (input.name.clone(), input.text.clone())));
        let (verdict, what) = match &failure {
            Failure::Hung(limit) => (Verdict::Hung, format!("a group took more than {} s", limit.as_secs())),
            _ => (Verdict::Crashed, failure.to_string()),
        };
        if reach != Reach::WINDOW {
            self.narrow(reach);
            let place = if let Failure::Crashed { cause, .. } = failure {
                cause.to_string()
            } else {
                "hung".to_owned()
            };
            self.missing_domains.insert(place, MissingDomain { what, inputs });
            return;
        }
        let values = drawn.iter().map(|input| Some(format!("{} = {}", input.name, input.code.as_ref()?)));
        let keep = values.collect::<Option<Vec<_>>>().map(|values| format!("example({})", values.join(", ")));
        let keep = keep.filter(|keep| !drawn.is_empty() && keep.len() <= LONGEST_KEEP);
        let headline =
            if verdict == Verdict::Hung { "a metamorphic test hung" } else { "a metamorphic test crashed" };
        let shown = Some(text::inputs(&inputs)).filter(|text| !text.is_empty());
        let report =
            self.report(headline, [("inputs", shown), ("cause", Some(what)), ("keep", keep.clone())]);
        self.fault.get_or_insert(Fault { verdict, report, inputs, replay: None, keep });
    }

    /// For a fault in the attribute, such as an empty domain.
    pub(super) fn add_refusal(&mut self, cause: String) {
        let report = self.report("metamorphic test cannot run", [("cause", Some(cause))]);
        let report = report + &self.test.program.confinement_advice();
        self.fault.get_or_insert(Fault {
            verdict: Verdict::Error,
            report,
            inputs: Vec::new(),
            replay: None,
            keep: None,
        });
    }

    /// Keeps later groups well short of one that hung or crashed. A long list is the likelier cause, if it has one.
    fn narrow(&mut self, Reach { bits, length }: Reach) {
        let mut below = Reach::WIDEST;
        if length > Reach::WINDOW.length {
            below.length = length / if length > 256 { 4 } else { 2 };
        }
        if length <= 256 && bits > 0 {
            below.bits = bits.saturating_sub(4);
        }
        self.limit = self.limit.within(below).joined(Reach::WINDOW);
    }

    /// A report in the form that `cargo test` gives its own.
    pub fn report<const N: usize>(&self, headline: &str, rows: [(&str, Option<String>); N]) -> String {
        let (title, file, line) = (self.test.statement(), &self.test.function.file, self.test.line);
        let row = |(label, text): (&str, Option<String>)| Some(format!("\n  {label:<11} {}", text?));
        format!("{headline}: {title}\n --> {file}:{line}")
            + &String::from_iter(rows.into_iter().filter_map(row))
    }
}
