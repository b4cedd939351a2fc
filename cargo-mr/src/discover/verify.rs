//! Verifying a candidate through the attribute itself, on groups that the search has not seen.

use std::time::{Duration, Instant};

use anyhow::Result;
use mr_analysis::discovery::Candidate;
use mr_runtime::wire::{CallRole, Request, RunResult, RunVerdict, Style, TestRun, Verdict};

use super::connection::call_text;
use super::trial::{Trial, TrialBuilder};
use super::{Discovery, Settings, Verified};
use crate::driver::{Failure, Launch, Session};
use crate::text::shorten;
use crate::workspace::Test;
use crate::{jobs, text, ui};

/// A relation with more support than this, but not full, is a near miss.
const NEAR: f64 = 0.95;
/// Most false candidates fail within this many groups, which also show how fast the test runs.
const FIRST_GROUPS: u64 = 256;
const SUPPORT_DRAWS: u64 = 4000;
/// `cargo test` fails below 1 group in 1,000 draws, so a relation must stay well clear of that.
const MOST_DRAWS_A_GROUP: u64 = 250;
/// A slow function is verified on fewer groups, as `cargo test` will check fewer too.
const TIME_TO_VERIFY: Duration = Duration::from_secs(5);

/// One candidate to verify.
struct Verification {
    /// The index of its [`Discovery`].
    owner: usize,
    pace: Duration,
    /// The candidate and then its fallback, each with the index of its [`Trial`].
    forms: Vec<(Candidate, usize)>,
}

enum Judgement {
    /// On this many groups.
    Holds(u64),
    NearMiss(Miss),
    Fails,
}

/// How a near miss fails: rarely, and on this counterexample.
pub struct Miss {
    pub held: u64,
    pub groups: u64,
    /// The calls of the simplest counterexample.
    pub calls: Vec<(CallRole, String)>,
}

/// Sorts each function's candidates into relations and near misses, and drops the rest.
pub fn verify_all(
    builder: &mut TrialBuilder,
    discoveries: &mut [Discovery],
    settings: &Settings,
) -> Result<()> {
    let (mut trials, mut pending) = (Vec::new(), Vec::new());
    for (owner, discovery) in discoveries.iter_mut().enumerate() {
        for candidate in std::mem::take(&mut discovery.candidates) {
            let mut forms = Vec::new();
            for form in std::iter::once(candidate.clone()).chain(candidate.fallback.map(|it| *it)) {
                trials.push(Trial {
                    function: discovery.function,
                    arguments: Some(form.arguments()),
                    inherited: None,
                });
                forms.push((form, trials.len() - 1));
            }
            pending.push(Verification { owner, pace: discovery.pace, forms });
        }
    }
    let spinner = ui::spinner(format!("building {}", text::count(pending.len(), "candidate")));
    let tests = builder.build(&trials)?;
    drop(spinner);

    // The first form that holds, else the last that nearly does.
    let best_form = |entry: &Verification| {
        let mut best = None;
        for (form, trial) in &entry.forms {
            let Ok(test) = &tests[*trial] else { continue };
            match verify(test, entry.pace, settings) {
                Judgement::Fails => {}
                holds @ Judgement::Holds(_) => return Some((form.clone(), holds)),
                near_miss => best = Some((form.clone(), near_miss)),
            }
        }
        best
    };
    let mut results = jobs::map_with_progress("verifying", &pending, best_form);
    jobs::confirm(
        pending.iter().zip(&mut results),
        |it| !matches!(it, Some((_, Judgement::Holds(_)))),
        best_form,
    );
    let mut refused = vec![Vec::new(); discoveries.len()];
    for (Verification { owner, forms, .. }, result) in pending.iter().zip(results) {
        let (discovery, (form, trial)) = (&mut discoveries[*owner], &forms[0]);
        match result {
            Some((candidate, Judgement::Holds(groups))) => discovery.add_relation(candidate, groups),
            Some((candidate, Judgement::NearMiss(result))) => {
                discovery.near_misses.push(Verified { candidate, result })
            }
            _ => refused[*owner].extend(tests[*trial].as_ref().err().map(|error| (form, error))),
        }
    }
    for (discovery, refused) in discoveries.iter_mut().zip(refused) {
        discovery.notes.extend(refused.first().map(|(Candidate { dmo, rel, .. }, error)| {
            let count = text::count(refused.len(), "candidate");
            format!("{count} did not compile, such as `{dmo} => {rel}`: {}", error.message)
        }));
    }
    Ok(())
}

/// `pace` is roughly how long one group takes.
fn verify(test: &Test, pace: Duration, settings: &Settings) -> Judgement {
    let timeout = settings.timeout + 4 * TIME_TO_VERIFY + pace * 8 * FIRST_GROUPS as u32;
    let mut session = Session::new(test, Launch::with_timeout(timeout));
    // The search made its draws from `seed`.
    judge(&mut session, test, !settings.search.seed, settings.cases).unwrap_or(Judgement::Fails)
}

fn judge(session: &mut Session, test: &Test, seed: u64, cases: u64) -> Result<Judgement, Failure> {
    let start = Instant::now();
    let first = session.test(&TestRun::with_evidence(seed, cases.min(FIRST_GROUPS)))?;
    let affordable = (FIRST_GROUPS as f64 * TIME_TO_VERIFY.div_duration_f64(start.elapsed())) as u64;
    let draws_a_group = 1 + first.skipped.iter().map(|(_, count)| count).sum::<u64>() / first.checked.max(1);
    let result = match first.verdict {
        RunVerdict::Held if draws_a_group > MOST_DRAWS_A_GROUP => return Ok(Judgement::Fails),
        RunVerdict::Held if cases > first.checked => {
            // `cargo test` too checks fewer groups when most draws are skipped.
            let cases = (cases / draws_a_group.div_ceil(4)).min(affordable).max(FIRST_GROUPS);
            session.test(&TestRun::new(seed, cases))?
        }
        _ => first,
    };
    Ok(match result.verdict {
        RunVerdict::Held => Judgement::Holds(result.checked),
        RunVerdict::Violated | RunVerdict::Panicked => {
            let draws = (SUPPORT_DRAWS * draws_a_group.min(10)).min(affordable.max(FIRST_GROUPS));
            // The usual draws favour the body's literals so much that, on them alone, a fault at one value
            // can bring the support below that of a near miss.
            let mut groups = Vec::new();
            for style in [Style::Mixed, Style::Uniform] {
                let request = Request { style, ..Request::default() };
                groups.extend(session.draw(seed, draws as usize / 2, &request)?);
            }
            let count =
                |wanted: &[Verdict]| groups.iter().filter(|it| wanted.contains(&it.verdict)).count() as u64;
            let (held, failed) = match count(&[Verdict::Violated, Verdict::Panicked]) {
                0 => (result.checked, 1),
                failed => (count(&[Verdict::Held, Verdict::Excused]), failed),
            };
            let miss = Miss { held, groups: held + failed, calls: calls(test, &result) };
            if miss.support() > NEAR { Judgement::NearMiss(miss) } else { Judgement::Fails }
        }
        RunVerdict::Unchecked | RunVerdict::Error => Judgement::Fails,
    })
}

fn calls(test: &Test, result: &RunResult) -> Vec<(CallRole, String)> {
    let Some(group) = &result.group else { return Vec::new() };
    let ending = |output: &Option<String>| match output {
        Some(output) => format!("= {}", shorten(output)),
        None => format!("panicked: {}", shorten(&group.message)),
    };
    let texts = group
        .calls
        .iter()
        .map(|it| (it.role, format!("{} {}", call_text(test, &it.arguments), ending(&it.output))));
    texts.collect()
}

impl Miss {
    pub fn support(&self) -> f64 {
        self.held as f64 / self.groups as f64
    }
}
