//! The sources that every law is tried on, and the calls that make groups of them.

use std::collections::HashSet;
use std::rc::Rc;

use mr_runtime::value::{CollectionKind, Step, Value};
use mr_runtime::wire::Style;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::Seed;
use super::claim::{Change, Claim, Group, choose};
use super::outline::Outline;
use super::values::{Likeness, normalize, usual};
use crate::discovery::{Candidate, Input, Law, Options, Outputs, Role, Stopped, Subject};

/// How many batches may be drawn to get one batch of sources that the function accepts.
const MOST_BATCHES: usize = 10;

/// How one call ended.
#[derive(Clone, PartialEq)]
pub(super) enum Answer {
    /// Out of its `Some` or `Ok`.
    Gave(Value),
    /// `None` or `Err`.
    Refused,
    Panicked,
    /// The input is not allowed, or the output is not finite.
    Skipped,
}

impl Answer {
    fn of(outputs: &Outputs) -> Self {
        match outputs.first().map(|output| output.as_ref().map(Value::unwrapped)) {
            Some(Some(Some(value))) if value.is_finite() => {
                let mut value = value.clone();
                normalize(&mut value);
                Answer::Gave(value)
            }
            Some(Some(None)) => Answer::Refused,
            Some(None) => Answer::Panicked,
            _ => Answer::Skipped,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Answer::Gave(value) = self { Some(value) } else { None }
    }
}

pub(super) struct Source {
    pub input: Input,
    pub answer: Answer,
}

/// The state of one function's search for laws.
pub(super) struct Search<'a> {
    subject: &'a mut dyn Subject,
    pub outline: &'a Outline<'a>,
    pub sources: Rc<[Source]>,
    pub likeness: Likeness,
    /// The method that tells an absent output, if outputs come in an `Option` or a `Result`.
    pub is_absent: Option<&'static str>,
    usual_output: Value,
    rng: SmallRng,
    pub found: Vec<Candidate>,
    /// The laws that held, each with an operand that it is about.
    known: Vec<(Law, usize)>,
}

impl<'a> Search<'a> {
    /// `None` if the function gives only one output, or only gives an argument back. Any law would then be empty.
    pub fn start(
        subject: &'a mut dyn Subject,
        outline: &'a Outline<'a>,
        seeds: &[Seed],
        options: &Options,
    ) -> Result<Option<Self>, Stopped> {
        let mut rng = SmallRng::seed_from_u64(options.seed);
        let mut drawn: Vec<(Input, Outputs)> = Vec::new();
        let is_answered = |(_, outputs): &&(Input, Outputs)| Answer::of(outputs).value().is_some();
        for batch in 0..MOST_BATCHES {
            let style = if batch == 1 { Style::Uniform } else { Style::Mixed };
            drawn.extend(subject.draw(rng.random(), options.sample_size, style)?);
            if batch > 0 && drawn.iter().filter(is_answered).count() >= options.sample_size {
                break;
            }
        }
        let sown = |(seed, (input, _)): (&Seed, &(Input, Outputs))| {
            let mut input = input.clone();
            input[seed.operand] = seed.value.clone();
            input
        };
        let sown: Vec<Input> = seeds.iter().zip(&drawn).map(sown).collect();
        let outputs = subject.run(&sown, Role::Source)?;
        drawn.extend(sown.into_iter().zip(outputs));

        let wrapper = drawn.iter().find_map(|(_, outputs)| match outputs.first()?.as_ref()?.name()? {
            "Some" | "None" => Some("is_none"),
            "Ok" | "Err" => Some("is_err"),
            _ => None,
        });
        let (mut sources, mut seen, mut refused) = (Vec::new(), HashSet::new(), 0);
        for (mut input, outputs) in drawn {
            let answer = Answer::of(&outputs);
            refused += usize::from(answer == Answer::Refused);
            let is_wanted =
                answer.value().is_some() || (answer == Answer::Refused && refused <= options.sample_size);
            as_the_function_sees_it(&mut input, outline);
            if is_wanted && seen.insert(input.iter().map(Value::fingerprint).collect::<Vec<_>>()) {
                sources.push(Source { input, answer });
            }
        }

        let outputs = || sources.iter().filter_map(|source| source.answer.value());
        let gives_back =
            |at: usize| sources.iter().all(|it| it.answer.value().is_none_or(|f| *f == it.input[at]));
        if (0..outline.operands.len()).any(gives_back) {
            return Ok(None);
        }
        let usual = usual(outputs()).filter(|usual| outputs().any(|output| output != *usual));
        let Some(usual_output) = usual.cloned() else { return Ok(None) };
        Ok(Some(Self {
            likeness: Likeness::of(outputs(), outline.has_singles()),
            sources: sources.into(),
            is_absent: wrapper,
            subject,
            outline,
            usual_output,
            rng,
            found: Vec::new(),
            known: Vec::new(),
        }))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Value> {
        self.sources.iter().filter_map(|source| source.answer.value())
    }

    pub fn gives_maps(&self) -> bool {
        self.outline.output_type.contains("Map")
    }

    /// The texts of the source's and the follow-up's output, out of their `Some` or `Ok`.
    pub fn inner_outputs(&self) -> [String; 2] {
        let f = &self.outline.output;
        [f.clone(), format!("{f}2")].map(|name| self.inner(&name))
    }

    /// The text of an output, out of its `Some` or `Ok`.
    pub fn inner(&self, output: &str) -> String {
        if self.is_absent.is_some() { format!("{output}?") } else { output.to_owned() }
    }

    /// A claim about the source's output that is made only where there is one.
    pub fn if_present(&self, rel: String) -> String {
        match self.is_absent {
            Some(is_absent) if self.sources.iter().any(|source| source.answer == Answer::Refused) => {
                format!("{}.{is_absent}() || {rel}", self.outline.output)
            }
            _ => rel,
        }
    }

    /// For each source, the value that another one has for this operand.
    pub fn others(&mut self, operand: usize) -> Vec<Value> {
        let (sources, rng) = (&self.sources, &mut self.rng);
        sources.iter().map(|_| sources[rng.random_range(0..sources.len())].input[operand].clone()).collect()
    }

    /// Tells the values that are no larger than those drawn for an operand. On an output that is far larger, such as
    /// a factorial, the function may never end.
    pub fn is_moderate(&self, operand: usize) -> impl Fn(&&Value) -> bool + use<> {
        let size = |value: &Value| {
            let numbers = value.numbers().into_iter().filter_map(|(_, number)| number.as_f64());
            (numbers.map(f64::abs).fold(0.0, f64::max), value.length().unwrap_or_default())
        };
        let sizes = self.sources.iter().map(|source| size(&source.input[operand]));
        let (largest, longest) = sizes.fold((0.0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)));
        move |value| size(value).0 <= 2.0 * largest && size(value).1 <= 4 * longest
    }

    /// Makes a call for each source. `change` gets its index and a copy of its input, and gives `None` for no call.
    pub fn calls(
        &mut self,
        mut change: impl FnMut(usize, &mut Input, &mut SmallRng) -> Option<()>,
    ) -> Result<Vec<Answer>, Stopped> {
        let changed = self.sources.iter().enumerate().filter_map(|(index, source)| {
            let mut input = source.input.clone();
            change(index, &mut input, &mut self.rng).map(|()| (index, input))
        });
        let (indices, inputs): (Vec<usize>, Vec<Input>) = changed.unzip();
        let mut answers = vec![Answer::Skipped; self.sources.len()];
        for (index, outputs) in indices.into_iter().zip(self.subject.run(&inputs, Role::FollowUp)?) {
            answers[index] = Answer::of(&outputs);
        }
        Ok(answers)
    }

    /// Makes a call for each source, with its own entry of `values` for the operand.
    pub fn calls_with(&mut self, operand: usize, values: &[Value]) -> Result<Vec<Answer>, Stopped> {
        self.calls(|index, input, _| values.get(index).map(|value| input[operand] = value.clone()))
    }

    /// The groups of one follow-up for each source. A follow-up that equals its source is left out.
    pub fn follow_ups(
        &mut self,
        vars: &[Vec<Value>],
        mut change: impl FnMut(usize, &mut Input, &mut SmallRng) -> Option<()>,
    ) -> Result<Vec<Group>, Stopped> {
        let sources = Rc::clone(&self.sources);
        let answers = self.calls(|index, input, rng| {
            change(index, input, rng).filter(|()| *input != sources[index].input)
        })?;
        Ok(self.groups(vars, &[answers]))
    }

    /// Joins each source to its own entry of each of `vars` and of `calls`.
    pub fn groups(&self, vars: &[Vec<Value>], calls: &[Vec<Answer>]) -> Vec<Group> {
        let group = |(index, source): (usize, &Source)| {
            let answers: Vec<&Answer> =
                [&source.answer].into_iter().chain(calls.iter().map(|it| &it[index])).collect();
            if answers.contains(&&Answer::Skipped) || answers.iter().all(|it| **it == Answer::Refused) {
                return None;
            }
            let outputs: Vec<Value> = answers
                .iter()
                .map(|answer| answer.value().cloned())
                .collect::<Option<_>>()
                .unwrap_or_default();
            Some(Group {
                input: source.input.clone(),
                vars: vars.iter().map(|values| values[index].clone()).collect(),
                is_dull: outputs.iter().all(|output| *output == self.usual_output),
                outputs,
            })
        };
        self.sources.iter().enumerate().filter_map(group).collect()
    }

    /// Proposes the first of `claims` that holds, and a stronger one that nearly does. Gives the law that holds.
    pub fn propose(
        &mut self,
        about: usize,
        change: &Change,
        groups: &[Group],
        claims: &[Claim],
    ) -> Option<Law> {
        let choice = choose(change, groups, claims);
        let law = choice.holding.as_ref().and_then(|candidate| candidate.law);
        self.known.extend(law.map(|law| (law, about)));
        self.found.extend(choice.near_miss.into_iter().chain(choice.holding));
        law
    }

    /// Takes it as known that a law holds of this operand too.
    pub fn note(&mut self, law: Law, operand: usize) {
        self.known.push((law, operand));
    }

    pub fn knows(&self, law: Law, operand: usize) -> bool {
        self.known.contains(&(law, operand))
    }

    /// Whether the operand can be swapped with an earlier one, whose laws it then shares.
    pub fn is_mirrored(&self, operand: usize) -> bool {
        self.knows(Law::Commutativity, operand) || self.knows(Law::Antisymmetry, operand)
    }

    /// `eq(f)`
    pub fn unchanged(&self, law: Law) -> Claim<'static> {
        let likeness = self.likeness;
        Claim::new(law, format!("eq({})", self.outline.output), move |it| likeness.same(it.f2(), it.f()))
    }
}

/// A drawn set may hold an item twice, and a drawn map a key.
fn as_the_function_sees_it(input: &mut Input, outline: &Outline) {
    for (value, operand) in input.iter_mut().zip(&outline.operands).filter(|(_, it)| it.is_transparent()) {
        if let (Value::Set(entries), Some(CollectionKind::Map)) = (&mut *value, operand.collection()) {
            let mut keys = HashSet::new();
            entries.reverse();
            entries.retain(|entry| keys.insert(entry.part(&Step::Field("0".into())).map(Value::fingerprint)));
        }
        normalize(value);
    }
}
