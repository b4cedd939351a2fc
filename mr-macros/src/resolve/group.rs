//! Lays out one test: its setup, and the steps of a group.
//!
//! A group draws its inputs, checks them, makes each stage's follow-up, calls the function on the two ends, and judges
//! the relation. A plain relation has one stage, and `compose` has several.

use super::relation::Verdict;
use super::scope::{Context, Frame, Key, Subject};
use super::{callee, class, stated, tolerance};
use crate::harvest::Harvest;
use crate::ir::{Callee, Kind, Phase, Role, Setup, Step, Term, Test, TypeOf};
use crate::plan::{Binders, Plan, Purpose, Stage};
use crate::signature::Function;
use mr_syntax::attribute::Settings;
use mr_syntax::dmo::Change;
use mr_syntax::tokens::{as_ident, unraw};
use quote::{format_ident, quote};
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::{Ident, Result};

pub fn test<'a>(function: &Function, plan: &'a Plan) -> Result<Test<'a>> {
    let callee = Rc::new(callee::callee(function, plan));
    let context =
        Context { subject: Some(Subject { function, callee: callee.clone() }), ..Context::default() };
    let mut layout =
        Layout { context: &context, function, callee: &callee, plan, setup: Vec::new(), steps: Vec::new() };
    layout.run_settings(plan.settings());
    let mut frames: Vec<Frame> =
        plan.stages.iter().enumerate().map(|(at, it)| layout.inputs(it, at == 0)).collect();
    layout.calls(&mut frames);
    context.scope(&frames[0]).tolerance(plan, &mut layout.setup, &mut layout.steps);
    let mut judge = Verdict::default();
    let verdict = layout.verdict(&frames[frames.len() - 1], &mut judge);
    if !judge.allows_tolerance {
        tolerance::refuse_idle(&context, plan);
    }
    let Layout { setup, steps, .. } = layout;
    context.errors.into_inner().finish()?;
    let (constants, class) =
        (constants(function, plan), class::class(plan, &function.given_labels(plan.settings())));
    let stated = stated::stated(function, plan);
    let arguments = context.arguments.into_inner();
    Ok(Test {
        plan,
        callee,
        constants,
        setup,
        arguments,
        steps,
        verdict,
        is_strict: judge.is_strict,
        stated,
        class,
    })
}

/// The constants in a test's conditions, relations and operators.
fn constants(function: &Function, plan: &Plan) -> Harvest {
    let is_count = |change: &Change| matches!(change, Change::Grow(growth, _) if growth.takes_count());
    let (mut expressions, mut names) = (Vec::new(), Vec::new());
    for stage @ Stage { rel, settings, .. } in &plan.stages {
        expressions
            .extend(settings.valid.iter().chain(&settings.when).chain(rel).map(|written| &written.expr));
        let changes = stage.mutations().iter().map(|mutation| &mutation.change);
        expressions.extend(changes.filter(|change| !is_count(change)).filter_map(Change::operand));
        names.extend(settings.var_names().into_iter().chain([stage.output(), stage.output() + "2"]));
    }
    Harvest::of_expressions(function, names, &expressions)
}

/// The statements of a test so far.
pub(super) struct Layout<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a Function,
    pub callee: &'a Callee,
    plan: &'a Plan,
    pub setup: Vec<Setup>,
    pub steps: Vec<Step>,
}

impl Layout<'_> {
    fn run_settings(&mut self, Settings { cases, seed, timeout_ms, .. }: &Settings) {
        let frame = Frame::default();
        let scope = self.context.scope(&frame);
        for (key, value) in [("cases", cases), ("seed", seed), ("timeout_ms", timeout_ms)] {
            self.setup
                .extend(value.iter().map(|it| Setup::Setting(Ident::new(key, it.span()), scope.operand(it))));
        }
    }

    /// Declares the closure for `valid`, and checks a stage's source against all that binds it.
    fn admit_source(&mut self, frame: &mut Frame, settings: &Settings, is_first: bool) {
        if !settings.valid.is_empty() {
            for valid in &settings.valid {
                self.context.scope(frame).declare_mentioned(&valid.expr, &mut self.steps);
            }
            let is_read = |at| {
                let mut read =
                    settings.valid.iter().flat_map(|it| self.context.scope(frame).inputs_in(&it.expr));
                read.any(|binding| binding.slot == at)
            };
            let all = self.callee.parameters.iter().enumerate();
            let taken = all.filter(|&(at, it)| !it.is_built() || (it.fixture().is_none() && is_read(at)));
            frame.valid_parameters = taken.map(|(at, _)| at).collect();
            // Inside the closure the parameters' variables are references, under the same names.
            let inside = Frame { borrowed_slots: self.callee.parameters.len(), ..frame.clone() };
            let mut scope = self.context.scope(&inside);
            scope.position.in_closure = true;
            let variable = frame.valid.insert(self.context.variable("valid")).clone();
            let typed =
                |&at: &usize| (frame.slots[at].clone(), self.callee.parameters[at].storage.owned.clone());
            let parameters = frame.valid_parameters.iter().map(typed).collect();
            let conditions = settings.valid.iter().map(|valid| scope.precondition(&valid.expr)).collect();
            self.steps.push(Step::DefineValid { variable, parameters, conditions });
        }
        let is_drawn_inside = is_first
            && settings.source.is_empty()
            && settings.examples.is_empty()
            && settings.domain.iter().all(|entry| entry.target.path.is_empty());
        let scope = self.context.scope(frame);
        self.steps.push(scope.admission(
            &frame.slots,
            if is_drawn_inside { &frame.slots } else { &[] },
            is_first,
        ));
        if !settings.when.is_empty() {
            for when in &settings.when {
                scope.declare_mentioned(&when.expr, &mut self.steps);
            }
            self.steps
                .push(Step::When(settings.when.iter().map(|when| scope.precondition(&when.expr)).collect()));
        }
    }

    /// Takes the values through each stage's `dmo`, and calls the function on the first and the last.
    fn calls(&mut self, frames: &mut [Frame]) {
        let mut values = frames[0].slots[..self.callee.parameters.len()].to_vec();
        // The source is called as late as may be, so that a group that is skipped costs no call.
        let reader = self.plan.stages.iter().position(|stage| stage.dmo_mentions(&stage.output()));
        for (at, stage) in self.plan.stages.iter().enumerate() {
            frames[at].slots[..values.len()].clone_from_slice(&values);
            self.admit_source(&mut frames[at], &stage.settings, at == 0);
            if reader == Some(at) {
                self.call_source(&frames[0]);
            }
            if let Some(dmo) = &stage.dmo {
                let scope = self.context.scope(&frames[at]);
                scope.declare_mentioned(&dmo.tokens, &mut self.steps);
                self.steps.push(Step::Enter(Phase::Mutation));
                values = scope.follow_up(dmo, &mut self.steps)[..values.len()].to_vec();
                self.steps.push(scope.admission(&values, &frames[at].slots, false));
            }
        }
        if reader.is_none() {
            self.call_source(&frames[0]);
        }
        if self.plan.last_stage().dmo.is_some() {
            let last = &frames[frames.len() - 1];
            let f2 = format_ident!("{}2", last.output);
            self.steps.push(Step::Call(f2.clone(), self.context.scope(last).call(Role::FollowUp, &values)));
            self.hand_on_outputs(frames, &f2);
        }
    }

    fn call_source(&mut self, frame: &Frame) {
        let call = self.context.scope(frame).call(Role::Source, &frame.slots);
        self.steps.push(Step::Call(format_ident!("{}", frame.output), call));
    }

    /// In a composition, each `eq(..)` but the last gives the output that the next stage takes for `f`.
    fn hand_on_outputs(&mut self, frames: &[Frame], f2: &Ident) {
        for (stage, pair) in self.plan.stages.iter().zip(frames.windows(2)) {
            let (Some(expected), scope) = (stage.expected_output(), self.context.scope(&pair[0])) else {
                continue;
            };
            scope.declare_mentioned(expected, &mut self.steps);
            let to = TypeOf::Value(Term::variable(f2));
            let value = match as_ident(expected) {
                Some(name) if unraw(name) == pair[0].output => Term::variable(name),
                _ => scope
                    .or_skip(scope.with_inputs(Key::Rel, expected, |scope| scope.converted(expected, to))),
            };
            self.steps.push(Step::Let(format_ident!("{}", pair[1].output), value));
        }
    }

    fn verdict(&mut self, frame: &Frame, judge: &mut Verdict) -> Term {
        let mut scope = self.context.scope(frame);
        match (&self.plan.purpose, &self.plan.last_stage().rel) {
            (Purpose::KnownOutput(known), _) => judge.known_output(scope, known),
            (_, Some(rel)) => {
                scope.declare_mentioned(&rel.expr, &mut self.steps);
                // A call that gives a history's parameter another value is compared with the source's state.
                let given = scope.subject().given_parameters();
                if scope.usage(&rel.expr).calls.iter().any(|arguments| arguments.len() == given.len()) {
                    given.into_iter().for_each(|slot| scope.declare(slot, &mut self.steps));
                }
                if !scope.usage(&rel.expr).calls.is_empty() && Binders::of(&rel.expr).has_closure {
                    self.steps.push(Step::ShareGroup);
                    scope.position.shares_group = true;
                }
                judge.relation(scope, &rel.expr)
            }
            _ => Kind::Verbatim(quote!(true)).term(),
        }
    }
}
