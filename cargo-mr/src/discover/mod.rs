//! Discovery: drives the search of `mr-analysis` through the user's test programs, and verifies what it
//! proposes by compiling each candidate as a real attribute in a scratch copy.

mod caller;
mod inputs;
mod outputs;
mod patterns;
mod prepare;
mod search;
mod types;
mod verify;
mod workshop;

use std::time::Duration;

use anyhow::Result;
use mr_analysis::discovery::{Candidate, Form, Options, rank};
use serde::Serialize;

use crate::workspace::{Function, Workspace};
use crate::{jobs, ui};
pub use patterns::Given;
use prepare::prepare;
use search::{Searched, search_one};
pub use verify::Miss;
use verify::verify_all;
use workshop::Workshop;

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

pub fn discover<'a>(
    workspace: &Workspace,
    functions: &'a [Function],
    settings: &Settings,
) -> Result<Vec<Discovery<'a>>> {
    let mut discoveries: Vec<Discovery> = functions.iter().map(Discovery::new).collect();
    let mut workshop = Workshop::new(workspace);
    let jobs = prepare(workspace, &mut workshop, &mut discoveries, settings)?;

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
        rank(&mut self.relations);
        rank(&mut self.near_misses);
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
