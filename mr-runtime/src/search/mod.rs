//! Draws groups until one fails or enough have held.

mod aim;
pub(crate) mod probe;
pub(crate) mod shrink;
pub(crate) mod spread;

use crate::base::lists::{mapped, places, sorted};
use crate::base::skip::{Skip, refuse};
use crate::exec::describe::Purpose;
use crate::exec::group::{Phase, Verdict};
use crate::exec::judge::{Account, Care, Case, Outcome, Runner, Start};
use crate::exec::panics::catch;
use probe::Excuse;
use std::time::{Duration, Instant};

/// A time limit stops a run only after this many groups.
const FEWEST_GROUPS: u64 = 256;
/// A run gives up when fewer than one draw in this many gives a group.
pub(crate) const DRAWS_PER_GROUP: u64 = 1000;
/// It gives up on no group at all, or no changed input, after this many draws, and judges the share after five times
/// as many.
const PATIENCE: u64 = 10 * DRAWS_PER_GROUP;
/// How often an example is completed, if it leaves something to be drawn.
const EXAMPLE_TRIES: u64 = 100;
/// How often a failure is run again before it counts as one that does not repeat.
const REPEATS: usize = 20;

pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) groups: u64,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) shrink: Option<shrink::Budget>,
}

#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub(crate) checked: u64,
    pub(crate) skipped: [u64; Skip::ALL.len()],
    /// By `Excuse`.
    excused: [u64; 3],
    pub(crate) out_of_time: bool,
    changed: bool,
}

impl Tally {
    pub(crate) fn draws(&self) -> u64 {
        self.checked + self.skipped.iter().sum::<u64>()
    }

    pub(crate) fn excused(&self) -> u64 {
        self.excused.iter().sum()
    }

    pub(crate) fn skips(&self) -> Vec<(Skip, u64)> {
        let met = places(Skip::ALL.len(), &|at| self.skipped[at] > 0);
        mapped(&sorted(&met, &|a, b| self.skipped[b].cmp(&self.skipped[a])), |&at| {
            (Skip::ALL[at], self.skipped[at])
        })
    }
}

pub(crate) struct Failure {
    pub(crate) outcome: Outcome,
    pub(crate) case: Case,
    pub(crate) account: Account,
    pub(crate) remarks: Vec<String>,
}

/// Why a run that found no failure still shows nothing.
#[derive(Clone, Copy)]
pub(crate) enum Unchecked {
    TooFewGroups,
    NothingChanged,
    AllExcused,
}

pub(crate) enum Conclusion {
    Held,
    Failed(Box<Failure>),
    Unchecked(Unchecked),
}

pub(crate) enum Stop {
    Enough,
    Failed(Outcome, Case),
    Unchecked(Unchecked),
}

pub(crate) struct Search<'r, 'a> {
    pub(crate) runner: &'r mut Runner<'a>,
    plan: &'r Plan,
    pub(crate) tally: Tally,
    started: Instant,
    /// The first group that only the function's own noise excused.
    unstable: Option<Case>,
    /// Sees each group that held, if the summary needs the range of each number.
    pub(crate) spread: Option<spread::Spread>,
}

impl<'r, 'a> Search<'r, 'a> {
    pub(crate) fn new(runner: &'r mut Runner<'a>, plan: &'r Plan) -> Self {
        runner.group.source.reseed(plan.seed);
        Search {
            runner,
            plan,
            tally: Tally::default(),
            started: Instant::now(),
            unstable: None,
            spread: None,
        }
    }

    pub(crate) fn run(&mut self) -> Conclusion {
        let Err(stop) = self.examples().and_then(|()| self.draws()) else {
            unreachable!("draws go on until they stop")
        };
        match stop {
            Stop::Failed(outcome, case) => self.failure(outcome, case),
            Stop::Unchecked(why) => Conclusion::Unchecked(why),
            Stop::Enough => self.weigh_excuses(),
        }
    }

    /// Rounding may excuse groups here and there. It may not excuse a function that has no digits left.
    fn weigh_excuses(&mut self) -> Conclusion {
        let Tally { checked, excused: [_, ill_conditioned, unstable], .. } = self.tally;
        match self.unstable.take() {
            Some(case) if 2 * unstable > checked && checked >= 16 => {
                let mut conclusion = self.failure(Outcome::Violated, Case { unstable: true, ..case });
                if let Conclusion::Failed(failure) = &mut conclusion {
                    failure.remarks.push(format!(
                        "in {unstable} of {checked} groups the function's own rounding moved the output this far, so it \
                         looks numerically unstable here; if that is accepted, say how much with `tol`"
                    ));
                }
                conclusion
            }
            _ if ill_conditioned + unstable == checked && checked >= FEWEST_GROUPS => {
                Conclusion::Unchecked(Unchecked::AllExcused)
            }
            _ => Conclusion::Held,
        }
    }

    /// Shrinks a failure, and puts it in words.
    pub(crate) fn failure(&mut self, outcome: Outcome, found: Case) -> Conclusion {
        let mut remarks = Vec::new();
        let mut case = found.clone();
        if let Some(budget) = self.plan.shrink.filter(|_| !matches!(outcome, Outcome::TimedOut(_))) {
            let finished;
            (case, finished) = shrink::shrink(self.runner, &outcome, case, budget);
            if !finished {
                remarks.push("shrinking reached its budget, so a simpler input may fail too".into());
            }
        }
        for case in &[case, found.clone()] {
            for _ in 0..REPEATS {
                let again = self.runner.judge(Start::Replay(case), Care::LOGGED);
                if again.is_failure() {
                    return Conclusion::Failed(Box::new(Failure {
                        outcome: again,
                        case: case.clone(),
                        account: self.runner.take_account(),
                        remarks,
                    }));
                }
            }
        }
        let remarks = vec![format!(
            "this group failed once and then held {REPEATS} times, as shown: the function depends on more than its inputs"
        )];
        Conclusion::Failed(Box::new(Failure {
            outcome,
            case: found,
            account: self.runner.take_account(),
            remarks,
        }))
    }

    fn examples(&mut self) -> Result<(), Stop> {
        let special = self.runner.test.purpose == Purpose::Special;
        for example in 1..self.runner.test.examples.len() + 1 {
            let text = self.runner.test.examples[example - 1];
            let (before, mut outside) = (self.tally.clone(), None);
            for draw in 0..if special { PATIENCE } else { EXAMPLE_TRIES } {
                let outcome = self.take(Start::Fresh { draw, example }, Care::default())?;
                outside = match outcome {
                    Outcome::Skipped(skip @ (Skip::SourceOutside | Skip::SourceInvalid))
                        if draw == 0 || outside.is_some() =>
                    {
                        Some(skip)
                    }
                    _ => None,
                };
                let enough = self.tally.checked - before.checked >= EXAMPLE_TRIES.min(self.plan.groups);
                if enough || self.runner.group.source.tape.choices.is_empty() {
                    break;
                }
            }
            // What it leaves out may just have been unlucky, so only an example that no draw completes is wrong.
            if let Some(skip) = outside.filter(|_| special || self.never_valid(example)) {
                let broken =
                    if skip == Skip::SourceOutside { "lies outside `domain`" } else { "breaks `valid`" };
                refuse(format!("`{text}` {broken}; change the example, or widen what the function accepts"));
            }
            if special {
                return Err(if self.tally.checked > 0 {
                    Stop::Enough
                } else {
                    Stop::Unchecked(Unchecked::TooFewGroups)
                });
            }
            // Examples come on top of the groups asked for, and do not stand in for them.
            self.tally = before;
        }
        Ok(())
    }

    fn never_valid(&mut self, example: usize) -> bool {
        (0..PATIENCE).all(|draw| {
            matches!(
                self.runner.once(Start::Fresh { draw, example }, Care::NO_CALLS),
                Outcome::Skipped(Skip::SourceOutside | Skip::SourceInvalid)
            )
        })
    }

    fn draws(&mut self) -> Result<(), Stop> {
        const DRAWS_BETWEEN_AIMS: u64 = 32;
        let (mut draw, mut round) = (0, 0);
        let rounds = if self.runner.manner.uniform { 0 } else { self.rounds_to_aim() };
        loop {
            // The clock is read between batches, which grow as long as groups prove quick.
            let quick = self.started.elapsed() < Duration::from_micros(20 * draw);
            let batch = if round < rounds || !quick { DRAWS_BETWEEN_AIMS } else { 512 };
            let end = draw + batch;
            while draw < end && !self.has_enough() {
                if self.needs_care() {
                    draw += 1;
                    self.take(Start::Fresh { draw: draw - 1, example: 0 }, Care::default())?;
                } else {
                    self.hurry(&mut draw, end)?;
                }
            }
            self.check_progress()?;
            if round < rounds {
                self.aim(round)?;
                round += 1;
            }
        }
    }

    fn needs_care(&self) -> bool {
        self.runner.group.watch.is_some() || self.runner.group.source.always_record || self.spread.is_some()
    }

    #[inline(always)]
    fn has_enough(&self) -> bool {
        self.tally.checked >= self.plan.groups && self.tally.changed
    }

    fn check_progress(&mut self) -> Result<(), Stop> {
        let (checked, changed, draws) = (self.tally.checked, self.tally.changed, self.tally.draws());
        if self.has_enough() {
            return Err(Stop::Enough);
        }
        if (checked == 0 && draws >= PATIENCE) || (draws >= 5 * PATIENCE && checked * DRAWS_PER_GROUP < draws)
        {
            return Err(Stop::Unchecked(Unchecked::TooFewGroups));
        }
        let out_of_time = checked >= FEWEST_GROUPS
            && self.plan.time_limit.is_some_and(|limit| self.started.elapsed() >= limit);
        if !changed && checked >= PATIENCE {
            return Err(Stop::Unchecked(Unchecked::NothingChanged));
        }
        self.tally.out_of_time = out_of_time && changed;
        if self.tally.out_of_time { Err(Stop::Enough) } else { Ok(()) }
    }

    /// The passing path. Nothing is recorded: a group that fails is drawn again from the same random state.
    fn hurry(&mut self, draw: &mut u64, end: u64) -> Result<(), Stop> {
        self.runner.relax();
        let mut state = 0;
        let result = catch(|| {
            let (runner, tally) = (&mut *self.runner, &mut self.tally);
            let (uniform, groups) = (runner.manner.uniform, self.plan.groups);
            let (body, group, test) = (&mut *runner.body, &mut runner.group, runner.test);
            while *draw < end && !(tally.checked >= groups && tally.changed) && !group.source.always_record {
                state = group.source.state;
                group.source.begin(*draw, uniform);
                *draw += 1;
                group.phase = Phase::Drawing;
                let verdict = body(group);
                if matches!(verdict, Verdict::Held) && !group.wants_changes && !group.comparison.blank {
                    tally.checked += 1;
                    continue;
                }
                match group.settle(test, verdict) {
                    Verdict::Held => {
                        tally.checked += 1;
                        tally.changed |= group.changed;
                    }
                    Verdict::Skipped(skip) => tally.skipped[skip as usize] += 1,
                    verdict => return verdict,
                }
                group.wants_changes = test.strict || !tally.changed;
                group.forget_what_it_saw();
            }
            Verdict::Held
        });
        match self.runner.outcome_of(result) {
            Outcome::Held => Ok(()),
            first @ Outcome::Skipped(_) => self.count(first).map(drop),
            first => self.look_again(first, state, *draw - 1),
        }
    }

    fn look_again(&mut self, first: Outcome, state: u64, draw: u64) -> Result<(), Stop> {
        let gap = self.runner.group.comparison.last_gap;
        self.runner.group.source.state = state;
        let again = self.runner.judge(Start::Fresh { draw, example: 0 }, Care::default());
        // Sums in the order of a hash map differ in their last digits from one run to the next.
        let slight = matches!(first, Outcome::Violated)
            && gap.is_some_and(|(gap, size)| gap <= 1e-9 * size.max(1.0) || gap <= 1e-6 * size);
        let outcome = match again {
            Outcome::Held | Outcome::Skipped(_) if slight => Outcome::Excused(Excuse::Slight),
            Outcome::Held | Outcome::Skipped(_) => first,
            again => again,
        };
        self.count(outcome).map(drop)
    }

    /// Runs one group with care, and counts it.
    pub(crate) fn take(&mut self, start: Start, care: Care) -> Result<Outcome, Stop> {
        // Aiming replays several groups in a row, and must not run past `cases`.
        if self.has_enough() && matches!(start, Start::Replay(_)) {
            return Err(Stop::Enough);
        }
        let labelled = self.spread.as_ref().is_some_and(spread::Spread::needs_labels);
        self.runner.group.source.path = labelled.then(Default::default);
        let outcome = self.runner.judge(start, care);
        self.runner.group.source.path = None;
        // An example's own values are not on the tape.
        if let (Some(spread), Outcome::Held | Outcome::Excused(_), 0) =
            (&mut self.spread, &outcome, self.runner.group.example)
        {
            spread.add(&self.runner.group.source.tape);
        }
        self.count(outcome)
    }

    fn count(&mut self, outcome: Outcome) -> Result<Outcome, Stop> {
        let (outcome, group) = (self.runner.discounting_tiny_inputs(outcome), &self.runner.group);
        match outcome {
            Outcome::Skipped(skip) => self.tally.skipped[skip as usize] += 1,
            Outcome::Held | Outcome::Excused(_) | Outcome::Stopped => {
                self.tally.checked += 1;
                self.tally.changed |= group.changed || self.runner.test.purpose != Purpose::Relation;
            }
            _ => return Err(Stop::Failed(outcome, self.runner.case(false))),
        }
        if let Outcome::Excused(excuse) = outcome {
            self.tally.excused[excuse as usize] += 1;
            if excuse == Excuse::Unstable && self.unstable.is_none() {
                self.unstable = Some(self.runner.case(false));
            }
        }
        Ok(outcome)
    }
}
