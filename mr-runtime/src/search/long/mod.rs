//! The groups with long strings and collections, which follow the ordinary ones.
//!
//! They climb a `ladder` of lengths for as long as the `stopwatch` finds them cheap. Nobody asked for such lengths, so
//! `excuse` spares the function a number that runs out of room. They have a thread of their own: its stack suits a deep
//! recursion, and it can be left behind if the cost explodes without warning, as that of a backtracking search does.

mod excuse;
mod ladder;
mod stopwatch;

pub(super) use excuse::excuse;

use super::{Plan, Stage, Tally, Trace, judge};
use crate::base::random::{RandomState, scrambled};
use crate::base::skip::Skip;
use crate::exec::{Case, Execution, Executor, Mode, Outcome, Start};
use crate::tape::stretch::{Lists, Stretch};
use ladder::Rung;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use stopwatch::Stopwatch;

/// The message of the panic with which `cargo mr score` ends a call that takes too many steps.
pub const OUT_OF_STEPS: &str = "cargo mr: out of steps";

/// A group is cheap if it takes no longer than this, and a little for each choice.
const CHEAP: Duration = Duration::from_millis(40);
const CHEAP_FOR_CHOICE: Duration = Duration::from_micros(10);
/// Where steps are counted, the clock is only for the code that counts none.
const SLOWER_IF_COUNTED: u32 = 5;
/// A group that has run this long is left behind.
pub(crate) const PATIENCE: Duration = Duration::from_secs(4);
/// The climb ends after this many lengths in a row at which no call returned, since the cost is then unknown.
const MOST_MISSES: usize = 3;
const DRAWS_PER_GROUP: usize = 6;

/// Whether a run ends with long inputs, and what tells that they have become too costly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongInputs {
    None,
    Timed,
    /// A panic that says [`OUT_OF_STEPS`].
    Counted,
}

/// What became of the long groups.
#[derive(Default)]
pub(crate) struct LongRun {
    pub(crate) tally: Tally,
    /// The most items in a group that was checked.
    pub(crate) longest: usize,
    pub(super) longest_case: Case,
    /// The length of the group that did not end.
    pub(crate) left_behind: Option<usize>,
    /// The outputs of each group, as far as they could be read.
    pub(super) glimpses: Vec<Vec<Option<String>>>,
    pub(super) failure: Option<(Outcome, Case)>,
}

/// What the two threads share.
#[derive(Default)]
struct Shared {
    run: LongRun,
    length: usize,
    is_over: bool,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn run(executor: &mut Executor, plan: &Plan) -> LongRun {
    if plan.long_inputs == LongInputs::None || executor.sampling.uniform || !executor.source.open_lists.exist
    {
        return LongRun::default();
    }
    let rungs = ladder::rungs(&executor.source.constants.lengths, plan.groups);
    // Enough for a few large frames to each item. Only what is used takes memory.
    let stack_size = (16 << 20) + 4096 * rungs.last().map_or(0, |rung| rung.length);
    let shared = Arc::new(Mutex::new(Shared::default()));
    let (seed, is_counted, own) = (plan.seed, plan.long_inputs == LongInputs::Counted, Arc::clone(&shared));
    let trace = plan.trace;
    let is_left_behind = executor.run_aside(stack_size, PATIENCE, move |executor| {
        Climb { executor, shared: &own, seed, is_counted, trace, last_good: None }.climb(&rungs);
    });
    let mut shared = lock(&shared);
    shared.is_over = true;
    LongRun { left_behind: is_left_behind.then_some(shared.length), ..std::mem::take(&mut shared.run) }
}

/// The work of the long groups' thread.
struct Climb<'c, 'e> {
    executor: &'c mut Executor<'e>,
    shared: &'c Mutex<Shared>,
    seed: u64,
    is_counted: bool,
    trace: Option<Trace>,
    /// How the last group that returned was drawn. A `when` that let it pass may let a longer one of its kind pass.
    last_good: Option<(u64, Lists)>,
}

/// What one group tells of its length.
struct Step {
    /// Whether a list had that length, and the calls returned.
    has_returned: bool,
    cost: Duration,
}

impl Climb<'_, '_> {
    fn climb(&mut self, rungs: &[Rung]) -> Option<()> {
        let mut misses = 0;
        for rung in rungs {
            misses = if self.try_rung(rung)? { 0 } else { misses + 1 };
            (misses < MOST_MISSES).then_some(())?;
        }
        Some(())
    }

    /// Says whether any call returned at this length. `None` ends the climb.
    fn try_rung(&mut self, &Rung { length, groups }: &Rung) -> Option<bool> {
        // Each length has its own seed, so what is drawn there does not depend on the time that others took.
        let mut random = RandomState(scrambled(self.seed) ^ length as u64);
        let (mut returned, mut spent) = (0, Duration::ZERO);
        for draw in 0..groups * DRAWS_PER_GROUP {
            let lists = match draw % 3 {
                0 => Lists::Outer,
                2 if self.executor.source.open_lists.nest => Lists::Inner,
                _ => Lists::SomeOuter,
            };
            let repeated = self.last_good.filter(|_| returned == 0 && draw == DRAWS_PER_GROUP - 1);
            let (seed, lists) = repeated.unwrap_or((random.next_bits(), lists));
            let step = self.try_group(seed, Stretch { length, lists })?;
            spent += step.cost;
            if step.has_returned {
                self.last_good = Some((seed, lists));
                returned += 1;
            }
            if returned == groups || spent > 2 * self.limit(length * groups) {
                break;
            }
        }
        Some(returned > 0)
    }

    fn try_group(&mut self, seed: u64, stretch: Stretch) -> Option<Step> {
        Some(lock(self.shared)).filter(|shared| !shared.is_over)?.length = stretch.length;
        self.executor.source.reseed(seed);
        let stopwatch = Stopwatch::start();
        let mode = Mode { glimpses: true, log: self.trace.is_some(), ..Mode::default() };
        let mut execution = judge(self.executor, &Start::Long(stretch), mode);
        let cost = stopwatch.elapsed();
        if matches!(&execution.outcome, Outcome::Panicked(_, panic) if panic.message == OUT_OF_STEPS) {
            return None;
        }
        let has_returned = execution.tape.longest_open_list() >= stretch.length
            && matches!(
                execution.outcome,
                Outcome::Held | Outcome::Excused(_) | Outcome::Violated | Outcome::Skipped(Skip::NoOutputs)
            );
        if let Some(outcome) = excuse(self.executor, &execution) {
            execution.outcome = outcome;
        }
        // A group that was left behind belongs to no run.
        if let Some(trace) = self.trace
            && let shared = lock(self.shared)
            && !shared.is_over
        {
            trace(&execution, Stage::Long);
        }
        let (case, limit) = (execution.case(), self.limit(execution.tape.choices.len()));
        self.count(execution)?;
        // Other programs or the search for rounding may have taken the time, so a costly group is timed again.
        let cost = if cost <= limit || cost > PATIENCE / 2 { cost } else { self.cost_of(case) };
        (cost <= limit).then_some(Step { has_returned, cost })
    }

    fn cost_of(&mut self, case: Case) -> Duration {
        let stopwatch = Stopwatch::start();
        self.executor.run(&Start::Replay(case), Mode::default());
        stopwatch.elapsed()
    }

    fn limit(&self, choices: usize) -> Duration {
        (CHEAP + CHEAP_FOR_CHOICE * choices as u32) * if self.is_counted { SLOWER_IF_COUNTED } else { 1 }
    }

    /// `None` if the group failed.
    fn count(&mut self, execution: Execution) -> Option<()> {
        let (run, length) = (&mut lock(self.shared).run, execution.tape.longest_open_list());
        if execution.outcome.is_failure() {
            let case = execution.case();
            run.failure = Some((execution.outcome, case));
            return None;
        }
        // No list may have come out long, as when an `Option` of one is `None`.
        if execution.tape.overlength().is_some() {
            run.tally.add(&execution.outcome, execution.changed);
            if !matches!(execution.outcome, Outcome::Skipped(_)) && length > run.longest {
                (run.longest, run.longest_case) = (length, execution.case());
            }
            run.glimpses.push(execution.glimpses.into_iter().filter(Option::is_some).collect());
        }
        Some(())
    }
}
