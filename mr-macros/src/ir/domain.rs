//! Domains, with the type of the values that each part gives.

use super::Term;
use mr_syntax::domain::Arrangement;
use mr_syntax::literal::Literal;
use mr_syntax::target::Access;
use proc_macro2::Span;
use std::ops::Bound;
use std::rc::Rc;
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
    /// The field that the enclosing `Entry` is for, or what the enclosing `Link` draws.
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
    Or(Vec<Domain>),
    Map(Domain, Term),
    FilterMap(Domain, Term),
    Filter(Domain, Term),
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
    /// A `vec` or a `text` that is sorted or distinct.
    Arranged(TypeOf, Domain, Lengths, Arrangement),
    /// The characters of such a `text`.
    Chars(Option<Term>),
    /// An expression that can be evaluated again, for a value that shares nothing with the first.
    Evaluated(Domain),
    Option(Domain),
    Each(Domain),
    Strategy(Box<Expr>),
    Arbitrary(Option<TypeOf>),
    /// One value, a range that has a name, or a value that implements `Domain`.
    Value(Option<TypeOf>, Term),
    /// The stand-in for a domain that reads other inputs.
    Linked(Rc<Link>, TypeOf),
}

/// A domain that reads other inputs, and so is built in the group.
pub struct Link {
    /// The runtime's `Link`.
    pub variable: Ident,
    pub reads: Vec<Read>,
    /// It reads the values that were drawn.
    pub domain: Term,
}

/// An input that a domain reads.
#[derive(Clone)]
pub struct Read {
    /// As the attribute writes it.
    pub name: Ident,
    pub slot: usize,
    /// The value that was drawn for the slot.
    pub variable: Ident,
}

/// Builds a link's domain for one call.
#[derive(Clone)]
pub struct Relink {
    pub link: Rc<Link>,
    /// Each drawn value that the call has another for, and that other.
    pub replaced: Vec<(Ident, Term)>,
}

impl Domain {
    /// The links that it has stand-ins for.
    pub fn links(&self) -> Vec<Rc<Link>> {
        match &*self.form {
            Form::Linked(link, _) => vec![link.clone()],
            Form::Tuple(parts) | Form::Or(parts) => parts.iter().flat_map(Domain::links).collect(),
            Form::Filter(inner, _)
            | Form::Vec(_, inner, _)
            | Form::Arranged(_, inner, ..)
            | Form::Option(inner)
            | Form::Each(inner) => inner.links(),
            _ => Vec::new(),
        }
    }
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
