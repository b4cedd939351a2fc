//! Brings all of a function's attributes together.
//!
//! An attribute cannot recognise its siblings, which may be renamed or qualified. So each one only adds its arguments
//! to a hidden attribute at the end of the list. That one runs last, and sees them all.

use crate::errors::{Errors, fail};
use crate::signature::Function;
use crate::tokens::{has_word, is_punct, split_at_commas};
use crate::{expand, parse, plan};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, ImplItem, Item, ItemFn, ItemImpl, Meta, Result, parse_quote};

/// The path that `crate = ..` gives in these arguments.
pub fn given_runtime(arguments: TokenStream) -> Option<TokenStream> {
    let is_crate = |piece: &&Vec<TokenTree>| {
        matches!(&piece[0], TokenTree::Ident(key) if key == "crate") && is_punct(piece.get(1), '=')
    };
    let value: TokenStream = split_at_commas(arguments).iter().find(is_crate)?[2..].iter().cloned().collect();
    parse::runtime_path(value).ok().map(ToTokens::into_token_stream)
}

/// One attribute's arguments, in parentheses that carry its span.
fn packed(arguments: TokenStream, span: Span) -> Group {
    let mut group = Group::new(Delimiter::Parenthesis, arguments);
    group.set_span(span);
    group
}

fn unpacked(attributes: TokenStream) -> impl Iterator<Item = Group> {
    attributes
        .into_iter()
        .filter_map(|token| if let TokenTree::Group(group) = token { Some(group) } else { None })
}

fn runtime_of(attributes: TokenStream) -> TokenStream {
    let runtime = unpacked(attributes).find_map(|group| given_runtime(group.stream()));
    let runtime = runtime.unwrap_or_else(|| quote!(::mr_runtime));
    quote!(#runtime::__private)
}

fn is_hidden(attribute: &Attribute) -> bool {
    let mut names = attribute.path().segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(|last| last == "metamorphic")
        && names.next().is_some_and(|module| module == "__private")
}

/// Takes the hidden attributes off an item, and gives what they held.
fn take_hidden(attributes: &mut Vec<Attribute>) -> TokenStream {
    let hidden = attributes.extract_if(.., |attribute| is_hidden(attribute));
    hidden.filter_map(|attribute| Some(attribute.meta.require_list().ok()?.tokens.clone())).collect()
}

pub fn gather(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let gathered = match syn::parse2(item.clone()) {
        Ok(Item::Fn(mut function)) => {
            let mut attributes = take_hidden(&mut function.attrs);
            attributes.extend(packed(arguments, Span::call_site()).into_token_stream());
            let runtime = runtime_of(attributes.clone());
            let at = function
                .attrs
                .iter()
                .take_while(|attribute| matches!(attribute.style, syn::AttrStyle::Outer))
                .count();
            function.attrs.insert(at, parse_quote!(#[#runtime::metamorphic(#attributes)]));
            Ok(function.into_token_stream())
        }
        Ok(Item::Impl(block)) => Ok(gather_methods(arguments, block)),
        // The compiler has told the user about a syntax error in the item already.
        Err(_) if has_word(&item, "fn") && syn::parse2::<syn::TraitItemFn>(item.clone()).is_err() => {
            return item;
        }
        _ => Err(syn::Error::new(
            Span::call_site(),
            "`#[metamorphic]` goes on a function with a body, or on an `impl` block and its methods",
        )),
    };
    gathered.unwrap_or_else(|error| [item, error.into_compile_error()].into_iter().collect())
}

/// One of our attributes on a method, and the `cfg_attr` conditions around it.
struct OnMethod {
    conditions: Vec<TokenStream>,
    arguments: Group,
}

fn is_ours(meta: &Meta) -> bool {
    let Some(name) = meta.path().segments.last().map(|segment| segment.ident.to_string()) else {
        return false;
    };
    // The block's own attribute shows what `metamorphic` has been renamed to.
    let own_text = Span::call_site().source_text().unwrap_or_default();
    let own_name = own_text.split(['(', ']']).next().and_then(|path| path.rsplit([':', '[']).next());
    let has_relation = |list: &syn::MetaList| {
        split_at_commas(list.tokens.clone())
            .iter()
            .any(|piece| piece[0].to_string() == "dmo" && is_punct(piece.get(1), '='))
    };
    name == "metamorphic"
        || own_name.map(str::trim) == Some(&name)
        || meta.require_list().is_ok_and(has_relation)
}

/// Moves our attributes out of `meta`, and gives what is left of it.
fn sift(meta: Meta, conditions: &[TokenStream], found: &mut Vec<OnMethod>) -> Option<Meta> {
    if let Meta::List(list) = &meta
        && list.path.is_ident("cfg_attr")
    {
        let mut pieces = split_at_commas(list.tokens.clone()).into_iter().map(TokenStream::from_iter);
        let (Some(condition), Ok(inner)) =
            (pieces.next(), pieces.map(syn::parse2).collect::<Result<Vec<Meta>>>())
        else {
            return Some(meta);
        };
        let conditions = [conditions, std::slice::from_ref(&condition)].concat();
        let rest: Vec<Meta> = inner.into_iter().filter_map(|meta| sift(meta, &conditions, found)).collect();
        return (!rest.is_empty()).then(|| parse_quote!(cfg_attr(#condition, #(#rest),*)));
    }
    if !is_ours(&meta) {
        return Some(meta);
    }
    let arguments = meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
    found
        .push(OnMethod { conditions: conditions.to_vec(), arguments: packed(arguments, meta.path().span()) });
    None
}

/// Attributes inside an `impl` arrive raw. Each method is emitted once more, alone in a copy of the block and under
/// hidden attributes, so that the compiler settles its `cfg` and `cfg_attr`. `collect` turns the copy into tests.
fn gather_methods(arguments: TokenStream, mut block: ItemImpl) -> TokenStream {
    let shared = packed(arguments, Span::call_site());
    let types: Vec<ImplItem> =
        block.items.iter().filter(|item| matches!(item, ImplItem::Type(_))).cloned().collect();
    let header = ItemImpl { attrs: Vec::new(), items: types, ..block.clone() };
    let mut copies = TokenStream::new();
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let mut found = Vec::new();
        let sifted = std::mem::take(&mut method.attrs).into_iter();
        method.attrs = sifted
            .filter_map(|attribute| {
                Some(Attribute { meta: sift(attribute.meta.clone(), &[], &mut found)?, ..attribute })
            })
            .collect();
        if found.is_empty() {
            continue;
        }
        let runtime = runtime_of(
            found.iter().map(|own| &own.arguments).chain([&shared]).map(ToTokens::to_token_stream).collect(),
        );
        let conditions = found.iter().map(|OnMethod { conditions, .. }| quote!(all(#(#conditions),*)));
        let own = found.iter().map(|OnMethod { conditions, arguments }| quote!(#[cfg_attr(all(#(#conditions),*), #runtime::metamorphic(#arguments))]));
        let cfgs = method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let mut copy = header.clone();
        copy.items.push(ImplItem::Fn(method.clone()));
        copies.extend(
            quote!(#(#cfgs)* #[cfg(any(#(#conditions),*))] #[#runtime::metamorphic(#shared)] #(#own)* #copy),
        );
    }
    if copies.is_empty() {
        let message = "no method in this `impl` block has `#[metamorphic(..)]`, so there is nothing to test; put it on each method too";
        copies = syn::Error::new(Span::call_site(), message).into_compile_error();
    }
    quote!(#block #copies)
}

pub fn collect(mut attributes: TokenStream, item: TokenStream) -> TokenStream {
    let (kept, function) = match syn::parse2(item.clone()) {
        Ok(Item::Impl(mut copy)) => {
            attributes.extend(take_hidden(&mut copy.attrs));
            (TokenStream::new(), Function::method(copy))
        }
        Ok(Item::Fn(function)) => (item, free_function(function)),
        _ => (
            item.clone(),
            fail(
                item,
                "another attribute has turned this function into something else; put `#[metamorphic]` on a wrapper",
            ),
        ),
    };
    let runtime = runtime_of(attributes.clone());
    let tests = function.and_then(|function| tests_of(&function, unpacked(attributes), &runtime));
    [kept, tests.unwrap_or_else(syn::Error::into_compile_error)].into_iter().collect()
}

fn free_function(function: ItemFn) -> Result<Function> {
    if function.sig.receiver().is_some() || has_word(&function.sig, "Self") {
        let message = "a method needs a bare `#[metamorphic]` on its `impl` block too, which turns on the attributes inside";
        return fail(&function.sig.ident, message);
    }
    Function::new(&function.attrs, function.sig, *function.block, None)
}

fn tests_of(
    function: &Function,
    attributes: impl Iterator<Item = Group>,
    runtime: &TokenStream,
) -> Result<TokenStream> {
    let mut errors = Errors::default();
    let attributes: Vec<_> = attributes.map(|group| parse::attribute(&group, &mut errors)).collect();
    errors.finish()?;
    let tests = plan::tests(function, &attributes)?;
    let body = attributes.iter().find_map(|attribute| attribute.body.as_ref());
    let gate = (!attributes.iter().any(|attribute| attribute.ungated)).then(|| quote!(#[cfg(test)]));
    let [holder, module] = expand::tests(function, body.unwrap_or(&function.body), &tests, runtime)?;
    Ok(quote!(#gate #holder #gate #module))
}
