//! Compares a mutant's outputs with the original's, to find an input that tells them apart.
//!
//! Finding none sets the mutant apart only if the search could have found one. `domain` checks that the inputs span
//! the domain, `outputs` that the text of an output shows all of it, and `evidence` that the inputs put the changed
//! code to the test. When in doubt, the mutant survives.

mod domain;
mod edges;
mod evidence;
mod neighbours;
mod outputs;
mod sample;
mod small;

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use mr_runtime::wire::{Resize, Scope};

pub use evidence::{Branches, Evidence};
pub use outputs::hidden_output;
pub use sample::DifferingInput;

use super::numbering::BuiltMutant;
use super::prepare::Reachable;
use super::switch::Switch;
use crate::workspace::Test;
use domain::Domain;
use neighbours::neighbours;
use sample::{Draws, Sample};

/// Inputs as `cargo test` draws them. Several domains share this count.
const USUAL: usize = 5_000;
/// Further inputs that are short, and made of a few small values.
const SMALL: usize = 2_000;
/// Further inputs with numbers of any size, and with a long string or collection.
const WIDE: usize = 2_000;
const LONG: usize = 200;
/// Further inputs from each `source`, which may hold what a whole domain seldom gives, such as well-formed text.
const FROM_A_SOURCE: usize = 500;
/// Further inputs around the numbers of the mutated expression.
const AT_THRESHOLDS: usize = 1_000;
/// Further inputs, each one change away from one that reaches the mutant.
const NEIGHBOURS: usize = 4_000;
/// Searches for two adjacent inputs with different outputs.
const STEPS: usize = 120;
/// The original runs these many inputs twice, to see that it repeats itself.
const REPEATED: usize = 200;

/// How a mutant's outputs compare with the original's.
pub enum Equivalence {
    Differs(DifferingInput),
    Likely,
    /// No difference was seen, but for this reason that shows little.
    InDoubt(String),
}

/// The original's outputs on many inputs, to compare one function's mutants with.
pub struct EquivalenceCheck<'a> {
    domains: Vec<Domain<'a>>,
    samples: Vec<Sample<'a>>,
    switch: Switch,
    seed: u64,
    /// Every count of inputs is divided by this.
    thinning: usize,
    /// Why no mutant can be set apart as equivalent.
    pub doubt: Option<String>,
}

impl<'a> EquivalenceCheck<'a> {
    /// Draws from each distinct domain and source of `tests`, the longest of which checks `cases` groups.
    pub fn new(tests: &[&'a Test], cases: u64, code: &Reachable, switch: Switch, seed: u64) -> Result<Self> {
        let domains = Domain::distinct(tests, &switch)?;
        let mut doubt = domains.iter().find_map(|it| it.narrowed.clone()).or(code.hidden_output.clone());
        if tests.iter().any(|test| test.hides_state) {
            doubt.get_or_insert_with(|| {
                "it may change a `fixture` or a `history` in a way that cannot be printed".to_owned()
            });
        }
        // With such a doubt the inputs serve only to find an example, and a slow function gets as many fewer of them
        // as it gets fewer groups.
        let thinning = if doubt.is_some() {
            Test::MOST_CASES.div_ceil(cases.max(Test::FEWEST_CASES)) as usize
        } else {
            1
        };
        let parts = domains.len() * thinning;
        let mut samples = Vec::new();
        for domain in &domains {
            let sample = || Sample::new(domain.test, domain.scope);
            if let Some(all) = &domain.every_input {
                samples.push(sample().given(all.clone(), &switch)?);
                continue;
            }
            let small = small::small_inputs(&domain.inputs, SMALL.div_ceil(parts), seed);
            samples.push(sample().given(small, &switch)?);
            let counts = [
                (Resize::Nothing, USUAL.div_ceil(parts)),
                (Resize::Large, if domain.has_open_number { WIDE.div_ceil(parts) } else { 0 }),
                (Resize::Long, if domain.has_open_length { LONG.div_ceil(thinning) } else { 0 }),
            ];
            for (resize, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
                samples.push(sample().draw(&Draws { count, resize, numbers: &code.numbers, seed }, &switch)?);
            }
        }
        doubt = doubt.or_else(|| samples.iter().find_map(Sample::shortfall));

        let mut sources = HashSet::new();
        for test in tests.iter().filter(|test| !test.source.is_empty() || !test.when.is_empty()) {
            if sources.insert((&test.domain, &test.valid, &test.source, &test.when)) {
                let draws = Draws {
                    count: FROM_A_SOURCE.div_ceil(thinning),
                    resize: Resize::Nothing,
                    numbers: &code.numbers,
                    seed,
                };
                samples.push(Sample::new(test, Scope::Source).draw(&draws, &switch)?);
            }
        }
        for sample in &samples {
            if sample.difference(&switch, REPEATED.div_ceil(thinning))?.is_some() {
                doubt = Some("it gives different outputs for the same input".to_owned());
                samples.clear();
                break;
            }
        }
        if !domains.iter().all(|domain| domain.every_input.is_some()) {
            let count = STEPS.div_ceil(samples.len().max(1) * thinning);
            let at_steps = samples.iter().map(|sample| edges::at_steps(sample, count, &switch, seed));
            samples.extend(at_steps.collect::<Result<Vec<_>>>()?);
        }
        Ok(Self { domains, samples, switch, seed, thinning, doubt })
    }

    pub fn reaches(&self, point: usize) -> bool {
        self.samples.iter().any(|sample| sample.reached.contains(&point))
    }

    pub fn compare(&self, built: &BuiltMutant, branches: &Branches) -> Result<Equivalence> {
        let point = built.arm.point;
        // An input that the original only just finished must not look like a hang.
        let step_limit = self.switch.step_limit.saturating_mul(4);
        let mutant = Switch { arm: built.arm, step_limit, ..self.switch };
        let difference = |samples: &[Sample]| -> Result<Option<DifferingInput>> {
            let mut reaching = samples.iter().filter(|sample| sample.reached.contains(&point));
            reaching.find_map(|sample| sample.difference(&mutant, usize::MAX).transpose()).transpose()
        };
        let is_exhaustive = self.domains.iter().all(|domain| domain.every_input.is_some());
        let mut found = difference(&self.samples)?;
        let mut further = Vec::new();
        if found.is_none() && !is_exhaustive && !self.samples.is_empty() {
            further = self.further_samples(point, &built.evidence.thresholds)?;
            found = difference(&further)?;
        }
        if let Some(difference) = found {
            return Ok(Equivalence::Differs(difference));
        }

        let samples = || self.samples.iter().chain(&further);
        let reached: BTreeSet<usize> = samples().flat_map(|sample| &sample.reached).copied().collect();
        let mut doubt = self.doubt.clone();
        if !reached.contains(&point) {
            doubt.get_or_insert_with(|| "no input reaches it".to_owned());
        }
        if !is_exhaustive {
            doubt = doubt.or_else(|| built.evidence.missing(built.unit, branches, &reached));
            if let (None, Some(watched)) = (&doubt, built.evidence.must_turn) {
                let [original, mutant] = [self.switch, mutant].map(|switch| Switch { watched, ..switch });
                let turns = |sample: &Sample| Ok(sample.visits(&original)? != sample.visits(&mutant)?);
                let reaching = samples().filter(|sample| sample.reached.contains(&point));
                if reaching
                    .map(turns)
                    .find(|turned: &Result<bool>| !matches!(turned, Ok(false)))
                    .transpose()?
                    .is_none()
                {
                    doubt = Some("no input lies where it changes the outcome of its comparison".to_owned());
                }
            }
        }
        Ok(doubt.map_or(Equivalence::Likely, Equivalence::InDoubt))
    }

    /// Inputs around the mutant's own numbers, and one change away from those that reach it. Random draws seldom get
    /// deep into a function and also hit an edge there.
    fn further_samples(&self, point: usize, numbers: &[f64]) -> Result<Vec<Sample<'a>>> {
        let mut further = Vec::new();
        for domain in self.domains.iter().filter(|_| !numbers.is_empty()) {
            let (count, seed) = (AT_THRESHOLDS.div_ceil(self.domains.len() * self.thinning), !self.seed);
            let draws = Draws { count, resize: Resize::Nothing, numbers, seed };
            further.push(Sample::new(domain.test, domain.scope).draw(&draws, &self.switch)?);
        }
        let reaching: Vec<&Sample> = self.samples.iter().filter(|it| it.reached.contains(&point)).collect();
        let parents: usize = reaching.iter().map(|sample| sample.drawn).sum();
        for sample in reaching {
            let count = NEIGHBOURS * sample.drawn / parents.max(1) / self.thinning;
            let tapes = neighbours(&sample.reaching(point, &self.switch)?, numbers, count, self.seed);
            further.push(Sample::new(sample.test, sample.scope).given(tapes, &self.switch)?);
        }
        Ok(further)
    }
}
