//! How a test names the function, and the types that it calls it with.

use super::scope::Callee;
use crate::parse::settings::Settings;
use crate::plan::Test;
use crate::signature::{Function, Passing, Storage, generic_name};
use crate::spelling;
use crate::tokens::{mentions, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{GenericParam, Ident, parse_quote};

fn given<'s>(settings: &'s Settings, name: &str) -> Option<&'s TokenStream> {
    settings
        .types
        .iter()
        .find(|(given, _)| unraw(given) == name.trim_start_matches("r#"))
        .map(|(_, value)| value)
}

/// Gives `Self` and each generic parameter its meaning.
pub fn generics(function: &Function, settings: &Settings) -> TokenStream {
    let mut code = TokenStream::new();
    for generic in function.generics() {
        let (name, value) = (generic_name(generic), given(settings, &unraw(generic_name(generic))));
        code.extend(match generic {
            GenericParam::Const(syn::ConstParam { ty, .. }) => quote!(const #name: #ty = #value;),
            _ => {
                let value = function.concrete(parse_quote!(#name), &settings.types, None);
                quote!(type #name = #value;)
            }
        });
    }
    let own_type =
        function.owner.iter().map(|owner| function.concrete(owner.of_type.clone(), &settings.types, None));
    quote!(#code #(type Self = #own_type;)*)
}

pub fn callee<'a>(function: &'a Function, test: &Test, rt: &TokenStream) -> Callee<'a> {
    let (settings, name) = (&test.stages[0].settings, &function.signature.ident);
    let is_generic = |label: &str| function.generics().any(|generic| generic_name(generic) == label);
    let storages: Vec<Storage> = function
        .parameters
        .iter()
        .map(|parameter| {
            let opaque = given(settings, &parameter.label).filter(|_| !is_generic(&parameter.label));
            Storage::of(&function.concrete(parameter.declared.clone(), &settings.types, opaque), rt)
        })
        .collect();
    let own_generics = function
        .signature
        .generics
        .params
        .iter()
        .filter(|generic| !matches!(generic, GenericParam::Lifetime(_)));
    let own_generics: Vec<&Ident> = own_generics.map(generic_name).collect();
    let turbofish = (!own_generics.is_empty()).then(|| quote!(::<#(#own_generics),*>));
    // A call borrows its arguments only for the group, so the compiler picks the lifetimes.
    let called = |of_type| {
        crate::signature::with_any_lifetime(
            function.concrete(of_type, &settings.types, None).into_token_stream(),
        )
    };
    let path = match &function.owner {
        None => quote_spanned!(name.span()=> self::#name #turbofish),
        Some(owner) => {
            let of_type = called(owner.of_type.clone());
            let of_trait = owner.of_trait.iter().map(|path| called(parse_quote!(#path)));
            quote!(<#of_type #(as #of_trait)*>::#name #turbofish)
        }
    };
    let returns_future = spelling::of_type(&function.signature.output).contains("Future<");
    let waits = function.signature.asyncness.is_some() || returns_future;
    let block_on = settings
        .block_on
        .as_ref()
        .map(ToTokens::to_token_stream)
        .or_else(|| waits.then(|| quote!(#rt::block_on)));
    let relations = test.stages.iter().filter_map(|stage| stage.rel.as_ref());
    let states = relations
        .flat_map(|rel| mentions(&rel.expr))
        .filter(|mention| mention.name == "after" || mention.name == "after2");
    let states: Vec<String> =
        states.filter_map(|mention| mention.arguments).map(|argument| argument.to_string()).collect();
    let watched = (0..storages.len())
        .filter(|&at| {
            storages[at].passing == Passing::Mutable && states.contains(&function.parameters[at].label)
        })
        .collect();
    let numbered = |what: &str| (0..storages.len()).map(|at| format_ident!("__mr_{what}_of_{at}")).collect();
    Callee {
        function,
        path,
        block_on,
        inputs: numbered("input"),
        source: numbered("value"),
        storages,
        watched,
    }
}
