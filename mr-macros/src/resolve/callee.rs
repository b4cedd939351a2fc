//! How a test names the function, and the types that it calls it with.

use super::fixture::fixture;
use crate::ir::{Callee, Executor, Parameter, Supply};
use crate::plan::Plan;
use crate::signature::types::may_be_iterator;
use crate::signature::{
    Function, Output, Owner, Passing, Primitive, Storage, generic_name, without_lifetimes,
};
use mr_syntax::attribute::Settings;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, parse_quote};

pub fn callee(function: &Function, plan: &Plan) -> Callee {
    let settings = plan.settings();
    let watched: Vec<String> = plan.stages.iter().flat_map(|stage| stage.usage(&[]).states).collect();
    let parameters = function.parameters.iter().enumerate().map(|(at, parameter)| {
        let is_read_after = watched.contains(&parameter.label);
        let storage = Storage::of(&function.parameter_type(parameter, settings));
        let (storage, supply) = match settings.fixture(&parameter.label) {
            Some(expr) => fixture(function, settings, &parameter.declared, expr, is_read_after),
            None if settings.history(&parameter.label).is_some() => (storage, Supply::History),
            None => (storage, Supply::Drawn),
        };
        Parameter {
            label: parameter.label.clone(),
            span: parameter.declared.span(),
            input: format_ident!("__mr_input_of_{at}"),
            drawn: format_ident!("__mr_value_of_{at}"),
            is_watched: storage.passing != Passing::Value && is_read_after,
            storage,
            supply,
        }
    });
    let executor = match &settings.block_on {
        Some(given) => Some(Executor::Given(Box::new(given.clone()))),
        None => function.is_async().then_some(Executor::BuiltIn),
    };
    let returned = function.return_type().filter(|_| executor.is_none());
    Callee {
        path: path(function, settings),
        name_span: function.signature.ident.span(),
        output_span: function.signature.output.span(),
        executor,
        parameters: parameters.collect(),
        // A function with no output has a plan only if that never reads `f`.
        output: function.output().unwrap_or(Output::Returned),
        may_be_iterator: function.return_type().is_some_and(may_be_iterator),
        returns_mutable: function.return_type().is_some_and(|it| Passing::of(it) == Passing::Mutable),
        returns: returned.and_then(|returned| Primitive::of(&function.stored_type(returned, settings))),
    }
}

fn path(function: &Function, settings: &Settings) -> TokenStream {
    let name = &function.signature.ident;
    let argument = |name: &Ident| match function.open_generics(settings).any(|it| generic_name(it) == name) {
        true => quote!(_),
        false => quote!(#name),
    };
    let generics: Vec<_> =
        without_lifetimes(&function.signature.generics).map(generic_name).map(argument).collect();
    let turbofish = (!generics.is_empty()).then(|| quote!(::<#(#generics),*>));
    let Some(Owner { self_type, of_trait, .. }) = &function.owner else {
        return quote_spanned!(name.span()=> self::#name #turbofish);
    };
    let self_type = function.inferred_type(self_type, settings);
    let of_trait = of_trait.iter().map(|path| function.inferred_type(&parse_quote!(#path), settings));
    quote!(<#self_type #(as #of_trait)*>::#name #turbofish)
}
