//! Makes a follow-up's values from the source's.

use super::scope::{Binding, Key, Scope, stand_in};
use super::value::negated;
use crate::ir::{Conversion, Kind, Step, Term, TypeOf, View};
use crate::signature::Primitive;
use mr_syntax::dmo::{Change, Mutation};
use mr_syntax::errors::unknown;
use mr_syntax::literal::Literal;
use mr_syntax::operator::{self, Arithmetic, Edit};
use mr_syntax::target::{Access, Target};
use proc_macro2::Span;
use quote::{format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote, parse_quote_spanned};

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
        for mutation in mutations {
            let Some(located) = self.locate(&mutation.target) else { continue };
            let (old, new) = (&self.frame.slots[located.slot], &mut slots[located.slot]);
            if located.path.is_empty() {
                let value = self.or_skip(self.new_value(mutation, &located, steps));
                *new = self.context.variable("new");
                steps.push(Step::LetMutable(new.clone(), value));
                continue;
            }
            if new == old {
                *new = self.context.variable("new");
                steps.push(Step::LetMutable(new.clone(), self.copy_of(old)));
            }
            self.assign(mutation, &|path, span| Kind::Place(new.clone(), path).at(span), steps);
        }
        slots
    }

    /// Adds the steps that change a part of a slot's copy. `in_copy` gives the place at a path in that copy.
    fn assign(self, mutation: &Mutation, in_copy: &dyn Fn(Vec<Access>, Span) -> Term, steps: &mut Vec<Step>) {
        let (span, old_row) = (mutation.target.span(), self.context.variable("row"));
        let Some((sequence, of_row)) = mutation.of_each_item(&old_row) else {
            let Some(located) = self.locate_now(&mutation.target, steps) else { return };
            let value = self.or_skip(self.new_value(mutation, &located, steps));
            return steps.push(Step::Assign { place: in_copy(located.path, span), value });
        };
        let Some(located) = self.locate_now(&sequence, steps) else { return };
        // Inside the loop, the item is one more input.
        let mut frame = self.frame.clone();
        let (ident, slot) = (old_row.clone(), frame.slots.len());
        frame.bindings.push(Binding { ident, slot, path: Vec::new(), view: View::Value, primitive: None });
        frame.slots.push(old_row.clone());
        let (new_row, mut inside) = (self.context.variable("new_row"), Vec::new());
        let in_row =
            |path: Vec<Access>, span| Kind::Verbatim(quote_spanned!(span=> (*#new_row) #(#path)*)).at(span);
        Scope { frame: &frame, ..self }.assign(&of_row, &in_row, &mut inside);
        let (old, new) = (self.old_value(&located, span), in_copy(located.path, span));
        steps.push(Step::ForEachRow { old, new, old_row, new_row, steps: inside });
    }

    /// An `Option` of one sequence of `Shuffle((xs, ys))` or the like. The first of them adds the steps that make all.
    fn joint_value(self, edit: Edit, all: &[Target], own: &Target, steps: &mut Vec<Step>) -> Term {
        let at = all.iter().position(|target| target.text == own.text).unwrap_or(0);
        let call = |function: Expr, arguments, span| Kind::Function(Box::new(function), arguments).at(span);
        let [sequences, order] = ["sequences", "order"].map(|name| format_ident!("__mr_joint_{name}"));
        let sequence = |at: usize| Kind::Place(sequences.clone(), vec![Access::Field(at.into())]).term();
        if at == 0 {
            let mut taken = Vec::new();
            for target in all {
                let span = target.span();
                let old =
                    self.locate_now(target, steps).map_or_else(stand_in, |it| self.old_value(&it, span));
                taken.push(call(
                    parse_quote_spanned!(span=> __mr::movable),
                    vec![Kind::Borrow(old).at(span)],
                    span,
                ));
            }
            steps.push(Step::Let(sequences.clone(), Kind::Tuple(taken).term()));
            let lengths = (0..all.len()).map(|at| Kind::Field(sequence(at), parse_quote!(length)).term());
            let places =
                call(parse_quote!(__mr::places), vec![Kind::Array(lengths.collect()).term()], own.span());
            steps
                .push(Step::Let(order.clone(), self.or_skip(Kind::Edit(edit, places, self.position).term())));
        }
        let arguments = [sequence(at), Term::variable(&order)].map(|it| Kind::Borrow(it).term());
        call(parse_quote!(__mr::in_order), arguments.into(), own.span())
    }

    /// An `Option` of a target's new value.
    fn new_value(
        self,
        Mutation { target, change }: &Mutation,
        located: &Located,
        steps: &mut Vec<Step>,
    ) -> Term {
        let span = target.span();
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
                let copy = |other: Located| match &self.frame.slots[other.slot] {
                    whole if other.path.is_empty() && self.is_history(whole) => self.copy_of(whole),
                    _ => Kind::Cloned(self.old_value(&other, span)).term(),
                };
                fit(Conversion::Written, self.locate_now(other, steps).map_or_else(stand_in, copy), old)
            }
            Change::Edit(edit) => Kind::Edit(*edit, old, self.position).at(span),
            Change::Joint(edit, all) => self.joint_value(*edit, all, target, steps),
            Change::Grow(growth, operand) => self.with_inputs(key, operand, |scope| {
                let added =
                    if growth.takes_count() { scope.operand(operand) } else { scope.convertible(operand) };
                let (added_span, position) = (operand.span(), self.position);
                Kind::Grow { growth: *growth, sequence: old, added, added_span, position }.at(span)
            }),
            Change::Assign(value) => {
                self.with_inputs(key, value, |scope| scope.converted(value, TypeOf::Value(old)))
            }
        }
    }
}
