//! Uniform samples of a relation's source domain.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use mr_analysis::regions::{Outcome, Probe, Samples, Survey};
use mr_runtime::wire::{Calls, Choice, Group, Request, Style, Tape, Verdict};

use super::crew::Crew;
use super::outcome;
use super::{CsvFile, Layout, MapSettings};
use crate::driver::Session;
use crate::ui;
use crate::workspace::Test;

/// The first samples, which are run again to see their follow-ups.
pub(super) const REVISITED: usize = 20_000;

/// The uniform samples of one relation, with counts of how they ended.
#[derive(Default)]
pub(super) struct Sampling {
    pub(super) samples: Samples,
    /// The tapes of the samples that may be needed again.
    pub(super) tapes: BTreeMap<usize, Tape>,
    pub(super) panicked: usize,
    /// Skipped draws, by cause.
    pub(super) skipped: BTreeMap<String, usize>,
    pub(super) time: Duration,
    /// Whether time ran out before the wanted number of samples.
    pub(super) is_cut_short: bool,
    held: usize,
    violated: usize,
}

/// The seed and size of each batch. They depend on no clock and no number of cores, so that a run is always the
/// start of any longer one. They start small, so that a slow function does not overrun its time by much.
fn batches(seed: u64, mut left: usize) -> impl Iterator<Item = (u64, usize)> {
    let sizes = std::iter::successors(Some(8), |size| Some((size + size / 4).min(8192)));
    sizes.zip(0_u64..).map_while(move |(size, index): (usize, u64)| {
        let size = size.min(left);
        left -= size;
        (size > 0).then_some((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(index), size))
    })
}

impl Sampling {
    pub(super) fn run(
        test: &Test,
        layout: &Layout,
        settings: &MapSettings,
        mut table: Option<&mut CsvFile>,
    ) -> Result<Self> {
        let mut sampling = Self { samples: Samples::new(layout.axes.clone()), ..Self::default() };
        let text = table.is_some() && !layout.left_out.is_empty();
        let request = Request { text, ..layout.request(Style::Uniform) };
        let mut crew = Crew::new(test, settings.timeout);
        let bar = ui::progress(format!("{} {}", test.function.name, test.name), settings.samples);
        let mut batches = batches(settings.seed, settings.samples).peekable();
        let started = Instant::now();
        while batches.peek().is_some() && !sampling.is_cut_short {
            let is_slow = sampling.is_slow(settings);
            let wave: Vec<_> = batches.by_ref().take(crew.size()).collect();
            for groups in crew.draw(&wave, &request, is_slow) {
                for group in groups? {
                    table.as_deref_mut().map_or(Ok(()), |table| table.add(layout, &group))?;
                    sampling.add(layout, group);
                }
            }
            bar.set_position(sampling.samples.len() as u64);
            sampling.time = started.elapsed();
            sampling.is_cut_short =
                batches.peek().is_some() && settings.time.is_some_and(|time| sampling.time > time);
        }
        Ok(sampling)
    }

    /// Whether a buffer of groups might take as long as one group is allowed to.
    pub(super) fn is_slow(&self, settings: &MapSettings) -> bool {
        self.samples.len() < 100 || self.time.div_f64(self.samples.len() as f64) > settings.timeout / 50_000
    }

    fn add(&mut self, layout: &Layout, group: Group) {
        let (index, outcome) = (self.samples.len(), outcome(&group));
        let point = layout.point(&group).unwrap_or_else(|| layout.axes.iter().map(|axis| axis.low).collect());
        self.samples.push(&point, outcome);
        self.panicked += usize::from(group.verdict == Verdict::Panicked);
        let count = match outcome {
            Outcome::Held => &mut self.held,
            Outcome::Violated => &mut self.violated,
            Outcome::Skipped => self.skipped.entry(group.cause).or_default(),
        };
        *count += 1;
        if index < REVISITED || (outcome != Outcome::Skipped && *count <= Survey::MAX_PROBED) {
            self.tapes.insert(index, group.tape);
        }
    }

    /// The tape of the probe's sample, with the values that the probe changes.
    pub(super) fn tape(&self, probe: &Probe, layout: &Layout, session: &mut Session) -> Result<Tape> {
        let tape = &self.tapes[&probe.sample];
        let places = match layout.fixed_places() {
            Some(places) => places.to_vec(),
            None => {
                let request = Request { calls: Calls::None, paths: true, ..Request::default() };
                let traced = session.run(std::slice::from_ref(tape), &request)?;
                traced.first().and_then(|group| layout.places(group)).unwrap_or_default()
            }
        };
        let mut choices = tape.0.clone();
        // Values that stay are not rewritten, as a large integer would not survive being a float.
        for (&place, &value) in places.iter().zip(&probe.point) {
            choices[place] = match choices[place] {
                choice if choice.float() == value => choice,
                Choice::Int(_) => Choice::Int(value as i128),
                Choice::Float(_) => Choice::Float(value),
            };
        }
        Ok(Tape(choices))
    }
}

#[test]
fn a_run_is_the_start_of_a_longer_one() {
    let (short, long): (Vec<_>, Vec<_>) = (batches(7, 1000).collect(), batches(7, 1_000_000).collect());
    assert_eq!(short.iter().map(|batch| batch.1).sum::<usize>(), 1000);
    assert_eq!(short[..short.len() - 1], long[..short.len() - 1]);
    assert!(batches(8, 1_000_000).all(|other| long.iter().all(|batch| batch.0 != other.0)));
}
