//! Running trials, and what they measure.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use super::{Error, Estimate, MAX_GROUPS, MAX_TRIALS, Region, Strategy};
use crate::space::{Outcome, Rng};

/// A trial is given up after this many times the draws that random testing expects to need.
const MAX_DRAWS_FACTOR: f64 = 100.0;

/// A number of trials on one region. Every strategy that it runs meets the same placements of the region.
#[derive(Clone, Debug)]
pub struct Experiment<'a> {
    region: &'a Region,
    trials: u64,
    groups: u64,
    seed: u64,
}

/// How one strategy did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measures {
    /// The mean number of groups up to and including the first violation. Skipped draws do not count.
    pub f_measure: Estimate,
    /// The chance of a violation within [`Experiment::groups`] groups.
    pub p_measure: Estimate,
    /// The mean time to choose a group and look it up in the region.
    pub time_per_group: Duration,
    /// Trials that were given up, after 100 times the draws that random testing expects to need. Each counts
    /// as if its next group had been a violation, so with any of them the F-measure is only a lower bound.
    pub unfinished: u64,
}

impl<'a> Experiment<'a> {
    /// An experiment with the seed 0, whose P-measure is for 1/rate groups.
    ///
    /// # Errors
    ///
    /// If `trials` is not from 1 to a million, or random testing would need over 10⁹ draws for them all.
    pub fn new(region: &'a Region, trials: u64) -> Result<Self, Error> {
        let expected = trials as f64 / region.volume();
        if !(1..=MAX_TRIALS).contains(&trials) {
            Err(Error::Trials(trials))
        } else if expected.round() > MAX_GROUPS {
            Err(Error::Groups(expected))
        } else {
            Ok(Self { region, trials, groups: region.rate().recip().round() as u64, seed: 0 })
        }
    }

    /// Sets the seed from which the placements and the strategies' seeds are drawn.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of groups that the P-measure is for.
    #[must_use]
    pub fn with_groups(self, groups: u64) -> Self {
        Self { groups, ..self }
    }

    /// The number of groups that the P-measure is for.
    pub fn groups(&self) -> u64 {
        self.groups
    }

    /// Runs all the trials with `strategy`.
    pub fn run(&self, strategy: &mut dyn Strategy) -> Measures {
        self.run_with_progress(strategy, || ())
    }

    /// Like [`run`](Self::run), and calls `after_trial` after each trial.
    pub fn run_with_progress(&self, strategy: &mut dyn Strategy, mut after_trial: impl FnMut()) -> Measures {
        let mut rng = Rng::seed_from_u64(self.seed);
        let mut point = vec![0.0; self.region.domain().dimensions()];
        let max_draws = (MAX_DRAWS_FACTOR / self.region.volume()) as u64;
        let mut counts = Vec::with_capacity(self.trials as usize);
        let (mut early, mut unfinished, mut time) = (0, 0, Duration::ZERO);
        for _ in 0..self.trials {
            let placed = self.region.place(&mut rng);
            let started = Instant::now();
            strategy.start(self.region.domain(), rng.random());
            let mut count = 1;
            let found = (0..max_draws).any(|_| {
                strategy.next_point(&mut point);
                let outcome = placed.outcome(&point);
                count += u64::from(outcome == Outcome::Held);
                outcome == Outcome::Violated
            });
            time += started.elapsed();
            counts.push(count);
            early += u64::from(found && count <= self.groups);
            unfinished += u64::from(!found);
            after_trial();
        }
        let mut f_measure = Estimate::mean_count(&counts);
        if unfinished > 0 {
            f_measure.high = f64::INFINITY;
        }
        Measures {
            f_measure,
            p_measure: Estimate::share(early, self.trials),
            time_per_group: time.div_f64(counts.iter().sum::<u64>() as f64),
            unfinished,
        }
    }
}
