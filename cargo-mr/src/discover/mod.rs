//! Discovery: drives the search of `mr-analysis` through the user's test programs, and verifies what it
//! proposes by compiling each candidate as a real attribute in a scratch copy.

mod caller;
mod connection;
mod inputs;
mod laws;
mod names;
mod patterns;
mod prepare;
mod search;
mod sources;
mod trial;
mod verify;

use std::time::Duration;

use anyhow::Result;
use mr_analysis::discovery::{Candidate, Form, Options, rank};
use serde::Serialize;

use crate::jobs;
use crate::workspace::{Function, Workspace};
pub use patterns::Given;
use prepare::prepare;
use search::{SearchResult, search_one};
use trial::TrialBuilder;
pub use verify::Miss;
use verify::verify_all;

/// How to search and verify.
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
    /// Ranked, best first.
    pub relations: Vec<Verified<Held>>,
    pub near_misses: Vec<Verified<Miss>>,
    pub notes: Vec<String>,
    /// Why the function could not be searched.
    pub problem: Option<Problem>,
    /// What each trial and candidate takes over from the function's relations.
    inherited: Option<String>,
    /// Proposed by the search, and not yet verified.
    candidates: Vec<Candidate>,
    /// How long one group takes.
    pace: Duration,
}

/// A candidate that was compiled as an attribute and run on fresh groups.
pub struct Verified<T> {
    pub candidate: Candidate,
    pub result: T,
}

/// The result for a candidate that held in every group.
pub struct Held {
    pub groups: u64,
    pub status: SourceStatus,
}

/// Whether a discovered relation is in the user's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceStatus {
    New,
    /// The function had it already.
    Present,
    Written,
    Declined,
}

/// Why a function cannot be searched.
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

impl<T> AsRef<Candidate> for Verified<T> {
    fn as_ref(&self) -> &Candidate {
        &self.candidate
    }
}

impl<T> AsMut<Candidate> for Verified<T> {
    fn as_mut(&mut self) -> &mut Candidate {
        &mut self.candidate
    }
}

/// Finds the relations of each of `functions`.
pub fn discover<'a>(
    workspace: &Workspace,
    functions: &'a [Function],
    settings: &Settings,
) -> Result<Vec<Discovery<'a>>> {
    let mut discoveries: Vec<Discovery> = functions.iter().map(Discovery::new).collect();
    let mut builder = TrialBuilder::new(workspace);
    let jobs = prepare(workspace, &mut builder, &mut discoveries, settings)?;

    let mut results =
        jobs::map_with_progress("searching", &jobs, |(job, test)| search_one(job, test, settings));
    jobs::confirm(jobs.iter().zip(&mut results), Result::is_err, |(job, test)| {
        search_one(job, test, settings)
    });
    for ((job, _), result) in jobs.iter().zip(results) {
        discoveries[job.owner].record(result);
    }
    verify_all(&mut builder, &mut discoveries, settings)?;
    discoveries.iter_mut().for_each(|discovery| discovery.tidy(settings.search.all));
    Ok(discoveries)
}

impl<'a> Discovery<'a> {
    fn new(function: &'a Function) -> Self {
        let (relations, near_misses, notes, candidates) = Default::default();
        Self {
            function,
            relations,
            near_misses,
            notes,
            problem: None,
            inherited: None,
            candidates,
            pace: Duration::ZERO,
        }
    }

    /// For a function that could not even be called.
    pub fn refused(function: &'a Function, why: &str) -> Self {
        Self { problem: Some(ProblemKind::Unusable.because(why.to_owned())), ..Self::new(function) }
    }

    fn record(&mut self, result: Result<SearchResult, Problem>) {
        fn add_new<T: PartialEq>(known: &mut Vec<T>, mut found: Vec<T>) {
            found.retain(|it| !known.contains(it));
            known.append(&mut found);
        }
        match result {
            Ok(mut found) => {
                found.candidates.iter_mut().for_each(|candidate| candidate.inherit(&self.inherited));
                add_new(&mut self.candidates, found.candidates);
                add_new(&mut self.notes, found.notes);
                self.pace = self.pace.max(found.pace);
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
        // With `all`, a relation that holds on a piece of the domain explains why an inequality fails outside it.
        let has_piece = |it: &Candidate| {
            it.form == Form::Inequality
                && holding.iter().any(|other| other.dmo == it.dmo && other.when.is_some() && all)
        };
        // A piece that fails is more likely to have a wrong edge than to show a bug.
        self.near_misses.retain(|Verified { candidate, .. }| {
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

    fn add_relation(&mut self, candidate: Candidate, groups: u64) {
        let status = if self.has(&candidate) { SourceStatus::Present } else { SourceStatus::New };
        self.relations.push(Verified { candidate, result: Held { groups, status } });
    }

    /// How many of the relations have this status.
    pub fn count(&self, status: SourceStatus) -> usize {
        self.relations.iter().filter(|it| it.result.status == status).count()
    }

    /// Whether the function has this relation already.
    fn has(&self, candidate: &Candidate) -> bool {
        let same =
            |a: &str, b: &str| a.replace(char::is_whitespace, "") == b.replace(char::is_whitespace, "");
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
