//! Collects the attributes inside an `impl` block, which arrive unexpanded.
//!
//! Each method is emitted once more, alone in a copy of the block and under hidden attributes, so that the compiler
//! settles its `cfg` and `cfg_attr`. The hidden attribute then replaces the copy by tests.

use super::{is_key, parenthesized, private_runtime};
use mr_syntax::tokens::split_at_commas;
use proc_macro2::{Group, Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{ImplItem, ImplItemFn, ItemImpl, Meta};

/// One `#[metamorphic(..)]` on a method.
struct MethodAttribute {
    /// The conditions of the `cfg_attr`s around it.
    conditions: Vec<TokenStream>,
    arguments: Group,
}

/// Expands the attribute of an `impl` block, whose arguments are `shared` by its methods.
pub fn defer(shared: &Group, mut block: ItemImpl) -> TokenStream {
    let types = block.items.iter().filter(|item| matches!(item, ImplItem::Type(_))).cloned().collect();
    let items = std::mem::take(&mut block.items);
    let template = ItemImpl { attrs: Vec::new(), items: types, ..block.clone() };
    block.items = items;
    let mut further = Vec::new();
    block.attrs.retain_mut(|attribute| extract(&mut attribute.meta, &[], &mut further));
    let mut copies = TokenStream::new();
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item
            && let Some(attributes) = attributes_of_copy(method, shared, &further)
        {
            let mut copy = template.clone();
            copy.items.push(item.clone());
            copies.extend(quote!(#attributes #copy));
        }
    }
    if copies.is_empty() {
        let message = "no method in this `impl` block has `#[metamorphic(..)]`, so there is nothing to test; put it on each method too";
        copies = syn::Error::new(Span::call_site(), message).into_compile_error();
    }
    quote!(#block #copies)
}

/// Takes our attributes off a method, and gives the attributes of its copy, if it needs one. `further` are the
/// block's attributes after the one that gave `shared`.
fn attributes_of_copy(
    method: &mut ImplItemFn,
    shared: &Group,
    further: &[MethodAttribute],
) -> Option<TokenStream> {
    let mut found = Vec::new();
    method.attrs.retain_mut(|attribute| extract(&mut attribute.meta, &[], &mut found));
    if found.is_empty() {
        return None;
    }
    let cfgs = method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let all = || further.iter().chain(&found);
    let arguments: Vec<&Group> = all().map(|attribute| &attribute.arguments).collect();
    let conditions: Vec<TokenStream> =
        all().map(|MethodAttribute { conditions, .. }| quote!(all(#(#conditions,)*))).collect();
    let own_conditions = &conditions[further.len()..];
    let runtime = private_runtime(arguments.iter().copied().chain([shared]));
    Some(quote! {
        #(#cfgs)*
        #[cfg(any(#(#own_conditions,)*))]
        #[#runtime::metamorphic(#shared)]
        #(#[cfg_attr(#conditions, #runtime::metamorphic(#arguments))])*
    })
}

/// Moves our attributes out of `meta`, and says whether anything is left of it.
fn extract(meta: &mut Meta, conditions: &[TokenStream], found: &mut Vec<MethodAttribute>) -> bool {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let mut pieces = split_at_commas(list.tokens.clone()).into_iter().map(TokenStream::from_iter);
            let Some(condition) = pieces.next() else { return true };
            // Nothing is moved unless all of it parses, or an attribute would be both kept and collected.
            let Ok(mut inner) = pieces.map(syn::parse2).collect::<syn::Result<Vec<Meta>>>() else {
                return true;
            };
            let conditions = [conditions, std::slice::from_ref(&condition)].concat();
            inner.retain_mut(|meta| extract(meta, &conditions, found));
            list.tokens = quote!(#condition #(, #inner)*);
            !inner.is_empty()
        }
        _ if is_ours(meta) => {
            let arguments = meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
            let arguments = parenthesized(arguments, meta.path().span());
            found.push(MethodAttribute { conditions: conditions.to_vec(), arguments });
            false
        }
        _ => true,
    }
}

fn is_ours(meta: &Meta) -> bool {
    let Some(last) = meta.path().segments.last() else { return false };
    // The block's own attribute shows what `metamorphic` has been renamed to.
    let own_text = Span::call_site().source_text().unwrap_or_default();
    let own_name = own_text.split(['(', ']']).next().and_then(|path| path.rsplit([':', '[']).next());
    last.ident == "metamorphic"
        || own_name.is_some_and(|name| last.ident == name.trim())
        || matches!(meta, Meta::List(list) if split_at_commas(list.tokens.clone()).iter().any(|piece| is_key(piece, "dmo")))
}
