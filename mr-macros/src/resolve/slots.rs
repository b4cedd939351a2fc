//! Sets up each parameter and each of `vars`, and draws them in an order in which each comes after what it reads.

use super::group::Layout;
use super::history::Resolved;
use super::input::VarInput;
use super::relation::passes_on_outputs;
use super::scope::{Frame, Scope};
use super::state::{Made, Maker};
use crate::ir::{Input, Link, Origin, Read, Recipe, Relink, Setup, Step, Supply, View, Watch, WatchedDraw};
use crate::plan::Stage;
use crate::signature::Storage;
use crate::signature::types::may_share_state;
use mr_syntax::attribute::{self, Settings, Var};
use mr_syntax::domain::Purpose;
use mr_syntax::tokens::{has_word, unraw};
use std::rc::Rc;
use syn::{Expr, Ident, Type};

/// How one slot gets its value in each group.
struct Slot {
    /// The runtime's `Input` or `History`.
    input: Ident,
    /// The parameter whose constants it favours.
    owner: Option<usize>,
    /// Its domains that read other slots.
    links: Vec<Rc<Link>>,
    reads: Vec<Read>,
    kind: SlotKind,
}

enum SlotKind {
    /// With an `Origin` if its clones may share state.
    Drawn(Option<Origin>),
    /// With what the steps call the state.
    History(Box<Recipe>, String),
    Fixture,
}

impl Slot {
    fn new(input: &Ident, owner: Option<usize>, links: Vec<Rc<Link>>, kind: SlotKind) -> Slot {
        let reads = links.iter().flat_map(|link| link.reads.clone()).collect();
        Slot { input: input.clone(), owner, links, reads, kind }
    }
}

/// Whether an input of this type has to be watched, and if so whether its `domains` can build a value again.
fn origin(of_type: &Type, domains: &[&Expr]) -> Option<Origin> {
    let has = |word| domains.iter().any(|domain| has_word(domain, word));
    may_share_state(of_type).then(|| match ["one_of", "strategy"].into_iter().find(|form| has(form)) {
        Some(form) if has("map") || has("filter_map") || domains.len() > 1 => Origin::MappedFromListed(form),
        Some(form) => Origin::Listed(form),
        None => Origin::Built,
    })
}

impl Layout<'_> {
    /// Sets up a stage's inputs, and draws what it adds: the parameters if it is the first, and its own `vars`.
    pub fn inputs(&mut self, stage: &Stage, is_first: bool) -> Frame {
        let (context, settings, count) = (self.context, &stage.settings, self.callee.parameters.len());
        let mut frame = self.frame(stage);
        let mut slots: Vec<Slot> =
            (0..count).map(|at| self.parameter(&mut frame, at, settings, is_first)).collect();
        let scope = context.scope(&frame);
        slots.extend(settings.vars.iter().filter_map(|var| self.var(scope, var, settings)));
        if is_first {
            let inputs: Vec<Ident> = slots.iter().map(|slot| slot.input.clone()).collect();
            let from_valid =
                settings.valid.iter().flat_map(|valid| scope.guides(&valid.expr, false, &inputs));
            let from_when = settings.when.iter().flat_map(|when| scope.guides(&when.expr, true, &inputs));
            let is_drawn = |input: &Ident| {
                slots.iter().any(|it| it.input == *input && matches!(it.kind, SlotKind::Drawn(_)))
            };
            self.setup.extend(from_valid.chain(from_when).filter(|it| is_drawn(&it.input)).map(Setup::Guide));
        }
        let reads: Vec<Vec<Read>> = slots.iter().map(|slot| slot.reads.clone()).collect();
        for at in scope.order_of_draws(&reads).into_iter().filter(|&at| is_first || at >= count) {
            self.draw(scope, at, &slots[at], settings);
        }
        frame
    }

    /// Names all slots, since a domain may read any of them.
    fn frame(&self, stage @ Stage { rel, settings, .. }: &Stage) -> Frame {
        let (context, parameters) = (self.context, &self.callee.parameters);
        let mut frame = Frame { output: stage.output(), ..Frame::default() };
        frame.magnifies_outputs = rel.as_ref().is_some_and(|rel| passes_on_outputs(&rel.expr, &frame.output));
        frame.bindings =
            self.function.names.iter().map(|name| context.scope(&frame).parameter_binding(name)).collect();
        frame.slots = parameters.iter().map(|parameter| parameter.drawn.clone()).collect();
        for var in &settings.vars {
            let Some(binding) = context.scope(&frame).var_binding(var, settings) else { continue };
            frame.bindings.push(binding);
            frame.slots.push(context.variable("var"));
        }
        // What is built need not be `Clone`, so the attribute sees it through a reference.
        for binding in &mut frame.bindings {
            let is_fixture = parameters.get(binding.slot).is_some_and(|it| it.fixture().is_some());
            let is_history = settings.history(&unraw(&binding.ident)).is_some()
                || parameters.get(binding.slot).is_some_and(|it| matches!(it.supply, Supply::History));
            let is_number = matches!(binding.view, View::Value) && binding.primitive.is_some();
            if !is_number && (is_fixture || (is_history && matches!(binding.view, View::Value))) {
                (binding.view, binding.primitive) = (View::Reference(None), None);
            }
        }
        frame
    }

    fn parameter(&mut self, frame: &mut Frame, at: usize, settings: &Settings, is_first: bool) -> Slot {
        let (parameter, scope) = (&self.callee.parameters[at], self.context.scope(frame));
        let variable = if is_first { parameter.input.clone() } else { self.context.variable("input") };
        let (mut limit, mut limit_links) = (None, Vec::new());
        let mut slot = Slot::new(&variable, None, Vec::new(), SlotKind::Fixture);
        if let Some(fixture) = parameter.fixture() {
            slot.reads = scope.reads_of(&fixture.held);
        } else if parameter.is_built() {
            let history = settings.history(&parameter.label).filter(|_| is_first);
            let history = history
                .and_then(|it| scope.history(it, &parameter.label, &parameter.storage.owned, settings));
            slot = history.map_or(slot, |history| self.history(history));
        } else {
            let input = scope.parameter_input(variable.clone(), at, settings, is_first);
            let has_limits = input.entries.iter().any(|entry| entry.purpose == Purpose::Limit);
            (limit, limit_links) = (has_limits.then(|| variable.clone()), input.limit_links());
            let origin = origin(&parameter.storage.pointee, &scope.domains_of(at, settings));
            slot = Slot::new(&variable, Some(at), input.links(), SlotKind::Drawn(origin));
            self.setup.extend((is_first || has_limits).then_some(Setup::Input(input)));
        }
        frame.limits.push(limit);
        frame.limit_links.push(limit_links);
        slot
    }

    fn var(&mut self, scope: Scope, var: &Var, settings: &Settings) -> Option<Slot> {
        let (of_type, domains) = match &var.origin {
            attribute::Origin::Typed { of_type, domain } => {
                (Storage::of(&self.function.stored_type(of_type, settings)), domain.iter().collect())
            }
            attribute::Origin::Like(target) => {
                let like = scope.locate(target)?.slot;
                (self.callee.parameters.get(like)?.storage.clone(), scope.domains_of(like, settings))
            }
        };
        if let Some(history) = settings.history(&unraw(&var.name)) {
            let history = scope.history(history, &var.name.to_string(), &of_type.owned, settings);
            let stand_in = Slot::new(&var.name, None, Vec::new(), SlotKind::Drawn(None));
            return Some(history.map_or(stand_in, |history| self.history(history)));
        }
        let VarInput { input, like } = scope.var_input(self.context.variable("input"), var, settings)?;
        let slot = Slot::new(
            &input.variable,
            like,
            input.links(),
            SlotKind::Drawn(origin(&of_type.pointee, &domains)),
        );
        self.setup.push(Setup::Input(input));
        Some(slot)
    }

    fn history(&mut self, Resolved { input, recipe, name, reads }: Resolved) -> Slot {
        let links = input.steps.iter().flat_map(|step| &step.inputs).flat_map(Input::links).collect();
        let mut slot = Slot::new(&input.variable, None, links, SlotKind::History(Box::new(recipe), name));
        slot.reads.extend(reads);
        self.setup.push(Setup::History(input));
        slot
    }

    fn draw(&mut self, scope: Scope, at: usize, slot: &Slot, settings: &Settings) {
        let (original, input) = (scope.frame.slots[at].clone(), &slot.input);
        if !matches!(slot.kind, SlotKind::Fixture) {
            slot.reads.iter().for_each(|read| scope.declare(read.slot, &mut self.steps));
            self.setup.push(Setup::Prepare(input.clone(), slot.owner));
        }
        let links =
            slot.links.iter().map(|link| Step::Link(Relink { link: link.clone(), replaced: Vec::new() }));
        let maker = match &slot.kind {
            SlotKind::Drawn(None) => {
                self.steps.extend(links.chain([Step::Draw(scope.draw(at, input, settings))]));
                return;
            }
            &SlotKind::Drawn(Some(origin)) => {
                let (watch, draw) = (self.context.variable("watch"), scope.draw(at, input, settings));
                self.steps.push(Step::DrawWatched(WatchedDraw {
                    watch: watch.clone(),
                    links: links.collect(),
                    draw,
                }));
                Maker::Watched(Watch { variable: watch, original: original.clone(), origin })
            }
            SlotKind::History(recipe, name) => {
                self.steps.extend(links.chain([Step::DrawHistory((**recipe).clone())]));
                Maker::History(recipe.variable.clone(), name.clone())
            }
            SlotKind::Fixture => Maker::Fixture(at),
        };
        let is_declared = matches!(maker, Maker::Watched(_));
        self.context.made.borrow_mut().push(Made { slot: original, maker, is_declared });
    }
}

impl Scope<'_> {
    /// What `domain` and `source` say of a parameter or its parts.
    fn domains_of(self, parameter: usize, settings: &Settings) -> Vec<&Expr> {
        let entries = settings.domain.iter().chain(&settings.source);
        let own = entries.filter(|it| self.binding(&it.target.root).is_some_and(|it| it.slot == parameter));
        own.map(|entry| &entry.value).collect()
    }
}
