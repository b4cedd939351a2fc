//! `fixture(name = EXPR)`: a parameter that is built for each call.

use super::scope::{Binding, Frame, Scope};
use crate::ir::{Built, Executor, Fixture, Holding, Kind, Local, Read, Supply, Term};
use crate::signature::types::has_impl_trait;
use crate::signature::{Function, Passing, Storage, generic_name};
use mr_syntax::attribute::Settings;
use mr_syntax::print;
use mr_syntax::scoping::free_names;
use mr_syntax::tokens::{bare, has_word, unraw};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Type, UnOp};

/// Works out how a parameter's fixture is held and passed.
pub fn fixture(
    function: &Function,
    settings: &Settings,
    declared: &Type,
    expr: &Expr,
    is_watched: bool,
) -> (Storage, Supply) {
    let of_type = function.called_type(declared, settings);
    let mut storage = Storage::of(&of_type);
    let is_open =
        function.open_generics(settings).any(|generic| has_word(&of_type, &unraw(generic_name(generic))));
    let lends_object = storage.passing != Passing::Value && matches!(storage.pointee, Type::TraitObject(_));
    let mut has_known_type = !(is_open || lends_object || has_impl_trait(&of_type));
    let (mut held, mut holding) = (expr, Holding::Value);
    match bare(expr) {
        Expr::Reference(reference) if is_place(&reference.expr) && storage.passing != Passing::Value => {
            holding = Holding::Reference;
        }
        // The call has to hold what `&mut Vec::new()` borrows, also if its parameter is an `impl Write`.
        Expr::Reference(reference) if !is_place(&reference.expr) => {
            held = &reference.expr;
            if storage.passing == Passing::Value {
                storage.passing =
                    if reference.mutability.is_some() { Passing::Mutable } else { Passing::Shared };
                has_known_type = false;
            }
        }
        _ => {}
    }
    if matches!(bare(held), Expr::Closure(_)) && !is_watched {
        holding = Holding::Nothing;
    }
    let fixture = Fixture { text: print::expression(expr), held: held.clone(), holding, has_known_type };
    (storage, Supply::Fixture(Box::new(fixture)))
}

fn is_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        Expr::Field(syn::ExprField { base, .. }) | Expr::Index(syn::ExprIndex { expr: base, .. }) => {
            is_place(base)
        }
        other => matches!(other, Expr::Path(_)),
    }
}

pub fn awaits(expr: &Expr) -> bool {
    has_word(expr, "await") && !matches!(bare(expr), Expr::Closure(_) | Expr::Async(_))
}

impl<'a> Scope<'a> {
    pub fn is_fixture(self, slot: usize) -> bool {
        self.subject().callee.parameters.get(slot).is_some_and(|parameter| parameter.fixture().is_some())
    }

    /// The inputs that a fixture or a part of a history reads, each with the place where it is first named.
    pub fn inputs_built_from(self, expr: &Expr) -> Vec<(Ident, &'a Binding)> {
        let mut read: Vec<(Ident, &Binding)> = Vec::new();
        for name in free_names(expr) {
            match self.binding(&name) {
                Some(binding) if self.is_fixture(binding.slot) => {
                    self.error(&name, format!("`{name}` is a fixture, and only `vars` and drawn parameters can be read here; build it again in this expression"));
                }
                Some(binding) if read.iter().all(|(known, _)| *known != name) => read.push((name, binding)),
                None if self.is_output(&name) && !self.is_local(&name) => {
                    self.error(&name, format!("the output `{name}` is not known yet when an argument is built; draw what you need with `vars`"));
                }
                _ => {}
            }
        }
        read
    }

    pub fn reads_of(self, expr: &Expr) -> Vec<Read> {
        let as_read = |(name, it): (Ident, &Binding)| Read {
            name,
            slot: it.slot,
            variable: self.frame.slots[it.slot].clone(),
        };
        self.inputs_built_from(expr).into_iter().map(as_read).collect()
    }

    /// Plain Rust that builds something, with the inputs that it reads.
    pub fn building(self, expr: &Expr) -> (Vec<Local>, Term) {
        let read = self.inputs_built_from(expr);
        let locals = read.iter().map(|(_, binding)| self.frame.local(binding)).collect();
        let bindings = read.into_iter().map(|(_, binding)| binding.clone()).collect();
        let frame = Frame { bindings, output: String::new(), ..self.frame.clone() };
        let mut scope = Scope { frame: &frame, ..self };
        scope.position.in_closure = true;
        (locals, scope.plain(expr))
    }

    /// What runs a future that a fixture, a step or a `dmo` makes.
    pub fn executor(self) -> Executor {
        self.subject().callee.executor.clone().unwrap_or(Executor::BuiltIn)
    }

    /// What runs an expression that builds an argument. For an async function it may need the runtime around it.
    pub fn executor_for(self, expr: &Expr) -> Option<Executor> {
        (awaits(expr) || self.subject().callee.executor.is_some()).then(|| self.executor())
    }

    /// The fixture of a parameter, for a call whose other parameters have these `values`. `in_call` tells whether it
    /// stands in that call, and so in its future if it has one.
    pub fn fixture_value(self, at: usize, fixture: &Fixture, values: &[Ident], in_call: bool) -> Term {
        let mut frame = self.frame.clone();
        frame.slots[..values.len()].clone_from_slice(values);
        let mut held = bare(&fixture.held).clone();
        if let Expr::Closure(closure) = &mut held {
            closure.capture = Some(Default::default());
        }
        let (locals, value) = Scope { frame: &frame, locals: &[], ..self }.building(&held);
        let callee = self.subject().callee.clone();
        let executor = self.executor_for(&held).filter(|_| !(in_call && callee.executor.is_some()));
        Kind::Built(Built::Fixture { callee, at, locals, value, executor, position: self.position })
            .at(held.span())
    }
}
