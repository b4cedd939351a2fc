//! What an expression can see and do where it stands.

use super::absent::Tries;
use super::state::Made;
use crate::ir::{Callee, Kind, Link, Local, Position, Term, View};
use crate::plan::Usage;
use crate::signature::{Function, Primitive};
use mr_syntax::errors::{Errors, nearest};
use mr_syntax::target::Access;
use mr_syntax::tokens::{has_word, mentions, unraw};
use quote::{ToTokens, format_ident};
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::rc::Rc;
use syn::{Expr, Ident};

/// What all scopes of one test share.
#[derive(Default)]
pub struct Context<'a> {
    /// `None` in a derive, where there is nothing to call.
    pub subject: Option<Subject<'a>>,
    pub errors: RefCell<Errors>,
    /// See `Test::arguments`.
    pub arguments: RefCell<Vec<Ident>>,
    /// The slots whose values are not simply cloned.
    pub made: RefCell<Vec<Made>>,
    pub last_number: Cell<u32>,
}

/// The function under test, and how this test calls it.
pub struct Subject<'a> {
    pub function: &'a Function,
    pub callee: Rc<Callee>,
}

impl Subject<'_> {
    /// The numbers of the parameters that `f(..)` takes, which are all but the fixtures.
    pub fn given_parameters(&self) -> Vec<usize> {
        let parameters = &self.callee.parameters;
        (0..parameters.len()).filter(|&at| parameters[at].fixture().is_none()).collect()
    }

    pub fn given_labels(&self) -> Vec<String> {
        self.given_parameters().into_iter().map(|at| self.callee.parameters[at].label.clone()).collect()
    }
}

impl Context<'_> {
    /// The scope of a setting.
    pub fn scope<'a>(&'a self, frame: &'a Frame) -> Scope<'a> {
        let (key, position) = (Key::Setting, Position::default());
        Scope {
            context: self,
            frame,
            key,
            position,
            in_index: false,
            may_shadow: false,
            locals: &[],
            movable: &[],
            tries: Tries::default(),
        }
    }

    /// A number that is unique in the test.
    pub fn number(&self) -> u32 {
        self.last_number.set(self.last_number.get() + 1);
        self.last_number.get()
    }

    /// A new variable for the generated code.
    pub fn variable(&self, what: &str) -> Ident {
        format_ident!("__mr_{what}_{}", self.number())
    }
}

/// The inputs of one stage of a test. A *slot* is a parameter, or after those one of `vars`.
#[derive(Clone, Default)]
pub struct Frame {
    pub bindings: Vec<Binding>,
    /// The variable that holds each slot's value.
    pub slots: Vec<Ident>,
    /// How many of the first slots are references to their values, as in the closure for `valid`.
    pub borrowed_slots: usize,
    /// For each parameter, its `Input` if it has a `domain`.
    pub limits: Vec<Option<Ident>>,
    /// For each parameter, the parts of its `domain` that read other inputs.
    pub limit_links: Vec<Vec<Rc<Link>>>,
    /// The closure that evaluates `valid`.
    pub valid: Option<Ident>,
    /// The parameters that it takes: those that are drawn, and the histories that it reads.
    pub valid_parameters: Vec<usize>,
    /// The name of `f`.
    pub output: String,
    /// See `Call::is_magnified`.
    pub magnifies_outputs: bool,
}

/// A name for a slot, or for a part of one.
#[derive(Clone)]
pub struct Binding {
    pub ident: Ident,
    pub slot: usize,
    pub path: Vec<Access>,
    pub view: View,
    pub primitive: Option<Primitive>,
}

impl Frame {
    pub fn local(&self, binding: &Binding) -> Local {
        Local { name: binding.ident.clone(), place: self.place_of(binding), view: binding.view.clone() }
    }

    /// The closure for `valid`, with those of these values that it takes.
    pub fn valid_on(&self, values: &[Ident]) -> Option<(Ident, Vec<Ident>)> {
        Some((self.valid.clone()?, self.valid_parameters.iter().map(|&at| values[at].clone()).collect()))
    }

    pub fn place_of(&self, binding: &Binding) -> Term {
        let mut place = Kind::Place(self.slots[binding.slot].clone(), binding.path.clone()).term();
        if binding.slot < self.borrowed_slots && binding.path.is_empty() {
            place = Kind::Deref(place).term();
        }
        match binding.primitive {
            Some(primitive) => Kind::Primitive(place, primitive).term(),
            None => place,
        }
    }
}

/// The kind of key that an expression stands in, which decides what it may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// A domain, an example or a number such as `cases`, which reads no input.
    Setting,
    /// A domain that reads other inputs.
    Domain,
    /// `when` or `valid`, which read inputs.
    Precondition,
    /// `dmo`, which also reads `f`.
    Dmo,
    /// `rel`, which reads everything and may call the function.
    Rel,
}

/// A place in an attribute. An inner scope is a copy with a field changed.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub context: &'a Context<'a>,
    pub frame: &'a Frame,
    pub key: Key,
    pub position: Position,
    /// Whether it is between the brackets of `xs[..]`.
    pub in_index: bool,
    /// Whether a pattern around it may have given an input's or an output's name to a value of another type.
    pub may_shadow: bool,
    /// The names that plain Rust around it has bound, which hide inputs.
    pub locals: &'a [String],
    /// The outputs that nothing reads afterwards. They may be moved, and so need not be `Clone`.
    pub movable: &'a [String],
    pub tries: Tries<'a>,
}

impl<'a> Scope<'a> {
    /// Reports an error, and gives a stand-in.
    pub fn error(self, tokens: impl ToTokens, message: impl Display) -> Term {
        self.context.errors.borrow_mut().at(tokens, message);
        stand_in()
    }

    /// Gives the value, or reports the error.
    pub fn keep<T>(self, result: syn::Result<T>) -> Option<T> {
        self.context.errors.borrow_mut().keep(result)
    }

    pub fn subject(self) -> &'a Subject<'a> {
        self.context.subject.as_ref().expect("only a test has inputs and calls")
    }

    fn bindings(self) -> impl Iterator<Item = &'a Binding> {
        self.frame.bindings.iter().filter(move |binding| !self.is_local(&binding.ident))
    }

    pub fn binding(self, ident: &Ident) -> Option<&'a Binding> {
        self.binding_named(&unraw(ident))
    }

    pub fn binding_named(self, name: &str) -> Option<&'a Binding> {
        self.bindings().find(|binding| unraw(&binding.ident) == name)
    }

    pub fn input_names(self) -> Vec<String> {
        self.bindings().map(|binding| binding.ident.to_string()).collect()
    }

    pub fn is_local(self, ident: &Ident) -> bool {
        !self.locals.is_empty() && self.locals.contains(&unraw(ident))
    }

    pub fn is_output(self, ident: &Ident) -> bool {
        let (name, output) = (unraw(ident), &self.frame.output);
        !output.is_empty() && (name == *output || name.strip_suffix('2') == Some(output))
    }

    pub fn usage(self, expr: &Expr) -> Usage {
        let usage = |subject: &Subject| Usage::of(expr, &self.frame.output, &subject.given_labels());
        self.context.subject.as_ref().map(usage).unwrap_or_default()
    }

    /// The inputs that an expression mentions.
    pub fn inputs_in(self, expr: &Expr) -> impl Iterator<Item = &'a Binding> + use<'a> {
        let names: Vec<String> = mentions(expr).into_iter().map(|mention| mention.name).collect();
        self.bindings().filter(move |binding| names.contains(&unraw(&binding.ident)))
    }

    /// Resolves an expression of this `key`, and declares the inputs that it mentions.
    pub fn with_inputs(self, key: Key, expr: &Expr, resolve: impl FnOnce(Scope<'a>) -> Term) -> Term {
        let inputs = self.inputs_in(expr).filter(|it| !self.is_undeclared(&self.frame.slots[it.slot]));
        let locals: Vec<Local> = inputs.map(|binding| self.frame.local(binding)).collect();
        let body = resolve(Scope { key, ..self });
        if locals.is_empty() { body } else { Kind::WithInputs(locals, body).term() }
    }

    /// Reports a name that cannot be read here, or that looks like a misspelt input.
    pub fn check_name(self, ident: &Ident) {
        let (name, f) = (unraw(ident), &self.frame.output);
        if self.binding(ident).is_some() {
            if self.key == Key::Setting {
                self.error(ident, format!("this is worked out before `{name}` is drawn, so it cannot use it; write out the value"));
            }
        } else if self.is_output(ident) {
            if self.key != Key::Rel && !(self.key == Key::Dmo && name == *f) {
                self.error(ident, format!("the output `{name}` is not known yet here; test it in `rel`, as in `{f} < 0 || eq({f})`"));
            }
        // The module may have an item of this name, so only a near miss that the body does not use is refused.
        } else if name.len() > 2
            && !name.contains(char::is_uppercase)
            && !self.is_local(ident)
            && let Some(near) = nearest(&name, &self.input_names())
            && !has_word(&self.subject().function.body, &name)
        {
            self.error(ident, format!("unknown parameter `{name}`; did you mean `{near}`? For an item of the module, write `self::{name}`"));
        }
    }

    /// The value of an `Option` that is `None` if it does not fit.
    pub fn or_skip(self, option: Term) -> Term {
        Kind::OrSkip(option, self.position).term()
    }
}

/// What takes the place of an expression that has an error.
pub fn stand_in() -> Term {
    Kind::Tuple(Vec::new()).term()
}
