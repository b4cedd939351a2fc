//! Runs the generated closure of a test, and catches its panics.

use super::group::Observer;
use super::panics::{Unwound, catch};
use super::progress::Progress;
use super::watch::Watch;
use super::{Execution, Group, Log, Mode, Outcome, Phase, Sampling, Settings, Start, Test, Verdict};
use crate::base::skip::{Skip, refuse};
use crate::compare::gaps::Excess;
use crate::compare::scales::Scales;
use crate::compare::{Comparison, Tolerance};
use crate::generate::Source;
use crate::generate::nudge::Nudger;
use crate::tape::Recording;
use crate::value::Field;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Runs the groups of one test. Only the random state passes from one group to the next.
pub(crate) struct Executor<'a> {
    pub(crate) test: &'static Test,
    pub(crate) sampling: Sampling,
    pub(crate) settings: Settings,
    pub(crate) tolerance: Tolerance,
    /// Whether any comparison so far met a number.
    pub(super) met_numbers: bool,
    pub(crate) source: Source,
    /// Those of the inputs, if the conditions asked for them.
    pub(crate) shapes: Vec<Field>,
    /// What samples of this many groups showed. Each is taken when a gap first needs it.
    pub(crate) scales: BTreeMap<u64, Scales>,
    /// The sum of [`Comparison::lost_steps`] over all groups so far.
    pub(crate) lost_steps: u64,
    pub(super) watch: Option<Arc<Watch>>,
    pub(super) progress: Arc<Progress>,
    pub(super) body: &'a mut dyn FnMut(&mut Group) -> Verdict,
}

/// The little that is known of groups that were not recorded.
pub(crate) struct Streak {
    /// How many held in a row.
    pub(crate) held: u64,
    /// Whether a follow-up differed from its source in any of them.
    pub(crate) changed: bool,
    /// The group after them, if one was skipped or failed. The excess is that of its last comparison, if between floats.
    pub(crate) end: Option<(Outcome, Option<Excess>)>,
}

impl Executor<'_> {
    /// Runs a group and records it. A gap that rounding explains is still a violation here.
    pub(crate) fn run(&mut self, start: &Start, mode: Mode) -> Execution {
        let execution = self.run_once(start, mode.clone());
        match execution.outcome {
            Outcome::Skipped(Skip::SharedState) => self.run(start, mode),
            _ => execution,
        }
    }

    fn run_once(&mut self, start: &Start, mode: Mode) -> Execution {
        self.progress.start_recorded(self.source.random_state(), start);
        if mode.paths {
            self.source.keep_paths();
        }
        let example = match start {
            Start::Fresh { draw, example } => {
                self.source.start_recorded(*draw, self.sampling.uniform);
                *example
            }
            Start::Replay(case) => {
                self.source.start_replay(&case.choices);
                case.example
            }
            Start::Long(stretch) => {
                self.source.start_recorded(u64::MAX, false);
                self.source.stretch(*stretch);
                0
            }
            Start::Scripted { draw, script } => {
                self.source.start_recorded(*draw, false);
                self.source.follow(script);
                0
            }
        };
        let timer =
            self.watch.as_ref().zip(self.settings.timeout_ms).map(|(watch, limit)| watch.start(limit));
        let mut observer = Observer {
            calls: mode.calls,
            nudger: Nudger::new(mode.nudge),
            numbers_by_call: Vec::new(),
            // The report of a group that hangs is made from its log so far.
            log: (mode.log || timer.is_some()).then(Log::default),
            arguments: Vec::new(),
            glimpses: mode.glimpses.then(Vec::new),
            on_input: mode.on_input,
            timer,
            progress: Arc::clone(&self.progress),
        };
        let mut group = Group {
            source: &mut self.source,
            comparison: Comparison::recording(self.tolerance, mode.gaps, mode.log),
            phase: Phase::Drawing,
            example,
            whole_domain: self.sampling.whole_domain,
            wants_changes: true,
            observed: true,
            observer: Some(&mut observer),
            changed: self.test.has_one_call(),
            unchanged: false,
        };
        let result = catch(|| (self.body)(&mut group));
        let drew_all = result.is_ok() || group.phase != Phase::Drawing;
        let mut outcome = outcome_of(result, &group, self.test);
        let Group { comparison, changed, .. } = group;

        if let Some(limit) = observer.timer.and_then(|timer| timer.overrun())
            && !outcome.is_failure()
        {
            outcome = Outcome::TimedOut(limit);
        }
        self.lost_steps += comparison.lost_steps;
        self.met_numbers |= comparison.met_numbers;
        let (gaps, comparisons) = comparison.into_notes();
        let mut log = Log { comparisons, ..observer.log.unwrap_or_default() };
        if !drew_all {
            log.inputs.clear();
        }
        let Recording { tape, fit } = self.source.finish();
        let Observer { nudger, numbers_by_call, glimpses, .. } = observer;
        let glimpses = glimpses.unwrap_or_default();
        Execution { outcome, example, tape, fit, changed, log, glimpses, gaps, nudger, numbers_by_call }
    }

    /// Ends a test whose `tol` had nothing to apply to in any group so far.
    pub(crate) fn refuse_idle_tol(&self) {
        if self.settings.has_own_tol && !self.met_numbers {
            refuse(format!(
                "`tol({})` cannot apply, since the values that `rel` compares show no number; compare a number that \
                 they hold, or leave `tol` out",
                self.test.attribute.tol
            ));
        }
    }

    /// Whether [`Executor::run_streak`] may be used.
    pub(crate) fn can_skip_recording(&self) -> bool {
        self.watch.is_none() && !self.source.must_record()
    }

    /// Runs fresh groups for as long as they hold, and records nothing, which is several times cheaper. After a failure
    /// the random state is put back, so that [`Executor::run`] can make that draw again.
    pub(crate) fn run_streak(&mut self, draws: Range<u64>, wants_changes: bool) -> Streak {
        // A group that plainly holds leaves nothing behind that matters, so one `Group` serves them all. A new one and
        // a `catch` for each would add half to the instructions of a cheap group.
        let mut group = Group {
            source: &mut self.source,
            comparison: Comparison::new(self.tolerance),
            phase: Phase::Drawing,
            example: 0,
            whole_domain: self.sampling.whole_domain,
            wants_changes,
            observed: false,
            observer: None,
            changed: self.test.has_one_call(),
            unchanged: false,
        };
        let (mut draw, mut state, mut changed) = (draws.start, group.source.random_state(), false);
        let progress = &*self.progress;
        let result = catch(|| {
            while draw < draws.end && !group.source.must_record() {
                state = group.source.random_state();
                progress.start_unrecorded(state, draw);
                group.source.start_unrecorded(draw, self.sampling.uniform);
                group.phase = Phase::Drawing;
                let verdict = (self.body)(&mut group);
                if !matches!(verdict, Verdict::Held) || group.unchanged || group.comparison.met_no_outputs {
                    return Some(verdict);
                }
                draw += 1;
                changed = group.changed;
            }
            None
        });
        self.met_numbers |= group.comparison.met_numbers;
        let held = draw - draws.start;
        self.lost_steps += group.comparison.lost_steps;
        match result.transpose().map(|result| outcome_of(result, &group, self.test)) {
            None => Streak { held, changed, end: None },
            Some(Outcome::Held) => Streak { held: held + 1, changed: group.changed, end: None },
            Some(outcome) => {
                let excess = group.comparison.excess;
                self.source.finish();
                if outcome.is_failure() {
                    self.source.set_random_state(state);
                }
                Streak { held, changed, end: Some((outcome, excess)) }
            }
        }
    }
}

fn outcome_of(result: Result<Verdict, Unwound>, group: &Group, test: &Test) -> Outcome {
    match result.map(|verdict| group.settle(test, verdict)) {
        Ok(Verdict::Held) => Outcome::Held,
        Ok(Verdict::Violated) => Outcome::Violated,
        Ok(Verdict::Stopped) => Outcome::Stopped,
        Ok(Verdict::Skipped(skip)) | Err(Unwound::Skipped(skip)) => Outcome::Skipped(skip),
        Err(Unwound::Refused(message)) => refuse(message),
        Err(Unwound::Panicked(panic)) => Outcome::Panicked(group.phase, panic),
    }
}
