//! Facts about one call: where it has an output, what bounds that, and which argument it keeps.
//!
//! A relation between two calls cannot see a fault that moves both alike, or that makes both refuse. These can.

mod claims;

use mr_runtime::value::Value;
use mr_runtime::wire::Style;
use rand::RngExt;
use rand::rngs::SmallRng;

use super::candidate::{Candidate, Form};
use super::condition::{Condition, Feature, all_hold, conjunction};
use super::constant::Constants;
use super::region::RegionFinder;
use super::sample::Sample;
use super::separate::LabelledInput;
use super::sliver::is_sliver;
use super::subject::{Input, Role, Signature, Stopped, Subject};
use claims::{Claim, Extent};

/// A fact must hold in this many calls in which it could have failed.
const FEWEST_CALLS: usize = 20;
/// How often a piece is sought for one claim.
const ATTEMPTS: usize = 3;
const MOST_CONDITIONS: usize = 3;

/// Finds the facts of one function.
pub(super) struct FactFinder<'a> {
    pub subject: &'a mut dyn Subject,
    pub signature: &'a Signature,
    pub constants: &'a Constants,
    pub sample: &'a Sample,
    pub rng: &'a mut SmallRng,
}

/// An input with its output, which may be a `None` or an `Err`.
type Call = (Input, Value);

/// The claims that hold under the same conditions.
struct Fact {
    title: String,
    rels: Vec<String>,
    when: Vec<Condition>,
}

impl FactFinder<'_> {
    pub fn find(mut self) -> Result<Vec<Candidate>, Stopped> {
        let Self { signature, sample, .. } = self;
        let inputs: Vec<Input> = sample.sources.iter().map(|(_, source)| source.input.clone()).collect();
        let outputs = self.subject.run(&inputs, Role::Source)?;
        let mut calls: Vec<Call> =
            inputs.into_iter().zip(outputs).filter_map(|(input, mut it)| Some((input, it.pop()??))).collect();
        // A piece that several lengths and numbers mark out is a small part of the domain.
        let features = Feature::all(&signature.slots);
        if features.iter().filter(|it| it.slots().len() > 1 && it.has_a_length(&signature.slots)).count() > 2
        {
            let drawn = self.subject.draw(self.rng.random(), 3 * calls.len(), Style::Uniform)?.into_iter();
            calls.extend(drawn.filter_map(|(input, mut it)| Some((input, it.pop()??))));
        }

        let f = &signature.output;
        let inner = if sample.wrapper.is_some() { format!("{f}?") } else { f.clone() };
        let mut facts: Vec<Fact> = Vec::new();
        for Claim { title, rel, test, extent } in claims::claims(signature, &calls, &inner) {
            let test =
                |input: &Input, output: &Value| test(input, output.unwrapped().filter(|it| it.is_finite())?);
            for when in self.pieces(&calls, &test, extent)? {
                match facts.iter_mut().find(|fact| fact.when == when && !when.is_empty()) {
                    Some(fact) => fact.rels.push(rel.clone()),
                    None => facts.push(Fact { title: title.clone(), rels: vec![rel.clone()], when }),
                }
            }
        }
        let mut candidates: Vec<Candidate> = facts.iter().map(|fact| self.candidate(fact, &calls)).collect();
        candidates.extend(self.refusals(&calls)?);
        Ok(candidates)
    }

    fn candidate(&self, Fact { title, rels, when }: &Fact, calls: &[Call]) -> Candidate {
        let Self { signature: Signature { slots, output: f, .. }, sample, .. } = *self;
        let mut rel = rels.join(" && ");
        let is_refused =
            |(input, output): &Call| output.unwrapped().is_none() && all_hold(when, slots, input);
        if let Some(wrapper) = sample.wrapper.filter(|_| calls.iter().any(is_refused)) {
            let (open, close) = if rels.len() > 1 { ("(", ")") } else { ("", "") };
            rel = format!("{f}.{}() || {open}{rel}{close}", wrapper.is_absent());
        }
        let is_bound = rels.iter().all(|rel| [">=", "<=", "!="].iter().any(|sign| rel.contains(sign)));
        let mut fact = Candidate::fact(title, rel, if is_bound { Form::Inequality } else { Form::Equality });
        (fact.when, fact.complexity) = (conjunction(when, slots), rels.len());
        fact.valid = conjunction(&sample.defined, slots).filter(|_| sample.has_non_finite());
        fact
    }

    /// Where the function gives `Some` or `Ok`, or else where it does not.
    fn refusals(&mut self, calls: &[Call]) -> Result<Vec<Candidate>, Stopped> {
        let Self { signature: Signature { slots, output: f, .. }, sample, .. } = *self;
        let Some(wrapper) = sample.wrapper else { return Ok(Vec::new()) };
        if calls
            .iter()
            .all(|(input, output)| output.unwrapped().is_some() == all_hold(&sample.defined, slots, input))
        {
            let condition = conjunction(&sample.defined, slots).map(|it| format!(" == ({it})"));
            let rel = format!("{f}.{}(){}", wrapper.is_present(), condition.unwrap_or_default());
            return Ok(vec![Candidate::fact("gives a value", rel, Form::Equality)]);
        }
        let mut facts = Vec::new();
        for (title, method, is_present) in
            [("gives a value", wrapper.is_present(), true), ("refuses", wrapper.is_absent(), false)]
        {
            let test = |_: &Input, output: &Value| Some(output.unwrapped().is_some() == is_present);
            for when in self.pieces(calls, &test, Extent::Piece)? {
                let mut fact = Candidate::fact(title, format!("{f}.{method}()"), Form::Equality);
                fact.when = conjunction(&when, slots);
                facts.push(fact);
            }
        }
        Ok(facts)
    }

    /// The conditions of each piece on which a claim holds. One that holds everywhere has one piece, with none.
    fn pieces(
        &mut self,
        calls: &[Call],
        test: &dyn Fn(&Input, &Value) -> Option<bool>,
        extent: Extent,
    ) -> Result<Vec<Vec<Condition>>, Stopped> {
        let labelled = || calls.iter().filter_map(|(input, output)| Some((input, test(input, output)?)));
        let mut uncovered: Vec<&Input> =
            labelled().filter(|(_, holds)| *holds).map(|(input, _)| input).collect();
        let (held, failed) = (uncovered.len(), labelled().count() - uncovered.len());
        match extent {
            _ if held < FEWEST_CALLS => return Ok(Vec::new()),
            _ if failed == 0 => return Ok(Vec::from_iter((extent != Extent::Piece).then(Vec::new))),
            Extent::Everywhere => return Ok(Vec::new()),
            Extent::NearlyEverywhere if 20 * failed > held => return Ok(Vec::new()),
            _ => {}
        }
        let Self { subject, signature: Signature { slots, .. }, constants, rng, .. } = self;
        let mut check = |inputs: &[Input]| {
            let outputs = inputs.iter().zip(subject.run(inputs, Role::Source)?);
            Ok(outputs.map(|(input, outputs)| test(input, outputs.first()?.as_ref()?)).collect())
        };
        let mut pieces = Vec::new();
        for _ in 0..ATTEMPTS {
            if uncovered.len() < FEWEST_CALLS {
                break;
            }
            let examples =
                labelled().map(|(input, holds)| LabelledInput { input: input.clone(), holds }).collect();
            let (lenient, max_conditions) = (false, MOST_CONDITIONS);
            let mut finder =
                RegionFinder { slots, constants, check: &mut check, examples, lenient, max_conditions, rng };
            let Some(when) = finder.find(uncovered.remove(0))? else { continue };
            let before = uncovered.len();
            uncovered.retain(|input| !all_hold(&when, slots, input));
            if before - uncovered.len() >= FEWEST_CALLS && !is_sliver(&when, slots) {
                pieces.push(when);
            }
        }
        Ok(pieces)
    }
}
