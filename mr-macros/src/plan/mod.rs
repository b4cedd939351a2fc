//! Merges a function's attributes into tests, checks them against its signature, and names them.

mod built;
mod check;
mod compose;
mod merge;
mod naming;
mod usage;

pub use check::mutated_once;
pub use usage::{Binders, Usage};

use crate::signature::{Function, generic_name};
use mr_syntax::attribute::{Attribute, Example, Settings, Written};
use mr_syntax::dmo::{Dmo, MethodCall, Mutation};
use mr_syntax::errors::Errors;
use mr_syntax::tokens::{mentions, unraw};
use proc_macro2::Span;
use syn::{Expr, Ident, Result};

/// One test, with all settings that apply to it. Its expressions are still as they were written.
pub struct Plan {
    pub name: Ident,
    pub span: Span,
    pub title: String,
    pub purpose: Purpose,
    /// One for each composed relation, or else just one.
    pub stages: Vec<Stage>,
    /// The names in its `compose(..)`.
    pub composed: Vec<String>,
    /// Whether it has a `tol` with an amount that no other test could use.
    pub has_own_tol: bool,
}

/// What a test is for.
pub enum Purpose {
    Relation,
    /// Checks this known output of the stage's only example.
    KnownOutput(Box<Expr>),
    /// Lets `cargo mr discover` call the function.
    Discover,
}

/// One relation of a test.
pub struct Stage {
    pub dmo: Option<Dmo>,
    pub rel: Option<Written>,
    pub settings: Settings,
}

impl Plan {
    /// The first stage's settings, which give the source and say how the test runs.
    pub fn settings(&self) -> &Settings {
        &self.stages[0].settings
    }

    pub fn last_stage(&self) -> &Stage {
        &self.stages[self.stages.len() - 1]
    }
}

impl Stage {
    fn without_relation(settings: Settings) -> Stage {
        Stage { dmo: None, rel: None, settings }
    }

    pub fn mutations(&self) -> &[Mutation] {
        self.dmo.as_ref().map_or(&[], |dmo| &dmo.mutations)
    }

    /// What the source's output is called.
    pub fn output(&self) -> String {
        output_name(&self.settings)
    }

    /// The outputs that its `rel` reads.
    pub fn usage(&self, labels: &[String]) -> Usage {
        self.rel.as_ref().map(|rel| Usage::of(&rel.expr, &self.output(), labels)).unwrap_or_default()
    }

    pub fn method_calls(&self) -> &[MethodCall] {
        self.dmo.as_ref().map_or(&[], |dmo| &dmo.calls)
    }

    pub fn dmo_mentions(&self, name: &str) -> bool {
        self.dmo.iter().flat_map(|dmo| mentions(&dmo.tokens)).any(|mention| mention.name == name)
    }
}

fn output_name(settings: &Settings) -> String {
    settings.output.as_ref().map_or("f".into(), unraw)
}

pub fn tests(function: &Function, attributes: &[Attribute]) -> Result<Vec<Plan>> {
    let mut errors = Errors::default();
    let shared = attributes.iter().filter(|attribute| !attribute.is_relation());
    let shared = merge::together(shared.map(|attribute| &attribute.settings), &mut errors);
    let planner = Planner { attributes, shared };
    let mut drafts: Vec<Draft> = attributes.iter().flat_map(|it| planner.drafts(it, &mut errors)).collect();
    let has_relation = attributes.iter().any(Attribute::is_relation);
    if !has_relation || attributes.iter().any(|attribute| attribute.discover) {
        drafts.push(planner.discover(has_relation));
    }
    for stage in drafts.iter_mut().flat_map(|draft| &mut draft.plan.stages) {
        let mut types = function.default_types();
        types.retain(|given| {
            function.open_generics(&stage.settings).all(|it| *generic_name(it) != given.name)
        });
        let defaults = Settings { types, ..Settings::default() };
        stage.settings = merge::over(&stage.settings, &defaults);
    }
    for draft in &drafts {
        check::test(function, &draft.plan, attributes, &mut errors);
    }
    errors.finish()?;
    naming::settle(drafts)
}

/// A test whose name may still clash with another's.
struct Draft {
    plan: Plan,
    /// Whether its name comes from `name = ..`.
    is_named: bool,
    /// The text whose hash settles a clash.
    text: String,
}

impl Draft {
    fn new(attribute: &Attribute, name: &str, title: String, purpose: Purpose, stages: Vec<Stage>) -> Draft {
        let (name, span) = (Ident::new(name, attribute.span), attribute.span);
        let plan = Plan { name, span, title, purpose, stages, composed: Vec::new(), has_own_tol: false };
        Draft { plan, is_named: false, text: attribute.text.clone() }
    }

    fn rename(&mut self, name: &Ident) {
        (self.plan.name, self.is_named) = (name.clone(), true);
    }
}

/// A function's attributes, and the settings of those that state no relation.
struct Planner<'a> {
    attributes: &'a [Attribute],
    shared: Settings,
}

impl Planner<'_> {
    /// The tests of one attribute: one for each known output, and one for its relation.
    fn drafts(&self, attribute: &Attribute, errors: &mut Errors) -> Vec<Draft> {
        let own = merge::together(attribute.is_relation().then_some(&attribute.settings), errors);
        let settings = merge::over(&own, &self.shared);
        let examples = attribute.settings.examples.iter();
        let mut drafts: Vec<Draft> =
            examples.filter_map(|it| known_output(attribute, it, &settings)).collect();
        match (&attribute.name, &mut drafts[..]) {
            _ if attribute.is_relation() => drafts.extend(errors.keep(self.relation(attribute))),
            (Some(name), [only]) => only.rename(name),
            (Some(name), _) => errors.at(name, "`name` names a test, and this attribute makes none; give it a `rel`, or one `example` with a known output"),
            (None, _) => {}
        }
        drafts
    }

    fn discover(&self, has_relation: bool) -> Draft {
        let mut settings = self.shared.clone();
        if has_relation {
            settings.examples.clear();
            // The shared settings alone may not say how to call the function.
            for Attribute { settings: own, .. } in self.attributes {
                let (types, output, block_on) = (own.types.clone(), own.output.clone(), own.block_on.clone());
                settings =
                    merge::over(&settings, &Settings { types, output, block_on, ..Settings::default() });
            }
        }
        let stages = vec![Stage::without_relation(settings)];
        let draft =
            Draft::new(&self.attributes[0], "discover", "no relation".into(), Purpose::Discover, stages);
        Draft { text: "discover".into(), ..draft }
    }

    fn has_own_tol(&self, attribute: &Attribute) -> bool {
        let makes_other_test = |other: &Attribute| {
            (other.is_relation() && !std::ptr::eq(other, attribute))
                || other.discover
                || other.settings.examples.iter().any(|it| known_output(other, it, &self.shared).is_some())
        };
        let (tol, is_own) = match &attribute.settings.tol {
            Some(tol) => (Some(tol), !makes_other_test(attribute)),
            None => (self.shared.tol.as_ref(), !self.attributes.iter().any(makes_other_test)),
        };
        is_own && tol.is_some_and(|tol| tol.abs.is_some() || tol.rel.is_some() || tol.ulps.is_some())
    }

    fn relation(&self, attribute: &Attribute) -> Result<Draft> {
        let stages = self.stages(attribute, 0)?;
        let composed: Vec<String> = attribute.compose.iter().flatten().map(Ident::to_string).collect();
        let (title, name) = match (&attribute.dmo, &attribute.rel) {
            (Some(dmo), Some(rel)) => {
                (format!("{} => {}", dmo.text, rel.text), naming::of_mutation(dmo, rel))
            }
            (_, Some(rel)) => (rel.text.clone(), naming::of_formula(&rel.text)),
            _ => (format!("compose({})", composed.join(", ")), naming::of_formula(&composed.join(" then "))),
        };
        let mut draft = Draft::new(attribute, &name, title, Purpose::Relation, stages);
        draft.plan.composed = composed;
        draft.plan.has_own_tol = self.has_own_tol(attribute);
        if let Some(name) = &attribute.name {
            draft.rename(name);
        }
        Ok(draft)
    }
}

/// The test of an example that gives the output.
fn known_output(attribute: &Attribute, example: &Example, settings: &Settings) -> Option<Draft> {
    let known = example.values.iter().find(|value| value.target.text == output_name(settings))?;
    let settings = Settings { examples: vec![example.clone()], when: Vec::new(), ..settings.clone() };
    let (name, purpose) =
        (naming::of_formula(&example.text), Purpose::KnownOutput(Box::new(known.value.clone())));
    let mut draft =
        Draft::new(attribute, &name, example.text.clone(), purpose, vec![Stage::without_relation(settings)]);
    draft.text += &example.text;
    Some(draft)
}
