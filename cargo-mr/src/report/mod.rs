//! The HTML report, as docs/report.md describes it.
//!
//! `run` checks each test, [`Report`] holds what was found, and the templates in `templates/report` show it. They
//! escape every value; the one exception is the region map, whose text is escaped already.

mod attributes;
mod evidence;
mod mutants;
mod notation;
mod run;
mod spread;

use std::iter::repeat;

use anyhow::Result;
use askama::Template;
use mr_runtime::wire::Purpose;
use serde::Serialize;

use crate::regions::{MapSettings, RegionMap};
use crate::score::{self, Scores};
use crate::workspace::{Function, Test, Workspace};
use crate::{jobs, text, ui};
use attributes::Attributes;
use evidence::Evidence;
use mutants::Mutants;
pub use run::{Settings, TestStatus};
use spread::Spread;

/// A map takes up to two seconds and weighs as much as dozens of relations.
const MOST_MAPS: usize = 30;
const PAGE_STYLE: &str = include_str!("../../templates/report/page.css");
const PAGE_SCRIPT: &str = include_str!("../../templates/report/page.js");

/// All that the page shows. Serialised, it is the JSON of `cargo mr report`.
#[derive(Template, Serialize)]
#[template(path = "report/page.html", whitespace = "minimize")]
pub struct Report {
    #[serde(skip)]
    title: String,
    seed: u64,
    #[serde(flatten)]
    pub total: Tally,
    /// Those with a failure come first.
    pub functions: Vec<FunctionReport>,
    pub score: Option<Scores>,
    /// Why there is no score, though one was asked for.
    #[serde(skip)]
    score_error: Option<String>,
}

/// Counts of tests that held and failed, and of the groups that they checked.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub held: usize,
    pub failed: usize,
    pub checked: u64,
}

/// The section of one annotated function.
#[derive(Serialize)]
pub struct FunctionReport {
    pub name: String,
    module: String,
    file: String,
    line: usize,
    #[serde(flatten)]
    tally: Tally,
    pub relations: Vec<TestReport>,
    #[serde(skip)]
    function: Function,
    /// The attributes that hold settings for all of its relations.
    #[serde(skip)]
    settings: Vec<String>,
    #[serde(skip)]
    mutants: Option<Mutants>,
}

/// A relation, or the test of a known output.
#[derive(Serialize)]
pub struct TestReport {
    name: String,
    pub test: String,
    #[serde(rename = "role", serialize_with = "purpose_name")]
    purpose: Purpose,
    notation: String,
    pub verdict: TestStatus,
    checked: u64,
    excused: u64,
    skipped: Vec<Skipped>,
    /// What `cargo test` would print, or else what went wrong.
    message: Option<String>,
    replay: Option<String>,
    #[serde(skip)]
    subject: Test,
    #[serde(skip)]
    attribute: String,
    #[serde(skip)]
    evidence: Evidence,
    #[serde(skip)]
    spreads: Vec<Spread>,
    #[serde(skip)]
    region: Option<Region>,
    #[serde(skip)]
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Skipped {
    cause: String,
    groups: u64,
}

/// The map of a violated relation, in words and as a picture.
struct Region {
    summary: String,
    svg: Option<String>,
}

impl Tally {
    fn of<'a>(tests: impl IntoIterator<Item = &'a TestReport>) -> Self {
        tests.into_iter().fold(Self::default(), |tally, test| Self {
            held: tally.held + usize::from(test.verdict == TestStatus::Held),
            failed: tally.failed + usize::from(test.verdict != TestStatus::Held),
            checked: tally.checked + test.checked,
        })
    }

    fn tests(&self) -> usize {
        self.held + self.failed
    }

    /// The class that colours it.
    fn state(&self) -> &'static str {
        match self {
            Tally { failed: 1.., .. } => "failed",
            Tally { held: 1.., .. } => "held",
            _ => "empty",
        }
    }
}

impl Report {
    /// Runs the tests of `functions`.
    pub fn of(workspace: &Workspace, functions: &[Function], settings: &Settings) -> Self {
        let sources = Attributes::of_each(workspace.root(), functions);
        let work: Vec<Vec<_>> = functions
            .iter()
            .zip(&sources)
            .map(|owner| repeat(owner).zip(owner.0.checks()).collect())
            .collect();
        let bar = ui::progress("relations", work.iter().map(Vec::len).sum());
        let check = |&((function, source), test): &((&Function, &Attributes), &Test)| {
            TestReport::of(workspace, function, source, test, settings)
        };
        let mut checked = jobs::map_lists(&work, |item| {
            let report = check(item);
            bar.inc(1);
            report
        });
        let done = work.iter().flatten().zip(checked.iter_mut().flatten());
        jobs::confirm(done, |report| report.verdict != TestStatus::Held, check);
        drop(bar);

        let total = Tally::of(checked.iter().flatten());
        let reports = functions.iter().zip(sources).zip(checked).map(|((function, source), relations)| {
            FunctionReport {
                name: function.name.clone(),
                module: function.module.clone(),
                file: function.path.display().to_string(),
                line: function.line,
                tally: Tally::of(&relations),
                relations,
                function: function.clone(),
                settings: source.settings,
                mutants: None,
            }
        });
        let mut reports: Vec<FunctionReport> = reports.collect();
        reports.sort_by_key(|report| report.tally.failed == 0);
        let (title, seed) = (title(workspace, functions), settings.seed.unwrap_or(0));
        let mut report = Self { title, seed, total, functions: reports, score: None, score_error: None };
        report.add_regions();
        report
    }

    fn add_regions(&mut self) {
        let tests = self.functions.iter_mut().flat_map(|function| &mut function.relations);
        let is_violated =
            |test: &TestReport| matches!(test.verdict, TestStatus::Violated | TestStatus::Panicked);
        let violated: Vec<_> =
            tests.filter(|it| it.purpose == Purpose::Relation && is_violated(it)).collect();
        let bar = ui::progress("region maps", violated.len().min(MOST_MAPS));
        for (number, test) in violated.into_iter().enumerate() {
            let mapped = if number < MOST_MAPS {
                region(&test.subject, self.seed).map_err(|error| format!("There is no region map: {error:#}"))
            } else {
                Err(format!(
                    "Only the first {MOST_MAPS} violations are mapped here; `cargo mr regions` maps any."
                ))
            };
            match mapped {
                Ok(region) => test.region = Some(region),
                Err(note) => test.notes.push(note),
            }
            bar.inc(1);
        }
    }

    /// Scores the functions whose tests all hold. On an error the page says why it has no score.
    pub fn add_scores(&mut self, workspace: &Workspace, settings: &score::Settings) -> Result<()> {
        let is_green = |report: &FunctionReport| report.tally.state() == "held";
        let green: Vec<Function> =
            self.functions.iter().filter(|it| is_green(it)).map(|it| it.function.clone()).collect();
        if green.is_empty() {
            self.score_error = Some("no function has relations that all hold".to_owned());
            return Ok(());
        }
        let scores = score::score(workspace, &green, settings);
        let scores = scores.inspect_err(|error| self.score_error = Some(format!("{error:#}")))?;
        for report in self.functions.iter_mut().filter(|it| is_green(it)) {
            let key = (&report.module, &report.name, &report.file, report.line);
            let found = scores.functions.iter().find(|it| (&it.module, &it.name, &it.file, it.line) == key);
            report.mutants = found.map(|score| Mutants::of(score, workspace.root()));
        }
        self.score = Some(scores);
        Ok(())
    }

    pub fn html(&self) -> Result<String> {
        Ok(self.render()?)
    }

    /// `2 of 14 tests failed`
    pub fn headline(&self) -> String {
        let mut tests = self.functions.iter().flat_map(|function| &function.relations);
        let noun = if tests.all(|test| test.purpose == Purpose::Relation) { "relation" } else { "test" };
        match self.total {
            Tally { held: 0, failed: 0, .. } => "No relation to check".to_owned(),
            Tally { held, failed: 0, .. } => format!("{} held", text::count(held, noun)),
            total => format!("{} of {} failed", total.failed, text::count(total.tests(), noun)),
        }
    }
}

impl TestReport {
    fn of(
        workspace: &Workspace,
        function: &Function,
        source: &Attributes,
        test: &Test,
        settings: &Settings,
    ) -> Self {
        let run = run::check(test, source.seed(test), settings);
        let replay = run.replay.as_ref().map(|token| evidence::replay_command(workspace, test, token));
        Self {
            name: test.name.clone(),
            test: test.test.clone(),
            purpose: test.purpose,
            notation: notation::of(test),
            verdict: run.verdict,
            checked: run.checked,
            excused: run.excused,
            skipped: run.skipped.iter().cloned().map(|(cause, groups)| Skipped { cause, groups }).collect(),
            subject: test.clone(),
            attribute: source.text(test),
            evidence: Evidence::of(test, function, &run),
            spreads: spread::of(&run.samples),
            region: None,
            message: run.message,
            replay,
            notes: run.notes,
        }
    }

    fn skipped_groups(&self) -> u64 {
        self.skipped.iter().map(|skipped| skipped.groups).sum()
    }

    fn kind(&self) -> String {
        match (self.purpose, self.subject.deterministic) {
            (Purpose::Relation, true) => format!("{}, deterministic", self.subject.class()),
            (Purpose::Relation, false) => format!("{}, non-deterministic", self.subject.class()),
            _ => "known output".to_owned(),
        }
    }
}

fn region(test: &Test, seed: u64) -> Result<Region> {
    let map = RegionMap::of(test, &MapSettings::quick(seed))?;
    Ok(Region { summary: map.summary(), svg: map.svg() })
}

/// The package's name, or the workspace's folder if there are several.
fn title(workspace: &Workspace, functions: &[Function]) -> String {
    match functions {
        [first, others @ ..] if others.iter().all(|it| it.program.package == first.program.package) => {
            first.program.package.clone()
        }
        _ => workspace.metadata.workspace_root.file_name().unwrap_or("workspace").to_owned(),
    }
}

/// For the templates, which pass each argument by reference.
mod show {
    pub fn percent(share: &f64) -> String {
        crate::text::percent_down(*share).to_string()
    }

    /// Each piece of `text`, and whether it stands between backquotes.
    pub fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
        text.split('`').zip([false, true].into_iter().cycle())
    }
}

fn purpose_name<S: serde::Serializer>(purpose: &Purpose, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match purpose {
        Purpose::Relation => "relation",
        Purpose::Special => "special",
        Purpose::Discover => "discover",
    })
}
