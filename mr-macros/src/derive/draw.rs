//! `#[derive(Draw)]`.

use super::{Shape, implementation, named, runtime, shapes};
use crate::errors::{Errors, fail};
use crate::expand::Emitter;
use crate::expand::domain::Needs;
use crate::tokens::{check_depth, has_word};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Expr, Field, Result};

/// The domain in a field's `#[draw(D)]`.
fn given_domain(field: &Field) -> Result<Option<Expr>> {
    let attribute = match named(&field.attrs, "draw")[..] {
        [] => return Ok(None),
        [only] => only,
        [_, second, ..] => return fail(second, "a field has one `#[draw(..)]`"),
    };
    check_depth(attribute.meta.to_token_stream())?;
    if let Ok(list) = attribute.meta.require_list()
        && let Ok(domain) = syn::parse2(list.tokens.clone())
    {
        return Ok(Some(domain));
    }
    fail(attribute, "`#[draw(..)]` takes one domain, as in `#[draw(1..100)]`")
}

fn variant(shape: &Shape, emitter: &mut Emitter) -> TokenStream {
    let (mut fields, mut values) = (quote!(__mr::Fields::new()), TokenStream::new());
    for (at, (member, field)) in shape.fields.iter().enumerate() {
        let (of_type, name) = (&field.ty, member.to_string());
        let witness = quote_spanned!(of_type.span()=> __mr::Type::<#of_type>::IT);
        let domain = match emitter.errors.keep(given_domain(field)).flatten() {
            Some(domain) => emitter.domain(&domain, Some(&witness), Needs::Values),
            None => quote_spanned!(of_type.span()=> __mr::default_domain::<#of_type>()),
        };
        fields.extend(quote!(.with::<#of_type>(#name, #domain)));
        values.extend(quote!(#member: __mr_fields.draw(#at, __mr_source),));
    }
    let (name, path) = (shape.name.to_string(), &shape.path);
    quote!(__mr::Variant { name: #name, fields: #fields, build: |__mr_fields, __mr_source| #path { #values } })
}

fn nudge_arm(shape: &Shape) -> TokenStream {
    let ((pattern, names), mut nudges) = (shape.pattern("field"), TokenStream::new());
    for name in &names {
        nudges.extend(
            quote!((__mr::abilities(__mr::Type::of(&*#name)).mr_abilities().nudge)(#name, __mr_nudger);),
        );
    }
    quote!(#pattern => { #nudges })
}

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let item: DeriveInput = syn::parse2(item)?;
    if let Some(lifetime) = item.generics.lifetimes().next() {
        return fail(
            lifetime,
            "a drawn value owns its data, so `Draw` cannot be derived for a type that borrows; draw the owned parts, and build it in a wrapper",
        );
    }
    if let Data::Enum(choice) = &item.data {
        for variant in &choice.variants {
            if let [misplaced, ..] = named(&variant.attrs, "draw")[..] {
                return fail(misplaced, "`#[draw(..)]` goes on a field, and not on its variant");
            }
        }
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
        let leaf = shapes.remove(leaf);
        shapes.insert(0, leaf);
    }
    let (mut errors, mut variants, mut arms) = (Errors::default(), TokenStream::new(), TokenStream::new());
    let mut emitter = Emitter::new(&mut errors);
    for shape in &shapes {
        let variant = variant(shape, &mut emitter);
        variants.extend(quote!(#variant,));
        arms.extend(nudge_arm(shape));
    }
    errors.finish()?;
    let body = quote! {
        fn draw(__mr_source: &mut #runtime::Source) -> Self {
            __mr_source.draw()
        }

        fn __domain() -> __mr::Domain<Self> {
            __mr::deferred(|| __mr::variants([#variants]))
        }

        fn __nudge(&mut self, __mr_nudger: &mut __mr::Nudger) {
            match self { #arms }
        }
    };
    Ok(implementation(item, &runtime, quote!(Draw), body))
}
