//! Lays out one test: its setup, and the steps of a group.
//!
//! A group draws its inputs, checks them, makes each stage's follow-up, calls the function on the two ends, and judges
//! the relation. A plain relation has one stage, and `compose` has several.

use super::input::VarInput;
use super::relation::{Verdict, passes_on_outputs};
use super::scope::{Context, Frame, Key, Subject};
use super::{callee, class, stated, tolerance};
use crate::harvest::Harvest;
use crate::ir::{Callee, Kind, Phase, Relink, Role, Setup, Step, Term, Test, TypeOf};
use crate::plan::{Binders, Plan, Purpose, Stage};
use crate::signature::Function;
use mr_syntax::attribute::Settings;
use mr_syntax::dmo::Change;
use mr_syntax::domain;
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
    let (constants, class) = (constants(function, plan), class::class(plan, &function.labels()));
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
struct Layout<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    callee: &'a Callee,
    plan: &'a Plan,
    setup: Vec<Setup>,
    steps: Vec<Step>,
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

    /// Sets up a stage's inputs, and draws what it adds: the parameters if it is the first, and its own `vars`.
    fn inputs(&mut self, stage: &Stage, is_first: bool) -> Frame {
        let (context, settings, parameters) = (self.context, &stage.settings, &self.callee.parameters);
        let mut frame = Frame { output: stage.output(), ..Frame::default() };
        frame.magnifies_outputs =
            stage.rel.as_ref().is_some_and(|rel| passes_on_outputs(&rel.expr, &frame.output));
        frame.bindings =
            self.function.names.iter().map(|name| context.scope(&frame).parameter_binding(name)).collect();
        frame.slots = parameters.iter().map(|parameter| parameter.drawn.clone()).collect();
        // A domain may read any of `vars`, so all are named first.
        for var in &settings.vars {
            let Some(binding) = context.scope(&frame).var_binding(var, settings) else { continue };
            frame.bindings.push(binding);
            frame.slots.push(context.variable("var"));
        }
        // For each slot: its `Input`, the parameter whose constants it favours, and its domains that read other slots.
        let (mut inputs, mut owners, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for (at, parameter) in parameters.iter().enumerate() {
            let variable = if is_first { parameter.input.clone() } else { context.variable("input") };
            let input = context.scope(&frame).parameter_input(variable.clone(), at, settings, is_first);
            let has_limits = input.entries.iter().any(|entry| entry.purpose == domain::Purpose::Limit);
            links.push(input.links());
            frame.limit_links.push(input.limit_links());
            self.setup.extend((is_first || has_limits).then_some(Setup::Input(input)));
            frame.limits.push(has_limits.then(|| variable.clone()));
            inputs.push(variable);
            owners.push(Some(at));
        }
        for var in &settings.vars {
            let resolved = context.scope(&frame).var_input(context.variable("input"), var, settings);
            let Some(VarInput { input, like }) = resolved else { continue };
            links.push(input.links());
            inputs.push(input.variable.clone());
            owners.push(like);
            self.setup.push(Setup::Input(input));
        }
        let scope = context.scope(&frame);
        if is_first {
            let from_valid =
                settings.valid.iter().flat_map(|valid| scope.guides(&valid.expr, false, &inputs));
            let from_when = settings.when.iter().flat_map(|when| scope.guides(&when.expr, true, &inputs));
            self.setup.extend(from_valid.chain(from_when).map(Setup::Guide));
        }
        for slot in
            scope.order_of_draws(&links).into_iter().filter(|&slot| is_first || slot >= parameters.len())
        {
            let input = &inputs[slot];
            let relinks = links[slot].iter().map(|link| Relink { link: link.clone(), replaced: Vec::new() });
            self.steps.extend(relinks.map(Step::Link));
            self.setup.push(Setup::Prepare(input.clone(), owners[slot]));
            self.steps.push(Step::Draw(scope.draw(slot, input, settings)));
        }
        frame
    }

    /// Declares the closure for `valid`, and checks a stage's source against all that binds it.
    fn admit_source(&mut self, frame: &mut Frame, settings: &Settings, is_first: bool) {
        if !settings.valid.is_empty() {
            // Inside the closure the parameters' variables are references, under the same names.
            let inside = Frame { borrowed_slots: self.callee.parameters.len(), ..frame.clone() };
            let mut scope = self.context.scope(&inside);
            scope.position.in_closure = true;
            let variable = frame.valid.insert(self.context.variable("valid")).clone();
            let types = self.callee.parameters.iter().map(|parameter| parameter.storage.owned.clone());
            let parameters = frame.slots.iter().cloned().zip(types).collect();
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
                self.steps.push(Step::Enter(Phase::Mutation));
                values = scope.mutate(&dmo.mutations, &mut self.steps)[..values.len()].to_vec();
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
