//! `#[derive(Draw)]` and `#[derive(Compare)]`.

pub mod compare;
pub mod draw;

use crate::errors::fail;
use crate::stack::given_runtime;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Field, Generics, Ident, Member, Result};

/// A struct, or one variant of an enum.
struct Shape<'a> {
    name: &'a Ident,
    /// `Self` or `Self::Variant`.
    path: TokenStream,
    fields: Vec<(Member, &'a Field)>,
}

impl Shape<'_> {
    /// A pattern that binds each field, and the names that it binds.
    fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let names: Vec<Ident> =
            (0..self.fields.len()).map(|at| format_ident!("__mr_{prefix}_{at}")).collect();
        let (path, members) = (&self.path, self.fields.iter().map(|(member, _)| member));
        (quote!(#path { #(#members: #names),* }), names)
    }
}

fn shapes<'a>(item: &'a DeriveInput, derive: &str) -> Result<Vec<Shape<'a>>> {
    let shape = |name, path, fields: &'a syn::Fields| Shape {
        name,
        path,
        fields: fields.members().zip(fields).collect(),
    };
    match &item.data {
        Data::Struct(record) => Ok(vec![shape(&item.ident, quote!(Self), &record.fields)]),
        Data::Enum(choice) if !choice.variants.is_empty() => Ok(choice
            .variants
            .iter()
            .map(|syn::Variant { ident, fields, .. }| shape(ident, quote!(Self::#ident), fields))
            .collect()),
        _ => fail(
            &item.ident,
            format!(
                "`{derive}` is derived for a struct, or an enum that has a variant; for anything else, write the trait by hand"
            ),
        ),
    }
}

/// The path of mr-runtime, which `#[draw(crate = path)]` or `#[compare(crate = path)]` on the type may give.
fn runtime(item: &DeriveInput, helper: &str) -> Result<TokenStream> {
    let Some(attribute) = item.attrs.iter().find(|attribute| attribute.path().is_ident(helper)) else {
        return Ok(quote!(::mr_runtime));
    };
    let given = attribute.meta.require_list().ok().and_then(|list| given_runtime(list.tokens.clone()));
    given.map_or_else(
        || fail(attribute, format!("on a type, `#[{helper}(..)]` takes only `crate = path`")),
        Ok,
    )
}

fn bounded(generics: &Generics, bound: &TokenStream) -> Generics {
    let mut generics = generics.clone();
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(syn::parse_quote!(#bound)));
    generics
}
