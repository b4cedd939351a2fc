//! The names that a parameter's pattern binds.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{Ident, Pat};

#[derive(Clone)]
pub struct Name {
    pub ident: Ident,
    pub parameter: usize,
    /// The way from the parameter to the part that a pattern names.
    pub path: Vec<Part>,
    /// Whether the pattern binds that part by reference.
    pub by_reference: bool,
}

#[derive(Clone)]
pub enum Part {
    /// The name or number of a field.
    Field(TokenStream),
    Element(usize),
}

impl ToTokens for Part {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Part::Field(member) => quote!(.#member),
            Part::Element(at) => quote!([#at]),
        });
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => is_rest(inner),
        _ => matches!(pattern, Pat::Rest(_)),
    }
}

/// `at` says where the pattern stands.
pub(super) fn bind(pattern: &Pat, at: Name, names: &mut Vec<Name>) {
    let inside = |part| {
        let mut inside = at.clone();
        inside.path.push(part);
        inside
    };
    match pattern {
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
        | Pat::Slice(syn::PatSlice { elems, .. }) => {
            for (place, element) in elems.iter().enumerate() {
                // After `..`, positions count from an end that only the compiler knows.
                if is_rest(element) {
                    break;
                }
                let part = match pattern {
                    Pat::Slice(_) => Part::Element(place),
                    _ => Part::Field(Literal::usize_unsuffixed(place).to_token_stream()),
                };
                bind(element, inside(part), names);
            }
        }
        Pat::Struct(record) => {
            for field in &record.fields {
                bind(&field.pat, inside(Part::Field(field.member.to_token_stream())), names);
            }
        }
        Pat::Paren(inner) => bind(&inner.pat, at, names),
        Pat::Reference(inner) => bind(&inner.pat, Name { by_reference: false, ..at }, names),
        Pat::Ident(named) => {
            let by_reference = at.by_reference || named.by_ref.is_some();
            names.push(Name { ident: named.ident.clone(), by_reference, ..at.clone() });
            if let Some((_, inner)) = &named.subpat {
                bind(inner, at, names);
            }
        }
        _ => {}
    }
}
