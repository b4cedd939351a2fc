//! One search, and what the user should know about how it went.

use std::time::Duration;

use mr_analysis::discovery::{self as search, Candidate, Findings, Pattern, View};

use super::caller::Caller;
use super::prepare::Job;
use super::{Problem, Settings};
use crate::text;
use crate::workspace::Test;

/// A function that takes longer than this for a group gets a smaller sample.
const SLOW: Duration = Duration::from_millis(5);

pub const ALWAYS_REFUSED: &str = "it returned `None` or `Err` for every input drawn";
pub const NO_OPERATOR: &str = "no operator suits its parameters; give one with --dmo";

/// What one search proposes.
pub struct SearchResult {
    pub candidates: Vec<Candidate>,
    pub notes: Vec<String>,
    /// The note for the case that nothing holds, and no other note says why.
    pub if_nothing: String,
    pub pace: Duration,
}

pub fn search_one(job: &Job, test: &Test, settings: &Settings) -> Result<SearchResult, Problem> {
    let mut caller = Caller::new(test, &job.names, settings)?;
    let (signature, mut options) = (caller.signature.clone(), settings.search.clone());
    if caller.pace > SLOW {
        options.sample_size /= 4;
    }
    let findings = match &job.pattern {
        Some(pattern) => search::explore(&mut caller, &signature, pattern, &options),
        None => {
            let mut laws = caller.laws(&job.names, &[], &options);
            let mut findings = search::discover(&mut caller, &signature, &options);
            if caller.non_finite.is_some() {
                laws.iter_mut().for_each(|law| law.keep_to(&findings.defined));
            }
            findings.patterns += laws.len();
            findings.candidates.splice(..0, laws);
            findings
        }
    };
    match caller.problem.take() {
        Some(problem) => Err(problem),
        None => Ok(SearchResult {
            notes: notes(&caller, &findings, job, settings),
            if_nothing: if_nothing(&caller, &findings),
            pace: caller.pace,
            candidates: findings.candidates,
        }),
    }
}

fn if_nothing(caller: &Caller, findings: &Findings) -> String {
    let tried = text::count(findings.patterns, "change");
    if caller.signature.views.iter().all(View::is_opaque) {
        return format!(
            "none of {tried} of the input leaves the output as it is, and its `Debug` text shows no number or \
             length that a formula could use; search a small function that returns one part of it"
        );
    }
    format!(
        "no law and no formula held for any of {tried} of the input; a tighter `domain` may help, or a change of \
         your own with --dmo, or `cargo mr design` if the specification has a rule"
    )
}

fn notes(caller: &Caller, findings: &Findings, job: &Job, settings: &Settings) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(caller.printed().map(|line| format!("it prints, and that is not shown here: {line:?}")));
    notes.extend(caller.confined().iter().filter(|_| job.pattern.is_none()).map(|input| {
        format!("no operator is tried on `{input}`, which could leave its `source`; give it a `domain` in its place")
    }));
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
    let has_no_pattern = findings.patterns == 0;
    notes.extend(match &job.pattern {
        _ if findings.stopped => Some(format!("the search was cut short after {:?}; raise --time-limit", settings.time_limit)),
        _ if findings.constant => Some(format!("it gave the same output for every input, so any relation would be empty; {narrow}")),
        Some(Pattern { dmo, .. }) if has_no_pattern && caller.unchanged > 100 => {
            Some(format!("`{dmo}` changes no input: `eq(f)` holds trivially, and a test of it would fail as checking nothing"))
        }
        Some(Pattern { dmo, .. }) if has_no_pattern => {
            Some(format!("`{dmo}` gave too few groups: its follow-ups leave the domain, or give no finite output"))
        }
        None if findings.usable_sources == 0 && caller.non_finite.is_none() => {
            Some(format!("{ALWAYS_REFUSED}; {narrow}"))
        }
        None if has_no_pattern && findings.usable_sources > 0 && caller.non_finite.is_none() => Some(NO_OPERATOR.to_owned()),
        _ => None,
    });
    notes
}
