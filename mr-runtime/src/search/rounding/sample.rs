//! The sample of groups that shows how large each comparison's floats usually are.

use crate::compare::gaps::GapRule;
use crate::compare::scales::{Scales, Survey};
use crate::exec::{Calls, Case, Executor, Mode, Purpose, Start};
use crate::tape::style::Style;
use crate::value::Value;
use std::time::{Duration, Instant};

/// How many groups the rule is based on, and how many give a first bound.
pub(super) const FULL: u64 = 1024;
pub(super) const GLANCE: u64 = 16;

/// The seed is not the run's, so that a replayed group gets the verdict that it had.
const SEED: u64 = 0x5ca1e;
/// A function that is slow or returns very many floats gets a smaller sample.
const TIME: Duration = Duration::from_secs(2);
const MOST_GAPS: usize = 1 << 20;
const DRAWS_PER_GROUP: u64 = 50;

/// What a sample of this many groups shows. A known output is judged by itself, so it has none.
pub(super) fn scales<'e>(executor: &'e mut Executor, groups: u64) -> &'e Scales {
    // `cases` is how a user says that calls are dear.
    let groups = groups.min(executor.settings.cases.unwrap_or(FULL).max(GLANCE));
    if !executor.scales.contains_key(&groups) {
        let is_known = executor.test.purpose == Purpose::Special;
        let scales = if is_known { Scales::new() } else { take(executor, groups) };
        executor.scales.insert(groups, scales);
    }
    &executor.scales[&groups]
}

fn take(executor: &mut Executor, groups: u64) -> Scales {
    let (random_state, sampling) = (executor.source.random_state(), executor.sampling);
    executor.source.reseed(SEED);
    executor.sampling.uniform = false;
    let (mut survey, started, mut taken, mut gaps) = (Survey::default(), Instant::now(), 0, 0);
    // The sweep at the start of a run is no ordinary mix of draws.
    for draw in Style::SWEEP_GROUPS..Style::SWEEP_GROUPS + DRAWS_PER_GROUP * groups {
        let mode = Mode { gaps: GapRule::Survey, ..Mode::default() };
        let run = executor.run(&Start::Fresh { draw, example: 0 }, mode);
        survey.add(&run.gaps, || output_size(executor, run.case()));
        taken += u64::from(!run.gaps.is_empty());
        gaps += run.gaps.len();
        if taken == groups || gaps > MOST_GAPS || started.elapsed() > TIME {
            break;
        }
    }
    executor.source.set_random_state(random_state);
    executor.sampling = sampling;
    survey.scales()
}

/// The largest finite float that the source's output shows.
fn output_size(executor: &mut Executor, case: Case) -> f64 {
    let run = executor.run(&Start::Replay(case), Mode { calls: Calls::Source, ..Mode::logged() });
    let text = run.log.calls.first().and_then(|call| call.output.as_deref()).unwrap_or_default();
    let floats = crate::value::literals(text).into_iter().filter_map(|literal| match literal {
        Value::Float(float) if float.is_finite() => Some(float.abs()),
        _ => None,
    });
    floats.fold(0.0, f64::max)
}
