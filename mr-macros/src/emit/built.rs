//! Prints fixtures, histories and copies of watched inputs.

use super::step::{self, group};
use crate::ir::{Built, Callee, Effect, Executor, HistoryInput, Holding, Parameter, Position, Recipe};
use crate::ir::{Origin, RecipeStep, StepInput, Watch};
use crate::signature::{Passing, Storage};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;

impl ToTokens for Executor {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Executor::BuiltIn => quote!((__mr::block_on)),
            Executor::Given(block_on) => quote!((#block_on)),
        });
    }
}

fn run_by(executor: &Option<Executor>, code: TokenStream) -> TokenStream {
    match executor {
        Some(executor) => quote!(#executor(async { #code })),
        None => quote!({ #code }),
    }
}

/// Evaluates `code` as the building of an argument, which a panic in it is then blamed on.
fn building(code: TokenStream, position: Position) -> TokenStream {
    let group = group(position);
    quote!({
        let __mr_phase = #group.phase;
        #group.phase = __mr::Phase::Building;
        let __mr_built = #code;
        #group.phase = __mr_phase;
        __mr_built
    })
}

impl ToTokens for Built {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Built::Copy(Watch { variable, original, .. }, position) => {
                let group = group(*position);
                quote!({ let __mr_copy = #variable.copy(&mut *#group, &#original); __mr_copy })
            }
            Built::Replay(recipe, position) => {
                let group = group(*position);
                quote!({ let __mr_state = #recipe(&mut *#group); __mr_state })
            }
            Built::Fixture { callee, at, locals, value, executor, position } => {
                let parameter = &callee.parameters[*at];
                match parameter.holding() {
                    Some(Holding::Nothing) => quote!({ #(#locals)* #value }),
                    _ => {
                        let value = typed(parameter, quote!(#value));
                        building(run_by(executor, quote!(#(#locals)* #value)), *position)
                    }
                }
            }
            Built::Held { callee, at, argument } => {
                let place = place(callee, &callee.parameters[*at], argument, Passing::Shared);
                quote!((&#place))
            }
            Built::Effect(effect) => effect.finished(effect.started()),
        });
    }
}

/// Statements that give a fixture's value. The signature settles its type, if the expression leaves that open.
fn typed(parameter: &Parameter, value: TokenStream) -> TokenStream {
    let Parameter { storage: Storage { passing, pointee, .. }, span, .. } = parameter;
    match passing {
        _ if !parameter.fixture().is_some_and(|fixture| fixture.has_known_type) => {
            quote!(let __mr_fixture = #value; __mr_fixture)
        }
        Passing::Value => quote!(let __mr_fixture: #pointee = #value; __mr_fixture),
        _ => {
            quote_spanned!(*span=> let __mr_fixture = #value; let _: &#pointee = &__mr_fixture; __mr_fixture)
        }
    }
}

/// The place of a call's argument, to be used in this way. The fixtures of an async function are built in the future
/// that calls it, and only an `Option` can be filled from there.
pub fn place(callee: &Callee, parameter: &Parameter, argument: &Ident, used: Passing) -> TokenStream {
    let place = match used {
        _ if parameter.fixture().is_none() || callee.executor.is_none() => quote!(#argument),
        Passing::Value => quote!(#argument.take().unwrap()),
        Passing::Shared => quote!((*#argument.as_ref().unwrap())),
        Passing::Mutable => quote!((*#argument.as_mut().unwrap())),
    };
    if parameter.holding() == Some(Holding::Reference) { quote!((*#place)) } else { place }
}

/// An `Option<&dyn Debug>` of a value whose type may have no `Debug`.
pub fn printable(value: &TokenStream) -> TokenStream {
    quote!(__mr::printing(&#value).mr_debug(&#value))
}

/// Looks at an input after a call.
pub fn check(Watch { variable, original, origin }: &Watch, position: Position) -> TokenStream {
    let origin = match origin {
        Origin::Built => quote!(Built),
        Origin::Listed(form) => quote!(Listed(#form)),
        Origin::MappedFromListed(form) => quote!(MappedFromListed(#form)),
    };
    let group = group(position);
    quote!(#variable.check(&mut *#group, &#original, __mr::Origin::#origin);)
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(::core::option::Option::None), |value| quote!(__mr::Some(#value)))
}

impl Effect {
    fn started(&self) -> TokenStream {
        let body = &self.body;
        if self.awaits { quote!(async { #body }) } else { quote!(#body) }
    }

    fn finished(&self, result: TokenStream) -> TokenStream {
        let executor = &self.executor;
        quote!((match #result {
            __mr_result => {
                if let __mr::Some(__mr_future) = __mr::ending(&__mr_result).mr_pending(__mr_result) {
                    let _ = #executor(__mr_future);
                }
            }
        }))
    }
}

pub fn history_input(HistoryInput { variable, label, start, steps }: &HistoryInput) -> TokenStream {
    let inputs = steps.iter().flat_map(|step| &step.inputs).map(super::setup::input);
    let steps = steps.iter().map(|StepInput { template, inputs }| {
        let pieces = template.iter().map(|(text, argument)| {
            let argument = optional(argument.as_ref());
            quote!((#text, #argument))
        });
        let inputs = inputs.iter().map(|input| &input.variable);
        quote!(.step(&[#(#pieces),*], [#(#inputs.of_step(__mr_setup)),*]))
    });
    quote!(#(#inputs)* let #variable = __mr::History::new(#label, #start) #(#steps)*;)
}

pub fn recipe(Recipe { variable, input, state, locals, start, executor, steps }: &Recipe) -> TokenStream {
    let first = run_by(executor, quote!(#(#locals)* let __mr_first: #state = #start; __mr_first));
    let arms = steps.iter().enumerate().map(|(kind, step)| {
        let run = run_step(step, state);
        quote!(#kind => #run,)
    });
    let stepping = step::phase(quote!(Step), Position::default());
    let built = quote!({
        let mut __mr_state = #first;
        #stepping
        for __mr_step in &__mr_steps {
            match __mr_step.kind { #(#arms)* _ => {} }
        }
        __mr_state
    });
    let built = building(built, Position::default());
    quote! {
        let __mr_steps = #input.draw(__mr_group);
        let #variable = |__mr_group: &mut __mr::Group<'_>| #built;
    }
}

fn run_step(step: &RecipeStep, of_type: &syn::Type) -> TokenStream {
    let RecipeStep { locals, state, parameters, output, effect } = step;
    let arguments = parameters.iter().enumerate().map(|(at, (pattern, storage))| {
        let Storage { owned, passing, pointee, .. } = storage;
        let drawn = quote!(__mr_step.argument::<#owned>(#at));
        match passing {
            Passing::Value => quote!(let #pattern = ::core::clone::Clone::clone(#drawn);),
            Passing::Shared => quote!(let #pattern: &#pointee = #drawn;),
            Passing::Mutable => quote! {
                let mut __mr_lent = ::core::clone::Clone::clone(#drawn);
                let #pattern: &mut #pointee = &mut __mr_lent;
            },
        }
    });
    let started = effect.started();
    let result = if effect.awaits { started } else { quote!(__mr::run_step(|| #output { #started })) };
    let finished = effect.finished(result);
    quote!({ #(#locals)* let #state: &mut #of_type = &mut __mr_state; #(#arguments)* #finished; })
}
