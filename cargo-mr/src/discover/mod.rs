//! Discovery: drives the search of `mr-analysis` through the user's test programs, and verifies what it
//! proposes by compiling each candidate as a real attribute in a scratch copy.

mod caller;
mod inputs;
mod outputs;
mod patterns;
mod types;
mod verify;
mod workshop;

use std::time::Duration;

use anyhow::{Result, bail};
use mr_analysis::discovery::{self as search, Candidate, Findings, Form, Options, Pattern};
use serde::Serialize;

use crate::project::{Function, Project, Test};
use crate::source::SourceFile;
use crate::{jobs, ui};
use caller::Caller;
pub use patterns::Given;
use types::Types;
pub use verify::Miss;
use verify::{Judgement, verify};
use workshop::{Order, Workshop};

/// A function that takes longer than this for a group gets a smaller sample.
const SLOW: Duration = Duration::from_millis(5);

pub struct Settings {
    pub search: Options,
    pub given: Given,
    /// How many groups verify a candidate.
    pub cases: u64,
    /// For one call.
    pub timeout: Duration,
    /// For the search of one function.
    pub time_limit: Duration,
}

/// What was found out about one function.
pub struct Discovery<'a> {
    pub function: &'a Function,
    /// Ranked, each with the count of groups that it held in.
    pub relations: Vec<Judged<u64>>,
    pub near_misses: Vec<Judged<Miss>>,
    pub notes: Vec<String>,
    /// Why the function could not be searched.
    pub problem: Option<Problem>,
    candidates: Vec<Candidate>,
    pace: Duration,
}

pub struct Judged<T> {
    pub candidate: Candidate,
    pub evidence: T,
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Panics,
    Hangs,
    Crashes,
    NotDeterministic,
    Unusable,
}

impl ProblemKind {
    fn because(self, message: String) -> Problem {
        Problem { kind: self, message }
    }
}

impl<T> AsRef<Candidate> for Judged<T> {
    fn as_ref(&self) -> &Candidate {
        &self.candidate
    }
}

impl<T> AsMut<Candidate> for Judged<T> {
    fn as_mut(&mut self) -> &mut Candidate {
        &mut self.candidate
    }
}

/// One search: of a function's own operators, or of one given pattern.
struct Job {
    /// The index of its [`Discovery`].
    owner: usize,
    types: Types,
    pattern: Option<Pattern>,
}

struct Searched {
    candidates: Vec<Candidate>,
    notes: Vec<String>,
    pace: Duration,
}

pub fn discover<'a>(
    project: &Project,
    functions: &'a [Function],
    settings: &Settings,
) -> Result<Vec<Discovery<'a>>> {
    let mut discoveries: Vec<Discovery> = functions.iter().map(Discovery::new).collect();
    let mut workshop = Workshop::new(project);
    let jobs = prepare(project, &mut workshop, &mut discoveries, settings)?;

    let bar = ui::progress("searching", jobs.len());
    let results = jobs::map(&jobs, |(job, test)| {
        let result = search_one(job, test, settings);
        bar.inc(1);
        result
    });
    drop(bar);
    for ((job, _), result) in jobs.iter().zip(results) {
        discoveries[job.owner].record(result);
    }
    verify_all(&mut workshop, &mut discoveries, settings)?;
    discoveries.iter_mut().for_each(|discovery| discovery.tidy(settings.search.all));
    Ok(discoveries)
}

/// The searches to make, each with the test that makes its calls.
fn prepare(
    project: &Project,
    workshop: &mut Workshop,
    discoveries: &mut [Discovery],
    settings: &Settings,
) -> Result<Vec<(Job, Test)>> {
    let (mut ready, mut waiting, mut orders) = (Vec::new(), Vec::new(), Vec::new());
    for (owner, discovery) in discoveries.iter_mut().enumerate() {
        let function = discovery.function;
        let file = SourceFile::read(project.root(), &function.path);
        let types = match file.and_then(|file| file.locate(function).map(|_| Types::new(function, &file))) {
            Ok(types) => types,
            Err(error) => {
                discovery.problem = Some(ProblemKind::Unusable.because(format!("{error:#}")));
                continue;
            }
        };
        let job = |pattern| Job { owner, types: types.clone(), pattern };
        match function.discover_test() {
            _ if !settings.given.is_empty() => {
                for pattern in settings.given.patterns(function) {
                    orders.push(Order { function, arguments: Some(patterns::probe(&pattern, function)) });
                    waiting.push(job(Some(pattern)));
                }
            }
            Some(test) => ready.push((job(None), test.clone())),
            None => {
                orders.push(Order { function, arguments: None });
                waiting.push(job(None));
            }
        }
    }
    let _spinner = ui::spinner("building");
    let mut refusals = Vec::new();
    for (job, built) in waiting.into_iter().zip(workshop.build(&orders)?) {
        match built {
            Ok(test) => ready.push((job, test)),
            Err(error) => refusals.push((job, error)),
        }
    }
    for (job, error) in refusals {
        let Some(Pattern { dmo, .. }) = job.pattern else {
            let message = format!("it cannot be called without its relations' settings: {}", error.message);
            let mend = "give `domain` and `types` in an attribute of their own";
            discoveries[job.owner].problem =
                Some(ProblemKind::Unusable.because(format!("{message}; {mend}")));
            continue;
        };
        // A pattern is meant for some functions only, but one that suits none is a mistake.
        if !ready.iter().any(|(other, _)| other.pattern.as_ref().is_some_and(|it| it.dmo == dmo)) {
            bail!(
                "--dmo {dmo:?} does not compile for `{}`: {}",
                discoveries[job.owner].function.name,
                error.message
            );
        }
        discoveries[job.owner].notes.push(format!("`{dmo}` does not apply: {}", error.message));
    }
    Ok(ready)
}

fn search_one(job: &Job, test: &Test, settings: &Settings) -> Result<Searched, Problem> {
    let mut caller = Caller::new(test, &job.types, settings)?;
    let (signature, mut options) = (caller.signature(), settings.search.clone());
    if caller.pace > SLOW {
        options.sample_size /= 4;
    }
    let findings = match &job.pattern {
        Some(pattern) => search::explore(&mut caller, &signature, pattern, &options),
        None => search::discover(&mut caller, &signature, &options),
    };
    match caller.problem.take() {
        Some(problem) => Err(problem),
        None => Ok(Searched {
            notes: notes(&caller, &findings, job, settings),
            pace: caller.pace,
            candidates: findings.candidates,
        }),
    }
}

fn notes(caller: &Caller, findings: &Findings, job: &Job, settings: &Settings) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(caller.printed().map(|line| format!("it prints, and that is not shown here: {line:?}")));
    let narrow = "say which inputs it is meant for with `domain` or `valid`";
    match (&caller.non_finite, &findings.defined) {
        (Some(call), Some(defined)) => {
            notes.push(format!("it returns NaN or infinity, as in {call}, so the search keeps to {defined}"))
        }
        (Some(call), None) => notes
            .push(format!("it returns NaN or infinity, as in {call}, which satisfies no relation; {narrow}")),
        (None, Some(defined)) => {
            notes.push(format!("it gives a value only where {defined}, so the search keeps to that"))
        }
        (None, None) => {}
    }
    notes.extend(
        caller.panic.iter().map(|panic| format!("it panics on some inputs, such as {panic}; {narrow}")),
    );
    let is_barren = findings.patterns == 0;
    notes.extend(match &job.pattern {
        _ if findings.stopped => Some(format!("the search was cut short after {:?}; raise --time-limit", settings.time_limit)),
        _ if findings.constant => Some(format!("it gave the same output for every input, so any relation would be empty; {narrow}")),
        Some(Pattern { dmo, .. }) if is_barren && caller.unchanged > 100 => {
            Some(format!("`{dmo}` changes no input: `eq(f)` holds trivially, and a test of it would fail as checking nothing"))
        }
        Some(Pattern { dmo, .. }) if is_barren => {
            Some(format!("`{dmo}` gave too few groups: its follow-ups leave the domain, or give no finite output"))
        }
        None if findings.usable_sources == 0 && caller.non_finite.is_none() => {
            Some(format!("it returned `None` or `Err` for every input drawn; {narrow}"))
        }
        None if is_barren && findings.usable_sources > 0 => Some("no operator suits its parameters; give one with --dmo".to_owned()),
        _ => None,
    });
    notes
}

fn verify_all(workshop: &mut Workshop, discoveries: &mut [Discovery], settings: &Settings) -> Result<()> {
    let (mut orders, mut trials) = (Vec::new(), Vec::new());
    for (owner, discovery) in discoveries.iter_mut().enumerate() {
        for candidate in std::mem::take(&mut discovery.candidates) {
            let forms = [Some(candidate.clone()), candidate.fallback.map(|it| *it)].into_iter().flatten();
            let order = |form: Candidate| {
                orders.push(Order { function: discovery.function, arguments: Some(form.arguments()) });
                (form, orders.len() - 1)
            };
            trials.push((owner, discovery.pace, forms.map(order).collect::<Vec<_>>()));
        }
    }
    let spinner = ui::spinner(format!("building {}", ui::count(trials.len(), "candidate")));
    let tests = workshop.build(&orders)?;
    drop(spinner);

    let bar = ui::progress("verifying", trials.len());
    // The first form that holds, else the last that nearly does.
    let verdicts = jobs::map(&trials, |(_, pace, forms)| {
        let mut best = None;
        for (candidate, test) in
            forms.iter().filter_map(|(it, order)| Some((it, tests[*order].as_ref().ok()?)))
        {
            match verify(test, settings.search.seed, settings.cases, *pace, settings.timeout) {
                Judgement::Fails => {}
                judgement => best = Some((candidate.clone(), judgement)),
            }
            if matches!(best, Some((_, Judgement::Holds(_)))) {
                break;
            }
        }
        bar.inc(1);
        best
    });
    let mut refused = vec![Vec::new(); discoveries.len()];
    for ((owner, _, forms), verdict) in trials.iter().zip(verdicts) {
        let discovery = &mut discoveries[*owner];
        match verdict {
            Some((candidate, Judgement::Holds(evidence))) => {
                discovery.relations.push(Judged { candidate, evidence })
            }
            Some((candidate, Judgement::NearMiss(evidence))) => {
                discovery.near_misses.push(Judged { candidate, evidence })
            }
            _ => refused[*owner].extend(tests[forms[0].1].as_ref().err().map(|error| (&forms[0].0, error))),
        }
    }
    for (discovery, refused) in discoveries.iter_mut().zip(refused) {
        discovery.notes.extend(refused.first().map(|(Candidate { dmo, rel, .. }, error)| {
            let count = ui::count(refused.len(), "candidate");
            format!("{count} did not compile, such as `{dmo} => {rel}`: {}", error.message)
        }));
    }
    Ok(())
}

impl<'a> Discovery<'a> {
    fn new(function: &'a Function) -> Self {
        let (relations, near_misses, notes, candidates) = Default::default();
        Self { function, relations, near_misses, notes, problem: None, candidates, pace: Duration::ZERO }
    }

    fn record(&mut self, result: Result<Searched, Problem>) {
        fn add_new<T: PartialEq>(known: &mut Vec<T>, found: Vec<T>) {
            known.extend(found.into_iter().filter(|it| !known.contains(it)).collect::<Vec<_>>());
        }
        match result {
            Ok(searched) => {
                add_new(&mut self.candidates, searched.candidates);
                add_new(&mut self.notes, searched.notes);
                self.pace = self.pace.max(searched.pace);
            }
            Err(problem) => drop(self.problem.get_or_insert(problem)),
        }
    }

    /// Drops what is redundant, and ranks the rest.
    fn tidy(&mut self, all: bool) {
        let holding: Vec<Candidate> = self.relations.iter().map(|it| it.candidate.clone()).collect();
        let missed: Vec<Candidate> = self.near_misses.iter().map(|it| it.candidate.clone()).collect();
        let is_implied = |by: &[Candidate], it: &Candidate| by.iter().any(|other| other.implies(it));
        self.relations.retain(|it| {
            !is_implied(&holding, &it.candidate) || (all && it.candidate.form == Form::Inequality)
        });
        // An inequality that fails where an equality or its own piece explains why is no sign of a bug.
        let has_piece = |it: &Candidate| {
            it.form == Form::Inequality
                && holding.iter().any(|other| other.dmo == it.dmo && other.when.is_some() && all)
        };
        // A piece that fails is more likely to have a wrong edge than to show a bug.
        self.near_misses.retain(|Judged { candidate, .. }| {
            candidate.when.is_none()
                && !is_implied(&holding, candidate)
                && !is_implied(&missed, candidate)
                && !has_piece(candidate)
        });
        search::rank(&mut self.relations);
        search::rank(&mut self.near_misses);
        // The plainest relation gives the plainest counterexample.
        self.near_misses.sort_by_key(|it| (it.candidate.form, it.candidate.complexity));
    }

    /// Whether the function has this relation already.
    pub fn has(&self, candidate: &Candidate) -> bool {
        let same = |a: &str, b: &str| {
            a.split_whitespace().collect::<String>() == b.split_whitespace().collect::<String>()
        };
        self.function.relations().any(|test| {
            same(&test.dmo, &candidate.dmo)
                && same(&test.rel, &candidate.rel)
                && candidate
                    .when
                    .as_ref()
                    .map_or(test.when.is_empty(), |when| test.when.iter().any(|it| same(it, when)))
        })
    }
}
