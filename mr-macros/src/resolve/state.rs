//! Gives each call values of its own, and changes them with the method calls of a `dmo`.

use super::fixture::awaits;
use super::scope::{Frame, Key, Scope, stand_in};
use crate::ir::{Argument, Built, Effect, Kind, Role, Step, Supply, Term, Watch};
use mr_syntax::dmo::{Dmo, MethodCall};
use mr_syntax::tokens::{bare, mentions, unraw};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote};

/// How to get a slot's source value once more, where a clone will not do.
#[derive(Clone)]
pub enum Maker {
    Watched(Watch),
    /// The closure that builds the state, and what the steps call that.
    History(Ident, String),
    /// The fixture of the parameter with this number.
    Fixture(usize),
}

/// A slot that has a `Maker`.
pub struct Made {
    pub slot: Ident,
    pub maker: Maker,
    /// A state is built for the slot itself only if the attribute reads it.
    pub is_declared: bool,
}

impl Scope<'_> {
    fn maker(self, variable: &Ident) -> Option<Maker> {
        self.context.made.borrow().iter().find(|made| made.slot == *variable).map(|made| made.maker.clone())
    }

    /// Whether this is the variable of a state that has not been built.
    pub fn is_undeclared(self, variable: &Ident) -> bool {
        self.context.made.borrow().iter().any(|made| made.slot == *variable && !made.is_declared)
    }

    pub fn is_history(self, variable: &Ident) -> bool {
        matches!(self.maker(variable), Some(Maker::History(..)))
    }

    pub fn watches(self) -> Vec<Watch> {
        let watch =
            |made: &Made| if let Maker::Watched(watch) = &made.maker { Some(watch.clone()) } else { None };
        self.context.made.borrow().iter().filter_map(watch).collect()
    }

    /// Builds the state of a slot, unless it has been built or is drawn.
    pub fn declare(self, slot: usize, steps: &mut Vec<Step>) {
        let variable = &self.frame.slots[slot];
        if !self.is_undeclared(variable) {
            return;
        }
        let fixture = self.subject().callee.parameters.get(slot).and_then(|parameter| parameter.fixture());
        for (_, read) in fixture.iter().flat_map(|fixture| self.inputs_built_from(&fixture.held)) {
            self.declare(read.slot, steps);
        }
        steps.push(Step::Let(variable.clone(), self.copy_of(variable)));
        let mut made = self.context.made.borrow_mut();
        made.iter_mut().filter(|made| made.slot == *variable).for_each(|made| made.is_declared = true);
    }

    /// Builds the states that these tokens read, other than through `after(..)`.
    pub fn declare_mentioned(self, tokens: &dyn ToTokens, steps: &mut Vec<Step>) {
        let mentions = mentions(tokens);
        let states = mentions.iter().filter(|it| it.name == "after" || it.name == "after2");
        let states: Vec<String> = states.filter_map(|it| Some(it.arguments.as_ref()?.to_string())).collect();
        for binding in &self.frame.bindings {
            let count = mentions.iter().filter(|mention| mention.name == unraw(&binding.ident)).count();
            if count > states.iter().filter(|state| binding.ident == state).count() {
                self.declare(binding.slot, steps);
            }
        }
    }

    /// A value that equals the one in this variable, and is free to be changed.
    pub fn copy_of(self, variable: &Ident) -> Term {
        self.copy_among(variable, &self.frame.slots)
    }

    /// The same for a call whose other parameters have these `values`.
    fn copy_among(self, variable: &Ident, values: &[Ident]) -> Term {
        match self.maker(variable) {
            Some(Maker::Watched(watch)) => Kind::Built(Built::Copy(watch, self.position)).term(),
            Some(Maker::History(recipe, _)) => Kind::Built(Built::Replay(recipe, self.position)).term(),
            Some(Maker::Fixture(at)) => match self.subject().callee.parameters[at].fixture() {
                Some(fixture) => self.fixture_value(at, fixture, values, false),
                // It is a history that has an error.
                None => stand_in(),
            },
            None if self.is_given_away(variable) => Term::variable(variable),
            None => Kind::Cloned(Term::variable(variable)).term(),
        }
    }

    /// Whether this is a state that an earlier stage of a composition made. No call will use it, so it is moved on.
    fn is_given_away(self, variable: &Ident) -> bool {
        let parameters = self.context.subject.iter().flat_map(|subject| &subject.callee.parameters);
        self.maker(variable).is_none()
            && parameters.zip(&self.frame.slots).any(|(it, slot)| slot == variable && it.is_built())
    }

    /// How a call with these values and these variables for its arguments gets the one at `at`.
    pub fn argument(self, at: usize, role: &Role, values: &[Ident], arguments: &[Ident]) -> Argument {
        let (parameter, value) = (&self.subject().callee.parameters[at], &values[at]);
        let changed = |name: &str| match role {
            Role::Written(_) => "_".into(),
            _ => format!("{name} after the dmo"),
        };
        match (&parameter.supply, self.maker(value)) {
            (Supply::Drawn, None) => Argument::Cloned,
            (Supply::Drawn, Some(_)) => Argument::Copied(self.copy_of(value)),
            (Supply::History, Some(Maker::History(_, name))) => Argument::State(self.copy_of(value), name),
            (Supply::History, _) => {
                let name = match self.maker(&parameter.drawn) {
                    Some(Maker::History(_, name)) => name,
                    _ => parameter.label.clone(),
                };
                Argument::State(Term::variable(value), changed(&name))
            }
            (Supply::Fixture(fixture), Some(_)) => {
                Argument::Fixture(self.fixture_value(at, fixture, arguments, true), fixture.text.clone())
            }
            (Supply::Fixture(fixture), None) => {
                Argument::Fixture(Term::variable(value), changed(&fixture.text))
            }
        }
    }

    /// A frame with copies of the watched inputs that `tokens` mention, if they mention any. What is made from a copy
    /// shares nothing with the original.
    pub fn own_copies(self, tokens: &dyn ToTokens, steps: &mut Vec<Step>) -> Option<Frame> {
        let mut frame = self.frame.clone();
        for binding in mentions(tokens).iter().filter_map(|mention| self.binding_named(&mention.name)) {
            let slot = &mut frame.slots[binding.slot];
            if matches!(self.maker(slot), Some(Maker::Watched(_))) {
                let (copy, value) = (self.context.variable("copy"), self.copy_of(slot));
                steps.push(Step::Let(copy.clone(), value));
                *slot = copy;
            }
        }
        (frame.slots != self.frame.slots).then_some(frame)
    }

    /// Works out new values from such copies. One that `make` leaves as it is gives way to its original again.
    pub fn with_own_copies(
        self,
        tokens: &dyn ToTokens,
        steps: &mut Vec<Step>,
        make: impl FnOnce(Scope, &mut Vec<Step>) -> Vec<Ident>,
    ) -> Vec<Ident> {
        let Some(frame) = self.own_copies(tokens, steps) else { return make(self, steps) };
        let original = |value: Ident| match frame.slots.iter().position(|slot| *slot == value) {
            Some(at) => self.frame.slots[at].clone(),
            None => value,
        };
        make(Scope { frame: &frame, ..self }, steps).into_iter().map(original).collect()
    }

    /// Adds the steps of a `dmo`, and gives the variable that then holds each slot.
    pub fn follow_up(self, dmo: &Dmo, steps: &mut Vec<Step>) -> Vec<Ident> {
        self.with_own_copies(&dmo.tokens, steps, |scope, steps| {
            let mut values = scope.mutate(&dmo.mutations, steps);
            let mut calls: Vec<_> =
                dmo.calls.iter().filter_map(|call| Some((scope.binding(&call.target.root)?, call))).collect();
            // A fixture is built from the other arguments, so those are changed first.
            calls.sort_by_key(|(binding, _)| scope.is_fixture(binding.slot));
            for (binding, call) in calls {
                if binding.primitive.is_some() {
                    let (name, text) = (&binding.ident, &call.text);
                    scope.error(
                        &call.expr,
                        format!(
                            "`{text}` cannot change the number `{name}`; assign its result: `{name} = {text}`"
                        ),
                    );
                }
                let old = &scope.frame.slots[binding.slot];
                if values[binding.slot] == *old {
                    let new = scope.context.variable("new");
                    steps.push(Step::LetMutable(new.clone(), scope.copy_among(old, &values)));
                    values[binding.slot] = new;
                } else if !scope.is_given_away(old) {
                    steps.push(Step::NoteChange { old: old.clone(), new: values[binding.slot].clone() });
                }
                let root = Kind::Place(values[binding.slot].clone(), binding.path.clone());
                steps.push(Step::Effect(scope.method_effect(call, root)));
            }
            values
        })
    }

    fn method_effect(mut self, MethodCall { expr, target, .. }: &MethodCall, root: Kind) -> Term {
        let (awaits, root) = (awaits(expr), root.at(target.span()));
        self.position.in_closure |= awaits;
        let operands = operands(expr);
        self.with_inputs(Key::Dmo, &parse_quote!((#(#operands,)*)), |scope| {
            let effect = Effect { body: scope.on_receiver(expr, root), awaits, executor: scope.executor() };
            Kind::Built(Built::Effect(effect)).at(expr.span())
        })
    }

    /// A chain of calls with `root` in the place of the name that it starts with. All else reads the source's values.
    fn on_receiver(self, expr: &Expr, root: Term) -> Term {
        let kind = match bare(expr) {
            Expr::MethodCall(call) => Kind::Method {
                receiver: self.on_receiver(&call.receiver, root),
                name: call.method.clone(),
                turbofish: call.turbofish.clone(),
                arguments: call.args.iter().map(|argument| self.value(argument)).collect(),
            },
            Expr::Await(waiting) => {
                let hole = Kind::hole(0);
                Kind::Template(parse_quote!(#hole.await), vec![self.on_receiver(&waiting.base, root)])
            }
            Expr::Field(field) => Kind::Field(self.on_receiver(&field.base, root), field.member.clone()),
            Expr::Index(index) => Kind::Index(self.on_receiver(&index.expr, root), self.index(&index.index)),
            Expr::Unary(dereferenced) => return self.on_receiver(&dereferenced.expr, root),
            _ => return root,
        };
        kind.at(expr.span())
    }
}

/// The arguments and indices in a chain of calls.
fn operands(chain: &Expr) -> Vec<&Expr> {
    match bare(chain) {
        Expr::MethodCall(call) => operands(&call.receiver).into_iter().chain(&call.args).collect(),
        Expr::Index(index) => [operands(&index.expr), vec![&index.index]].concat(),
        Expr::Await(syn::ExprAwait { base, .. })
        | Expr::Field(syn::ExprField { base, .. })
        | Expr::Unary(syn::ExprUnary { expr: base, .. }) => operands(base),
        _ => Vec::new(),
    }
}
