//! How a test names the function, and the types that it calls it with.

use crate::ir::{Callee, Executor, Parameter};
use crate::plan::Plan;
use crate::signature::types::may_be_iterator;
use crate::signature::{
    Function, Output, Owner, Passing, Primitive, Storage, generic_name, without_lifetimes,
};
use mr_syntax::attribute::Settings;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

pub fn callee(function: &Function, plan: &Plan) -> Callee {
    let settings = plan.settings();
    let watched: Vec<String> = plan.stages.iter().flat_map(|stage| stage.usage(&[]).states).collect();
    let parameters = function.parameters.iter().enumerate().map(|(at, parameter)| {
        let storage = Storage::of(&function.parameter_type(parameter, settings));
        Parameter {
            label: parameter.label.clone(),
            span: parameter.declared.span(),
            input: format_ident!("__mr_input_of_{at}"),
            drawn: format_ident!("__mr_value_of_{at}"),
            is_watched: storage.passing == Passing::Mutable && watched.contains(&parameter.label),
            storage,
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
        // A function with no output has no plan.
        output: function.output().unwrap_or(Output::Returned),
        may_be_iterator: function.return_type().is_some_and(may_be_iterator),
        returns: returned.and_then(|returned| Primitive::of(&function.stored_type(returned, settings))),
    }
}

fn path(function: &Function, settings: &Settings) -> TokenStream {
    let name = &function.signature.ident;
    let generics: Vec<_> = without_lifetimes(&function.signature.generics).map(generic_name).collect();
    let turbofish = (!generics.is_empty()).then(|| quote!(::<#(#generics),*>));
    let Some(Owner { self_type, of_trait, .. }) = &function.owner else {
        return quote_spanned!(name.span()=> self::#name #turbofish);
    };
    let self_type = function.called_type(self_type, settings);
    let of_trait = of_trait.iter().map(|path| function.called_type(&parse_quote!(#path), settings));
    quote!(<#self_type #(as #of_trait)*>::#name #turbofish)
}
