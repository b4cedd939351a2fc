//! `#[derive(Draw)]` and `#[derive(Compare)]`.

mod compare;
mod draw;

pub use compare::compare;
pub use draw::draw;

use crate::collect::given_runtime;
use crate::emit::with_one_hygiene;
use mr_syntax::errors::fail;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Fields, Ident, Path, Result, parse_quote};

/// A struct, or one variant of an enum.
struct Variant<'a> {
    name: &'a Ident,
    /// `Self` or `Self::Variant`.
    path: TokenStream,
    fields: &'a Fields,
}

impl Variant<'_> {
    /// A pattern that binds each field, and the names that it binds.
    fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let names: Vec<Ident> =
            (0..self.fields.len()).map(|at| format_ident!("__mr_{prefix}_{at}")).collect();
        let (path, members) = (&self.path, self.fields.members());
        (quote!(#path { #(#members: #names,)* }), names)
    }
}

fn variants<'a>(item: &'a DeriveInput, derive: &str) -> Result<Vec<Variant<'a>>> {
    match &item.data {
        Data::Struct(record) => {
            Ok(vec![Variant { name: &item.ident, path: quote!(Self), fields: &record.fields }])
        }
        Data::Enum(choice) if !choice.variants.is_empty() => {
            let variant = |syn::Variant { ident, fields, .. }: &'a _| Variant {
                name: ident,
                path: quote!(Self::#ident),
                fields,
            };
            Ok(choice.variants.iter().map(variant).collect())
        }
        _ => fail(
            &item.ident,
            format!(
                "`{derive}` is derived for a struct, or an enum that has a variant; for anything else, write the trait by hand"
            ),
        ),
    }
}

/// The path of mr-runtime, which `#[draw(crate = path)]` or `#[compare(crate = path)]` on the type may give.
fn runtime(item: &DeriveInput, helper: &str) -> Result<Path> {
    let Some(attribute) = named(&item.attrs, helper).next() else { return Ok(parse_quote!(::mr_runtime)) };
    match attribute.meta.require_list().ok().and_then(|list| given_runtime(list.tokens.clone())) {
        Some(given) => Ok(given),
        None => fail(attribute, format!("on a type, `#[{helper}(..)]` takes only `crate = path`")),
    }
}

fn named<'a>(attributes: &'a [Attribute], name: &str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

/// The `impl` of a trait of the runtime, which it asks of each type parameter too, but for the `markers`.
fn implementation(
    item: &DeriveInput,
    markers: &[&Ident],
    runtime: &Path,
    of_trait: TokenStream,
    body: TokenStream,
) -> TokenStream {
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        let is_marker = markers.contains(&&parameter.ident);
        parameter.bounds.push(if is_marker {
            parse_quote!('static)
        } else {
            parse_quote!(#runtime::#of_trait)
        });
    }
    if !markers.is_empty() {
        // Whether these need anything of a marker is up to the type.
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(Self: ::core::clone::Clone + ::core::fmt::Debug));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (name, body) = (&item.ident, with_one_hygiene(body, false));
    quote! {
        const _: () = {
            use #runtime::__private as __mr;
            #[automatically_derived]
            impl #parameters #runtime::#of_trait for #name #arguments #bounds { #body }
        };
    }
}
