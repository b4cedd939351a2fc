//! The code that runs once, before any group: it builds an `Input` for each parameter and variable.

use super::domain::Needs;
use super::guide::guides;
use super::mutate::Place;
use super::scope::{Binding, Emitter, View};
use crate::parse::dmo::{Access, Target};
use crate::parse::settings::{Assignment, Origin, Settings, Var};
use crate::signature::{Part, Passing, Storage};
use crate::spelling;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// One `domain` or `source` entry, as a parameter sees it.
struct Entry<'s> {
    needs: Needs,
    /// The field that it is for, as code and as names. Both are empty for the whole parameter.
    within: TokenStream,
    path: Vec<String>,
    domain: &'s Expr,
}

pub fn view_of(storage: &Storage) -> View {
    if storage.passing == Passing::Value {
        View::Value
    } else {
        View::Reference(Some(Box::new(storage.pointee.clone())))
    }
}

fn part_name(part: &Part) -> String {
    match part {
        Part::Field(member) => member.to_token_stream().to_string(),
        Part::Element(at) => at.to_string(),
    }
}

impl Emitter<'_> {
    fn path_of(&self, target: &Target) -> Vec<String> {
        let of_pattern =
            self.binding(&target.root).into_iter().flat_map(|binding| &binding.path).map(part_name);
        let steps = target.steps.iter().map(|step| match step {
            Access::Field(member) => member.to_token_stream().to_string(),
            Access::Index(index) => spelling::expression(index),
        });
        of_pattern.chain(steps).collect()
    }

    fn entries<'s>(&mut self, settings: &'s Settings, parameter: usize) -> Vec<Entry<'s>> {
        let all = settings
            .domain
            .iter()
            .map(|entry| (Needs::Limits, entry))
            .chain(settings.source.iter().map(|entry| (Needs::Values, entry)));
        let mut entries = Vec::new();
        for (needs, Assignment { target, value }) in all {
            if let Some(Place { within, .. }) =
                self.locate(target, &mut TokenStream::new()).filter(|place| place.slot == parameter)
            {
                entries.push(Entry { needs, within, path: self.path_of(target), domain: value });
            }
        }
        // A whole is set before its fields, and a `source` after the `domain` that it narrows.
        let mut ordered: Vec<Entry> = Vec::new();
        for entry in entries {
            ordered.insert(
                ordered.iter().take_while(|earlier| earlier.path.len() <= entry.path.len()).count(),
                entry,
            );
        }
        ordered
    }

    /// Declares an `Input`. One that is never `drawn` only limits, so its type need not be `Draw`.
    fn input(
        &mut self,
        name: &Ident,
        label: &str,
        witness: &TokenStream,
        entries: &[Entry],
        drawn: bool,
    ) -> TokenStream {
        let (rt, span) = (self.rt, witness.span());
        let has_own_values = entries.iter().any(|entry| entry.path.is_empty());
        let abilities = if has_own_values || !drawn {
            quote!(#rt::abilities(#witness).mr_abilities())
        } else {
            quote_spanned!(span=> #rt::drawable(#witness))
        };
        let mut code = quote_spanned!(span=> let mut #name = #rt::Input::new(#label, #abilities););
        let has_whole_source =
            entries.iter().any(|entry| entry.path.is_empty() && entry.needs == Needs::Values);
        for Entry { needs, within, path, domain } in entries {
            let span = domain.span();
            if path.is_empty() {
                let domain = self.domain(domain, Some(witness), *needs);
                code.extend(match needs {
                    Needs::Limits => quote_spanned!(span=> #name.domain(&|| #domain);),
                    Needs::Values => quote_spanned!(span=> #name.source(__mr_run, #domain);),
                });
                continue;
            }
            let (domain, in_domain) =
                (self.domain(domain, Some(&quote!(__mr_field)), *needs), *needs == Needs::Limits);
            let field = quote_spanned!(span=> #rt::field(#witness, &[#(#path),*], |__mr_whole| &__mr_whole #within, |__mr_whole| &mut __mr_whole #within));
            if in_domain {
                code.extend(quote_spanned!(span=> #name.field_limit(#field, |__mr_field| #domain);));
            }
            if !in_domain || !has_whole_source {
                code.extend(quote_spanned!(span=> #name.field_source(__mr_run, #in_domain, #field, |__mr_field| #domain);));
            }
        }
        code
    }

    pub(super) fn witness_of(&self, storage: &Storage) -> TokenStream {
        let (rt, owned) = (self.rt, &storage.owned);
        let rt: TokenStream = rt
            .clone()
            .into_iter()
            .map(|mut token| (token.set_span(storage.pointee.span()), token).1)
            .collect();
        quote_spanned!(storage.pointee.span()=> #rt::Type::<#owned>::IT)
    }

    /// Declares a parameter's `Input`, and says whether it has limits.
    pub(super) fn parameter_input(
        &mut self,
        name: &Ident,
        parameter: usize,
        settings: &Settings,
        drawn: bool,
    ) -> (TokenStream, bool) {
        let callee = self.callee();
        let (label, witness) = (
            callee.function.parameters[parameter].label.clone(),
            self.witness_of(&callee.storages[parameter]),
        );
        let entries = self.entries(settings, parameter);
        (
            self.input(name, &label, &witness, &entries, drawn),
            entries.iter().any(|entry| entry.needs == Needs::Limits),
        )
    }

    /// Declares a variable's `Input`, and gives how it is seen and the parameter that it is like.
    pub(super) fn var_input(
        &mut self,
        name: &Ident,
        var: &Var,
        settings: &Settings,
    ) -> (TokenStream, View, Option<usize>) {
        let (rt, label) = (self.rt, var.name.to_string());
        match &var.origin {
            Origin::Typed { of_type, domain } => {
                let storage = Storage::of(
                    &self.callee().function.concrete((**of_type).clone(), &settings.types, None),
                    rt,
                );
                let witness = self.witness_of(&storage);
                let Some(domain) = domain else {
                    return (self.input(name, &label, &witness, &[], true), view_of(&storage), None);
                };
                let (declared, domain) = (
                    self.input(name, &label, &witness, &[], false),
                    self.domain(domain, Some(&witness), Needs::Values),
                );
                (quote!(#declared #name.draw_from(#domain);), view_of(&storage), None)
            }
            Origin::Like(target) => {
                let Some(Place { slot, within }) = self.locate(target, &mut TokenStream::new()) else {
                    return (quote!(), View::Value, None);
                };
                let (storage, path) = (self.callee().storages[slot].clone(), self.path_of(target));
                let (mut witness, mut entries) = (self.witness_of(&storage), self.entries(settings, slot));
                if path.is_empty() {
                    return (
                        self.input(name, &label, &witness, &entries, true),
                        view_of(&storage),
                        Some(slot),
                    );
                }
                witness = quote_spanned!(target.span()=> #rt::Type::of_field(#witness, |__mr_whole| &__mr_whole #within));
                entries.retain(|entry| entry.path == path);
                entries.iter_mut().for_each(|entry| entry.path.clear());
                (self.input(name, &label, &witness, &entries, true), View::Value, Some(slot))
            }
        }
    }

    /// Steers the `Input` of each slot by the simple bounds on it.
    pub(super) fn guide(&mut self, settings: &Settings, inputs: &[Ident]) -> TokenStream {
        let (rt, mut code) = (self.rt, TokenStream::new());
        let conditions = settings
            .valid
            .iter()
            .map(|valid| (false, valid))
            .chain(settings.when.iter().map(|when| (true, when)));
        for (from_when, guide) in conditions.flat_map(|(from_when, condition)| {
            guides(&condition.expr).into_iter().map(move |guide| (from_when, guide))
        }) {
            let names_input = crate::tokens::mentions(&guide.bound)
                .iter()
                .any(|mention| self.frame.bindings.iter().any(|binding| binding.ident == mention.name));
            let Some(Binding { slot, path, .. }) =
                self.binding(&guide.root).filter(|_| !names_input).cloned()
            else {
                continue;
            };
            let (input, path, op) =
                (&inputs[slot], path.iter().map(part_name).chain(guide.path), guide.op.code(rt));
            let bound = self.operand(&guide.bound);
            code.extend(quote! {
                match &#bound { __mr_bound => #input.guide(__mr_run, #from_when, &[#(#path),*], #op, #rt::constant(__mr_bound).mr_found(__mr_bound)) }
            });
        }
        code
    }
}
