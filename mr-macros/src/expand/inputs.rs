//! The code that runs once, before any group: it builds an `Input` for each parameter and variable.

use super::domain::{Needs, literal_range};
use super::guide::{Guide, guides};
use super::mutate::Place;
use super::scope::{Emitter, View};
use crate::lists::mapped;
use crate::parse::dmo::{Access, Target};
use crate::parse::settings::{Assignment, Origin, Settings, Var};
use crate::signature::{Part, Passing, Primitive, Storage};
use crate::spelling;
use crate::tokens::mentions;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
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

pub struct VarInput {
    pub code: TokenStream,
    pub view: View,
    pub primitive: Option<Primitive>,
    /// The parameter that it is like.
    pub like: Option<usize>,
}

/// Whether the type must be `Draw`, or is known to be. An input that is never `drawn` only limits.
fn needs_draw(primitive: Option<Primitive>, entries: &[Entry], drawn: bool) -> bool {
    primitive.is_some() || (drawn && !entries.iter().any(|entry| entry.path.is_empty()))
}

pub fn view_of(storage: &Storage) -> View {
    if storage.passing == Passing::Value {
        View::Value
    } else {
        View::Reference(Some(storage.pointee.clone()))
    }
}

fn part_name(part: &Part) -> String {
    match part {
        Part::Field(member) => member.to_string(),
        Part::Element(at) => at.to_string(),
    }
}

impl Emitter<'_> {
    fn path_of(&self, target: &Target) -> Vec<String> {
        let mut path =
            self.binding(&target.root).map_or(Vec::new(), |binding| mapped(&binding.path, part_name));
        for step in &target.steps {
            path.push(match step {
                Access::Field(member) => member.to_string(),
                Access::Index(index) => spelling::expression(index),
            });
        }
        path
    }

    fn entries<'s>(&mut self, settings: &'s Settings, parameter: usize) -> Vec<Entry<'s>> {
        let mut entries: Vec<Entry> = Vec::new();
        for &(needs, given) in &[(Needs::Limits, &settings.domain), (Needs::Values, &settings.source)] {
            for Assignment { target, value } in given {
                if let Some(Place { within, slot, .. }) = self.locate(target, &mut TokenStream::new())
                    && slot == parameter
                {
                    // A whole is set before its fields, and a `source` after the `domain` that it narrows.
                    let path = self.path_of(target);
                    let at = entries
                        .iter()
                        .position(|later| later.path.len() > path.len())
                        .unwrap_or(entries.len());
                    entries.insert(at, Entry { needs, within, path, domain: value });
                }
            }
        }
        entries
    }

    /// Declares an `Input`. Unless it `needs_draw`, the compiler is asked whether its type is `Draw`.
    fn input(
        &mut self,
        name: &Ident,
        label: &str,
        witness: &TokenStream,
        entries: &[Entry],
        needs_draw: bool,
    ) -> TokenStream {
        let span = witness.span();
        // The commonest setting is one call, which compiles in half the time of its general form.
        if let ([only], true) = (entries, needs_draw)
            && only.path.is_empty()
            && let Some(range) = literal_range(only.domain)
        {
            let limits = only.needs == Needs::Limits;
            return quote_spanned!(span=> let mut #name = __mr::ranged_input(__mr_run, #label, #witness, #range, #limits););
        }
        let mut code = if needs_draw {
            quote_spanned!(span=> let mut #name = __mr::drawable_input(#label, #witness);)
        } else {
            quote_spanned!(span=> let mut #name = __mr::Input::new(#label, __mr::abilities(#witness).mr_abilities());)
        };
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
            let field = quote_spanned!(span=> __mr::field(#witness, &[#(#path),*], |__mr_whole| &__mr_whole #within, |__mr_whole| &mut __mr_whole #within));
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
        let owned = &storage.owned;
        quote_spanned!(storage.pointee.span()=> __mr::Type::<#owned>::IT)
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
        let primitive = callee.storages[parameter].primitive;
        let entries = self.entries(settings, parameter);
        (
            self.input(name, &label, &witness, &entries, needs_draw(primitive, &entries, drawn)),
            entries.iter().any(|entry| entry.needs == Needs::Limits),
        )
    }

    /// Declares a variable's `Input`.
    pub(super) fn var_input(&mut self, name: &Ident, var: &Var, settings: &Settings) -> VarInput {
        let label = var.name.to_string();
        let mut input = VarInput { code: TokenStream::new(), view: View::Value, primitive: None, like: None };
        match &var.origin {
            Origin::Typed { of_type, domain } => {
                let storage = Storage::of(&self.callee().function.concrete(of_type, &settings.types, None));
                (input.view, input.primitive) = (view_of(&storage), storage.primitive);
                let witness = self.witness_of(&storage);
                input.code = self.input(
                    name,
                    &label,
                    &witness,
                    &[],
                    needs_draw(input.primitive, &[], domain.is_none()),
                );
                if let Some(domain) = domain {
                    let domain = self.domain(domain, Some(&witness), Needs::Values);
                    input.code.extend(quote!(#name.draw_from(#domain);));
                }
            }
            Origin::Like(target) => {
                let Some(Place { slot, within, primitive }) = self.locate(target, &mut TokenStream::new())
                else {
                    return input;
                };
                (input.like, input.primitive) = (Some(slot), primitive);
                let (storage, path) = (self.callee().storages[slot].clone(), self.path_of(target));
                let (mut witness, mut entries) = (self.witness_of(&storage), self.entries(settings, slot));
                if path.is_empty() {
                    input.view = view_of(&storage);
                } else {
                    witness = quote_spanned!(target.span()=> __mr::Type::of_field(#witness, |__mr_whole| &__mr_whole #within));
                    for entry in std::mem::take(&mut entries) {
                        if entry.path == path {
                            entries.push(Entry { path: Vec::new(), ..entry });
                        }
                    }
                }
                input.code =
                    self.input(name, &label, &witness, &entries, needs_draw(primitive, &entries, true));
            }
        }
        input
    }

    /// Steers the `Input` of each slot by the simple bounds on it.
    pub(super) fn guide(&mut self, settings: &Settings, inputs: &[Ident]) -> TokenStream {
        let mut code = TokenStream::new();
        for &(from_when, conditions) in &[(false, &settings.valid), (true, &settings.when)] {
            for condition in conditions {
                for guide in guides(&condition.expr) {
                    code.extend(self.steer(guide, from_when, inputs));
                }
            }
        }
        code
    }

    fn steer(&mut self, mut guide: Guide, from_when: bool, inputs: &[Ident]) -> TokenStream {
        let names_input =
            mentions(&guide.bound).iter().any(|mention| self.binding_named(&mention.name).is_some());
        let (Some(binding), false) = (self.binding(&guide.root), names_input) else {
            return TokenStream::new();
        };
        let (input, mut path, op) =
            (&inputs[binding.slot], mapped(&binding.path, part_name), guide.op.code());
        path.append(&mut guide.path);
        let bound = self.operand(&guide.bound);
        quote! {
            match &#bound { __mr_bound => #input.guide(__mr_run, #from_when, &[#(#path),*], #op, __mr::constant(__mr_bound).mr_found(__mr_bound)) }
        }
    }
}
