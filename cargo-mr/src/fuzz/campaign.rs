//! Sharing the cores and the time among the relations.
//!
//! A worker takes the relation that has had least, gives one of its processes a short turn, and notes what came of that.
//! Time counts for less while a relation keeps finding something new, so such a one gets up to four times as much.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use mr_runtime::wire::fuzz::{Finding, Turn};

use super::searcher::{Harvest, Searcher};
use super::{Relation, Results, Settings};
use crate::driver::Failure;
use crate::interrupt::OnInterrupt;
use crate::jobs::{self, lock};
use crate::{text, ui};

/// Turns start short, so that every relation soon has one, and double up to the longest. In milliseconds.
const FIRST_TURN: u64 = 20;
const LONGEST_TURN: u64 = 400;
/// The length of a turn where a count of groups ends the search.
const GROUPS_OF_TURN: u64 = 5000;
/// Beyond this many idle processes, one that has had its turn is ended.
const MOST_IDLE: usize = 48;
const BETWEEN_SAVES: Duration = Duration::from_secs(5);

/// A relation's place in the queue.
struct Entrant {
    idle: Vec<Searcher>,
    turns: u64,
    /// The groups that it has drawn, or that turns under way may.
    groups: u64,
    /// The time that it has had, by its weight.
    served: f64,
    /// From 0 to 1: how many of its recent turns kept something.
    progress: f64,
}

impl Entrant {
    fn serve(&mut self, milliseconds: f64) {
        self.served += milliseconds / (1.0 + 3.0 * self.progress);
    }
}

/// What the workers share.
struct State {
    results: Results,
    /// One for each relation.
    entrants: Vec<Entrant>,
    searchers: usize,
    is_over: bool,
    next_save: Instant,
}

struct Campaign<'a> {
    settings: &'a Settings,
    started: Instant,
    state: Arc<Mutex<State>>,
    spinner: ProgressBar,
}

/// A turn that is under way.
struct Assignment {
    entrant: usize,
    searcher: Searcher,
    patience: Duration,
    groups: u64,
    milliseconds: Option<u64>,
    started: Instant,
}

pub(super) fn run(
    relations: Vec<Relation>,
    settings: &Settings,
    on_interrupt: impl FnOnce(&Results) + Send + 'static,
) -> Result<Results> {
    let (started, state) = (Instant::now(), Arc::new(Mutex::new(State::new(relations))));
    let spinner = ui::spinner("fuzzing");
    let campaign = Campaign { settings, started, state: Arc::clone(&state), spinner: spinner.clone() };
    let report_what_is_done = move || {
        spinner.finish_and_clear();
        let mut state = lock(&state);
        state.save();
        (state.results.time, state.results.interrupted) = (started.elapsed(), true);
        on_interrupt(&state.results);
    };
    let ((), guard) = OnInterrupt::after(|| anyhow::Ok(((), report_what_is_done)))?;
    let endings = jobs::map(&vec![(); jobs::workers()], |()| {
        campaign.work().inspect_err(|_| lock(&campaign.state).is_over = true)
    });
    lock(&campaign.state).save();
    drop(guard);
    endings.into_iter().collect::<Result<()>>()?;
    let relations = std::mem::take(&mut lock(&campaign.state).results.relations);
    Ok(Results { relations, time: started.elapsed(), interrupted: false })
}

impl State {
    fn new(relations: Vec<Relation>) -> State {
        let entrant = |_| Entrant { idle: Vec::new(), turns: 0, groups: 0, served: 0.0, progress: 1.0 };
        State {
            entrants: relations.iter().map(entrant).collect(),
            results: Results { relations, time: Duration::ZERO, interrupted: false },
            searchers: 0,
            is_over: false,
            next_save: Instant::now(),
        }
    }

    /// The corpus is only a cache, so the search goes on without it.
    fn save(&mut self) {
        let mut errors = self.results.relations.iter_mut().filter_map(|it| it.corpus.save().err());
        if let Some(error) = errors.next() {
            ui::warn(format_args!("the corpus is not kept: {error:#}"));
        }
        self.next_save = Instant::now() + BETWEEN_SAVES;
    }
}

impl Campaign<'_> {
    fn work(&self) -> Result<()> {
        while let Some((mut assignment, turn)) = self.assign() {
            let mut harvest = assignment.searcher.take_turn(turn, assignment.patience);
            let (finding, failure) = (harvest.finding.take(), harvest.failure.take());
            self.record(&assignment, harvest);
            let (at, Assignment { mut searcher, patience, .. }) = (assignment.entrant, assignment);
            match failure {
                None if finding.is_none_or(|it| self.examine(at, &mut searcher, it)) => {
                    self.release(at, searcher)
                }
                None => {}
                Some(Failure::Refused(cause)) => self.update(at, |relation| relation.add_refusal(cause)),
                Some(failure) if failure.is_hang_or_crash() => {
                    self.investigate(at, searcher, failure, patience)
                }
                Some(failure) => bail!(failure),
            }
            self.show_progress();
        }
        Ok(())
    }

    /// The next turn, unless the search is over. Every relation gets one, however short the time.
    fn assign(&self) -> Option<(Assignment, Turn)> {
        let Settings { seed, time, runs, .. } = *self.settings;
        let time_left = time.map(|time| time.saturating_sub(self.started.elapsed()).as_millis() as u64);
        let State { results, entrants, searchers, is_over, .. } = &mut *lock(&self.state);
        let waiting = entrants.iter_mut().enumerate().filter(|(at, it)| {
            let has_more =
                (time_left != Some(0) || it.turns == 0) && runs.is_none_or(|runs| it.groups < runs);
            has_more && results.relations[*at].fault.is_none() && !*is_over
        });
        let (at, entrant) = waiting.min_by(|(_, a), (_, b)| a.served.total_cmp(&b.served))?;

        let length = (FIRST_TURN << entrant.turns.min(8)).min(LONGEST_TURN);
        let milliseconds = time_left.map(|left| length.min(left).max(FIRST_TURN));
        let groups = runs.map_or(u32::MAX.into(), |runs| GROUPS_OF_TURN.min(runs - entrant.groups));
        entrant.serve(milliseconds.unwrap_or(LONGEST_TURN) as f64);
        (entrant.turns, entrant.groups) = (entrant.turns + 1, entrant.groups + groups);

        let relation = &results.relations[at];
        let mut searcher = entrant.idle.pop().unwrap_or_else(|| {
            *searchers += 1;
            Searcher::new(&relation.test, *searchers)
        });
        let turn = Turn {
            seed,
            number: entrant.turns,
            groups,
            milliseconds,
            limit: relation.limit,
            stored: relation.corpus.stored.clone(),
            shared: relation.corpus.news_for(searcher.number, &mut searcher.seen),
            checked: relation.checked,
            skipped: relation.all_skipped(),
            cargo_test: relation.cargo_test.clone(),
        };
        let (patience, started) = (relation.patience, Instant::now());
        Some((Assignment { entrant: at, searcher, patience, groups, milliseconds, started }, turn))
    }

    fn record(&self, assignment: &Assignment, Harvest { kept, progress, .. }: Harvest) {
        let state = &mut *lock(&self.state);
        let entrant = &mut state.entrants[assignment.entrant];
        let relation = &mut state.results.relations[assignment.entrant];
        if let Some(planned) = assignment.milliseconds {
            entrant.serve(assignment.started.elapsed().as_millis() as f64 - planned as f64);
        }
        let added = kept.into_iter().map(|tape| relation.corpus.add(assignment.searcher.number, tape));
        let has_news = added.fold(false, |any, is_new| any | is_new);
        entrant.progress = 0.7 * entrant.progress + 0.3 * f64::from(has_news);
        // The groups of a process that died are not known, and count as drawn so that the search ends.
        if let Some(progress) = progress {
            if progress.has_imported {
                relation.corpus.stored.clear();
            }
            entrant.groups -= assignment.groups.saturating_sub(relation.add_progress(progress));
        }
        if Instant::now() >= state.next_save {
            state.save();
        }
    }

    /// Notes a finding, and then shrinks it. Gives whether the searcher is still alive.
    fn examine(&self, at: usize, searcher: &mut Searcher, finding: Finding) -> bool {
        let mut is_known = false;
        self.update(at, |relation| {
            is_known = relation.knows(&finding);
            if !is_known {
                relation.add_finding(finding.clone());
            }
        });
        if is_known {
            return true;
        }
        self.spinner.set_message("shrinking");
        let shrunk = searcher.shrink(self.settings.timeout);
        self.update(at, |relation| {
            let best = shrunk.clone().unwrap_or(finding.clone());
            if let Some((_, place)) = &finding.missing_domain {
                relation.missing_domains.remove(place);
            }
            // The next run then starts with the fault, until that is mended.
            if best.missing_domain.is_none() {
                relation.corpus.add(searcher.number, best.tape.clone());
            }
            relation.add_finding(best);
        });
        shrunk.is_some()
    }

    /// Looks for the input behind a hang or a crash.
    fn investigate(&self, at: usize, searcher: Searcher, failure: Failure, patience: Duration) {
        let (timeout, started) = (self.settings.timeout, Instant::now());
        let culprit = searcher.into_culprit(patience, timeout);
        self.update(at, |relation| match (culprit, failure) {
            (Some(culprit), _) => relation.add_culprit(culprit),
            // The function is slow, or the machine is busy.
            (None, Failure::Hung(_)) => relation.patience = timeout.min(2 * patience),
            (None, crash) => relation.unexplained = Some(crash),
        });
        if self.settings.time.is_some() {
            lock(&self.state).entrants[at].serve(started.elapsed().as_millis() as f64);
        }
    }

    /// Changes a relation, and ends the search if it has now failed.
    fn update(&self, at: usize, change: impl FnOnce(&mut Relation)) {
        let State { results, is_over, .. } = &mut *lock(&self.state);
        change(&mut results.relations[at]);
        *is_over |= results.relations[at].fault.is_some() && !self.settings.keep_going;
    }

    fn release(&self, at: usize, searcher: Searcher) {
        let entrants = &mut lock(&self.state).entrants;
        if entrants.iter().map(|entrant| entrant.idle.len()).sum::<usize>() < MOST_IDLE {
            entrants[at].idle.push(searcher);
        }
    }

    fn show_progress(&self) {
        let state = lock(&self.state);
        let sum = |count: fn(&Relation) -> u64| state.results.relations.iter().map(count).sum::<u64>();
        let (checked, kept) =
            (text::thousands(sum(|it| it.checked)), text::thousands(sum(|it| it.kept as u64)));
        let failed = sum(|it| it.fault.is_some().into());
        let missing = text::count(sum(|it| it.missing_domains.len() as u64) as usize, "missing domain");
        self.spinner
            .set_message(format!("{checked} groups checked, {kept} kept, {failed} failed, {missing}"));
    }
}
