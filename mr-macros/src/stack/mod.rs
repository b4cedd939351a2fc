//! Brings all of a function's attributes together.
//!
//! An attribute cannot recognise its siblings, which may be renamed or qualified. So each one only adds its arguments
//! to a hidden attribute at the end of the list. That one runs last, and sees them all.

mod methods;

use crate::errors::{Errors, fail};
use crate::lists::mapped;
use crate::signature::Function;
use crate::tokens::{has_word, is_punct, split_at_commas, stream};
use crate::{expand, parse, plan};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Item, Meta, Result, Signature, Visibility};

/// A function whose body stays as tokens, since each of its attributes would otherwise parse it again.
struct FreeFunction {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    signature: Signature,
    body: TokenStream,
}

impl Parse for FreeFunction {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attributes, visibility, signature) =
            (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
        if !input.peek(syn::token::Brace) {
            return Err(input.error("expected a body"));
        }
        Ok(FreeFunction { attributes, visibility, signature, body: input.parse()? })
    }
}

/// The path that `crate = ..` gives in these arguments.
pub fn given_runtime(arguments: TokenStream) -> Option<TokenStream> {
    for piece in split_at_commas(arguments) {
        if matches!(&piece[0], TokenTree::Ident(key) if key == "crate") && is_punct(piece.get(1), '=') {
            return Some(parse::runtime_path(stream(&piece[2..])).ok()?.to_token_stream());
        }
    }
    None
}

/// One attribute's arguments, in parentheses that carry its span.
fn packed(arguments: TokenStream, span: Span) -> Group {
    let mut group = Group::new(Delimiter::Parenthesis, arguments);
    group.set_span(span);
    group
}

fn unpacked(attributes: TokenStream) -> Vec<Group> {
    let mut groups = Vec::new();
    for token in attributes {
        if let TokenTree::Group(group) = token {
            groups.push(group);
        }
    }
    groups
}

fn runtime_of(attributes: &TokenStream) -> TokenStream {
    for group in &unpacked(attributes.clone()) {
        if let Some(runtime) = given_runtime(group.stream()) {
            return quote!(#runtime::__private);
        }
    }
    quote!(::mr_runtime::__private)
}

/// Adds what the hidden attributes hold to `held`, and gives the other attributes.
fn without_hidden(attributes: &[Attribute], held: &mut TokenStream) -> TokenStream {
    let mut others = TokenStream::new();
    for attribute in attributes {
        let names = mapped(&attribute.path().segments, |segment| segment.ident.to_string());
        match (&attribute.meta, &names[..]) {
            (Meta::List(list), [.., module, last]) if module == "__private" && last == "metamorphic" => {
                list.tokens.to_tokens(held)
            }
            _ => attribute.to_tokens(&mut others),
        }
    }
    others
}

pub fn gather(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let arguments = packed(arguments, Span::call_site());
    if let Ok(FreeFunction { attributes, visibility, signature, body }) = syn::parse2(item.clone()) {
        let mut held = TokenStream::new();
        let others = without_hidden(&attributes, &mut held);
        arguments.to_tokens(&mut held);
        let runtime = runtime_of(&held);
        return quote!(#others #[#runtime::metamorphic(#held)] #visibility #signature #body);
    }
    match syn::parse2(item.clone()) {
        Ok(Item::Impl(block)) => methods::gather(&arguments, block),
        // The compiler has told the user about a syntax error in the item already.
        Err(_) if has_word(&item, "fn") && syn::parse2::<syn::TraitItemFn>(item.clone()).is_err() => item,
        _ => {
            let message =
                "`#[metamorphic]` goes on a function with a body, or on an `impl` block and its methods";
            let error = syn::Error::new(Span::call_site(), message).into_compile_error();
            quote!(#item #error)
        }
    }
}

pub fn collect(mut attributes: TokenStream, mut item: TokenStream) -> TokenStream {
    let function = if let Ok(function) = syn::parse2(item.clone()) {
        free_function(function)
    } else if let Ok(Item::Impl(copy)) = syn::parse2(item.clone()) {
        without_hidden(&copy.attrs, &mut attributes);
        item = TokenStream::new();
        Function::method(copy)
    } else {
        fail(
            &item,
            "another attribute has turned this function into something else; put `#[metamorphic]` on a wrapper",
        )
    };
    let tests = function.and_then(|function| tests_of(&function, attributes));
    item.extend(tests.unwrap_or_else(syn::Error::into_compile_error));
    item
}

fn free_function(FreeFunction { attributes, signature, body, .. }: FreeFunction) -> Result<Function> {
    if signature.receiver().is_some() || has_word(&signature, "Self") {
        let message = "a method needs a bare `#[metamorphic]` on its `impl` block too, which turns on the attributes inside";
        return fail(&signature.ident, message);
    }
    Function::new(&attributes, signature, body, None)
}

fn tests_of(function: &Function, attributes: TokenStream) -> Result<TokenStream> {
    let (runtime, mut errors) = (runtime_of(&attributes), Errors::default());
    let attributes = mapped(&unpacked(attributes), |group| parse::attribute(group, &mut errors));
    errors.finish()?;
    let tests = plan::tests(function, &attributes)?;
    let body = attributes.iter().find_map(|attribute| attribute.body.as_ref());
    let gate =
        if attributes.iter().any(|attribute| attribute.ungated) { quote!() } else { quote!(#[cfg(test)]) };
    let [holder, module] = expand::tests(function, body.unwrap_or(&function.body), &tests, &runtime)?;
    Ok(quote!(#gate #holder #gate #module))
}
