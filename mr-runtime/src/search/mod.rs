//! The search for a group that fails.
//!
//! Proposers say which groups to run. `verdict` judges each, and asks `rounding` about a gap between floats. The search
//! ends when a group fails, which is then shrunk, or when enough have held, the `long` ones after them too, and `evidence`
//! finds that they showed something.

mod clock;
mod evidence;
mod examples;
mod failure;
mod long;
pub(crate) mod mutate;
mod propose;
mod ranges;
mod rounding;
mod shrink;
mod tally;
mod variation;
mod verdict;

pub(crate) use clock::{FEWEST_GROUPS, LONGEST};
pub(crate) use evidence::Doubt;
pub(crate) use examples::judge_examples;
pub(crate) use failure::{Failure, Origin};
pub use long::{LongInputs, OUT_OF_STEPS};
pub(crate) use long::{LongRun, PATIENCE};
pub(crate) use ranges::Ranges;
pub(crate) use shrink::Budget;
pub(crate) use tally::{DRAWS_PER_GROUP, Tally, Unchecked};
pub(crate) use variation::Variation;
pub(crate) use verdict::judge;

use crate::exec::{Case, Execution, Executor, Mode, Outcome, Purpose, Start};
use clock::Clock;
use evidence::Evidence;
use propose::{Aim, Breed, Example, LastFailure, Proposal, Proposer, Random};
use std::convert::Infallible;
use std::ops::Range;
use std::time::Duration;

/// How much to search.
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) groups: u64,
    /// When a quick run stops short of `groups`. `clock` gives a slow one longer.
    pub(crate) time_limit: Option<Duration>,
    /// Whether the groups must show something as well as hold. That may take more of them than `groups`.
    pub(crate) needs_evidence: bool,
    pub(crate) long_inputs: LongInputs,
    /// Without a budget, a failure is given as it was found.
    pub(crate) shrink: Option<Budget>,
    /// A group to try before all others.
    pub(crate) last_failure: Option<Case>,
    /// Whether to fill [`Findings::ranges`], which makes every group a recorded one.
    pub(crate) track_ranges: bool,
    /// Is shown each group with its log, which makes every group a recorded one too.
    pub(crate) trace: Option<Trace>,
}

type Trace = fn(&Execution, Stage);

/// The part of a search that a group belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Example,
    Search,
    Long,
}

pub(crate) enum Conclusion {
    Held,
    Failed(Box<Failure>),
    Unchecked(Unchecked),
}

/// The result of a search.
pub(crate) struct Findings {
    pub(crate) conclusion: Conclusion,
    pub(crate) tally: Tally,
    pub(crate) long: LongRun,
    pub(crate) ranges: Option<Ranges>,
    /// Whether the time limit ended it.
    pub(crate) out_of_time: bool,
}

pub(crate) fn search(executor: &mut Executor, plan: &Plan) -> Findings {
    executor.source.reseed(plan.seed);
    let evidence = if plan.needs_evidence { Evidence::wanted_of(executor.test) } else { Evidence::default() };
    let mut search = Search {
        executor,
        plan,
        clock: Clock::start(plan.time_limit),
        evidence,
        tally: Tally::default(),
        long: LongRun::default(),
        ranges: plan.track_ranges.then(Ranges::default),
        from_last_failure: false,
    };
    let Err(stop) = search.run();
    let out_of_time = matches!(stop, Stop::OutOfTime);
    let stop = search.run_long_groups(stop);
    let conclusion = search.conclude(stop);
    if matches!(conclusion, Conclusion::Held) {
        search.executor.refuse_idle_tol();
    }
    Findings { conclusion, tally: search.tally, long: search.long, ranges: search.ranges, out_of_time }
}

/// Why a search ends.
enum Stop {
    Enough,
    OutOfTime,
    Failed(Outcome, Case),
    Unchecked(Unchecked),
}

/// A search under way.
struct Search<'s, 'e> {
    executor: &'s mut Executor<'e>,
    plan: &'s Plan,
    clock: Clock,
    evidence: Evidence,
    tally: Tally,
    long: LongRun,
    ranges: Option<Ranges>,
    from_last_failure: bool,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<Infallible, Stop> {
        self.from_last_failure = true;
        self.give_turn(&mut LastFailure(self.plan.last_failure.clone()))?;
        self.from_last_failure = false;

        // The last failure and the examples come on top of the groups asked for.
        self.tally = Tally::default();
        for number in 1..=self.executor.test.examples.len() {
            self.run_example(number)?;
            if self.executor.test.purpose == Purpose::Special {
                let checked = self.tally.checked > 0;
                return Err(if checked { Stop::Enough } else { Stop::Unchecked(Unchecked::TooFewGroups) });
            }
            self.tally = Tally::default();
        }

        let mut aim = Aim::new(self.executor);
        let mut random = Random::new(aim.rounds());
        // These show how many draws the preconditions refuse. `aim` keeps their batches short, so no clock decides that.
        for _ in 0..Aim::FEWEST_ROUNDS {
            self.give_turns(&mut [&mut random, &mut aim])?;
        }
        let Some(mut breed) = Breed::wanted(self.executor, &self.tally, self.plan.seed) else {
            loop {
                self.give_turns(&mut [&mut random, &mut aim])?;
            }
        };
        random.keep_batches_short();
        loop {
            self.give_turns(&mut [&mut random, &mut aim, &mut breed])?;
        }
    }

    fn give_turns(&mut self, proposers: &mut [&mut dyn Proposer]) -> Result<(), Stop> {
        for proposer in proposers {
            self.give_turn(*proposer)?;
            self.check_progress()?;
        }
        Ok(())
    }

    /// Completes an example as often as time allows, and at least once.
    fn run_example(&mut self, number: usize) -> Result<(), Stop> {
        let mut example = Example::new(number, self.plan.groups);
        while let Some(Proposal::Group(start, mode)) = example.next(self.executor) {
            example.observe(self.run_recorded(&start, mode)?);
            if self.clock.is_half_spent() {
                break;
            }
        }
        Ok(())
    }

    /// They come on top of the groups that were asked for, once those have held.
    fn run_long_groups(&mut self, stop: Stop) -> Stop {
        let has_held = matches!(stop, Stop::Enough | Stop::OutOfTime);
        // Where even a short group is this slow, a long one could only be taken for a hang.
        let is_slow = self.clock.pace(self.tally.draws()) > PATIENCE / 8;
        if !has_held || is_slow || self.executor.test.purpose == Purpose::Special {
            return stop;
        }
        self.long = long::run(self.executor, self.plan);
        for glimpses in &self.long.glimpses {
            self.evidence.add_outputs(glimpses);
        }
        if let Some(ranges) = self.ranges.as_mut().filter(|_| self.long.longest > 0) {
            let start = Start::Replay(self.long.longest_case.clone());
            ranges.add(&self.executor.run(&start, Mode { paths: true, ..Mode::no_calls() }).tape);
        }
        self.long.failure.take().map_or(stop, |(outcome, case)| Stop::Failed(outcome, case))
    }

    /// Runs what a proposer has to offer for now.
    fn give_turn(&mut self, proposer: &mut dyn Proposer) -> Result<(), Stop> {
        while let Some(proposal) = proposer.next(self.executor) {
            match proposal {
                Proposal::Draws(draws) => self.run_draws(draws)?,
                Proposal::Group(..) if self.has_enough() => return Err(Stop::Enough),
                Proposal::Group(start, mode) => {
                    self.check_clock()?;
                    proposer.observe(self.run_recorded(&start, mode)?);
                }
            }
        }
        Ok(())
    }

    /// Nearly all groups go through here, so one is recorded only if it fails.
    fn run_draws(&mut self, Range { start: mut draw, end }: Range<u64>) -> Result<(), Stop> {
        while draw < end && !self.has_enough() {
            let until_look = self.check_clock()?;
            let is_watched = self.ranges.is_some() || self.evidence.is_watching(&self.tally);
            if is_watched || self.plan.trace.is_some() || !self.executor.can_skip_recording() {
                self.run_recorded(&Start::Fresh { draw, example: 0 }, Mode::default())?;
                draw += 1;
                continue;
            }
            // One follow-up that differs is enough to know of, unless the relation needs each to differ.
            let wants_changes = self.executor.test.strict || !self.tally.changed;
            let wanted = if self.tally.changed { self.plan.groups - self.tally.checked } else { 1 };
            let streak =
                self.executor.run_streak(draw..end.min(draw + wanted.min(until_look)), wants_changes);
            self.tally.checked += streak.held;
            self.tally.changed |= streak.changed;
            draw += streak.held;
            match streak.end {
                None => continue,
                Some((Outcome::Skipped(skip), _)) => self.tally.skip(skip),
                Some((outcome, excess)) => {
                    let execution = verdict::judge_again(self.executor, draw, outcome, excess);
                    self.count(execution)?;
                }
            }
            draw += 1;
        }
        Ok(())
    }

    fn run_recorded(&mut self, start: &Start, mode: Mode) -> Result<Execution, Stop> {
        let paths = self.ranges.as_ref().is_some_and(Ranges::needs_paths);
        let log = mode.log || self.plan.trace.is_some();
        let mode = self.evidence.watch(Mode { paths, log, ..mode }, &self.tally);
        let mut execution = judge(self.executor, start, mode);
        // The last failure may have been a long group.
        if self.from_last_failure {
            execution.outcome = long::excuse(self.executor, &execution).unwrap_or(execution.outcome);
        }
        if let Some(trace) = self.plan.trace {
            trace(&execution, if execution.example > 0 { Stage::Example } else { Stage::Search });
        }
        self.evidence.add(&execution, &self.tally);
        // An example's own values are not on the tape.
        if let Some(ranges) = &mut self.ranges
            && matches!(execution.outcome, Outcome::Held | Outcome::Excused(_))
            && execution.example == 0
        {
            ranges.add(&execution.tape);
        }
        self.count(execution)
    }

    fn count(&mut self, execution: Execution) -> Result<Execution, Stop> {
        if execution.outcome.is_failure() {
            let case = execution.case();
            return Err(Stop::Failed(execution.outcome, case));
        }
        self.tally.add(&execution.outcome, execution.changed);
        Ok(execution)
    }

    fn has_enough(&self) -> bool {
        self.tally.checked >= self.plan.groups && self.lacks_only_groups()
    }

    fn lacks_only_groups(&self) -> bool {
        self.tally.changed && !self.evidence.is_in_doubt()
    }

    /// Gives the number of draws that may be made before it is asked again.
    fn check_clock(&mut self) -> Result<u64, Stop> {
        let draws = self.tally.draws();
        if draws >= self.clock.next_look && self.clock.is_spent(draws, self.tally.checked >= self.plan.groups)
        {
            return Err(if self.tally.changed {
                Stop::OutOfTime
            } else {
                Stop::Unchecked(Unchecked::OutOfTime)
            });
        }
        Ok(self.clock.next_look - draws)
    }

    fn check_progress(&self) -> Result<(), Stop> {
        if self.has_enough()
            || (self.tally.changed && self.evidence.is_hopeless(&self.tally, self.plan.groups))
        {
            return Err(Stop::Enough);
        }
        if let Some(why) = self.tally.hopeless() {
            return Err(Stop::Unchecked(why));
        }
        if self.clock.allows_stop(self.tally.checked) && self.lacks_only_groups() {
            return Err(Stop::OutOfTime);
        }
        Ok(())
    }

    fn conclude(&mut self, stop: Stop) -> Conclusion {
        if matches!(stop, Stop::Enough | Stop::OutOfTime)
            && let Some(doubt) = self.evidence.doubt(self.executor, &self.tally)
        {
            return Conclusion::Unchecked(Unchecked::Doubted(doubt));
        }
        match stop {
            Stop::Failed(outcome, case) => Conclusion::Failed(self.failure(outcome, case)),
            Stop::Unchecked(why) => Conclusion::Unchecked(why),
            Stop::Enough | Stop::OutOfTime => {
                if rounding::loses_a_step(self.executor, &self.tally) {
                    Conclusion::Unchecked(Unchecked::StepLost)
                } else if rounding::excused_all(&self.tally) && self.tally.checked >= FEWEST_GROUPS {
                    Conclusion::Unchecked(Unchecked::AllExcused)
                } else {
                    Conclusion::Held
                }
            }
        }
    }

    fn failure(&mut self, outcome: Outcome, case: Case) -> Box<Failure> {
        let origin = if self.from_last_failure {
            Origin::LastFailure
        } else {
            Origin::Search {
                checked: self.tally.checked + self.long.tally.checked,
                skipped: self.tally.skipped() + self.long.tally.skipped(),
                seed: self.plan.seed,
            }
        };
        Box::new(Failure::simplified(self.executor, outcome, case, origin, self.plan.shrink))
    }
}
