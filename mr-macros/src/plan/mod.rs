//! Checks a function's attributes against its signature, and merges them into tests.

mod check;
mod merge;
mod naming;
mod rules;
pub mod usage;

pub use check::mutated_once;

use crate::errors::{Errors, fail, unknown};
use crate::lists::{joined, mapped};
use crate::parse::dmo::{Dmo, Mutation};
use crate::parse::settings::{Example, Settings};
use crate::parse::{Attribute, Written};
use crate::signature::Function;
use crate::tokens::{as_call, unraw};
use proc_macro2::Span;
use std::rc::Rc;
use syn::{Error, Expr, Ident, Result};

pub struct Test {
    pub name: Ident,
    pub span: Span,
    pub title: String,
    pub purpose: Purpose,
    /// One for each composed relation. The first gives the source and says how the test runs.
    pub stages: Vec<Stage>,
    pub composed: Vec<String>,
}

pub enum Purpose {
    Relation,
    /// The known output of the stage's only example.
    Special(Rc<Expr>),
    Discover,
}

pub struct Stage {
    pub dmo: Option<Rc<Dmo>>,
    pub rel: Option<Written>,
    pub settings: Settings,
}

impl Stage {
    pub fn mutations(&self) -> &[Mutation] {
        self.dmo.as_ref().map_or(&[], |dmo| &dmo.mutations)
    }

    /// What the source output is called.
    pub fn output(&self) -> String {
        output_name(&self.settings)
    }
}

fn output_name(settings: &Settings) -> String {
    settings.output.as_ref().map_or("f".into(), unraw)
}

struct Planner<'a> {
    function: &'a Function,
    attributes: &'a [Attribute],
    shared: Settings,
}

pub fn tests(function: &Function, attributes: &[Attribute]) -> Result<Vec<Test>> {
    let mut errors = Errors::default();
    let mut shared = Vec::new();
    for attribute in attributes {
        if !attribute.is_relation() {
            shared.push(&attribute.settings);
        }
    }
    let shared = merge::together(&shared, &mut errors);
    let planner = Planner { function, attributes, shared };
    let mut drafts = Vec::new();
    for attribute in attributes {
        drafts.append(&mut planner.drafts(attribute, &mut errors));
    }
    let has_relation = attributes.iter().any(Attribute::is_relation);
    if !has_relation || attributes.iter().any(|attribute| attribute.discover) {
        drafts.push(planner.discover(has_relation));
    }
    for draft in &drafts {
        check::test(function, &draft.test, attributes, &mut errors);
    }
    errors.finish()?;
    naming::assign(drafts)
}

/// A test whose name may still clash.
struct Draft {
    test: Test,
    given: Option<Ident>,
    derived: String,
    /// What a clash is settled by.
    text: String,
}

impl Planner<'_> {
    fn drafts(&self, attribute: &Attribute, errors: &mut Errors) -> Vec<Draft> {
        let own = if attribute.is_relation() {
            merge::together(&[&attribute.settings], errors)
        } else {
            Settings::default()
        };
        let settings = merge::over(&own, &self.shared);
        let mut drafts = Vec::new();
        for example in &attribute.settings.examples {
            if let Some(special) = self.special(attribute, example, &settings) {
                drafts.push(special);
            }
        }
        match (&attribute.name, &mut drafts[..]) {
            _ if attribute.is_relation() => match self.relation(attribute) {
                Ok(relation) => drafts.push(relation),
                Err(error) => errors.push(error),
            },
            (Some(name), [only]) => only.given = Some(name.clone()),
            (Some(name), _) => errors.at(name, "`name` names a test, and this attribute makes none; give it a `rel`, or one `example` with a known output"),
            (None, _) => {}
        }
        drafts
    }

    fn draft(
        &self,
        attribute: &Attribute,
        title: String,
        purpose: Purpose,
        stages: Vec<Stage>,
        derived: String,
    ) -> Draft {
        let test = Test {
            name: self.function.signature.ident.clone(),
            span: attribute.span,
            title,
            purpose,
            stages,
            composed: Vec::new(),
        };
        Draft { test, given: None, derived, text: attribute.text.clone() }
    }

    fn special(&self, attribute: &Attribute, example: &Example, settings: &Settings) -> Option<Draft> {
        let known = example.values.iter().find(|value| value.target.text == output_name(settings))?;
        let settings = Settings { examples: vec![example.clone()], when: Vec::new(), ..settings.clone() };
        let stages = vec![Stage { dmo: None, rel: None, settings }];
        let draft = self.draft(
            attribute,
            example.text.clone(),
            Purpose::Special(known.value.clone()),
            stages,
            naming::of_formula(&example.text),
        );
        Some(Draft { text: draft.text.clone() + &example.text, ..draft })
    }

    /// It has every relation's generic types at hand, for a function whose settings alone do not give them.
    fn discover(&self, has_relation: bool) -> Draft {
        let mut settings = Settings { examples: Vec::new(), ..self.shared.clone() };
        for Attribute { settings: own, .. } in if has_relation { self.attributes } else { &[] } {
            let needed = Settings {
                types: own.types.clone(),
                output: own.output.clone(),
                block_on: own.block_on.clone(),
                ..Settings::default()
            };
            settings = merge::over(&settings, &needed);
        }
        let examples = if has_relation { Vec::new() } else { self.shared.examples.clone() };
        let stages = vec![Stage { dmo: None, rel: None, settings: Settings { examples, ..settings } }];
        let draft = self.draft(
            &self.attributes[0],
            "no relation".into(),
            Purpose::Discover,
            stages,
            "discover".into(),
        );
        Draft { text: "discover".into(), ..draft }
    }

    fn relation(&self, attribute: &Attribute) -> Result<Draft> {
        let stages = self.stages(attribute, 0)?;
        let composed = mapped(attribute.compose.as_deref().unwrap_or_default(), Ident::to_string);
        let (title, derived) = match (&attribute.dmo, &attribute.rel) {
            (Some(dmo), Some(rel)) => {
                (format!("{} => {}", dmo.text, rel.text), naming::of_mutation(dmo, rel))
            }
            (_, Some(rel)) => (rel.text.clone(), naming::of_formula(&rel.text)),
            _ => (
                format!("compose({})", joined(&composed, ", ")),
                naming::of_formula(&joined(&composed, " then ")),
            ),
        };
        let mut draft = self.draft(attribute, title, Purpose::Relation, stages, derived);
        (draft.given, draft.test.composed) = (attribute.name.clone(), composed);
        Ok(draft)
    }

    /// The stages of a relation, with composed relations opened up.
    fn stages(&self, attribute: &Attribute, depth: usize) -> Result<Vec<Stage>> {
        const MOST_STAGES: usize = 16;
        let Some(parts) = &attribute.compose else {
            return match (&attribute.dmo, &attribute.rel) {
                (Some(dmo), None) => fail(
                    &dmo.tokens,
                    &rules::missing_rel(dmo, &output_name(&merge::over(&attribute.settings, &self.shared))),
                ),
                _ => Ok(vec![Stage {
                    dmo: attribute.dmo.clone(),
                    rel: attribute.rel.clone(),
                    settings: merge::over(&attribute.settings, &self.shared),
                }]),
            };
        };
        if attribute.dmo.is_some() || attribute.rel.is_some() || parts.len() < 2 {
            return Err(Error::new(
                attribute.span,
                "`compose` takes two or more named relations, and no `dmo` or `rel` of its own: `compose(swap, double)`",
            ));
        }
        let mut stages = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if depth > MOST_STAGES || stages.len() > MOST_STAGES {
                return fail(
                    part,
                    &format!(
                        "`compose` goes round in a circle here, or chains more than {MOST_STAGES} relations"
                    ),
                );
            }
            let mut opened = self.stages(self.named(part)?, depth + 1)?;
            check_part(part, &opened[opened.len() - 1], at + 1 == parts.len())?;
            stages.append(&mut opened);
        }
        let (mut is_first, mut tol) = (true, None);
        for stage in &mut stages {
            stage.settings =
                merge::composed(&attribute.settings, &stage.settings, std::mem::take(&mut is_first));
            tol = tol.or(stage.settings.tol.clone());
        }
        stages[0].settings.tol = tol;
        Ok(stages)
    }

    fn named(&self, name: &Ident) -> Result<&Attribute> {
        let mut names = Vec::new();
        for attribute in self.attributes {
            match &attribute.name {
                Some(known) if attribute.is_relation() && known == name => return Ok(attribute),
                Some(known) if attribute.is_relation() => names.push(known.to_string()),
                _ => {}
            }
        }
        if names.is_empty() {
            return fail(name, &format!("no relation is called `{name}`; give one `name = {name}`"));
        }
        fail(name, &unknown("relation", &name.to_string(), &names))
    }
}

fn check_part(name: &Ident, stage: &Stage, is_last: bool) -> Result<()> {
    let (Some(dmo), Some(rel)) = (&stage.dmo, &stage.rel) else {
        return fail(name, &format!("`{name}` has no `dmo`, so it has no follow-up to hand on"));
    };
    let (in_rel, in_dmo) = (
        usage::Usage::of(&rel.expr, &stage.output(), &[]),
        usage::Usage::of(&dmo.tokens, &stage.output(), &[]),
    );
    let gives_output = match as_call(&rel.expr) {
        Some((function, operands)) if function == "eq" && operands.len() == 1 => {
            !usage::Usage::of(operands[0], &stage.output(), &[]).follow_up
        }
        _ => false,
    };
    if !is_last && !gives_output {
        return fail(
            name,
            &format!(
                "`{name}` must be `eq(..)`, since the next relation needs its follow-up's output; only the last may be anything else"
            ),
        );
    }
    if in_rel.calls > 0 || in_rel.states || in_dmo.source {
        return fail(
            name,
            &format!(
                "`{name}` needs a call or a state between the two ends, and `compose` runs only the ends"
            ),
        );
    }
    Ok(())
}
