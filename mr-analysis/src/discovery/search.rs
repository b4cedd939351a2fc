//! The search as a whole: which input patterns are tried, and with what.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::candidate::{Candidate, Engine, Form, snake_case};
use super::condition::{Condition, conjunction};
use super::constant::{Constants, Symbol};
use super::expr::{Function, Name};
use super::miner::{Effort, Mined, Miner};
use super::operator::{self, Operator, Step};
use super::period::PeriodSearch;
use super::rule::{Comparison, Rule};
use super::sample::Sample;
use super::subject::{Precision, Signature, SlotKind, Stopped, Subject, ViewKind};
use super::trial::{Reader, Trial};

/// With fewer groups than this, an input pattern shows nothing.
const FEWEST_GROUPS: usize = 12;

#[derive(Clone, Debug)]
pub struct Options {
    pub seed: u64,
    /// Also look for what is redundant: inverses, and inequalities that an equality implies.
    pub all: bool,
    pub templates: bool,
    pub gep: bool,
    /// For GEP, besides arithmetic. With none, it has `sqrt`, `exp` and `ln`.
    pub functions: Vec<Function>,
    pub constants: Vec<Symbol>,
    /// How many sources to draw in each of three ways.
    pub sample_size: usize,
}

impl Default for Options {
    fn default() -> Self {
        let (functions, constants) = (Vec::new(), Vec::new());
        Self { seed: 0, all: false, templates: true, gep: true, functions, constants, sample_size: 200 }
    }
}

/// An input pattern that the [`Subject`] applies itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub dmo: String,
    pub vars: Option<String>,
    /// The further calls that a relation may use: `f(y)`, `f(3*x)`.
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub candidates: Vec<Candidate>,
    /// How many sources had a finite output.
    pub usable_sources: usize,
    /// Whether all of those had the same output, so that any relation would be vacuous.
    pub constant: bool,
    /// Where the output is finite, and neither `None` nor `Err`, if that is not everywhere and can be said.
    pub defined: Option<String>,
    /// How many input patterns gave enough groups.
    pub patterns: usize,
    /// Whether the subject stopped before the end.
    pub stopped: bool,
}

/// Tries the operators that suit the signature.
pub fn discover(subject: &mut dyn Subject, signature: &Signature, options: &Options) -> Findings {
    run(subject, signature, options, |search| search.try_operators())
}

/// Looks for the output relations of one input pattern.
pub fn explore(
    subject: &mut dyn Subject,
    signature: &Signature,
    pattern: &Pattern,
    options: &Options,
) -> Findings {
    let effort =
        Effort { pieces: 32, implicit: true, inequalities: true, partial_inequalities: true, gep_runs: 100 };
    run(subject, signature, options, |search| {
        search.try_pattern(None, pattern, &pattern.dmo, effort).map(drop)
    })
}

fn run(
    subject: &mut dyn Subject,
    signature: &Signature,
    options: &Options,
    work: impl FnOnce(&mut Search) -> Result<(), Stopped>,
) -> Findings {
    let constants = Constants::new(&options.constants, &signature.literals);
    let mut rng = SmallRng::seed_from_u64(options.seed);
    let Ok(sample) = Sample::draw(subject, &signature.slots, &constants, options.sample_size, &mut rng)
    else {
        return Findings { stopped: true, ..Findings::default() };
    };
    let outputs: Vec<_> = sample.usable().map(|source| &source.outcomes[0]).collect();
    let is_hopeless = sample.is_hopeless(&signature.slots);
    let findings = Findings {
        usable_sources: outputs.len(),
        constant: outputs.len() > 1 && outputs.iter().all(|output| *output == outputs[0]),
        defined: conjunction(&sample.defined, &signature.slots).filter(|_| !is_hopeless),
        ..Findings::default()
    };
    if findings.constant || outputs.is_empty() || is_hopeless {
        return findings;
    }
    let mut search =
        Search { subject, signature, options, constants: &constants, sample: &sample, rng, findings };
    search.findings.stopped = work(&mut search).is_err();
    search.findings
}

struct Search<'a> {
    subject: &'a mut dyn Subject,
    signature: &'a Signature,
    options: &'a Options,
    constants: &'a Constants,
    sample: &'a Sample,
    rng: SmallRng,
    findings: Findings,
}

impl Search<'_> {
    fn try_operators(&mut self) -> Result<(), Stopped> {
        for (operator, inverse) in operator::applicable(self.signature) {
            if operator.is_composite() && !self.options.all && self.is_ignored(operator.targets()[0]) {
                continue;
            }
            // An inverse says the same, unless only it can be applied.
            let was_applied = self.try_operator(&operator)?;
            if let Some(inverse) = inverse.filter(|_| self.options.all || !was_applied) {
                self.try_operator(&inverse)?;
            }
        }
        let Self { signature, sample, constants, .. } = *self;
        let numbers =
            || signature.slots.iter().enumerate().filter(|(_, slot)| slot.mutable && slot.range().is_some());
        for (index, slot) in numbers() {
            let period =
                PeriodSearch { subject: self.subject, signature, sample, constants, slot: index }.find()?;
            if let Some(period) = &period {
                self.try_operator(&Operator::Period(index, period.clone()))?;
            }
            // Where the plain operators have equalities already, presets would only repeat them.
            let is_plain = self.has_plain_rules(index, |it| it.form == Form::Equality);
            if slot.precision() != Precision::Integer
                && (period.is_some() || (numbers().count() == 1 && !is_plain))
            {
                for preset in operator::presets(index, period.as_ref()) {
                    self.try_operator(&preset)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the candidates so far say that the output does not depend on the slot.
    fn is_ignored(&self, slot: usize) -> bool {
        self.has_plain_rules(slot, |it| it.invariant && it.when.is_none() && it.access.is_empty())
    }

    fn has_plain_rules(&self, slot: usize, wanted: impl Fn(&Candidate) -> bool) -> bool {
        let dmos = ["Inc", "Double"].map(|word| format!("{word}({})", self.signature.slots[slot].path));
        dmos.iter().all(|dmo| self.findings.candidates.iter().any(|it| it.dmo == *dmo && wanted(it)))
    }

    fn try_operator(&mut self, operator: &Operator) -> Result<bool, Stopped> {
        let Options { all, templates, .. } = *self.options;
        // The pieces of a composite follow from those of its steps.
        let is_basic = !operator.is_composite() && !operator.is_preset();
        let is_single = operator.targets().len() == 1;
        let is_split = is_basic
            && is_single
            && !matches!(operator, Operator::Period(..) | Operator::Chain([Step::Neg], _));
        // What can be undone by doing it again cannot always raise the output.
        let has_direction =
            !matches!(operator, Operator::Swap(..) | Operator::Reverse(_) | Operator::Shuffle(_));
        let effort = Effort {
            pieces: if all && !operator.is_preset() {
                64
            } else if is_split {
                32
            } else {
                0
            },
            implicit: !operator.is_composite() || all,
            inequalities: has_direction && !operator.is_preset() && (is_basic || all),
            partial_inequalities: matches!(operator, Operator::Chain(..)) && is_single,
            gep_runs: if operator.is_composite() && templates { 0 } else { 5 },
        };
        let vars = operator.variable(self.signature).map(|(_, entry)| entry);
        let pattern = Pattern { dmo: operator.text(self.signature), vars, calls: Vec::new() };
        self.try_pattern(Some(operator), &pattern, &operator.title(self.signature), effort)
    }

    /// Gives whether the pattern could be applied.
    fn try_pattern(
        &mut self,
        operator: Option<&Operator>,
        pattern: &Pattern,
        title: &str,
        effort: Effort,
    ) -> Result<bool, Stopped> {
        let Self { signature, sample, options, constants, .. } = *self;
        let valid = self.valid(operator);
        let mut trial = Trial::new(self.subject, signature, operator, &sample.defined, self.rng.random());
        let groups = trial.run_sample(sample)?;
        if groups.iter().filter(|group| group.changed).count()
            < FEWEST_GROUPS.min(self.findings.usable_sources / 2).max(1)
        {
            return Ok(false);
        }
        self.findings.patterns += 1;
        let mut is_invariant = false;
        for (index, view) in signature.views.iter().enumerate() {
            // An output that does not change has no part that does.
            if is_invariant && view.kind != ViewKind::Identity {
                break;
            }
            let reader = Reader::new(signature, index, &trial.slots, &groups, constants);
            let has_parts = view.kind == ViewKind::Identity && signature.views.len() > 1;
            let effort = if has_parts { Effort { pieces: 0, ..effort } } else { effort };
            let miner =
                Miner { trial: &mut trial, reader: &reader, groups: &groups, options, rng: &mut self.rng };
            let mined = miner.mine(view.kind, effort)?;

            let output =
                |name: &str| Name { text: format!("{name}{}", view.access), precision: view.precision() };
            let inputs = reader.numeric.iter().map(|&slot| &reader.slots[slot]);
            let names: Vec<Name> = [&format!("{}2", signature.output), &signature.output]
                .into_iter()
                .chain(&pattern.calls)
                .map(|name| output(name))
                .chain(inputs.map(|slot| Name { text: slot.number_text(), precision: slot.precision() }))
                .collect();
            let part = view.access.rsplit("it.").next().unwrap_or_default();
            for Mined { rule, fallback, when, engine, is_certain } in mined {
                let candidate = |rule: &Rule, engine: Engine| Candidate {
                    name: snake_case(&format!("{title} {part} {}", rule.comparison.name())),
                    dmo: pattern.dmo.clone(),
                    rel: rule.text(&names, view.access.is_empty()),
                    when: conjunction(&when, &reader.slots),
                    valid: valid.clone(),
                    vars: pattern.vars.clone(),
                    form: match rule.comparison {
                        Comparison::Equal if rule.is_single() => Form::Equality,
                        Comparison::Equal => Form::Implicit,
                        _ => Form::Inequality,
                    },
                    complexity: rule.complexity(),
                    engine,
                    fallback: None,
                    composite: operator.is_some_and(Operator::is_composite),
                    access: view.access.clone(),
                    invariant: *rule == Rule::plain(Comparison::Equal),
                };
                let fallback = fallback.map(|rule| Box::new(candidate(&rule, engine)));
                let candidate = Candidate { fallback, ..candidate(&rule, engine) };
                is_invariant |= has_parts && is_certain && candidate.invariant;
                if !self.findings.candidates.contains(&candidate) {
                    self.findings.candidates.push(candidate);
                }
            }
        }
        Ok(true)
    }

    /// Two calls that both refuse their input are skipped anyway, so for `None` and `Err` only the conditions
    /// that the operator can break are needed.
    fn valid(&self, operator: Option<&Operator>) -> Option<String> {
        let targets = operator.filter(|_| !self.sample.has_non_finite()).map(|operator| {
            // The conditions on a sequence are about its length.
            let is_sequence =
                |slot: &usize| matches!(self.signature.slots[*slot].kind, SlotKind::Sequence(_));
            let keeps_length = |slot: &usize| {
                is_sequence(slot) && !matches!(operator, Operator::Append(_) | Operator::Repeat(_))
            };
            operator.targets().into_iter().filter(|slot| !keeps_length(slot)).collect::<Vec<_>>()
        });
        let is_needed = |condition: &&Condition| {
            targets.as_ref().is_none_or(|targets| condition.slots().iter().any(|slot| targets.contains(slot)))
        };
        let needed: Vec<Condition> = self.sample.defined.iter().filter(is_needed).cloned().collect();
        conjunction(&needed, &self.signature.slots)
    }
}
