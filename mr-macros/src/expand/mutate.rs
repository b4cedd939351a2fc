//! Makes a follow-up's values from the source's.

use super::literal::{Literal, literal};
use super::primitive::Number;
use super::scope::{Emitter, Use};
use super::value::Operator;
use crate::errors::unknown;
use crate::parse::dmo::{Access, Change, Mutation, Step, Target};
use crate::signature::Primitive;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// A part of a parameter or variable.
pub struct Place {
    pub slot: usize,
    /// Fields and indices, or nothing for the whole.
    pub within: TokenStream,
    pub primitive: Option<Primitive>,
}

fn as_arithmetic(step: Step) -> (Operator, Number) {
    let whole = |value| Number::literal(&Literal::whole(value));
    match step {
        Step::Inc => (Operator::Add, whole(1)),
        Step::Dec => (Operator::Sub, whole(1)),
        Step::Double => (Operator::Mul, whole(2)),
        Step::Half => (Operator::Div, whole(2)),
        Step::Neg => (Operator::Mul, Number::minus()),
    }
}

impl Emitter<'_> {
    /// Indices are worked out once, by the statements that this adds to `code`.
    pub(super) fn locate(&mut self, target: &Target, code: &mut TokenStream) -> Option<Place> {
        let Some(binding) = self.binding(&target.root).cloned() else {
            let known = self.names_in_scope();
            self.errors.at(&target.root, &unknown("parameter", &target.root.to_string(), &known));
            return None;
        };
        let mut within = binding.within();
        for step in &target.steps {
            within.extend(match step {
                Access::Field(member) => quote!(.#member),
                Access::Index(index) if literal(index, true).is_some() => quote!([#index]),
                Access::Index(index) => {
                    let (at, value) = (
                        self.fresh("index"),
                        self.scoped(Use::Mutation, index, &mut |emitter| emitter.index(index)),
                    );
                    code.extend(quote!(let #at = #value;));
                    quote!([#at])
                }
            });
        }
        Some(Place {
            slot: binding.slot,
            within,
            primitive: binding.primitive.filter(|_| target.steps.is_empty()),
        })
    }

    fn source_of(&self, Place { slot, within, .. }: &Place, span: Span) -> TokenStream {
        let mut slot = self.frame.slots[*slot].clone();
        slot.set_span(span);
        quote!(#slot #within)
    }

    /// An `Option` of what a chain makes of `old`.
    fn chain(
        &self,
        steps: &[Step],
        old: &TokenStream,
        primitive: Option<Primitive>,
        span: Span,
    ) -> TokenStream {
        if let Some(primitive) = primitive {
            let mut value = Number::of(old.clone(), primitive);
            for &step in steps {
                let (operator, amount) = as_arithmetic(step);
                value = value.apply(operator, &amount, span);
            }
            let value = value.code;
            return quote_spanned!(span=> __mr::fitted(#value, #old));
        }
        let mut value = old.clone();
        for &step in steps {
            let (operator, amount) = as_arithmetic(step);
            value = self.apply(operator, &value, &amount.code, span);
        }
        self.convert(&quote!(computed), &value, &quote_spanned!(span=> __mr::Type::of(&#old)), span)
    }

    /// An `Option` of a target's new value.
    fn changed(&mut self, change: &Change, place: &Place, span: Span, code: &mut TokenStream) -> TokenStream {
        let (group, old) = (self.group.clone(), &self.source_of(place, span));
        // Among the arguments of `f(..)`, an operand may use what `rel` may.
        let purpose = if self.purpose == Use::Relation { Use::Relation } else { Use::Mutation };
        let witness = quote_spanned!(span=> __mr::Type::of(&#old));
        let by_amount = |emitter: &mut Self, operator: Operator, amount: &Expr| {
            emitter.scoped(purpose, amount, &mut |emitter| {
                let amount = emitter.operand(amount);
                emitter.convert(
                    &quote!(computed),
                    &emitter.apply(operator, old, &amount, span),
                    &witness,
                    span,
                )
            })
        };
        let with_items = |emitter: &mut Self, operator: TokenStream, items: &Expr| {
            emitter.scoped(purpose, items, &mut |emitter| {
                let added = emitter.lent_or_owned(items);
                let added = emitter.convert(&quote!(addition), &added, &quote!(&#old), items.span());
                quote_spanned!(span=> __mr::#operator(&#old, #added))
            })
        };
        match change {
            Change::TakeFrom(other) => {
                let other = self.locate(other, code).map(|other| self.source_of(&other, span));
                self.convert(&quote!(written), &quote!(::core::clone::Clone::clone(&#other)), &witness, span)
            }
            Change::Chain(steps) => self.chain(steps, old, place.primitive, span),
            Change::Add(amount) | Change::Period(amount) => by_amount(self, Operator::Add, amount),
            Change::Scale(amount) => by_amount(self, Operator::Mul, amount),
            Change::Reverse => quote_spanned!(span=> __mr::reverse(&#old)),
            Change::Shuffle => quote_spanned!(span=> __mr::shuffle(&#old, &mut #group.source)),
            Change::Rotate => quote_spanned!(span=> __mr::rotate(&#old, &mut #group.source)),
            Change::Upper => quote_spanned!(span=> __mr::upper(&#old)),
            Change::Lower => quote_spanned!(span=> __mr::lower(&#old)),
            Change::Append(items) => with_items(self, quote!(append), items),
            Change::Prepend(items) => with_items(self, quote!(prepend), items),
            Change::Repeat(times) => self.scoped(purpose, times, &mut |emitter| {
                let times = emitter.operand(times);
                quote_spanned!(span=> __mr::repeat(&#old, &#times))
            }),
            Change::Assign(value) => {
                self.scoped(purpose, value, &mut |emitter| emitter.converted(value, &witness))
            }
        }
    }

    /// Adds the statements that mutate to `code`, and gives the variable that then holds each slot.
    pub(super) fn mutate(&mut self, mutations: &[Mutation], code: &mut TokenStream) -> Vec<Ident> {
        let mut slots = self.frame.slots.clone();
        for Mutation { target, change } in mutations {
            let Some(place) = self.locate(target, code) else { continue };
            let (span, source, within) = (target.span(), self.frame.slots[place.slot].clone(), &place.within);
            let value = self.changed(change, &place, span, code);
            let value = self.or_skip(value);
            if slots[place.slot] == source {
                let new = self.fresh("new");
                let start = if within.is_empty() {
                    value.clone()
                } else {
                    quote!(::core::clone::Clone::clone(&#source))
                };
                code.extend(quote!(let mut #new = #start;));
                slots[place.slot] = new;
            }
            if !within.is_empty() {
                let new = &slots[place.slot];
                code.extend(quote_spanned!(span=> #new #within = #value;));
            }
        }
        slots
    }
}
