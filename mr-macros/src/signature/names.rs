//! The names that a parameter's pattern binds.

use mr_syntax::target::Access;
use syn::{FnArg, Ident, Pat, parse_quote};

/// A name for a parameter, or for a part of one, as `x` is in `(x, y): (f64, f64)`.
#[derive(Clone)]
pub struct Name {
    pub ident: Ident,
    pub parameter: usize,
    /// The way from the parameter to the part.
    pub path: Vec<Access>,
    pub by_reference: bool,
}

pub(super) fn bound_by(input: &FnArg, parameter: usize, by_reference: bool) -> Vec<Name> {
    match input {
        FnArg::Typed(typed) => names_in(&typed.pat, parameter, &[], by_reference),
        FnArg::Receiver(receiver) => {
            vec![Name { ident: receiver.self_token.into(), parameter, path: Vec::new(), by_reference }]
        }
    }
}

fn names_in(pattern: &Pat, parameter: usize, path: &[Access], by_reference: bool) -> Vec<Name> {
    let inside = |inner, part| names_in(inner, parameter, &[path, &[part]].concat(), by_reference);
    match pattern {
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
        | Pat::Slice(syn::PatSlice { elems, .. }) => {
            let part = |at: syn::Index| match pattern {
                Pat::Slice(_) => Access::Index(parse_quote!(#at)),
                _ => Access::Field(at.into()),
            };
            // After `..`, positions count from an end that only the compiler knows.
            let known = elems.iter().take_while(|element| !is_rest(element));
            known.enumerate().flat_map(|(at, element)| inside(element, part(at.into()))).collect()
        }
        Pat::Struct(record) => record
            .fields
            .iter()
            .flat_map(|field| inside(&field.pat, Access::Field(field.member.clone())))
            .collect(),
        Pat::Paren(inner) => names_in(&inner.pat, parameter, path, by_reference),
        Pat::Reference(inner) => names_in(&inner.pat, parameter, path, false),
        Pat::Ident(syn::PatIdent { ident, by_ref, subpat, .. }) => {
            let inner = subpat.iter().flat_map(|(_, inner)| names_in(inner, parameter, path, by_reference));
            let by_reference = by_reference || by_ref.is_some();
            let name = Name { ident: ident.clone(), parameter, path: path.to_vec(), by_reference };
            std::iter::once(name).chain(inner).collect()
        }
        _ => Vec::new(),
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => is_rest(inner),
        _ => matches!(pattern, Pat::Rest(_)),
    }
}
