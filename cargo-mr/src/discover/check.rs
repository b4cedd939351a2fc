//! Trying to break one candidate through its attribute, on groups that the search has not seen.

use std::time::{Duration, Instant};

use mr_analysis::discovery::Candidate;
use mr_runtime::wire::{Request, RunResult, RunVerdict, TestRun, Verdict};

use super::Settings;
use super::beyond::{self, Breach};
use super::near_miss::{self, Counterexample, Miss};
use crate::driver::{Launch, Session};
use crate::workspace::Test;

/// Most false candidates fail within this many groups, which also show how fast the test runs.
const FIRST_GROUPS: u64 = 256;
const SCREENING_GROUPS: u64 = 1000;
/// A run starts with special values, so several short ones find more than one long one.
const MOST_SEEDS: u64 = 8;
const TIGHT_DRAWS: u64 = 200;
const SUPPORT_DRAWS: u64 = 4000;
/// `cargo test` fails below 1 group in 1,000 draws, so a relation must stay well clear of that.
const MOST_DRAWS_A_GROUP: u64 = 250;
/// A slow function is verified on fewer groups, as `cargo test` will check fewer too.
const TIME_TO_VERIFY: Duration = Duration::from_secs(5);

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rigour {
    /// Enough to be worth ranking.
    Screening,
    /// Enough to be offered.
    Full,
}

/// What a relation held on.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub rigour: Rigour,
    pub groups: u64,
    pub draws_a_group: u64,
}

pub enum Judgement {
    Holds(Evidence),
    /// It fails only on large numbers, which this `when` would keep out.
    HoldsWithin(String),
    NearMiss(Miss),
    Fails,
}

/// The runs of one candidate.
struct Check<'a> {
    candidate: &'a Candidate,
    test: &'a Test,
    session: Session,
    seed: u64,
    /// How many groups there is time for.
    affordable: u64,
    draws_a_group: u64,
}

/// `pace` is roughly how long one group takes.
pub fn judge(
    (candidate, test): (&Candidate, &Test),
    rigour: Rigour,
    pace: Duration,
    settings: &Settings,
) -> Judgement {
    let timeout = settings.timeout + 4 * TIME_TO_VERIFY + pace * 8 * FIRST_GROUPS as u32;
    let session = Session::new(test, Launch::with_timeout(timeout));
    // The search made its draws from the seed itself.
    let seed = !settings.search.seed;
    let mut check = Check { candidate, test, session, seed, affordable: FIRST_GROUPS, draws_a_group: 1 };
    check.evidence(rigour, settings.cases).map_or_else(|judgement| judgement, Judgement::Holds)
}

impl Check<'_> {
    /// The cheap ways to fail come first.
    fn evidence(&mut self, rigour: Rigour, cases: u64) -> Result<Evidence, Judgement> {
        let start = Instant::now();
        // Only this run adds the long inputs of `cargo test`, which cost the same however few the groups are.
        let run = if rigour == Rigour::Full { TestRun::with_evidence } else { TestRun::new };
        let first = self.run(run(self.seed, cases.min(FIRST_GROUPS)))?;
        self.affordable =
            FIRST_GROUPS.max((FIRST_GROUPS as f64 * TIME_TO_VERIFY.div_duration_f64(start.elapsed())) as u64);
        self.draws_a_group +=
            first.skipped.iter().map(|(_, count)| count).sum::<u64>() / first.checked.max(1);
        let mut groups = self.held(first)?;
        if self.draws_a_group > MOST_DRAWS_A_GROUP {
            return Err(Judgement::Fails);
        }
        if rigour == Rigour::Full {
            if !self.holds_tightly() {
                return Err(Judgement::Fails);
            }
            if let Some(breach) = beyond::breach(self.test, self.seed) {
                return Err(self.judge_breach(breach, groups));
            }
        }

        let cases = if rigour == Rigour::Full { cases } else { cases.min(SCREENING_GROUPS) };
        // `cargo test` too checks fewer groups when most draws are skipped.
        let cases = (cases / self.draws_a_group.div_ceil(4)).min(self.affordable);
        let seeds = (cases / SCREENING_GROUPS).clamp(1, MOST_SEEDS);
        for turn in 1..=seeds {
            let share = cases.saturating_sub(groups) / (seeds + 1 - turn);
            if share > 0 {
                let result = self.run(TestRun::new(self.seed.wrapping_sub(turn), share))?;
                groups += self.held(result)?;
            }
        }
        Ok(Evidence { rigour, groups, draws_a_group: self.draws_a_group })
    }

    fn run(&mut self, run: TestRun) -> Result<RunResult, Judgement> {
        // Only a near miss has its counterexample shown.
        let run = TestRun { shrink: near_miss::is_simple(self.candidate), needs_evidence: true, ..run };
        self.session.test(&run).map_err(|_| Judgement::Fails)
    }

    /// A true relation is off only by rounding, which is next to nothing on many inputs. One that is merely close to
    /// the truth is off nearly everywhere.
    fn holds_tightly(&mut self) -> bool {
        let draws = TIGHT_DRAWS * self.draws_a_group.min(10);
        let request = Request { tight: true, ..Request::default() };
        let Ok(groups) = self.session.draw(self.seed, draws as usize, &request) else { return false };
        let count = |verdict| groups.iter().filter(|group| group.verdict == verdict).count();
        count(Verdict::Violated) <= 3 * count(Verdict::Held)
    }

    /// The number of groups, if all held.
    fn held(&mut self, result: RunResult) -> Result<u64, Judgement> {
        match (result.verdict, result.group) {
            (RunVerdict::Held, _) => Ok(result.checked),
            (RunVerdict::Violated | RunVerdict::Panicked, Some(group)) => {
                Err(self.judge_failure(&Counterexample { group, held: result.checked }))
            }
            _ => Err(Judgement::Fails),
        }
    }

    fn judge_failure(&mut self, counterexample: &Counterexample) -> Judgement {
        let draws = (SUPPORT_DRAWS * self.draws_a_group.min(10)).min(self.affordable) as usize;
        Miss::measure((self.candidate, self.test), counterexample, &mut self.session, (self.seed, draws))
            .map_or(Judgement::Fails, Judgement::NearMiss)
    }

    /// A formula may well end where a type does. A law that ends anywhere is none.
    fn judge_breach(&mut self, Breach { group, bounds }: Breach, held: u64) -> Judgement {
        match self.candidate.law {
            Some(_) => self.judge_failure(&Counterexample { group, held }),
            None => bounds.map_or(Judgement::Fails, Judgement::HoldsWithin),
        }
    }
}
