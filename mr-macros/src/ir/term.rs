//! Expressions, in which each name is bound and each operator has been given its meaning.

use super::{Built, Call, Domain, Position, Step, TypeOf};
use crate::signature::Primitive;
use mr_syntax::literal::Literal;
use mr_syntax::operator::{Arithmetic, Edit, Growth};
use mr_syntax::relation::Comparison;
use mr_syntax::target::Access;
use proc_macro2::{Span, TokenStream};
use std::rc::Rc;
use syn::{AngleBracketedGenericArguments, Expr, Ident, Member, Pat, RangeLimits, Stmt, Type};

/// An expression, and where the compiler's errors in it should point.
#[derive(Clone)]
pub struct Term {
    pub kind: Box<Kind>,
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone)]
pub enum Kind {
    // Rust's own forms, which mean what they do in Rust.
    Verbatim(TokenStream),
    /// Rust in which each `Kind::hole` stands for the term of that number.
    Template(Box<Expr>, Vec<Term>),
    Paren(Term),
    Borrow(Term),
    Deref(Term),
    Not(Term),
    And(Term, Term),
    Or(Term, Term),
    Field(Term, Member),
    Index(Term, Term),
    Range(Option<Term>, RangeLimits, Option<Term>),
    Cast(Term, Box<Type>),
    Function(Box<Expr>, Vec<Term>),
    Method {
        receiver: Term,
        name: Ident,
        turbofish: Option<AngleBracketedGenericArguments>,
        arguments: Vec<Term>,
    },
    Tuple(Vec<Term>),
    Array(Vec<Term>),
    Some(Term),
    Cloned(Term),
    If {
        condition: Term,
        then: Term,
        otherwise: Option<Term>,
    },
    Match(Term, Vec<(Pat, Term)>),
    Block(Vec<Stmt>, Term),

    // Inputs and outputs.
    /// A variable of the generated code, or a part of one.
    Place(Ident, Vec<Access>),
    /// A name or a place whose type is spelt as a primitive number.
    Primitive(Term, Primitive),
    /// Gives inputs the names that the attribute knows them by.
    WithInputs(Vec<Local>, Term),
    /// The generator of a domain that reads inputs.
    Domain(Rc<Domain>),
    /// `f(..)`, after the steps that work out its values.
    Call(Vec<Step>, Call, Position),
    /// `after(x)` or `after2(x)`: the variable of that argument, and the type to show it as.
    State(Ident, Box<Type>),
    Built(Built),
    /// A value, which is collected into a `Vec` if it is an iterator.
    Collected(Term),
    /// The operand of `unordered`, which must have items.
    Items(Term),

    // Absent values.
    /// `?`.
    Try(Term, IfAbsent),
    /// Tells the runtime how many outputs the `body` reads, and which of the `named` ones are absent.
    Counting {
        read: usize,
        named: Vec<Ident>,
        position: Position,
        body: Term,
    },
    /// A call, of whose output the runtime is told the same.
    Counted(Term, Position),
    /// Works out some values before the rest.
    Lets(Vec<(Ident, Term)>, Term),

    // The language's arithmetic. Its results are *computed*: they have the runtime's number types.
    Literal(Literal),
    MinusOne,
    /// If both operands turn out to be integers, `if_integers` is a compile error.
    Arithmetic {
        operator: Arithmetic,
        left: Term,
        right: Term,
        if_integers: Option<String>,
    },
    /// A literal that is shifted left, as an `i128`.
    Shift(Box<Expr>, Term),
    /// An array of computed items, whose types may differ.
    ComputedArray(Vec<Term>),
    /// `Ok(..)` with no error type of its own, so that it compares with any `Result`.
    Ok(Term),
    /// A computed value as the Rust type that is expected where it stands.
    Settled(Term),
    ComputedCast(Term, Box<Type>),
    Usize(Term),

    // New values for inputs. Each is an `Option` that is `None` if the value does not fit.
    Convert(Conversion, Term, TypeOf),
    Edit(Edit, Term, Position),
    /// `added` is an item or several, or for `Repeat` a count.
    Grow {
        growth: Growth,
        sequence: Term,
        added: Term,
        added_span: Span,
        position: Position,
    },
    /// The value in such an `Option`. `None` skips the group.
    OrSkip(Term, Position),
    /// The same in an expression that has no access to the group.
    OrUnwind(Term),
    /// The same for a value that the attribute spells out, with its text. `None` fails the test.
    OrRefuse(Term, String),

    // Booleans.
    /// Rust that has to be a `bool`.
    Bool(Term),
    /// With a `Site` it allows for rounding, and without one it is exact.
    Compare {
        comparison: Comparison,
        left: Term,
        right: Term,
        site: Option<Site>,
    },
    /// A comparison with `[]`: whether the sequence's being empty is as wanted.
    IsEmpty(Term, bool),
    /// An exact comparison with `Err(..)`: whether the result of Rust's `==` is as wanted.
    RustEq(Term, Term, bool),
    /// An alternative that reads no follow-up. It skips the group if it holds, and is false otherwise.
    Vacuous(Term),
}

impl Kind {
    pub fn at(self, span: Span) -> Term {
        Term { kind: Box::new(self), span }
    }

    /// A term whose errors point at the whole attribute.
    pub fn term(self) -> Term {
        self.at(Span::call_site())
    }

    /// The name that stands for a term in a `Template`.
    pub fn hole(number: usize) -> Ident {
        quote::format_ident!("__mr_hole_{number}")
    }

    pub fn hole_number(name: &Ident) -> Option<usize> {
        name.to_string().strip_prefix("__mr_hole_")?.parse().ok()
    }
}

impl Term {
    pub fn variable(name: &Ident) -> Term {
        Kind::Place(name.clone(), Vec::new()).term()
    }
}

/// An input under the name that the attribute uses.
#[derive(Clone)]
pub struct Local {
    pub name: Ident,
    pub place: Term,
    pub view: View,
}

/// How an attribute sees an input, which is how the function's body does.
#[derive(Clone)]
pub enum View {
    Value,
    /// A reference, to this type if the signature says.
    Reference(Option<Box<Type>>),
}

/// Where a value comes from, which decides the conversions that the runtime tries on it.
#[derive(Clone, Copy)]
pub enum Conversion {
    /// A literal or a result of arithmetic.
    Computed,
    /// A setting, or another input.
    Written,
    /// Any other expression in a group.
    Derived,
    /// A domain that is one value, or a range that has a name.
    Domain,
}

/// What a `?` does with `None` or `Err`.
#[derive(Clone)]
pub enum IfAbsent {
    /// The runtime decides between a violation and a skip.
    Judge(Site),
    /// It skips the group, for the runtime's cause of this name.
    NoOutputs,
    Misfit,
}

/// What a report says of a comparison between outputs, and how the runtime makes it.
#[derive(Clone, Default)]
pub struct Site {
    /// Empty for `eq(..)` and the like, whose left side is not written.
    pub left: String,
    pub right: String,
    pub is_negated: bool,
    /// Whether `None` or `Err` against a plain value is a violation.
    pub needs_value: bool,
    /// Whether a side is `Err(..)`, or a container written out with one, so that the sides are compared whole.
    pub is_with_error: bool,
    /// Whether a side names errors in another way.
    pub names_errors: bool,
    pub any_order: bool,
    pub left_is_output: bool,
    /// Unique in its test.
    pub id: u32,
    pub position: Position,
}
