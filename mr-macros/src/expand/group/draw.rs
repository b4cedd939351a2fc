//! The start of a group: drawing its inputs, or taking them from an example.

use super::Builder;
use crate::expand::inputs::{VarInput, view_of};
use crate::expand::scope::{Binding, Frame, View};
use crate::lists::mapped;
use crate::parse::settings::Settings;
use crate::plan::Stage;
use crate::signature::Passing;
use crate::spelling;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

impl Builder<'_> {
    /// Sets up a stage's inputs, and draws what it adds: the parameters if it is the first, and its own `vars`.
    pub(super) fn draw(&mut self, stage: &Stage, is_first: bool) -> Frame {
        let (emitter, settings) = (&mut self.emitter, &stage.settings);
        let callee = emitter.callee();
        let bindings = mapped(&self.function.names, |name| Binding {
            ident: name.ident.clone(),
            slot: name.parameter,
            path: name.path.clone(),
            primitive: if name.path.is_empty() { callee.storages[name.parameter].primitive } else { None },
            view: match (name.path.is_empty(), name.by_reference, callee.storages[name.parameter].passing) {
                (true, _, Passing::Shared | Passing::Mutable)
                    if name.by_reference
                        || !matches!(
                            crate::signature::bare_type(&self.function.parameters[name.parameter].declared),
                            syn::Type::Reference(_)
                        ) =>
                {
                    view_of(&callee.storages[name.parameter])
                }
                (_, true, _) => View::Reference(None),
                _ => View::Value,
            },
        });
        let (mut inputs, count) = (callee.inputs.clone(), callee.inputs.len());
        emitter.frame = Frame { bindings, slots: callee.source.clone(), ..Frame::default() };
        emitter.output = stage.output();
        let mut owners = mapped(0..count, Some);
        for (at, input) in inputs.iter_mut().enumerate() {
            *input = if is_first { input.clone() } else { emitter.fresh("input") };
            let (code, has_limits) = emitter.parameter_input(input, at, settings, is_first);
            if is_first || has_limits {
                self.setup.extend(code);
            }
            emitter.frame.limits.push(has_limits.then(|| input.clone()));
        }
        for var in &settings.vars {
            let (input, value) = (emitter.fresh("input"), emitter.fresh("var"));
            let VarInput { code, view, primitive, like } = emitter.var_input(&input, var, settings);
            self.setup.extend(code);
            emitter.frame.bindings.push(Binding {
                ident: var.name.clone(),
                slot: inputs.len(),
                path: Vec::new(),
                view,
                primitive,
            });
            emitter.frame.slots.push(value);
            inputs.push(input);
            owners.push(like);
        }
        if is_first {
            self.setup.extend(emitter.guide(settings, &inputs));
        }
        for slot in if is_first { 0 } else { count }..inputs.len() {
            let (input, owner) = (&inputs[slot], owners[slot].map_or(0u64, |at| 1 << at.min(63)));
            self.setup.extend(quote!(#input.prepare(__mr_run, #owner);));
            self.draw_slot(slot, input, settings);
        }

        self.emitter.frame.clone()
    }

    fn draw_slot(&mut self, slot: usize, input: &Ident, settings: &Settings) {
        let emitter = &mut self.emitter;
        let value = emitter.frame.slots[slot].clone();
        let (mut wholes, mut parts) = (TokenStream::new(), TokenStream::new());
        for at in 0..settings.examples.len() {
            for given in &settings.examples[at].values {
                let number = at + 1;
                if emitter.binding(&given.target.root).is_none_or(|binding| binding.slot != slot) {
                    continue;
                }
                let within = emitter
                    .locate(&given.target, &mut TokenStream::new())
                    .map(|place| place.within)
                    .unwrap_or_default();
                let witness = if within.is_empty() {
                    quote!(#input.of_type())
                } else {
                    quote!(__mr::Type::of(&#value #within))
                };
                let (converted, text) = (
                    emitter.converted(&given.value, &witness),
                    format!("{} = {}", given.target.text, spelling::expression(&given.value)),
                );
                let converted = quote!(__mr::or_refuse(#converted, #text));
                if within.is_empty() {
                    wholes.extend(quote!(#number => #converted,));
                } else {
                    parts.extend(quote!(if __mr_group.example == #number { #value #within = #converted; }));
                }
            }
        }
        let is_whole =
            emitter.frame.bindings.iter().any(|binding| binding.slot == slot && binding.path.is_empty());
        if is_whole && wholes.is_empty() && parts.is_empty() {
            return self.steps.extend(quote!(let #value = #input.draw(__mr_group);));
        }
        let drawn = quote!(#input.draw_unseen(__mr_group));
        let drawn =
            if wholes.is_empty() { drawn } else { quote!(match __mr_group.example { #wholes _ => #drawn }) };
        let shown = if is_whole { quote!(#input.show(__mr_group, &#value);) } else { self.show_parts(slot) };
        self.steps.extend(quote!(let mut #value = #drawn; #parts if __mr_group.careful { #shown }));
    }

    /// Logs each name that a pattern binds, so that a report can print it and `keep` can give it.
    fn show_parts(&self, slot: usize) -> TokenStream {
        let mut shown = TokenStream::new();
        for binding in &self.emitter.frame.bindings {
            if binding.slot == slot {
                let (place, name) = (self.emitter.place_of(binding), binding.ident.to_string());
                shown.extend(quote! {
                    __mr_group.show(#name, &#place, &__mr::abilities(__mr::Type::of(&#place)).mr_abilities());
                });
            }
        }
        shown
    }
}
