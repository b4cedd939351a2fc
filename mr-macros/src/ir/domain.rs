//! Domains, with the type of the values that each part gives.

use super::Term;
use mr_syntax::literal::Literal;
use mr_syntax::target::Access;
use proc_macro2::Span;
use std::ops::Bound;
use syn::{Expr, ExprPath, Ident, Type};

/// A type, as far as the macro can point to it. The generated code passes it as a value of `Type<T>`.
#[derive(Clone)]
pub enum TypeOf {
    Named(Box<Type>, Span),
    Value(Term),
    /// What an `Input` draws.
    Input(Ident),
    /// What a function of one parameter takes.
    Argument(ExprPath),
    Part(Box<TypeOf>, Vec<Access>, Span),
    /// The items of a collection.
    Item(Box<TypeOf>, Span),
    /// What an `Option` holds.
    Some(Box<TypeOf>, Span),
    /// The field that the enclosing `Entry` is for.
    EntryField,
}

/// A domain and its text.
pub struct Domain {
    pub form: Box<Form>,
    pub text: String,
    pub span: Span,
}

/// The kinds of domain. Under `.map` the type may be unknown, and is then the one that Rust would infer.
pub enum Form {
    Range(TypeOf, Ends),
    Tuple(Vec<Domain>),
    Map(Domain, Term),
    /// Converts what the user's own generator gives, such as a `&str` for a `String`.
    Converted(Domain, TypeOf),
    Any(Option<TypeOf>),
    /// Values that are listed one by one.
    OneOf(Option<TypeOf>, Vec<Term>),
    /// The values that an expression iterates over.
    OneOfIterable(Option<TypeOf>, Term),
    Vec(Option<TypeOf>, Domain, Lengths),
    /// With no alphabet, it has any characters.
    Text(Option<TypeOf>, Option<Term>, Lengths),
    Option(Domain),
    Each(Domain),
    Strategy(Box<Expr>),
    Arbitrary(Option<TypeOf>),
    /// One value, or a range that has a name.
    Value(TypeOf, Term),
}

/// The ends of a range.
pub struct Ends {
    pub bounds: [Bound<Term>; 2],
    /// The same ends, if both are exact literals.
    pub literals: Option<[Literal; 2]>,
}

/// The lengths of a `vec` or a `text`, each with its text.
pub enum Lengths {
    Range(Ends, String, Span),
    /// One length, or a range that has a name.
    Value(Term, String, Span),
}
