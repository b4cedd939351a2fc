//! Verifying a candidate through the attribute itself, on groups that the search has not seen.

use std::time::{Duration, Instant};

use super::caller::{call_text, launch, shorten};
use crate::project::Test;
use crate::protocol::{CallRole, Failure, Request, RunResult, RunVerdict, Session, Style, TestRun, Verdict};

/// A relation with more support than this, but not full, is a near miss.
const NEAR: f64 = 0.95;
/// Most false candidates fail within this many groups, which also show how fast the test runs.
const FIRST_GROUPS: u64 = 256;
const SUPPORT_DRAWS: u64 = 4000;
/// `cargo test` fails below 1 group in 1,000 draws, so a relation must stay well clear of that.
const MOST_DRAWS_A_GROUP: u64 = 250;
/// A slow function is verified on fewer groups, as `cargo test` will check fewer too.
const PATIENCE: Duration = Duration::from_secs(5);

pub enum Judgement {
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

/// `pace` is roughly how long one group takes.
pub fn verify(test: &Test, seed: u64, cases: u64, pace: Duration, timeout: Duration) -> Judgement {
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
