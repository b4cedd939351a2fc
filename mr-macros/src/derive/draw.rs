//! `#[derive(Draw)]`.

use super::{Variant, implementation, named, runtime, variants};
use crate::ir::{Domain, TypeOf};
use crate::resolve;
use mr_syntax::errors::{collect_all, fail};
use mr_syntax::tokens::{check_depth, has_word, mentions};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Data, DeriveInput, Field, Ident, PathSegment, Result};

pub fn draw(item: DeriveInput) -> Result<TokenStream> {
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let message = "a drawn value owns its data, so `Draw` cannot be derived for a type that borrows; draw the owned parts, and build it in a wrapper";
        return fail(lifetime, message);
    }
    if let Data::Enum(choice) = &item.data
        && let Some(misplaced) =
            choice.variants.iter().find_map(|variant| named(&variant.attrs, "draw").next())
    {
        return fail(misplaced, "`#[draw(..)]` goes on a field, and not on its variant");
    }
    let (runtime, mut variants, name) =
        (runtime(&item, "draw")?, variants(&item, "Draw")?, item.ident.to_string());
    // The first variant is the one that ends a recursion, and the one that shrinking prefers.
    let recurses = |field: &Field| has_word(&field.ty, &name) || has_word(&field.ty, "Self");
    if let Some(leaf) = variants.iter().position(|variant| !variant.fields.iter().any(recurses)) {
        variants[..=leaf].rotate_right(1);
    }
    let domains =
        collect_all(variants.iter().map(|variant| collect_all(variant.fields.iter().map(given_domain))))?;
    let generators = variants.iter().zip(&domains).map(|(variant, domains)| generator(variant, domains));
    let nudges = variants.iter().map(nudge_arm);
    let body = quote! {
        fn draw(__mr_source: &mut #runtime::Source) -> Self {
            __mr_source.draw()
        }

        fn __domain() -> __mr::BoxedGenerator<Self> {
            __mr::deferred(|| __mr::variants([#(#generators,)*]))
        }

        fn __nudge(&mut self, __mr_nudger: &mut __mr::Nudger) {
            match self { #(#nudges)* }
        }
    };
    Ok(implementation(&item, &markers(&item, &variants), &runtime, quote!(Draw), body))
}

/// The type parameters that no field holds a value of, such as a unit in `PhantomData<Unit>`.
fn markers<'a>(item: &'a DeriveInput, variants: &[Variant]) -> Vec<&'a Ident> {
    struct Held(Vec<Ident>);
    impl Visit<'_> for Held {
        fn visit_path_segment(&mut self, segment: &PathSegment) {
            if segment.ident != "PhantomData" {
                self.0.push(segment.ident.clone());
                visit::visit_path_segment(self, segment);
            }
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            let names = mentions(&call.tokens).into_iter();
            self.0.extend(names.filter_map(|mention| syn::parse_str(&mention.name).ok()));
        }
    }
    let mut held = Held(Vec::new());
    variants.iter().flat_map(|variant| variant.fields).for_each(|field| held.visit_type(&field.ty));
    item.generics
        .type_params()
        .map(|parameter| &parameter.ident)
        .filter(|name| !held.0.contains(name))
        .collect()
}

/// The domain in a field's `#[draw(D)]`.
fn given_domain(field: &Field) -> Result<Option<Domain>> {
    let mut attributes = named(&field.attrs, "draw");
    let Some(attribute) = attributes.next() else { return Ok(None) };
    if let Some(second) = attributes.next() {
        return fail(second, "a field has one `#[draw(..)]`");
    }
    check_depth(attribute.meta.to_token_stream())?;
    let Ok(domain) = attribute.parse_args() else {
        return fail(attribute, "`#[draw(..)]` takes one domain, as in `#[draw(1..100)]`");
    };
    resolve::field_domain(&domain, TypeOf::Named(Box::new(field.ty.clone()), field.ty.span())).map(Some)
}

fn generator(Variant { name, path, fields }: &Variant, domains: &[Option<Domain>]) -> TokenStream {
    let (name, members, places) = (name.to_string(), fields.members(), 0..fields.len());
    let fields =
        fields.iter().zip(fields.members()).zip(domains).map(|((Field { ty, .. }, member), domain)| {
            let default = || quote_spanned!(ty.span()=> __mr::default_domain::<#ty>());
            let domain = domain.as_ref().map_or_else(default, ToTokens::to_token_stream);
            let name = member.to_token_stream().to_string();
            quote!(.with::<#ty>(#name, #domain))
        });
    quote! {
        __mr::Variant {
            name: #name,
            fields: __mr::Fields::new() #(#fields)*,
            build: |__mr_fields, __mr_source| #path { #(#members: __mr_fields.draw(#places, __mr_source),)* }
        }
    }
}

fn nudge_arm(variant: &Variant) -> TokenStream {
    let (pattern, names) = variant.pattern("field");
    quote!(#pattern => { #((__mr::abilities(__mr::Type::of(&*#names)).mr_abilities().nudge)(#names, __mr_nudger);)* })
}
