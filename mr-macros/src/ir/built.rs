//! Arguments that are more than a clone of a drawn value: fixtures, histories, and values whose clones may share state.

use super::{Callee, Draw, Executor, Input, Local, Position, Step, Term};
use crate::signature::Storage;
use std::rc::Rc;
use syn::{Expr, Ident, Pat, ReturnType, Type};

/// Where a parameter's arguments come from.
pub enum Supply {
    Drawn,
    History,
    Fixture(Box<Fixture>),
}

/// An entry of `fixture`.
pub struct Fixture {
    pub text: String,
    /// What a call holds: the expression, without a `&` that only borrows a temporary.
    pub held: Expr,
    pub holding: Holding,
    /// Whether the signature's type can be written in a test, and so can settle that of `Default::default()`.
    pub has_known_type: bool,
}

/// What the variable of a fixture's argument holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Value,
    /// A reference to what outlives the call, as `&*RATES` is.
    Reference,
    /// Nothing. A closure is written in the call, where the signature gives its parameters their types.
    Nothing,
}

/// How one call gets an argument.
#[derive(Clone)]
pub enum Argument {
    Cloned,
    /// A copy of a drawn value that is watched.
    Copied(Term),
    /// A history's state, and what a log calls it if it has no `Debug`.
    State(Term, String),
    /// A fixture, and what a log calls it.
    Fixture(Term, String),
}

/// An input whose clones may share state.
#[derive(Clone)]
pub struct Watch {
    /// The runtime's `Watched`.
    pub variable: Ident,
    pub original: Ident,
    pub origin: Origin,
}

/// The runtime's `Origin`, which tells whether an input's values can be built again.
#[derive(Clone, Copy)]
pub enum Origin {
    Built,
    Listed(&'static str),
    MappedFromListed(&'static str),
}

/// Draws an input in a way that can be repeated.
#[derive(Clone)]
pub struct WatchedDraw {
    pub watch: Ident,
    /// What has to run before each draw.
    pub links: Vec<Step>,
    pub draw: Draw,
}

/// The kinds of term that build or change a state.
#[derive(Clone)]
pub enum Built {
    Copy(Watch, Position),
    /// Runs the closure that a `Recipe` declared.
    Replay(Ident, Position),
    /// Evaluates the fixture of the parameter with this number.
    Fixture {
        callee: Rc<Callee>,
        at: usize,
        locals: Vec<Local>,
        value: Term,
        executor: Option<Executor>,
        position: Position,
    },
    /// A reference to the fixture in this variable of a call.
    Held {
        callee: Rc<Callee>,
        at: usize,
        argument: Ident,
    },
    /// Evaluates a term for its effect alone.
    Effect(Effect),
}

/// A step of a history, or a method call in a `dmo`.
#[derive(Clone)]
pub struct Effect {
    pub body: Term,
    pub awaits: bool,
    pub executor: Executor,
}

/// Declares the runtime's `History`.
pub struct HistoryInput {
    pub variable: Ident,
    pub label: String,
    /// The statement that a report starts with.
    pub start: String,
    pub steps: Vec<StepInput>,
}

/// What draws and prints one kind of step.
pub struct StepInput {
    /// Its code, as pieces of text that are each followed by the argument of that number, if any.
    pub template: Vec<(String, Option<usize>)>,
    pub inputs: Vec<Input>,
}

/// Draws a history, and declares the closure that builds its state.
#[derive(Clone)]
pub struct Recipe {
    pub variable: Ident,
    pub input: Ident,
    pub state: Box<Type>,
    pub locals: Vec<Local>,
    pub start: Term,
    /// What runs `start`, if it has to be run as a future.
    pub executor: Option<Executor>,
    pub steps: Vec<RecipeStep>,
}

/// One kind of step.
#[derive(Clone)]
pub struct RecipeStep {
    pub locals: Vec<Local>,
    pub state: Ident,
    pub parameters: Vec<(Pat, Storage)>,
    pub output: ReturnType,
    pub effect: Effect,
}
