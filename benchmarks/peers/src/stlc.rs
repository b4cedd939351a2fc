//! The simply typed lambda calculus, with de Bruijn indices.

use crate::bug;
use Term::{Abs, App, Bool, Var};

#[derive(Clone, Debug, PartialEq, mr_runtime::Draw)]
pub enum Type {
    Bool,
    Arrow(Box<Type>, Box<Type>),
}

#[derive(Clone, Debug, mr_runtime::Draw)]
pub enum Term {
    Var(i32),
    Bool(bool),
    Abs(Type, Box<Term>),
    App(Box<Term>, Box<Term>),
}

/// The innermost variable is the last of the context.
fn type_of(term: &Term, context: &[&Type]) -> Option<Type> {
    match term {
        Var(index) => context.iter().rev().nth(usize::try_from(*index).ok()?).map(|&it| it.clone()),
        Bool(_) => Some(Type::Bool),
        Abs(of_type, body) => {
            let result = type_of(body, &[context, &[of_type]].concat())?;
            Some(Type::Arrow(of_type.clone().into(), result.into()))
        }
        App(function, argument) => {
            let Type::Arrow(from, to) = type_of(function, context)? else { return None };
            (type_of(argument, context)? == *from).then_some(*to)
        }
    }
}

pub fn is_valid(term: &Term) -> bool {
    type_of(term, &[]).is_some()
}

pub fn keeps_its_type(term: &Term) -> bool {
    type_of(&reduced(term), &[]) == type_of(term, &[])
}

/// Reduces every redex once.
fn reduced(term: &Term) -> Term {
    match term {
        Abs(of_type, body) => Abs(of_type.clone(), reduced(body).into()),
        App(function, argument) => match &**function {
            Abs(_, body) => applied(&reduced(body), &reduced(argument)),
            _ => App(reduced(function).into(), reduced(argument).into()),
        },
        _ => term.clone(),
    }
}

fn applied(body: &Term, argument: &Term) -> Term {
    if bug("stlc subst_top_no_shift") {
        return substituted(body, 0, argument);
    }
    let open = substituted(body, 0, &shifted(argument, 1, 0));
    if bug("stlc subst_top_no_shift_back") { open } else { shifted(&open, -1, 0) }
}

fn shifted(term: &Term, by: i32, free_from: i32) -> Term {
    match term {
        Var(index) => {
            let is_free =
                *index >= free_from + i32::from(bug("stlc shift_var_leq")) || bug("stlc shift_var_all");
            Var(if is_free && !bug("stlc shift_var_none") { index + by } else { *index })
        }
        Abs(of_type, body) => {
            let free_from = free_from + i32::from(!bug("stlc shift_abs_no_incr"));
            Abs(of_type.clone(), shifted(body, by, free_from).into())
        }
        App(function, argument) => {
            App(shifted(function, by, free_from).into(), shifted(argument, by, free_from).into())
        }
        Bool(_) => term.clone(),
    }
}

fn substituted(term: &Term, index: i32, value: &Term) -> Term {
    match term {
        Var(own) if (*own == index || bug("stlc subst_var_all")) && !bug("stlc subst_var_none") => {
            value.clone()
        }
        Abs(of_type, body) => {
            let index = index + i32::from(!bug("stlc subst_abs_no_incr"));
            let value = if bug("stlc subst_abs_no_shift") { value.clone() } else { shifted(value, 1, 0) };
            Abs(of_type.clone(), substituted(body, index, &value).into())
        }
        App(function, argument) => {
            App(substituted(function, index, value).into(), substituted(argument, index, value).into())
        }
        Var(_) | Bool(_) => term.clone(),
    }
}
