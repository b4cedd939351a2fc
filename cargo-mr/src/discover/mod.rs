//! Discovery: drives the search of `mr-analysis` through the user's test programs, and verifies what it
//! proposes by compiling each candidate as a real attribute in a scratch copy.

mod beyond;
mod caller;
mod check;
mod choice;
mod connection;
mod inputs;
mod laws;
mod names;
mod near_miss;
mod offer;
mod outputs;
mod patterns;
mod prepare;
mod search;
mod sources;
mod trial;
mod verify;

use std::time::Duration;

use anyhow::Result;
use mr_analysis::discovery::{Candidate, Options};
use serde::Serialize;

use crate::jobs;
use crate::score::Strength;
use crate::workspace::{Function, Workspace};
pub use near_miss::Miss;
pub use patterns::{Given, spellings_of};
use prepare::prepare;
use search::{SearchResult, search_one};
pub use sources::inherited;
pub use trial::{Trial, TrialBuilder};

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
    /// Whether mutants may be built and run, to rank the relations.
    pub mutants: bool,
}

impl Settings {
    /// Whether every relation that holds is offered. The user who gives a pattern wants all there is to say of it.
    fn keeps_all(&self) -> bool {
        self.search.all || !self.given.is_empty()
    }
}

/// What was found out about one function.
pub struct Discovery<'a> {
    pub function: &'a Function,
    /// Ranked, best first.
    pub relations: Vec<Verified<Held>>,
    /// What they make of the function's mutants, if those have run.
    pub strength: Option<Strength>,
    /// How many further candidates passed the screening, and were not chosen.
    pub omitted: usize,
    pub near_misses: Vec<Verified<Miss>>,
    pub notes: Vec<String>,
    /// Why the function could not be searched.
    pub problem: Option<Problem>,
    /// What each trial and candidate takes over from the function's relations.
    inherited: Option<String>,
    /// Proposed by the search, and not yet verified.
    candidates: Vec<Candidate>,
    /// A note for the case that no relation is offered, and one for the case that some are.
    if_nothing: Option<String>,
    if_any: Option<String>,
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
    laws::propose(workspace, &mut builder, &mut discoveries, &jobs, settings);
    let holding = verify::screen_all(&mut builder, &mut discoveries, settings)?;
    offer::offer_all(workspace, &mut discoveries, holding, settings)?;
    for Discovery { relations, notes, problem, if_nothing, if_any, .. } in &mut discoveries {
        if !relations.is_empty() {
            notes.extend(if_any.take());
        } else if problem.is_none() && notes.is_empty() {
            notes.extend(if_nothing.take());
        }
    }
    Ok(discoveries)
}

impl<'a> Discovery<'a> {
    fn new(function: &'a Function) -> Self {
        let (relations, near_misses, notes, candidates) = Default::default();
        Self {
            function,
            relations,
            strength: None,
            omitted: 0,
            near_misses,
            notes,
            problem: None,
            inherited: None,
            candidates,
            if_nothing: None,
            if_any: None,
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
                self.if_nothing = Some(found.if_nothing);
                self.pace = self.pace.max(found.pace);
            }
            Err(problem) => drop(self.problem.get_or_insert(problem)),
        }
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
