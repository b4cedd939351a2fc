//! `#[derive(Draw)]` and `#[derive(Compare)]`.

pub mod compare;
pub mod draw;

use crate::errors::fail;
use crate::lists::{each, mapped};
use crate::stack::given_runtime;
use crate::tokens::rehome;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Field, GenericParam, Ident, Result};

/// A struct, or one variant of an enum.
struct Shape<'a> {
    name: &'a Ident,
    /// `Self` or `Self::Variant`.
    path: TokenStream,
    /// Each with its name or number.
    fields: Vec<(TokenStream, &'a Field)>,
}

impl Shape<'_> {
    /// A pattern that binds each field, and the names that it binds.
    fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let (path, mut fields, mut names) = (&self.path, TokenStream::new(), Vec::new());
        for (member, _) in &self.fields {
            let name = format_ident!("__mr_{prefix}_{}", names.len());
            fields.extend(quote!(#member: #name,));
            names.push(name);
        }
        (quote!(#path { #fields }), names)
    }
}

fn shapes<'a>(item: &'a DeriveInput, derive: &str) -> Result<Vec<Shape<'a>>> {
    let shape = |name, path, fields: &'a syn::Fields| {
        let mut members = fields.members();
        Shape { name, path, fields: mapped(fields, |field| (members.next().to_token_stream(), field)) }
    };
    match &item.data {
        Data::Struct(record) => Ok(vec![shape(&item.ident, quote!(Self), &record.fields)]),
        Data::Enum(choice) if !choice.variants.is_empty() => {
            Ok(mapped(&choice.variants, |syn::Variant { ident, fields, .. }| {
                shape(ident, quote!(Self::#ident), fields)
            }))
        }
        _ => fail(
            &item.ident,
            &format!(
                "`{derive}` is derived for a struct, or an enum that has a variant; for anything else, write the trait by hand"
            ),
        ),
    }
}

/// The path of mr-runtime, which `#[draw(crate = path)]` or `#[compare(crate = path)]` on the type may give.
fn runtime(item: &DeriveInput, helper: &str) -> Result<TokenStream> {
    let Some(attribute) = named(&item.attrs, helper).first().copied() else {
        return Ok(quote!(::mr_runtime));
    };
    if let Ok(list) = attribute.meta.require_list()
        && let Some(given) = given_runtime(list.tokens.clone())
    {
        return Ok(given);
    }
    fail(attribute, &format!("on a type, `#[{helper}(..)]` takes only `crate = path`"))
}

fn named<'a>(attributes: &'a [Attribute], name: &str) -> Vec<&'a Attribute> {
    let mut named = Vec::new();
    for attribute in attributes {
        if attribute.path().is_ident(name) {
            named.push(attribute);
        }
    }
    named
}

/// The `impl` of a trait of the runtime, which it asks of each type parameter too.
fn implementation(
    mut item: DeriveInput,
    runtime: &TokenStream,
    name_of_trait: TokenStream,
    body: TokenStream,
) -> TokenStream {
    each(&mut item.generics.params, |parameter| {
        if let GenericParam::Type(parameter) = parameter {
            parameter.bounds.push(syn::parse_quote!(#runtime::#name_of_trait));
        }
    });
    let ((parameters, arguments, bounds), name, body) =
        (item.generics.split_for_impl(), &item.ident, rehome(body, false));
    quote! {
        const _: () = {
            use #runtime::__private as __mr;
            #[automatically_derived]
            impl #parameters #runtime::#name_of_trait for #name #arguments #bounds { #body }
        };
    }
}
