//! Arguments that are built and not drawn. Their types need implement nothing, so each use first asks what they can do.

use crate::base::dispatch::{Dispatch, Pair, Type, candidates};
use crate::value::Value;
use std::fmt::{self, Debug};
use std::future::Ready;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

pub struct Able;
pub struct Unable;
pub struct ByEquality;
type Either<Subject> = Dispatch<candidates![Able, Unable], Subject>;

/// Stands in a log for a value with no `Debug`.
pub struct Unprintable;

impl Debug for Unprintable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("_")
    }
}

pub struct Printing<T>(Type<T>);

pub fn printing<T>(_: &T) -> Either<Printing<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Debug> Dispatch<(Able, Rest), Printing<T>> {
    pub fn mr_debug<'v>(&self, value: &'v T) -> Option<&'v dyn Debug> {
        Some(value)
    }
}

impl<T> Dispatch<candidates![Unable], Printing<T>> {
    pub fn mr_debug<'v>(&self, _: &'v T) -> Option<&'v dyn Debug> {
        None
    }
}

type Likeness = candidates![ByEquality, Able, Unable];
pub struct States<L, R>(PhantomData<Pair<L, R>>);

/// Tells whether a follow-up's state is known to equal the source's. Each has a type of its own if it holds a closure.
pub fn states<L, R>(_: &L, _: &R) -> Dispatch<Likeness, States<L, R>> {
    Dispatch(PhantomData)
}

impl<Rest, L: PartialEq<R>, R> Dispatch<(ByEquality, Rest), States<L, R>> {
    pub fn mr_same(&self, old: &L, new: &R) -> bool {
        old == new
    }
}

impl<Rest, L: Debug, R: Debug> Dispatch<(Able, Rest), States<L, R>> {
    pub fn mr_same(&self, old: &L, new: &R) -> bool {
        let (old, new) = (format!("{old:?}"), format!("{new:?}"));
        if old.len() != new.len() {
            return false;
        }
        // The two were built apart, so their hash maps have orders of their own.
        let form = Value::parse(&old);
        shows_contents(&form) && (old == new || form.fingerprint() == Value::parse(&new).fingerprint())
    }
}

impl<L, R> Dispatch<candidates![Unable], States<L, R>> {
    pub fn mr_same(&self, _: &L, _: &R) -> bool {
        false
    }
}

/// Whether a `Debug` form can be trusted to show a change. That of a connection, for one, is only a name or a path.
fn shows_contents(form: &Value) -> bool {
    shows_data(form) && !hides_fields(form)
}

fn shows_data(form: &Value) -> bool {
    match form {
        Value::Struct { fields, .. } => {
            fields.iter().any(|(name, value)| !matches!(&**name, "path" | "poisoned") && shows_data(value))
        }
        Value::Variant(name, items) => name == "None" || items.iter().any(shows_data),
        Value::Other(_) => false,
        _ => true,
    }
}

fn hides_fields(form: &Value) -> bool {
    match form {
        // A lock hides only its own workings.
        Value::Struct { name, fields, hides_fields: hides } => {
            (*hides && !matches!(&**name, "Mutex" | "RwLock"))
                || fields.iter().any(|(_, it)| hides_fields(it))
        }
        Value::Variant(_, items) | Value::Tuple(items) | Value::List(items) => items.iter().any(hides_fields),
        _ => false,
    }
}

/// What a fixture for a `&dyn Trait` may be besides the object itself.
pub trait Pointer: Deref {}

impl<T: ?Sized> Pointer for &T {}
impl<T: ?Sized> Pointer for &mut T {}
impl<T: ?Sized> Pointer for Box<T> {}
impl<T: ?Sized> Pointer for Rc<T> {}
impl<T: ?Sized> Pointer for Arc<T> {}

pub struct Lending<T>(Type<T>);

pub fn lending<T>(_: &T) -> Either<Lending<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Pointer> Dispatch<(Able, Rest), Lending<T>> {
    pub fn mr_object<'v>(&self, pointer: &'v T) -> &'v T::Target {
        pointer
    }

    pub fn mr_object_mut<'v>(&self, pointer: &'v mut T) -> &'v mut T::Target
    where
        T: DerefMut,
    {
        pointer
    }
}

impl<T> Dispatch<candidates![Unable], Lending<T>> {
    pub fn mr_object<'v>(&self, object: &'v T) -> &'v T {
        object
    }

    pub fn mr_object_mut<'v>(&self, object: &'v mut T) -> &'v mut T {
        object
    }
}

pub struct Ending<T>(Type<T>);

/// The result of a step or of a method in a `dmo` is ignored. But a future has done nothing until it is run.
pub fn ending<T>(_: &T) -> Either<Ending<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Future> Dispatch<(Able, Rest), Ending<T>> {
    pub fn mr_pending(&self, result: T) -> Option<T> {
        Some(result)
    }
}

impl<T> Dispatch<candidates![Unable], Ending<T>> {
    pub fn mr_pending(&self, _: T) -> Option<Ready<()>> {
        None
    }
}

/// Runs the body of a step as the closure that it was written in, so that `return` and `?` end only the step.
pub fn run_step<T>(body: impl FnOnce() -> T) -> T {
    body()
}

#[test]
fn a_form_that_shows_no_data_is_not_trusted() {
    for form in ["Stack { items: [] }", "Tags({\"\"})", "Pool(Mutex { data: {}, poisoned: false, .. })"] {
        assert!(shows_contents(&Value::parse(form)), "{form}");
    }
    for form in ["Database", "Store { db: Sqlite3 { path: Some(\"a 1\") } }", "Queue { room: 4, .. }"] {
        assert!(!shows_contents(&Value::parse(form)), "{form}");
    }
}
