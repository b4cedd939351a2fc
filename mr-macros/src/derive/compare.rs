//! `#[derive(Compare)]`.

use super::{Variant, implementation, named, runtime, variants};
use mr_syntax::errors::fail;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

pub fn compare(item: DeriveInput) -> Result<TokenStream> {
    let (runtime, variants) = (runtime(&item, "compare")?, variants(&item, "Compare")?);
    let mut fields = variants.iter().flat_map(|variant| variant.fields);
    if let Some(attribute) = fields.find_map(|field| named(&field.attrs, "compare").next()) {
        return fail(attribute, "the derive compares every field; to leave one out, write `Compare` by hand");
    }
    let arms = variants.iter().map(arm);
    let otherwise =
        (variants.len() > 1).then(|| quote!(_ => __mr::variants_differ(__mr_comparison, self, __mr_other),));
    let body = quote! {
        fn compare(&self, __mr_other: &Self, __mr_comparison: &mut #runtime::Comparison) -> bool {
            match (self, __mr_other) { #(#arms)* #otherwise }
        }
    };
    Ok(implementation(&item, &[], &runtime, quote!(Compare), body))
}

/// Each field is compared in the best way that its type allows, as an output would be.
fn arm(variant: &Variant) -> TokenStream {
    let ((left, lefts), (right, rights)) = (variant.pattern("left"), variant.pattern("right"));
    let fields = variant.fields.iter().zip(variant.fields.members()).enumerate().map(|(at, (field, member))| {
        let (name, left, right) = (member.to_token_stream().to_string(), &lefts[at], &rights[at]);
        quote_spanned! {field.ty.span()=>
            & __mr::field_by(__mr_comparison, #name, |__mr_comparison| {
                __mr::sides(#left, #right).mr_open::<__mr::Equality>().mr_part(#left, #right, __mr_comparison)
            })
        }
    });
    quote!((#left, #right) => true #(#fields)*,)
}
