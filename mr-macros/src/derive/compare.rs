//! `#[derive(Compare)]`.

use super::{Shape, bounded, runtime, shapes};
use crate::errors::fail;
use crate::tokens::rehome;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

/// Each field is compared in the best way that its type allows, as an output would be.
fn arm(shape: &Shape, rt: &TokenStream) -> TokenStream {
    let ((left, lefts), (right, rights)) = (shape.pattern("left"), shape.pattern("right"));
    let fields = shape.fields.iter().zip(lefts.iter().zip(&rights)).map(|((member, field), (left, right))| {
        let name = member.to_token_stream().to_string();
        quote_spanned! {field.ty.span()=>
            #rt::field_by(__mr_comparison, #name, |__mr_comparison| {
                #rt::sides(#left, #right).mr_open::<#rt::Equality>().mr_part(#left, #right, __mr_comparison)
            })
        }
    });
    quote!((#left, #right) => true #(& #fields)*,)
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    let (runtime, shapes, name) = (runtime(&item, "compare")?, shapes(&item, "Compare")?, &item.ident);
    let mut attributes = shapes.iter().flat_map(|shape| &shape.fields).flat_map(|(_, field)| &field.attrs);
    if let Some(attribute) = attributes.find(|attribute| attribute.path().is_ident("compare")) {
        return fail(attribute, "the derive compares every field; to leave one out, write `Compare` by hand");
    }
    let (rt, generics) = (quote!(#runtime::__private), bounded(&item.generics, &quote!(#runtime::Compare)));
    let arms = shapes.iter().map(|shape| arm(shape, &rt));
    let others =
        (shapes.len() > 1).then(|| quote!(_ => #rt::variants_differ(__mr_comparison, self, __mr_other),));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let body = rehome(
        quote! {
            fn compare(&self, __mr_other: &Self, __mr_comparison: &mut #runtime::Comparison) -> bool {
                match (self, __mr_other) { #(#arms)* #others }
            }
        },
        false,
    );
    Ok(
        quote!(#[automatically_derived] impl #parameters #runtime::Compare for #name #arguments #bounds { #body }),
    )
}
