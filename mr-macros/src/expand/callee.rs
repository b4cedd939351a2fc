//! How a test names the function, and the types that it calls it with.

use super::scope::Callee;
use crate::lists::{holds, mapped};
use crate::parse::settings::Settings;
use crate::plan::Test;
use crate::signature::{Function, Primitive, Storage, generic_name, with_any_lifetime, without_lifetimes};
use crate::spelling;
use crate::tokens::{mentions, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{GenericParam, Ident, ReturnType};

/// Gives `Self` and each generic parameter its meaning.
pub fn generics(function: &Function, settings: &Settings) -> TokenStream {
    let mut code = TokenStream::new();
    for generic in function.generics() {
        let (name, value) = (generic_name(generic), settings.given_type(&unraw(generic_name(generic))));
        code.extend(match generic {
            GenericParam::Const(syn::ConstParam { ty, .. }) => quote!(const #name: #ty = #value;),
            _ => {
                let value = function.concrete(name, &settings.types, None);
                quote!(type #name = #value;)
            }
        });
    }
    code.extend(own_type(function, &settings.types));
    code
}

pub fn own_type(function: &Function, types: &[(Ident, TokenStream)]) -> TokenStream {
    let Some(owner) = &function.owner else { return TokenStream::new() };
    let own_type = function.concrete(&owner.of_type, types, None);
    quote!(type Self = #own_type;)
}

pub fn callee<'a>(function: &'a Function, test: &Test) -> Callee<'a> {
    let (settings, name) = (&test.stages[0].settings, &function.signature.ident);
    let generics = mapped(function.generics(), |generic| generic_name(generic).to_string());
    let storages = mapped(&function.parameters, |parameter| {
        let opaque =
            if holds(&generics, &parameter.label) { None } else { settings.given_type(&parameter.label) };
        Storage::of(&function.concrete(&parameter.declared, &settings.types, opaque))
    });
    let own_generics =
        mapped(without_lifetimes(&function.signature.generics), |generic| generic_name(generic).clone());
    let turbofish = if own_generics.is_empty() { quote!() } else { quote!(::<#(#own_generics),*>) };
    // A call borrows its arguments only for the group, so the compiler picks the lifetimes.
    let called = |of_type: &TokenStream| {
        with_any_lifetime(function.concrete(of_type, &settings.types, None).to_token_stream())
    };
    let path = match &function.owner {
        None => quote_spanned!(name.span()=> self::#name #turbofish),
        Some(owner) => {
            let mut of_type = called(&owner.of_type);
            if let Some(of_trait) = &owner.of_trait {
                of_type.extend(quote!(as));
                of_type.extend(called(of_trait));
            }
            quote!(<#of_type>::#name #turbofish)
        }
    };
    let returns_future = spelling::of_type(&function.signature.output).contains("Future<");
    let waits = function.signature.asyncness.is_some() || returns_future;
    let block_on = match &settings.block_on {
        Some(given) => Some(given.to_token_stream()),
        None => waits.then_some(quote!(__mr::block_on)),
    };
    let mut watched = Vec::new();
    for stage in &test.stages {
        let Some(rel) = &stage.rel else { continue };
        for mention in &mentions(&rel.expr) {
            if let ("after" | "after2", Some(arguments)) = (mention.name.as_str(), &mention.arguments) {
                watched.push(arguments.to_string());
            }
        }
    }
    let returns = match (&function.signature.output, &block_on) {
        (ReturnType::Type(_, returned), None) => {
            Primitive::of(&function.concrete(returned, &settings.types, None))
        }
        _ => None,
    };
    let numbered = |what: &str| mapped(0..storages.len(), |at| format_ident!("__mr_{what}_of_{at}"));
    Callee {
        function,
        path,
        block_on,
        inputs: numbered("input"),
        source: numbered("value"),
        storages,
        returns,
        watched,
    }
}
