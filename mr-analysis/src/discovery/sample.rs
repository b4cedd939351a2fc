//! The sources that every operator is tried on, and the part of the domain where the function is defined.

use std::collections::HashSet;

use mr_runtime::value::{Precision, Value};
use mr_runtime::wire::Style;
use rand::RngExt;
use rand::rngs::SmallRng;

use super::condition::{Condition, all_hold};
use super::constant::Constants;
use super::region::RegionFinder;
use super::separate::LabelledInput;
use super::slot::Slot;
use super::subject::{Input, Observation, Role, Signature, Stopped, Subject};
use super::view::Outcome;

/// How many batches may be drawn to get one batch of usable sources.
const MAX_BATCHES: usize = 40;

/// How a source was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stratum {
    Uniform,
    /// Near zero, where functions such as `tanh` and `exp` show their shape.
    Small,
    /// With special values, as `cargo test` draws.
    Mixed,
    /// Chosen by the search.
    Chosen,
}

/// The source inputs and their outputs.
pub(super) struct Sample {
    /// No input comes twice.
    pub sources: Vec<(Stratum, Observation)>,
    /// What every input with a finite output satisfies, and others do not.
    pub defined: Vec<Condition>,
    pub wrapper: Option<Wrapper>,
}

/// What an output that may be absent comes in.
#[derive(Clone, Copy)]
pub(super) enum Wrapper {
    Option,
    Result,
}

impl Wrapper {
    fn of(output: &Value) -> Option<Self> {
        match output.name()? {
            "Some" | "None" => Some(Self::Option),
            "Ok" | "Err" => Some(Self::Result),
            _ => None,
        }
    }

    /// The name of the method that says so.
    pub fn is_present(self) -> &'static str {
        match self {
            Self::Option => "is_some",
            Self::Result => "is_ok",
        }
    }

    pub fn is_absent(self) -> &'static str {
        match self {
            Self::Option => "is_none",
            Self::Result => "is_err",
        }
    }
}

pub(super) fn is_usable(outcomes: &[Outcome]) -> bool {
    outcomes.first().is_some_and(Outcome::is_finite)
}

fn is_non_finite(source: &Observation) -> bool {
    matches!(source.outcomes.first(), Some(outcome @ Outcome::Returned(_)) if !outcome.is_finite())
}

/// Equal for equal inputs.
pub(super) fn key(input: &Input) -> String {
    format!("{input:?}")
}

impl Sample {
    /// Tries for `size` usable sources in each stratum.
    pub fn draw(
        subject: &mut dyn Subject,
        signature: &Signature,
        constants: &Constants,
        size: usize,
        rng: &mut SmallRng,
    ) -> Result<Self, Stopped> {
        let mut sample = Self { sources: Vec::new(), defined: Vec::new(), wrapper: None };
        let (slots, mut seen) = (&signature.slots, HashSet::new());
        for (stratum, style) in [(Stratum::Uniform, Style::Uniform), (Stratum::Mixed, Style::Mixed)] {
            let (mut usable, mut unusable) = (0, 0);
            for _ in 0..MAX_BATCHES {
                let drawn = signature.draw(subject, rng.random(), size, style)?;
                let (count, known) = (drawn.len(), seen.len());
                for source in drawn.into_iter().filter(|source| seen.insert(key(&source.input))) {
                    let count = if is_usable(&source.outcomes) { &mut usable } else { &mut unusable };
                    *count += 1;
                    if *count <= size {
                        sample.sources.push((stratum, source));
                    }
                }
                let is_exhausted = count == size && seen.len() == known;
                if usable >= size || is_exhausted {
                    break;
                }
            }
        }
        let usable = sample.sources.iter().filter(|(_, source)| is_usable(&source.outcomes));
        let small = usable.take(size).map(|(_, source)| near_zero(slots, &source.input, rng));
        let small: Vec<Input> = small.filter(|input| seen.insert(key(input))).collect();
        for (outcomes, input) in signature.run(subject, &small, Role::Source)?.into_iter().zip(small) {
            if !outcomes.is_empty() {
                sample.sources.push((Stratum::Small, Observation { input, outcomes }));
            }
        }
        let first = Vec::from_iter(sample.usable().next().map(|source| source.input.clone()));
        sample.wrapper =
            subject.run(&first, Role::Source)?.iter().flatten().flatten().next().and_then(Wrapper::of);
        sample.defined = sample.find_where_defined(subject, signature, constants, rng)?;
        Ok(sample)
    }

    pub fn usable(&self) -> impl Iterator<Item = &Observation> {
        self.sources.iter().map(|(_, source)| source).filter(|source| is_usable(&source.outcomes))
    }

    /// Whether some output is NaN or infinite.
    pub fn has_non_finite(&self) -> bool {
        self.sources.iter().any(|(_, source)| is_non_finite(source))
    }

    /// Whether so many outputs are NaN or infinite, even where `defined` holds, that no rule can hold.
    pub fn is_mostly_non_finite(&self, slots: &[Slot]) -> bool {
        let sources = self.sources.iter().map(|(_, source)| source);
        let spoiled = sources.filter(|it| is_non_finite(it) && all_hold(&self.defined, slots, &it.input));
        4 * spoiled.count() > self.usable().count()
    }

    fn find_where_defined(
        &self,
        subject: &mut dyn Subject,
        signature: &Signature,
        constants: &Constants,
        rng: &mut SmallRng,
    ) -> Result<Vec<Condition>, Stopped> {
        let slots = &signature.slots;
        let seed = self.usable().next().filter(|_| self.usable().count() < self.sources.len());
        let Some(seed) = seed else { return Ok(Vec::new()) };
        let example = |(_, it): &(_, Observation)| LabelledInput {
            input: it.input.clone(),
            holds: is_usable(&it.outcomes),
        };
        let mut check = |inputs: &[Input]| {
            let outcomes = signature.run(subject, inputs, Role::Source)?;
            Ok(outcomes.iter().map(|it| (!it.is_empty()).then(|| is_usable(it))).collect())
        };
        let examples = self.sources.iter().map(example).collect();
        let mut finder = RegionFinder {
            slots,
            constants,
            check: &mut check,
            examples,
            lenient: true,
            max_conditions: 8,
            rng,
        };
        let mut conditions = finder.find(&seed.input)?.unwrap_or_default();
        // What is true only around the seed would hide the rest of the domain.
        conditions.retain(|condition| {
            let lost =
                self.usable().filter(|it| !all_hold(std::slice::from_ref(condition), slots, &it.input));
            lost.count() <= self.usable().count() / 200
        });
        Ok(conditions)
    }
}

/// `input` with each number drawn afresh near zero, or near the end of its range that is closest to zero.
fn near_zero(slots: &[Slot], input: &Input, rng: &mut SmallRng) -> Input {
    let shrink = |(slot, value): (&Slot, _)| {
        let small = slot.range().and_then(|range| {
            let reach = if range.precision == Precision::Integer { 30.0 } else { 3.0 };
            let centre = 0.0_f64.max(range.low).min(range.high);
            let (low, high) = (range.low.max(centre - reach), range.high.min(centre + reach));
            slot.with_number(value, low + (high - low) * rng.random::<f64>())
        });
        small.unwrap_or_else(|| Clone::clone(value))
    };
    slots.iter().zip(input).map(shrink).collect()
}
