//! Running groups for one input pattern, and reading their outputs as rows of numbers.

use mr_runtime::value::{Precision, Value};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::condition::{Condition, all_hold};
use super::constant::Constants;
use super::fit::Table;
use super::linear::typical;
use super::mutation::Mutation;
use super::rule::{FOLLOW_UP, Rule, SOURCE, Tolerance};
use super::sample::{Sample, Stratum};
use super::slot::Slot;
use super::subject::{Input, Observation, Role, Signature, Stopped, Subject};
use super::view::Outcome;

/// Rarer refusals than this may be a bug, so they count against a rule.
const OFTEN_REFUSED: f64 = 0.02;

/// A source input, with the outcomes of its call and of its follow-ups.
pub(super) struct Group {
    pub input: Input,
    pub stratum: Stratum,
    /// In the order of a rule's variables.
    outcomes: Vec<Outcome>,
    /// Whether the follow-up differs from the source.
    pub changed: bool,
}

impl Group {
    fn is_refused(&self, outputs: &[usize]) -> bool {
        outputs.iter().any(|&output| self.outcomes[output] == Outcome::Refused)
    }
}

/// Makes the follow-ups of one input pattern, and has the subject run them.
pub(super) struct GroupRunner<'a> {
    subject: &'a mut dyn Subject,
    signature: &'a Signature,
    /// With none, the subject makes the follow-ups itself.
    mutation: Option<&'a Mutation>,
    defined: &'a [Condition],
    /// The signature's, and then that of the mutation's variable.
    pub slots: Vec<Slot>,
    /// The outputs, by their variable in a rule, whose `None` or `Err` skips the group.
    pub excused: Vec<usize>,
    parameters: usize,
    rng: SmallRng,
}

impl<'a> GroupRunner<'a> {
    pub fn new(
        subject: &'a mut dyn Subject,
        signature: &'a Signature,
        mutation: Option<&'a Mutation>,
        defined: &'a [Condition],
        seed: u64,
    ) -> Self {
        let variable = mutation.and_then(|mutation| mutation.variable(signature));
        let slots = signature.slots.iter().cloned().chain(variable.map(|(slot, _)| slot)).collect();
        let (parameters, rng) = (signature.slots.len(), SmallRng::seed_from_u64(seed));
        Self { subject, signature, mutation, defined, slots, excused: Vec::new(), parameters, rng }
    }

    /// The groups of the sample's sources that are not skipped.
    pub fn run_sample(&mut self, sample: &Sample) -> Result<Vec<Group>, Stopped> {
        let mut sources = sample.sources.clone();
        if let Some(variable) = self.slots.get(self.parameters) {
            for (_, source) in &mut sources {
                source.input.push(variable.range().map_or(Value::Tuple(Vec::new()), |range| {
                    let number = range.low + (range.high - range.low) * self.rng.random::<f64>();
                    range.nearest(number)
                }));
            }
        }
        let mut groups: Vec<Group> = self.follow(sources)?.into_iter().flatten().collect();
        // An operator that often leads out of what the function accepts, as into an overflow, has a rule for the rest.
        if share(groups.iter().map(|group| group.is_refused(&[SOURCE, FOLLOW_UP]))) >= OFTEN_REFUSED {
            self.excused = vec![SOURCE, FOLLOW_UP];
            self.excused.retain(|&output| groups.iter().any(|group| group.is_refused(&[output])));
            groups.retain(|group| !group.is_refused(&self.excused));
        }
        Ok(groups)
    }

    /// A group for each input, or `None` if it is skipped.
    pub fn run(&mut self, inputs: &[Input]) -> Result<Vec<Option<Group>>, Stopped> {
        let arguments: Vec<Input> = inputs.iter().map(|input| input[..self.parameters].to_vec()).collect();
        let sources =
            inputs.iter().cloned().zip(self.signature.run(self.subject, &arguments, Role::Source)?);
        self.follow(
            sources.map(|(input, outcomes)| (Stratum::Chosen, Observation { input, outcomes })).collect(),
        )
    }

    fn follow(&mut self, mut sources: Vec<(Stratum, Observation)>) -> Result<Vec<Option<Group>>, Stopped> {
        let is_defined = |input: &Input| all_hold(self.defined, &self.slots, input);
        let mut changed = vec![true; sources.len()];
        let (mut indices, mut follow_ups) = (Vec::new(), Vec::new());
        for (index, (_, source)) in sources.iter_mut().enumerate() {
            if !is_defined(&source.input) {
                source.outcomes.clear();
            }
            let mutation = self.mutation.filter(|_| !source.outcomes.is_empty());
            if let Some(input) =
                mutation.and_then(|it| it.apply(&source.input, &mut self.rng)).filter(is_defined)
            {
                changed[index] = input != source.input[..self.parameters];
                indices.push(index);
                follow_ups.push(input);
            }
        }
        for (index, outcomes) in
            indices.into_iter().zip(self.signature.run(self.subject, &follow_ups, Role::FollowUp)?)
        {
            sources[index].1.outcomes.extend(outcomes);
        }
        // The subject's own follow-ups are not seen, so only their outputs tell whether they were defined.
        let trusts_outputs = self.mutation.is_none() && !self.defined.is_empty();
        let group = |((stratum, Observation { input, mut outcomes }), changed): ((_, Observation), _)| {
            let is_skipped = outcomes.len() < 2
                || outcomes.iter().all(|outcome| *outcome == Outcome::Refused)
                || (trusts_outputs && !outcomes.iter().all(Outcome::is_finite));
            (!is_skipped).then(|| {
                outcomes.swap(SOURCE, FOLLOW_UP);
                Group { input, stratum, outcomes, changed }
            })
        };
        let groups = sources.into_iter().zip(changed).map(group);
        Ok(groups.map(|group| group.filter(|it| !it.is_refused(&self.excused))).collect())
    }
}

/// Reads groups through one view of the output.
pub(super) struct ViewReader<'a> {
    view: usize,
    pub slots: Vec<Slot>,
    /// The slots whose numbers a formula may use.
    pub numeric: Vec<usize>,
    precision: Precision,
    pub tolerance: Tolerance,
    pub constants: &'a Constants,
}

impl<'a> ViewReader<'a> {
    pub fn new(
        signature: &Signature,
        view: usize,
        slots: &[Slot],
        groups: &[Group],
        constants: &'a Constants,
    ) -> Self {
        let has_number = |slot: usize| groups.iter().all(|it| slots[slot].number(&it.input[slot]).is_some());
        let numeric = (0..slots.len()).filter(|&slot| slots[slot].is_numeric() && has_number(slot)).collect();
        let precision = match signature.views[view].precision() {
            Precision::Integer => Precision::Integer,
            own => slots.iter().map(Slot::precision).fold(own, Precision::max),
        };
        let usual = typical(groups.iter().map(|group| reading(&group.outcomes[SOURCE], view)));
        Self {
            view,
            slots: slots.to_vec(),
            numeric,
            precision,
            tolerance: Tolerance::new(precision, usual),
            constants,
        }
    }

    /// The values of a rule's variables. An output that is missing reads as NaN, which fails any rule.
    pub fn row(&self, group: &Group) -> Vec<f64> {
        let outputs = group.outcomes.iter().map(|outcome| reading(outcome, self.view));
        let inputs = self.numeric.iter().map(|&slot| self.slots[slot].number(&group.input[slot]));
        outputs.chain(inputs.map(|number| number.unwrap_or(f64::NAN))).collect()
    }

    /// `None` if the group shows nothing.
    pub fn judge(&self, rule: &Rule, group: &Group) -> Option<bool> {
        (group.changed || !rule.comparison.is_strict()).then(|| rule.holds(&self.row(group), self.tolerance))
    }

    /// The share of the groups in which the rule holds.
    pub fn support(&self, rule: &Rule, groups: &[Group]) -> f64 {
        share(groups.iter().filter_map(|group| self.judge(rule, group)))
    }

    /// The share in which it would hold by chance: with the follow-up's output taken from another group.
    pub fn chance(&self, rule: &Rule, groups: &[Group]) -> f64 {
        let others = groups.iter().cycle().skip(groups.len() / 7 + 1);
        share(groups.iter().zip(others).map(|(group, other)| {
            let mut row = self.row(group);
            row[FOLLOW_UP] = reading(&other.outcomes[FOLLOW_UP], self.view);
            rule.holds(&row, self.tolerance)
        }))
    }

    /// The groups as rows to fit, without those whose outputs are missing or of an extreme size.
    pub fn table<'g>(&self, groups: impl IntoIterator<Item = &'g Group>) -> Table<'a> {
        let (mut rows, mut outputs): (Vec<Vec<f64>>, _) = (Vec::new(), 0);
        for group in groups.into_iter().filter(|group| group.changed) {
            outputs = group.outcomes.len();
            let row = self.row(group);
            if row.iter().all(|number| number.is_finite()) && !rows.contains(&row) {
                rows.push(row);
            }
        }
        for output in 0..outputs {
            let usual = typical(rows.iter().map(|row| row[output]));
            rows.retain(|row| row[output] == 0.0 || (1e-4..1e4).contains(&(row[output].abs() / usual)));
        }
        Table {
            rows,
            outputs,
            precision: self.precision,
            tolerance: self.tolerance,
            constants: self.constants,
        }
    }
}

fn reading(outcome: &Outcome, view: usize) -> f64 {
    if let Outcome::Returned(numbers) = outcome { numbers[view] } else { f64::NAN }
}

pub(super) fn share(verdicts: impl Iterator<Item = bool>) -> f64 {
    let (held, all) = verdicts.fold((0, 0), |(held, all), holds| (held + u32::from(holds), all + 1));
    f64::from(held) / f64::from(all.max(1))
}
