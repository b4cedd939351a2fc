//! `#[derive(Compare)]`.

use super::{Shape, implementation, named, runtime, shapes};
use crate::errors::fail;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

/// Each field is compared in the best way that its type allows, as an output would be.
fn arm(shape: &Shape) -> TokenStream {
    let ((left, lefts), (right, rights)) = (shape.pattern("left"), shape.pattern("right"));
    let mut equal = quote!(true);
    for (at, (member, field)) in shape.fields.iter().enumerate() {
        let (name, left, right) = (member.to_string(), &lefts[at], &rights[at]);
        equal.extend(quote_spanned! {field.ty.span()=>
            & __mr::field_by(__mr_comparison, #name, |__mr_comparison| {
                __mr::sides(#left, #right).mr_open::<__mr::Equality>().mr_part(#left, #right, __mr_comparison)
            })
        });
    }
    quote!((#left, #right) => #equal,)
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    let (runtime, shapes, mut arms) =
        (runtime(&item, "compare")?, shapes(&item, "Compare")?, TokenStream::new());
    for shape in &shapes {
        for (_, field) in &shape.fields {
            if let [attribute, ..] = named(&field.attrs, "compare")[..] {
                return fail(
                    attribute,
                    "the derive compares every field; to leave one out, write `Compare` by hand",
                );
            }
        }
        arms.extend(arm(shape));
    }
    if shapes.len() > 1 {
        arms.extend(quote!(_ => __mr::variants_differ(__mr_comparison, self, __mr_other),));
    }
    let body = quote! {
        fn compare(&self, __mr_other: &Self, __mr_comparison: &mut #runtime::Comparison) -> bool {
            match (self, __mr_other) { #arms }
        }
    };
    Ok(implementation(item, &runtime, quote!(Compare), body))
}
