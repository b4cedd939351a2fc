//! Reads the attributes of other tools and of the language, at any depth of `cfg_attr`.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token};

use super::syntax::{last_name, names_in};

/// The attribute itself, or what it applies if it is a `cfg_attr`.
fn applied(meta: &Meta) -> Vec<Meta> {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => list
            .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            .map(|metas| metas.iter().skip(1).flat_map(applied).collect())
            .unwrap_or_default(),
        other => vec![other.clone()],
    }
}

/// The files that `#[path]` names.
pub fn given_paths(attributes: &[Attribute]) -> impl Iterator<Item = String> {
    all(attributes).filter_map(|meta| match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    })
}

/// What these attributes apply.
pub fn all(attributes: &[Attribute]) -> impl Iterator<Item = Meta> {
    attributes.iter().flat_map(|attribute| applied(&attribute.meta))
}

/// Whether one is `mutants::skip`, the mark of cargo-mutants. As there, the condition of a `cfg_attr` does not matter.
pub fn is_excluded(attributes: &[Attribute]) -> bool {
    all(attributes).any(|meta| meta.path().segments.iter().map(|it| &it.ident).eq(["mutants", "skip"].iter()))
}

/// Whether one is `#[cfg(test)]`, or makes a test.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => list.tokens.to_string() == "test",
        other => last_name(other.path()) == "test",
    })
}

/// Whether these attributes derive the trait of this name.
pub fn derives(attributes: &[Attribute], name: &str) -> bool {
    all(attributes).any(|meta| match meta {
        Meta::List(list) if last_name(&list.path) == "derive" => {
            names_in(list.tokens).iter().any(|it| it == name)
        }
        _ => false,
    })
}

/// Whether a type with these attributes and fields prints every field. Other crates' `derive(Debug)` reads `#[debug(..)]`.
pub fn derives_debug(attributes: &[Attribute], fields: &[&syn::Field]) -> bool {
    let is_altered = |attributes: &[Attribute]| all(attributes).any(|meta| meta.path().is_ident("debug"));
    derives(attributes, "Debug")
        && !is_altered(attributes)
        && !fields.iter().any(|field| is_altered(&field.attrs))
}
