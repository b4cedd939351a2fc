//! The checked form of a function's tests, which `resolve` builds and `emit` prints.
//!
//! Every name in it is bound. An `Ident` here is a variable of the generated code, unless its comment says otherwise.

mod built;
mod domain;
mod term;

pub use built::{
    Argument, Built, Effect, Fixture, HistoryInput, Holding, Origin, Recipe, RecipeStep, StepInput, Supply,
    Watch, WatchedDraw,
};
pub use domain::{Domain, Ends, Form, Lengths, Link, Read, Relink, TypeOf};
pub use term::{Conversion, IfAbsent, Kind, Local, Site, Term, View};

use crate::harvest::Harvest;
use crate::plan::Plan;
use crate::signature::{Function, Output, Passing, Primitive, Storage};
use mr_syntax::domain::Purpose;
use mr_syntax::relation::Comparison;
use mr_syntax::target::Access;
use proc_macro2::{Span, TokenStream};
use std::rc::Rc;
use syn::{Expr, Ident, Type};

/// All tests of one function.
pub struct Suite<'a> {
    pub function: &'a Function,
    /// The constants of the function's body.
    pub constants: Harvest,
    pub tests: Vec<Test<'a>>,
    /// Whether the tests are under `cfg(test)`.
    pub is_gated: bool,
}

/// One `#[test]`: a setup that runs once, and the steps that run for each group.
pub struct Test<'a> {
    pub plan: &'a Plan,
    pub callee: Rc<Callee>,
    /// The constants of its attributes.
    pub constants: Harvest,
    pub setup: Vec<Setup>,
    /// The variables that hold each call's arguments. An output may borrow from them, so they outlive all outputs.
    pub arguments: Vec<Ident>,
    pub steps: Vec<Step>,
    /// Whether the group holds.
    pub verdict: Term,
    /// Whether the relation needs two calls to differ, as `gt(f)` does.
    pub is_strict: bool,
    pub stated: Stated,
    pub class: Class,
}

/// What a relation says of single outputs. The runtime's `Test` has the same fields.
#[derive(Default)]
pub struct Stated {
    pub names_output: bool,
    pub names_blank: bool,
}

/// What a group is made of.
pub struct Class {
    pub sources: usize,
    pub follow_ups: usize,
    /// Whether the sources alone decide the follow-ups.
    pub is_deterministic: bool,
}

/// How one test calls the function.
pub struct Callee {
    /// The function's name, with its `impl` block and generic arguments.
    pub path: TokenStream,
    pub name_span: Span,
    pub output_span: Span,
    pub executor: Option<Executor>,
    pub parameters: Vec<Parameter>,
    pub output: Output,
    /// Whether it returns a `&mut T`, which a relation reads as a `&T`.
    pub returns_mutable: bool,
    /// The type of `f`, if the signature spells it as a primitive number.
    pub returns: Option<Primitive>,
    /// Whether the spelling of what it returns leaves open that this is an iterator.
    pub may_be_iterator: bool,
}

/// What waits for an async function.
#[derive(Clone)]
pub enum Executor {
    BuiltIn,
    Given(Box<Expr>),
}

/// A parameter, as one test fills it.
pub struct Parameter {
    pub label: String,
    pub span: Span,
    pub storage: Storage,
    /// The runtime's `Input` that draws it.
    pub input: Ident,
    /// The value that was drawn for the source call.
    pub drawn: Ident,
    /// Whether the relation reads it with `after` or `after2`, so that a report shows it.
    pub is_watched: bool,
    pub supply: Supply,
}

impl Parameter {
    /// Whether it is a fixture or a history, and so need be neither `Clone` nor `Debug`.
    pub fn is_built(&self) -> bool {
        !matches!(self.supply, Supply::Drawn)
    }

    pub fn fixture(&self) -> Option<&Fixture> {
        if let Supply::Fixture(fixture) = &self.supply { Some(fixture) } else { None }
    }

    pub fn holding(&self) -> Option<Holding> {
        self.fixture().map(|fixture| fixture.holding)
    }

    /// Whether a call may change it in a way that cannot be printed.
    pub fn may_hide_state(&self) -> bool {
        match self.holding() {
            Some(holding) => holding == Holding::Value,
            None => self.is_built() && (self.storage.passing == Passing::Mutable || self.is_watched),
        }
    }
}

/// A statement that runs once, before any group.
pub enum Setup {
    /// `cases`, `seed` or `timeout_ms`, named by its key.
    Setting(Ident, Term),
    ExactTolerance,
    /// Says that the tolerance is for this test alone.
    OwnTolerance,
    /// `abs`, `rel` and `ulps`.
    Tolerance([Option<Term>; 3], Span),
    Input(Input),
    History(HistoryInput),
    Guide(Guide),
    /// Finishes an `Input`, which then favours the constants that this parameter is compared with.
    Prepare(Ident, Option<usize>),
}

/// Declares the runtime's `Input` for a parameter or one of `vars`.
pub struct Input {
    pub variable: Ident,
    pub label: String,
    pub of_type: TypeOf,
    /// Whether the type has to be `Draw`, or is known to be. Otherwise the compiler is asked whether it is.
    pub is_drawable: bool,
    /// A whole comes before its fields, and a `domain` before the `source` that narrows it.
    pub entries: Vec<Entry>,
    /// The domain that an entry of `vars` gives itself.
    pub own_domain: Option<Domain>,
    /// For a `like`, the `Input` and the part of it whose lengths it often takes.
    pub model: Option<(Ident, Vec<Access>)>,
}

impl Input {
    /// The links in all its domains.
    pub fn links(&self) -> Vec<Rc<Link>> {
        let domains = self.entries.iter().map(|entry| &entry.domain).chain(&self.own_domain);
        domains.flat_map(Domain::links).collect()
    }

    /// The links in those that limit every call.
    pub fn limit_links(&self) -> Vec<Rc<Link>> {
        let limits = self.entries.iter().filter(|entry| entry.purpose == Purpose::Limit);
        limits.flat_map(|entry| entry.domain.links()).collect()
    }
}

/// An entry of `domain` or `source`.
pub struct Entry {
    pub purpose: Purpose,
    /// The field that it is for, or nothing for the whole input.
    pub path: Vec<Access>,
    pub domain: Domain,
}

/// A simple bound from `when` or `valid`, by which draws are steered so that few are wasted.
pub struct Guide {
    pub input: Ident,
    pub is_from_when: bool,
    /// The names of the parts that lead to the bounded number.
    pub path: Vec<String>,
    pub comparison: Comparison,
    pub bound: Term,
}

/// A statement of a group.
#[derive(Clone)]
pub enum Step {
    /// Tells the runtime what a panic from here on belongs to.
    Enter(Phase),
    /// Builds a domain that reads other inputs, for the draw that follows.
    Link(Relink),
    Draw(Draw),
    DrawWatched(WatchedDraw),
    DrawHistory(Recipe),
    /// Declares the closure that evaluates `valid`, with references to these parameters.
    DefineValid {
        variable: Ident,
        parameters: Vec<(Ident, Type)>,
        conditions: Vec<Term>,
    },
    Admit(Admission),
    /// Skips the group unless all conditions of `when` hold.
    When(Vec<Term>),
    Let(Ident, Term),
    /// Declares a follow-up's value. Later steps may assign to its parts.
    LetMutable(Ident, Term),
    Assign {
        place: Term,
        value: Term,
    },
    /// Runs steps for each item of a sequence. `old_row` is the source's item, and `new_row` borrows the follow-up's.
    ForEachRow {
        old: Term,
        new: Term,
        old_row: Ident,
        new_row: Ident,
        steps: Vec<Step>,
    },
    /// Evaluates a term for its effect alone.
    Effect(Term),
    /// Counts the input as changed if these two differ, though a later method call may undo that.
    NoteChange {
        old: Ident,
        new: Ident,
    },
    /// Makes a call, and names its output.
    Call(Ident, Call),
    /// Sets `abs`, `rel` and `ulps` for this group.
    Tolerance([Option<Term>; 3]),
    /// From here on the group is in a `RefCell`; see `Position::shares_group`.
    ShareGroup,
}

/// The parts of a group that run the attribute's own expressions.
#[derive(Clone, Copy)]
pub enum Phase {
    Mutation,
    Relation,
}

/// Draws one input, or takes it from the example that is running.
#[derive(Clone)]
pub struct Draw {
    pub variable: Ident,
    pub input: Ident,
    pub examples: Vec<ExampleValue>,
    /// If only its parts have names, each name with its place.
    pub parts: Option<Vec<(String, Term)>>,
}

/// What one `example` gives for an input or a field of one.
#[derive(Clone)]
pub struct ExampleValue {
    /// Counted from 1.
    pub example: usize,
    pub path: Vec<Access>,
    pub value: Term,
}

/// Skips the group unless a call's values keep to `domain` and `valid`.
#[derive(Clone)]
pub struct Admission {
    pub is_source: bool,
    /// The domains that read this call's other arguments.
    pub links: Vec<Relink>,
    /// The values that may lie outside their domains, each after the `Input` that knows.
    pub limits: Vec<(Ident, Ident)>,
    /// The closure for `valid`, and the values.
    pub valid: Option<(Ident, Vec<Ident>)>,
}

/// One call of the function under test.
#[derive(Clone)]
pub struct Call {
    pub callee: Rc<Callee>,
    pub role: Role,
    /// For each parameter, the drawn or mutated value that its argument is built from.
    pub values: Vec<Ident>,
    /// For each parameter, the variable that holds its argument.
    pub arguments: Vec<Ident>,
    /// For each parameter, how it gets its argument.
    pub makers: Vec<Argument>,
    /// The inputs to look at after the call.
    pub watches: Vec<Watch>,
    /// The closure for `valid`, and the arguments that it takes.
    pub valid: Option<(Ident, Vec<Ident>)>,
    /// Whether the relation passes outputs to other functions, which may magnify their rounding.
    pub is_magnified: bool,
}

impl Call {
    /// The variables of its arguments, in the order in which they are declared. A fixture may borrow from the others.
    pub fn variables(&self) -> Vec<Ident> {
        let mut variables: Vec<_> = self.callee.parameters.iter().zip(&self.arguments).collect();
        variables.sort_by_key(|(parameter, _)| parameter.fixture().is_some());
        variables.into_iter().map(|(_, variable)| variable.clone()).collect()
    }
}

/// Which of a group's calls one is.
#[derive(Clone)]
pub enum Role {
    Source,
    /// The call that the `dmo` makes.
    FollowUp,
    /// An `f(..)` in the relation, with its text.
    Written(String),
}

/// Where code stands, which decides how it reaches the group and how it leaves it.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// A closure cannot return from the group, so it has to unwind.
    pub in_closure: bool,
    /// Two closures that call the function cannot both borrow the group, so it is in a `RefCell`.
    pub shares_group: bool,
}
