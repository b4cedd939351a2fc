//! Gathers the attributes inside an `impl` block, which arrive raw.
//!
//! Each method is emitted once more, alone in a copy of the block and under hidden attributes, so that the compiler
//! settles its `cfg` and `cfg_attr`. `collect` turns the copy into tests.

use super::{packed, runtime_of};
use crate::lists::pieces;
use crate::tokens::{is_punct, split_at_commas, stream, trees};
use proc_macro2::{Group, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{ImplItem, ImplItemFn, ItemImpl, Meta};

/// One of our attributes on a method.
struct OnMethod {
    /// The conditions of the `cfg_attr`s around it, each with a comma.
    conditions: TokenStream,
    arguments: Group,
}

fn is_ours(meta: &Meta) -> bool {
    let Some(last) = meta.path().segments.last() else { return false };
    // The block's own attribute shows what `metamorphic` has been renamed to.
    let own_text = Span::call_site().source_text().unwrap_or_default();
    let own_path = pieces(pieces(&own_text, |c| c == '(' || c == ']')[0], |c| c == ':' || c == '[');
    let is_dmo = |piece: &Vec<_>| is_punct(piece.get(1), '=') && piece[0].to_string() == "dmo";
    last.ident == "metamorphic"
        || last.ident == own_path[own_path.len() - 1].trim()
        || matches!(meta, Meta::List(list) if split_at_commas(list.tokens.clone()).iter().any(is_dmo))
}

/// Moves our attributes out of `meta`, and says whether anything is left of it.
fn sift(meta: &mut Meta, conditions: &TokenStream, found: &mut Vec<OnMethod>) -> bool {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let [condition, inner @ ..] = &split_at_commas(list.tokens.clone())[..] else { return true };
            // Nothing is moved unless all of it parses, or an attribute would be both kept and gathered.
            let mut metas = Vec::new();
            for piece in inner {
                let Ok(meta) = syn::parse2(stream(piece)) else { return true };
                metas.push(meta);
            }
            let (condition, mut rest) = (stream(condition), TokenStream::new());
            for meta in &mut metas {
                if sift(meta, &quote!(#conditions #condition,), found) {
                    rest.extend(quote!(, #meta));
                }
            }
            list.tokens = quote!(#condition #rest);
            !rest.is_empty()
        }
        _ if is_ours(meta) => {
            let arguments =
                if let Meta::List(list) = meta { list.tokens.clone() } else { TokenStream::new() };
            found.push(OnMethod {
                conditions: conditions.clone(),
                arguments: packed(arguments, meta.path().span()),
            });
            false
        }
        _ => true,
    }
}

/// Takes our attributes off a method, and gives the attributes of its copy, if it needs one.
fn attributes_of_copy(method: &mut ImplItemFn, shared: &Group) -> Option<TokenStream> {
    let (mut found, mut cfgs) = (Vec::new(), TokenStream::new());
    for mut attribute in std::mem::take(&mut method.attrs) {
        if attribute.path().is_ident("cfg") {
            attribute.to_tokens(&mut cfgs);
        }
        if sift(&mut attribute.meta, &TokenStream::new(), &mut found) {
            method.attrs.push(attribute);
        }
    }
    if found.is_empty() {
        return None;
    }
    let (mut all_arguments, mut any_condition, mut own) = (quote!(), quote!(), quote!());
    for OnMethod { conditions, arguments } in &found {
        arguments.to_tokens(&mut all_arguments);
        any_condition.extend(quote!(all(#conditions),));
    }
    let runtime = runtime_of(&quote!(#all_arguments #shared));
    for OnMethod { conditions, arguments } in &found {
        own.extend(quote!(#[cfg_attr(all(#conditions), #runtime::metamorphic(#arguments))]));
    }
    Some(quote!(#cfgs #[cfg(any(#any_condition))] #[#runtime::metamorphic(#shared)] #own))
}

/// All of the block from its keyword up to its braces.
fn header(block: &mut ItemImpl) -> TokenStream {
    let attributes = std::mem::take(&mut block.attrs);
    let whole = trees(block.to_token_stream());
    block.attrs = attributes;
    stream(&whole[..whole.len() - 1])
}

pub(super) fn gather(shared: &Group, mut block: ItemImpl) -> TokenStream {
    let (header, mut types, mut copies) = (header(&mut block), TokenStream::new(), TokenStream::new());
    for item in &block.items {
        if let ImplItem::Type(alias) = item {
            alias.to_tokens(&mut types);
        }
    }
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item
            && let Some(attributes) = attributes_of_copy(method, shared)
        {
            copies.extend(quote!(#attributes #header { #types #method }));
        }
    }
    if copies.is_empty() {
        let message = "no method in this `impl` block has `#[metamorphic(..)]`, so there is nothing to test; put it on each method too";
        copies = syn::Error::new(Span::call_site(), message).into_compile_error();
    }
    quote!(#block #copies)
}
