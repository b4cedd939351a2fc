//! The HTML report, as docs/report.md describes it.
//!
//! `run` checks each test, [`Report`] holds what was found, and the templates in `templates/report` show it. They
//! escape every value. `groups` writes the file of `--groups`.

mod attributes;
mod evidence;
mod groups;
mod message;
mod mutants;
mod notation;
mod replay;
mod run;
mod samples;
mod special;
mod spread;
mod status;
mod test;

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
pub use groups::GroupsFile;
use mutants::Mutants;
pub use run::{Run, Settings, check};
use special::SpecialValues;
pub use status::TestStatus;
use test::TestReport;

/// A map takes up to two seconds and weighs as much as dozens of relations.
const MOST_MAPS: usize = 30;
const MOST_OPEN: usize = 10;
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
    special_values: SpecialValues,
    #[serde(skip)]
    function: Function,
    /// The attributes that hold settings for all of its relations.
    #[serde(skip)]
    settings: Vec<String>,
    #[serde(skip)]
    mutants: Option<Mutants>,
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
    /// Runs the tests of `functions`, and keeps their groups for `groups`.
    pub fn of(
        workspace: &Workspace,
        functions: &[Function],
        settings: &Settings,
        groups: Option<&GroupsFile>,
    ) -> Self {
        let sources = Attributes::of_each(workspace.root(), functions);
        let work: Vec<Vec<_>> = functions
            .iter()
            .zip(&sources)
            .map(|owner| repeat(owner).zip(owner.0.checks()).collect())
            .collect();
        let bar = ui::progress("relations", work.iter().map(Vec::len).sum());
        let check = |&((function, source), test): &((&Function, &Attributes), &Test)| {
            let mut log = groups.map(|file| file.log(test));
            let run = run::check(test, source.seed(test), settings, log.as_mut());
            let mut report = TestReport::of(workspace, function, source, test, run);
            report.groups = log.map(groups::GroupLog::finish);
            report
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
                special_values: SpecialValues::of(&relations),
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
                let map = RegionMap::of(&test.subject, &MapSettings::quick(self.seed));
                map.map(|map| map.plotted()).map_err(|error| format!("There is no region map: {error:#}"))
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

    /// Writes the groups that [`Report::of`] kept for `file`, and gives their number.
    pub fn write_groups(&mut self, file: &GroupsFile) -> Result<u64> {
        let tests = self.functions.iter_mut().flat_map(|function| &mut function.relations);
        file.write(tests.filter_map(|test| test.groups.take()))
    }

    /// What needs attention comes first: functions with a failure, and then those with survivors.
    fn functions_in_page_order(&self) -> Vec<&FunctionReport> {
        let mut functions = Vec::from_iter(&self.functions);
        functions.sort_by_key(|function| (function.tally.failed == 0, !function.has_survivors()));
        functions
    }

    /// Whether few enough tests failed that all can be shown in full at first.
    fn opens_failures(&self) -> bool {
        self.total.failed <= MOST_OPEN
    }

    fn opens_survivors(&self) -> bool {
        self.functions.iter().filter(|function| function.has_survivors()).count() <= MOST_OPEN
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

impl FunctionReport {
    fn has_survivors(&self) -> bool {
        self.mutants.as_ref().is_some_and(|mutants| mutants.survivors().next().is_some())
    }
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
