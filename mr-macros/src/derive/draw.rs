//! `#[derive(Draw)]`.

use super::{Shape, bounded, runtime, shapes};
use crate::errors::{Errors, fail};
use crate::expand::Emitter;
use crate::expand::domain::Needs;
use crate::tokens::{check_depth, has_word, rehome};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Expr, Field, Result};

/// The domain in a field's `#[draw(D)]`.
fn given_domain(field: &Field) -> Result<Option<Expr>> {
    let mut attributes = field.attrs.iter().filter(|attribute| attribute.path().is_ident("draw"));
    let Some(attribute) = attributes.next() else { return Ok(None) };
    if let Some(second) = attributes.next() {
        return fail(second, "a field has one `#[draw(..)]`");
    }
    check_depth(attribute.meta.to_token_stream())?;
    attribute
        .parse_args()
        .map(Some)
        .or_else(|_| fail(attribute, "`#[draw(..)]` takes one domain, as in `#[draw(1..100)]`"))
}

fn variant(shape: &Shape, emitter: &mut Emitter) -> TokenStream {
    let rt = emitter.rt;
    let (mut fields, mut values) = (quote!(#rt::Fields::new()), Vec::new());
    for (at, (member, field)) in shape.fields.iter().enumerate() {
        let (of_type, name) = (&field.ty, member.to_token_stream().to_string());
        let witness = quote_spanned!(of_type.span()=> #rt::Type::<#of_type>::IT);
        let domain = match emitter.errors.keep(given_domain(field)).flatten() {
            Some(domain) => emitter.domain(&domain, Some(&witness), Needs::Values),
            None => quote_spanned!(of_type.span()=> #rt::default_domain::<#of_type>()),
        };
        fields.extend(quote!(.with::<#of_type>(#name, #domain)));
        values.push(quote!(#member: __mr_fields.draw(#at, __mr_source)));
    }
    let (name, path) = (shape.name.to_string(), &shape.path);
    quote!(#rt::Variant { name: #name, fields: #fields, build: |__mr_fields, __mr_source| #path { #(#values),* } })
}

fn nudge_arm(shape: &Shape, rt: &TokenStream) -> TokenStream {
    let (pattern, names) = shape.pattern("field");
    quote!(#pattern => { #((#rt::abilities(#rt::Type::of(&*#names)).mr_abilities().nudge)(#names, __mr_nudger);)* })
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    if let Some(lifetime) = item.generics.lifetimes().next() {
        return fail(
            lifetime,
            "a drawn value owns its data, so `Draw` cannot be derived for a type that borrows; draw the owned parts, and build it in a wrapper",
        );
    }
    if let Data::Enum(choice) = &item.data
        && let Some(misplaced) = choice
            .variants
            .iter()
            .flat_map(|variant| &variant.attrs)
            .find(|attribute| attribute.path().is_ident("draw"))
    {
        return fail(misplaced, "`#[draw(..)]` goes on a field, and not on its variant");
    }
    let (runtime, mut shapes, name) = (runtime(&item, "draw")?, shapes(&item, "Draw")?, &item.ident);
    // The first variant is the one that ends a recursion, and the one that shrinking prefers.
    let recurses = |shape: &Shape| {
        shape
            .fields
            .iter()
            .any(|(_, field)| has_word(&field.ty, &name.to_string()) || has_word(&field.ty, "Self"))
    };
    if let Some(leaf) = shapes.iter().position(|shape| !recurses(shape)) {
        shapes[..=leaf].rotate_right(1);
    }
    let (rt, mut errors) = (quote!(#runtime::__private), Errors::default());
    let mut emitter = Emitter::new(&rt, &mut errors);
    let variants: Vec<_> = shapes.iter().map(|shape| variant(shape, &mut emitter)).collect();
    errors.finish()?;
    let (arms, generics) =
        (shapes.iter().map(|shape| nudge_arm(shape, &rt)), bounded(&item.generics, &quote!(#runtime::Draw)));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let body = rehome(
        quote! {
            fn draw(__mr_source: &mut #runtime::Source) -> Self {
                __mr_source.draw()
            }

            fn __domain() -> #rt::Domain<Self> {
                #rt::deferred(|| #rt::variants([#(#variants),*]))
            }

            fn __nudge(&mut self, __mr_nudger: &mut #rt::Nudger) {
                match self { #(#arms)* }
            }
        },
        false,
    );
    Ok(
        quote!(#[automatically_derived] impl #parameters #runtime::Draw for #name #arguments #bounds { #body }),
    )
}
