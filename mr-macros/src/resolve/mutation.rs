//! Makes a follow-up's values from the source's.

use super::scope::{Key, Scope, stand_in};
use super::value::negated;
use crate::ir::{Conversion, Kind, Step, Term, TypeOf};
use crate::signature::Primitive;
use mr_syntax::dmo::{Change, Mutation};
use mr_syntax::errors::unknown;
use mr_syntax::literal::Literal;
use mr_syntax::operator::{self, Arithmetic};
use mr_syntax::target::{Access, Target};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote};

/// A target, as a part of a slot.
pub struct Located {
    pub slot: usize,
    pub path: Vec<Access>,
    pub primitive: Option<Primitive>,
}

impl Scope<'_> {
    /// Finds a target whose indices are literals.
    pub fn locate(self, target: &Target) -> Option<Located> {
        let Some(binding) = self.binding(&target.root) else {
            self.error(&target.root, unknown("parameter", &target.root.to_string(), &self.input_names()));
            return None;
        };
        let primitive = binding.primitive.filter(|_| target.path.is_empty());
        Some(Located { slot: binding.slot, path: [&binding.path[..], &target.path].concat(), primitive })
    }

    /// Finds any target, and adds the steps that work out its indices once.
    fn locate_now(self, target: &Target, steps: &mut Vec<Step>) -> Option<Located> {
        let mut located = self.locate(target)?;
        for access in &mut located.path {
            if let Access::Index(index) = access
                && Literal::parse(index).is_none()
            {
                let variable = self.context.variable("index");
                steps.push(Step::Let(
                    variable.clone(),
                    self.with_inputs(Key::Dmo, index, |scope| scope.index(index)),
                ));
                *index = parse_quote!(#variable);
            }
        }
        Some(located)
    }

    /// The source's value at a target.
    fn old_value(self, located: &Located, span: Span) -> Term {
        let mut variable = self.frame.slots[located.slot].clone();
        variable.set_span(span);
        Kind::Place(variable, located.path.clone()).at(span)
    }

    /// Adds the steps that mutate, and gives the variable that then holds each slot.
    pub fn mutate(self, mutations: &[Mutation], steps: &mut Vec<Step>) -> Vec<Ident> {
        let mut slots = self.frame.slots.clone();
        for Mutation { target, change } in mutations {
            let Some(located) = self.locate_now(target, steps) else { continue };
            let value = self.or_skip(self.new_value(change, &located, target.span(), steps));
            let (old, new) = (&self.frame.slots[located.slot], &mut slots[located.slot]);
            if located.path.is_empty() {
                *new = self.context.variable("new");
                steps.push(Step::LetMutable(new.clone(), value));
                continue;
            }
            if new == old {
                *new = self.context.variable("new");
                steps.push(Step::LetMutable(new.clone(), Kind::Cloned(Term::variable(old)).term()));
            }
            steps.push(Step::Assign {
                place: Kind::Place(new.clone(), located.path).at(target.span()),
                value,
            });
        }
        slots
    }

    /// An `Option` of a target's new value.
    fn new_value(self, change: &Change, located: &Located, span: Span, steps: &mut Vec<Step>) -> Term {
        let old = self.old_value(located, span);
        // Among the arguments of `f(..)`, an operand may read what `rel` may.
        let key = if self.key == Key::Rel { Key::Rel } else { Key::Dmo };
        let apply =
            |operator, left, right| Kind::Arithmetic { operator, left, right, if_integers: None }.at(span);
        let fit = |conversion, value, old| Kind::Convert(conversion, value, TypeOf::Value(old)).at(span);
        let by = |operator, amount: &Expr, old: Term| {
            self.with_inputs(key, amount, |scope| {
                fit(Conversion::Computed, apply(operator, old.clone(), scope.operand(amount)), old)
            })
        };
        match change {
            Change::Chain(chain) => {
                let old = match located.primitive {
                    Some(primitive) => Kind::Primitive(old, primitive).at(span),
                    None => old,
                };
                let value = chain.steps().fold(old.clone(), |value, step| match step {
                    operator::Step::By(operator, amount) => {
                        apply(operator, value, Kind::Literal(Literal::whole(amount)).term())
                    }
                    operator::Step::Negate => negated(value).at(span),
                });
                fit(Conversion::Computed, value, old)
            }
            Change::By(operator, amount) => by(*operator, amount, old),
            Change::Period(period) => by(Arithmetic::Add, period, old),
            Change::TakeFrom(other) => {
                let other =
                    self.locate_now(other, steps).map_or_else(stand_in, |other| self.old_value(&other, span));
                fit(Conversion::Written, Kind::Cloned(other).term(), old)
            }
            Change::Edit(edit) => Kind::Edit(*edit, old, self.position).at(span),
            Change::Grow(growth, operand) => self.with_inputs(key, operand, |scope| {
                let added =
                    if growth.takes_count() { scope.operand(operand) } else { scope.convertible(operand) };
                Kind::Grow { growth: *growth, sequence: old, added, added_span: operand.span() }.at(span)
            }),
            Change::Assign(value) => {
                self.with_inputs(key, value, |scope| scope.converted(value, TypeOf::Value(old)))
            }
        }
    }
}
