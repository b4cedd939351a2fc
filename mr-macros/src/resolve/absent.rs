//! `?`, and the count of absent outputs that decides whether `None` or `Err` violates a relation.

use super::scope::{Key, Scope};
use super::value::is_computed;
use crate::ir::{IfAbsent, Kind, Site, Term};
use mr_syntax::operator::Arithmetic;
use mr_syntax::print;
use mr_syntax::relation::{Form, Relation, is_shorthand};
use mr_syntax::tokens::{any_token, as_call, as_ident, bare, is_punct, mentions, unraw};
use quote::{ToTokens, format_ident};
use std::cell::RefCell;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprTry, Ident, UnOp};

/// What a scope knows about absent values.
#[derive(Clone, Copy, Default)]
pub struct Tries<'a> {
    /// Whether it is in the verdict. Elsewhere a `?` can only skip the group.
    pub in_verdict: bool,
    /// Whether the runtime is told of each output if it is absent.
    counts_outputs: bool,
    /// Takes the calls that are made before the comparison round them, if nothing here could pass a call over.
    early_calls: Option<&'a RefCell<Vec<(Ident, Term)>>>,
}

pub fn has_try(tokens: &dyn ToTokens) -> bool {
    any_token(tokens, &|token| is_punct(Some(token), '?'))
}

impl<'a> Scope<'a> {
    /// Resolves a whole `rel`, after the statements that count its outputs.
    pub fn counting_outputs(self, relation: &Relation, resolve: impl FnOnce(Scope<'a>) -> Term) -> Term {
        let (named, calls) = self.outputs_in(relation.expr);
        let read = named.len() + calls;
        let counts_outputs = read > 1
            && self.subject().callee.returns.is_none()
            && (has_try(relation.expr) || self.may_meet_plain_value(relation));
        let body =
            resolve(Scope { tries: Tries { in_verdict: true, counts_outputs, early_calls: None }, ..self });
        if counts_outputs {
            Kind::Counting { read, named, position: self.position, body }.term()
        } else {
            body
        }
    }

    /// Those of `f` and `f2` that an expression reads, and how many other calls it has.
    fn outputs_in(self, expr: &Expr) -> (Vec<Ident>, usize) {
        let (usage, all, f) = (self.usage(expr), mentions(expr), &self.frame.output);
        let f2 = format!("{f}2");
        let reads = [
            (f, all.iter().filter(|it| it.name == *f).count() > usage.calls.len()),
            (&f2, all.iter().any(|it| it.name == f2 || (is_shorthand(it) && it.name != *f))),
        ];
        let named = reads.iter().filter(|(_, is_read)| *is_read).map(|(name, _)| format_ident!("{name}"));
        (named.collect(), usage.calls.len())
    }

    /// Whether it is arithmetic on several outputs, which is absent only if all that could be are.
    pub fn joins_outputs(self, expr: &Expr) -> bool {
        let (named, calls) = self.outputs_in(expr);
        is_computed(expr) && named.len() + calls > 1
    }

    /// Whether some `==` may have an `Option` or `Result` on one side only.
    fn may_meet_plain_value(self, relation: &Relation) -> bool {
        match &relation.form {
            Form::And(left, right) | Form::Or(left, right) => {
                self.may_meet_plain_value(left) || self.may_meet_plain_value(right)
            }
            Form::Not(inner) => self.may_meet_plain_value(inner),
            Form::Shorthand { comparison, expected, .. } => {
                !comparison.is_order() && !self.is_like_output(expected)
            }
            Form::Compare { left, comparison, right, .. } => {
                !(comparison.is_order() || (self.is_like_output(left) && self.is_like_output(right)))
            }
            Form::If { .. } | Form::Match { .. } | Form::Block(_) => true,
            Form::Other => false,
        }
    }

    /// Whether it is an output, or arithmetic on one.
    fn is_like_output(self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Binary(binary) if Arithmetic::of(&binary.op).is_some() => {
                self.is_like_output(&binary.left) || self.is_like_output(&binary.right)
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => self.is_like_output(&unary.expr),
            _ => as_ident(expr)
                .or(as_call(expr).map(|(name, _)| name))
                .is_some_and(|name| self.is_output(name)),
        }
    }

    /// Resolves a comparison. In `f(a)? == f(b)?`, the first `?` must know whether the second call has a value.
    pub fn with_early_calls(self, expr: &Expr, resolve: impl FnOnce(Scope) -> Term) -> Term {
        let calls = RefCell::default();
        let early_calls = (self.tries.counts_outputs && has_try(expr)).then_some(&calls);
        let body = resolve(Scope { tries: Tries { early_calls, ..self.tries }, ..self });
        let calls = calls.take();
        if calls.is_empty() { body } else { Kind::Lets(calls, body).term() }
    }

    /// The scope of code that may not run, or may run again.
    pub fn conditional(self) -> Self {
        Scope { tries: Tries { early_calls: None, ..self.tries }, ..self }
    }

    /// A call of ours, whose output is counted if it is one of the function.
    pub fn counted_call(self, call: &ExprCall) -> Option<Term> {
        let made = self.own_call(call)?;
        if !self.tries.counts_outputs
            || as_ident(&call.func).is_none_or(|name| unraw(name) != self.frame.output)
        {
            return Some(made);
        }
        let counted = Kind::Counted(made, self.position).term();
        let Some(calls) = self.tries.early_calls.filter(|_| !has_try(call)) else { return Some(counted) };
        let variable = self.context.variable("made");
        calls.borrow_mut().push((variable.clone(), counted));
        Some(Term::variable(&variable))
    }

    /// Whether a `?` here is ours. In a closure it is Rust's, and leaves only the closure.
    pub fn owns_try(self) -> bool {
        !self.position.in_closure || self.key == Key::Precondition && !self.may_shadow
    }

    /// `E?`, which borrows from `E` if that is a part of an input or output.
    pub fn tried_place(self, tried: &ExprTry, place: impl FnOnce(&Expr) -> Term) -> Term {
        let inner = place(&tried.expr);
        if self.root_of(&tried.expr).is_some() {
            Kind::Deref(self.tried(tried, Kind::Borrow(inner).at(tried.span()))).at(tried.span())
        } else {
            self.tried(tried, inner)
        }
    }

    /// The value inside `inner`, which is the operand of the `?` resolved.
    pub fn tried(self, tried: &ExprTry, inner: Term) -> Term {
        let text = print::expression(&tried.expr);
        let if_absent = match self.key {
            Key::Setting | Key::Precondition => {
                return self.error(tried, "`?` belongs in `rel` or `dmo`; here, write `.is_some_and(..)`, `.is_ok_and(..)` or `.unwrap()`");
            }
            _ if is_computed(&tried.expr) => {
                return self.error(
                    tried,
                    format!(
                        "put the `?` on the operand that may be absent, as in `{}? + 1`",
                        self.frame.output
                    ),
                );
            }
            _ if self.tries.in_verdict => {
                IfAbsent::Judge(Site { right: text, position: self.position, ..Site::default() })
            }
            _ if self.usage(&tried.expr).any_output() => IfAbsent::NoOutputs,
            _ => IfAbsent::Misfit,
        };
        Kind::Try(inner, if_absent).at(tried.question_token.span)
    }
}
