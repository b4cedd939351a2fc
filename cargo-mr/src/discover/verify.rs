//! Verifying a candidate through the attribute itself, on groups that the search has not seen.

use std::time::{Duration, Instant};

use anyhow::Result;
use mr_analysis::discovery::Candidate;

use super::caller::{call_text, launch};
use super::workshop::{Order, Workshop};
use super::{Discovery, Judged, Settings};
use crate::driver::{Failure, Session};
use crate::protocol::{CallRole, Request, RunResult, RunVerdict, Style, TestRun, Verdict};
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
const PATIENCE: Duration = Duration::from_secs(5);

enum Judgement {
    /// On this many groups.
    Holds(u64),
    NearMiss(Miss),
    Fails,
}

pub struct Miss {
    pub held: u64,
    pub groups: u64,
    /// The calls of the simplest counterexample.
    pub calls: Vec<(CallRole, String)>,
}

/// Sorts each function's candidates into relations and near misses, and drops the rest.
pub fn verify_all(workshop: &mut Workshop, discoveries: &mut [Discovery], settings: &Settings) -> Result<()> {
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
    let spinner = ui::spinner(format!("building {}", text::count(trials.len(), "candidate")));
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
            let count = text::count(refused.len(), "candidate");
            format!("{count} did not compile, such as `{dmo} => {rel}`: {}", error.message)
        }));
    }
    Ok(())
}

/// `pace` is roughly how long one group takes.
fn verify(test: &Test, seed: u64, cases: u64, pace: Duration, timeout: Duration) -> Judgement {
    let mut session = Session::new(test, launch(timeout + 4 * PATIENCE + pace * 8 * FIRST_GROUPS as u32));
    // The search made its draws from `seed`.
    judge(&mut session, test, !seed, cases).unwrap_or(Judgement::Fails)
}

fn judge(session: &mut Session, test: &Test, seed: u64, cases: u64) -> Result<Judgement, Failure> {
    let start = Instant::now();
    let first = session.test(&TestRun::new(seed, cases.min(FIRST_GROUPS)))?;
    let affordable = (FIRST_GROUPS as f64 * PATIENCE.div_duration_f64(start.elapsed())) as u64;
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
                groups.extend(session.draw(
                    seed,
                    draws as usize / 2,
                    &Request { style, ..Request::default() },
                )?);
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
