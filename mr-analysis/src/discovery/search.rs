//! The search as a whole: which input patterns are tried, and with what.

use mr_runtime::value::Precision;
use mr_syntax::formula::{Function, Name, Symbol};
use mr_syntax::operator::Edit;
use mr_syntax::relation::Comparison;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::candidate::{Candidate, Engine, Form, test_name};
use super::condition::{Condition, conjunction};
use super::constant::Constants;
use super::facts::FactFinder;
use super::groups::{GroupRunner, ViewReader};
use super::miner::{Effort, MinedRule, Miner};
use super::mutation::{self, Mutation};
use super::period::PeriodSearch;
use super::rule::{FOLLOW_UP, Rule};
use super::sample::Sample;
use super::slot::SlotKind;
use super::subject::{Signature, Stopped, Subject};
use super::view::{View, ViewKind};

/// With fewer groups than this, an input pattern shows nothing.
const MIN_GROUPS: usize = 12;

/// With more numbers than this, swaps and composite operators on fields would give hundreds of candidates.
const MANY_NUMBERS: usize = 4;

/// That of `eq(f + 1)`.
const PLAIN_COMPLEXITY: usize = 2;

/// What the user can choose about a search.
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

/// What a search found, and what explains it if that is nothing.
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
    run(subject, signature, options, |search| search.try_mutations().and_then(|()| search.try_facts()))
}

/// Looks for the output relations of one input pattern.
pub fn explore(
    subject: &mut dyn Subject,
    signature: &Signature,
    pattern: &Pattern,
    options: &Options,
) -> Findings {
    let effort = Effort {
        pieces: 32,
        nonlinear: true,
        implicit: true,
        inequalities: true,
        partial_inequalities: true,
        gep_runs: 100,
    };
    run(subject, signature, options, |search| {
        search.try_pattern(None, pattern, &pattern.dmo, effort).map(drop)
    })
}

fn run(
    subject: &mut dyn Subject,
    signature: &Signature,
    options: &Options,
    work: impl FnOnce(&mut PatternSearch) -> Result<(), Stopped>,
) -> Findings {
    let constants = Constants::new(&options.constants, &signature.literals);
    let mut rng = SmallRng::seed_from_u64(options.seed);
    let Ok(sample) = Sample::draw(subject, signature, &constants, options.sample_size, &mut rng) else {
        return Findings { stopped: true, ..Findings::default() };
    };
    let outputs: Vec<_> = sample.usable().map(|source| &source.outcomes[0]).collect();
    let is_mostly_non_finite = sample.is_mostly_non_finite(&signature.slots);
    let findings = Findings {
        usable_sources: outputs.len(),
        constant: outputs.len() > 1 && outputs.iter().all(|output| *output == outputs[0]),
        defined: conjunction(&sample.defined, &signature.slots).filter(|_| !is_mostly_non_finite),
        ..Findings::default()
    };
    if findings.constant || outputs.is_empty() || is_mostly_non_finite {
        return findings;
    }
    let mut search =
        PatternSearch { subject, signature, options, constants: &constants, sample: &sample, rng, findings };
    search.findings.stopped = work(&mut search).is_err();
    search.findings
}

/// Whether rare exceptions to a rule would look like a bug. They do not where the output seldom moves anyway: a `bool`,
/// a length, or one that a parameter matters to only now and then.
fn is_plain(rule: &Rule, view: &View, mutation: Option<&Mutation>) -> bool {
    let ignores_a_number = *rule == Rule::plain(Comparison::Eq)
        && mutation
            .is_some_and(|it| matches!(it, Mutation::Chain(..) | Mutation::Swap(..)) && !it.is_negation());
    rule.is_single()
        && rule.complexity() <= PLAIN_COMPLEXITY
        && view.kind != ViewKind::Truth
        && !view.is_a_length()
        && !ignores_a_number
        && !mutation.is_some_and(Mutation::changes_a_length)
}

/// Tries one input pattern after another on the same sample, and collects the candidates.
struct PatternSearch<'a> {
    subject: &'a mut dyn Subject,
    signature: &'a Signature,
    options: &'a Options,
    constants: &'a Constants,
    sample: &'a Sample,
    rng: SmallRng,
    findings: Findings,
}

impl PatternSearch<'_> {
    fn try_mutations(&mut self) -> Result<(), Stopped> {
        let numbers = self.signature.slots.iter().filter(|slot| slot.mutable && slot.range().is_some());
        let is_crowded = numbers.count() > MANY_NUMBERS && !self.options.all;
        for (mutation, inverse) in mutation::applicable(self.signature) {
            let is_a_field = |&slot: &usize| self.signature.slots[slot].path.0.len() > 1;
            let is_extra = mutation.is_composite() || matches!(mutation, Mutation::Swap(..));
            if is_crowded && is_extra && mutation.targets().iter().any(is_a_field) {
                continue;
            }
            if mutation.is_composite() && !self.options.all && self.is_ignored(mutation.targets()[0]) {
                continue;
            }
            // An inverse says the same, unless only it can be applied.
            let was_applied = self.try_mutation(&mutation)?;
            if let Some(inverse) = inverse.filter(|_| self.options.all || !was_applied) {
                self.try_mutation(&inverse)?;
            }
        }
        let Self { signature, sample, constants, .. } = *self;
        let numbers =
            || signature.slots.iter().enumerate().filter(|(_, slot)| slot.mutable && slot.range().is_some());
        for (index, slot) in numbers() {
            let period =
                PeriodSearch { subject: self.subject, signature, sample, constants, slot: index }.find()?;
            if let Some(period) = &period {
                self.try_mutation(&Mutation::Period(index, period.clone()))?;
            }
            // Where the plain operators have equalities already, presets would only repeat them.
            let is_plain = self.has_plain_rules(index, |it| it.form == Form::Equality);
            if slot.precision() != Precision::Integer
                && (period.is_some() || (numbers().count() == 1 && !is_plain))
            {
                for preset in mutation::presets(index, period.as_ref()) {
                    self.try_mutation(&preset)?;
                }
            }
        }
        for shear in mutation::shears(signature) {
            if !self.has_plain_rules(shear.targets()[0], |it| it.form == Form::Equality) {
                self.try_mutation(&shear)?;
            }
        }
        Ok(())
    }

    fn try_facts(&mut self) -> Result<(), Stopped> {
        let Self { signature, constants, sample, .. } = *self;
        if self.options.templates {
            let finder =
                FactFinder { subject: self.subject, signature, constants, sample, rng: &mut self.rng };
            self.findings.candidates.extend(finder.find()?);
        }
        Ok(())
    }

    /// Whether several inputs select a case, so that a rule may have a piece for each mix of them.
    fn has_cases(&self) -> bool {
        self.signature
            .slots
            .iter()
            .filter(|it| matches!(&it.kind, SlotKind::Category(cases) if cases.len() > 1))
            .count()
            > 1
    }

    /// Whether the candidates so far say that the output does not depend on the slot.
    fn is_ignored(&self, slot: usize) -> bool {
        self.has_plain_rules(slot, |it| it.invariant && it.when.is_none() && it.access.is_empty())
    }

    fn has_plain_rules(&self, slot: usize, wanted: impl Fn(&Candidate) -> bool) -> bool {
        let dmos = ["Inc", "Double"].map(|word| format!("{word}({})", self.signature.slots[slot].path));
        dmos.iter().all(|dmo| self.findings.candidates.iter().any(|it| it.dmo == *dmo && wanted(it)))
    }

    fn try_mutation(&mut self, mutation: &Mutation) -> Result<bool, Stopped> {
        let Options { all, templates, .. } = *self.options;
        // The pieces of a composite follow from those of its steps.
        let is_basic = !mutation.is_composite() && !mutation.is_preset();
        let is_single = mutation.targets().len() == 1;
        let is_split =
            is_basic && is_single && !matches!(mutation, Mutation::Period(..)) && !mutation.is_negation();
        // A reordering can be undone by another of its kind, so it cannot always raise the output.
        let has_direction =
            !matches!(mutation, Mutation::Swap(..) | Mutation::Edit(Edit::Reverse | Edit::Shuffle, _));
        let effort = Effort {
            pieces: match (all && !mutation.is_preset()) || (is_split && self.has_cases()) {
                true => 64,
                false if is_split => 32,
                false => 0,
            },
            nonlinear: true,
            implicit: !mutation.is_composite() || all,
            inequalities: has_direction && !mutation.is_preset() && (is_basic || all),
            partial_inequalities: matches!(mutation, Mutation::Chain(..)) && is_single,
            gep_runs: if (mutation.is_composite() || matches!(mutation, Mutation::Shear(..))) && templates {
                0
            } else {
                5
            },
        };
        let vars = mutation.variable(self.signature).map(|(_, entry)| entry);
        let pattern = Pattern { dmo: mutation.text(self.signature), vars, calls: Vec::new() };
        self.try_pattern(Some(mutation), &pattern, &mutation.title(self.signature), effort)
    }

    /// Gives whether the pattern could be applied.
    fn try_pattern(
        &mut self,
        mutation: Option<&Mutation>,
        pattern: &Pattern,
        title: &str,
        effort: Effort,
    ) -> Result<bool, Stopped> {
        let Self { signature, sample, options, constants, .. } = *self;
        let valid = self.valid(mutation);
        let mut runner =
            GroupRunner::new(self.subject, signature, mutation, &sample.defined, self.rng.random());
        let groups = runner.run_sample(sample)?;
        if groups.iter().filter(|group| group.changed).count()
            < MIN_GROUPS.min(self.findings.usable_sources / 2).max(1)
        {
            return Ok(false);
        }
        self.findings.patterns += 1;
        let excuse = |&output: &usize| {
            let suffix = if output == FOLLOW_UP { "2" } else { "" };
            Some(format!("{}{suffix}.{}() || ", signature.output, sample.wrapper?.is_absent()))
        };
        let excuses: String = runner.excused.iter().filter_map(excuse).collect();
        let mut is_invariant = false;
        for (index, view) in signature.views.iter().enumerate() {
            // An output that does not change has no part that does.
            if is_invariant && view.kind != ViewKind::Identity {
                break;
            }
            // Upper case changes a length only through a few letters, such as `ß`.
            if view.is_a_length() && matches!(mutation, Some(Mutation::Edit(Edit::Upper, _))) {
                continue;
            }
            let reader = ViewReader::new(signature, index, &runner.slots, &groups, constants);
            let has_parts = view.kind == ViewKind::Identity && signature.views.len() > 1;
            let effort = match has_parts {
                true => Effort { pieces: 0, ..effort },
                // Lengths take so few values that some polynomial always fits them.
                false if view.is_a_length() && mutation.is_some() => {
                    // That a length only rises or only falls says little, and often has rare exceptions.
                    let inequalities = effort.inequalities && options.all;
                    Effort { inequalities, nonlinear: false, implicit: false, gep_runs: 0, ..effort }
                }
                false => effort,
            };
            let miner =
                Miner { runner: &mut runner, reader: &reader, groups: &groups, options, rng: &mut self.rng };
            let mined = miner.mine(view.kind, effort)?;

            let output = |name: &str| Name {
                text: format!("{name}{}", view.access),
                is_f64: view.precision() == Precision::Double,
            };
            let inputs = reader.numeric.iter().map(|&slot| &reader.slots[slot]);
            let names: Vec<Name> = [&format!("{}2", signature.output), &signature.output]
                .into_iter()
                .chain(&pattern.calls)
                .map(|name| output(name))
                .chain(inputs.map(|slot| Name {
                    text: slot.number_text(),
                    is_f64: slot.precision() == Precision::Double,
                }))
                .collect();
            for MinedRule { rule, fallback, when, engine, is_certain } in mined {
                let candidate = |rule: &Rule, engine: Engine| Candidate {
                    name: test_name(&format!("{title} {} {}", view.access, rule.comparison.shorthand())),
                    dmo: pattern.dmo.clone(),
                    rel: excuses.clone() + &rule.text(&names, view.access.is_empty()),
                    when: conjunction(&when, &reader.slots),
                    valid: valid.clone(),
                    vars: pattern.vars.clone(),
                    inherited: None,
                    settings: Vec::new(),
                    law: None,
                    form: match rule.comparison {
                        Comparison::Eq if rule.is_single() => Form::Equality,
                        Comparison::Eq => Form::Implicit,
                        _ => Form::Inequality,
                    },
                    complexity: rule.complexity(),
                    engine,
                    fallback: None,
                    is_piece: rule.comparison == Comparison::Eq
                        && !when.is_empty()
                        && !when.iter().any(|it| it.is_on_a_length(&reader.slots)),
                    is_plain: when.is_empty() && is_plain(rule, view, mutation),
                    composite: mutation.is_some_and(Mutation::is_composite),
                    access: view.access.clone(),
                    invariant: *rule == Rule::plain(Comparison::Eq),
                };
                let fallback = fallback.map(|rule| Box::new(candidate(&rule, engine)));
                let candidate = Candidate { fallback, ..candidate(&rule, engine) };
                is_invariant |= has_parts && is_certain && candidate.invariant;
                let is_idle = view.is_a_length() && candidate.invariant && candidate.when.is_some();
                if !is_idle && !self.findings.candidates.contains(&candidate) {
                    self.findings.candidates.push(candidate);
                }
            }
        }
        Ok(true)
    }

    /// Two calls that both refuse their input are skipped anyway, so for `None` and `Err` only the conditions
    /// that the operator can break are needed.
    fn valid(&self, mutation: Option<&Mutation>) -> Option<String> {
        let targets = mutation.filter(|_| !self.sample.has_non_finite()).map(|mutation| {
            // The conditions on a sequence are about its length.
            let is_sequence =
                |slot: &usize| matches!(self.signature.slots[*slot].kind, SlotKind::Sequence(_));
            let keeps_length = |slot: &usize| {
                is_sequence(slot) && !matches!(mutation, Mutation::Append(_) | Mutation::Repeat(_))
            };
            mutation.targets().into_iter().filter(|slot| !keeps_length(slot)).collect::<Vec<_>>()
        });
        let is_needed = |condition: &&Condition| {
            targets.as_ref().is_none_or(|targets| condition.slots().iter().any(|slot| targets.contains(slot)))
        };
        let needed: Vec<Condition> = self.sample.defined.iter().filter(is_needed).cloned().collect();
        conjunction(&needed, &self.signature.slots)
    }
}
